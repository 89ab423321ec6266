version: 1
title: SGLang
prefix: SGLANG_
old-prefix: SGL_
assumed-since: 0.5.4
images: [lmsysorg/sglang, lmsysorg/sglang-rocm]
other-names: [sgl-dev]
build-suffixes: ['cu\d+', 'rocm\d*', 'mi\d+x', 'g?b\d00', amd64, arm64, runtime, srt, xeon, xpu, 'cann[\d.]+', 910b, a3]
plugins: [tpu, jax, torchtpu, gaudi, habana, hpu, ascend, neuron, kunlun, rbln]
own-versions: [lmcache/sglang]
foreign: [--model-type=diffusion]

entries:
  sglang.launch_server: {scopes: [engine]}
  sglang serve: {scopes: [engine, command, diffusion], positional: true}
  dynamo.sglang:
    scopes: [engine]
    wrapper: Dynamo
    images: [ai-dynamo/sglang-runtime]
    evidence: dynamo/sglang/args.py takes its own flags, which dynamo.json lists, and passes on the rest.

flags:
  - names: [--enable-flashinfer-allreduce-fusion]
    since: 0.5.14
    same: true
    evidence: srt/server_args.py sets the backend to `auto` when none is given, and then clears the switch.
  - names: [--disable-cuda-graph]
    since: 0.5.14
    same: true
    evidence: srt/arg_groups/cuda_graph_hook.py sets the backend of both phases to `disabled`, as its successors do.
  - names: [--tool-call-parser]
    since: 0.5.3.post1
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
  - names: [--disable-outlines-disk-cache, --show-time-cost, --triton-attention-reduce-in-fp32]
    note: delete it, as it had no effect
    evidence: "`REMOVED_FLAGS` in srt/server_args.py."
  - names: [--collect-tokens-histogram]
    note: delete it, as `--enable-metrics` collects the histogram
    evidence: Pull request 23595.
  - names: [--custom-sigquit-handler]
    note: delete it, as it never worked from the command line
    evidence: Its help text.
  - names: [--disaggregation-decode-tp, --disaggregation-decode-dp, --disaggregation-prefill-pp]
    note: delete it, as the value was not used
    evidence: Pull request 19618.
  - names: [--enable-flashinfer-autotune]
    note: delete it, as autotuning is on unless `--disable-flashinfer-autotune` is given
    evidence: Pull request 14357.
  - names: [--disaggregation-decode-enable-fake-auto]
    successor: --disaggregation-transfer-backend=fake
    evidence: Pull request 18345.
  - names: [--dllm-block-size]
    successor: --dllm-algorithm-config
    note: put the value under `block_size` in that file
    evidence: Pull request 14412.
  - names: [--enable-beta-spec]
    successor: SGLANG_ENABLE_SPEC_V2=1
    evidence: Pull request 12113.
  - names: [--enable-deepep-waterfill]
    successor: --enable-waterfill
    evidence: Pull request 27350 renames it.
  - names: [--enable-nan-detection]
    successor: SGLANG_ENABLE_ASYNC_ASSERT=1
    note: that stops the server when it finds a NaN
    evidence: Pull request 26335.
  - names: [--kt-amx-method]
    successor: --kt-method
    evidence: Pull request 12834 renames it.
  - names: [--kt-amx-weight-path]
    successor: --kt-weight-path
    evidence: Pull request 12834 renames it.
  - names: [--multi-item-scoring-delimiter]
    successor: --enable-mis
    note: that takes no token
    evidence: Pull request 22544.
  - names: [--oltp-traces-endpoint]
    successor: --otlp-traces-endpoint
    evidence: Pull request 10804 renames it.
  - names: [--optimistic-prefill-retries]
    successor: --optimistic-prefill-attempts
    evidence: Pull request 30951 renames it.
  - names: [--speculative-ngram-branch-length]
    successor: --speculative-ngram-max-trie-depth
    evidence: Pull request 21181 renames it.
  - names: [--grpc-http-sidecar-port]
    successor: --smg-http-sidecar-port
    evidence: It is an alias of the new flag from 0.5.16 to 0.5.23.
  - names: [--speculative-ngram-min-match-window-size, --speculative-ngram-max-match-window-size]
    note: nothing replaces it, as every suffix is now matched
    evidence: Pull request 21225.
  - names:
      [--enable-double-sparsity, --ds-channel-config-path, --ds-heavy-channel-num, --ds-heavy-channel-type,
       --ds-heavy-token-num, --ds-sparse-decode-threshold]
    note: double sparsity is gone, so without its flags attention is dense
    evidence: Pull request 23009.
  - names: [--torchao-config]
    note: the torchao integration is gone, so without it the weights are not quantized; see `--quantization`
    evidence: Pull request 34304.
  - names: [--mm-max-concurrent-calls, --mm-per-request-timeout]
    note: nothing replaces it, as the wrapper that applied this limit is gone
    evidence: Pull request 21651.
  - names: [--load-watch-interval]
    note: nothing replaces it, as workers now report their load with their output
    evidence: Pull request 11469.
  - names: [--log-level]
    fits: {enum: [debug, info, warning, warn, error, critical, fatal, notset], x-fold: case}
    evidence: The name is looked up in Python's `logging` module when logging is set up.
  - names: [--model-loader-extra-config, --json-model-override-args]
    fits: {x-text: json}
    evidence: "`LoadConfig` and `ModelConfig` parse the text with `loads`."
  - names: [--model-loader-extra-config]
    since: 0.4.8.post1
    fits:
      x-text: json
      anyOf:
        - properties: {enable_multithread_load: {}, num_threads: {}, max_inflight_bytes: {},
                       distributed: {}, concurrency: {}, memory_limit: {}}
          additionalProperties: false
          x-unless: [--load-format, .gguf]
    evidence: "`allowed_keys` of the default loader, and of the one that a model's address selects, in loader.py."
  - names: [--cuda-graph-config]
    fits: {x-text: json, type: object}
    evidence: "`parse_cuda_graph_config_arg` takes only a JSON object."
  - names: [--mm-process-config]
    since: 0.5.11
    fits:
      type: [object, "null"]
      properties: {image: {type: object}, video: {type: object}, audio: {type: object}}
    evidence: The checks of the server's arguments raise for a value that is not a `dict`.
  - names: [--default-chat-template-kwargs]
    fits: {type: [object, "null"]}
    evidence: The checks of the server's arguments raise for a value that is not a `dict`.
  - names: [--limit-mm-data-per-request]
    fits: {properties: {image: {}, video: {}, audio: {}}, additionalProperties: false}
    evidence: "`allowed_modalities` in the checks of the server's arguments."
  - names: [--lora-paths]
    since: 0.5.1
    fits: {x-text: json-or-text, required: [lora_name, lora_path]}
    evidence: "`LoRAPathAction` asserts both keys."
  - names: [--enable-flashinfer-moe]
    successor: --enable-flashinfer-cutlass-moe
    evidence: Pull request 8036 renames it.
  - names: [--impl]
    successor: --model-impl
    evidence: Pull request 8161 renames it.
  - names: [--max-micro-batch-size]
    successor: --pp-max-micro-batch-size
    evidence: Pull request 11279 renames it.
  - names: [--nsa-prefill]
    successor: --nsa-prefill-backend
    note: the names of the FlashMLA choices changed too
    evidence: Pull request 11876.
  - names: [--nsa-decode]
    successor: --nsa-decode-backend
    note: the names of the FlashMLA choices changed too
    evidence: Pull request 11876.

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
    conversion: opposite
    evidence: The model runner tests the new name; 0.5.18 to 0.5.20 forward the old one through `_invert_bool`.
  - names: [SGLANG_QUEUED_TIMEOUT_MS, SGLANG_FORWARD_TIMEOUT_MS]
    since: 0.5.9
    note: divide the value by 1000, as the new one is in seconds
    conversion: thousandth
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
  - names: [SGLANG_SPEC_NAN_DETECTION, SGLANG_SPEC_OOB_DETECTION]
    successor: SGLANG_ENABLE_ASYNC_ASSERT
    note: that switches on both checks
    evidence: Pull request 26335.
  - names: [SGLANG_ENABLE_RUNTIME_MEM_LEAK_CHECK]
    successor: SGLANG_ENABLE_STRICT_MEM_CHECK_DURING_BUSY
    note: that takes a number
    evidence: Pull request 13704.
  - names: [SGLANG_DISAGGREGATION_NUM_PRE_ALLOCATE_REQS]
    successor: --disaggregation-decode-extra-slots
    conversion: as-is
    evidence: Pull request 28755.
  - names: [SGLANG_SWA_EVICTION_INTERVAL_MULTIPLIER]
    successor: SGLANG_SWA_EVICTION_INTERVAL
    note: that counts decode batches, and is no multiplier
    evidence: Pull request 28755.
  - names: [SGLANG_GRAMMAR_TIMEOUT]
    successor: SGLANG_GRAMMAR_MAX_POLL_ITERATIONS
    note: that counts polls of `SGLANG_GRAMMAR_POLL_INTERVAL` seconds
    evidence: Pull request 17100.
  - names: [SGLANG_NSA_FORCE_MLA]
    successor: SGLANG_NSA_PREFILL_DENSE_ATTN_KV_LEN_THRESHOLD
    note: "`0` there means what `1` did"
    evidence: Pull request 20062.
  - names: [SGLANG_USE_CUTEDSL_GDN_DECODE]
    successor: --linear-attn-decode-backend=cutedsl
    evidence: Pull request 18622.
  - names: [SGLANG_OPT_USE_DEEPGEMM_MEGA_MOE]
    successor: --moe-a2a-backend=megamoe
    evidence: Pull request 25406, and the hook in 0.5.17 that sets the backend from it.
  - names: [SGLANG_KT_AMX_METHOD]
    successor: --kt-method
    evidence: Pull request 12834.
  - names: [SGLANG_KT_MOE_AMX_WEIGHT_PATH]
    successor: --kt-weight-path
    evidence: Pull request 12834.
  - names: [SGLANG_KT_MOE_CPUINFER]
    successor: --kt-cpuinfer
    evidence: Pull request 12834.
  - names: [SGLANG_KT_MOE_NUM_GPU_EXPERTS]
    successor: --kt-num-gpu-experts
    evidence: Pull request 12834.
  - names: [SGLANG_KT_THREADPOOL_COUNT]
    successor: --kt-threadpool-count
    evidence: Pull request 12834.
  - names: [SGLANG_KT_MOE_MAX_DEFERRED_EXPERTS_PER_TOKEN]
    successor: --kt-max-deferred-experts-per-token
    evidence: Pull request 12834.
  - names: [SGLANG_DFLASH_PREFILL_REFILL_TARGET]
    successor: --min-free-slots-delay
    note: DFlash chooses a value when that is not given
    evidence: "`_DEPRECATED_ENVS` in 0.5.20."
  - names: [SGLANG_ENABLE_MM_SPLITTING]
    note: nothing replaces it, as images are now always split
    evidence: Pull request 21899.
  - names: [SGLANG_ENABLE_UNIFIED_RADIX_TREE]
    note: nothing replaces it, as the unified radix tree is now the default
    evidence: "`_DEPRECATED_ENVS` in 0.5.20."
  - names: [SGLANG_ENABLE_CP_V2, SGLANG_OPT_USE_COMPRESSOR_V2]
    note: nothing replaces it, as the second implementation is now the only one
    evidence: "`_DEPRECATED_ENVS` in 0.5.20."
  - names: [SGLANG_OPT_USE_JIT_PER_TOKEN_GROUP_QUANT, SGLANG_MASKED_GEMM_FAST_ACT]
    note: nothing replaces it, as one JIT kernel now does this work on CUDA
    evidence: "`_DEPRECATED_ENVS` in 0.5.20."
  - names: [SGLANG_DSPARK_FAST_SAMPLING]
    note: nothing replaces it, as DSpark drafts always sample by Gumbel-max
    evidence: "`_DEPRECATED_ENVS` in 0.5.23."
  - names: [SGLANG_TRITON_PREFILL_TRUNCATION_ALIGN_SIZE]
    note: nothing replaces it, as deterministic inference on Triton no longer aligns prefill chunks
    evidence: "`_DEPRECATED_ENVS` in 0.5.23."
  - names:
      [SGLANG_DSPARK_FUSED_ACCEPT_TAIL, SGLANG_DSPARK_ACCEPT_TAIL_MIN_BS, SGLANG_DSPARK_ACCEPT_TAIL_MAX_BS,
       SGLANG_DSPARK_DEFER_CONTEXT_KV, SGLANG_OPT_DSV41_DSPARK_DRAFT_PREP_FORK, SGLANG_OPT_DSV41_DSPARK_SIM_DRAW_AHEAD,
       SGLANG_OPT_DSV41_DSPARK_ONE_LAUNCH_COMMIT_STAGE, SGLANG_OPT_DSV41_TARGET_VERIFY_METADATA_GLUE,
       SGLANG_OPT_DSV41_TARGET_METADATA_EARLY, SGLANG_OPT_DSV41_SAMPLING_ACCEPT_GRAPH]
    note: only the NVIDIA megakernel plugin still has this path; see `--enable-nvidia-megakernel`
    evidence: "`_DEPRECATED_ENVS` in 1.0.1."
  - names: [SGLANG_GRPC_WORKER_THREADS]
    note: nothing replaces it, as the Rust gRPC server sizes its own thread pools
    evidence: "`_DEPRECATED_ENVS` in 1.0.1."
