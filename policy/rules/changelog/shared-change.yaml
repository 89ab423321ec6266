version: 1
id: changelog/shared-change
severity: notice
summary: A shared library or a runner changes what configs run.
check:
  kind: changelog
  finds: shared-change
rationale: |
  Such an edit reaches many configs at once. Measuring them all again is rarely worth the GPU time, so no entry is
  required, but a reviewer should know how far it reaches.
remedy: |
  If the edit can move the results, add an entry that names a sample of the configs.
examples:
  failing:
    - note: The library sets a variable for every server.
      files: &before
        configs/nvidia-master.yaml: |
          lark-h200:
            model-prefix: lark
            precision: fp8
            runner: h200
            scenarios:
              fixed-seq-len: [{isl: 1024, osl: 1024, search-space: [{tp: 8, conc-list: [4]}]}]
        benchmarks/single_node/fixed_seq_len/lark_fp8_h200.sh: |
          source "$(dirname "$0")/../../benchmark_lib.sh"
          vllm serve example/Lark --max-num-seqs 64
        benchmarks/benchmark_lib.sh: |
          export NCCL_NVLS_ENABLE=0
        perf-changelog.yaml: |
          - config-keys: [lark-h200]
            description: [Add Lark]
            pr-link: https://github.com/example/recipes/pull/1
      change:
        benchmarks/benchmark_lib.sh: |
          export NCCL_NVLS_ENABLE=1
  passing:
    - note: Only a comment is added.
      files: *before
      change:
        benchmarks/benchmark_lib.sh: |
          export NCCL_NVLS_ENABLE=0  # hangs otherwise
