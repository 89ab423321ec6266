version: 1
id: changelog/rewritten
severity: error
summary: An existing changelog entry is edited, moved or removed.
check:
  kind: changelog
  finds: rewritten
rationale: |
  Each entry records a run whose results are published. Tools find the entries to run by comparing the log with the base,
  so an edit of history is refused or runs old work again. A link may be corrected, and a revert may remove its own entry.
remedy: |
  Put the old entry back as it was, and say what is new in a new entry.
examples:
  failing:
    - note: The description of an old entry changes.
      files: &before
        configs/nvidia-master.yaml: |
          lark-h200:
            model-prefix: lark
            precision: fp8
            runner: h200
            scenarios:
              fixed-seq-len: [{isl: 1024, osl: 1024, search-space: [{tp: 8, conc-list: [4]}]}]
        benchmarks/single_node/fixed_seq_len/lark_fp8_h200.sh: |
          vllm serve example/Lark --max-num-seqs 64
        perf-changelog.yaml: |
          - config-keys: [lark-h200]
            description: [Add Lark]
            pr-link: https://github.com/example/recipes/pull/1
      change:
        perf-changelog.yaml: |
          - config-keys: [lark-h200]
            description: [Add Lark on H200]
            pr-link: https://github.com/example/recipes/pull/1
  passing:
    - note: Only the link is corrected.
      files: *before
      change:
        perf-changelog.yaml: |
          - config-keys: [lark-h200]
            description: [Add Lark]
            pr-link: https://github.com/example/recipes/pull/2
