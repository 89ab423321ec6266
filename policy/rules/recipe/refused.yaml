version: 1
id: recipe/refused
severity: warning
summary: A script refuses the inputs that a row gives it.
check:
  kind: diagnostic
  code: refused
rationale: |
  The script checks its inputs only on the GPU node, so the job fails after it has waited for one.
remedy: |
  Take the row out, or let the script serve it.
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
                    - {tp: 4, conc-list: [4]}
        benchmarks/single_node/fixed_seq_len/lark_fp8_h200.sh: |
          if [[ $TP -ne 8 ]]; then exit 1; fi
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
          if [[ $TP -ne 8 ]]; then exit 1; fi
          python3 -m sglang.launch_server --model-path "$MODEL" --tp "$TP"
