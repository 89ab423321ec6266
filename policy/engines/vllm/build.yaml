# Read by `policy catalog` alone: where vLLM's source keeps what its flags do not declare.
version: 1

repository: https://github.com/vllm-project/vllm.git
sparse: [/vllm/**, "!*.json"]

entries:
  vllm serve: vllm.entrypoints.cli.serve
  vllm.entrypoints.openai.api_server: vllm.entrypoints.openai.api_server

registries:
  - of: [--tool-call-parser]
    tables:
      - vllm.tool_parsers:_TOOL_PARSERS_TO_REGISTER
      - vllm.entrypoints.openai.tool_parsers:_TOOL_PARSERS_TO_REGISTER
    under: [vllm/entrypoints/openai/tool_parsers/]
    call: .register_module
    needs: --enable-auto-tool-choice
    unless: [--tool-parser-plugin, --headless, --grpc, VLLM_USE_RUST_FRONTEND]
  - of: [--reasoning-parser, StructuredOutputsConfig.reasoning_parser]
    tables: [vllm.reasoning:_REASONING_PARSERS_TO_REGISTER]
    under: [vllm/reasoning/]
    call: .register_module
    or-matching: (?i)(none)?
    unless: [--reasoning-parser-plugin, reasoning_parser_plugin, --skip-tokenizer-init, VLLM_USE_RUST_FRONTEND]
  - of: [--attention-backend]
    tables:
      - vllm.v1.attention.backends.registry:AttentionBackendEnum
      - vllm.attention.backends.registry:AttentionBackendEnum
    or-matching: (?i)auto
    fold: case
    closed: true
  - of: [--mamba-backend]
    tables: [vllm.config.mamba:MambaBackendEnum]
    fold: case
    closed: true
  - of: [--quantization]
    tables: [vllm.model_executor.layers.quantization:QUANTIZATION_METHODS]
    fold: case
    # ModelOpt, AutoRound and a few other checkpoints choose their own method, whatever the flag says.
    or-matching: '(?i)auto[-_]?round'
    models: '(?i)(?![/.])(?!.*(fp[48]|int[48]|w\da\d|round|modelopt|nvidia/|gpt-oss|deepseek-v4)).*'
  - of: [--kv-cache-dtype, SpeculativeConfig.kv_cache_dtype]
    tables: [vllm.config.cache:CacheDType]
  - of: [--moe-backend, KernelConfig.moe_backend, SpeculativeConfig.moe_backend]
    tables: [vllm.config.kernel:InTreeMoEBackend]
    fold: dashes
  - of: [--spec-method, SpeculativeConfig.method]
    tables: [vllm.config.speculative:SpeculativeMethod]
  - of: [--load-format]
    tables: [vllm.model_executor.model_loader:_LOAD_FORMAT_TO_MODEL_LOADER]
    fold: case
    unless: [dynamo.vllm, --worker-cls]
  - of: [--tokenizer-mode]
    tables: [vllm.tokenizers.registry:_VLLM_TOKENIZERS]
    also: [auto, slow]
    fold: case
    unless: [--skip-tokenizer-init, --headless]
  - of: [KVTransferConfig.kv_connector]
    under: [vllm/distributed/kv_transfer/kv_connector/factory.py]
    call: .register_connector
    unless: [kv_connector_module_path, --kv-offloading-size]
  - of: [--distributed-executor-backend]
    tables: [vllm.config.parallel:DistributedExecutorBackend]
    or-matching: .*\..*  # the path of a class
    closed: true

relaxed:
  0.8.4: [--distributed-executor-backend names, --max-parallel-loading-workers type]  # every optional field is taken as text
  0.12.0: [--tokenizer-mode names]  # it has no table of them until 0.13.0
  0.18.0: [--block-size names]  # any size above 0
  0.22.0: [WeightTransferConfig.backend names]
  0.33.0: [AttentionConfig.indexer_kv_dtype names]  # left to the attention backend
  0.34.0: [AttentionConfig.indexer_tp_shard_min_rows bounds]  # no longer read
  0.35.0: [EPLBConfig.communicator names, EPLBConfig.policy names]  # left to the platform
