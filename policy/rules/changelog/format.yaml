version: 1
id: changelog/format
severity: error
summary: The changelog or a new entry is not in the form that its readers expect.
check:
  kind: changelog
  finds: format
rationale: |
  The log is read both as YAML and line by line. One malformed entry makes all of it unreadable, and a missing final
  newline makes the next entry look like an edit of this one.
remedy: |
  Write the entry as `policy changelog add` does, in UTF-8 with LF line ends and a final newline.
examples:
  failing:
    - note: The new entry has no link.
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
            description: [Add Lark]
            pr-link: https://github.com/example/recipes/pull/1

          - config-keys: [lark-h200]
            description: [Run again]
  passing:
    - note: The new entry is complete.
      files: *before
      change:
        perf-changelog.yaml: |
          - config-keys: [lark-h200]
            description: [Add Lark]
            pr-link: https://github.com/example/recipes/pull/1

          - config-keys: [lark-h200]
            description: [Run again]
            pr-link: https://github.com/example/recipes/pull/2
