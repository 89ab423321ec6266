"""The pins that a change gives another value."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from checker.checks.pins.index import Index, index_of
from checker.checks.pins.pin import Pin
from checker.checks.pins.repinned import may_differ
from checker.checks.pins.values import MAY_BE_PINNED
from checker.core.source import Source
from checker.project.change import Change


class Move(NamedTuple):
    """A pin that a change gives another value."""

    old: Pin  # at the base
    new: Pin

    @property
    def keeps_release(self) -> bool:
        """Whether only the build changes, as from `v1.2-ubuntu22` to `v1.2-ubuntu24`."""
        return self.old.value.same(self.new.value)

    def track(self, pin: Pin) -> Hashable:
        return pin.value.identity, pin.value.suffix if self.keeps_release else ""


def moves(change: Change) -> list[Move]:
    return list(_moves(change, index_of(change.base), index_of(change.head)))


def _moves(change: Change, base: Index, head: Index) -> Iterator[Move]:
    for path in head.compared_of(sorted(change.changed)):
        before, after = base.tree.glance(change.old_path(path)), head.tree.glance(path)
        if not (before and after):
            continue
        dropped = Counter(before.text.split("\n")) - Counter(after.text.split("\n"))
        if any(map(MAY_BE_PINNED.search, dropped)) and may_differ(before, after, head.tables):
            old, new = list(base.search([before.path])), list(head.search([path]))
            come = _slots(_only_in(new, old, after, before), after)
            for slot, gone in _slots(_only_in(old, new, before, after), before).items():
                successors = _first_of_each_sort(come.get(slot, []))
                yield from (move for pin in gone if (move := _successor(pin, successors)))


def _only_in(pins: list[Pin], others: list[Pin], source: Source, other_source: Source) -> list[Pin]:
    """The pins that the other version of a file lacks. Those on unchanged lines are paired off first."""
    for with_line in (True, False):

        def sign(pin: Pin, text: Source, with_line: bool = with_line) -> Hashable:
            return pin.name, pin.value.identity, pin.value.suffix, with_line and _line(pin, text)

        waiting = defaultdict(list)
        for other in others:
            waiting[sign(other, other_source)].append(other)
        pins = [pin for pin in pins if not (waiting[sign(pin, source)] and waiting[sign(pin, source)].pop())]
        others = [other for group in waiting.values() for other in group]
    return pins


def _line(pin: Pin, source: Source) -> str:
    return source.line(source.position(pin.span.start)[0]).strip()


def _slots(pins: list[Pin], source: Source) -> dict[str, list[Pin]]:
    """Pins by name, or for one with no name by the start of its line."""
    slots = defaultdict(list)
    for pin in pins:
        slots[pin.name or _line(pin, source).partition(pin.value.text)[0]].append(pin)
    return slots


def _first_of_each_sort(pins: list[Pin]) -> list[Pin]:
    firsts: dict[Hashable, Pin] = {}
    for pin in pins:
        firsts.setdefault((pin.variant, pin.value.kind, pin.key, pin.value.suffix), pin)
    return list(firsts.values())


def _successor(old: Pin, come: list[Pin]) -> Move | None:
    def distance(new: Pin) -> tuple[bool, ...]:
        return new.value.kind != old.value.kind, new.key != old.key, new.value.suffix != old.value.suffix

    new = min((pin for pin in come if pin.variant == old.variant), key=distance, default=None)
    return Move(old, new) if new and (old.form == "image" or not old.value.same(new.value)) else None
