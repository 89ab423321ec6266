"""Each kind of fact that a rule can name, and how to find those of one side."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import compress
from typing import ClassVar

from checker.checks.patterns.commands import CommandFact, InstallFact, WriteFact, installs_in, programs_in, writes_in
from checker.checks.patterns.images import ImageFact, is_image
from checker.checks.patterns.launch_records import ConfigFact, LaunchFact, PointFact
from checker.checks.patterns.values import Fact, Fields, Value
from checker.core import secrets
from checker.core.facts import Config, FileFacts, Setting, Word
from checker.core.source import Source, Span
from checker.core.structs import Struct
from checker.engines.parsed import parsed
from checker.project.snapshot import Snapshot
from checker.readers.registry import is_readable

Needles = tuple[str, ...]
_PLAIN_TEXT = (".env", ".json", ".toml", ".md", ".txt", ".ini", ".cfg", ".conf", ".ipynb", ".tf", ".tfvars")


class Sought(Struct):
    """What a rule looks for, so that facts which cannot match are never made."""

    needles: Needles  # their file holds one of these, if there are any
    may_match: Callable[[str], bool]  # given the `KEY` of a fact


class SettingFact(Fact):
    KEY = "name"
    FIELDS: ClassVar[Fields] = {"name": None, "value": None, "path": None}

    def __init__(self, setting: Setting, about: Config | None = None) -> None:
        # A setting counts on whichever branch it is made.
        self.value = Value.of_setting(setting)._replace(sure=not setting.value.assumed)
        self.span, self.shown, self.about = setting.span, self.value.shown, about
        self.name = Value(setting.name, setting.span, shown=self.shown)


class LineFact(Fact):
    FIELDS: ClassVar[Fields] = {"text": None, "path": None}

    def __init__(self, text: str, span: Span) -> None:
        self.span, self.shown, self.text = span, text.strip(), Value(text, span)


class SecretFact(Fact):
    FIELDS: ClassVar[Fields] = {"kind": None, "sample": None, "path": None}

    def __init__(self, kind: str, shown: str, span: Span, sure: bool, sample: bool = False) -> None:
        self.sample = sample
        self.span, self.shown, self.kind = span, shown, Value(kind, span, sure=sure, shown=shown)


@cache
def _mentions(side: Snapshot, path: str, needles: Needles) -> bool:
    source = side.tree.find(path)
    return source is not None and _holds(source, needles)


def _holds(source: Source, needles: Needles) -> bool:
    return not needles or source.holds(*needles)


@cache
def _files(side: Snapshot, needles: Needles) -> list[FileFacts]:
    return [file for file in _telling(side) if _mentions(side, file.path, needles)]


@cache
def _telling(side: Snapshot) -> list[FileFacts]:
    return [file for file in side.files() if file.commands or file.settings or file.images or file.launches]


@cache
def _with_commands(side: Snapshot, needles: Needles) -> list[FileFacts]:
    running = (file for file in _telling(side) if file.commands)
    return [file for file in running if _mentions(side, file.path, needles)]


def _of_commands(read: Callable[[Snapshot, str], Sequence[Fact]], side: Snapshot, sought: Sought) -> Iterator[Fact]:
    for file in _with_commands(side, sought.needles):
        yield from read(side, file.path)


def _commands(side: Snapshot, sought: Sought) -> Iterator[CommandFact]:
    for file in _with_commands(side, sought.needles):
        wanted = map(sought.may_match, programs_in(side, file.path))
        yield from (CommandFact(side, command, file) for command in compress(file.commands, wanted))


def _settings(side: Snapshot, sought: Sought) -> Iterator[SettingFact]:
    for file in _files(side, sought.needles):
        yield from (SettingFact(setting) for setting in file.settings if sought.may_match(setting.name))
    for config in (side.configs[key] for key in side.keys):
        if _mentions(side, config.span.path, sought.needles):
            yield from (
                SettingFact(setting, config) for setting in _given_by(side, config) if sought.may_match(setting.name)
            )


def _given_by(side: Snapshot, config: Config) -> Iterator[Setting]:
    """The NAME=VALUE items of a config's rows."""
    field = side.layout.profile.points.settings if side.layout else ""
    for listed in filter(None, (node.entries.get(field) for node in config.node.mappings())):
        for word in (item.word for item in listed.items):
            name, equals, value = word.text.partition("=")
            if equals:
                span = word.span._replace(end=word.span.start + len(name))
                yield Setting(name, Word(value, word.span._replace(start=span.end + 1)), span)


def _images(side: Snapshot, sought: Sought) -> Iterator[ImageFact]:
    for config in (side.configs[key] for key in side.keys):
        if config.image and _mentions(side, config.span.path, sought.needles):
            engines = (launch.engine for job in side.jobs_of(config.key) for launch in job.launches)
            yield ImageFact(config.image, "config", engines, config)
    for file in _files(side, sought.needles):
        yield from _images_of(file) if file.images or file.launches else ()


def _images_of(file: FileFacts) -> Iterator[ImageFact]:
    started: dict[Word | None, list[str]] = {word: [] for word in file.images}
    for launch in file.launches:
        started.setdefault(launch.image, []).append(launch.engine)
    # An image that another command names, such as `enroot import` or `docker build`, is made there.
    commands = file.commands if file.launches else ()
    named = "".join({f"{word.text}\0" for command in commands for word in command.words[1:]})
    for word, engines in started.items():
        if word and is_image(word):
            yield ImageFact(word, "launch" if engines and f"{word.text}\0" not in named else "container", engines)


def _launches(side: Snapshot, sought: Sought) -> Iterator[LaunchFact]:
    mentioning: dict[frozenset[str], bool] = {}
    groups = [(job.files | {job.point.config.span.path}, job.every_launch) for job in side.jobs if job.launches]
    groups += [(launch.files, (launch,)) for file in side.files() for launch in file.launches]
    for paths, launches in groups:
        if paths not in mentioning:
            mentioning[paths] = any(_mentions(side, path, sought.needles) for path in paths)
        if mentioning[paths]:
            yield from (LaunchFact(side, launch) for launch in launches)


def _configs(side: Snapshot, sought: Sought) -> Iterator[ConfigFact]:
    return (ConfigFact(side.configs[key]) for key in side.keys)


def _points(side: Snapshot, sought: Sought) -> Iterator[PointFact]:
    return (PointFact(side, job.point) for job in side.jobs)


@cache
def _text_paths(side: Snapshot) -> list[str]:
    return [
        path
        for path in side.paths
        if is_readable(side.tree, path) or path.endswith(_PLAIN_TEXT) or "/.env" in f"/{path}"
    ]


def _texts(side: Snapshot) -> Iterator[Source]:
    """Whatever is shown from one of these comes with its place, and so has the file's credentials sought."""
    return side.tree.skim(_text_paths(side))


def _lines(side: Snapshot, sought: Sought) -> Iterator[LineFact]:
    for source in (source for source in _texts(side) if _holds(source, sought.needles)):
        path, text = source.path, source.text
        places = re.finditer("|".join(map(re.escape, sought.needles)) or r"(?m)^.", text)
        for start in dict.fromkeys(text.rfind("\n", 0, place.start()) + 1 for place in places):
            end = text.find("\n", start)
            line = text[start : None if end < 0 else end].rstrip("\r")
            yield LineFact(line, Span(path, start, start + len(line)))


def _secrets(side: Snapshot, sought: Sought) -> Iterator[SecretFact]:
    for source in _texts(side):
        may_hold = _holds(source, sought.needles) and any(secrets.issued_tokens(source.searchable))
        for token in secrets.issued_tokens(source.text) if may_hold else ():
            shown, span = f"{source.text[token.start : token.hidden]}...", source.span(token.start, token.end)
            yield SecretFact(token.what, shown, span, True, token.may_be_sample)
    for file in _files(side, sought.needles):
        for name, word in _named_values(side, file):
            if word.known and secrets.looks_random(word.text) and not any(secrets.issued_tokens(word.text)):
                yield SecretFact("credential", name, word.span, False)


def _named_values(side: Snapshot, file: FileFacts) -> Iterator[tuple[str, Word]]:
    shortest = secrets.SHORTEST
    pairs = [(setting.name, setting.value) for setting in file.settings if len(setting.value.text) >= shortest]
    for launch in file.launches:
        uses = parsed(launch, side.policy.tree).options.uses
        pairs += [(use.match.written, word) for use in uses for word in use.values if len(word.text) >= shortest]
    named = (pair for pair in pairs if secrets.is_secret_name(pair[0]))
    return (pair for pair in named if re.fullmatch(r"[\w+=-][\w+/=-]*", pair[1].text))


FACTS: dict[str, tuple[type[Fact], Callable[[Snapshot, Sought], Iterator[Fact]]]] = {
    "command": (CommandFact, _commands),
    "install": (InstallFact, partial(_of_commands, installs_in)),
    "write": (WriteFact, partial(_of_commands, writes_in)),
    "setting": (SettingFact, _settings),
    "launch": (LaunchFact, _launches),
    "image": (ImageFact, _images),
    "config": (ConfigFact, _configs),
    "point": (PointFact, _points),
    "line": (LineFact, _lines),
    "secret": (SecretFact, _secrets),
}
TYPES = {name: record.FIELDS for name, (record, _) in FACTS.items()}
