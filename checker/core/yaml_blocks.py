"""Builds the nodes of a long YAML text so that a block which recurs is parsed once.

The parser reads each block by itself, with a stand-in for each inner block. A block that is sound by itself is
sound wherever it stands, so its nodes are built for a place only if something looks inside it there.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple

import yaml

from checker.core.blocks import Block
from checker.core.errors import LimitError
from checker.core.nodes import Map, Node
from checker.core.yaml_events import STAND_IN, Composed, Insert, Measured, compose


class _Shape(NamedTuple):
    """What the text around a block needs to know of it. Offsets count from the block's start."""

    start: int
    end: int
    size: int
    height: int


def compose_block(path: str, block: Block, start: int = 0) -> Composed | None:
    """None if the text has to be parsed in one piece, as when it is broken."""
    texts, inserts, written, at = [], {}, 0, start
    for part in _outline(block):
        if isinstance(part, str):
            text, size = part, len(part)
        else:
            inner = _mapping(path, part, at)
            indent = " " * (inner.node.start - at)
            text, size = f"{indent}{STAND_IN}\n", part.size
            inserts[written + len(indent)] = Insert(inner, at + size - written - len(text))
        texts.append(text)
        written, at = written + len(text), at + size
    try:
        composed = compose(path, "".join(texts), start, inserts)
    except (yaml.YAMLError, UnicodeEncodeError, LimitError):
        return None
    return None if inserts else composed  # one that is left stood in a string or in brackets


def _outline(block: Block) -> Iterator[str | Block]:
    """The parts of a block, with those of each inner block that cannot be parsed by itself in its place."""
    for part in block.parts:
        yield from [part] if isinstance(part, str) or _shape(part) else _outline(part)


@cache
def _shape(block: Block) -> _Shape | None:
    """None for a block that is faulty, or has a meaning only where it stands."""
    composed = compose_block("", block)
    if composed is None or composed.faults or composed.has_anchors or len(composed.documents) != 1:
        return None
    node, size, height = composed.documents[0]
    return _Shape(node.start, node.end, size, height)


def _mapping(path: str, block: Block, start: int) -> Measured:
    shape, copy = _shape(block), _Copy(path, block, start)
    assert shape is not None
    node = Map(path, start + shape.start, start + shape.end, entries=_Later(copy, False), keys=_Later(copy, True))
    return Measured(node, shape.size, shape.height)


class _Copy:
    """A sound block at one place."""

    def __init__(self, path: str, block: Block, start: int) -> None:
        self._place = path, block, start

    @cached_property
    def node(self) -> Node:
        composed = compose_block(*self._place)
        assert composed is not None
        return composed.documents[0].node


class _Later(Mapping[str, Node]):
    """The entries or the keys of a copy, which is parsed when they are first asked for."""

    def __init__(self, copy: _Copy, are_keys: bool) -> None:
        self._copy, self._are_keys = copy, are_keys

    @cached_property
    def _nodes(self) -> Mapping[str, Node]:
        return self._copy.node.keys if self._are_keys else self._copy.node.entries

    def __getitem__(self, key: str) -> Node:
        return self._nodes[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._nodes)

    def __len__(self) -> int:
        return len(self._nodes)
