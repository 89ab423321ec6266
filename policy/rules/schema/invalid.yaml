version: 1
id: schema/invalid
severity: error
summary: A config, runner list, changelog or recipe does not have the shape that its reader needs.
check:
  kind: schema
  roles: {recipe: srt-slurm/recipe}
  report: faults
rationale: |
  A missing field, a wrong type or a misspelt name is otherwise found when the sweep starts or the job is submitted, and
  one bad entry of a master config stops every other. A value that may only be new, such as another kind of speculative
  decoding, is a warning.
remedy: Mend the field. If the format itself has changed, extend its schema in .policy/schemas/.
examples:
  failing:
    - note: A misspelt field.
      files:
        recipe.yaml: |
          name: demo
          model: {path: demo, container: "lmsysorg/sglang:v0.5.16", precision: fp8}
          resources: {gpu_type: b200, agg_nodes: 1, agg_wokers: 1}
          backend: {sglang_config: {aggregated: {tensor-parallel-size: 8}}}
    - note: An environment variable must be text.
      files:
        recipe.yaml: |
          name: demo
          model: {path: demo, container: "lmsysorg/sglang:v0.5.16", precision: fp8}
          resources: {gpu_type: b200, agg_nodes: 1, agg_workers: 1}
          backend:
            aggregated_environment: {PYTHONUNBUFFERED: 1}
            sglang_config: {aggregated: {tensor-parallel-size: 8}}
  passing:
    - files:
        recipe.yaml: |
          name: demo
          model: {path: demo, container: "lmsysorg/sglang:v0.5.16", precision: fp8}
          resources: {gpu_type: b200, agg_nodes: 1, agg_workers: 1}
          backend:
            aggregated_environment: {PYTHONUNBUFFERED: "1"}
            sglang_config: {aggregated: {tensor-parallel-size: 8}}
