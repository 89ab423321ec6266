version: 1
id: env/sgl-prefix
severity: error
summary: A variable has SGLang's old `SGL_` prefix.
check:
  kind: lifecycle
  fault: env-prefix
rationale: |
  SGLang 0.5 copies each `SGL_X` over `SGLANG_X` with a warning, so a stale line silently beats the current name.
  SGLang 1.0 refuses to start. A few variables are read only under the old name in some releases; those are a warning
  and are never renamed.
remedy: Write `SGLANG_`. `policy check --fix` does so where every config that shares the file reads the new name.
examples:
  failing:
    - files:
        serve.sh: |
          # policy: image=lmsysorg/sglang:v0.5.12
          export SGL_ENABLE_JIT_DEEPGEMM=0
          python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B
  passing:
    - files:
        serve.sh: |
          # policy: image=lmsysorg/sglang:v0.5.12
          export SGLANG_ENABLE_JIT_DEEPGEMM=0
          python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B
    - note: A name that no release knows and the script reads is its own.
      files:
        serve.sh: |
          # policy: image=lmsysorg/sglang:v0.5.12
          export SGL_LOG_DIR=/logs
          mkdir -p "$SGL_LOG_DIR"
          python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B
