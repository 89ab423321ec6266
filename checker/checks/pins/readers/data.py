"""Pins in YAML and JSON: values under keys, and whatever commands and images the other scalars hold."""

from __future__ import annotations

import re
from collections.abc import Iterator

from checker.checks.pins.readers.mention import Mention, repository_name
from checker.checks.pins.readers.text import read_text, without_comments
from checker.checks.pins.tables import Tables
from checker.checks.pins.values import MAY_BE_PINNED, parse_value
from checker.core.image import REPOSITORY, Image
from checker.core.nodes import Node
from checker.core.source import Source
from checker.core.yaml import read_yaml

# The last resort of a workflow expression or a variable, as in `${{ inputs.ref || 'v1.2' }}` and `${TAG:-v1.2}`.
_FALLBACK = r"\$\{\{[^|]*\|\| *'(?P<expression>[^']+)' *\}\}|\$\{\w+:?-(?P<variable>[^}]+)\}"


def read_data(source: Source, tables: Tables) -> Iterator[Mention]:
    parsed = read_yaml(source)
    if parsed.broken:
        yield from _read_template(source)
    above: dict[Node, str] = {}  # the key that each node stands under
    for node in (node for document in parsed.documents for node in document.walk(tables.unread_keys.__contains__)):
        parent = above.get(node, "")
        above |= dict.fromkeys(node.items, parent)
        for key, child in node.entries.items():
            if key in tables.unread_keys and not (key == "name" and child.text and " " not in child.text):
                continue
            above[child] = key
            scalars = [item for item in child.items or (child,) if item.text and MAY_BE_PINNED.search(item.text)]
            if scalars:
                yield from _read_entry(source, key, scalars, (*_siblings(node, child, tables), parent))


def _siblings(mapping: Node, child: Node, tables: Tables) -> Iterator[str]:
    # A chart's `repository` serves many charts, so it names none of them.
    for key in ("name",) if mapping.path.endswith("Chart.yaml") else tables.naming_keys:
        sibling = mapping.entries.get(key)
        if sibling and sibling is not child and sibling.text and not re.search(r"[\s$]", sibling.text):
            yield sibling.text.partition("@")[0] if key == "uses" else sibling.text


def _read_entry(source: Source, key: str, scalars: list[Node], context: tuple[str, ...]) -> Iterator[Mention]:
    values = [parse_value(scalar.text or "") for scalar in scalars]
    kinds = [value.kind for value in values if value]
    for scalar, value in zip(scalars, values, strict=True):
        text = scalar.text or ""
        is_image = key.lower().endswith("tag") and re.fullmatch(REPOSITORY, context[0])
        if value is None and is_image and re.fullmatch(r"[\w.-]+", text):
            yield Mention("image", context[0], text, scalar.inside)
        elif value is None:
            yield from _read_scalar(source, key, scalar, context)
        elif kinds.count(value.kind) > 1:
            continue  # a list of the releases that are supported or tested
        elif is_image:
            yield Mention("image", context[0], text, scalar.inside)
        else:
            yield Mention("key", key, text, scalar.inside, tuple(map(repository_name, context)))


def _read_scalar(source: Source, key: str, scalar: Node, context: tuple[str, ...]) -> Iterator[Mention]:
    inner = scalar.embedded(source)
    if found := re.fullmatch(_FALLBACK, inner.text):
        group = found.lastgroup or ""
        if parse_value(found[group]):
            yield Mention(
                "key", key, found[group], inner.span(*found.span(group)), tuple(map(repository_name, context))
            )
            return
    if key == "image" and (image := Image.written(inner.text)) and inner.text == f"{image.name}:{image.tag}":
        yield Mention("image", image.name, image.tag, inner.span(len(image.name) + 1, len(inner.text)))
    else:
        yield from read_text(inner)


def _read_template(source: Source) -> Iterator[Mention]:
    """A file that is not YAML until it is rendered, or has a syntax error, still shows its pins line by line."""
    yield from read_text(source)
    entry = r"""(?m)^[ \t]*+(?:- +)?["']?([\w.-]+)["']?: +["']?([\w.+-]+)["']?,?[ \t\r]*$"""
    for found in re.finditer(entry, without_comments(source.text)):
        yield Mention("key", found[1], found[2], source.span(*found.span(2)))
