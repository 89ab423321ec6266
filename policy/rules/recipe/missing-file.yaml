version: 1
id: recipe/missing-file
severity: error
summary: A config runs a script or recipe that does not exist.
check:
  kind: diagnostic
  code: missing-file
rationale: |
  The name is worked out from the config only on the GPU node, so the job fails after it has waited for one.
remedy: |
  Add the file, correct the fields that its name is built from, or remove the config.
examples:
  failing:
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
                    - {tp: 8, spec-decoding: mtp, conc-list: [4]}
        benchmarks/single_node/fixed_seq_len/lark_fp8_h200.sh: |
          python3 -m sglang.launch_server --model-path "$MODEL" --tp "$TP"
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
