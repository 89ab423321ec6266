version: 1
summary: InferenceX with scripts in single_node/ and multi_node/.
extends: inferencex-2026-02
detect: [benchmarks/single_node/]

runs:
  llm-d:
    when: {multinode: true, framework: llmd-*, CONFIG_FILE: "*"}
    script:
      - benchmarks/multi_node/{agentic}{model-prefix}_{precision}_{gpu}_{framework}-disagg.sh
      - benchmarks/multi_node/{model-prefix}_{precision}_{gpu}_{framework}-disagg.sh
    brings: [benchmarks/multi_node/llm-d/, "benchmarks/multi_node/llm-d-recipes/{CONFIG_FILE}"]
  tilert:
    when: {multinode: true, framework: tilert, CONFIG_FILE: ""}
    script: ["benchmarks/multi_node/{model-prefix}_{precision}_{gpu}_{framework}-disagg.sh"]
    brings: [benchmarks/multi_node/tilert_utils/]
  multi-node:
    script:
      - benchmarks/multi_node/{agentic}{model-prefix}_{precision}_{gpu}_{framework}.sh
      - benchmarks/multi_node/{model-prefix}_{precision}_{gpu}_{framework}.sh
    brings: [benchmarks/multi_node/amd_utils/]
  single-node:
    script:
      - benchmarks/single_node/{agentic}{model-prefix}_{precision}_{gpu}_{framework}{spec}.sh
      - benchmarks/single_node/{agentic}{model-prefix}_{precision}_{gpu}{tag}{spec}.sh
