# How each engine's server is started. A key is a Python module, or a program with its subcommand.
version: 1
entries:
  sglang.launch_server: {engine: sglang}
  sglang serve: {engine: sglang}
  sglang.cli.main serve: {engine: sglang, as: sglang serve}
  dynamo.sglang: {engine: sglang}
  vllm serve: {engine: vllm}
  vllm.entrypoints.cli.main serve: {engine: vllm, as: vllm serve}
  vllm.entrypoints.openai.api_server: {engine: vllm}
  dynamo.vllm: {engine: vllm}
  trtllm-serve: {engine: trtllm}
  dynamo.trtllm: {engine: trtllm}
  atom.entrypoints.openai_server: {engine: atom}
  tokenspeed serve: {engine: tokenspeed}

# Images that start a server themselves, so that what follows the image is the server's arguments.
images:
  vllm/vllm-openai: vllm serve
  vllm/vllm-openai-rocm: vllm serve
  vllm/vllm-openai-cpu: vllm serve

# Options that name a YAML file of further options.
config-files:
  sglang: [--config]
  vllm: [--config]
  trtllm: [--config, --extra_llm_api_options, --extra-engine-args]

# Words that tell a prefill or a decode worker from one that does both.
roles:
  prefill: [--disaggregation-mode prefill, --is-prefill-worker, kv_producer]
  decode: [--disaggregation-mode decode, --is-decode-worker, kv_consumer]
