"""An engine's release, where a requirement, a lock file or an install names it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import pairwise
from operator import itemgetter

from checker.core.facts import Command, FileFacts, Launch, Word
from checker.core.source import Source, Span
from checker.engines.catalog import catalogs
from checker.engines.engine import engines
from checker.engines.release import names_plugin
from checker.repo.tree import Tree

_LOCKS = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml")
FILES = ("requirements.txt", "requirements.in", "pyproject.toml", *_LOCKS)  # the first that pins the engine counts
_EXTRAS = r"(?:\[[\w, -]*\])?"
_EXACT = r" ?== ?[\w.+]+(?![\w.+*])"
_CAPPED = r" ?(?:>=?[ \w.]+, ?)?(?:<=?|~=|==) ?\d[\w.*]*"
_DEEPEST = 50  # parts of a path that are sought in the repository
_FILE_OPTIONS = ("-r", "--requirement", "--requirements", "--with-requirements")
_PACKAGE_OPTIONS = ("--with", "-w", "--from")


def _is_exact(word: Word) -> bool:
    return "==" in word.text and "*" not in word.text


def _is_plugin(tree: Tree, engine: str, text: str) -> bool:
    is_named = text.startswith((f"{engine}-", f"{engine}_"))
    return is_named and engine in catalogs(tree) and names_plugin(catalogs(tree)[engine], text)


def _listed(tree: Tree, source: Source, engine: str) -> list[Word]:
    """The requirements of a file that hold an engine back from its newest release. A plugin's come first."""
    requirement = rf"{re.escape(engine)}(?P<suffix>[-_]\w+)?{_EXTRAS}(?:{_EXACT}|{_CAPPED})"
    own, plugins = list[Word](), list[Word]()
    for pin in re.finditer(rf"""(?m)^(?:[^#\n]*["']|[ \t]*)({requirement})""", source.text):
        if not pin["suffix"] or _is_plugin(tree, engine, pin[1]):
            (plugins if pin["suffix"] else own).append(Word(pin[1], source.span(*pin.span(1))))
    return plugins or own


def _locked(source: Source, engine: str) -> list[Word]:
    """The versions in a lock file. One from a repository, a folder or an address may be a fork, so there is none."""
    package = rf'name = "{re.escape(engine)}"\r?\nversion = "([\w.+]+)"(?s:(.*?))(?:\n\[\[package|\Z)'
    found = list(re.finditer(package, source.text))
    elsewhere = r'(?m)^(?:source = \{ (?!registry)|type = "(?!legacy)|(?:git|path|vcs|directory) = )'
    if any(re.search(elsewhere, entry[2]) for entry in found):
        return []
    return [Word(f"{engine}=={entry[1]}", source.span(*entry.span(1)), literal=False) for entry in found]


@cache
def _pins_of(tree: Tree, path: str) -> dict[str, Word]:
    """By engine. One that the file pins twice, as for two platforms, has no one release."""
    source, pins = tree.needed(path), {}
    for engine in engines(tree):
        if source and engine in source.text:
            words = _locked(source, engine) if path.endswith(_LOCKS) else _listed(tree, source, engine)
            if len({word.text for word in words}) == 1:
                pins[engine] = words[0]
    return pins


def engine_pins(tree: Tree, path: str) -> set[str]:
    """The requirements of one file that name an engine's release. Raises LimitError."""
    return {word.text for word in _pins_of(tree, path).values()}


def pins_near(tree: Tree, path: str) -> dict[str, Word]:
    """Those that hold for a file, by engine. Raises LimitError."""
    return _nearest(tree, posixpath.dirname(path))


@cache
def _nearest(tree: Tree, folder: str) -> dict[str, Word]:
    """A folder with requirements of its own is another project than the one above it."""
    paths = [path for name in FILES if (path := posixpath.join(folder, name)) in tree.kinds]
    if not paths:
        return _nearest(tree, posixpath.dirname(folder)) if folder else {}
    pins = [pin for path in reversed(paths) for pin in _pins_of(tree, path).items()]
    return dict(sorted(pins, key=lambda pin: _is_exact(pin[1])))


def _values(words: Iterable[Word], options: tuple[str, ...]) -> Iterator[Word]:
    """What the options are given, as the next word or after `=`."""
    for before, word in pairwise(words):
        name, equals, value = word.text.partition("=")
        if before.text in options:
            yield word
        elif equals and name in options:
            yield word._replace(text=value, literal=False)


def _from_file(tree: Tree, user: str, named: Word, engine: str) -> Iterator[Word]:
    """The pin of a requirements file. One that is found only under a shorter path, as after a `COPY`, is a guess."""
    folders, parts = user.split("/")[:-1], named.text.split("/")
    for dropped in range(max(len(parts) - _DEEPEST, 0), len(parts)):
        for depth in range(len(folders), -1, -1):
            path = posixpath.normpath("/".join([*folders[:depth], *parts[dropped:]]))
            if path in tree.kinds:
                if pin := _pins_of(tree, path).get(engine):
                    yield pin._replace(assumed=dropped > 0)
                return


def _requested(tree: Tree, command: Command, launch: Launch, starts_it: bool) -> Iterator[Word]:
    """What a command asks for that is the launch's engine or a plugin of it."""
    if starts_it:
        words, packages = command.wrappers, list(_values(command.wrappers, _PACKAGE_OPTIONS))
        if any(word.text == "uvx" for word in words) and not any(_values(words, ("--from",))):
            packages = packages or list(command.words[:1])  # it is fetched anew, whatever the project pins
    else:
        words, packages = command.words, list(command.words)
    for file in _values(words, _FILE_OPTIONS):
        yield from _from_file(tree, launch.path, file, launch.engine)
    for word in packages:
        is_plugin = "==" in word.text and _is_plugin(tree, launch.engine, word.text)
        if is_plugin or re.match(rf"{launch.engine}(?![\w./-])", word.text):
            yield word


class _Installs:
    """The commands of a file that may install an engine, each with its position among all."""

    def __init__(self, commands: Sequence[Command]) -> None:
        self._commands = commands
        self._plain: list[tuple[int, Command]] = []
        self._of_engine: dict[str, list[tuple[int, Command]]] = {}  # those of the plain ones that ask for it
        self._wrapped: dict[Span, list[tuple[int, Command]]] = {}  # as in `uv run --with vllm vllm serve`
        for position, command in enumerate(commands):
            if any(word.text == "install" for word in command.words[1:5]):
                self._plain.append((position, command))
            if command.wrappers:
                self._wrapped.setdefault(command.span, []).append((position, command))

    def of(self, launch: Launch, tree: Tree) -> list[Word]:
        """The file's own installs of the engine, in order, in the container that the launch runs in."""
        if launch.engine not in self._of_engine:
            asking = (pair for pair in self._plain if any(_requested(tree, pair[1], launch, False)))
            self._of_engine[launch.engine] = list(asking)
        earlier = [
            (position, command)
            for position, command in self._of_engine[launch.engine]
            if command.span.start < launch.span.start and command.image in (None, launch.image)
        ]
        commands = sorted([*earlier, *self._wrapped.get(launch.span, ())], key=itemgetter(0))
        requested = (_requested(tree, command, launch, command.span == launch.span) for _, command in commands)
        installed = [word for words in requested for word in words]
        return [word for word in installed if _is_plugin(tree, launch.engine, word.text)] or installed

    @cached_property
    def name_requirements(self) -> bool:
        return any(posixpath.basename(word.text) in FILES for command in self._commands for word in command.words)


def with_requirements(facts: FileFacts, tree: Tree) -> FileFacts:
    if not (facts.launches or facts.settings):
        return facts
    nearest, installs = pins_near(tree, facts.path), _Installs(facts.commands if facts.launches else ())
    launches = tuple(_under(launch, _release(installs, launch, nearest, tree)) for launch in facts.launches)
    return facts._replace(launches=launches, images=facts.images or tuple(filter(_is_exact, nearest.values())))


def _under(launch: Launch, release: Word | None) -> Launch:
    """A guess at the file that is installed makes nothing certain where it overrules the engine's own image."""
    is_guess = release is not None and release.assumed and release is not launch.image and _has_own_image(launch)
    return launch._replace(image=release, assumed=launch.assumed or is_guess)


def _has_own_image(launch: Launch) -> bool:
    return launch.image is not None and launch.engine in launch.image.text.lower()


def _release(installs: _Installs, launch: Launch, nearest: dict[str, Word], tree: Tree) -> Word | None:
    image, installed = launch.image, installs.of(launch, tree)
    if image and _has_own_image(launch):
        # Only another version, installed over it, says more than the engine's own image does.
        others = [word for word in installed if _is_exact(word) and word.text.partition("==")[2] not in image.text]
        return others[-1] if others else image
    if installed:
        is_agreed = len({word.text for word in installed}) == 1
        return installed[-1] if is_agreed and re.search("==|~=|<(?![?])", installed[-1].text) else image
    return nearest.get(launch.engine, image) if image is None or installs.name_requirements else image
