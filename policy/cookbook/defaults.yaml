version: 1

# A recipe may spell out what the engine would choose for the reference command anyway. A later entry wins.
defaults:
  # The quantization that a checkpoint declares
  - {models: ["*-FP8", "*-FP8-*", DeepSeek-R1, DeepSeek-R1-0528, "DeepSeek-V4*"], sets: {--quantization: fp8}}
  - {models: ["*-MXFP8*"], sets: {--quantization: mxfp8}}
  - {models: ["*-MXFP4*"], sets: {--quantization: [mxfp4, quark]}}
  - {models: ["*-NVFP4*", "*-FP4*"], sets: {--quantization: [modelopt_fp4, modelopt, modelopt_mixed]}}
  - engine: vllm
    models: [DeepSeek-V4-Pro, DeepSeek-V4-Flash, "DeepSeek-V4-*-[0-9]*", "DeepSeek-V4-*-DSpark"]
    sets: {--quantization: deepseek_v4_fp8}

  # As in SGLang 0.5.12
  - engine: sglang
    models: &r1 [DeepSeek-R1, "DeepSeek-R1-0528*", "DeepSeek-R1-*FP4*"]
    hardware: [blackwell]
    sets: {--attention-backend: trtllm_mla}
  - engine: sglang
    models: *r1
    hardware: [blackwell]
    unless: [--moe-a2a-backend]
    sets: {--moe-runner-backend: flashinfer_trtllm}
  - engine: sglang
    models: ["Qwen3.5-*"]
    hardware: [blackwell]
    unless: [--moe-a2a-backend]
    sets: {--moe-runner-backend: flashinfer_trtllm}
  - engine: sglang
    models: [DeepSeek-R1, "DeepSeek-R1-0528*", "DeepSeek-R1-*FP4*", "Qwen3.5-*", "GLM-5*"]
    hardware: [hopper, blackwell]
    given: {--tensor-parallel-size: []}
    unless: [--enable-dp-attention, --moe-a2a-backend]
    sets: {--enable-flashinfer-allreduce-fusion: true}

  # As in SGLang 0.5.17
  - {engine: sglang, models: ["DeepSeek-V4*"], sets: {--attention-backend: dsv4, --kv-cache-dtype: fp8_e4m3}}
  - {engine: sglang, models: ["GLM-5*"], sets: {--kv-cache-dtype: bfloat16}}
  - {engine: sglang, models: ["GLM-5*"], hardware: [blackwell], sets: {--kv-cache-dtype: fp8_e4m3}}
  - {engine: sglang, hardware: [blackwell], sets: {--bf16-gemm-backend: cutedsl}}
  - engine: sglang
    given: {--moe-a2a-backend: []}
    sets: {--expert-parallel-size: --tensor-parallel-size}
