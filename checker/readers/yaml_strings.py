"""Launches in YAML whose format is not known: commands in strings, and arguments beside an engine's image."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from checker.core.facts import FileFacts, Launch, Setting, Word
from checker.core.nodes import Node
from checker.core.source import Embedded, Source
from checker.readers.containers import image_of
from checker.readers.documents import block_facts, fenced_blocks
from checker.readers.embedded import TEMPLATE, combined, command_facts, filled, split, variable
from checker.readers.snippets import only_launches, snippet_facts, with_named_releases
from checker.readers.starts import find_starts
from checker.repo.tree import Tree
from checker.shell.values import unknown

_ARGUMENTS = re.compile(
    r"(?i)(?:extra|additional|engine|server|custom|cli|vllm|sglang)[-_]?(?:arg(?:ument)?s|flags)|args"
)
_ENVIRONMENTS = ("env", "envs", "environment")


def read_strings(source: Source, documents: Sequence[Node], tree: Tree, found: Sequence[Launch]) -> FileFacts:
    """The launches besides those `found` by the readers of known formats. Each is an assumption."""
    starts = sorted(start.offset for start in find_starts(source, tree))
    read = sorted(span.start for launch in found for span in (launch.span, *(word.span for word in launch.argv)))

    def is_unread(node: Node) -> bool:
        return _holds_any(node, starts) and not _holds_any(node, read)

    parts: list[FileFacts] = []
    for root in (root for root in documents if _holds_any(root, starts)):
        for holder in root.walk():
            for node in (*holder.entries.values(), *holder.items):
                if node.text and is_unread(node):
                    parts += _of_string(source, node, tree, _environment(source, root) | _environment(source, holder))
            if is_unread(holder) and not holder.get("command") and (image := image_of(source, holder, tree)):
                parts += _of_values(source, holder, image, tree)
    facts = with_named_releases(combined(source.path, parts), source, tree)
    return facts._replace(launches=tuple(launch._replace(assumed=True) for launch in facts.launches))


def _holds_any(node: Node, offsets: Sequence[int]) -> bool:
    """The offsets are sorted."""
    return bisect_left(offsets, node.start) < bisect_left(offsets, node.end)


def _value(source: Source, node: Node) -> Word:
    return filled(node.embedded(source), TEMPLATE, lambda hole, span: variable(hole, span, {}))


def _environment(source: Source, holder: Node) -> dict[str, Setting]:
    return {
        name: Setting(name, _value(source, node), block.keys[name].inside)
        for block in filter(None, map(holder.get, _ENVIRONMENTS))
        for name, node in block.entries.items()
        if node.text and node.data is not None
    }


def _of_string(source: Source, node: Node, tree: Tree, env: dict[str, Setting]) -> Iterator[FileFacts]:
    text = node.embedded(source)
    if "```" in text.text:
        yield from block_facts(source, fenced_blocks(text), tree)
    elif "\\\n" in text.text:
        yield snippet_facts(text, tree, env)
    else:  # a tool that splits a command into words needs no backslash before the flags and JSON on further lines
        joined = re.sub(r"""\n(?=[ \t]*(?:--|'\{))""", " ", text.text)
        yield snippet_facts(Embedded(joined, text, 0, len(joined)), tree, env)


def _of_values(source: Source, holder: Node, image: Word, tree: Tree) -> Iterator[FileFacts]:
    """A chart gives the engine these arguments, after some of its own."""
    for mapping in holder.walk():
        for key, node in mapping.entries.items():
            if _ARGUMENTS.fullmatch(key) and (mapping is holder or image_of(source, mapping, tree) is None):
                words = [word for item in node.items or [node] if item.text for word in _words(source, item, node)]
                if words and words[0].text.startswith("-"):
                    given = [unknown("chart", mapping.keys[key].span), *words]
                    env = _environment(source, holder)
                    yield only_launches(command_facts(given, mapping.keys[key].span, tree, env, image, False))


def _words(source: Source, item: Node, arguments: Node) -> list[Word]:
    value = _value(source, item)
    return split(value) if item is arguments else [value]
