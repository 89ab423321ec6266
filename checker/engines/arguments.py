"""Which flag a word means to an engine's own parser: aliases, prefixes, negations and dotted keys."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from checker.core.facts import Word
from checker.core.structs import Struct
from checker.engines.catalog import Catalog, Edition, Spelling
from checker.engines.records import Entry, Flag
from checker.engines.release import window_of

_NEGATIVE_NUMBER = re.compile(r"-\d+$|-\d*\.\d+$")
_LEVEL = re.compile(r"-O=?(\d+)$")


class Item(NamedTuple):
    """A flag, and the words that follow it up to the next."""

    word: Word
    values: tuple[Word, ...]


class Match(Struct):
    """What a parser makes of the word that holds a flag."""

    written: str  # the flag, without its dotted key and its value
    key: str = ""  # `a.b` of `--x.a.b`
    inline: str | None = None  # `v` of `--x=v`
    spelling: str | None = None  # the registered spelling that it selects
    name: str | None = None  # that flag's first spelling
    negated: bool = False
    candidates: tuple[str, ...] = ()  # the spellings that it starts, when there are several


@lru_cache(maxsize=1 << 14)
def is_flag(text: str) -> bool:
    """argparse takes a negative number, and a word with a space before any `=`, for a value."""
    return text[:1] == "-" and len(text) > 1 and not _NEGATIVE_NUMBER.match(text) and " " not in text.partition("=")[0]


def is_open(text: str) -> bool:
    """Whether part of a text is filled in later, by the shell or by a template."""
    return "<?" in text or "{{" in text


def split(argv: Sequence[Word], dotted: bool = False) -> tuple[tuple[Word, ...], list[Item]]:
    """The words before the first flag, and each flag with its values. Everything after `--` is left out.

    With `dotted`, the word after `--x.key` is its value whatever it starts with.
    """
    words, cuts, end = tuple(argv), list[int](), len(argv)
    for index, word in enumerate(words):
        if word.text == "--":
            end = index
            break
        if is_flag(word.text) or (word.choices and _is_one_of_flags(word)):
            before = words[index - 1].text if dotted and cuts and cuts[-1] == index - 1 else ""
            if "." not in before or "=" in before:
                cuts.append(index)
    cuts.append(end)
    return words[: cuts[0]], [Item(words[start], words[start + 1 : stop]) for start, stop in pairwise(cuts)]


def _is_one_of_flags(word: Word) -> bool:
    return any(word.choices) and all(is_flag(choice) for choice in word.choices if choice)


@cache
def is_wrappers(entry: Entry, written: str) -> bool:
    """Whether a flag belongs to the program around the engine."""
    plain = written.replace("_", "-")
    texts = plain, plain.replace("--no-", "--", 1)
    return any(fnmatchcase(text, flag) if "*" in flag else text == flag for text in texts for flag in entry.flags)


def spellings(edition: Edition, entry: str, texts: Iterable[str]) -> dict[str, Spelling]:
    """Those of the texts that an entry's parser has."""
    scopes, found = edition.catalog.entry(entry).scopes, ((text, edition.spelling(text)) for text in texts)
    return {text: meant for text, meant in found if meant and meant.scope in scopes and meant.scope != "diffusion"}


@cache
def _starting(catalog: Catalog, start: str) -> list[str]:
    return [text for text in catalog.owners if text.startswith(start)]


def sought(catalog: Catalog, written: str) -> str:
    """The spelling that a parser looks for."""
    return written.replace("_", "-") if catalog.overlay.flexible and written[:2] == "--" else written


@lru_cache(maxsize=1 << 14)
def match(edition: Edition, entry: str, text: str) -> Match:
    written, equals, value = text.partition("=")
    key, inline = "", value if equals else None
    if edition.catalog.overlay.flexible:
        if level := _LEVEL.match(text):
            written, inline = "-O", level[1]
        written, _, key = written.partition(".")
        known = spellings(edition, entry, ("-O", "--optimization-level") if written == "-O" else ())
        if written == "-O" and not key and (level or "-O" not in known or "--optimization-level" in known):
            spelling = "--optimization-level" if "--optimization-level" in known else "-O"
            name = known[spelling].name if spelling in known else None
            return Match(written, "level" if spelling == "-O" else "", inline, spelling, name)
    plain = sought(edition.catalog, written)
    found = spellings(edition, entry, [plain]) or spellings(edition, entry, _starting(edition.catalog, plain))
    if plain not in found and plain[:2] != "--" and (short := spellings(edition, entry, [plain[:2]])):
        # `-q` takes the rest of `-qfp8` for its value.
        found |= short
        key, inline = "", text[2:]
    if len(found) != 1:
        return Match(written, key, inline, candidates=tuple(sorted(found)))
    ((spelling, meant),) = found.items()
    return Match(written, key, inline, spelling, meant.name, meant.negated)


class Meaning(NamedTuple):
    """What the word that holds a flag means."""

    name: str  # the option that it sets
    match: Match
    flag: Flag | None
    takes: int | None  # how many of the following words are its own, if that is fixed


class Dialect:
    """How one entry point reads flags in the release of one image.

    A flag that the release lacks is read as the nearest release that has it would, or else kept as written.
    """

    def __init__(self, catalog: Catalog | None, entry: str, image: str | None) -> None:
        self.catalog, self.entry, self.image = catalog, entry, image
        self.editions = _by_distance(catalog, image) if catalog else []
        self.takes_model = catalog.entry(entry).positional if catalog else True  # as a word of its own
        self.read = cache(self._read)
        self.name_of = cache(self._name_of)

    def split(self, argv: Sequence[Word]) -> tuple[tuple[Word, ...], list[Item]]:
        return split(argv, dotted=bool(self.catalog and self.catalog.overlay.flexible))

    def _read(self, text: str) -> Meaning:
        matched = _as_written(text)
        for edition in self.editions:
            if edition is self.editions[0] or edition.spelled(sought(edition.catalog, matched.written)):
                found = match(edition, self.entry, text)
                if found.spelling != found.written and is_wrappers(edition.catalog.entry(self.entry), found.written):
                    break
                if found.name and (flag := edition.flag(found.name)):
                    takes = 0 if found.inline is not None else 1 if found.key or flag.takes == "?" else flag.takes
                    return Meaning(self._name(found.name, flag), found, flag, takes if isinstance(takes, int) else None)
        return Meaning(matched.written.replace("_", "-"), matched, None, None if matched.inline is None else 0)

    def _name(self, name: str, flag: Flag) -> str:
        """A flag's first spelling changes between releases, so it is the nearest release that names an option."""
        here = self.editions[0].spelling(flag.sets or name)
        return here.name if here else flag.sets or name

    def _name_of(self, spelling: str) -> str:
        """The option that a spelling stands for. The whole name of one flag is never taken for a prefix of another."""
        for edition in self.editions:
            if (meant := edition.spelling(spelling)) and (flag := edition.flag(meant.name)):
                return self._name(meant.name, flag)
        return self.read(spelling).name


dialect_of = cache(Dialect)


def _by_distance(catalog: Catalog, image: str | None) -> list[Edition]:
    window, editions = window_of(catalog, image), list(catalog.editions.values())
    start = len(editions) if window.unknown else len(window.editions[0].earlier) if window.editions else 0
    commits = [edition for edition in window.editions if edition not in editions]
    return commits + sorted(editions, key=lambda edition: abs(len(edition.earlier) - start - 0.25))


def _as_written(text: str) -> Match:
    written, equals, value = text.partition("=")
    written, _, key = written.partition(".")
    return Match(written, key, value if equals else None)
