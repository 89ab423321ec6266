"""Changes that move some copies of a pin and leave others."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from functools import cache, cached_property
from typing import NamedTuple

from checker.checks.pins import comments
from checker.checks.pins.declared import declarations
from checker.checks.pins.index import Index, Wanted, index_of, is_python
from checker.checks.pins.locks import stale_entries
from checker.checks.pins.moves import Move, moves
from checker.checks.pins.pin import Pin, with_origins
from checker.checks.pins.readers import format_of
from checker.checks.pins.readers.python import may_hold_pin
from checker.checks.pins.values import Value
from checker.core.source import Source, Span
from checker.project.change import Change

_MOST_SOUGHT = 50  # values for which searching each file costs less than reading its pins


class Leftover(NamedTuple):
    """A copy that did not follow a move."""

    pin: Pin
    move: Move
    certain: bool


class _Sought:
    """The pins that may have to do with some moves, sorted so that each move looks at its own only."""

    def __init__(self, base: Index, head: Index, moves: list[Move]) -> None:
        self.base, self.head, self.moves = base, head, moves
        self._zones = {head.zone(move.new.path) for move in moves}
        self._texts = {move.old.value.text for move in moves}
        self._starts = {_start(move.old.value) for move in moves}
        self._asked = Counter[Hashable]()

    def _holds_value(self, source: Source) -> bool:
        """Python is slow to read, so only a file that has a whole value counts."""
        if not is_python(source):
            return len(self._starts) > _MOST_SOUGHT or source.holds(*self._starts)
        if len(self._texts) > _MOST_SOUGHT and not may_hold_pin(source.text, self.head.tables):
            return False
        held = (text for text in self._texts if text in source.text)
        return any(re.search(rf"{re.escape(text)}(?!\.\w)", source.text) for text in held)

    def _pins(self, index: Index, wanted: Wanted) -> Iterator[Pin]:
        paths = [path for path in index.compared if index.zone(path) in self._zones]
        python = {path for path in paths if format_of(path) == "python"}
        without = python.difference(index.tree.may_hold(python, self._texts))
        return index.search((path for path in paths if path not in without), wanted)

    @cached_property
    def _at_head(self) -> dict[Hashable, list[Pin]]:
        found: dict[Hashable, list[Pin]] = defaultdict(list)
        for pin in self._pins(self.head, self._holds_value):
            for tie in _ties(pin):
                found[self.head.zone(pin.path), pin.value.identity, tie].append(pin)
        return found

    @cached_property
    def _at_base(self) -> dict[Hashable, list[Pin]]:
        found: dict[Hashable, list[Pin]] = defaultdict(list)
        for pin in self._pins(self.base, lambda source: not is_python(source) or self._holds_value(source)):
            found[self.base.zone(pin.path), pin.name or pin.value.identity].append(pin)
        return found

    def left(self, move: Move) -> list[Pin]:
        """The copies that keep the old value. Those of other names are not sought again and again for one value."""
        zone, old = self.head.zone(move.new.path), move.old
        self._asked[old.value.identity] += 1
        ties = _ties(old) if self._asked[old.value.identity] <= _MOST_SOUGHT else [old.name]
        tied = {pin: None for tie in ties for pin in self._at_head.get((zone, old.value.identity, tie), ())}
        return [pin for pin in tied if pin.span != move.new.span and _is_copy(pin, move)]

    def kin(self, move: Move) -> list[Pin]:
        """The pins of the same dependency at the base, whatever their value."""
        zone, old = self.head.zone(move.new.path), move.old
        named = self._at_base.get((zone, old.name or old.value.identity), ())
        held = (pin for pin in named if _may_count(self.base.tree.load(pin.path), old))
        return [pin for pin in held if _is_kin(pin, old)]


def _may_count(source: Source, old: Pin) -> bool:
    return not is_python(source) or old.value.text in source.text


def _start(value: Value) -> str:
    """What every spelling of a value starts with."""
    return ".".join(value.text.split(".")[:2]) if value.kind == "version" else value.text[:7]


def _ties(pin: Pin) -> list[Hashable]:
    """What a pin must share with another of its value, for that to be its copy."""
    if pin.value.kind == "hash":
        return [None, pin.name]
    return [("owner", pin.owner), pin.name] if pin.owner else [pin.name]


@cache
def leftovers(change: Change) -> list[Leftover]:
    """The copies that keep a value from which the change moves another copy."""
    base, head = index_of(change.base), index_of(change.head)
    moved = moves(change)
    distinct = {_identity(move, head): move for move in reversed(moved)}
    found: dict[Span, Leftover] = {}
    sought = _Sought(base, head, list(reversed(distinct.values())))
    for move in sought.moves:
        for leftover in _left_by(move, sought, head):
            if leftover.pin.span not in found or leftover.certain > found[leftover.pin.span].certain:
                found[leftover.pin.span] = leftover
    for move in moved:
        for entry in stale_entries(move.new, head):
            if entry.value.same(move.old.value):
                found.setdefault(entry.span, Leftover(entry, move, certain=False))
    if found:
        for link in declarations(change.head).links:
            if not link.holds:  # it is reported as drift
                found.pop(link.copy.span, None)
                found.pop(link.source.span, None)
    return list(found.values())


def _identity(move: Move, head: Index) -> Hashable:
    old, new = move
    return old._replace(span=Span("")), new.value, head.zone(new.path), _names_a_file(new, head) and new.span


def _names_a_file(pin: Pin, head: Index) -> bool:
    return bool(comments.references(head.tree.source(pin.path), head.tables))


def _left_by(move: Move, sought: _Sought, head: Index) -> Iterator[Leftover]:
    old, zone, left = move.old, head.zone(move.new.path), sought.left(move)
    if not left:
        return
    old, *kin = with_origins([old, *sought.kin(move)])
    tracks = Counter(move.track(pin) for pin in kin if pin.runs_with(old))
    copies = tracks.pop(move.track(old), 0)
    # Copies that had several values were not kept equal, unless these are the last to join the rest.
    joins_the_rest = tracks.keys() == {move.track(move.new)} and tracks.total() > copies
    # One stray among many does not show that the rest are free, when the change moves most of them.
    nearly_all = copies >= 4 * tracks.total() and 2 * len(left) < copies
    # A job that goes from a release to a commit usually leaves the others on the release.
    changes_kind = old.value.kind != move.new.value.kind
    is_trusted = (not tracks or joins_the_rest or nearly_all) and not (changes_kind and 2 * len(left) > copies)
    for pin in left:
        pairs = (pin, move.new), (move.new, pin)
        if any((first, second.path) in _comment_links(first.path, head) for first, second in pairs):
            yield Leftover(pin, move, certain=not tracks or pin.value.kind == "hash")
        elif is_trusted:
            yield Leftover(pin, move, not tracks and zone == "shared" and _is_surely_a_copy(pin, move))


def _is_kin(pin: Pin, old: Pin) -> bool:
    same_name = pin.name == old.name and (bool(old.name) or pin.value.same(old.value))
    return same_name and pin.value.kind == old.value.kind and pin.runs_with(old)


def _is_copy(pin: Pin, move: Move) -> bool:
    old = move.old
    if not (pin.value.same(old.value) and pin.runs_with(old)):
        return False
    if move.keeps_release:
        return pin.name == old.name and pin.value.suffix == old.value.suffix
    if pin.name == old.name:
        return True
    if old.value.kind == "hash":
        return pin.path != move.new.path or not (pin.name and old.name)
    # Two images of one maker, or any two things with a version such as `8.3.rc2`, hardly share it by chance.
    is_rare = re.search("[a-z]", old.value.text) is not None
    return old.form == pin.form == "image" and is_rare and bool(old.owner) and pin.owner == old.owner


def _is_surely_a_copy(pin: Pin, move: Move) -> bool:
    old, new = move
    one_name = pin.name == old.name or not (pin.name and old.name)
    return old.value.kind == new.value.kind == "hash" and one_name and not {pin.form, old.form} & {"word", "url"}


@cache
def _comment_links(path: str, index: Index) -> set[tuple[Pin, str | None]]:
    """The pins of a file that a comment is about, each with the file that the comment names."""
    references = comments.references(index.tree.source(path), index.tables)
    targets = ((reference, comments.target(reference, index.tree)) for reference in references)
    return {(pin, target) for reference, target in targets if target for pin in comments.subjects(reference, index)}
