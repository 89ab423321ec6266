"""Cutting a log into the text of each entry, so that only the entries that a change touches are parsed."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from checker.core.facts import ReadFault
from checker.core.nodes import Node, Seq
from checker.core.source import Source, Span
from checker.core.structs import Struct
from checker.core.yaml import read_yaml

_START = re.compile(r"\n(?=-)")


class Block(Struct):
    """From a dash at the margin up to the next one, without the blank space at its end."""

    start: int
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


class Parsed(Struct):
    items: Sequence[Node] = ()
    faults: Sequence[ReadFault] = ()


@cache
def blocks(source: Source) -> list[Block]:
    found, start = [], 0
    for piece in _START.split(source.text):
        if text := piece.rstrip(" \r\n"):
            found.append(Block(start, text))
        start += len(piece) + 1
    return found


def only_in(mine: Sequence[Block], theirs: Sequence[Block]) -> list[Block]:
    """The blocks of `mine` that `theirs` lacks. Of several equal blocks, the last count as the extra ones."""
    left = Counter(block.text for block in theirs)
    extra = []
    for block in mine:
        if left[block.text]:
            left[block.text] -= 1
        else:
            extra.append(block)
    return extra


def parse(source: Source, block: Block) -> Parsed:
    """The list items of a block, placed in the whole file."""
    alone = read_yaml(Source(source.path, f"{block.text}\n"))
    if alone.broken and (whole := read_yaml(source).root) is not None:  # it needs its neighbours, say for an alias
        return Parsed([item for item in whole.items if block.start <= item.start < block.end])
    faults = [_moved_fault(fault, block) for fault in alone.faults]
    root = alone.root
    if root is None or root.text == "":
        return Parsed((), faults)
    _move(root, block.start)
    if not isinstance(root, Seq):
        start = block.start if block.text.startswith("-") else root.start
        message = "this is not an item of the list of entries, which starts with a dash and a space"
        faults.append(ReadFault("yaml-invalid", source.span(start, start + 1), "syntax", message))
    return Parsed(root.items, faults)


def _move(root: Node, offset: int) -> None:
    nodes = {id(node): node for parent in root.walk() for node in (parent, *parent.keys.values())}
    for node in nodes.values():  # an alias shares its node, which must move only once
        node.move(offset)


def _moved_fault(fault: ReadFault, block: Block) -> ReadFault:
    def moved(span: Span) -> Span:
        return Span(span.path, min(span.start + block.start, block.end), min(span.end + block.start, block.end))

    related = tuple(place._replace(span=moved(place.span)) for place in fault.related)
    return fault._replace(span=moved(fault.span), related=related)
