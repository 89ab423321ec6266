version: 1
id: cookbook/divergence
severity: warning
summary: A major argument of a launch is missing from the engine's own recipe, or contradicts it.
check:
  kind: matches-reference
  report: differences
  multi-node: false
  environment: false
message: "{recipe} differs from the reference for {launch} ({page}), which {reference}"
rationale: |
  A benchmark should show what someone gets by following the engine's documentation. The checkpoint, the kinds of
  parallelism, precision, kernels and the speculative method must therefore be those of a command that the vLLM recipes
  or the SGLang cookbook give for the same model and GPU. Batch sizes, memory limits and the like are free.
remedy: |
  Use the reference's setting, or get yours into the cookbook and run `policy cookbook sync`. A setting that your team
  accepts can go under `additions` or `references` in a file in .policy/cookbook/.
examples:
  failing:
    - files:
        .policy/cookbook/team.yaml: &team |
          references:
            - hardware: [h200]
              command: vllm serve acme/Chat-70B --tensor-parallel-size 8 --max-num-seqs 64
        h200/serve.sh: |
          vllm serve acme/Chat-70B --tensor-parallel-size 8 --kv-cache-dtype fp8
  passing:
    - note: Tuning is free.
      files:
        .policy/cookbook/team.yaml: *team
        h200/serve.sh: |
          vllm serve acme/Chat-70B --tensor-parallel-size=8 --max-num-seqs 512
