version: 1
id: policy/unused-waiver
severity: warning
summary: A waiver matches no finding.
check:
  kind: diagnostic
  code: unused-waiver
rationale: |
  A waiver that has outlived its finding will hide the next fault written in its place.
remedy: Delete the waiver, or move it to the line that it is meant for.
examples:
  failing:
    - files:
        recipe.yaml: |
          page-size: 32
          # policy: allow yaml/duplicate-key -- both are kept until the sweep picks one
          block-size: 64
  passing:
    - files:
        recipe.yaml: |
          page-size: 32
          # policy: allow yaml/duplicate-key -- both are kept until the sweep picks one
          page-size: 64
