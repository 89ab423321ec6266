version: 1

# Aliases, abbreviations and renamed flags come from the engine catalog. These are the ones that it cannot know.
equivalences:
  - {name: --kv-cache-dtype, values: {bf16: bfloat16}}

  - {engine: vllm, name: --kv-cache-dtype, values: {fp8_e4m3: fp8}}
  - {engine: vllm, name: --attention-config.backend, means: --attention-backend}
  - {engine: vllm, name: --kernel-config.moe_backend, means: --moe-backend}
  - {engine: vllm, name: --kernel-config.linear_backend, means: --linear-backend}
  - {engine: vllm, name: VLLM_ATTENTION_BACKEND, means: --attention-backend}
  - {engine: vllm, name: VLLM_ALL2ALL_BACKEND, means: --all2all-backend}
  - engine: vllm
    name: --speculative-config.method
    values: {deepseek_mtp: mtp, qwen3_next_mtp: mtp, qwen3_5_mtp: mtp, glm4_moe_mtp: mtp}

  - {engine: sglang, name: --tp-size, means: --tensor-parallel-size}
  - {engine: sglang, name: --dp-size, means: --data-parallel-size}
  - {engine: sglang, name: --ep-size, means: --expert-parallel-size}
  - {engine: sglang, name: --pp-size, means: --pipeline-parallel-size}
  - {engine: sglang, name: --dcp-size, means: --decode-context-parallel-size}
  - {engine: sglang, name: --attn-cp-size, means: --attention-context-parallel-size}
  - {engine: sglang, name: --speculative-algorithm, values: {NEXTN: EAGLE}}
  - {engine: sglang, name: --attention-backend, values: {compressed: dsv4, nsa: dsa}}
  - {engine: sglang, name: SGLANG_MAMBA_SSM_DTYPE, means: --mamba-ssm-dtype}
  - engine: sglang
    name: --flashinfer-allreduce-fusion-backend
    means: --enable-flashinfer-allreduce-fusion
    values: {auto: true}
  - engine: sglang
    name: --enforce-disable-flashinfer-allreduce-fusion
    means: --enable-flashinfer-allreduce-fusion
    values: {"true": false}
