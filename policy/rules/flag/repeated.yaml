version: 1
id: flag/repeated
severity: warning
summary: One option is set twice on a command line.
check:
  kind: lifecycle
  fault: flag-repeated
rationale: |
  The last use wins, across aliases too, so an edit of the other changes nothing. In vLLM, dotted keys replace a whole
  JSON value for the same option.
remedy: Keep the one that is meant.
examples:
  failing:
    - files:
        serve.sh: |
          # policy: image=lmsysorg/sglang:v0.5.16
          python3 -m sglang.launch_server --model-path Qwen/Qwen3-8B --tp-size 8 --tensor-parallel-size 4
  passing:
    - note: Dotted keys add up.
      files:
        serve.sh: |
          # policy: image=vllm/vllm-openai:v0.25.1
          vllm serve Qwen/Qwen3-8B -cc.mode=3 -cc.cudagraph_mode=PIECEWISE
