"""Text put together from pieces of other texts, each of which keeps its place."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable
from itertools import accumulate

from checker.core.source import Source, Span, Text

Piece = tuple[str, Span]  # text that is not as long as its span stands for the whole span


class Joined:
    def __init__(self, path: str, pieces: Iterable[Piece]) -> None:
        self.path = path
        self._pieces = [piece for piece in pieces if piece[0]] or [("", Span(path))]
        self._starts = [0, *accumulate(len(text) for text, _ in self._pieces[:-1])]
        self.text = "".join(text for text, _ in self._pieces)

    def _character(self, offset: int) -> Span:
        index = bisect_right(self._starts, offset) - 1
        text, span = self._pieces[index]
        if len(text) != span.end - span.start:
            return span
        start = min(span.start + offset - self._starts[index], span.end)
        return Span(span.path, start, min(start + 1, span.end))

    def span(self, start: int, end: int) -> Span:
        first = self._character(start)
        if end <= start:
            return Span(first.path, first.start, first.start)
        last = self._character(end - 1)
        if last.path != first.path or last.end <= first.start:  # it ends in a piece that was written elsewhere
            last = self._pieces[bisect_right(self._starts, start) - 1][1]
        return Span(first.path, first.start, last.end)


def piece(text: Text, start: int, end: int) -> Piece:
    return text.text[start:end], text.span(start, end)


def thinned(source: Source, test: Callable[[str], object]) -> Text:
    """A file without the blocks in which no line passes a test, if it is held as blocks. The answers are cached."""
    if source.block is None:
        return source
    return Joined(source.path, ((run, source.span(at, at + len(run))) for at, run in source.block.runs_with(test)))


class Part:
    """A stretch of another text."""

    def __init__(self, outer: Text, start: int, end: int | None = None) -> None:
        self.path = outer.path
        self.text = outer.text[start:end]
        self._outer = outer
        self._start = start

    def span(self, start: int, end: int) -> Span:
        return self._outer.span(self._start + start, self._start + end)
