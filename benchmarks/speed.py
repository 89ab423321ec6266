"""Times `policy` beside yamllint, in CPU time from a cold start, and fails if a case misses its bar.

    python benchmarks/speed.py INFERENCEX --vllm CLONE --kserve CLONE [--only REGEX] [--scale]

The clones are only read: the edits are made in scratch copies. A repository's cases are left out without its clone.
"""

from __future__ import annotations

import argparse
import compileall
import os
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from speed_cases import CASES, COMMITS, LARGE_CASES, Case, checkout, git

import checker

POLICY = [sys.executable, "-P", "-m", "checker", "check"]
TURNS = 2  # the most runs of a case for each of yamllint
MEGABYTES = 300  # the bar of each case but the large ones
DIRECTIONS = "^(partial bumps|inline waivers|variants and points|configs)$"  # those of growth.py that `--scale` runs


class Usage(NamedTuple):
    seconds: float  # of CPU time, with that of child processes
    megabytes: float


def ended(process: subprocess.Popen[bytes], options: int = 0) -> Usage | None:
    pid, status, usage = os.wait4(process.pid, options)
    if not pid:
        return None
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"{process.args!s:.100} ended with {process.returncode}")
    return Usage(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def time_check(tree: Path, case: Case) -> Usage:
    usage = ended(subprocess.Popen([*POLICY, *case.options], cwd=tree, stdout=subprocess.DEVNULL))
    assert usage
    return usage


def time_yamllint(tree: Path, files: Sequence[str], meanwhile: Iterator[None]) -> float:
    """It is paused every second for a step of `meanwhile`, so that a slow spell of the machine weighs on both."""
    process = subprocess.Popen([sys.executable, "-m", "yamllint", *files], cwd=tree, stdout=subprocess.DEVNULL)
    try:
        while True:
            time.sleep(1)
            os.kill(process.pid, signal.SIGSTOP)
            next(meanwhile, None)
            os.kill(process.pid, signal.SIGCONT)
            if usage := ended(process, os.WNOHANG):
                return usage.seconds
    finally:
        process.kill()


def chosen(arguments: argparse.Namespace) -> dict[str, Case]:
    """The cases that were asked for, with those that they are compared with."""
    known = {**CASES, **(LARGE_CASES if arguments.scale else {})}
    titles = {title for title in known if re.search(arguments.only, title)}
    titles |= {known[title].peer for title in titles}
    return {title: case for title, case in known.items() if title in titles and getattr(arguments, case.repository)}


def measure(cases: Mapping[str, Case], arguments: argparse.Namespace, scratch: Path) -> dict[str, list[Usage]]:
    """A large case is run once, and the others in turn while yamllint runs."""
    trees = {title: scratch / str(number) for number, title in enumerate(cases)}
    absent = {"inferencex": checkout(arguments.inferencex, COMMITS["inferencex"], scratch / "yaml")}
    for title, case in cases.items():
        absent[case.repository] = checkout(getattr(arguments, case.repository), COMMITS[case.repository], trees[title])
        if case.edit:
            case.edit(trees[title])
            git(trees[title], "add", "--all")
    time.sleep(1)  # git reads again each file that was written in the same second as its index
    for tree in trees.values():
        git(tree, "status")
    for repository, count in absent.items():
        print(f"{repository} at {COMMITS[repository]}, less {count} files whose content the clone lacks")
    results = {title: list[Usage]() for title in ("yamllint", *cases)}

    def run(title: str) -> None:
        results[title].append(time_check(trees[title], cases[title]))

    files = git(scratch / "yaml", "ls-files", "*.yaml").splitlines()
    turns = map(run, [title for title in cases if title in CASES] * TURNS * arguments.runs)
    results["yamllint"] = [Usage(time_yamllint(scratch / "yaml", files, turns), 0) for _ in range(arguments.runs)]
    for title in (title for title in cases if not results[title]):
        run(title)
    return results


def ratio_text(ratio: float, case: Case) -> str:
    return f"1/{1 / ratio:.3g}" if case.peer == "yamllint" else f"{ratio:.3g} times"


def report(cases: Mapping[str, Case], results: Mapping[str, list[Usage]]) -> bool:
    """Prints a line for each case, and says whether all met their bars."""
    means = {title: statistics.mean(usage.seconds for usage in runs) for title, runs in results.items()}
    print(f"{'yamllint':30} {len(results['yamllint']):3} runs {means['yamllint']:6.2f} s")
    missed = []
    for title, case in cases.items():
        ratio, peak = means[title] / means[case.peer], max(usage.megabytes for usage in results[title])
        missed.append(ratio > (case.bar or ratio) or (title in CASES and peak > MEGABYTES))
        cost = f"{len(results[title]):3} runs {means[title]:6.2f} s {peak:5.0f} MB"
        bar = f"; bar {ratio_text(case.bar, case)}" if case.bar else ""
        print(f"{title:30} {cost}  {ratio_text(ratio, case)} {case.peer}{bar}{'  MISSED' * missed[-1]}", flush=True)
    return not any(missed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("inferencex", type=Path)
    parser.add_argument("--vllm", type=Path)
    parser.add_argument("--kserve", type=Path)
    parser.add_argument("--only", default="", help="a pattern for the names of cases")
    parser.add_argument("--runs", type=int, default=5, help="of yamllint")
    parser.add_argument("--scale", action="store_true", help="also time much larger inputs")
    arguments = parser.parse_args()
    if not (cases := chosen(arguments)):
        parser.error("no case has such a name and a clone")
    compileall.compile_dir(Path(checker.__file__).parent, quiet=1)  # as an installed package is
    with tempfile.TemporaryDirectory() as scratch:
        is_met = report(cases, measure(cases, arguments, Path(scratch)))
    if arguments.scale and not arguments.only:
        growth = [sys.executable, Path(__file__).with_name("growth.py"), "--only", DIRECTIONS]
        is_met &= subprocess.run(growth, check=False).returncode == 0
    return int(not is_met)


if __name__ == "__main__":
    sys.exit(main())
