version: 1
id: policy/expired-waiver
severity: warning
summary: A waiver's date has passed, or the image has moved on from the one that it names.
check:
  kind: diagnostic
  code: expired-waiver
rationale: |
  A workaround is meant to end. An ended waiver is reported on every check, whatever the change touches, and no longer
  waives its finding.
remedy: Remove the workaround and its waiver, or give the waiver a new end.
examples:
  failing:
    - files:
        setup.sh: |
          # policy: allow risk/break-system-packages until=2020-01-31 -- until the image is rebuilt
          pip install --break-system-packages six==1.16.0
  passing:
    - files:
        setup.sh: |
          # policy: allow risk/break-system-packages until=2999-01-31 -- until the image is rebuilt
          pip install --break-system-packages six==1.16.0
