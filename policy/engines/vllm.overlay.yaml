version: 1
title: vLLM
prefix: VLLM_
images: [vllm/vllm-openai, vllm/vllm-openai-rocm, vllm/vllm-openai-cpu, vllm/vllm-openai-xpu]
build-suffixes: ['cu\d+', 'rocm\d*', 'ubuntu\d+', x86_64, aarch64, amd64, arm64, cpu]
flexible: true
foreign: [--omni]

entries:
  vllm serve: {scopes: [engine, server, command], positional: true}
  vllm.entrypoints.openai.api_server: {scopes: [engine, server], positional: true}
  dynamo.vllm:
    scopes: [engine]
    wrapper: Dynamo
    evidence: dynamo/vllm/args.py in ai-dynamo 0.8.1 to 1.4.0 takes its own flags and passes the rest to `AsyncEngineArgs`.
    flags: [
      --dyn-*, --multimodal-*, --media-output-*, --benchmark-*, --endpoint, --endpoint-types, --namespace,
      --request-plane, --event-plane, --discovery-backend, --store-kv, --connector, --custom-jinja-template,
      --dump-config-to, --migration-limit, --enable-local-indexer, --durable-kv-events, --embedding-worker,
      --embedding-transfer-mode, --enable-multimodal, --enable-rl, --disaggregation-mode, --is-prefill-worker,
      --is-decode-worker, --use-vllm-tokenizer, --headless, --route-to-encoder, --custom-encoder-class,
      --decode-max-*-samples, --prefill-max-*-samples, --prefix-max-batch-size-samples, --engine-request-limit,
      --exclude-tools-when-tool-choice-none, --fpm-trace, --gms-shadow-mode, --health-check-payload,
      --kv-state-endpoint, --mm-prompt-template, --model-express-url, --output-modalities, --frontend-decoding,
    ]

flags:
  - names: [--disable-log-requests]
    note: delete it, as requests are logged only under `--enable-log-requests`
    evidence: "`enable_log_requests` defaults to false in engine/arg_utils.py."
  - names: [--task]
    successor: --runner
    note: an embedding or scoring model may also need `--convert`
    evidence: The hint that `FlexibleArgumentParser.error` gives in 0.35.0.
  - names: [--cuda-graph-sizes]
    since: 0.11.1
    status: deprecated
    successor: --cudagraph-capture-sizes
    evidence: engine/arg_utils.py warns after parsing.
  - names: [--disable-mm-preprocessor-cache]
    successor: --mm-processor-cache-gb=0
    evidence: engine/arg_utils.py warns after parsing.
  - names: [--enable-multimodal-encoder-data-parallel]
    successor: --mm-encoder-tp-mode=data
    evidence: engine/arg_utils.py warns after parsing.
  - names: [--override-pooler-config]
    successor: --pooler-config
    evidence: config/model.py warns after parsing.
  - names: [--num-redundant-experts, --eplb-window-size, --eplb-step-interval, --eplb-log-balancedness]
    successor: --eplb-config
    evidence: config/parallel.py warns after parsing.

variables:
  - names: [VLLM_USE_V2_MODEL_RUNNER]
    since: 0.34.0
    add: true
    status: removed
    harmless: ["1"]
    evidence: "`Platform.validate_environ` raises for any other value."
  - names: [VLLM_TRITON_ATTN_USE_TD]
    since: 0.26.0
    read: false
    evidence: Its getter in envs.py warns and returns None.
  - names: [VLLM_ATTENTION_BACKEND]
    since: 0.13.0
    until: 0.14.1
    status: deprecated
    successor: --attention-backend
    evidence: config/attention.py reads it with a warning in 0.13.0 to 0.14.1.
  - names:
      [VLLM_DISABLE_FLASHINFER_PREFILL, VLLM_FLASHINFER_DISABLE_Q_QUANTIZATION, VLLM_FLASH_ATTN_VERSION,
       VLLM_FLASH_ATTN_MAX_NUM_SPLITS_FOR_CUDA_GRAPH, VLLM_USE_CUDNN_PREFILL, VLLM_USE_TRTLLM_ATTENTION,
       VLLM_USE_TRTLLM_RAGGED_DEEPSEEK_PREFILL, VLLM_V1_USE_PREFILL_DECODE_ATTENTION]
    since: 0.13.0
    until: 0.14.1
    status: deprecated
    successor: --attention-config
    evidence: config/attention.py reads them with a warning.
  - names:
      [VLLM_PROFILER_DELAY_ITERS, VLLM_PROFILER_MAX_ITERS, VLLM_TORCH_CUDA_PROFILE, VLLM_TORCH_PROFILER_DIR,
       VLLM_TORCH_PROFILER_DISABLE_ASYNC_LLM, VLLM_TORCH_PROFILER_DUMP_CUDA_TIME_TOTAL, VLLM_TORCH_PROFILER_USE_GZIP,
       VLLM_TORCH_PROFILER_RECORD_SHAPES, VLLM_TORCH_PROFILER_WITH_FLOPS, VLLM_TORCH_PROFILER_WITH_PROFILE_MEMORY,
       VLLM_TORCH_PROFILER_WITH_STACK]
    since: 0.13.0
    until: 0.15.1
    status: deprecated
    successor: --profiler-config
    evidence: config/profiler.py reads them with a warning.
  - names: [VLLM_OBJECT_STORAGE_SHM_BUFFER_NAME]
    since: 0.35.0
    status: deprecated
    evidence: It is read through a helper that warns of its deprecation.
  - names:
      [VLLM_TARGET_DEVICE, VLLM_MAIN_CUDA_VERSION, VLLM_USE_PRECOMPILED, VLLM_USE_PRECOMPILED_RUST,
       VLLM_SKIP_PRECOMPILED_VERSION_SUFFIX, VLLM_SKIP_VERSION_SUFFIX, VLLM_DOCKER_BUILD_CONTEXT]
    read: true
    evidence: envs.py declares them for setup.py, which is not in the wheel.
  - names: [VLLM_ROCM_SLEEP_MEM_CHUNK_SIZE]
    read: true
    evidence: envs.py declares it for ROCm builds, and the published wheel is built for CUDA.
  - names: [VLLM_LORA_MODULES_LOADING_TIMEOUT, VLLM_ENCODER]
    add: true
    evidence: Named by ai-dynamo 1.4.0.
