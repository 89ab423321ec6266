"""YAML values with places and raw scalars. They are typed as PyYAML types them, since recipes are read with it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, cast

import msgspec
import yaml

from checker.core.facts import EMPTY, Word
from checker.core.source import Embedded, Source, Span

_TYPER = yaml.SafeLoader("")
_LONGEST_NUMBER = 200  # Python refuses to print or convert much longer ones
TYPED_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("null", "bool", "int", "float")}


class Node(msgspec.Struct, eq=False, gc=False, repr_omit_defaults=True):
    """A YAML node. Each accessor answers for every kind of node, so wrong shapes read as absent."""

    path: str
    start: int
    # Each of these is a field of some kinds of node only, so that it takes no room in the others.
    end = 0
    text = cast("str | None", None)
    style = ""
    items = cast("Sequence[Node]", ())
    entries = keys = cast("Mapping[str, Node]", EMPTY)

    @property
    def span(self) -> Span:
        return Span(self.path, self.start, self.end)

    @property
    def data(self) -> Any:
        """Plain Python values. Keys are always strings, and so are dates."""
        raise NotImplementedError

    def move(self, offset: int) -> None:
        """Changes the place of this node alone."""
        self.start += offset
        self.end += offset

    def get(self, *keys: str) -> Node | None:
        node: Node | None = self
        for key in keys:
            if node is None:
                break
            node = node.entries.get(key)
        return node

    def value(self, *keys: str) -> Any:
        node = self.get(*keys)
        return None if node is None else node.data

    @property
    def inside(self) -> Span:
        """A scalar's place, without its quotes."""
        if self.style and self.style in "'\"":
            return Span(self.path, self.start + 1, self.end - 1)
        return Span(self.path, self.start, self.end)

    @property
    def word(self) -> Word:
        return Word(self.text or "", self.inside)

    def embedded(self, source: Source) -> Embedded:
        """A scalar's text, for a reader of what it holds."""
        start = self.start
        if self.style in ("|", ">"):  # a comment may follow the indicator
            start = max(source.text.find("\n", start, self.end), start)
        return Embedded(self.text or "", source, start + bool(self.style), self.end)

    def walk(self, skip: Callable[[str], bool] | None = None) -> Iterator[Node]:
        """This node and all below it, but for the values of keys that `skip` picks. An aliased node comes once."""
        seen, pending = set(), [self]
        while pending:
            node = pending.pop()
            if node not in seen:
                seen.add(node)
                yield node
                if node.entries:
                    pending += [value for key, value in node.entries.items() if not (skip and skip(key))][::-1]
                elif node.items:
                    pending += reversed(node.items)

    def routes(self, enter: Callable[[Node], bool] = bool) -> Iterator[Route]:
        """Each way down to a node below this one, through the nodes that `enter` picks. An alias is another way."""
        children = self.entries.items() or ((str(index), item) for index, item in enumerate(self.items))
        for step, node in children:
            yield Route(step, self.keys.get(step), node)
            if enter(node):
                yield from (route._replace(steps=f"{step}.{route.steps}") for route in node.routes(enter))

    def mappings(self) -> Iterator[Node]:
        """The nodes of `walk` that have entries."""
        return (node for node in self.walk() if node.entries)


class Route(NamedTuple):
    steps: str  # keys and indexes, joined with dots
    key: Node | None  # None for an item of a list
    node: Node


class Scalar(Node):
    end: int
    text: str = ""  # as written, without its quotes
    style: str = ""  # its quote, `|` or `>`; empty when it is plain

    @property
    def data(self) -> Any:
        return self.text if self.style else _typed(self.text)


class Bare(Node):
    """A scalar that is written just as it reads. Most nodes are, and this takes two thirds of a `Scalar`'s room."""

    text: str

    @property
    def end(self) -> int:  # type: ignore[override]
        return self.start + len(self.text)

    @property
    def data(self) -> Any:
        return _typed(self.text)

    def move(self, offset: int) -> None:
        self.start += offset


class Seq(Node):
    end: int
    items: Sequence[Node] = ()

    @property
    def data(self) -> Any:
        return [item.data for item in self.items]


class Map(Node):
    end: int
    entries: Mapping[str, Node] = EMPTY  # with `<<` merged in; the last of a repeated key wins
    keys: Mapping[str, Node] = EMPTY

    @property
    def data(self) -> Any:
        return {
            key: _typed(node.text) if type(node) is Bare else node.data  # half the calls
            for key, node in self.entries.items()
        }


@lru_cache(maxsize=1 << 15)
def _typed(text: str) -> Any:
    tag = _TYPER.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
    if tag not in TYPED_TAGS or len(text) > _LONGEST_NUMBER:
        return text
    try:
        return _TYPER.yaml_constructors[tag](_TYPER, yaml.ScalarNode(tag, text))
    except ValueError:
        return text
