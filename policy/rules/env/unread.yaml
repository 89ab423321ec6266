version: 1
id: env/unread
severity: warning
summary: A variable with the engine's prefix is set, and the pinned release never reads it.
check:
  kind: lifecycle
  fault: env-unread
rationale: |
  The recipe seems to tune something and does not. The name may be misspelt, retired, newer than the image, or
  declared by the engine and used nowhere. A name that no release knows passes if one of the repository's own scripts,
  programs or patches reads it.
remedy: Do what the message says. If a fork or a plugin reads it, add it to `.policy/engines/<engine>.overlay.yaml`.
examples:
  failing:
    - files:
        serve.sh: |
          # policy: image=vllm/vllm-openai:v0.20.1
          export VLLM_ATTENTION_BACKEND=FLASHINFER
          vllm serve Qwen/Qwen3-8B
  passing:
    - files:
        serve.sh: |
          # policy: image=vllm/vllm-openai:v0.20.1
          vllm serve Qwen/Qwen3-8B --attention-backend FLASHINFER
