version: 1
id: recipe/unused-input
severity: warning
summary: A row sets something that its script does not act on.
check:
  kind: agreement
  inputs: {tp: TP, ep: EP_SIZE, expert-parallel: EP_SIZE, dp-attn: DP_ATTENTION, pp: PP_SIZE, dcp: DCP_SIZE}
message: "`{config}` claims {claimed}, but {path} {how}, so the launch has {found}"
rationale: |
  The result is labelled with a setting that the server never had.
remedy: |
  Pass the variable to the server, or take the setting out of the row.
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
                    - {tp: 8, ep: 8, conc-list: [4]}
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
                    - {tp: 8, ep: 8, conc-list: [4]}
        benchmarks/single_node/fixed_seq_len/lark_fp8_h200.sh: |
          python3 -m sglang.launch_server --model-path "$MODEL" --tp "$TP" --ep-size "$EP_SIZE"
