version: 1
id: yaml/ambiguous-scalar
severity: warning
summary: An unquoted value is read as something other than what it looks like.
check:
  kind: diagnostic
  code: ambiguous-scalar
rationale: |
  YAML 1.1 reads `1.10` as 1.1, `010` as 8, `1:30` as 90 and `off` as false, and that is what the engine or the job
  then gets.
remedy: |
  Put the value in quotes.
examples:
  failing:
    - files:
        recipe.yaml: |
          schema: 2
          engine: sglang
          roles:
            agg:
              env: {TORCH_CUDA_ARCH_LIST: 12.10}
  passing:
    - files:
        recipe.yaml: |
          schema: 2
          engine: sglang
          roles:
            agg:
              env: {TORCH_CUDA_ARCH_LIST: "12.10"}
