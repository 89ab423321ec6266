version: 1

# Whatever no pattern names is tuning, and is never reported.
major:
  # Parallelism
  - --tensor-parallel-size
  - --data-parallel-size
  - --expert-parallel-size
  - --pipeline-parallel-size
  - --*-context-parallel-size
  - --enable-expert-parallel
  - --enable-dp-*
  - --enable-eplb
  - --enable-two-batch-overlap
  # Precision
  - --quantization
  - --*-quantization
  - --dtype
  - --*-dtype
  # Kernels
  - --*-backend
  - --attention-config.*
  - --enable-*-allreduce-fusion
  - --enable-symm-mem
  - --disable-custom-all-reduce
  - --disable-shared-experts-fusion
  - --enable-deepseek-v4-fp4-indexer
  # The model itself
  - --cpu-offload-gb
  - --hf-overrides
  - --hf-overrides.*
  - --json-model-override-args
  # Speculation. The length of a draft is tuning.
  - --speculative-algorithm
  - --speculative-draft-model-path
  - --speculative-config.method
  - --speculative-config.model
  # Backends that are not kernels of the language model
  - "!--mm-*"
  - "!--hicache-*"
  - "!--kv-offloading-*"
  - "!--*-transfer-backend"
  - "!--*-loader-backend"
  - "!--*-cache-backend"
  - "!--cuda-graph-*"
  - "!--data-parallel-backend"
  - "!--distributed-executor-backend"
  - "!--grammar-backend"
  - "!--guided-decoding-backend"
  - "!--tokenizer-backend"

  # Variables, which count only with `environment: true`
  - SGLANG_*
  - SGL_*
  - VLLM_*
  - AITER_*
  - "*QUICK_REDUCE_*"
  # Those that say where, how long or how loudly, and not what is computed
  - "!*TIMEOUT*"
  - "!*HEARTBEAT*"
  - "!*HEALTH*"
  - "!*_INTERVAL*"
  - "!*_LOG"
  - "!*_LOG_*"
  - "!*_LOGGING*"
  - "!*_DEBUG*"
  - "!*_PROFIL*"
  - "!*_DEV_MODE"
  - "!*_USAGE_STATS"
  - "!*_DIR"
  - "!*_PATH"
  - "!*_ROOT"
  - "!*_HOST"
  - "!*_IP"
  - "!*_PORT"
  - "!*_KEY"
  - "!*_TOKEN"
  - "!*_CHECK"
  - "!*_PRECOMPILE*"
  - "!*_WARMUP*"
  # Limits, caches and transfer between workers, whose flags are tuning too
  - "!*_MAX_*"
  - "!*_SIZE"
  - "!*_SIZE_*"
  - "!*_HICACHE_*"
  - "!*_DISAGG*"
  - "!*_MOONCAKE_*"
  - "!*_NIXL_*"
  - "!*_SIMULATE_ACC_*"

sizes:
  - --tensor-parallel-size
  - --data-parallel-size
  - --expert-parallel-size
  - --pipeline-parallel-size
  - --decode-context-parallel-size
  - --prefill-context-parallel-size
  - --attention-context-parallel-size

shapes:
  expert: [--enable-expert-parallel, --expert-parallel-size]
  data: [--data-parallel-size]
