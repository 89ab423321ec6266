version: 1
id: recipe/unknown-runner
severity: warning
summary: A config asks for a runner that the runners file does not list.
check:
  kind: diagnostic
  code: unknown-runner
rationale: |
  A job for a label that no machine carries waits for ever. The label may still exist on GitHub, so this is not an
  error.
remedy: |
  Correct the name, or add the label to the runners file.
examples:
  failing:
    - files:
        configs/nvidia-master.yaml: |
          lark-fp8-h200-sglang:
            image: lmsysorg/sglang:v0.5.12
            model: example/Lark-70B
            model-prefix: lark
            runner: h200-west
            precision: fp8
            framework: sglang
            multinode: false
            scenarios:
              fixed-seq-len:
                - isl: 1024
                  osl: 1024
                  search-space:
                    - {tp: 8, conc-list: [4]}
        benchmarks/single_node/fixed_seq_len/lark_fp8_h200.sh: |
          python3 -m sglang.launch_server --model-path "$MODEL" --tp "$TP"
        configs/runners.yaml: |
          labels:
            h200: [h200-east_0]
  passing:
    - files:
        configs/nvidia-master.yaml: |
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
                    - {tp: 8, conc-list: [4]}
        benchmarks/single_node/fixed_seq_len/lark_fp8_h200.sh: |
          python3 -m sglang.launch_server --model-path "$MODEL" --tp "$TP"
        configs/runners.yaml: |
          labels:
            h200: [h200-east_0]
