name: Recipe policy
description: Check a change to LLM-inference recipes, annotate it, and explain it in the step summary.

inputs:
  base:
    description: A revision to compare with, in place of the base that the event gives.
    default: ""
  strict:
    description: Set to true to fail also on warnings and on anything not checked.
    default: "false"
  path:
    description: The folder that the repository is checked out in.
    default: .

outputs:
  sarif:
    description: The path of the findings as SARIF 2.1.0. It is empty if the check could not run.
    value: ${{ steps.check.outputs.sarif }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.12"
        update-environment: false

    # -I keeps Python from importing a `venv.py` or `pip.py` of the checked repository.
    - name: Install policy
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/policy"
        "$RUNNER_TEMP/policy/bin/python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - name: Check
      id: check
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        STRICT: ${{ inputs.strict }}
        CHECKOUT: ${{ inputs.path }}
      run: |
        sarif="$(mktemp -d "$RUNNER_TEMP/policy.XXXXXX")/policy.sarif"
        options=(--sarif "$sarif")
        if [[ -n "$BASE" ]]; then options+=("--base=$BASE"); fi
        case "$STRICT" in
          true) options+=(--strict) ;;
          false) ;;
          *) echo "::error::The input 'strict' must be true or false."; exit 2 ;;
        esac
        status=0
        "$RUNNER_TEMP/policy/bin/policy" -C "$CHECKOUT" ci "${options[@]}" || status=$?
        if [[ -f "$sarif" ]]; then echo "sarif=$sarif" >> "$GITHUB_OUTPUT"; fi
        exit "$status"
