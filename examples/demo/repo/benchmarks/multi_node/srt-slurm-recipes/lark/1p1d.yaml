name: lark-1p1d
model:
  path: lark
  container: lmsysorg/sglang:v0.5.12
  precision: fp8
resources: {gpu_type: h200, gpus_per_node: 8, prefill_nodes: 1, prefill_workers: 1, decode_nodes: 1, decode_workers: 1}
backend:
  sglang_config:
    prefill: {tp-size: 8, disaggregation-mode: prefill}
    decode: {tp-size: 8, disaggregation-mode: decode}
benchmark: {type: sa-bench, isl: 1024, osl: 1024, concurrencies: [64]}
