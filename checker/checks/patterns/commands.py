"""Commands, the packages that they install and the files that they change, as patterns see them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import ClassVar

from checker.checks.patterns.images import AROUND, ImageFact, is_image
from checker.checks.patterns.installs import Install, installs, prepares
from checker.checks.patterns.invocation import Invocation, invocation, on_any_branch, program_of
from checker.checks.patterns.values import MAPPING, Fact, Fields, Value
from checker.checks.patterns.writes import Surroundings, Write, is_to_file, surroundings, writes
from checker.config.vocabulary import load_vocabulary
from checker.core.facts import Command, FileFacts, Word
from checker.core.globs import matcher
from checker.project.snapshot import Snapshot
from checker.readers.image_comment import image_comment
from checker.readers.instructions import is_dockerfile
from checker.repo.tree import Tree

_INSTALLING = frozenset({"install", "develop"})
_UPGRADING = ("-U", "--upgrade", "--force-reinstall", "--reinstall", "-I", "--ignore-installed")


class CommandFact(Fact):
    KEY = "program"
    FIELDS: ClassVar[Fields] = {
        **dict.fromkeys(("program", "flags", "operands", "words", "text", "input", "wrappers", "directory")),
        "options": MAPPING,
        "env": MAPPING,
        "fed-by": "command",
        "runs": "command",
        "image": "image",
        "builds-image": None,
        "path": None,
    }

    def __init__(self, side: Snapshot, command: Command, file: FileFacts) -> None:
        self.span, self.program = command.span, program_of(command)[0]
        self.side, self.command, self.file = side, command, file

    @cached_property
    def call(self) -> Invocation:
        return invocation(self.command, load_vocabulary(self.side.policy.tree).programs)

    @cached_property
    def shown(self) -> str:  # type: ignore[override]
        return " ".join(word.text for word in self.command.words)

    @property
    def flags(self) -> list[Value]:
        return self.call.flags

    @property
    def options(self) -> dict[str, list[Value]]:
        return self.call.options

    @property
    def operands(self) -> list[Value]:
        return self.call.operands

    @property
    def words(self) -> list[Value]:
        return self.call.words

    @property
    def text(self) -> Value:
        return Value(self.shown, self.span)

    @property
    def input(self) -> list[Value]:
        return on_any_branch(filter(None, [self.command.stdin]))

    @property
    def wrappers(self) -> list[Value]:
        return on_any_branch(self.command.wrappers)

    @property
    def directory(self) -> str | None:
        return self.command.directory.text if self.command.directory else None

    @property
    def env(self) -> dict[str, Value]:
        return {name: Value.of_setting(setting) for name, setting in self.command.env.items()}

    @property
    def fed_by(self) -> list[CommandFact]:
        return [CommandFact(self.side, other, self.file) for other in self.command.fed_by]

    @property
    def runs(self) -> list[CommandFact]:
        """The commands whose output is its program, if it is an interpreter: from a pipe, or in place of a script."""
        code = (self.call.values(["-c"]) or self.operands)[:1]
        piped = not code or code[0].text in ("-", "/dev/stdin") or self.call.has(["-s"])
        return self.fed_by if piped or re.fullmatch(r"<\?[^>]*>|/dev/fd/.*", code[0].text) else []

    @property
    def builds_image(self) -> bool:
        return is_dockerfile(self.file.path)

    @cached_property
    def image(self) -> list[ImageFact]:
        own = self.command.image
        images = [own] if own and own.known else _images_running(self.side, self.file.path) or filter(None, [own])
        started = _engines_by_image(self.side, self.file.path)
        return [ImageFact(word, AROUND, started.get(word.text, ())) for word in images]

    def installs(self) -> Iterator[InstallFact]:
        preparing = _preparing(self.side, self.file.path)
        earlier = [other for other in preparing if other.span.start < self.span.start or other.span.path != self.path]
        return (InstallFact(self, install) for install in installs(self.command, self.call, earlier))

    def writes(self) -> Iterator[WriteFact]:
        around = _surroundings(self.side, self.path, self.file.path)
        return (WriteFact(self, write) for write in writes(self.command, self.call, around))


@cache
def programs_in(side: Snapshot, path: str) -> list[str]:
    """The program of each command in a file."""
    return [program_of(command)[0] for command in side.facts(path).commands]


@cache
def _preparing(side: Snapshot, path: str) -> list[Command]:
    return list(filter(prepares, side.facts(path).commands))


@cache
def installs_in(side: Snapshot, path: str) -> list[InstallFact]:
    file = side.facts(path)
    return [
        install
        for command, program in zip(file.commands, programs_in(side, path), strict=True)
        if "install" in program or any(word.text in _INSTALLING for word in command.words)
        for install in CommandFact(side, command, file).installs()
    ]


@cache
def writes_in(side: Snapshot, path: str) -> list[WriteFact]:
    file, writing = side.facts(path), _writing(side.policy.tree)
    return [
        write
        for command, program in zip(file.commands, programs_in(side, path), strict=True)
        if program in writing or (command.redirects and any(map(is_to_file, command.redirects)))
        for write in CommandFact(side, command, file).writes()
    ]


@cache
def _writing(tree: Tree) -> set[str]:
    programs = load_vocabulary(tree).programs
    return {name.partition(" ")[0] for name, program in programs.items() if program.writes} | {"python", "find"}


@cache
def _surroundings(side: Snapshot, path: str, running: str) -> Surroundings:
    return surroundings(side.tree, load_vocabulary(side.policy.tree), path, side.facts(running).commands)


@cache
def _uninstalled(side: Snapshot, path: str) -> set[str]:
    lines = ([word.text for word in command.words] for command in side.facts(path).commands)
    return {text for line in lines if "uninstall" in line for text in line}


@cache
def _images_running(side: Snapshot, path: str) -> list[Word]:
    """What a file's commands run in when they name no image: that of its configs, its comment or `images:`."""
    words = [job.point.config.image for job in side.jobs_reaching(path)]
    words.append(image_comment(side.tree.source(path)))
    for pattern in side.policy.settings.images:
        if matcher((pattern,))(path) and (node := side.policy.config_node("images", pattern)):
            words.append(node.word)
    return list({word.text: word for word in words if word and is_image(word)}.values())


@cache
def _engines_by_image(side: Snapshot, path: str) -> dict[str, set[str]]:
    """The engines that a file, or the configs that run it, start in each image."""
    started: dict[str, set[str]] = {}
    for launch in (*side.facts(path).launches, *(own for job in side.jobs_reaching(path) for own in job.launches)):
        if launch.image:
            started.setdefault(launch.image.text, set()).add(launch.engine)
    return started


class InstallFact(Fact):
    FIELDS: ClassVar[Fields] = {
        **dict.fromkeys(("package", "requirement", "source", "pinned", "replaces", "isolated", "path")),
        "command": "command",
    }

    def __init__(self, command: CommandFact, install: Install) -> None:
        self.requirement, self.package, self.source, self.pinned, self.isolated = install
        self.span = self.requirement.span or command.span
        self.shown = self.requirement.shown or self.requirement.text
        self.command = command

    @property
    def replaces(self) -> bool:
        """Whether the install replaces a copy that is already there.

        A bare name leaves an installed copy alone, and so does the version that the image's tag names.
        """
        text = self.requirement.text
        if self.source != "index" or self.command.call.has(_UPGRADING):
            return True
        if text in _uninstalled(self.command.side, self.command.file.path):
            return True
        pinned = re.search(r"==([\w.]+)$", text)
        tags = [image.tag.text.lstrip("v").partition("-")[0] if image.tag else "" for image in self.command.image]
        return bool(re.search(r"[=>]|<(?!\?)", text)) and not (pinned and set(tags) == {pinned[1]})


class WriteFact(Fact):
    FIELDS: ClassVar[Fields] = {
        **dict.fromkeys(("target", "package", "place", "uninstalled", "path")),
        "command": "command",
    }

    def __init__(self, command: CommandFact, write: Write) -> None:
        self.target, self.package, self.place = write
        self.span, self.shown = self.target.span or command.span, self.target.text
        self.command = command

    @property
    def uninstalled(self) -> bool:
        removed = _uninstalled(self.command.side, self.command.file.path)
        return any(package.text in removed for package in self.package)
