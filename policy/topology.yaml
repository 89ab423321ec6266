# How to measure a launch, so that it can be compared with what a config claims.
# A measure is the value of the first of `flags` that is given, times that of `times`, or else `default`.
# With one of the flags under `unless`, the engine chooses the value itself, so there is no default.
# With `is`, it is yes or no: whether the flag is `given`, or its value is `above-one`.
version: 1
engines:
  sglang:
    tp: {flags: [--tensor-parallel-size, --tp-size, --tp], default: 1}
    ep: {flags: [--expert-parallel-size, --ep-size, --ep], default: 1, unless: [--moe-a2a-backend, --enable-ep-moe, --enable-deepep-moe]}
    pp: {flags: [--pipeline-parallel-size, --pp-size], default: 1}
    dp-attn: {flags: [--enable-dp-attention], is: given}
    speculates: {flags: [--speculative-algorithm, --speculative-algo], is: given}
  vllm:
    tp: {flags: [--tensor-parallel-size, -tp], times: [--data-parallel-size, -dp], default: 1}
    expert-parallel: {flags: [--enable-expert-parallel, -ep], is: given}
    pp: {flags: [--pipeline-parallel-size, -pp], default: 1}
    dcp: {flags: [--decode-context-parallel-size, -dcp], default: 1}
    dp-attn: {flags: [--data-parallel-size, -dp], is: above-one}
    speculates: {flags: [--speculative-config, -sc], is: given}
  trtllm:
    tp: {flags: [--tensor_parallel_size, --tp_size], default: 1}
    ep: {flags: [--moe_expert_parallel_size, --ep_size], default: 1, unless: [--enable_attention_dp]}
    pp: {flags: [--pipeline_parallel_size, --pp_size], default: 1}
    dp-attn: {flags: [--enable_attention_dp], is: given}
    speculates: {flags: [--speculative_config], is: given}
  atom:
    expert-parallel: {flags: [--enable-expert-parallel, --enable_expert_parallel], is: given}
    dp-attn: {flags: [--enable-dp-attention, --enable_dp_attention], is: given}
    speculates: {flags: [--method, --num-speculative-tokens], is: given}
