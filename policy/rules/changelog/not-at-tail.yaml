version: 1
id: changelog/not-at-tail
severity: warning
summary: A new changelog entry stands above older ones.
check:
  kind: changelog
  finds: not-at-tail
rationale: |
  An entry ends up higher when the main branch is merged in below it. InferenceX's contributing guide asks for the end,
  and its script for merging refuses any other place. Its sweep reads the added lines of the diff, which is nearly
  always harmless, so this is only a warning. With `--merged` it is not reported, as the entry may then no longer move.
remedy: |
  Move the new entry to the end of the log.
examples:
  failing:
    - note: The new entry comes first.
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
            description: [Run again]
            pr-link: https://github.com/example/recipes/pull/2

          - config-keys: [lark-h200]
            description: [Add Lark]
            pr-link: https://github.com/example/recipes/pull/1
  passing:
    - note: The new entry comes last.
      files: *before
      change:
        perf-changelog.yaml: |
          - config-keys: [lark-h200]
            description: [Add Lark]
            pr-link: https://github.com/example/recipes/pull/1

          - config-keys: [lark-h200]
            description: [Run again]
            pr-link: https://github.com/example/recipes/pull/2
