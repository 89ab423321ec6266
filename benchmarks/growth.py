"""Shows how the cost of a check grows with its input, in each direction that an input can grow in.

    python benchmarks/growth.py [--only REGEX] [--scale 2]

Each direction is generated at one size and at ten times that. The cost is the CPU time of the check and its report,
without the start of the program. It fails if the larger input costs more than twelve times as much, twice in a row.
Directions in which two things grow at once, and the cost is known to be their product, are shown and do not fail.
"""

from __future__ import annotations

import argparse
import gc
import multiprocessing
import re
import signal
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor

from directions import DIRECTIONS, PRODUCTS, Case

from checker.config.policy import Policy
from checker.linter.baseline import without_baseline
from checker.linter.fixing import safe_fixes
from checker.linter.run import check_change, check_tree
from checker.project.change import Change
from checker.project.snapshot import Snapshot
from checker.repo.tree import MemoryTree
from checker.reports import json, text

FACTOR, BAR = 10, 12
SECONDS = 30  # of CPU time, after which an input is given up


def check(case: Case) -> str:
    """Checks a case, and says what was found."""
    head = MemoryTree(case.files)
    side = Snapshot(head, Policy(head))
    if case.base is None:
        report = without_baseline(check_tree(side))
    else:
        report = check_change(Change(Snapshot(MemoryTree(case.base), side.policy), side))
    text.render(report)
    json.render(report)
    counts = {"findings": report.findings, "waived": report.waived, "baselined": report.baselined}
    said = [f"{len(found)} {name}" for name, found in counts.items() if found]
    said += [f"{safe_fixes(report).number} fixed"] if case.fix else []
    said += ["refused"] * any(finding.rule.id == "policy/limit" for finding in report.findings)
    return ", ".join(said)


def give_up(*_: object) -> None:
    raise TimeoutError


def timed(name: str, size: int) -> tuple[float, str]:
    make = DIRECTIONS[name].make
    check(make(2))  # so that rules, catalogs and libraries are loaded
    case = make(size)
    signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, SECONDS)
    start = time.process_time()
    try:
        said = check(case)
    except TimeoutError:
        return float("inf"), "given up"
    return time.process_time() - start, said


def apart(function: Callable[[str, int], tuple[float, str]], name: str, size: int) -> tuple[float, str]:
    """Calls a function in a process of its own, so that it finds no cache of an earlier input."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        return pool.submit(function, name, size).result()


def ratios(name: str, size: int) -> Iterator[float]:
    for _ in range(2):
        (small, _), (large, said) = apart(timed, name, size), apart(timed, name, size * FACTOR)
        print(
            f"{name:28} {size:6} {small:6.2f} s {size * FACTOR:7} {large:6.2f} s {large / small:6.1f}  {said}",
            flush=True,
        )
        yield large / small


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", default="", help="a pattern for the names of directions")
    parser.add_argument("--scale", type=float, default=1, help="multiplies each size")
    arguments = parser.parse_args()
    gc.disable()  # as the command does
    check(DIRECTIONS["launches"].make(2))
    sizes = {name: round(direction.size * arguments.scale) for name, direction in DIRECTIONS.items()}
    chosen = [name for name in sizes if re.search(arguments.only, name)]
    too_fast = [name for name in chosen if all(ratio > BAR for ratio in ratios(name, sizes[name]))]
    print(f"{len(too_fast)} of {len(chosen)} directions grow too fast: {', '.join(too_fast)}".rstrip(": "))
    return int(not PRODUCTS.issuperset(too_fast))


if __name__ == "__main__":
    sys.exit(main())
