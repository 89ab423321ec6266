"""Python text without the functions, classes and imports that a reader has no use for, since libcst is slow."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

# Strings and comments are matched so that the lines inside them are passed over.
_LINE_OF_CODE = re.compile(
    r'''"""(?s:[^"\\]|\\.|"(?!""))*"""|"(?:[^"\\\n]|\\\r?\n|\\.)*"'''
    r"""|'''(?s:[^'\\]|\\.|'(?!''))*'''|'(?:[^'\\\n]|\\\r?\n|\\.)*'"""
    r"|#.*|\n(?P<indent>[ \t]*)(?=[^\s#)\]}])(?:(?:async )?(?P<keyword>def|class|import|from) )?"
)
_EMPTY_FUNCTION = "def _():0"  # a decorator may stand above it


def abridged(text: str, matters: Callable[[str], object]) -> str:
    """Each of those whose text does not matter becomes an empty statement. All else keeps its place."""
    parts, kept = [], 0
    for keyword, start, end in _definitions(text):
        written, empty = text[start:end], _EMPTY_FUNCTION if keyword in ("def", "class") else "0"
        if not matters(written) and len(written) >= len(empty):
            written = empty.ljust(len(written), "#")  # a comment is parsed faster than blanks
        elif keyword == "class":
            written = abridged(written, matters)
        parts += [text[kept:start], written]
        kept = end
    return "".join([*parts, text[kept:]])


def _definitions(text: str) -> Iterator[tuple[str, int, int]]:
    """The keyword, start and end of the outermost ones after the first line, going by their indentation."""
    opening = None
    for line in _LINE_OF_CODE.finditer(text):
        if line["indent"] is None:
            continue
        if opening and len(line["indent"]) <= len(opening["indent"]):
            yield opening["keyword"], opening.end("indent"), line.start()
            opening = None
        if opening is None and line["keyword"]:
            opening = line
    if opening:
        yield opening["keyword"], opening.end("indent"), len(text)
