"""Reports the copies of a pin that a change leaves behind."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from checker.model import Model
from checker.pins.readers import may_hold_pins

if TYPE_CHECKING:
    from checker.change import Change
    from checker.findings import Hit
    from checker.rules import Rule


class Params(Model):
    """Reports a copy that keeps a pin's old value. Fills `{name}`, `{value}`, `{source}`, `{expected}`, `{place}`."""


def check_change(rule: Rule, params: Params, change: Change) -> Iterator[Hit]:
    if not may_hold_pins(change.head):
        return iter(())
    from checker.pins.hits import partial_bumps

    return partial_bumps(change)
