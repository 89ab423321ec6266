"""The files in which a change may bring or mend a fault of pins."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from functools import cache

from checker.checks.pins import comments
from checker.checks.pins.index import Index, index_of, is_python
from checker.checks.pins.pin import Pin
from checker.checks.pins.readers import format_of
from checker.checks.pins.readers.python import may_hold_pin
from checker.checks.pins.tables import Tables
from checker.checks.pins.values import MAY_BE_PINNED
from checker.core.source import Source, Span
from checker.project.snapshot import Snapshot

_LINES_ABOVE = 3


def repinned(side: Snapshot) -> list[str]:
    """The files whose pins, or comments about them, differ at the other side. Without one, it is all in scope."""
    return list(_differing(side, side.other)) if side.other else side.paths


def is_repinned(side: Snapshot, name: str) -> bool:
    """Whether a dependency of the `repinned` files is among those that differ."""
    return side.other is None or name in _names(side, side.other)


@cache
def _names(side: Snapshot, other: Snapshot) -> set[str]:
    return {pin.name for pins in _differing(side, other).values() for pin in pins}


@cache
def _differing(side: Snapshot, other: Snapshot) -> dict[str, list[Pin]]:
    touched = sorted(side.scope.touched) if side.scope else []
    paths = (path for path in touched if format_of(path) and side.role(path) != "changelog")
    return {path: pins for path in paths if (pins := _in_one_only(path, index_of(side), index_of(other)))}


def _in_one_only(path: str, ours: Index, theirs: Index) -> list[Pin]:
    """The pins of a file that one side lacks, or that a comment ties to another file on one side only."""
    own, other = ours.tree.glance(path), theirs.tree.glance(path)
    found = [pin for _, pin in _declared(own, ours) ^ _declared(other, theirs)]
    if ours.side.role(path):  # its pins are copies of nothing, and no comment can point at them
        return found
    if own and other and ours.is_generated(own) != theirs.is_generated(other):
        return [*ours.pins(path), *theirs.pins(path)]
    if not may_differ(own, other, ours.tables):
        return found
    before, after = Counter(_unplaced(ours.pins(path))), Counter(_unplaced(theirs.pins(path)))
    return [*found, *(before - after), *(after - before)]


@cache
def may_differ(first: Source | None, second: Source | None, tables: Tables) -> bool:
    """A quick test of two versions of a file. In Python, which is slow to read, a pin is named close to its value."""
    versions = [source for source in (first, second) if source]
    if not any(map(is_python, versions)):
        return _code(first) != _code(second)
    if not any(may_hold_pin(source.text, tables) for source in versions):
        return False
    differing = _around_values(_code(first)) ^ _around_values(_code(second))
    return any(may_hold_pin("\n".join(lines), tables) for lines in differing)


def _code(source: Source | None) -> list[str]:
    lines = source.text.split("\n") if source else []
    return [line for line in lines if line.strip() and not line.lstrip().startswith("#")]


def _around_values(lines: list[str]) -> set[tuple[str, ...]]:
    valued = (number for number, line in enumerate(lines) if MAY_BE_PINNED.search(line))
    return {tuple(lines[max(number - _LINES_ABOVE, 0) : number + 1]) for number in valued}


def _declared(source: Source | None, index: Index) -> set[tuple[str, Pin]]:
    """The pins of a file that its comments tie to another, each with that file's name."""
    if source is None or format_of(source.path) == "json":
        return set()
    references = comments.references(source, index.tables, only_binding=True)
    near = (reference for reference in references if comments.stands_by_a_value(reference, source))
    return {(reference.written, pin) for reference in near for pin in _unplaced(comments.subjects(reference, index))}


def _unplaced(pins: Iterable[Pin]) -> list[Pin]:
    return [pin._replace(span=Span("")) for pin in pins]
