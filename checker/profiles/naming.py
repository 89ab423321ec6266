"""Quick tests of whether a config or a runner could name a file, which spare working most of them out."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Set
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from checker.config.profile import Profile, Run
from checker.core.facts import Config
from checker.core.source import Source
from checker.profiles.inputs import names_in, text_of
from checker.profiles.points import SCENARIO
from checker.profiles.targets import is_among, patterns

_ALIAS_OR_ESCAPE = re.compile(r"(?m)^ *(?![ #]).*[*\\]")
_ASSIGNED = re.compile(r"""(?<![\w-])(\w+)\+?=(?!"?\$\(bash )""")
_EXPANDED = re.compile(r"\$\{?(\w+)")
_BARE = re.compile(r"(?<![\w$])(?<!\$\{)\w+|(?<=\$\{)\w+(?=:?=)")
_FUNCTION = re.compile(r"(?m)^[ \t]*(?:function\s+(\w+)|(\w+) *\( *\))")
# An argument, an indirect name, input, or a word or a list that goes on in the next line.
_FROM_ELSEWHERE = re.compile(r"(?m)\$\{?[!@*1-9]|<<|\b(?:read|readarray|mapfile|eval)\b|(?:\S|\bfor\b.*)\\\r?$")


class _Need(NamedTuple):
    """What one template asks of a config."""

    when: tuple[tuple[str, tuple[object, ...]], ...]  # the fields that choose its run, each with its patterns
    fields: tuple[str, ...]  # those that go into the file's name
    is_whole: bool  # the file's name is one placeholder, so that the config writes it out


class Expectation:
    """What a config must hold for a profile's templates to lead it to one file."""

    def __init__(self, path: str, profile: Profile, variables: Set[str]) -> None:
        """`path` is from the layout's root. `variables` are the names that the profile works out itself."""
        self._path, self._name = path, posixpath.basename(path)
        self._needs: set[_Need] = set()
        for run in profile.runs.values():
            when = tuple((name, patterns(wanted)) for name, wanted in run.when.items() if name not in variables)
            for template, is_file in _templates_for(path, run):
                last = template.partition(":")[0].rpartition("/")[2]
                fields = tuple(name for name in names_in(last) if name not in variables and "." not in name)
                is_whole = any(last == f"{{{name}}}" for name in {*fields} - {SCENARIO, *profile.points.defaults})
                self._needs.add(_Need(when, fields, is_whole and is_file))

    def may_be_met(self, config: Config, text: str) -> bool:
        """`text` is the config as it is written. With an alias or an escape, it may mean more than it shows."""
        if ("*" in text or "\\" in text) and _ALIAS_OR_ESCAPE.search(text):
            return True
        return any(self._meets(need, config, text) for need in self._needs)

    def _meets(self, need: _Need, config: Config, text: str) -> bool:
        if need.is_whole:
            return self._name in text
        for name in need.fields:
            value = _in_every_row(name, config, text)
            if value and value not in self._path and "/" not in value and ":" not in value:
                return False
        values = ((_in_every_row(name, config, text), wanted) for name, wanted in need.when)
        return all(value is None or is_among(value, *wanted) for value, wanted in values)


def _in_every_row(field: str, config: Config, text: str) -> str | None:
    """The value of a field that is written once, outside the rows."""
    node = config.node.entries.get(field)
    return (text_of(node.data) or None) if node and node.text and text.count(field) == 1 else None


def _templates_for(path: str, run: Run) -> Iterator[tuple[str, bool]]:
    """The templates that start and end as the path does, each with whether it is for a file and never for a folder."""
    for template in (*run.script, *run.recipe, *run.also):
        written = posixpath.normpath(template).partition(":")[0]
        start, end = written.partition("{")[0], written.rpartition("}")[2].rpartition("/")[2]
        if (run.folders or path.startswith(start)) and ("{" in end or path.endswith(end)):
            yield template, True
    for template in (*run.beneath, *run.brings):
        if path.startswith(template.partition("{")[0]):
            yield template, False


def may_build(runner: Source, path: str, config_text: str) -> bool:
    """Whether each word of a script's name is in the config's text, in lower case, or can come from the runner."""
    in_config = config_text.__contains__
    return all(map(in_config, _not_in_code(runner, path))) and all(map(in_config, _not_in_names(runner, path)))


def _words_lacking(code: str, path: str) -> list[str]:
    return [word for word in re.findall(r"[a-z0-9]+", PurePosixPath(path).stem.lower()) if word not in code]


@cache
def _not_in_code(runner: Source, path: str) -> list[str]:
    return _words_lacking(_code(runner), path)


@cache
def _not_in_names(runner: Source, path: str) -> list[str]:
    """The words of a script's name that the lines which may build it do not have."""
    ends = _ends(runner, PurePosixPath(path).suffix.lower())
    last = frozenset(line for line, end in ends if path.lower().endswith(end))
    return _words_lacking(_around(runner, last) if ends else _code(runner), path)


@cache
def _code(runner: Source) -> str:
    """Without comment lines, and in lower case."""
    return "\n".join(line for line in runner.text.lower().split("\n") if not line.lstrip().startswith("#"))


@cache
def _ends(runner: Source, suffix: str) -> list[tuple[str, str]]:
    """The lines in which a name ends in a suffix, each with as much of that name's end as is written out."""
    lines = (line for line in _code(runner).split("\n") if suffix and suffix in line)
    words = ((line, word) for line in lines for word in re.findall(r"\$\{?\w+:?-?|([\w.-]+)", line))
    return [(line, word) for line, word in words if word.endswith(suffix)]


@cache
def _around(runner: Source, last: frozenset[str]) -> str:
    """The lines that build the names which end in the `last` ones, or all code if single lines do not show which."""
    code = _code(runner)
    lines = code.split("\n")
    # A name goes on to the lines that expand it, and has its parts from the lines that may set what those expand.
    carrying = _followed(last, _ASSIGNED, _EXPANDED, lines)
    naming = _followed(carrying, _EXPANDED, _BARE, lines)
    text = "\n".join(naming)
    functions = {name for found in _FUNCTION.findall(code) for name in found if name}
    is_spread = any(line.count("(") > line.count(")") or line.count('"') % 2 for line in naming)
    is_indirect = _FROM_ELSEWHERE.search(text) or not functions.isdisjoint(_BARE.findall(text))
    return code if is_spread or is_indirect else text


def _followed(start: Set[str], leaving: re.Pattern[str], arriving: re.Pattern[str], lines: list[str]) -> set[str]:
    """Some lines, and all that they lead to by a name that `leaving` finds in one line and `arriving` in another."""
    by_name = defaultdict(list)
    for line in lines:
        for name in arriving.findall(line):
            by_name[name].append(line)
    reached, pending = set(start), list(start)
    while pending:
        found = {line for name in leaving.findall(pending.pop()) for line in by_name.pop(name, ())} - reached
        reached |= found
        pending += found
    return reached
