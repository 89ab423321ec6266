version: 1
id: changelog/unknown-key
severity: error
summary: A new changelog entry names a config that does not exist.
check:
  kind: changelog
  finds: unknown-key
rationale: |
  The keys of an entry choose what is benchmarked, so a misspelt key or a pattern that matches nothing stops the sweep.
  Old entries may name configs that have since been retired.
remedy: |
  Name the key as the master config spells it. A config that the change removes needs no entry.
examples:
  failing:
    - note: The key is misspelt.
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

          - config-keys: [lark-h100]
            description: [Run again]
            pr-link: https://github.com/example/recipes/pull/XXX
  passing:
    - note: The pattern matches a config.
      files: *before
      change:
        perf-changelog.yaml: |
          - config-keys: [lark-h200]
            description: [Add Lark]
            pr-link: https://github.com/example/recipes/pull/1

          - config-keys: [lark-*]
            description: [Run again]
            pr-link: https://github.com/example/recipes/pull/XXX
