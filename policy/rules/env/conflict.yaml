version: 1
id: env/conflict
severity: warning
summary: An old and a new name of one variable are set to different values.
check:
  kind: lifecycle
  fault: env-conflict
rationale: |
  Only one of them counts, and in most cases it is the old one, which the engine copies over the new.
remedy: Keep the new name, with the value that is meant.
examples:
  failing:
    - files:
        serve.sh: |
          # policy: image=lmsysorg/sglang:v0.5.12
          export SGL_ENABLE_JIT_DEEPGEMM=0
          export SGLANG_ENABLE_JIT_DEEPGEMM=1
          python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B
  passing:
    - files:
        serve.sh: |
          # policy: image=lmsysorg/sglang:v0.5.12
          export SGLANG_ENABLE_JIT_DEEPGEMM=1
          python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B
