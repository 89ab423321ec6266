version: 1
id: changelog/bad-link
severity: error
summary: A changelog entry does not link to a pull request.
check:
  kind: changelog
  finds: bad-link
rationale: |
  The link is how a published result is traced to the change behind it. The placeholder serves while the pull request is
  open, and leads nowhere once it is merged.
remedy: |
  Write the address of the pull request that adds the entry.
examples:
  failing:
    - note: The link leads to an issue.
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
            pr-link: https://github.com/example/recipes/issues/2
    - note: The placeholder has reached the main branch.
      merged: true
      files: *before
      change:
        perf-changelog.yaml: |
          - config-keys: [lark-h200]
            description: [Add Lark]
            pr-link: https://github.com/example/recipes/pull/1

          - config-keys: [lark-h200]
            description: [Run again]
            pr-link: https://github.com/example/recipes/pull/XXX
  passing:
    - note: The pull request is still open.
      files: *before
      change:
        perf-changelog.yaml: |
          - config-keys: [lark-h200]
            description: [Add Lark]
            pr-link: https://github.com/example/recipes/pull/1

          - config-keys: [lark-h200]
            description: [Run again]
            pr-link: https://github.com/example/recipes/pull/XXX
