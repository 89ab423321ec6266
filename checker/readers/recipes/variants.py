"""The variants of a recipe: `base`, `override_*` and `zip_override_*`, laid over any shared blocks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache

from checker.core.nodes import Map, Node, Seq
from checker.core.source import Source, Span
from checker.core.wording import did_you_mean
from checker.core.yaml import read_yaml
from checker.readers.recipes.format import BASE

OVERRIDE, ZIP = "override_", "zip_override_"


class Variant:
    def __init__(self, name: str, node: Node, span: Span) -> None:
        self.name = name
        self.node = node
        self.span = span


class SelectorError(Exception):
    """Its text goes on from the name of the recipe."""

    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.span = span


def _is_null(node: Node) -> bool:
    return node.text is not None and node.data is None


def merged(under: Node | None, over: Node) -> Node:
    """Mappings merge, anything else replaces, and null deletes. Each value keeps the place where it was written."""
    if not isinstance(over, Map):
        return over
    entries, keys = (dict(under.entries), dict(under.keys)) if under else ({}, {})
    for name, node in over.entries.items():
        if _is_null(node):
            entries.pop(name, None)
        else:
            entries[name], keys[name] = merged(entries.get(name), node), over.keys[name]
    return Map(over.path, over.start, over.end, entries=entries, keys=keys)


def _lists(node: Node) -> Iterator[Node]:
    routes = node.routes(lambda inner: isinstance(inner, Map))
    return (route.node for route in routes if route.key and isinstance(route.node, Seq))


def _slice(node: Node, index: int) -> Node:
    if isinstance(node, Map):
        return Map(
            node.path,
            node.start,
            node.end,
            entries={name: _slice(value, index) for name, value in node.entries.items()},
            keys=node.keys,
        )
    return node.items[min(index, len(node.items) - 1)] if node.items else node


def zip_size(name: str, group: Node) -> int:
    lengths = Counter(len(values.items) for values in _lists(group))
    if not lengths or 0 in lengths:
        raise SelectorError(
            f"whose `{name}` has {'an empty' if lengths else 'no'} list to take variants from", group.span
        )
    if len(lengths.keys() - {1}) > 1:
        odd = min(
            _lists(group),
            key=lambda values: (len(values.items) == 1, lengths[len(values.items)]),
        )
        raise SelectorError(
            f"whose `{name}` has lists of different lengths: {', '.join(map(str, sorted(lengths.keys() - {1})))}",
            odd.span,
        )
    return max(lengths)


@cache
def _base(source: Source, beneath: tuple[Source, ...]) -> tuple[Node, Node]:
    """A recipe's root, and its `base` laid over the shared blocks."""
    root, base = read_yaml(source).root, None
    assert root is not None
    for block in beneath:
        base = merged(base, shared) if (shared := read_yaml(block).root) else base
    own = root.get(BASE) or root
    return root, merged(base, own) if base else own


@cache
def _groups(root: Node) -> list[str]:
    return [name for start in (OVERRIDE, ZIP) for name in sorted(root.entries) if name.startswith(start)]


@cache
def selected(source: Source, selector: str, beneath: tuple[Source, ...]) -> list[Variant]:
    """With no selector, every variant but `base`. Raises SelectorError."""
    root, base = _base(source, beneath)
    own, groups, top = root.get(BASE) or root, _groups(root), Span(source.path, root.start, root.start)
    if selector and own is root:
        raise SelectorError("which has no `base` and so no variants", top)
    if selector == BASE or own is root or not (selector or groups):
        return [Variant(BASE, base, top)]
    indexed = re.fullmatch(r"(.+)\[(\d{1,9})\]", selector)
    pattern = indexed[1] if indexed else selector or "*"
    found = []
    is_name = pattern in root.entries and pattern.startswith((OVERRIDE, ZIP)) and not re.search(r"[*?\[]", pattern)
    for name in [pattern] if is_name else (name for name in groups if fnmatchcase(name, pattern)):
        group, span = root.entries[name], root.keys[name].span
        size = zip_size(name, group) if name.startswith(ZIP) else 0
        if indexed and int(indexed[2]) >= size:
            raise SelectorError(f"whose `{name}` " + (f"ends at index {size - 1}" if size else "is no zip"), span)
        indices = [int(indexed[2])] if indexed else range(size)
        found += [Variant(f"{name}[{index}]", merged(base, _slice(group, index)), span) for index in indices]
        found += [] if size else [Variant(name, merged(base, group) if group.entries else base, span)]
    if not found:
        raise SelectorError(f"which has no such variant{did_you_mean(pattern, groups)}", top)
    return found
