version: 1
id: house/draft-precision
severity: error
summary: The draft model's experts are quantised below their shipped precision.
message: "`{found}` runs the draft model below the precision that it ships in"
check:
  kind: forbid
  setting:
    name: SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE
    value: {not: false}
rationale: A cheaper draft model makes speculative decoding look faster than what users can deploy.
remedy: Delete the variable, or set it to 0.
examples:
  failing:
    - files: {run.sh: export SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE=1}
    - files:
        recipe.yaml: |
          schema: 2
          engine: sglang
          roles:
            agg:
              env: {SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE: "true"}
  passing:
    - files: {run.sh: export SGLANG_NVFP4_CKPT_FP8_NEXTN_MOE=0}
