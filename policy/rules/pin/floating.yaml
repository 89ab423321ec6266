version: 1
id: pin/floating
severity: warning
summary: An engine image has a tag that moves, such as `latest` or `nightly`.
message: "`{image}` is not pinned: {why}"
check:
  kind: pins
  finds: floating
rationale: |
  The same file runs another engine from one day to the next, and on each node according to what it has cached. A result
  cannot be reproduced, and flags and variables cannot be checked against a release.
remedy: Use a release's tag, a nightly's tag with its date or commit, or add the digest as `@sha256:...`.
examples:
  failing:
    - files:
        serve.sh: |
          docker run --gpus all vllm/vllm-openai:latest acme/Chat-70B
  passing:
    - files:
        serve.sh: |
          docker run --gpus all vllm/vllm-openai:nightly-4c1e9b7 acme/Chat-70B
    - note: Only an engine's image is judged.
      files:
        serve.sh: |
          docker run grafana/grafana:latest
