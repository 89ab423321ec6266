"""The variables of a benchmark point, and the templates that they are written with."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from checker.errors import LimitError, UsageError
from checker.facts import EMPTY, Point, Word
from checker.layout.points import CONCURRENCY, lookup, node_at
from checker.layout.profile import Profile
from checker.repo.tree import MemoryTree
from checker.source import Source

_PLACEHOLDER = re.compile(r"\{([\w.-]+)(?:\|([^{}]*))?\}")
_SETTING = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
MACHINE = "machine"


def text_of(value: Any) -> str:
    if type(value) is str:
        return value
    return "" if value is None else str(value) if type(value) is int else json.dumps(value, indent=2)


@cache
def _parts(template: str) -> list[str]:
    """Text, then a name and its default, and so on."""
    return _PLACEHOLDER.split(template)


def render(template: str, fields: Mapping[str, Any], variables: Mapping[str, Word]) -> str:
    parts = _parts(template)
    text = parts[0]
    for index in range(1, len(parts), 3):
        name = parts[index]
        value = variables[name].text if name in variables else text_of(lookup(fields, name))
        text += (value or parts[index + 1] or "") + parts[index + 2]
    return text


@cache
def first_name(template: str) -> str:
    return "".join(_parts(template)[1:2])


class Inputs:
    """Works out variables. `derive` is evaluated once for each set of values that it reads."""

    def __init__(self, profile: Profile, name: str) -> None:
        from checker.shell.parser import parse

        self._names = profile.points
        self._templates = {variable: text_of(template) for variable, template in profile.inputs.items()}
        self._varying = {name: text for name, text in self._templates.items() if CONCURRENCY in _parts(text)}
        self._script = Source(f"the `derive` of profile {name}", profile.derive)
        script = parse(self._script)
        if script.problems:
            raise UsageError(f"{self._script.path} is not bash: {script.problems[0].message}")
        self._read = sorted(script.expanded)
        self.private = {name for name in self._templates if name.islower()}  # scripts do not get these
        self._derived: dict[tuple[str | None, ...], dict[str, str | None]] = {}

    def given(self, point: Point, machine: Mapping[str, Any], varying: bool = False) -> dict[str, Word]:
        """With `varying`, just the inputs that differ between the points of a row."""
        fields, found = {**point.fields, MACHINE: machine}, {}
        for variable, template in (self._varying if varying else self._templates).items():
            name = first_name(template)
            node = point.nodes.get(name) or (node_at(point, name) if "." in name else None)
            text = render(template, fields, EMPTY) if name else template
            found[variable] = Word(
                text, node.word.span if node else point.config.span, literal=bool(node and node.text == text)
            )
        return found

    def settings(self, point: Point) -> dict[str, Word]:
        found = {}
        for block in (point.row, *filter(None, map(point.row.get, self._names.roles))):
            for item in listed.items if (listed := block.get(self._names.settings)) else ():
                if setting := _SETTING.fullmatch(item.text or ""):
                    span, value = item.word.span, setting[2]
                    value = value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"" else value
                    found[setting[1]] = Word(value, span._replace(start=min(span.start + setting.start(2), span.end)))
        return found

    def complete(self, given: dict[str, Word], point: Point) -> dict[str, Word]:
        key = tuple(given[name].text if name in given else None for name in self._read)
        if key not in self._derived:
            self._derived[key] = self._derive({name: given[name] for name in self._read if name in given})
            self.private.update(filter(str.islower, self._derived[key]))
        span, variables = point.config.span, given.copy()
        for name, text in self._derived[key].items():
            variables[name] = Word(f"<?{name}>", span, False) if text is None else Word(text, span, literal=False)
        return variables

    def at(
        self, variables: dict[str, Word], given: dict[str, Word], point: Point, machine: Mapping[str, Any]
    ) -> dict[str, Word]:
        """The variables of a row, at one concurrency."""
        changed = self.given(point, machine, varying=True)
        if changed.keys().isdisjoint(self._read):
            return variables | changed
        return self.complete(given | changed, point)

    def _derive(self, given: Mapping[str, Word]) -> dict[str, str | None]:
        from checker.shell.evaluate import evaluate
        from checker.shell.machine import Context

        try:
            state = evaluate(self._script, Context(MemoryTree({}), given, host=lambda name: False)).variables
        except LimitError as error:
            raise UsageError(f"{self._script.path} cannot be evaluated: {error}") from error
        assigned = ((name, one.value) for name, one in state.items() if one.span and name != "PWD")
        return {name: value.text if value.known else None for name, value in assigned if isinstance(value, Word)}
