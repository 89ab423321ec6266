version: 1
id: changelog/missing-entry
severity: error
summary: A config runs differently, and no new changelog entry names it.
check:
  kind: changed-with
rationale: |
  An entry is what starts the benchmark. Without one the change is merged unmeasured, and the published numbers go on
  describing a command that no longer runs. Comments, formatting, moves and dropped points need no entry.
remedy: |
  Record the change at the end of the log. For a YAML log, `policy changelog add` writes the entry.
examples:
  failing:
    - note: An argument changes.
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
        benchmarks/single_node/fixed_seq_len/lark_fp8_h200.sh: |
          vllm serve example/Lark --max-num-seqs 128
  passing:
    - note: The same change, with its entry.
      files: *before
      change:
        benchmarks/single_node/fixed_seq_len/lark_fp8_h200.sh: |
          vllm serve example/Lark --max-num-seqs 128
        perf-changelog.yaml: |
          - config-keys: [lark-h200]
            description: [Add Lark]
            pr-link: https://github.com/example/recipes/pull/1

          - config-keys: [lark-h200]
            description: [Serve more requests at once]
            pr-link: https://github.com/example/recipes/pull/XXX
    - note: Only the spelling changes.
      files: *before
      change:
        benchmarks/single_node/fixed_seq_len/lark_fp8_h200.sh: |
          vllm serve example/Lark --max-num-seqs="64"  # fits in memory
