#!/usr/bin/env bash
# Installs the committed state of this checkout as a wheel, from a git URL and through pre-commit, and uses each from
# outside the checkout. It downloads the dependencies.
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH GITHUB_ACTIONS GITHUB_EVENT_PATH GITHUB_STEP_SUMMARY
export PRE_COMMIT_HOME=$scratch/hooks
export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.invalid

# expect CODE TEXT COMMAND...
expect() {
  local code=$1 text=$2 status=0
  shift 2
  "$@" > "$scratch/output" 2>&1 || status=$?
  if [[ $status -ne $code ]] || ! grep -qF -- "$text" "$scratch/output"; then
    cat "$scratch/output"
    echo "failed: $* (exit code $status, expected $code with '$text')"
    exit 1
  fi
}

git clone --quiet "$checkout" source
for way in wheel git; do
  python3 -m venv "$way"
  if [[ $way == wheel ]]; then
    "$way/bin/pip" wheel --quiet --no-deps --wheel-dir dist ./source
    "$way/bin/pip" install --quiet pre-commit dist/*.whl
  else
    "$way/bin/pip" install --quiet pre-commit "git+file://$scratch/source"
  fi
  cp -R source/examples/demo/repo "$way-repo"
  (
    cd "$way-repo"
    PATH=$scratch/$way/bin:$PATH
    git init --quiet
    expect 0 "wrote .pre-commit-config.yaml" policy init
    expect 0 "installed" pre-commit install
    git add --all
    expect 0 "Passed" git commit --message "Add Lark"
    git apply ../source/examples/demo/change.diff
    expect 1 "risk/break-system-packages" git commit --all --message "Tune Lark"
    git commit --quiet --all --no-verify --message "Tune Lark"
    expect 0 "fa3 -> triton" policy explain --base HEAD~
    expect 1 "pin/drift" policy ci --base HEAD~ --sarif ../findings.sarif --summary ../summary.md
    expect 0 " 0 failed" policy test
  )
  echo "$way: the hook, explain and the required check work"
done
