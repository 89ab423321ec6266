"""The stages of a Dockerfile: what each is built on, what it runs meanwhile, and what its container starts."""

from __future__ import annotations

import json
import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import NamedTuple

from checker.core.budget import budget
from checker.core.enclosed import enclosed
from checker.core.facts import EMPTY, Setting, Word
from checker.core.source import Embedded, Source, Span, Text
from checker.readers.embedded import filled, split, variable
from checker.readers.instructions import Instruction, instructions
from checker.readers.interpolation import interpolated
from checker.shell.evaluate.mounts import Mount
from checker.shell.evaluate.wrappers import as_setting
from checker.shell.syntax.texts import value_at
from checker.shell.values import assume, portion, unknown


class Run(NamedTuple):
    """A `RUN`, with what holds at its place."""

    instruction: Instruction
    env: dict[str, Setting]
    folder: str
    has_sh: bool


@dataclass(eq=False)
class Stage:
    path: str
    image: Word | None = None
    name: str = ""
    parent: Stage | None = None  # the earlier stage that it is built on
    arguments: dict[str, Word] = field(default_factory=dict)
    env: dict[str, Setting] = field(default_factory=dict)
    settings: list[Setting] = field(default_factory=list)  # of its own `ENV` lines
    runs: list[Run] = field(default_factory=list)  # its own
    copies: list[Mount] = field(default_factory=list)
    folder: str = "/"
    entry_point: list[Word] | None = None
    command: list[Word] | None = None
    started_at: Span | None = None  # its own last CMD or ENTRYPOINT
    has_sh: bool = True

    def expand(self, text: Text) -> Word:
        named = {name: self.env[name].value for name in re.findall(r"\w+", text.text) if name in self.env}
        return interpolated(text, self.arguments | named)

    def mounts(self, context: str) -> list[Mount]:
        """Its copies, when it is built from a folder."""
        return [(posixpath.join(context, copied.lstrip("/")), target) for copied, target in self.copies]

    def derived(self) -> Stage:
        inherited = replace(self, arguments=dict(self.arguments), env=dict(self.env), copies=list(self.copies))
        return replace(inherited, parent=self, name="", settings=[], runs=[], started_at=None)


@cache
def default_stages(source: Source) -> list[Stage]:
    """The stages of a build that is given no arguments."""
    return stages(source)


@budget()
def stages(source: Source, given: Mapping[str, Word] = EMPTY) -> list[Stage]:
    """`given` has the arguments of the build. The default of any other is an assumption."""
    first, found = Stage(source.path), list[Stage]()
    named: dict[str, Stage] = {}
    for instruction in instructions(source):
        if instruction.name == "FROM" and (words := split(first.expand(instruction.body))):
            parent = named.get(words[0].text.lower())
            found.append(parent.derived() if parent else Stage(source.path, words[0]))
            if len(words) == 3:
                found[-1].name = words[2].text.lower()
                named[found[-1].name] = found[-1]
        elif instruction.name == "ARG":
            _declare(instruction, found[-1] if found else first, first, given)
        elif found:
            _step(instruction, found[-1])
    return found


def _declare(instruction: Instruction, stage: Stage, first: Stage, given: Mapping[str, Word]) -> None:
    for word in split(stage.expand(instruction.body)):
        setting = as_setting(word)
        name = setting.name if setting else word.text
        default = assume(setting.value) if setting else first.arguments.get(name) or unknown(name, word.span)
        stage.arguments[name] = given.get(name) or default


def _step(instruction: Instruction, stage: Stage) -> None:
    name, body = instruction.name, instruction.body
    if name == "RUN":  # a build argument is a variable of its shell
        given = {key: Setting(key, assume(word), word.span) for key, word in stage.arguments.items()}
        stage.runs.append(Run(instruction, given | stage.env, stage.folder, stage.has_sh))
    elif name in ("CMD", "ENTRYPOINT"):
        shell = [Word(text, instruction.span) for text in ("/bin/sh", "-c")]
        words = exec_form(body)
        words = [*shell, unexpanded(body)] if words is None else words
        if name == "CMD":
            stage.command = words
        else:  # it resets a CMD that is inherited
            stage.entry_point, stage.command = words, stage.command if stage.started_at else None
        stage.started_at = instruction.span
    elif name == "ENV":
        settings = _settings(stage.expand(body))
        stage.env.update({setting.name: setting for setting in settings})
        stage.settings += settings
    elif name == "SHELL":
        stage.has_sh = bool(re.search(r"\b(?:ba|da|a)?sh\b", body.text))
    elif name == "WORKDIR":
        stage.folder = posixpath.join(stage.folder, stage.expand(body).text.strip())
    elif name in ("COPY", "ADD") and not any(option.startswith("--from") for option in instruction.options):
        *sources, target = [word.text for word in exec_form(body) or split(stage.expand(body))] or [""]
        target = posixpath.normpath(posixpath.join(stage.folder, target))
        for copied in sources:
            stage.copies += [(copied, target), (copied, posixpath.join(target, posixpath.basename(copied)))]


def unexpanded(text: Text) -> Word:
    """A script that the shell expands itself. `{{.Id}}` in it is not a template's, but `{{ name }}` is."""
    return filled(text, enclosed("{{ ", " }}"), lambda hole, span: variable(hole, span, {}))


def _settings(line: Word) -> list[Setting]:
    words = split(line)
    if words and "=" not in words[0].text:  # the old form, `ENV NAME the rest`
        start = len(line.text) - len(line.text[len(words[0].text) :].lstrip())
        rest = words[1] if len(words) == 2 else portion(line, start)
        return [Setting(words[0].text, rest, words[0].span)]
    return list(filter(None, map(as_setting, words)))


def exec_form(body: Text) -> list[Word] | None:
    try:
        texts = json.loads(body.text) if body.text.lstrip().startswith("[") else None
    except (ValueError, RecursionError):
        return None
    if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
        return None
    places = re.finditer(r'"((?:[^"\\]|\\.)*)"', body.text)
    inner = (Embedded(text, body, *place.span(1)) for text, place in zip(texts, places, strict=True))
    return [value_at(text, 0, len(text.text)) for text in inner]
