# What the checks of a whole launch know of images, precisions and benchmark clients.
# An engine's options are in its own launch.yaml.
version: 1

# `cuda` follows `CUDA_VERSION` in each engine's Dockerfile, and vLLM's `VLLM_MAIN_CUDA_VERSION`.
images:
  vllm/vllm-openai:
    engine: vllm
    vendor: nvidia
    cuda: {0.8.0: "12.4", 0.9.0: "12.8", 0.11.1: "12.9", 0.20.0: "13.0"}
  vllm/vllm-openai-rocm: {engine: vllm}
  rocm/vllm: {engine: vllm}
  rocm/vllm-dev: {engine: vllm}
  lmsysorg/sglang:
    engine: sglang
    vendor: nvidia
    cuda: {0.5.3: "12.9", 0.5.11: "13.0"}
  lmsysorg/sglang-rocm: {engine: sglang}
  rocm/sgl-dev: {engine: sglang}
  rocm/atom: {engine: atom}
  rocm/atom-dev: {engine: atom}
  nvidia/tensorrt-llm/release: {engine: trtllm, vendor: nvidia}
  nvidia/ai-dynamo/tensorrtllm-runtime: {engine: trtllm, vendor: nvidia}
  nvidia/ai-dynamo/sglang-runtime: {engine: sglang, vendor: nvidia}
  nvidia/ai-dynamo/vllm-runtime: {engine: vllm, vendor: nvidia}

frameworks: {trt: trtllm, sgl: sglang}

# A quantization that is in no list, such as `modelopt` or `compressed-tensors`, takes its precision from the checkpoint.
precisions:
  fp4: ["*fp4*"]
  int4: ["*int4*", "*w4a16*", "w4afp8", "awq*"]
  fp8: [fp8, mxfp8, "*_fp8", "*_mxfp8", "fp8_*"]
  int8: ["*int8*"]
  bf16: []
  fp16: []

clusters:
  - '(?i)(?<![a-z])ray(?![a-z])|ray(cluster|service|job)|kuberay'
  - '(?i)leaderworkerset|LWS_|workerSpec|multi-node-serving|nodeCount'
  - 'mpirun|torchrun|llmapi-launch'

shortest-request: 0.8

# One of vLLM's message queues takes 160 MiB or more, and NCCL's buffers come on top.
small-shared-memory: 256

clients:
  serving:
    command: '^run_benchmark_serving |(^|[ /])benchmark_serving\w*\.py |(^|[ /])vllm bench serve '
    model: [--served-model-name, --model]
    json-flags: [--extra-body, --chat-template-kwargs]
  sglang:
    command: '-m sglang\.bench_serving '
    model: [--served-model-name, --model]
    json-flags: [--extra-request-body]
  perf:
    command: '(?i)(^|[ /?])(aiperf|genai[-_]perf)(\w*>)? profile\b'
    model: [--model]
    json-flags: [--extra-inputs]
    repeats:
      [--extra-inputs, --header, --model, --url, --server-metrics, --gpu-telemetry, --goodput, --server-metrics-url,
       --server-metrics-formats, --reward-args, --accuracy-tasks, --mlflow-tag, --mlflow-artifact-glob]
addresses: [--host, --port, --base-url, --url]
metric-readers:
  - '^(\S*/)?(curl|wget) .*(localhost|127\.0\.0\.1|0\.0\.0\.0):\S*/metrics\b'
  - '^start_\w*metrics_collector\b'
  - '^\S*python.* \S*metrics_collector\b'
  - '(?i)aiperf.* --server-metrics '

offloading:
  fields: [kv-offloading, offloading]
  scenarios: [agentic-coding]
  signs: ['(?i)(?<!kv_)offload|kv_offload(?!ing.:)|lmcache|kvbm|hicache|hisparse|flexkv|store|umbp|host_cache|cpu_bytes']
