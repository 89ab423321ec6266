"""Times `policy` beside yamllint on a clone of InferenceX, in CPU time from a cold start.

    python benchmarks/speed.py CLONE COMMIT

The clone is only read: the edits are made in a scratch copy.
"""

from __future__ import annotations

import argparse
import compileall
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import checker

MASTER, CHANGELOG = "configs/nvidia-master.yaml", "perf-changelog.yaml"
RECIPES = "benchmarks/multi_node/srt-slurm-recipes"
SCRIPTS = "benchmarks/single_node"
KEY = "dsr1-fp8-b200-sglang-mtp"
ENTRY = f'\n- config-keys:\n    - {KEY}\n  description:\n    - "Update the image"\n  pr-link: XXX\n'
POLICY = [sys.executable, "-P", "-m", "checker", "check"]


def git(folder: Path, *words: str) -> str:
    return subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True, text=True).stdout


def measure(command: Sequence[str], folder: Path) -> tuple[float, float]:
    """The CPU seconds, with those of child processes, and the peak megabytes."""
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{' '.join(command[:6])} ended with {process.returncode}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def rewrite(file: Path, change: Callable[[str], str]) -> None:
    old = file.read_text()
    if (new := change(old)) == old:
        sys.exit(f"the edit does not apply to {file}")
    file.write_text(new)


def edit_script(tree: Path) -> None:
    rewrite(tree / SCRIPTS / "fixed_seq_len/dsr1_fp8_b200_mtp.sh", lambda text: text.replace("=0.82", "=0.85"))


def edit_recipe(tree: Path) -> None:
    file = tree / RECIPES / "vllm/deepseek-v4/8k1k/disagg-gb200-low-latency.yaml"
    rewrite(file, lambda text: re.sub(r"max-num-seqs: \d+", "max-num-seqs: 24", text, count=1))


def edit_master(tree: Path) -> None:
    rewrite(tree / MASTER, lambda text: re.sub(rf"(?m)^({KEY}:\n  image: ).*", r"\1lmsysorg/sglang:v0.5.16", text))
    rewrite(tree / CHANGELOG, lambda text: text + ENTRY)


def edit_library(tree: Path) -> None:
    rewrite(tree / "benchmarks/benchmark_lib.sh", lambda text: text + "\nexport NCCL_DEBUG=WARN\n")


def edit_unrelated(tree: Path) -> None:
    rewrite(tree / "README.md", lambda text: text + "\nMore.\n")


def grow_changelog(tree: Path) -> None:
    """Repeats its entries up to 10 MB."""
    rewrite(tree / CHANGELOG, lambda text: "\n".join([text] * (10_000_000 // len(text) + 1)))


def grow_configs(tree: Path) -> None:
    """Nine more copies of each config, script and recipe. Each copy differs, so no parse is shared."""
    files = [
        file for folder in (SCRIPTS, RECIPES) for file in (tree / folder).rglob("*") if file.suffix in (".sh", ".yaml")
    ]
    masters = {file: file.read_text() for file in (tree / "configs").glob("*-master.yaml")}
    for number in range(9):
        mark = f"x{number}"
        for file in files:
            file.with_name(mark + file.name).write_text(f"{file.read_text()}\n# {mark}\n")
        for file, text in masters.items():
            copy = re.sub(r"(?m)^(?=[\w.-]+:\s*$)|(?<=^  model-prefix: )", mark, text)
            copy = re.sub(r"(CONFIG_FILE=\S*/)", rf"\g<1>{mark}", copy)
            file.write_text(f"{file.read_text()}\n{copy}")


def edit_grown_changelog(tree: Path) -> None:
    grow_changelog(tree)
    git(tree, "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid", "commit", "-qam", "Grow")
    edit_master(tree)


class Case(NamedTuple):
    edit: Callable[[Path], None] | None
    staged: bool = False
    grows: str = ""  # the case that it is a larger copy of


CASES = {
    "whole tree": Case(None),
    "staged script": Case(edit_script, True),
    "staged recipe": Case(edit_recipe, True),
    "staged master and changelog": Case(edit_master, True),
    "staged unrelated file": Case(edit_unrelated, True),
    "staged shared library": Case(edit_library, True),
    "ten times the configs": Case(grow_configs, grows="whole tree"),
    "10 MB changelog": Case(grow_changelog, grows="whole tree"),
    "10 MB changelog, staged entry": Case(edit_grown_changelog, True, "staged master and changelog"),
}


def checkout(clone: Path, commit: str, tree: Path, case: Case) -> Path:
    git(tree.parent, "clone", "--quiet", "--shared", "--no-checkout", str(clone.resolve()), tree.name)
    git(tree, "checkout", "--quiet", "--detach", commit)
    if case.edit:
        case.edit(tree)
        git(tree, "add", "--all")
    return tree


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("commit")
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--scale", action="store_true", help="also time ten times the configs, and a 10 MB changelog")
    arguments = parser.parse_args()
    compileall.compile_dir(Path(checker.__file__).parent, quiet=1)  # as an installed package is
    cases = {title: case for title, case in CASES.items() if arguments.scale or not case.grows}
    yardstick, results = list[float](), {title: list[tuple[float, float]]() for title in cases}
    with tempfile.TemporaryDirectory() as scratch:
        trees = {
            title: checkout(arguments.clone, arguments.commit, Path(scratch, str(number)), case)
            for number, (title, case) in enumerate(cases.items())
        }
        files = git(trees["whole tree"], "ls-files", "*.yaml").splitlines()
        # Every round times all of them, so that a slow spell of the machine weighs on each alike.
        for _ in range(arguments.runs):
            yardstick.append(measure([sys.executable, "-m", "yamllint", *files], trees["whole tree"])[0])
            for title, case in cases.items():
                results[title].append(measure([*POLICY, *["--staged"] * case.staged], trees[title]))

    medians = {title: statistics.median(seconds for seconds, _ in runs) for title, runs in results.items()}
    print(f"{f'yamllint, {len(files)} files':32} {statistics.median(yardstick):6.2f} s")
    for title, case in cases.items():
        ratios = [peer / seconds for peer, (seconds, _) in zip(yardstick, results[title], strict=True)]
        share = f"1/{statistics.median(ratios):.1f} (1/{min(ratios):.1f} to 1/{max(ratios):.1f})"
        if case.grows:
            share = f"{medians[title] / medians[case.grows]:.1f} times the {case.grows}"
        print(f"{title:32} {medians[title]:6.2f} s {max(peak for _, peak in results[title]):5.0f} MB  {share}")


if __name__ == "__main__":
    main()
