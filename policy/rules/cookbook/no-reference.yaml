version: 1
id: cookbook/no-reference
severity: notice
summary: No cookbook has a command for a launch's model, GPU and role.
check:
  kind: matches-reference
  report: missing
message: "{launch} has no {engine} reference: {reason}"
rationale: |
  Nothing was compared, and that should not look like a match. Another GPU's command is no stand-in, since the same
  flags can be right on one GPU and wrong on the next.
remedy: |
  Get the launch into the cookbook and run `policy cookbook sync`, or add a command under `references` in a file in
  .policy/cookbook/.
examples:
  failing:
    - files:
        .policy/cookbook.lock.json: &lock |
          {"version": 1, "references": [{"hardware": ["h200"], "command": "vllm serve acme/Chat-70B"}]}
        mi300x/serve.sh: |
          vllm serve acme/Chat-70B
  passing:
    - files:
        .policy/cookbook.lock.json: *lock
        h200/serve.sh: |
          vllm serve acme/Chat-70B
