"""Python text without the functions that a reader has no use for, since libcst's time grows with the text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

# Strings and comments are matched so that the lines inside them are passed over.
_LINE_OF_CODE = re.compile(
    r'''"""(?s:[^"\\]|\\.|"(?!""))*"""|"(?:[^"\\\n]|\\\r?\n|\\.)*"'''
    r"""|'''(?s:[^'\\]|\\.|'(?!''))*'''|'(?:[^'\\\n]|\\\r?\n|\\.)*'"""
    r"|#.*|\n(?P<indent>[ \t]*)(?=[^\s#)\]}])(?P<function>(?:async )?def )?"
)
_EMPTY_FUNCTION = "def _():0"


def abridged(text: str, matters: Callable[[str], object]) -> str:
    """Each function that does not matter becomes an empty one. All else keeps its place."""
    parts, kept = [], 0
    for start, end in _functions(text):
        if not matters(text[start:end]) and end - start >= len(_EMPTY_FUNCTION):
            parts += [text[kept:start], _EMPTY_FUNCTION.ljust(end - start)]
            kept = end
    return "".join([*parts, text[kept:]])


def _functions(text: str) -> Iterator[tuple[int, int]]:
    """Where the outermost functions and methods start and end, going by their indentation."""
    start, indent = None, 0
    for line in _LINE_OF_CODE.finditer(text):
        if line["indent"] is None:
            continue
        if start is not None and len(line["indent"]) <= indent:
            yield start, line.start()
            start = None
        if start is None and line["function"]:
            start, indent = line.start("function"), len(line["indent"])
    if start is not None:
        yield start, len(text)
