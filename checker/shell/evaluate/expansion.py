"""From written words to the arguments that a command gets."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache, partial, reduce
from itertools import pairwise

from checker.core.budget import spend
from checker.core.errors import LimitError
from checker.core.facts import Word
from checker.shell import limits
from checker.shell.evaluate import patterns
from checker.shell.evaluate.machine import BLANKS, Shell
from checker.shell.evaluate.parameters import is_all, value_of
from checker.shell.evaluate.state import UNMODELLED, UNSET, Array, merge_words
from checker.shell.syntax.tree import Arithmetic, Literal, Parameter, Part, Substitution, Template, Token
from checker.shell.values import (
    NOTHING,
    OneOf,
    assume,
    computed,
    cut,
    join,
    lift,
    perhaps,
    pieces_of,
    plain,
    portion,
    unknown,
    without_final_newlines,
)

_UNBROKEN = re.compile(r"[^ \t\n]+").fullmatch
_WILD = re.compile(r"[*?]|\[.+\]").search
# A value with whether it is quoted, or None between the items of "$@".
Chunk = tuple[Word, bool] | None


@lru_cache(maxsize=64)
def separators(ifs: str) -> re.Pattern[str]:
    """Matches what ends a field. The group is a separator that is not a blank."""
    blanks = re.escape("".join(char for char in ifs if char in BLANKS))
    others = re.escape("".join(char for char in ifs if char not in BLANKS))
    blank, other = f"[{blanks}]" if blanks else "(?:(?!))", f"[{others}]" if others else "(?!)"
    return re.compile(f"{blank}*({other}){blank}*|{blank}+")


def _field(pieces: Sequence[Word]) -> Word:
    word = join(pieces)
    for piece in pieces:
        # In "text $@" the text is there whatever the arguments are.
        if piece.maybe and (piece.known or pieces[0].maybe or not pieces[0].text):
            return perhaps(word)
    return word


class Splitter:
    """Collects fields, from values that are kept whole or split."""

    def __init__(self, ifs: str) -> None:
        self.fields: list[Word] = []
        self.pending: list[Word] = []
        self._ifs = ifs
        self._assumed = False  # the pending field has a part that is only taken to be empty

    def end(self) -> None:
        if self.pending:
            field = _field(self.pending)
            self.fields.append(assume(field) if self._assumed else field)
        self.pending, self._assumed = [], False

    def split(self, value: Word, continued: bool = False) -> None:
        """A value is `continued` if more of its word follows, as in `$FOLDER/name`."""
        self._assumed = self._assumed or (value.assumed and not value.text)
        for piece in pieces_of(value):
            piece = assume(piece) if value.assumed else piece
            if type(piece) is OneOf and piece.options:
                self._options(piece, continued)
            elif not piece.known:
                self.pending.append(perhaps(piece) if value.maybe else piece)
            else:
                self._known(piece, value.maybe)

    def _known(self, piece: Word, maybe: bool) -> None:
        start = 0
        for gap in (*separators(self._ifs).finditer(piece.text), None):
            end = gap.start() if gap else len(piece.text)
            if end > start or (gap and gap[1] and not self.pending):
                self.pending.append(perhaps(cut(piece, start, end)) if maybe else cut(piece, start, end))
            if gap:
                self.end()
                start = gap.end()

    def _options(self, piece: OneOf, continued: bool) -> None:
        gaps = separators(self._ifs)
        texts = [option.text for option in piece.options]
        plain = not any(
            gaps.search(text) or type(option) is OneOf for text, option in zip(texts, piece.options, strict=True)
        )
        if plain and (self.pending or continued or not any(text[:1] in "-" for text in texts)):
            self.pending.append(piece)
            return
        readings = []
        for option in piece.options:
            inner = Splitter(self._ifs)
            inner.pending = self.pending.copy()
            inner.split(option)
            inner.end()
            readings.append(inner.fields)
        self.pending = []
        self.fields += reduce(partial(merge_words, piece.text[2:-1]), readings)


def ifs_of(shell: Shell) -> str:
    value = shell.state.get("IFS", UNSET).value
    if isinstance(value, Word) and not value.known and not shell.survey:
        shell.mark(UNMODELLED)
    return value.text if isinstance(value, Word) and value.known else BLANKS


def expand_words(shell: Shell, tokens: Iterable[Token]) -> list[Word]:
    found: list[Word] = []
    for token in tokens:
        if type(token) is not Template:
            found.append(token)  # type: ignore[arg-type]
            continue
        parts = token.parts
        if token.special:
            for reading in patterns.braces(parts):
                found += _fields_of(shell, _home(shell, reading))
        elif len(parts) == 1 and (simple := _simple(shell, parts[0])):
            found.append(simple)
        elif len(parts) == 1 and (items := _all_items(shell, parts[0])) is not None:
            found += items
        else:
            found += _fields_of(shell, parts)
        if len(found) > limits.WORDS:
            break
    if len(found) > limits.WORDS:
        raise LimitError(f"a command has more than {limits.WORDS:,} words")
    spend(len(found))
    return found


def _simple(shell: Shell, part: Part) -> Word | None:
    """A shortcut for the commonest expansion, a variable whose value is one word."""
    if type(part) is not Parameter or part.operator or part.prefix or part.subscript is not None:
        return None
    value = shell.state.get(part.name, UNSET).value
    if isinstance(value, Word) and (part.quoted or (value.text.isalnum() and "IFS" not in shell.state)):
        shell.trace.reads.add(part.name)
        return value
    return None


def _all_items(shell: Shell, part: Part) -> tuple[Word, ...] | None:
    """A shortcut for `"${NAME[@]}"`, all the items of an array in quotes."""
    if type(part) is not Parameter or not part.quoted or part.operator or part.prefix or not is_all(part, "@"):
        return None
    value = shell.state.get(part.name, UNSET).value
    if type(value) is not Array:
        return None
    shell.trace.reads.add(part.name)
    return value.items


def _fields_of(shell: Shell, parts: Sequence[Part]) -> list[Word]:
    ifs, chunks = ifs_of(shell), _chunks_of(shell, parts, False)
    whole = [chunk[0] for chunk in chunks if chunk and (chunk[1] or (ifs is BLANKS and _is_one_word(chunk[0])))]
    if len(whole) == len(chunks):
        return [_field(whole)] if whole else []
    splitter = Splitter(ifs)
    for chunk, following in pairwise([*chunks, None]):
        if chunk is None:
            splitter.end()
        elif chunk[1]:
            splitter.pending.append(chunk[0])
        else:
            splitter.split(chunk[0], bool(following and following[1] and following[0].text))
    splitter.end()
    return splitter.fields


def _home(shell: Shell, parts: Sequence[Part]) -> Sequence[Part]:
    first = parts[0] if parts else None
    if type(first) is Literal and not first.quoted and re.match(r"~(/|$)", first.value.text):
        return [Parameter("HOME", True, first.value.span), Literal(portion(first.value, 1), False), *parts[1:]]
    return parts


def _chunks_of(shell: Shell, parts: Sequence[Part], operand: bool) -> list[Chunk]:
    """Expands parts into values, each with whether it is kept whole. Unquoted text is split only in an `operand`."""
    chunks: list[Chunk] = []
    for part in parts:
        if type(part) is Literal:
            chunks.append((part.value, part.quoted or not operand))
        elif type(part) is Parameter:
            if simple := _simple(shell, part):
                chunks.append((simple, part.quoted))
            else:
                chunks += _parameter(shell, part)
        elif type(part) is Arithmetic:
            chunks.append((shell.arithmetic(expand_text(shell, part.expression), part.span), True))
        elif type(part) is Substitution:
            testing, shell.testing = shell.testing, False
            output = shell.apart(partial(shell.run, part.body), capture=True)
            shell.testing = testing
            value = unknown("pipe", part.span) if part.process else without_final_newlines(output)
            chunks.append((value, part.quoted))
    return chunks


def _parameter(shell: Shell, part: Parameter) -> list[Chunk]:
    value = value_of(shell, part)
    if isinstance(value, Word):
        return [(value, part.quoted)]
    if isinstance(value, Parameter):
        inner = _chunks_of(shell, value.operand.parts, True) if isinstance(value.operand, Template) else []
        if value.prefix:
            inner = [chunk and (assume(chunk[0]), chunk[1]) for chunk in inner]
        return inner or [(computed("", part.span, bool(value.prefix)), part.quoted)]
    if part.quoted and is_all(part, "*"):
        return [(joined(shell, value, ifs_of(shell)[:1]), True)]
    spend(len(value))
    return [chunk for item in value for chunk in (None, (item, part.quoted))][1:]


def joined(shell: Shell, words: Sequence[Word], gap: str = " ") -> Word:
    pieces: list[Word] = []
    for word in words:
        item = [computed(gap, word.span), word] if pieces else [word]
        pieces += [_optional(join(item))] if word.maybe else item
    return join(pieces)


def expand_text(shell: Shell, token: Token | None) -> Word:
    """One value, as in an assignment: nothing is split."""
    if not isinstance(token, Template):
        return token or NOTHING
    if len(token.parts) == 1 and (simple := _simple(shell, token.parts[0])):
        return simple
    values: list[Word] = []
    gap: list[Word] = []
    for chunk in _chunks_of(shell, _home(shell, token.parts) if token.special else token.parts, False):
        if chunk is None:
            gap = [computed(" ", token.span)]
        elif not gap and not chunk[0].maybe:
            values.append(chunk[0])
        else:
            values += [_optional(join([*gap, chunk[0]]))] if chunk[0].maybe else [*gap, chunk[0]]
            gap = []
    value = join(values) if values else computed("", token.span)
    if len(value.text) >= 16:
        spend(len(value.text) // 16)
    return value


def expand_pattern(shell: Shell, token: Token | None) -> Word:
    """Expands a pattern or a regular expression, escaping each quoted character that it could misread."""
    if not isinstance(token, Template):
        return _escaped(token) if token else NOTHING
    chunks = [chunk or (computed(" ", token.span), True) for chunk in _chunks_of(shell, token.parts, True)]
    return join([_escaped(value) if quoted else value for value, quoted in chunks])


def expand_list(shell: Shell, tokens: Iterable[Token]) -> list[Word]:
    """Words for a loop or an array, where a pattern stands for files that cannot be known."""
    found: list[Word] = []
    for token in tokens:
        if type(token) is Template and token.special and _is_wild(token):
            words = expand_words(shell, (token,))
            found += [word if word.text[:1] == "-" else perhaps(unknown("files", word.span)) for word in words]
        else:
            found += expand_words(shell, (token,)) if type(token) is Template else (token,)  # type: ignore[arg-type]
    return found


def _is_one_word(value: Word) -> bool:
    """Whether splitting at blanks would leave it as it is."""
    return type(value) is Word and (not value.known or _UNBROKEN(value.text) is not None)


def _is_wild(token: Template) -> bool:
    return any(type(part) is Literal and not part.quoted and _WILD(part.value.text) for part in token.parts)


def _escaped(value: Word) -> Word:
    if value.known:
        return computed(patterns.escaped(value.text), value.span, value.assumed)
    return lift("pattern", value.span, patterns.escaped, value)


def _optional(value: Word) -> Word:
    """The value that a word adds to a longer text when it is there on only some branches: itself, or nothing."""
    option = plain(value)._replace(maybe=False) if value.maybe else value
    choices = (value.text, "") if value.known else ()
    return OneOf("<?text>", value.span, False, value.assumed, False, choices, False, options=(option, NOTHING))
