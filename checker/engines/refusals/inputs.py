"""What the names in a refusal stand for in one launch, before anything is rewritten."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any

from checker.core.facts import Setting, Word
from checker.engines.catalog import Edition
from checker.engines.options import Option, Options
from checker.engines.records import Flag
from checker.engines.refusals.data import Startup
from checker.engines.refusals.evaluation import ANYTHING, Evaluation, Possible, Vague
from checker.engines.refusals.operations import frozen
from checker.engines.refusals.terms import FACTS, parse
from checker.engines.values import coerced, misfits

_UNSET: Possible = (None,)
_SOME: Possible = (Vague.SOME,)
_NUMBERS = {"int": int, "float": float, "size": int, "size-or-auto": int}


class Inputs:
    """A word that may hold any flags is taken to hold none: whoever reports a refusal lowers it for that."""

    def __init__(
        self, edition: Edition, startup: Startup, options: Options, env: Mapping[str, Setting], is_recipe: bool = False
    ) -> None:
        self.edition = edition
        self.startup = startup
        self.options = options
        self.env = env
        self._by_name = {name: option for option in options for name in _names_of(edition, option.name)}
        added = (name for name in startup.written.srt_slurm_adds if name not in self._by_name)
        self._open = {*added, *startup.written.srt_slurm_replaces} if is_recipe else set()

    def bare(self) -> Inputs:
        """Those of a launch that sets nothing."""
        return Inputs(self.edition, self.startup, Options(self.options.dialect, ()), {})

    def differences(self, other: Inputs) -> set[str]:
        """The names that may stand for something else in another launch of the same release."""
        options, variables = self._by_name.items() ^ other._by_name.items(), self.env.items() ^ other.env.items()
        return {name for name, _ in (*options, *variables)} | (self._open ^ other._open)

    def evaluation(self, facts: Mapping[str, Possible], by_name: Evaluation | None = None) -> Evaluation:
        return Evaluation(self.startup, self.reader(facts), self.given, by_name)

    def reader(self, facts: Mapping[str, Possible]) -> Callable[[str], Possible]:
        presets = self.startup.written.image_variables.get(facts["gpu.vendor"][0], ())

        def read(name: str) -> Possible:
            if name in FACTS:
                return facts.get(name, ANYTHING)
            if presets and is_variable(name) and name not in self.env and re.fullmatch("|".join(presets), name):
                return ANYTHING
            return self.read(name)

        return read

    def flag(self, name: str) -> str | None:
        return flag_for(self.edition, name)

    def option(self, name: str) -> Option | None:
        return self._by_name.get(name)

    def given(self, name: str) -> bool | None:
        if setting := self.env.get(name) if is_variable(name) else None:
            return None if setting.value.maybe else True
        option = self.option(name)
        return None if name in self._open or (option and option.word.maybe) else option is not None

    def read(self, name: str) -> Possible:
        if is_variable(name):
            return _exported(self.env[name].value) if name in self.env else _UNSET
        if name in self._open:
            return ANYTHING
        option = self.option(name)
        written = _written(option, self.flag(name) or "", self.edition) if option else None
        return written or _default(self.edition, self.startup, name)


@cache
def _names_of(edition: Edition, option: str) -> list[str]:
    """Those that stand for an option in a refusal. A build near the release may know it by another of its flags."""
    spelling = edition.spelling(option)
    record = edition.flag(spelling.name) if spelling else None
    if spelling is None or record is None:
        return []
    first = record.sets or spelling.name
    spellings = (first, *(edition.flag(first) or record).aliases)
    names = {edition.dest(first), *(text.lstrip("-").replace("-", "_") for text in spellings)}
    return [name for name in names if flag_for(edition, name) == first]


@cache
def _default(edition: Edition, startup: Startup, name: str) -> Possible:
    flag = flag_for(edition, name)
    record = edition.flag(flag) if flag else None
    if record and record.initial is not None:
        return (frozen(json.loads(record.initial)),)
    default = parse(startup.defaults.get(name, "unknown"))
    return (default.value,) if default.op == "const" else ANYTHING


def is_variable(name: str) -> bool:
    return name[:1].isupper()


@cache
def flag_for(edition: Edition, name: str) -> str | None:
    """An option goes by the engine's own name for it, or by any of its flags with `_` for `-`."""
    if not name.isidentifier() or is_variable(name):
        return None
    if flag := edition.flag_for(name):
        return flag
    spelling = edition.spelling(f"--{name.replace('_', '-')}")
    record = edition.flag(spelling.name) if spelling and not spelling.negated else None
    return (record.sets or spelling.name) if spelling and record else None


def _is_known(word: Word) -> bool:
    return word.known and "{{" not in word.text


def _exported(word: Word) -> Possible:
    return ANYTHING if word.maybe else (word.text,) if _is_known(word) else _SOME


@lru_cache(maxsize=1 << 9)
def _written(option: Option, flag: str, edition: Edition) -> Possible | None:
    """None if the release lacks the flag. A value that does not fit its flag is left to the rule on values."""
    if (record := edition.flag(flag)) is None:
        return None
    words = [word for use in option.uses for word in (use.word, *use.values)]
    used = option.uses[-1].flag
    if any(word.maybe for word in words) or (used and used.sets and not used.same):
        return ANYTHING
    if record.takes == 0:
        may_turn_off = record.initial == "true" and not record.negations
        return (option.value,) if isinstance(option.value, bool) and not may_turn_off else ANYTHING
    if not all(map(_is_known, words)):
        return ANYTHING if record.nullable else _SOME
    if isinstance(option.value, bool):
        return ANYTHING
    try:
        if record.type in ("json", "json-or-text") or option.uses[-1].match.key:
            if not isinstance(option.value, dict | list) or misfits(option.value, record.fits, edition.schema):
                return ANYTHING
            return (frozen(coerced(option.value, record.fits, edition.schema)),)
        if isinstance(option.value, list):
            return (tuple(_converted(text, record) for text in option.value),)
        text = option.value if isinstance(option.value, str) else option.uses[-1].values[0].text
        value = _converted(text, record)
        is_checked = value is not None and "x-text" not in record.fits
        return ANYTHING if is_checked and misfits(value, record.fits, edition.schema) else (value,)
    except ValueError:
        return ANYTHING


def _converted(text: str, record: Flag) -> Any:
    """Raises ValueError for a text that the parser refuses, which another rule reports, or changes."""
    if record.nullable and text in ("", "None"):
        return None
    if record.choices and text not in record.choices:
        raise ValueError(text)
    return _NUMBERS[record.type](text) if record.type in _NUMBERS else text
