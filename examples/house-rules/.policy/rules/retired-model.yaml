version: 1
id: house/retired-model
severity: error
summary: A config benchmarks a model that is retired.
message: "`{key}` is for `{fields.model-prefix}`, which is no longer benchmarked"
check:
  kind: forbid
  config:
    fields:
      - model-prefix: [kimik2.5, gptoss]
      - {model-prefix: qwen3.5, precision: bf16}
rationale: Every config costs cluster hours in each full sweep.
remedy: Delete the config.
examples:
  failing:
    - files:
        configs/nvidia-master.yaml: |
          kimik2.5-fp4-b200-vllm: {model-prefix: kimik2.5, precision: fp4}
        benchmarks/benchmark_lib.sh: ""
  passing:
    - files:
        configs/nvidia-master.yaml: |
          qwen3.5-fp8-b200-vllm: {model-prefix: qwen3.5, precision: fp8}
        benchmarks/benchmark_lib.sh: ""
