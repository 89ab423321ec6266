# The tools come from the environment that `make test` sets up, so they are the ones that CI runs.
repos:
  - repo: local
    hooks:
      - id: ruff
        name: ruff
        entry: .venv/bin/ruff check --force-exclude
        language: system
        types: [python]
      - id: ruff-format
        name: ruff format
        entry: .venv/bin/ruff format --force-exclude
        language: system
        types: [python]
      - id: mypy
        name: mypy
        entry: .venv/bin/mypy
        language: system
        files: ^checker/.*\.py$
        pass_filenames: false
      - id: policy
        name: policy
        entry: .venv/bin/policy hook commit --
        language: system
        stages: [pre-commit, pre-merge-commit, manual]
        always_run: true
        require_serial: true
        verbose: true
