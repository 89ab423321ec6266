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

import checker

MASTER, CHANGELOG = "configs/nvidia-master.yaml", "perf-changelog.yaml"
RECIPES = "benchmarks/multi_node/srt-slurm-recipes"
SCRIPTS = "benchmarks/single_node"
KEY = "dsr1-fp8-b200-sglang-mtp"
ENTRY = f'\n- config-keys:\n    - {KEY}\n  description:\n    - "Update the image"\n  pr-link: XXX\n'
POLICY = [sys.executable, "-P", "-m", "checker", "check"]


def git(folder: Path, *words: str) -> str:
    return subprocess.run(["git", *words], cwd=folder, check=True, capture_output=True, text=True).stdout


def measure(command: Sequence[str], folder: Path, runs: int) -> tuple[float, float]:
    """The median CPU seconds, with those of child processes, and the peak megabytes."""
    seconds, peak = [], 0.0
    for _ in range(runs):
        process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            sys.exit(f"{' '.join(command[:6])} ended with {process.returncode}")
        seconds.append(usage.ru_utime + usage.ru_stime)
        peak = max(peak, usage.ru_maxrss / 1024)
    return statistics.median(seconds), peak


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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("commit")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--scale", action="store_true", help="also time ten times the configs, and a 10 MB changelog")
    arguments = parser.parse_args()
    compileall.compile_dir(Path(checker.__file__).parent, quiet=1)  # as an installed package is
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        git(tree, "clone", "--quiet", "--shared", "--no-checkout", str(arguments.clone.resolve()), ".")
        git(tree, "checkout", "--quiet", "--detach", arguments.commit)
        files = git(tree, "ls-files", "*.yaml", "*.yml").splitlines()
        yardstick, _ = measure([sys.executable, "-m", "yamllint", *files], tree, arguments.runs)
        print(f"{f'yamllint, {len(files)} files':32} {yardstick:6.2f} s")

        def row(title: str, edit: Callable[[Path], None] | None, *options: str, runs: int = arguments.runs) -> float:
            if edit:
                edit(tree)
                git(tree, "add", "--all")
            seconds, peak = measure([*POLICY, *options], tree, runs)
            print(f"{title:32} {seconds:6.2f} s  1/{yardstick / seconds:<5.1f} {peak:4.0f} MB", flush=True)
            git(tree, "reset", "--quiet", "--hard")
            return seconds

        whole = row("whole tree", None)
        row("staged script", edit_script, "--staged")
        row("staged recipe", edit_recipe, "--staged")
        staged = row("staged master and changelog", edit_master, "--staged")
        row("staged unrelated file", edit_unrelated, "--staged")
        if arguments.scale:
            print(f"  {row('ten times the configs', grow_configs, runs=1) / whole:.1f} times the whole tree")
            print(f"  {row('10 MB changelog', grow_changelog, runs=1) / whole:.1f} times the whole tree")
            grow_changelog(tree)
            git(
                tree,
                "-c",
                "user.name=benchmark",
                "-c",
                "user.email=benchmark@example.invalid",
                "commit",
                "-qam",
                "Grow",
            )
            grown = row("10 MB changelog, staged entry", edit_master, "--staged", runs=1)
            print(f"  {grown / staged:.1f} times the staged entry")


if __name__ == "__main__":
    main()
