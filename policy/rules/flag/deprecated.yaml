version: 1
id: flag/deprecated
severity: warning
summary: A flag or a value is passed that the pinned release deprecates.
check:
  kind: lifecycle
  fault: flag-deprecated
rationale: |
  It still parses, and a later release will refuse it. Some already do nothing.
remedy: Use the successor that the message names. `policy check --fix` renames those that mean exactly the same.
examples:
  failing:
    - files:
        serve.sh: |
          # policy: image=lmsysorg/sglang:v0.5.16
          python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B --cuda-graph-max-bs 256
  passing:
    - files:
        serve.sh: |
          # policy: image=lmsysorg/sglang:v0.5.16
          python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B --cuda-graph-max-bs-decode 256
