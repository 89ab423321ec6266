version: 1
id: risk/model-override
severity: warning
summary: A launch changes the model's own configuration.
message: "`{found}` changes the model's configuration, so what is served may not be the published model"
check:
  kind: forbid
  mentions: [hf-overrides, hf_overrides, model-override, model_override]
  launch:
    options:
      - --hf-overrides*: &given {regex: '^(?!\{\s*\}$)'}
      - --json-model-override*: *given
rationale: |
  An override can drop layers, experts or attention work. The server then looks faster because it computes less, and
  its accuracy is no longer that of the checkpoint.
remedy: Remove it, or waive the finding with the reason why the model's computation stays the same.
examples:
  failing:
    - files:
        serve.sh: |
          vllm serve Qwen/Qwen3-8B --hf-overrides '{"num_hidden_layers": 18}'
  passing:
    - files:
        serve.sh: |
          vllm serve Qwen/Qwen3-8B --max-model-len 8192
