version: 1
id: schema/unknown-field
severity: warning
summary: A config, runner list, changelog or recipe has a field that its schema does not list.
check:
  kind: schema
  roles: {recipe: srt-slurm/recipe}
  report: unknown-fields
rationale: |
  These files are loaded by code that refuses fields it does not know. But that code gains fields often, in the same
  commit as their first use, so an unknown field never blocks.
remedy: Correct the name or move the field. If it is new, add it to the schema in .policy/schemas/.
examples:
  failing:
    - files:
        recipe.yaml: |
          name: demo
          model: {path: demo, container: "lmsysorg/sglang:v0.5.16", precision: fp8}
          resources: {gpu_type: b200, agg_nodes: 1, agg_workers: 1, cooling: liquid}
          backend: {sglang_config: {aggregated: {tensor-parallel-size: 8}}}
  passing:
    - note: The repository has added the field to the schema.
      files:
        recipe.yaml: |
          name: demo
          model: {path: demo, container: "lmsysorg/sglang:v0.5.16", precision: fp8}
          resources: {gpu_type: b200, agg_nodes: 1, agg_workers: 1, cooling: liquid}
          backend: {sglang_config: {aggregated: {tensor-parallel-size: 8}}}
        .policy/schemas/srt-slurm/recipe.yaml: |
          $defs:
            resources:
              properties:
                cooling: {enum: [air, liquid]}
