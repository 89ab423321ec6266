"""Where what a row claims differs from what its launches do."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from checker.facts import Launch, Point
from checker.layout.inputs import text_of
from checker.layout.measures import measures
from checker.layout.points import node_at
from checker.layout.profile import Points
from checker.readers.yaml import Node
from checker.source import Span

SPECULATES = "speculates"


class Disagreement(NamedTuple):
    measure: str
    role: str
    claimed: str  # such as `tp: 8`
    claim: Span
    found: str  # such as `--tp-size 4`
    place: Span
    given: bool = True  # the launch states it, and does not leave it to a default


def block_of(names: Points, point: Point, role: str) -> tuple[str, Mapping[str, Any]] | None:
    """The fields that describe a role, and the start of their dotted names."""
    blocks = {role: block for block, role in names.roles.items() if isinstance(point.fields.get(block), dict)}
    if not blocks:
        return ("", point.fields) if role == "agg" else None
    # Where a row has only prefill and decode blocks, the first describes aggregated workers.
    block = blocks.get(role) or (blocks.get("prefill") if role == "agg" else None)
    return None if block is None else (f"{block}.", point.fields[block])


def _is_on(value: Any) -> bool:
    return value > 1 if type(value) is int else value not in (False, "none", "")


def disagreements(
    names: Points, point: Point, launches: Sequence[Launch], recipe: Node | None
) -> Iterator[Disagreement]:
    for launch in launches:
        block = block_of(names, point, launch.role)
        for name, measure in measures(launch).items() if block else ():
            field = names.claims.get(name, "")
            prefix, fields = ("", point.fields) if name == SPECULATES or block is None else block
            claimed = fields.get(field)
            if claimed is None or measure.value == (_is_on(claimed) if type(measure.value) is bool else claimed):
                continue
            if name == SPECULATES and recipe and recipe.value("benchmark", "env", "SPEC_DECODING") == claimed:
                continue
            node = node_at(point, prefix + field) or node_at(point, prefix[:-1]) or point.row
            stated = f"`{prefix}{field}: {text_of(claimed)}`"
            yield Disagreement(name, launch.role, stated, node.span, measure.shown, measure.span, measure.given)
