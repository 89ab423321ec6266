version: 1

precisions:
  NVFP4: fp4
  MXFP4: fp4
  FP4: fp4
  MXFP8: fp8
  FP8: fp8
  BF16: bf16
  INT4: int4
  INT8: int8
  V2: ""
  Preview: ""

checkpoints:
  - --speculative-config.model
  - --speculative-draft-model-path
