version: 1
id: house/simulated-acceptance
severity: error
summary: A simulated acceptance length is used outside the agentic scenarios.
message: "`{found}` simulates draft acceptance, which only agentic scenarios may do"
check:
  kind: forbid
  setting:
    - name: [SGLANG_SIMULATE_ACC_LEN, TLLM_SPEC_DECODE_FORCE_NUM_ACCEPTED_TOKENS]
      value: {above: 0}
    - name: SYNTHETIC_ACCEPTANCE
      value: true
  launch:
    options:
      --speculative-config: {rejection_sample_method: synthetic}
when:
  point:
    scenario: {not: agentic-*}
rationale: A fixed-length benchmark reports the acceptance that the draft model really achieves.
remedy: Remove the setting, or make it depend on `IS_AGENTIC`.
examples:
  failing:
    - files:
        configs/nvidia-master.yaml: &fixed |
          tiny-fp8-h200-sglang:
            image: lmsysorg/sglang:v0.5.12
            model-prefix: tiny
            precision: fp8
            framework: sglang
            runner: h200
            scenarios:
              fixed-seq-len:
                - {isl: 1024, osl: 1024, search-space: [{tp: 4, conc-list: [8]}]}
        benchmarks/single_node/fixed_seq_len/tiny_fp8_h200.sh: &simulating |
          export SGLANG_SIMULATE_ACC_LEN=2.5
          python3 -m sglang.launch_server --model-path "$MODEL"
    - files:
        configs/nvidia-master.yaml: *fixed
        benchmarks/single_node/fixed_seq_len/tiny_fp8_h200.sh: |
          vllm serve "$MODEL" --speculative-config '{"method": "mtp", "rejection_sample_method": "synthetic"}'
  passing:
    - files:
        configs/nvidia-master.yaml: |
          tiny-fp8-h200-sglang-agentic:
            image: lmsysorg/sglang:v0.5.12
            model-prefix: tiny
            precision: fp8
            framework: sglang
            runner: h200
            scenarios:
              agentic-coding:
                - search-space: [{tp: 4, conc-list: [8]}]
        benchmarks/single_node/agentic/tiny_fp8_h200.sh: *simulating
        benchmarks/single_node/fixed_seq_len/unused.sh: ""
    - note: No point of the config takes the branch.
      files:
        configs/nvidia-master.yaml: *fixed
        benchmarks/single_node/fixed_seq_len/tiny_fp8_h200.sh: |
          if [[ $IS_AGENTIC == 1 ]]; then export SGLANG_SIMULATE_ACC_LEN=2.5; fi
          python3 -m sglang.launch_server --model-path "$MODEL"
