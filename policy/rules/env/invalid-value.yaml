version: 1
id: env/invalid-value
severity: error
summary: A variable has a value that the pinned release cannot parse.
check:
  kind: lifecycle
  fault: env-invalid-value
rationale: |
  Each variable is parsed in its own way: most of vLLM's switches take `1` and fail on `true`, and SGLang takes `off`
  only from 1.0. It is an error where the server stops, and a warning where the value is ignored.
remedy: Write one of the values that the message lists.
examples:
  failing:
    - files:
        serve.sh: |
          # policy: image=vllm/vllm-openai:v0.27.1
          export VLLM_USE_NCCL_SYMM_MEM=true
          vllm serve Qwen/Qwen3-8B
  passing:
    - files:
        serve.sh: |
          # policy: image=vllm/vllm-openai:v0.27.1
          export VLLM_USE_NCCL_SYMM_MEM=1
          vllm serve Qwen/Qwen3-8B
