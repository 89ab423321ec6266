"""One dependency at two commits, and packages of one family at two versions."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from checker.checks.pins.bumps import leftovers
from checker.checks.pins.declared import declarations
from checker.checks.pins.index import Index, index_of, is_python
from checker.checks.pins.locks import inputs_of_locks, stale_entries
from checker.checks.pins.pin import Pin, with_origins
from checker.checks.pins.repinned import is_repinned, repinned
from checker.core.source import Source
from checker.project.snapshot import Snapshot

# Each starts with plain text, which is fast to search for.
_IN_PYTHON = (
    *(start + r"""(?:[0-9a-f]{7,40}|v?\d+\.\d+\.[\w.+]+)["']""" for start in "\"'@"),
    r"==\s?\d+\.\d+\.",
)
_AS_ZEROS = bytes.maketrans(b"0123456789abcdef", b"0" * 16)


def disagreements(side: Snapshot) -> Iterator[tuple[Pin, Pin]]:
    """Each pin that differs from most of its copies or from its lock file, paired with one of those."""
    yield from _among_copies(side)
    index = index_of(side)
    for pin in index.search(sorted(inputs_of_locks(index).intersection(side.paths))):
        for entry in stale_entries(pin, index):
            if (entry.name, entry.value.identity) not in _left_behind(side):
                yield pin, entry


def _among_copies(side: Snapshot) -> Iterator[tuple[Pin, Pin]]:
    index = index_of(side)
    indexes = [index, index_of(side.other)] if side.other else [index]
    pins = (pin for either in indexes for pin in _candidates(repinned(side), either))
    names = {pin.name for pin in pins if is_repinned(side, pin)}
    if not names:
        return
    groups = defaultdict(list)
    for pin in _candidates(index.tree.paths, index):
        if pin.name in names:
            groups[pin.name, pin.value.kind, pin.variant].append(pin)
    pairs = [pair for pins in groups.values() for pair in _odd_ones(with_origins(pins))]
    if not pairs:
        return
    linked, left = declarations(side).pinned(), _left_behind(side)
    for pair in pairs:
        if not all(pin.span in linked for pin in pair) and not any(
            (pin.name, pin.value.identity) in left for pin in pair
        ):
            yield pair


@cache
def _left_behind(side: Snapshot) -> set[object]:
    if side.change is None:
        return set()
    return {(leftover.pin.name, leftover.pin.value.identity) for leftover in leftovers(side.change)}


def _candidates(paths: list[str], index: Index) -> Iterator[Pin]:
    families = index.tables.families

    for pin in index.search(
        (path for path in paths if index.zone(path) == "shared"), lambda source: _may_matter(source, index)
    ):
        if pin.form in ("image", "part"):
            continue
        if (pin.name and pin.value.kind == "hash") or (pin.name in families and pin.value.kind == "version"):
            yield pin


@cache
def _may_matter(source: Source, index: Index) -> bool:
    if is_python(source):
        return _python_may_matter(source.text, index)
    lines = source.searchable
    return _may_hold_hash(lines) or any(map(lines.lower().__contains__, index.tables.families))


def _may_hold_hash(text: str) -> bool:
    """Whether it has seven hexadecimal digits in a row. A pattern takes ten times as long to tell."""
    return b"0000000" in text.encode("ascii", "replace").translate(_AS_ZEROS)


def _python_may_matter(text: str, index: Index) -> bool:
    for found in (match for pattern in _IN_PYTHON for match in re.finditer(pattern, text)):
        before = text[max(found.start() - 80, 0) : found.start()]
        if "." in found[0]:
            if any(name in before.lower() for name in index.tables.families):
                return True
        elif found[0][0] == "@" or index.tables.is_marked(before.rpartition("\n")[2]):
            return True
    return False


def _odd_ones(pins: list[Pin]) -> Iterator[tuple[Pin, Pin]]:
    values = defaultdict(set)
    for pin in pins:
        values[pin.path, pin.key].add(pin.value.identity)
    if any(len(held) > 1 for held in values.values()):
        return  # a file chooses between several, so there is no one right value
    counts = Counter(pin.value.identity for pin in pins)
    most = counts.most_common(1)[0][0]
    firsts: dict[object, Pin] = {}
    for pin in pins:
        firsts.setdefault((pin.value.text, pin.key, pin.form, pin.condition, pin.origin), pin)
    usual = [pin for pin in firsts.values() if pin.value.identity == most]
    for pin in pins:
        others = (other for other in usual if not other.value.same(pin.value) and other.runs_with(pin))
        if other := next((other for other in others if pin.value.kind == "hash" or other.key != pin.key), None):
            yield pin, other
