"""The pins of one state of a repository, read file by file as they are asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property
from operator import attrgetter

from checker.checks.pins.pin import Pin, pins_of
from checker.checks.pins.readers import format_of
from checker.checks.pins.tables import Zone, load_tables
from checker.core.source import Source
from checker.project.snapshot import Snapshot

Wanted = Callable[[Source], object]
_NAME = attrgetter("name")


class Index:
    """Answers which pins a file holds, and which files are compared with one another."""

    def __init__(self, side: Snapshot) -> None:
        self.side = side
        self.tree = side.tree
        self.tables = load_tables(side.policy.tree)

    def pins(self, path: str) -> tuple[Pin, ...]:
        source = self.tree.glance(path)
        return pins_of(source, self.tables) if source else ()

    def named(self, path: str, name: str) -> list[Pin]:
        return self.sorted_by(path, _NAME).get(name, [])

    @cache
    def sorted_by(self, path: str, feature: Callable[[Pin], str]) -> dict[str, list[Pin]]:
        """A file's pins by one of their features, for a caller that would otherwise go through them many times."""
        found: dict[str, list[Pin]] = {}
        for pin in self.pins(path):
            found.setdefault(feature(pin), []).append(pin)
        return found

    def zone(self, path: str) -> Zone:
        """The part of the repository that a file is in. Pins are compared within `shared`, and within `tests`."""
        form = format_of(path)
        if form is None or self.side.is_excluded(path):
            return "ignored"
        zone = self.tables.zone(path)
        if zone == "tests" and form not in ("text", "plain"):
            return "ignored"  # expected values and fixtures
        return "independent" if zone == "shared" and self.side.role(path) else zone

    @cached_property
    def compared(self) -> list[str]:
        return self.compared_of(self.tree.paths)

    def compared_of(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if self.zone(path) in ("shared", "tests")]

    def search(self, paths: Iterable[str], wanted: Wanted = lambda source: True) -> Iterator[Pin]:
        """The pins that may have copies, from those of the files that pass a cheap test."""
        for source in self.tree.to_search(paths):
            if wanted(source) and not self.is_generated(source):
                for pin in self.pins(source.path):
                    if pin.name not in self.tables.unrelated and (pin.name or pin.value.kind == "hash"):
                        yield pin

    def is_generated(self, source: Source) -> bool:
        opening = source.opening(500)
        return any(mark in opening for mark in self.tables.generated_marks)

    def where(self, pin: Pin) -> str:
        return f"{pin.path}:{self.side.place(pin.span).line}"


@cache
def index_of(side: Snapshot) -> Index:
    return Index(side) if side.whole is side else index_of(side.whole)


def is_python(source: Source) -> bool:
    return format_of(source.path) == "python"
