- config-keys:
    - lark-fp8-h200-*
  description:
    - "Add Lark on H200"
  pr-link: https://github.com/SemiAnalysisAI/InferenceX/pull/1
