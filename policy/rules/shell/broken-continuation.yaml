version: 1
id: shell/broken-continuation
severity: error
summary: A comment, a blank line or a space cuts a continued command short.
check:
  kind: diagnostic
  code: shell-broken-continuation
rationale: |
  The command starts without the arguments after the cut. A server then runs with defaults, and the benchmark still
  produces a number.
remedy: |
  End each line but the last with a bare backslash. Move comments above the command, or hold the arguments in an
  array.
examples:
  failing:
    - files:
        serve.sh: |
          vllm serve example/Lark-70B \
            # twice the default
            --max-num-seqs 512
  passing:
    - files:
        serve.sh: |
          # twice the default
          vllm serve example/Lark-70B \
            --max-num-seqs 512
