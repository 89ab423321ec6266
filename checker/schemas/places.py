"""Judges a YAML document by a schema, and finds where each misfit was written."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from checker.readers.nodes import Map, Node, Seq
from checker.schemas.keywords import Slice
from checker.source import Source, Span
from checker.structs import Struct

if TYPE_CHECKING:
    from checker.schemas.compiled import Schema
    from checker.schemas.misfits import Misfit


class Placed(Struct):
    misfit: Misfit
    span: Span
    message: str


def judge(source: Source, root: Node, schema: Schema, keys: Collection[str] | None = None) -> list[Placed]:
    """With `keys`, only those entries of the document's top mapping are judged."""
    return source.memo(_judge, root, schema, None if keys is None else frozenset(keys))


def _judge(source: Source, root: Node, schema: Schema, keys: frozenset[str] | None) -> list[Placed]:
    schema = schema.for_file(lambda key: key in source.text and any(key in node.entries for node in root.mappings()))
    if keys is None or not isinstance(root, Map):
        misfits = schema.misfits(root.data)
    else:
        part = {key: node.data for key, node in root.entries.items() if key in keys}
        misfits = [misfit for misfit in schema.misfits(part) if misfit.path]
    return [_placed(source, root, misfit) for misfit in misfits]


def _placed(source: Source, root: Node, misfit: Misfit) -> Placed:
    *_, (key, node) = _descend(root, misfit)
    if key and (misfit.at_key or node.start == node.end):
        return Placed(misfit, key.span, misfit.message)
    if node.text is None:
        line_end = source.text.find("\n", node.start, node.end)
        end = node.end if line_end < 0 else node.start + len(source.text[node.start : line_end].rstrip())
        return Placed(misfit, source.span(node.start, end), misfit.message + _about_block(node, misfit))
    return Placed(misfit, node.span, misfit.message + _about_scalar(node, misfit))


def _descend(root: Node, misfit: Misfit) -> Iterator[tuple[Node | None, Node]]:
    """Each node on the way to a misfit, with its key."""
    node, position = root, None
    yield None, node
    for step in misfit.path:
        if isinstance(step, Slice):
            position = step.position
            continue
        key, node = (node.keys[step], node.entries[step]) if isinstance(step, str) else (None, node.items[step])
        if position is not None and isinstance(node, Seq):
            node, position = node.items[position], None
        yield key, node


def _about_block(node: Node, misfit: Misfit) -> str:
    return "; quote it, since `: ` starts a mapping" if misfit.wants == "string" and len(node.entries) == 1 else ""


def _about_scalar(node: Node, misfit: Misfit) -> str:
    """Why a value that looks right has the wrong type."""
    if misfit.wants == "string" and node.data is not None:
        return f'; write it in quotes, as "{node.text}"'
    if misfit.wants in ("integer", "number", "boolean") and node.style in ("'", '"'):
        return "; the quotes make it text"
    return ""
