version: 1
id: house/no-nounset
severity: error
summary: A script makes an unset variable fatal.
message: "`{found}` turns on nounset, which the shared libraries are not written for"
check:
  kind: forbid
  mentions: ["set ", "sh "]
  command:
    program: [set, bash, sh]
    all:
      - - flags: -u
        - options: {-o: nounset}
  line:
    text: {regex: '^#!.*\b(ba)?sh +(?P<at>-\w*u\w*)'}
rationale: The shared libraries read optional inputs that the workflow leaves unset.
remedy: Drop the `u`, and name the required inputs with `check_env_vars`.
examples:
  failing:
    - files: {run.sh: set -euo pipefail}
    - files: {run.sh: set -e -o nounset}
    - files: {run.sh: bash -u serve.sh}
    - files: {run.sh: "#!/bin/bash -eu"}
  passing:
    - files: {run.sh: set -eo pipefail}
    - files: {run.sh: set +u}
    - files: {run.sh: bash serve.sh -u}
