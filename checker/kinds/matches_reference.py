"""Compares each launch with the reference commands for its engine, model and GPU."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from checker.model import Model

if TYPE_CHECKING:
    from checker.facts import Skipped
    from checker.findings import Hit
    from checker.rules import Rule
    from checker.snapshot import Snapshot


class Params(Model):
    """A rule that leaves out `multi-node`, `environment` or `hardware` takes it from `cookbook/divergence`."""

    report: Literal["differences", "sizes", "missing"] = "differences"
    """Major arguments that differ, parallel sizes that differ, or launches that have no reference."""
    multi_node: bool | None = None
    """Also compare multi-node launches, and prefill and decode roles."""
    environment: bool | None = None
    """Also compare environment variables."""
    hardware: str | None = None
    """The GPU of launches that do not name one."""


def check(rule: Rule, params: Params, side: Snapshot) -> Iterator[Hit | Skipped]:
    if side.launches:
        from checker.cookbook.hits import hits

        yield from hits(side, params)
