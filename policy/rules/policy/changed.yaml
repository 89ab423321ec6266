version: 1
id: policy/changed
severity: notice
summary: A change edits the repository's own policy.
check:
  kind: diagnostic
  code: policy-changed
rationale: |
  An edit under .policy/ can switch a rule off or waive a finding, so a reviewer should see each one.
remedy: Review the edit as you would a change to CI.
examples:
  failing:
    - files:
        README.md: Recipes
      change:
        .policy/config.yaml: |
          rules:
            yaml/duplicate-key: warning
  passing:
    - files:
        README.md: Recipes
      change:
        README.md: Our recipes
