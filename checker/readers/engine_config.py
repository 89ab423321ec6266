"""Engine options that are written as a YAML mapping, in a recipe or in a `--config` file."""

from __future__ import annotations

import json
import posixpath
from collections.abc import Iterator, Mapping
from functools import cache

from checker.core.facts import Argument, Launch, Word
from checker.core.nodes import Map, Node, Scalar, Seq
from checker.core.source import Source, Span, Text
from checker.core.yaml import read_yaml
from checker.engines.engine import engine_named
from checker.engines.parsed import parsed
from checker.repo.tree import Tree
from checker.shell.syntax.texts import HOLE, Spliced
from checker.shell.values import computed, pieces_of


def flattened(mapping: Node, prefix: str = "--") -> Iterator[Word]:
    """A nested mapping as `--a.b=value`, so that two of them can be compared like command lines."""
    for name, node in sorted(mapping.entries.items()):
        if node.entries:
            yield from flattened(node, f"{prefix}{name}.")
        else:
            data = node.data
            value = data if type(data) is str else str(data).lower() if type(data) in (int, bool) else json.dumps(data)
            text = f"{prefix}{name}={value}"
            span = mapping.keys[name].inside
            yield (
                Word(text.replace(HOLE, "<?value>"), span, False, literal=False)
                if HOLE in text
                else computed(text, span)
            )


def with_config_file(launch: Launch, path: str, script: str, tree: Tree, written: Mapping[str, Word]) -> Launch:
    """The keys of the file become `arguments`. It is sought among the `written` files, then beside the script."""
    root = _read(path, script, tree, written)
    if root is None:
        return launch
    arguments = tuple(Argument(f"--{name}", root.keys[name], node) for name, node in root.entries.items())
    settings = flattened(root) if engine_named(launch.engine, tree).nested else ()
    launch = launch._replace(argv=(*launch.argv, *settings), arguments=arguments)
    return launch._replace(role=parsed(launch, tree).role)


def _read(path: str, script: str, tree: Tree, written: Mapping[str, Word]) -> Node | None:
    if path in written:
        return _read_written(pieces_of(written[path]), written[path].span)
    candidates = (posixpath.join(posixpath.dirname(script), path), path.removeprefix("/workspace/"))
    source = next(filter(None, map(tree.find, candidates)), None)
    root = read_yaml(source).root if source else None
    return root if root and root.entries else None


@cache
def _read_written(pieces: tuple[Word, ...], span: Span) -> Node | None:
    text = Spliced(pieces, span)
    root = read_yaml(Source(text.path, text.text)).root
    return placed(root, text) if root and root.entries else None


def placed(node: Node, text: Text) -> Node:
    """A node of text that a script built, at the place where the script has it."""
    span = text.span(node.start, node.end)
    path, start, end = span.path, span.start, span.end
    if type(node) is Map:
        entries, keys = (
            {name: placed(inner, text) for name, inner in part.items()} for part in (node.entries, node.keys)
        )
        return Map(path, start, end, entries=entries, keys=keys)
    if type(node) is Seq:
        return Seq(path, start, end, items=[placed(item, text) for item in node.items])
    return Scalar(path, start, end, node.text or "", node.style)
