version: 1
id: recipe/no-variant
severity: error
summary: No variant of a recipe serves a point, or more than one does.
check:
  kind: diagnostic
  code: no-variant
rationale: |
  Each point must select exactly one variant. Otherwise it is refused at submission, and the sweep has a hole.
remedy: |
  Add a variant for the point or correct the selector. Where two fit, select one in the row or tell them apart by
  `benchmark.env.CONC`.
examples:
  failing:
    - files:
        inferencex-e2e/configs/nvidia-master.yaml: |
          lark-fp8-h200-sglang:
            image: lmsysorg/sglang:v0.5.12
            model: example/Lark-70B
            model-prefix: lark
            runner: h200
            precision: fp8
            framework: sglang
            multinode: false
            srt-recipe-dir: lark/sglang/h200-fp8
            scenarios:
              fixed-seq-len:
                - isl: 1024
                  osl: 1024
                  search-space:
                    - {tp: 8, gpus-per-worker: 8, srt-recipe: 1k1k.yaml, conc-list: [4, 16]}
        inferencex-e2e/benchmarks/single_node/srt-slurm-recipes/lark/sglang/h200-fp8/1k1k.yaml: |
          base:
            schema: 2
            engine: sglang
            roles:
              agg: {nodes: 1, args: {tensor-parallel-size: 8}}
          zip_override_tp8:
            benchmark:
              env: {CONC: ["4", "8"]}
  passing:
    - files:
        inferencex-e2e/configs/nvidia-master.yaml: |
          lark-fp8-h200-sglang:
            image: lmsysorg/sglang:v0.5.12
            model: example/Lark-70B
            model-prefix: lark
            runner: h200
            precision: fp8
            framework: sglang
            multinode: false
            srt-recipe-dir: lark/sglang/h200-fp8
            scenarios:
              fixed-seq-len:
                - isl: 1024
                  osl: 1024
                  search-space:
                    - {tp: 8, gpus-per-worker: 8, srt-recipe: 1k1k.yaml, conc-list: [4, 8]}
        inferencex-e2e/benchmarks/single_node/srt-slurm-recipes/lark/sglang/h200-fp8/1k1k.yaml: |
          base:
            schema: 2
            engine: sglang
            roles:
              agg: {nodes: 1, args: {tensor-parallel-size: 8}}
          zip_override_tp8:
            benchmark:
              env: {CONC: ["4", "8"]}
