"""Texts that are parsed in place of the one that was written."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

from checker.core.facts import Word
from checker.core.source import Span, Text
from checker.shell.values import cut, join

# Stands for an unknown piece, since the parser would read `<?NAME>` as two redirections.
HOLE = "\ue000"
_LINES, _WORDS = r"\s+|\S(?:.*\S)?", r"\s+|\S+"


class Without:
    """A text less some single characters: the carriage returns of CRLF, or the escapes inside backquotes."""

    def __init__(self, outer: Text, start: int, end: int, dropped: str = "") -> None:
        raw = outer.text[start:end]
        self.path = outer.path
        self.gaps = [gap.start() - number for number, gap in enumerate(re.finditer(dropped, raw) if dropped else ())]
        self.text = re.sub(dropped, r"\1", raw) if self.gaps else raw
        self._outer = outer
        self._start = start

    def _outside(self, start: int, end: int) -> tuple[int, int]:
        first = self._start + start + bisect_right(self.gaps, start)
        return first, max(first, self._start + end + bisect_left(self.gaps, end))

    def span(self, start: int, end: int) -> Span:
        return self._outer.span(*self._outside(start, end))

    def value(self, start: int, end: int) -> Word:
        edges = [start, *self.gaps[bisect_right(self.gaps, start) : bisect_left(self.gaps, end)], end]
        return join([value_at(self._outer, *self._outside(*pair)) for pair in pairwise(edges)])


class Spliced:
    """A script that another script builds, for `eval` or `bash -c`, out of pieces written in many places."""

    def __init__(self, pieces: Sequence[Word], span: Span) -> None:
        self._pieces = [piece for piece in pieces if piece.text] or [Word("", span)]
        texts = [piece.text if piece.known else HOLE for piece in self._pieces]
        self._starts = [0, *accumulate(map(len, texts))][:-1]
        self._whole = span
        self.path = span.path
        self.text = "".join(texts)

    def _cuts(self, first: int, start: int, end: int) -> list[Word]:
        found = []
        for index in range(first, max(bisect_left(self._starts, end), first + 1)):
            piece, offset = self._pieces[index], self._starts[index]
            stop = min(end - offset, len(piece.text))
            found.append(cut(piece, min(max(start - offset, 0), stop), stop) if piece.known else piece)
        return found

    def _place(self, start: int, end: int) -> Span:
        """The place where a range of at most one character was written."""
        index = bisect_right(self._starts, start) - 1
        piece = self._pieces[index]
        path, first, last = piece.span.path, piece.span.start, piece.span.end
        if not (piece.known and piece.literal) or last - first != len(piece.text):
            return piece.span
        shift = first - self._starts[index]
        return Span(path, min(start + shift, last), min(end + shift, last))

    def span(self, start: int, end: int) -> Span:
        index = bisect_right(self._starts, start) - 1
        piece, offset = self._pieces[index], self._starts[index]
        path, begins, ends = piece.span.path, piece.span.start, piece.span.end
        if (
            path == self.path
            and piece.known
            and piece.literal
            and start < end <= offset + ends - begins
            and ends - begins == len(piece.text)
        ):
            return Span(path, begins + start - offset, begins + end - offset)
        first, last = self._place(start, min(start + 1, end)), self._place(max(start, end - 1), end)
        if first.path != self.path:
            return self._whole
        return Span(first.path, first.start, max(first.end, last.end)) if last.path == first.path else first

    def value(self, start: int, end: int) -> Word:
        if start == end:
            return Word("", self.span(start, end))
        first = bisect_right(self._starts, start) - 1
        piece, offset = self._pieces[first], self._starts[first]
        if piece.known and end - offset <= len(piece.text):
            return cut(piece, start - offset, end - offset)
        cuts = self._cuts(first, start, end)
        if len(cuts) == 1:
            return cuts[0]
        return join(cuts, self.span(start, end) if cuts[0].span.path == self.path else None)


def value_at(text: Text, start: int, end: int) -> Word:
    """Characters of a text as a value, every word of which can be traced to its place."""
    if isinstance(text, Without | Spliced):
        return text.value(start, end)
    raw, span = text.text[start:end], text.span(start, end)
    if span.end - span.start == len(raw) or not raw:
        return Word(raw, span)
    return join(list(_runs(text, start, end, _LINES)), span)


def _runs(text: Text, start: int, end: int, pattern: str) -> Iterator[Word]:
    """Each match of a pattern as a word with its place. One that is written differently is split into its words."""
    for run in re.compile(pattern).finditer(text.text, start, end):
        span = text.span(*run.span())
        if span.end - span.start == len(run[0]) or pattern == _WORDS or run[0].isspace():
            yield Word(run[0], span)
        else:
            yield from _runs(text, run.start(), run.end(), _WORDS)
