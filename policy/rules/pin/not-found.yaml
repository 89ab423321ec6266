version: 1
id: pin/not-found
severity: error
summary: A declared place no longer holds its pin.
message: "{place} is declared to pin `{name}`, but {why}"
check:
  kind: pins
  finds: not-found
rationale: |
  When a file moves or a variable is renamed, the group would otherwise go on passing with one copy unwatched. A stale
  comment is only a warning, since it may speak of another repository.
remedy: Point the declaration at where the pin is now, or remove the place if the copy is gone.
examples:
  failing:
    - files:
        .policy/config.yaml: &config |
          pins:
            torch:
              places: [{path: requirements.txt}, {path: Dockerfile, key: TORCH_VERSION}]
        requirements.txt: |
          torch==2.9.1
        Dockerfile: |
          ARG PYTORCH_RELEASE=2.9.1
  passing:
    - files:
        .policy/config.yaml: *config
        requirements.txt: |
          torch==2.9.1
        Dockerfile: |
          ARG TORCH_VERSION=2.9.1
