"""The one parser of an engine's arguments: from words to the options that the engine ends up with."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import filterfalse
from typing import Any

from checker.core.facts import Word
from checker.core.source import Span
from checker.core.structs import Struct
from checker.engines.arguments import Dialect, Item, Match, is_flag, is_open
from checker.engines.records import Flag


class Use(Struct, gc=False, eq=False, order=False):
    """One occurrence of a flag. Launches that have it at the same place mostly share one object."""

    name: str  # the option that it sets
    word: Word
    values: tuple[Word, ...]  # its own, which for `--x=v` is the `v`
    following: tuple[Word, ...]  # every word up to the next flag
    match: Match
    flag: Flag | None  # from the nearest release that has it
    filed: bool  # it is in a file of options that the engine reads

    @property
    def certain(self) -> bool:
        return self.word.certain and all(word.certain for word in self.values)

    @property
    def value(self) -> Any:
        """What this occurrence alone says."""
        flag, texts = self.flag, [word.text for word in self.values]
        if self.match.key:
            text = texts[0] if texts else ""
            return text.split(",") if self.match.key.endswith("+") else _json_or_text(text)
        if flag and flag.takes == 0 and flag.sets and flag.same and "=" in (flag.successor or ""):
            return (flag.successor or "").partition("=")[2]
        if not texts or (flag and flag.takes == 0):
            return not self.match.negated
        if (flag.takes not in (1, "?")) if flag else len(texts) > 1:
            return texts
        if texts[0].startswith("{") or (flag and flag.type in ("json", "json-or-text")):
            return _json_or_text(texts[0])
        return flag.renamed.get(texts[0], texts[0]) if flag else texts[0]


class Option(Struct, eq=False, order=False):
    """What a launch says about one option in the end. The launches that say it with the same uses share one object."""

    name: str
    value: Any  # a bool for a switch, a list for several values, parsed JSON for JSON, or else the text
    uses: tuple[Use, ...]  # those that count
    lost: tuple[Use, ...]  # those that they replace
    certain: bool  # every word that went into it is
    final: bool  # it is certain, and no unread word comes after it
    rest: tuple[tuple[Use, ...], int] | None  # what `otherwise` is made of, once it is asked for

    @property
    def otherwise(self) -> Option | None:
        """What holds on the branches that lack the last use."""
        return _option(*self.rest) if self.rest else None

    @property
    def word(self) -> Word:
        """The flag that decided it."""
        return self.uses[-1].word

    @property
    def span(self) -> Span:
        """The place of its value."""
        last = self.uses[-1]
        return (last.values[0] if last.values else last.word).span

    @property
    def is_on(self) -> bool:
        return str(self.value).lower() not in ("false", "null", "none")

    @property
    def number(self) -> int | float | None:
        if not isinstance(self.value, str):
            return None
        try:
            return int(self.value) if re.fullmatch(r"[-+]?\d{1,18}", self.value) else float(self.value)
        except ValueError:
            return None


class Options:
    """The options of one command line."""

    def __init__(self, dialect: Dialect, words: Sequence[Word], filed: Sequence[Sequence[Word]] = ()) -> None:
        """`filed` has the words of each key of a file of options. They are read first, so the command line wins."""
        self.dialect = dialect
        self.file = bool(filed)  # a file of options was read
        self.uses: list[Use] = []
        self.leading: tuple[Word, ...] = ()  # the words before the first flag
        self.positional: list[Word] = []  # all that belong to no flag
        self.unread: list[Word] = []  # those that may hold any flags
        self._uses_of: dict[str, tuple[Use, ...]] = {}  # by option
        self._unsettled = 0  # this many of the uses have an unread word after them
        for entry in filed:
            if entry and is_flag(entry[0].text):
                self._read(tuple(entry), True)
        self._read(tuple(words), False)

    def __iter__(self) -> Iterator[Option]:
        return map(self._option, self._uses_of)

    def get(self, *spellings: str) -> Option | None:
        """The first of some options that is given. Each may be asked for by any of its spellings."""
        for name in map(self.dialect.name_of, spellings):
            if name in self._uses_of:
                return self._option(name)
        return None

    @property
    def complete(self) -> bool:
        return not self.unread

    def lacks(self, *spellings: str) -> bool:
        """Whether it is certain that none of some options is given."""
        return self.complete and self.get(*spellings) is None

    def repeated(self) -> Iterator[tuple[Use, ...]]:
        """The uses of each option that has several."""
        return (uses for uses in self._uses_of.values() if len(uses) > 1)

    def _option(self, name: str) -> Option:
        unsettled = sum(use.name == name for use in self.uses[: self._unsettled]) if self._unsettled else 0
        return _option(self._uses_of[name], unsettled)

    def _read(self, words: tuple[Word, ...], filed: bool) -> None:
        self.leading, items = self.dialect.split(words)
        self._set_aside(self.leading, self.dialect.takes_model)
        for item in items:
            uses, spare, unread = _read_item(self.dialect, item, filed)
            self.uses += uses
            for use in uses:
                self._uses_of[use.name] = self._uses_of.get(use.name, ()) + (uses if len(uses) == 1 else (use,))
            if unread:
                self._mark_unread(*unread)
            if spare:
                self._set_aside(spare, self.dialect.takes_model and not self.positional)

    def _set_aside(self, words: Sequence[Word], first_is_model: bool) -> None:
        self.positional += words
        self._mark_unread(*(word for word in words[first_is_model:] if _may_hold_flags(word)))

    def _mark_unread(self, *words: Word) -> None:
        """What only a caller may add is no part of the launch as it is written."""
        if given := [word for word in words if not word.dormant]:
            self.unread += given
            self._unsettled = len(self.uses)


@lru_cache(maxsize=1 << 10)
def _read_item(dialect: Dialect, item: Item, filed: bool) -> tuple[tuple[Use, ...], tuple[Word, ...], tuple[Word, ...]]:
    """The uses that a flag makes, the words after it that are not its own, and the words that may hold any flags."""
    written, following = item
    uses, unread, takes, flag = [], [], None, None
    for word in (written,) if is_flag(written.text) else _alternatives(written):
        name, match, flag, takes = dialect.read(word.text)
        values = following[:takes]
        if match.inline is not None:
            choices = tuple(choice.partition("=")[2] for choice in word.choices)
            values = (word._replace(text=match.inline, choices=choices),)
        uses.append(Use(name, word, values, following, match, flag, filed))
        if is_open(match.written):
            unread.append(word)
    if takes is None and flag is None:
        unread += filter(_may_hold_flags, following[1:])
    return tuple(uses), () if takes is None else following[takes:], tuple(unread)


@cache
def _option(uses: tuple[Use, ...], unsettled: int) -> Option:
    """The first `unsettled` of the uses have an unread word after them."""
    last = uses[-1]
    # Dotted keys are gathered into one value that goes last, wherever they were written.
    if counted := tuple(use for use in uses if use.match.key):
        value: Any = {}
        for use in counted:
            _put(value, use.match.key, use.value)
    elif last.flag and last.flag.repeats:
        counted = uses
        value = [word.text for use in uses for word in use.values]
    else:
        counted, value = (last,), last.value
    lost = tuple(filterfalse(set(counted).__contains__, uses))
    certain = all(use.certain for use in counted)
    rest = None
    if counted[-1].word.maybe and (others := tuple(use for use in uses if use is not counted[-1])):
        rest = others, unsettled - uses[:unsettled].count(counted[-1])
    return Option(last.name, value, counted, lost, certain, certain and unsettled < len(uses), rest)


def _alternatives(word: Word) -> list[Word]:
    """A word that is one of several flags stands for each, on some branch."""
    return [Word(choice, word.span, maybe=True, literal=False) for choice in word.choices if choice]


def _may_hold_flags(word: Word) -> bool:
    return word.text.startswith(("<?", "{{"))


def _json_or_text(text: str) -> Any:
    """An unknown number in JSON is written without quotes, and should not hide the keys around it."""
    try:
        return json.loads(re.sub(r"(:\s*)(<\?[^>]*>)", r'\1"\2"', text) if "<?" in text else text)
    except (ValueError, RecursionError):
        return text


def _put(mapping: dict[str, Any], key: str, value: Any) -> None:
    *parents, last = key.removesuffix("+").split(".")
    for parent in parents:
        if not isinstance(mapping.get(parent), dict):
            mapping[parent] = {}
        mapping = mapping[parent]
    before = mapping.get(last)
    mapping[last] = before + value if isinstance(before, list) and isinstance(value, list) else value
