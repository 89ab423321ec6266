"""The manual's examples work as they are written."""

import re
import shlex

import pytest

from checker.core import limits
from checker.shell import limits as shell_limits
from tests.profiles.samples import E2E, FRAGMENT, MASTER, argvs, disaggregated, edited, fragments, scripted
from tests.support import ROOT, findings, report, snapshot

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def files_of(page):
    """Code blocks whose first line is a comment with a path."""
    return dict(re.findall(r"```\w+\n# (\S+/\S+)\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL))


@pytest.mark.parametrize("page", ["configuration.md", "ci.md"])
def test_commands_print_what_the_page_shows(repo, page):
    repo.write(
        {**files_of(page), **({"legacy/old.sh": "pip install --break-system-packages x\n"} if files_of(page) else {})}
    )
    shown = re.findall(r"```console\n\$ policy (.*?)\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)
    assert shown
    for command, output in shown:
        assert repo.policy(*shlex.split(command)).out == output


def test_a_profile_follows_a_moved_folder_and_a_schema_gains_a_field():
    files = edited(fragments(), E2E + MASTER, "  runner:", "  owner: kernels\n  runner:")
    files[f"{E2E}recipes/single/lark/sglang/h200-fp8/1k1k.yaml"] = files.pop(FRAGMENT)
    moved = {path.replace(E2E, "e2e/"): text for path, text in files.items()}
    assert snapshot(moved).layout is None
    adapted = moved | files_of("profiles.md")
    assert argvs(snapshot(adapted)) == argvs(snapshot(fragments()))
    assert not findings(adapted)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_a_check_tells_each_limit_in_the_words_of_the_page():
    files = {
        "a.zsh": "vllm serve m\n",
        "tests/test_a.py": 'import subprocess\nsubprocess.run(["vllm", "serve", "m"])\n',
        "values.yaml": "image: vllm/vllm-openai:v0.11.0\n",
        "a.md": "```bash\nif x; then\nvllm serve m\n```\n",
        "a.sh": "vllm serve m $EXTRA_ARGS\nvllm serve m --config *.yaml\n",
        "b.sh": "for n in {1..300}; do vllm serve m --port $n & done\n",
    }
    repositories = [files, scripted(script='srun bash -c "$(tool)"\n'), disaggregated(file="recipes/other/a.yaml")]
    told = "\n".join(gap.reason for files in repositories for gap in report(files).not_checked)
    listed = (ROOT / "docs/limits.md").read_text().partition("## Limits on input")[0]
    said = re.findall(r"(?m)^\| A.* \| (.*) \|$", listed)
    assert len(said) == listed.count("\n| ") - 1
    assert [words for words in said if words not in told] == []


def test_the_stated_limits_are_those_in_force():
    rows = re.findall(r"\| ([\d,]+)(?: \w+)? \|", (ROOT / "docs/limits.md").read_text())
    general = [limits.WORK, limits.FILE_BYTES >> 20, limits.YAML_DEPTH, limits.YAML_NODES, limits.POINTS_PER_CONFIG]
    shell = [getattr(shell_limits, name) for name in ("NESTING", "CALL_DEPTH", "VALUE_CHARACTERS", "WORDS")]
    assert [int(row.replace(",", "")) for row in rows] == [*general, *shell]
