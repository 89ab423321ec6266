version: 1
id: cookbook/parallel-size
severity: notice
summary: A launch uses a kind of parallelism at another size than the engine's own recipe.
check:
  kind: matches-reference
  report: sizes
message: "{recipe} differs from the reference for {launch} ({page}), which {reference}"
rationale: |
  Benchmarks sweep over sizes, and a cookbook often gives only the one that fits a node. So a size alone is a milder
  difference than another kernel or precision, though a reviewer may still want it documented.
remedy: Use the reference's size, or get yours into the cookbook and run `policy cookbook sync`.
examples:
  failing:
    - files:
        .policy/cookbook/team.yaml: &team |
          references:
            - hardware: [h200]
              command: vllm serve acme/Chat-70B --tensor-parallel-size 8
        h200/serve.sh: |
          vllm serve acme/Chat-70B --tensor-parallel-size 4
  passing:
    - files:
        .policy/cookbook/team.yaml: *team
        h200/serve.sh: |
          vllm serve acme/Chat-70B --tensor-parallel-size 8
