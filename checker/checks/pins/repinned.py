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
from checker.core.source import Source, Span
from checker.project.snapshot import Snapshot

_MOST_COMPARED = 300  # files, past which comparing their pins costs more than judging them all
_NEAR = range(-3, 4)  # lines


def repinned(side: Snapshot) -> list[str]:
    """The files whose pins, or comments about them, differ at the other side. Without one, it is all in scope."""
    return list(_differing(side, side.other)) if side.other else side.paths


def is_repinned(side: Snapshot, pin: Pin) -> bool:
    """Whether a pin of the `repinned` files may be among those that differ."""
    names = _differing(side, side.other)[pin.path] if side.other else None
    return names is None or pin.name in names


@cache
def _differing(side: Snapshot, other: Snapshot) -> dict[str, set[str] | None]:
    touched = sorted(side.scope.touched) if side.scope else []
    paths = [path for path in touched if format_of(path) and side.role(path) != "changelog"]
    if len(paths) > _MOST_COMPARED:
        return dict.fromkeys(paths)
    found = {path: _names_differing(path, index_of(side), index_of(other)) for path in paths}
    return {path: names for path, names in found.items() if names is None or names}


def _names_differing(path: str, ours: Index, theirs: Index) -> set[str] | None:
    """The pins that one side lacks, or that a comment ties to another file on one side only. None stands for any."""
    own, other = ours.tree.glance(path), theirs.tree.glance(path)
    found = {pin.name for _, pin in _declared(own, ours) ^ _declared(other, theirs)}
    if ours.side.role(path):  # its pins are copies of nothing, and no comment can point at them
        return found
    if own and other and ours.is_generated(own) != theirs.is_generated(other):
        return None
    if not may_differ(own, other, ours.tables):
        return found
    if format_of(path) == "python":
        return None
    before, after = Counter(_unplaced(ours.pins(path))), Counter(_unplaced(theirs.pins(path)))
    return found | {pin.name for pin in (before - after) + (after - before)}


@cache
def may_differ(first: Source | None, second: Source | None, tables: Tables) -> bool:
    """A quick test of two versions of a file. In Python, which is slow to read, a pin is named close to its value."""
    before, after = (source.text.split("\n") if source else [] for source in (first, second))
    if not any(source and is_python(source) for source in (first, second)):
        return list(filter(_is_code, before)) != list(filter(_is_code, after))
    old, new = Counter(before), Counter(after)
    edited = {line for line, _ in old.items() ^ new.items() if _is_code(line)}
    for lines in (before, after):
        numbers = [number for number, line in enumerate(lines) if line in edited]
        near = {number + offset for number in numbers for offset in _NEAR if 0 <= number + offset < len(lines)}
        if may_hold_pin("\n".join([lines[number] for number in sorted(near)]), tables):
            return True
    return False


def _is_code(line: str) -> bool:
    return line.lstrip()[:1] not in ("", "#")


def _declared(source: Source | None, index: Index) -> set[tuple[str, Pin]]:
    """The pins of a file that its comments tie to another, each with that file's name."""
    if source is None or format_of(source.path) == "json":
        return set()
    references = comments.references(source, index.tables, only_binding=True)
    near = (reference for reference in references if comments.stands_by_a_value(reference, source))
    return {(reference.written, pin) for reference in near for pin in _unplaced(comments.subjects(reference, index))}


def _unplaced(pins: Iterable[Pin]) -> list[Pin]:
    return [pin._replace(span=Span("")) for pin in pins]
