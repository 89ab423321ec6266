"""The variables of a benchmark point, and the templates that they are written with."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property
from typing import Any

from checker.errors import LimitError, UsageError
from checker.facts import EMPTY, Point, Word
from checker.layout.points import CONCURRENCY, lookup, node_at
from checker.layout.profile import Profile
from checker.repo.tree import MemoryTree
from checker.shell.values import computed
from checker.source import Source, Span

_PLACEHOLDER = re.compile(r"\{([\w.-]+)(?:\|([^{}]*))?\}")
_SETTING = re.compile(r"([A-Za-z_]\w*)=(.*)", re.DOTALL)
MACHINE = "machine"


def text_of(value: Any) -> str:
    if type(value) is str:
        return value
    if value is None:
        return ""
    return str(value).lower() if type(value) in (int, bool) else json.dumps(value, indent=2)


@cache
def _parts(template: str) -> list[str]:
    """Text, then a name and its default, and so on."""
    return _PLACEHOLDER.split(template)


def render(template: str, fields: Mapping[str, Any], variables: Mapping[str, Word]) -> str:
    parts = _parts(template)
    text = parts[0]
    for index in range(1, len(parts), 3):
        name = parts[index]
        value = word.text if (word := variables.get(name)) else text_of(lookup(fields, name))
        text += (value or parts[index + 1] or "") + parts[index + 2]
    return text


@cache
def first_name(template: str) -> str:
    return "".join(_parts(template)[1:2])


class Inputs:
    """What a profile says about variables. `derive` is evaluated once for each set of values that it reads."""

    def __init__(self, profile: Profile, name: str) -> None:
        from checker.shell.parser import parse
        from checker.shell.replay import Memory

        self._names = profile.points
        self.templates = {variable: text_of(template) for variable, template in profile.inputs.items()}
        self.varying = [name for name, text in self.templates.items() if CONCURRENCY in _parts(text)]
        self._script = Source(f"the `derive` of profile {name}", profile.derive)
        script = parse(self._script)
        if script.problems:
            raise UsageError(f"{self._script.path} is not bash: {script.problems[0].message}")
        self.read = sorted(script.expanded)
        self.derivable = frozenset(re.findall(r"\w+", profile.derive))
        self.private = {name for name in self.templates if name.islower()}  # scripts do not get these
        self._derived: dict[tuple[str | None, ...], dict[str, str | None]] = {}
        self._memory = Memory()

    def text(self, variable: str, fields: Mapping[str, Any]) -> str | None:
        template = self.templates.get(variable)
        return template and render(template, fields, EMPTY)

    def word(self, variable: str, point: Point, fields: Mapping[str, Any]) -> Word:
        template = self.templates[variable]
        name, text = first_name(template), render(template, fields, EMPTY)
        node = point.nodes.get(name) or (node_at(point, name) if "." in name else None)
        if node and node.text == text:
            return node.word
        return computed(text, node.word.span if node else point.config.span)

    def settings(self, point: Point) -> dict[str, Word]:
        found = {}
        for block in (point.row, *filter(None, map(point.row.entries.get, self._names.roles))):
            for item in listed.items if (listed := block.entries.get(self._names.settings)) else ():
                if setting := _SETTING.fullmatch(item.text or ""):
                    (path, start, end), value = item.word.span, setting[2]
                    value = value[1:-1] if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"" else value
                    found[setting[1]] = Word(value, Span(path, min(start + setting.start(2), end), end))
        return found

    def derived(self, texts: tuple[str | None, ...], span: Span) -> dict[str, Word]:
        """`texts` are those of the names in `read`."""
        if texts not in self._derived:
            self._derived[texts] = self._derive(texts)
            self.private.update(filter(str.islower, self._derived[texts]))
        return {
            name: Word(f"<?{name}>", span, False) if text is None else computed(text, span)
            for name, text in self._derived[texts].items()
        }

    def _derive(self, texts: tuple[str | None, ...]) -> dict[str, str | None]:
        from checker.shell.evaluate import evaluate
        from checker.shell.machine import Context

        span = Span(self._script.path)
        given = {name: Word(text, span) for name, text in zip(self.read, texts, strict=True) if text is not None}
        try:
            context = Context(MemoryTree({}), given, host=lambda name: False)
            state = evaluate(self._script, context, memory=self._memory).variables
        except LimitError as error:
            raise UsageError(f"{self._script.path} cannot be evaluated: {error}") from error
        assigned = ((name, one.value) for name, one in state.items() if one.span and name != "PWD")
        return {name: value.text if value.known else None for name, value in assigned if isinstance(value, Word)}


class Deferred(Mapping[str, Word]):
    """Variables that are worked out only if something looks at them."""

    def __init__(self, compute: Callable[[], dict[str, Word]]) -> None:
        self._compute = compute

    @cached_property
    def whole(self) -> dict[str, Word]:
        return self._compute()

    def __getitem__(self, name: str) -> Word:
        return self.whole[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.whole)

    def __len__(self) -> int:
        return len(self.whole)


class Variables(Deferred):
    """Those of a row. Telling what the row runs takes few of them, so `get` works out no more than it must."""

    def __init__(self, inputs: Inputs, point: Point, machine: Mapping[str, Any]) -> None:
        super().__init__(lambda: self._given | self._derived)
        self._inputs = inputs
        self._point = point
        self._fields = {**point.fields, MACHINE: machine}
        self._settings = inputs.settings(point)

    def get(self, name: str, default: Any = None) -> Any:
        if name in self._inputs.derivable and name in self._derived:
            return self._derived[name]
        if name in self._settings:
            return self._settings[name]
        return self._inputs.word(name, self._point, self._fields) if name in self._inputs.templates else default

    def at(self, point: Point) -> dict[str, Word]:
        """What a script is given at one concurrency."""
        inputs, fields = self._inputs, {**point.fields, MACHINE: self._fields[MACHINE]}
        changed = {name: inputs.word(name, point, fields) for name in inputs.varying}
        if changed.keys().isdisjoint(inputs.read):
            variables = self.whole | changed
        else:
            variables = self._given | changed | self._derive(self._settings | changed)
        for name in inputs.private:
            variables.pop(name, None)
        return variables

    @cached_property
    def _given(self) -> dict[str, Word]:
        word, point, fields = self._inputs.word, self._point, self._fields
        return {name: word(name, point, fields) for name in self._inputs.templates} | self._settings

    @cached_property
    def _derived(self) -> dict[str, Word]:
        return self._derive(self._settings)

    def _derive(self, over: Mapping[str, Word]) -> dict[str, Word]:
        inputs = self._inputs
        texts = [over[name].text if name in over else inputs.text(name, self._fields) for name in inputs.read]
        return inputs.derived(tuple(texts), self._point.config.span)
