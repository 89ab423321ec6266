version: 1
id: house/expert-parallel
severity: error
summary: Expert parallelism is on for a point whose `ep` is 1.
message: "`{found}` is passed although `ep` is 1; add it only when EP_SIZE is above 1"
check:
  kind: forbid
  launch: {flags: --enable-expert-parallel}
when:
  point: {ep: 1}
rationale: The point is published as one without expert parallelism.
remedy: Make the flag depend on `EP_SIZE`, or correct the row's `ep`.
examples:
  failing:
    - files:
        configs/nvidia-master.yaml: &master |
          tiny-fp8-h200-vllm:
            image: vllm/vllm-openai:v0.19.0
            model: Qwen/Qwen3-30B-A3B
            model-prefix: tiny
            precision: fp8
            framework: vllm
            runner: h200
            scenarios:
              fixed-seq-len:
                - isl: 1024
                  osl: 1024
                  search-space:
                    - {tp: 4, conc-list: [8]}
                    - {tp: 4, ep: 4, conc-list: [64]}
        benchmarks/single_node/fixed_seq_len/tiny_fp8_h200.sh: |
          vllm serve "$MODEL" --tensor-parallel-size "$TP" --enable-expert-parallel
  passing:
    - files:
        configs/nvidia-master.yaml: *master
        benchmarks/single_node/fixed_seq_len/tiny_fp8_h200.sh: |
          extra=()
          if (( EP_SIZE > 1 )); then extra+=(--enable-expert-parallel); fi
          vllm serve "$MODEL" --tensor-parallel-size "$TP" "${extra[@]}"
