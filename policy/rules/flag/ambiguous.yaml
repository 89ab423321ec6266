version: 1
id: flag/ambiguous
severity: error
summary: A shortened flag is the prefix of several.
check:
  kind: lifecycle
  fault: flag-ambiguous
rationale: |
  The parser takes a prefix only while exactly one flag starts with it, so a new flag can break an old command line.
remedy: Write the whole name.
examples:
  failing:
    - files:
        serve.sh: |
          # policy: image=lmsysorg/sglang:v1.0.1
          python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B --max-running 64
  passing:
    - files:
        serve.sh: |
          # policy: image=lmsysorg/sglang:v1.0.1
          python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B --max-running-requests 64
