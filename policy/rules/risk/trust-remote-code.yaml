version: 1
id: risk/trust-remote-code
severity: "off"
summary: An engine runs code from a model's repository at no fixed revision.
message: "`{found}` runs whatever code the model's repository holds on the day; pin it with `--revision`"
check:
  kind: forbid
  mentions: [trust-remote-code, trust_remote_code]
  launch:
    flags: {all: [{not: [--revision, --code-revision]}, --trust-remote-code]}
rationale: |
  The flag lets the model's repository run Python on the server. Whoever can push there can change that code.
remedy: Drop the flag if the engine supports the model natively, or pin a commit with `--revision`.
examples:
  failing:
    - files:
        serve.sh: |
          vllm serve Qwen/Qwen3-8B --trust-remote-code
  passing:
    - files:
        serve.sh: |
          vllm serve Qwen/Qwen3-8B --trust-remote-code --revision b968826d9c46dd6066d109eabc6255188de91218
