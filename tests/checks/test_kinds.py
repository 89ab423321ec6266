"""A kind of check is loaded only when it has work, and a repository's own rule is validated all the same."""

import subprocess
import sys

import pytest

from checker.checks.kinds import KINDS
from checker.core.errors import UsageError
from tests.support import ROOT, report

LIST_MODULES = "import sys; from checker.cli.main import run; run(sys.argv[1:]); print(*sys.modules)"
OWN_RULE = "id: own/gpus\nseverity: error\nsummary: s\ncheck:\n  kind: launch\n  fault: gups\n"


@pytest.mark.parametrize("name", KINDS)
def test_a_kind_has_the_functions_that_the_table_says(name):
    kind = KINDS[name]
    assert hasattr(kind.code, "check") == bool(kind.on_tree)
    assert hasattr(kind.code, "check_change") == bool(kind.on_change)


@pytest.mark.parametrize(
    ("path", "text", "place"),
    [
        (".policy/rules/gpus.yaml", OWN_RULE, "gpus.yaml:6:3"),
        (".policy/config.yaml", "rules:\n  flag/unknown:\n    with: {fault: gups}\n", "config.yaml:3:12"),
        (".policy/config.yaml", "rules:\n  changelog/missing-entry:\n    with: {fiel: a}\n", "config.yaml:3:12"),
    ],
)
def test_wrong_parameters_are_refused_where_there_is_nothing_to_judge(path, text, place):
    with pytest.raises(UsageError, match=place):
        report({path: text, "notes.txt": "a\n"}, {"notes.txt": "b\n"})


def test_a_commit_without_a_launch_imports_nothing_that_judges_one(repo):
    repo.write({"notes.txt": "a\n"})
    repo.git("add", "notes.txt")
    words = [sys.executable, "-c", LIST_MODULES, "-C", repo.root, "check", "--staged"]
    modules = set(subprocess.run(words, cwd=ROOT, capture_output=True, text=True, check=True).stdout.split())
    assert "checker.checks.diagnostic" in modules
    assert modules.isdisjoint(KINDS[name].code.__name__ for name in ("launch", "lifecycle", "refusals", "changelog"))
    assert modules.isdisjoint({"libcst", "jsonschema", "markdown_it", "packaging", "ruamel.yaml"})
