"""The launches that documents show in their code blocks: Markdown, MDX, reStructuredText and notebooks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate
from textwrap import dedent
from typing import TYPE_CHECKING, NamedTuple

from yaml import YAMLError

from checker.core.errors import LimitError
from checker.core.facts import FileFacts
from checker.core.nodes import Node
from checker.core.source import Embedded, Source, Text
from checker.core.yaml import read_yaml
from checker.core.yaml_events import compose
from checker.readers.containers import read_containers
from checker.readers.embedded import combined
from checker.readers.pieces import Part
from checker.readers.snippets import mentions_engine, only_launches, snippet_facts, with_named_releases
from checker.repo.tree import Tree

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_SHELLS = re.compile(r"(?:ba|z)?sh|shell(?:[-_]?\w+)?|console|terminal|commandline|te?xt|plaintext|none|")
_RST_BLOCK = re.compile(
    r"(?m)^(?P<indent> *)(?! )(?:\.\. +(?:code-block|code|sourcecode):: *(?P<language>\S*)|(?!\.\. ).*::) *\r?\n"
    r"(?:(?P=indent) +:[\w-]+:.*\n)*(?P<code>(?:[ \t\r]*\n|(?P=indent)[ \t]+\S.*\n?)+)"
)
# A notebook's line for the shell, or a string that it gives to a program.
_IN_CELL = re.compile(r'''(?m)^[ \t]*(?:!|%sx )(?P<line>(?:.*\\\n)*.*)|"""(?P<string>(?s:.*?))"""''')


class Block(NamedTuple):
    language: str
    code: Text


def read_markdown(source: Source, tree: Tree, _standalone: bool) -> FileFacts:
    return _document_facts(source, fenced_blocks(source), tree)


def read_rst(source: Source, tree: Tree, _standalone: bool) -> FileFacts:
    blocks = (
        Block(block["language"] or "", Embedded(dedent(block["code"]), source, *block.span("code")))
        for block in _RST_BLOCK.finditer(source.text)
    )
    return _document_facts(source, blocks, tree)


def read_notebook(source: Source, tree: Tree, _standalone: bool) -> FileFacts:
    return _document_facts(source, _notebook_blocks(source), tree)


@cache
def _markdown() -> MarkdownIt:
    """With HTML and indented code off, a fence inside a JSX tag or an admonition is still a fence."""
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["html_block", "code", "inline", "text_join"])


def fenced_blocks(text: Text) -> Iterator[Block]:
    starts = [0, *accumulate(len(line) for line in re.findall(r"[^\r\n]*(?:\r\n?|\n|\Z)", text.text))]
    for token in _markdown().parse(text.text):
        if token.type == "fence" and token.map:
            language = re.sub(r"^\W*(?:code-block\}\s*)?", "", token.info)
            code = Embedded(token.content, text, starts[token.map[0] + 1], starts[token.map[1]])
            yield Block(re.split(r"[^\w-]", language)[0], code)


def _notebook_blocks(source: Source) -> Iterator[Block]:
    root = read_yaml(source).root
    for cell in cells.items if root and (cells := root.get("cells")) else ():
        if written := cell.get("source"):
            lines = "".join(line.text or "" for line in written.items or [written])
            code = Embedded(lines, source, written.start, written.end)
            if cell.value("cell_type") == "markdown":
                yield from fenced_blocks(code)
            elif magic := re.match(r"\s*%%(?:bash|sh|script +(?:ba)?sh)\b.*", lines):
                yield Block("bash", Part(code, magic.end()))
            else:
                for found in _IN_CELL.finditer(lines):
                    yield Block("bash", Part(code, *found.span(found.lastgroup or 0)))


def _document_facts(source: Source, blocks: Iterable[Block], tree: Tree) -> FileFacts:
    return with_named_releases(combined(source.path, block_facts(source, blocks, tree)), source, tree)


def block_facts(source: Source, blocks: Iterable[Block], tree: Tree) -> Iterator[FileFacts]:
    shown = Source(source.path, source.text)  # not the file itself, which a kustomization may build
    for language, code in blocks:
        if _SHELLS.fullmatch(language.lower()):
            yield snippet_facts(code, tree)
        elif language.lower() in ("yaml", "yml") and mentions_engine(code.text, tree):
            yield from map(only_launches, read_containers(shown, _documents(source, code), tree))


def _documents(source: Source, code: Text) -> list[Node]:
    """Those of a block of YAML, read from the file's own text so that they keep their place. A broken one has none."""
    span = code.span(0, len(code.text))
    start = source.text.rfind("\n", 0, span.start) + 1
    try:
        return [document.node for document in compose(source.path, source.text[start : span.end], start).documents]
    except (YAMLError, UnicodeEncodeError, LimitError):
        return []
