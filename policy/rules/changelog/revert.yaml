version: 1
id: changelog/revert
severity: notice
summary: A change is reverted together with its changelog entry.
check:
  kind: changelog
  finds: revert
rationale: |
  The configs launch what they did before the entry, so the earlier results hold again and nothing needs to be measured.
  It is shown because history is otherwise never removed.
remedy: |
  Nothing, if the revert is meant.
examples:
  failing:
    - note: The argument and its entry are both taken back.
      message: Revert "Serve more requests at once"
      files: &before
        configs/nvidia-master.yaml: |
          lark-h200:
            model-prefix: lark
            precision: fp8
            runner: h200
            scenarios:
              fixed-seq-len: [{isl: 1024, osl: 1024, search-space: [{tp: 8, conc-list: [4]}]}]
        benchmarks/single_node/fixed_seq_len/lark_fp8_h200.sh: |
          vllm serve example/Lark --max-num-seqs 128
        perf-changelog.yaml: |
          - config-keys: [lark-h200]
            description: [Add Lark]
            pr-link: https://github.com/example/recipes/pull/1

          - config-keys: [lark-h200]
            description: [Serve more requests at once]
            pr-link: https://github.com/example/recipes/pull/2
      change:
        benchmarks/single_node/fixed_seq_len/lark_fp8_h200.sh: |
          vllm serve example/Lark --max-num-seqs 64
        perf-changelog.yaml: |
          - config-keys: [lark-h200]
            description: [Add Lark]
            pr-link: https://github.com/example/recipes/pull/1
  passing:
    - note: The argument is changed back under a new entry.
      files: *before
      change:
        benchmarks/single_node/fixed_seq_len/lark_fp8_h200.sh: |
          vllm serve example/Lark --max-num-seqs 64
        perf-changelog.yaml: |
          - config-keys: [lark-h200]
            description: [Add Lark]
            pr-link: https://github.com/example/recipes/pull/1

          - config-keys: [lark-h200]
            description: [Serve more requests at once]
            pr-link: https://github.com/example/recipes/pull/2

          - config-keys: [lark-h200]
            description: [Serve fewer again]
            pr-link: https://github.com/example/recipes/pull/3
