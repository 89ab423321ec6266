"""A quick test of whether the profile could expect a config to run a file, which spares working out its rows."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Set
from typing import NamedTuple

from checker.config.profile import Profile, Run
from checker.core.facts import Config
from checker.profiles.inputs import names_in, text_of
from checker.profiles.points import SCENARIO
from checker.profiles.targets import is_among, patterns

_ALIAS_OR_ESCAPE = re.compile(r"(?m)^ *(?![ #]).*[*\\]")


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
