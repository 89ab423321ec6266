"""Runs `policy check --base --head` on each of a range of first-parent commits, and counts what it reports.

python benchmarks/replay.py CLONE LAST_COMMIT --count 300 --out findings.jsonl
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any


def commits(clone: Path, last: str, count: int) -> list[list[str]]:
    """Each commit with its first parent, newest first."""
    command = ["git", "-C", str(clone), "rev-list", "--first-parent", "--parents", f"--max-count={count}", last, "--"]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    return [line.split()[:2] for line in lines if " " in line]


def check(clone: Path, commit: str, parent: str) -> dict[str, Any]:
    options = ["--base", parent, "--head", commit, "--merged", "--format", "json"]
    done = subprocess.run(
        [sys.executable, "-P", "-m", "checker", "-C", str(clone), "check", *options], capture_output=True, text=True
    )
    report = json.loads(done.stdout) if done.returncode in (0, 1) else {"findings": [], "fault": done.stderr.strip()}
    return {"commit": commit, "exit": done.returncode, **report}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clone", type=Path)
    parser.add_argument("last")
    parser.add_argument("--count", type=int, default=300)
    parser.add_argument("--out", type=Path, required=True, help="gets one line of JSON for each commit")
    arguments = parser.parse_args()
    exits: Counter[int] = Counter()
    findings: Counter[tuple[str, str]] = Counter()
    reached: Counter[tuple[str, str]] = Counter()
    with arguments.out.open("w") as out:
        for commit, parent in commits(arguments.clone, arguments.last, arguments.count):
            result = check(arguments.clone, commit, parent)
            print(json.dumps(result), file=out, flush=True)
            kinds = [(one["severity"], one["rule"]) for one in result["findings"]]
            exits[result["exit"]] += 1
            findings.update(kinds)
            reached.update(set(kinds))
    for kind, number in sorted(findings.items()):
        print(f"{kind[0]:8} {kind[1]:30} {number:5} findings in {reached[kind]:3} commits")
    failed = exits.total() - exits[0] - exits[1]
    print(f"{exits[1]} of {exits.total()} commits blocked; {failed} could not be checked")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
