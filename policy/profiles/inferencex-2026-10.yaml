version: 1
summary: InferenceX under inferencex-e2e/, where a recipe is a fragment that the master config completes.
extends: inferencex-2026-09
roots: [inferencex-e2e]
detect: []

inputs:
  several_nodes: "{multinode|false}"

derive: |
  case $SCENARIO_TYPE:$several_nodes in
    agentic-coding:*) shared_block=agentic ;;
    fixed-seq-len:true) shared_block=fixed-sequence-multi ;;
    fixed-seq-len:*) shared_block=fixed-sequence-single ;;
    *) shared_block=$SCENARIO_TYPE ;;
  esac

runs:
  multi-node-fragment:
    when: {multinode: true, srt-recipe: "*", srt-recipe-dir: "*"}
    recipe: ["benchmarks/multi_node/srt-slurm-recipes/{srt-recipe-dir}/{srt-recipe}"]
    also: ["benchmarks/multi_node/srt-slurm-recipes/{srt-recipe-dir}/{eval-srt-recipe}"]
    beneath: ["configs/srt-recipes/{shared_block}.yaml"]
    binds-image: true
    setup: [benchmarks/multi_node/srt-slurm-recipes/configs/, benchmarks/multi_node/srt-slurm-recipes/configs/patches/]
  single-node-fragment:
    when: {srt-recipe: "*", srt-recipe-dir: "*"}
    recipe: ["benchmarks/single_node/srt-slurm-recipes/{srt-recipe-dir}/{srt-recipe}"]
    beneath: ["configs/srt-recipes/{shared_block}.yaml"]
    match: {CONC: "{conc}", KV_OFFLOADING: "{kv-offloading|none}"}
    prefer: {TOTAL_CPU_DRAM_GB: "{TOTAL_CPU_DRAM_GB}"}
    binds-image: true
    setup: [benchmarks/multi_node/srt-slurm-recipes/configs/, benchmarks/multi_node/srt-slurm-recipes/configs/patches/]

rules:
  cookbook/divergence:
    with: {multi-node: true, environment: true}
