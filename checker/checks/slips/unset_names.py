"""Names that are expanded under `set -u`, and that no file around the script sets."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cache

from checker.checks.engine.mentions import working_files
from checker.checks.findings import Fault
from checker.project.snapshot import Snapshot
from checker.readers.endings import is_data
from checker.shell.evaluate.unset import UNSET_NAME

_WORKFLOWS = ".github/"


def never_set(side: Snapshot) -> Iterator[Fault]:
    for fault, job in side.faults:
        if fault.code != UNSET_NAME:
            continue
        name, path = fault.subject, fault.span.path
        brought = job.files if job else _named_in(side, path)
        if _may_set(side, name, _starters(side.whole)) or _may_set(side, name, brought - {path}):
            continue
        # A point's run has passed over the lines that set it, but the reading of a whole file cannot tell that.
        elsewhere = _may_set(side, name, frozenset({path}))
        if job or not (elsewhere or _is_sourced(side.whole, path)):
            cap = None if fault.certain and not elsewhere else "warning"
            yield Fault(fault.span, name, {"message": fault.message}, about=job, cap=cap)  # type: ignore[arg-type]


@cache
def _starters(side: Snapshot) -> frozenset[str]:
    """The files that may give any script a variable."""
    return frozenset(path for path in side.tree.paths if path.startswith(_WORKFLOWS) or side.is_shared(path))


@cache
def _is_sourced(side: Snapshot, path: str) -> bool:
    """Whether another file sources a script, which then sees all of that one's variables."""
    name = posixpath.basename(path)
    sourcing = re.compile(rf"(?m)(?:^|[\s;&|])(?:source|\.)[ \t][^\n;&|]*{re.escape(name)}").search
    return any(source.holds(name) and sourcing(source.text) for source in working_files(side))


def _named_in(side: Snapshot, path: str) -> frozenset[str]:
    """The files that a script may source, going by their names."""
    source = side.tree.find(path)
    names = set(re.findall(r"[\w.-]+", source.text)) if source else set()
    return frozenset(other for name in names for other in side.tree.by_name.get(name, ()))


@cache
def _may_set(side: Snapshot, name: str, paths: frozenset[str]) -> bool:
    """Whether one of the files has the name other than in a plain expansion."""
    mention = re.compile(rf"(?<![\w$])(?:(?<!\$\{{){name}\b|{name}:?[-=+?])").search
    sources = side.tree.find_all(path for path in paths if not is_data(path))
    return any(name in source.text and mention(source.text) for source in sources)
