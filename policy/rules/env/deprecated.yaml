version: 1
id: env/deprecated
severity: warning
summary: A variable is set that the pinned release deprecates.
check:
  kind: lifecycle
  fault: env-deprecated
rationale: |
  The engine's warning is one line in a long log. A few releases later the variable is ignored without one, and the
  benchmark changes for no visible reason.
remedy: Use the successor that the message names. `policy check --fix` renames those whose value carries over unchanged.
examples:
  failing:
    - files:
        serve.sh: |
          # policy: image=lmsysorg/sglang:v0.5.16
          export SGLANG_NSA_FUSE_TOPK=0
          python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B
  passing:
    - note: The new name came with 0.5.13.
      files:
        serve.sh: |
          # policy: image=lmsysorg/sglang:v0.5.12
          export SGLANG_NSA_FUSE_TOPK=0
          python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B
