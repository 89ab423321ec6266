version: 1
id: policy/bad-waiver
severity: error
summary: A waiver lacks a reason, names no known rule, or has an end that cannot be read.
check:
  kind: diagnostic
  code: bad-waiver
rationale: |
  A waiver without a reason cannot be reviewed or ever removed with confidence. One that is malformed waives nothing,
  though its author believes that it does.
remedy: Name the rule, and give the reason after ` -- `.
examples:
  failing:
    - files:
        setup.sh: |
          # policy: allow risk/break-system-packages
          pip install --break-system-packages six==1.16.0
  passing:
    - files:
        setup.sh: |
          # policy: allow risk/break-system-packages -- the image has no virtual environment
          pip install --break-system-packages six==1.16.0
