version: 1
id: recipe/dropped-file
severity: warning
summary: A change deletes or moves a recipe that a config still names.
check:
  kind: agreement
  dropped: true
message: "`{config}` still runs {path}, which this change takes away"
rationale: |
  A recipe that is not in the repository is looked for in srt-slurm's own. Unless it was moved there, the job fails at
  submission.
remedy: Point the config to the new path, or remove the row.
examples:
  failing:
    - files: &before
        configs/nvidia-master.yaml: |
          lark-fp8-h200-dynamo-sglang:
            multinode: true
            scenarios:
              fixed-seq-len:
                - search-space:
                    - conc-list: [4]
                      prefill: {additional-settings: [CONFIG_FILE=recipes/lark.yaml]}
        benchmarks/multi_node/srt-slurm-recipes/lark.yaml: "name: lark\n"
        benchmarks/multi_node/srt-slurm-recipes/unused.yaml: "name: unused\n"
      change:
        benchmarks/multi_node/srt-slurm-recipes/lark.yaml: null
  passing:
    - files: *before
      change:
        benchmarks/multi_node/srt-slurm-recipes/unused.yaml: null
