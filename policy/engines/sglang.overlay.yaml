version: 1
title: SGLang
prefix: SGLANG_
old-prefix: SGL_
images: [lmsysorg/sglang, lmsysorg/sglang-rocm]
other-names: [sgl-dev]
build-suffixes: ['cu\d+', 'rocm\d*', 'mi\d+x', 'g?b\d00', amd64, arm64, runtime, srt, xeon, xpu, 'cann[\d.]+', 910b, a3]
foreign: [--model-type=diffusion]

entries:
  sglang.launch_server: {scopes: [engine]}
  sglang serve: {scopes: [engine, command, diffusion], positional: true}
  dynamo.sglang:
    scopes: [engine]
    wrapper: Dynamo
    evidence: dynamo/sglang/args.py in ai-dynamo 0.8.1 to 1.4.0 takes its own flags and passes on the rest.
    flags: [
      --dyn-*, --multimodal-*, --media-output-*, --endpoint, --endpoint-types, --namespace, --request-plane,
      --event-plane, --discovery-backend, --store-kv, --connector, --custom-jinja-template, --dump-config-to,
      --migration-limit, --enable-local-indexer, --durable-kv-events, --embedding-worker, --embedding-transfer-mode,
      --enable-multimodal, --enable-rl, --use-sglang-tokenizer, --disagg-config, --disagg-config-key, --config-key,
      --dedicated-mm-encoder, --engine-request-limit, --exclude-tools-when-tool-choice-none, --fpm-trace,
      --health-check-payload, --image-diffusion-worker, --video-generation-worker, --kv-state-endpoint,
      --output-modalities, --sglang-trace-level, --frontend-decoding,
    ]

flags:
  - names: [--tool-call-parser]
    until: 0.5.23
    renamed: {qwen25: qwen, glm45: glm}
    evidence: "`deprecated_tool_call_parsers` rewrites them after parsing."
  - names: &attention-backends
      [--attention-backend, --decode-attention-backend, --prefill-attention-backend,
       --speculative-draft-attention-backend]
    since: 0.5.12
    until: 0.5.12.post1
    renamed: {compressed: dsv4}
    evidence: "`_handle_deprecated_args` rewrites it after parsing."
  - names: *attention-backends
    since: 0.5.13
    until: 0.5.22
    renamed: {compressed: dsv4, nsa: dsa}
    evidence: srt/layers/attention/attention_registry.py also registers `nsa`, which warns and builds `dsa`.
  - names: *attention-backends
    since: 0.5.23
    until: 0.5.23
    renamed: {compressed: dsv4, nsa: dsa, tokenspeed_mla: cutedsl_mla}
    evidence: The alias table under srt/arg_groups/ gains `tokenspeed_mla`.
  - names: [--enable-ep-moe]
    successor: --ep-size
    note: give it the value of `--tp-size`
    evidence: Its error message in 0.5.4.
  - names: [--enable-dp-attention]
    since: 0.5.22
    note: give it the value of `--dp-size`, and delete that too
    evidence: "`REMOVED_FLAGS` in srt/server_args.py."

variables:
  - names: [SGL_DISABLE_TP_MEMORY_INBALANCE_CHECK]
    since: 0.5.7
    until: 0.5.17
    forward: converted
    note: its value is copied without being inverted, so `1` leaves the check on; set the new name to `0`
    evidence: "`_print_deprecated_env` in srt/environ.py copies it to the name with the opposite meaning."
  - names: [SGLANG_DISABLE_TP_MEMORY_INBALANCE_CHECK]
    since: 0.5.7
    successor: SGLANG_ENABLE_TP_MEMORY_INBALANCE_CHECK
    note: invert the value, as `0` switches the check off
    evidence: The model runner tests the new name; 0.5.18 to 0.5.20 forward the old one through `_invert_bool`.
  - names: [SGLANG_QUEUED_TIMEOUT_MS, SGLANG_FORWARD_TIMEOUT_MS]
    since: 0.5.9
    note: divide the value by 1000, as the new one is in seconds
    evidence: srt/environ.py converts them in 0.5.9 to 0.5.20.
  - names: [SGLANG_ENABLE_SPEC_V2]
    since: 0.5.14
    read: false
    successor: ""
    note: delete it, as the V2 worker always runs
    evidence: srt/arg_groups/speculative_hook.py reads it only to warn.
  - names: [SGLANG_ENABLE_EPLB_BALANCEDNESS_METRIC]
    since: 0.5.18
    until: 0.5.20
    status: removed
    evidence: "`handle_expert_distribution_metrics` raises when it is set."
  - names: [SGLANG_DISAGGREGATION_SAMPLING_MASK_MAX_TOKENS]
    since: 0.5.20
    status: removed
    evidence: "`validate_sampling_mask_max_tokens` raises when it is set."
  - names: [SGLANG_CUSTOM_ALLREDUCE_ALGO, SGLANG_KERNEL_API_LOGLEVEL]
    add: true
    evidence: Read by sglang-kernel 0.4.2.post2 to 0.4.5.
  - names: [SGLANG_DP_RANK]
    add: true
    evidence: Named by sglang-router 0.3.2.
  - names: [SGLANG_BLOCK_NONZERO_RANK_CHILDREN, SGLANG_LOGGING_CONFIG_PATH, SGLANG_TRACE_LEVEL]
    add: true
    evidence: Named by ai-dynamo 1.4.0.
