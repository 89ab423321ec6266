version: 1
title: vLLM
prefix: VLLM_
images: [vllm/vllm-openai, vllm/vllm-openai-rocm, vllm/vllm-openai-cpu, vllm/vllm-openai-xpu]
build-suffixes: ['cu\d+', 'rocm\d*', 'ubuntu\d+', x86_64, aarch64, amd64, arm64, cpu]
flexible: true
foreign: [--omni]

entries:
  vllm serve: {scopes: [engine, server, command], positional: true}
