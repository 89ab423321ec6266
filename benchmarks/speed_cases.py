"""The cases that speed.py times, each with its bar, and the scratch checkouts that they are made in."""

from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

COMMITS = {"inferencex": "843c6254f", "vllm": "017e9f4448", "kserve": "aaac4e294"}
LIBRARY = "benchmarks/benchmark_lib.sh"
MASTER, CHANGELOG = "configs/nvidia-master.yaml", "perf-changelog.yaml"
RECIPES = "benchmarks/multi_node/srt-slurm-recipes"
SCRIPTS = "benchmarks/single_node"
KEY = "dsr1-fp8-b200-sglang-mtp"
ENTRY = f'\n- config-keys:\n    - {KEY}\n  description:\n    - "Update the image"\n  pr-link: XXX\n'


def git(folder: Path, *words: str, stdin: str = "") -> str:
    author = ("-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid")
    command = ["git", *author, *words]
    return subprocess.run(command, cwd=folder, input=stdin, check=True, capture_output=True, text=True).stdout


def checkout(clone: Path, commit: str, tree: Path) -> int:
    """Checks out a commit, less the files whose content the clone lacks, and says how many those are."""
    git(tree.parent, "clone", "--quiet", "--shared", "--no-checkout", str(clone.resolve()), tree.name)
    git(tree, "update-ref", "--no-deref", "HEAD", commit)
    git(tree, "read-tree", "HEAD")
    entries = [entry.partition("\t") for entry in git(tree, "ls-files", "--stage", "-z").split("\0")[:-1]]
    blobs = {path: about.split()[1] for about, _, path in entries if not about.startswith("160000")}
    answers = git(tree, "cat-file", "--batch-check", stdin="\n".join(blobs.values())).splitlines()
    absent = [path for path, answer in zip(blobs, answers, strict=True) if answer.endswith(" missing")]
    git(tree, "update-index", "--force-remove", "-z", "--stdin", stdin="".join(f"{path}\0" for path in absent))
    git(tree, "checkout-index", "--all", "--index")
    git(tree, "commit", "--quiet", "--allow-empty", "--no-verify", "--message", "Leave out what the clone lacks")
    return len(absent)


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


def edit_log_line(tree: Path) -> None:
    rewrite(tree / LIBRARY, lambda text: text.replace("[GPU Monitor] Stopped", "[GPU Monitor] Has stopped"))


def edit_every_launch(tree: Path) -> None:
    rewrite(tree / LIBRARY, lambda text: text + "\nexport NCCL_DEBUG=WARN\n")


def edit_comment(tree: Path) -> None:
    rewrite(tree / "vllm/envs.py", lambda text: text + "# A comment.\n")


def edit_pin(tree: Path) -> None:
    rewrite(tree / "requirements/cuda.txt", lambda text: text.replace("torch==2.13.0", "torch==2.14.0"))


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
    git(tree, "commit", "-qam", "Grow")
    edit_master(tree)


class Case(NamedTuple):
    repository: str
    bar: float | None  # the most that it may cost, as a multiple of `peer`
    edit: Callable[[Path], None] | None = None
    options: tuple[str, ...] = ()
    peer: str = "yamllint"  # or the name of another case


STAGED = ("--staged",)
MANY_COMMITS = ("--base", f"{COMMITS['vllm']}~2500", "--head", COMMITS["vllm"])
CASES = {
    "InferenceX, whole tree": Case("inferencex", 1 / 3),
    "staged script": Case("inferencex", 1 / 16, edit_script, STAGED),
    "staged recipe": Case("inferencex", 1 / 16, edit_recipe, STAGED),
    "staged library, no launch": Case("inferencex", 1 / 8, edit_log_line, STAGED),
    "staged master and changelog": Case("inferencex", None, edit_master, STAGED),
    "staged unrelated file": Case("inferencex", None, edit_unrelated, STAGED),
    "vLLM, whole tree": Case("vllm", 1 / 2),
    "vLLM, staged comment": Case("vllm", 1 / 16, edit_comment, STAGED),
    "vLLM, staged torch pin": Case("vllm", 1 / 10, edit_pin, STAGED),
    "kserve, whole tree": Case("kserve", 1 / 2),
}
LARGE_CASES = {
    "staged library, every launch": Case("inferencex", 2, edit_every_launch, STAGED, "InferenceX, whole tree"),
    "ten times the configs": Case("inferencex", 12, grow_configs, peer="InferenceX, whole tree"),
    "10 MB changelog": Case("inferencex", 12, grow_changelog, peer="InferenceX, whole tree"),
    "10 MB changelog, staged entry": Case(
        "inferencex", 12, edit_grown_changelog, STAGED, "staged master and changelog"
    ),
    "vLLM, 3,900 files changed": Case("vllm", 2, None, MANY_COMMITS, "vLLM, whole tree"),
}
