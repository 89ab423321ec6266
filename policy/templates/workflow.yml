name: policy

# No path filter: a required check that is skipped never reports, and the pull request waits for ever.
on:
  pull_request:
    # Some rules read the title and labels, and an edit can change the base branch.
    types: [opened, synchronize, reopened, edited, labeled, unlabeled]
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  policy:
    name: policy
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@9c091bb21b7c1c1d1991bb908d89e4e9dddfe3e0 # v7.0.0
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/recipe-policy@COMMIT
