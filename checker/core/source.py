"""Decoded file text, and places in it."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cached_property, lru_cache
from itertools import accumulate, takewhile
from typing import NamedTuple, Protocol

import webencodings

from checker.core.blocks import Block, as_blocks
from checker.core.errors import UnreadableError
from checker.core.structs import Struct

_BLANKS, _TOKEN = re.compile(r"\s*"), re.compile(r"\w+|\S")
_REACH = 400  # characters that unquoting may drop between two tokens
_NESTED = re.compile(r"\n {12,100}[\w.-]+:\r?\n +[\w.-]+:\s")
_LONG, _LONG_YAML = 100_000, 20_000  # characters; blocks save more in YAML, where each is parsed once


class Span(Struct, gc=False):
    """Characters `start` to `end` of a file's decoded text. `Span(path)` is the file as a whole."""

    path: str
    start: int = 0
    end: int = 0

    def starts_in(self, other: Span) -> bool:
        return self.path == other.path and other.start <= self.start < other.end


class Place(NamedTuple):
    """A span as people read it. Lines and columns start at 1, and the end column is past the last character."""

    path: str
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1
    text: str = ""  # the first line, whole


class Edit(NamedTuple):
    """Replace a span with new text."""

    span: Span
    text: str


class Text(Protocol):
    """Text that knows where it was written: a whole file, or a script inside another file."""

    path: str
    text: str

    def span(self, start: int, end: int) -> Span: ...

    def __hash__(self) -> int: ...


class Source:
    """One file. `text` has no byte order mark and keeps its line ends, so `encode(text)` gives the bytes back."""

    block: Block | None = None  # the whole text, if it is held as blocks

    def __init__(self, path: str, text: str, encoding: str = "utf-8", bom: bytes = b"") -> None:
        self.path = path
        self.text = text
        self.encoding = encoding
        self.bom = bom

    @staticmethod
    def compact(path: str, text: str, encoding: str = "utf-8", bom: bytes = b"") -> Source:
        """A source that is held as blocks if it is long and deeply nested, since it then mostly repeats others."""
        if len(text) > (_LONG_YAML if path.endswith((".yaml", ".yml")) else _LONG) and _NESTED.search(text):
            return _Repetitive(path, as_blocks(text), encoding, bom)
        return Source(path, text, encoding, bom)

    @staticmethod
    def decode(path: str, data: bytes) -> Source:
        """Bytes that are not UTF-8 survive as lone surrogates, since a shell accepts them in a comment."""
        try:
            text, found = webencodings.decode(data, "utf-8", errors="surrogateescape")
        except UnicodeDecodeError as error:
            raise UnreadableError(f"the file starts like {error.encoding} but is not: {error.reason}") from error
        encoding = found.codec_info.name
        bom = "\ufeff".encode(encoding)
        return Source.compact(path, text, encoding, bom if data.startswith(bom) else b"")

    @property
    def searchable(self) -> str:
        """A text to ask whether any line holds something. It may lack repeated lines, their order and indentation."""
        return self.text

    def holds(self, *needles: str) -> bool:
        """Whether the text has any of some strings."""
        return any(map(self.text.__contains__, needles))

    def opening(self, size: int) -> str:
        """The first characters of the text."""
        return self.text[:size]

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.encoding, "surrogateescape")

    def span(self, start: int, end: int) -> Span:
        return Span(self.path, start, end)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate([len(line) + 1 for line in self.text.split("\n")[:-1]])]

    @property
    def newline(self) -> str:
        return "\r\n" if "\r\n" in self.text else "\n"

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    def place(self, span: Span) -> Place:
        start = min(span.start, len(self.text))
        line, column = self.position(start)
        end = self.position(min(max(span.end, start), len(self.text)))
        return Place(span.path, line, column, *end, self.line(line))

    def line(self, number: int) -> str:
        start = self.line_starts[number - 1]
        end = self.text.find("\n", start)
        return self.text[start : None if end < 0 else end].rstrip("\r")


class _Repetitive(Source):
    """A long file whose text is put together when it is asked for, since its blocks take far less room."""

    block: Block

    def __init__(self, path: str, block: Block, encoding: str, bom: bytes) -> None:
        self.path = path
        self.block = block
        self.encoding = encoding
        self.bom = bom

    @property
    def text(self) -> str:  # type: ignore[override]
        return _text_of(self.block)

    @cached_property
    def searchable(self) -> str:
        return "\n".join(set().union(*(block.own_lines for block in self.block.distinct())))

    def holds(self, *needles: str) -> bool:
        return any(map(self._holds, needles))

    def opening(self, size: int) -> str:
        runs = takewhile(lambda placed: placed[0] < size, self.block.runs_with(bool))
        return "".join(run for _, run in runs)[:size]

    def _holds(self, needle: str) -> bool:
        lines = [line.strip() for line in needle.split("\n")]
        if not all(line in self.searchable for line in lines):
            return False
        if len(lines) > 1:
            return needle in self.text
        return lines == [needle] or any(needle in run for block in self.block.distinct() for run in block.own)


@lru_cache(maxsize=2)
def _text_of(block: Block) -> str:
    return block.text


class Embedded:
    """Text that was unquoted or unindented out of part of another text, such as a script in a YAML scalar."""

    def __init__(self, text: str, outer: Text, start: int, end: int) -> None:
        self.path = outer.path
        self.text = text
        self._outer = outer
        self._start = start
        self._end = end

    @cached_property
    def _anchors(self) -> tuple[list[int], list[int]]:
        """Offsets of tokens, and what to add to each for the outer text. Unquoting keeps the order of characters."""
        inner, shifts = [0], [self._start]
        cursor, raw = self._start, self._outer.text
        for line in re.finditer(r"\S[^\n]*", self.text):
            gap = _BLANKS.match(raw, cursor, self._end)
            if gap and gap.end() - cursor < _REACH and raw.startswith(line[0], gap.end(), self._end):
                inner.append(line.start())
                shifts.append(gap.end() - line.start())
                cursor = gap.end() + len(line[0].rstrip())
                continue
            for token in _TOKEN.finditer(self.text, *line.span()):
                found = raw.find(token[0], cursor, min(self._end, cursor + len(token[0]) + _REACH))
                if found >= 0:
                    inner.append(token.start())
                    shifts.append(found - token.start())
                    cursor = found + len(token[0])
        return inner, shifts

    def span(self, start: int, end: int) -> Span:
        inner, shifts = self._anchors
        first = start + shifts[bisect_right(inner, start) - 1]
        last = end + shifts[bisect_right(inner, end - 1) - 1] if end > start else first
        return self._outer.span(min(first, self._end), min(last, self._end))
