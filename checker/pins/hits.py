"""Words what the pin analyses find as hits."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from checker.facts import Related, Skipped
from checker.findings import Hit
from checker.pins.index import index_of
from checker.pins.pin import Pin
from checker.pins.ties import ties_of

if TYPE_CHECKING:
    from checker.change import Change
    from checker.snapshot import Snapshot


def _mismatch(pin: Pin, source: Pin, side: Snapshot, *more: Related) -> Hit:
    values = {
        "name": pin.label,
        "value": pin.value.written,
        "source": source.label,
        "expected": source.value.written,
        "place": index_of(side).where(source),
    }
    related = Related(source.span, f"`{source.label}` is `{source.value.written}`")
    return Hit(pin.span, f"{pin.name} {pin.value.identity[1]} {source.value.identity[1]}", values, (related, *more))


def drift(side: Snapshot) -> Iterator[Hit | Skipped]:
    found = ties_of(side)
    yield from found.skipped
    for tie in found.ties:
        if tie.holds:
            continue
        kinds = {tie.copy.value.kind, tie.source.value.kind}
        if "hash" in kinds and len(kinds) > 1:
            values = f"`{tie.copy.value.written}` and `{tie.source.value.written}` ({tie.source.path})"
            yield Skipped(tie.copy.path, f"{values} are a tag and a commit, which cannot be compared offline")
        else:
            yield _mismatch(tie.copy, tie.source, side, tie.reason)


def not_found(side: Snapshot) -> Iterator[Hit]:
    for one in ties_of(side).missing:
        values = {"name": one.name, "place": one.place, "why": one.why}
        yield Hit(one.span, f"{one.name} {one.place}", values, cap=None if one.certain else "warning")


def disagree(side: Snapshot) -> Iterator[Hit]:
    from checker.pins.disagreements import disagreements

    return (_mismatch(odd, usual, side) for odd, usual in disagreements(side))


def partial_bumps(change: Change) -> Iterator[Hit]:
    from checker.pins.bumps import leftovers

    for pin, move, certain in leftovers(change):
        yield _mismatch(pin, move.new, change.head)._replace(cap=None if certain else "warning")
