"""Does what `policy check --base --head` does on the commits of a repository's history, and counts the findings.

python benchmarks/replay.py CLONE LAST_COMMIT --count 150 --unmerged 150 --seed 3 --out findings.jsonl

A first-parent commit is checked against its parent, with `--merged`. The head of a pull request that was never merged
is checked against its merge base.
"""

from __future__ import annotations

import argparse
import gc
import json
import random
import re
import sys
import traceback
from collections import Counter
from functools import partial
from itertools import chain
from multiprocessing import Pool
from operator import attrgetter
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

from checker.linter.run import check_change
from checker.project.workspace import Workspace
from checker.repo.git import Git
from checker.reports.json import render

BATCH = 10  # commits that share their parsed files


class Case(NamedTuple):
    commit: str
    base: str
    pull: int | None = None  # the number of a pull request that was not merged


def first_parents(git: Git, arguments: argparse.Namespace) -> list[Case]:
    """Each commit between the two dates with its first parent, newest first."""
    dates = [f"--{name}={day}" for name in ("since", "until") if (day := getattr(arguments, name))]
    lines = git.run("rev-list", "--first-parent", "--parents", *dates, arguments.last, "--").splitlines()
    return [Case(commit, parents[0]) for commit, *parents in map(str.split, lines) if parents]


def unmerged_heads(git: Git, last: str) -> list[Case]:
    """The head of each pull request that the history of `last` neither holds nor names, with their merge base."""
    named = set(re.findall(r"#(\d+)", git.run("log", "--first-parent", "--format=%s", last, "--")))
    listed = git.run("for-each-ref", f"--no-merged={last}", "--format=%(objectname) %(refname)", "refs/pull/*/head")
    heads = {commit: ref.split("/")[2] for commit, ref in map(str.split, listed.splitlines())}
    return [
        Case(commit, base, int(number))
        for commit, number in heads.items()
        if number not in named and (base := git.ask("merge-base", last, commit))
    ]


def without(cases: list[Case], lists: list[Path]) -> list[Case]:
    """The cases that the files name neither by commit id, whole or short, nor as `refs/pull/NUMBER/head`."""
    text = "\n".join(path.read_text(encoding="utf-8") for path in lists)
    commits = tuple(set(re.findall(r"\b[0-9a-f]{7,40}\b", text)))
    pulls = set(map(int, re.findall(r"refs/pull/(\d+)/head", text)))
    return [case for case in cases if not case.commit.startswith(commits) and case.pull not in pulls]


def draw(cases: list[Case], count: int, seed: int | None) -> list[Case]:
    """The first cases, or with a seed a random draw in their order."""
    if seed is None:
        return cases[:count]
    drawn = random.Random(seed).sample(cases, min(count, len(cases)))
    return [case for case in cases if case in drawn]


def check(workspace: Workspace, case: Case) -> dict[str, Any]:
    try:
        report = check_change(workspace.change(case.base, case.commit, merged=case.pull is None))
    except Exception:
        return {**case._asdict(), "exit": 3, "findings": [], "fault": traceback.format_exc()}
    return {**case._asdict(), "exit": int(report.fails()), **json.loads(render(report))}


def check_batch(clone: Path, cases: list[Case]) -> list[dict[str, Any]]:
    """Runs in a process of its own, since a check keeps what it has worked out for as long as its process lives."""
    gc.disable()
    workspace = Workspace(clone)
    return [check(workspace, case) for case in cases]


def choose(arguments: argparse.Namespace) -> list[Case]:
    git = Git(arguments.clone)
    cases = draw(without(first_parents(git, arguments), arguments.leave_out), arguments.count, arguments.seed)
    if arguments.unmerged:
        heads = without(unmerged_heads(git, arguments.last), arguments.leave_out)
        if not heads:
            sys.exit("the clone has no unmerged pull request: fetch +refs/pull/*/head:refs/pull/*/head")
        cases += draw(sorted(heads, key=attrgetter("pull"), reverse=True), arguments.unmerged, arguments.seed)
    return cases


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("last")
    parser.add_argument("--count", type=int, default=300, help="how many first-parent commits")
    parser.add_argument("--unmerged", type=int, default=0, metavar="COUNT", help="how many unmerged heads, of any date")
    parser.add_argument("--seed", type=int, help="draw the commits at random")
    parser.add_argument("--since", metavar="DATE")
    parser.add_argument("--until", metavar="DATE")
    parser.add_argument(
        "--leave-out", type=Path, nargs="+", default=[], metavar="FILE", help="lists of commits and pull request refs"
    )
    parser.add_argument("--out", type=Path, required=True, help="gets one line of JSON for each commit")
    arguments = parser.parse_args()
    exits: Counter[int] = Counter()
    findings: Counter[tuple[str, str]] = Counter()
    reached: Counter[tuple[str, str]] = Counter()
    warnings: list[int] = []
    cases = choose(arguments)
    batches = [cases[start : start + BATCH] for start in range(0, len(cases), BATCH)]
    with arguments.out.open("w") as out, Pool(1, maxtasksperchild=1) as pool:
        for result in chain.from_iterable(pool.imap(partial(check_batch, arguments.clone), batches)):
            print(json.dumps(result), file=out, flush=True)
            kinds = [(finding["severity"], finding["rule"]) for finding in result["findings"]]
            exits[result["exit"]] += 1
            warnings.append(sum(severity == "warning" for severity, _ in kinds))
            findings.update(kinds)
            reached.update(set(kinds))
    for kind, number in sorted(findings.items()):
        print(f"{kind[0]:8} {kind[1]:30} {number:5} findings in {reached[kind]:3} commits")
    failed = exits.total() - exits[0] - exits[1]
    print(f"{exits[1]} of {exits.total()} commits blocked; {failed} could not be checked")
    print(f"the median commit gets {median(warnings or [0]):g} warnings")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
