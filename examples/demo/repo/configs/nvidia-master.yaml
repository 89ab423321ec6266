lark-fp8-h200-sglang:
  image: lmsysorg/sglang:v0.5.12
  model: example/Lark-70B
  model-prefix: lark
  runner: h200
  precision: fp8
  framework: sglang
  multinode: false
  scenarios:
    fixed-seq-len:
      - isl: 1024
        osl: 1024
        search-space:
          - {tp: 8, conc-start: 4, conc-end: 16}

lark-fp8-h200-dynamo-sglang:
  image: lmsysorg/sglang:v0.5.12
  model: example/Lark-70B
  model-prefix: lark
  runner: h200
  precision: fp8
  framework: dynamo-sglang
  multinode: true
  disagg: true
  kv-p2p-transfer: nixl
  scenarios:
    fixed-seq-len:
      - isl: 1024
        osl: 1024
        search-space:
          - conc-list: [64]
            prefill:
              num-worker: 1
              tp: 8
              ep: 1
              dp-attn: false
              additional-settings: [CONFIG_FILE=recipes/lark/1p1d.yaml]
            decode: {num-worker: 1, tp: 8, ep: 1, dp-attn: false}
