"""Values of the evaluator. Each is a `Word`; those built from several remember their pieces, and so their places."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, product
from math import prod
from typing import Any, Self

from msgspec.structs import replace

from checker.core.budget import spend
from checker.core.errors import LimitError
from checker.core.facts import Word
from checker.core.source import Span
from checker.core.structs import parts_of
from checker.shell import limits

NOWHERE = Span("")
NOTHING = Word("", NOWHERE)
UNKNOWN_PART = re.compile(r"<\?[^>]*>")  # as `unknown` writes it


def plain(value: Word) -> Word:
    """The value as a plain Word, without the record of how it was built."""
    return Word(*parts_of(value)[: len(Word.__struct_fields__)])


class _Built(Word):
    """A value that records how it was built. Comparisons ignore the record, and an edited copy drops it."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Word) and plain(self) == plain(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(plain(self))

    def _replace(self, **changes: Any) -> Self:
        return type(self)(*parts_of(plain(self)._replace(**changes)))


class Joined(_Built):
    """Pieces written one after another. None of them is itself Joined."""

    pieces: tuple[Word, ...] = ()


class OneOf(_Built):
    """A value that differs between the branches of a condition that cannot be decided."""

    options: tuple[Word, ...] = ()


class ScriptPath(_Built):
    """A path worked out from the script's own, which means the same file wherever the script is run from."""


def computed(text: str, span: Span, assumed: bool = False) -> Word:
    return Word(text, span, True, assumed, False, (), False)


def script_path(text: str, span: Span) -> Word:
    return ScriptPath(text, span, literal=False)


def unknown(name: str, span: Span) -> Word:
    return Word(f"<?{name}>", span, False, False, False, (), False)


@lru_cache(maxsize=1024)
def label(text: str) -> str:
    """Text made fit to stand inside `<?...>`."""
    return re.sub(r"<\?|[<>\s]", "", text)[:60]


def pieces_of(value: Word) -> tuple[Word, ...]:
    return (value.pieces or (value,)) if type(value) is Joined else (value,)


def join(values: Sequence[Word], span: Span | None = None) -> Word:
    """One value after another. Without a `span`, the result is placed where its first characters were written."""
    if len(values) == 1:
        return values[0]
    pieces: list[Word] = []
    text, known, assumed, literal = "", True, False, True
    for value in values:
        if value.assumed:
            assumed = True
        if not value.literal:
            literal = False
        if more := value.text:
            text += more
            if not value.known:
                known = False
            if type(value) is Joined and value.pieces:
                pieces += value.pieces
            else:
                pieces.append(value)
            if len(text) > limits.VALUE_CHARACTERS or len(pieces) > limits.WORDS:
                raise too_long()
    if not pieces:
        return Word("", span or (values[0].span if values else NOWHERE), True, assumed, False, (), literal)
    if len(pieces) == 1 and span is None:
        return assume(pieces[0]) if assumed else pieces[0]
    choices = () if known else _combinations(pieces)
    return Joined(text, span or pieces[0].span, known, assumed, False, choices, literal, pieces=tuple(pieces))


def too_long() -> LimitError:
    return LimitError(f"a value grows past {limits.VALUE_CHARACTERS:,} characters or {limits.WORDS:,} pieces")


def texts_of(value: Word) -> tuple[str, ...]:
    """Every text that a value can have, or nothing if they are not known."""
    return (value.text,) if value.known else value.choices


def _combinations(pieces: Sequence[Word]) -> tuple[str, ...]:
    count = 1
    for piece in pieces:
        if not piece.known:
            count *= len(piece.choices)
            if not 0 < count <= limits.CHOICES:
                return ()
    return tuple(dict.fromkeys(map("".join, product(*map(texts_of, pieces)))))


def assume(value: Word) -> Word:
    if value.assumed:
        return value
    if type(value) is Joined:
        return replace(value, assumed=True, pieces=tuple(map(assume, value.pieces)))
    if type(value) is OneOf:
        return replace(value, assumed=True, options=tuple(map(assume, value.options)))
    return replace(value, assumed=True)


def perhaps(value: Word) -> Word:
    return value if value.maybe else replace(value, maybe=True)


def one_of(name: str, values: Iterable[Word]) -> Word:
    distinct: dict[tuple[str, tuple[str, ...]], Word] = {}
    for value in values:
        for option in (value.options or (value,)) if type(value) is OneOf else (value,):
            distinct.setdefault((option.text, option.choices), option)
    options = tuple(distinct.values())
    if len(options) == 1:
        return options[0]
    span, assumed, complete = None, False, True
    texts: list[str] = []
    for option in options:
        if span is None and option.text:
            span = option.span
        if option.assumed:
            assumed = True
        if option.known:
            texts.append(option.text)
        elif option.choices:
            texts += option.choices
        else:
            complete = False
    span = span or options[0].span
    if len(options) > limits.VARIANTS * 4:
        return unknown(name, span)
    choices = tuple(dict.fromkeys(texts)) if complete else ()
    choices = choices if len(choices) <= limits.CHOICES else ()
    return OneOf(f"<?{name}>", span, False, assumed, False, choices, False, options=options)


def cut(piece: Word, start: int, end: int) -> Word:
    """Characters of a known piece, at their own place if the piece was written as it reads."""
    text, span = piece.text, piece.span
    if end - start == len(text):
        return piece
    if piece.literal and span.end - span.start == len(text):
        span = Span(span.path, span.start + start, span.start + end)
    return type(piece)(text[start:end], span, True, piece.assumed, False, (), piece.literal)


def portion(value: Word, start: int, end: int | None = None) -> Word:
    """Characters of any value. An unknown piece is kept or dropped whole."""
    pieces = pieces_of(value)
    if len(pieces) > 8:
        spend(len(pieces) // 4)
    return _portion(value, pieces, 0, start, len(value.text) if end is None else end)


def portions_of(value: Word) -> Callable[[int, int], Word]:
    """Like `portion`, for a value that is cut many times."""
    pieces = pieces_of(value)
    starts = [0, *accumulate(len(piece.text) for piece in pieces)]

    def between(start: int, end: int) -> Word:
        first = bisect_right(starts, start) - 1
        return _portion(value, pieces[first : bisect_left(starts, end)], starts[first], start, end)

    return between


def _portion(value: Word, pieces: Sequence[Word], offset: int, start: int, end: int) -> Word:
    """`pieces` are some of the value's, from `offset` on."""
    kept = []
    for piece in pieces:
        size = len(piece.text)
        if offset < end and offset + size > start:
            first, last = max(start - offset, 0), min(end - offset, size)
            if piece.known:
                kept.append(cut(piece, first, last))
            elif type(piece) is Word and not (piece.text.startswith("<?") and piece.text.find(">") == size - 1):
                text = piece.text[first:last]  # made by another reader, which keeps no pieces
                kept.append(piece._replace(text=text, known="<?" not in text, choices=()))
            else:
                kept.append(piece)
        offset += size
    if not kept:
        return Word("", Span(value.span.path, value.span.end, value.span.end), assumed=value.assumed)
    return assume(join(kept)) if value.assumed else join(kept)


def lift(name: str, span: Span, compute: Callable[..., str | None], *values: Word) -> Word:
    """Applies `compute` to each text that the values can have. `compute` gives None when it cannot tell."""
    texts = [texts_of(value) for value in values]
    if not 0 < prod(map(len, texts)) <= limits.CHOICES:
        return unknown(name, span)
    assumed = any(value.assumed for value in values)
    results = []
    for arguments in product(*texts):
        text = compute(*arguments)
        if text is None:
            return unknown(name, span)
        if len(text) > limits.VALUE_CHARACTERS:
            raise too_long()
        results.append(computed(text, span, assumed))
    return results[0] if len(results) == 1 else one_of(name, results)


def is_empty(value: Word) -> bool | None:
    if value.known:
        return not value.text
    if type(value) is OneOf:
        verdicts = {is_empty(option) for option in value.options}
        return verdicts.pop() if len(verdicts) == 1 else None
    if type(value) is Joined and any(is_empty(piece) is False for piece in value.pieces):
        return False
    return None


def without_final_newlines(value: Word) -> Word:
    if type(value) is OneOf and value.options:
        return one_of(value.text[2:-1], map(without_final_newlines, value.options))
    pieces = list(pieces_of(value))
    while pieces and pieces[-1].known and not pieces[-1].text.strip("\n"):
        pieces.pop()
    if pieces and pieces[-1].known:
        pieces[-1] = cut(pieces[-1], 0, len(pieces[-1].text.rstrip("\n")))
    elif pieces and type(pieces[-1]) is OneOf:
        pieces[-1] = without_final_newlines(pieces[-1])
    result = join(pieces) if pieces else computed("", value.span)
    return assume(result) if value.assumed else result


def variants(value: Word) -> list[list[Word]]:
    """Readings of a value with no choice left in them. Together they hold each option once, not each combination."""
    if type(value) is OneOf and value.options:
        return [reading for option in value.options for reading in variants(option)][: limits.VARIANTS]
    if value.known or type(value) is not Joined or not value.pieces:
        return [list(pieces_of(value))]
    columns = [variants(piece) for piece in value.pieces]
    return [
        [piece for column in columns for piece in column[min(number, len(column) - 1)]]
        for number in range(max(map(len, columns)))
    ]
