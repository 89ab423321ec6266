version: 1
id: house/listed-publishers
severity: error
summary: An engine's image comes from an organisation that is not listed.
message: "`{name}` is not from vllm, lmsysorg, rocm or nvcr.io/nvidia"
check:
  kind: require
  where: {use: [config, launch], kind: {}}
  image:
    publisher: [vllm, lmsysorg, rocm, nvcr.io/nvidia]
rationale: Results count only for images that the engines' and the chips' makers stand behind.
remedy: Use an image from a listed organisation.
examples:
  failing:
    - files:
        configs/nvidia-master.yaml: |
          tiny-fp8-h200-vllm: {image: "ghcr.io/vllm/vllm-openai:v0.19.0"}
        benchmarks/benchmark_lib.sh: ""
    - files: {run.sh: docker run someone/vllm:1.0 vllm serve Qwen/Qwen3-8B}
  passing:
    - files:
        configs/nvidia-master.yaml: |
          tiny-fp8-h200-trt: {image: "nvcr.io#nvidia/tensorrt-llm/release:1.1.0"}
        benchmarks/benchmark_lib.sh: ""
    - files: {run.sh: docker run vllm/vllm-openai:v0.19.0 Qwen/Qwen3-8B}
