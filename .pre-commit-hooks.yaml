- id: policy
  name: policy
  description: Check what a commit changes in LLM-inference recipes.
  entry: policy hook commit
  # So that no file's name is read as an option.
  args: ["--"]
  language: python
  stages: [pre-commit, pre-merge-commit, manual]
  # A commit that only deletes has no files to pass.
  always_run: true
  require_serial: true
  # pre-commit would hide the warnings of a hook that passes.
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: policy-branch
  name: policy (whole branch)
  description: Check everything that a branch changes, before it is pushed.
  entry: policy hook push
  language: python
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
  minimum_pre_commit_version: "3.2.0"
