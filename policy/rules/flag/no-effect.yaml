version: 1
id: flag/no-effect
severity: warning
summary: An option is set to `false` in YAML, which does not switch it off.
check:
  kind: lifecycle
  fault: flag-no-effect
rationale: |
  srt-slurm, and the `--config` of most vLLM releases, turn `false` into no argument at all. An option that is on by
  default, such as prefix caching, stays on and can inflate the result.
remedy: Set the negated option to `true`, as in `no-enable-prefix-caching`.
examples:
  failing:
    - files:
        serve.sh: |
          # policy: image=vllm/vllm-openai:v0.25.1
          vllm serve Qwen/Qwen3-8B --config engine.yaml
        engine.yaml: |
          enable-prefix-caching: false
  passing:
    - note: An option that is off by default needs nothing.
      files:
        serve.sh: |
          # policy: image=vllm/vllm-openai:v0.25.1
          vllm serve Qwen/Qwen3-8B --config engine.yaml
        engine.yaml: |
          no-enable-prefix-caching: true
          enforce-eager: false
