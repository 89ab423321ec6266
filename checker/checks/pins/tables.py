"""The tables of pins.yaml, and the questions that they answer about names and paths."""

import re
from collections.abc import Iterable
from dataclasses import field
from fnmatch import translate
from functools import cache
from typing import Literal

from checker.config import tables
from checker.config.loading import Model
from checker.repo.tree import Tree

Zone = Literal["shared", "tests", "independent", "ignored"]
_WORD = re.compile(r"[A-Z0-9]+(?![a-z])|[A-Z]?[a-z0-9]+")


class Words(Model):
    pin: tuple[str, ...] = ()
    """Words that mark a key as a pin. They are no part of the dependency's name."""
    filler: tuple[str, ...] = ()
    """Other words that are no part of the name."""
    never: tuple[str, ...] = ()
    """Words that mark a key as something else: a bound, a checksum or a credential."""
    sync: tuple[str, ...] = ()
    """Words with which a comment says that a pin must agree with the file that it names."""
    several: tuple[str, ...] = ()
    """Words with which a comment speaks of every pin below it, and not only of the next."""
    apart: tuple[str, ...] = ()
    """Words with which a comment says that they may differ."""


class Folders(Model):
    independent: tuple[str, ...] = ()
    """Folders whose files each choose their own pins. Only declared groups and comments link those."""
    tests: tuple[str, ...] = ()
    """Folders whose scripts are compared with one another, and with nothing outside."""
    ignored: tuple[str, ...] = ()
    """Folders that are read only where a declared group or a comment points."""


class PinTables(Model):
    """How pins are named, and which of them are copies of one another."""

    version: Literal[1]
    words: Words = field(default_factory=Words)
    unrelated: tuple[str, ...] = ()
    """Names whose pins are never taken for copies."""
    unread_keys: tuple[str, ...] = ()
    """YAML and JSON keys under which no pin is looked for."""
    naming_keys: tuple[str, ...] = ()
    """Keys that name the dependency of a nameless key beside them, best first."""
    aliases: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Other names of a dependency. `*` matches any text."""
    families: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Packages that are released together, and must be installed at one version."""
    default_variant: str | None = None
    """The variant of a pin that has no variant's word."""
    variants: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Words of a path, key or local tag that put a pin on a line of its own, such as another GPU's."""
    folders: Folders = field(default_factory=Folders)
    shared_paths: tuple[str, ...] = ()
    """Patterns for paths that are compared with the rest, though a folder of theirs is a test or independent one."""
    ignored_files: tuple[str, ...] = ()
    """Names of files that are treated as ignored folders are."""
    generated_marks: tuple[str, ...] = ()
    """Text at the top of a file that a resolver wrote."""
    lock_files: dict[str, str] = {}
    """Names of lock files, each with the name of the file beside it that it is made from."""
    engine_images: tuple[str, ...] = ()
    """Patterns for the repositories of images that hold an inference engine."""
    floating_tags: tuple[str, ...] = ()
    """Tags, or words of a tag, that are moved to each new build unless a release, date or commit goes with them."""


def words_of(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text)]


def fold(name: str) -> str:
    return re.sub(r"[-_.\s]", "", name.lower())


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(translate(pattern.lower()) for pattern in patterns) or "(?!)")


class Tables:
    """The built-in tables with a user's laid over them."""

    def __init__(self, *layers: PinTables) -> None:
        self.pin_words = frozenset(word for layer in layers for word in layer.words.pin)
        self.never = frozenset(word for layer in layers for word in layer.words.never)
        self.sync = frozenset(word for layer in layers for word in layer.words.sync)
        self.several = frozenset(word for layer in layers for word in layer.words.several)
        self.apart = frozenset(word for layer in layers for word in layer.words.apart)
        self.unrelated = frozenset(fold(name) for layer in layers for name in layer.unrelated)
        self.unread_keys = frozenset(key for layer in layers for key in layer.unread_keys)
        self.naming_keys = tuple(key for layer in layers for key in layer.naming_keys)
        self.families = frozenset(fold(name) for layer in layers for name in layer.families)
        self.generated_marks = tuple(mark for layer in layers for mark in layer.generated_marks)
        self.lock_files = {lock: source for layer in layers for lock, source in layer.lock_files.items()}
        self.floating = frozenset(word.lower() for layer in layers for word in layer.floating_tags)
        self._engine_images = _any_of(name for layer in layers for name in layer.engine_images)
        self._noise = self.pin_words.union(*(layer.words.filler for layer in layers))
        self._default = next((layer.default_variant for layer in layers[::-1] if layer.default_variant), None)
        self._variants = {word: name for layer in layers for name, words in layer.variants.items() for word in words}
        self._aliases = [
            (fold(name), _any_of(map(fold, (name, *others))))
            for layer in layers[::-1]
            for name, others in (*layer.aliases.items(), *layer.families.items())
        ]
        self._ignored_files = _any_of(name for layer in layers for name in layer.ignored_files)
        self._shared_paths = _any_of(path for layer in layers for path in layer.shared_paths)
        self._folders: list[tuple[Zone, re.Pattern[str]]] = [
            (zone, _any_of(name for layer in layers for name in getattr(layer.folders, zone)))
            for zone in ("ignored", "tests", "independent")
        ]
        self._folder_zone = cache(self._zone_of_folder)
        self.zone = cache(self._zone)
        self.key_name = cache(self._key_name)

    def is_marked(self, *keys: str) -> bool:
        """Whether a word such as `version` or `commit` says that a key holds a pin."""
        return any(word in self.pin_words for key in keys for word in words_of(key))

    def is_engine_image(self, repository: str) -> bool:
        return self._engine_images.match("/" + repository.lower().replace("#", "/")) is not None

    def alias(self, name: str) -> str | None:
        return next((canonical for canonical, pattern in self._aliases if pattern.match(fold(name))), None)

    def package_name(self, written: str) -> str:
        return self.alias(written) or fold(written)

    def _key_name(self, key: str) -> str:
        """The dependency that a variable or key is named after. Empty for `GIT_TAG` and the like."""
        words = [word for word in words_of(key) if word not in self._noise]
        whole = "".join(words)
        return self.alias(whole) or self.package_name("".join(w for w in words if w not in self._variants) or whole)

    def variant(self, *texts: str) -> str:
        """The hardware line that some texts name, or empty for the default. `rocm720` and `rocm6.4` count as `rocm`."""
        words = (word for text in texts for word in re.findall("[a-z0-9]+", text.lower()))
        found = {self._variants.get(word) or self._variants.get(word.rstrip("0123456789")) for word in words}
        return "+".join(sorted(name for name in found if name and name != self._default))

    def _zone(self, path: str) -> Zone:
        folder, _, name = path.lower().rpartition("/")
        zone = "ignored" if self._ignored_files.match(name) else self._folder_zone(folder)
        return "shared" if zone != "ignored" and self._shared_paths.match(path.lower()) else zone

    def _zone_of_folder(self, folder: str) -> Zone:
        parts = folder.split("/")
        return next((zone for zone, pattern in self._folders if any(map(pattern.match, parts))), "shared")


@cache
def load_tables(tree: Tree) -> Tables:
    return Tables(*tables.layers(PinTables, "pins.yaml", tree))
