"""Installs that give no version and so replace a pinned package, or one that must have the same version."""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache

from checker.checks.findings import Fault
from checker.checks.patterns.commands import InstallFact, installs_in
from checker.checks.pins.index import Index, index_of
from checker.checks.pins.locks import entries_of
from checker.checks.pins.pin import Pin
from checker.checks.pins.readers.text import without_comments
from checker.checks.pins.tables import fold
from checker.core.facts import Related
from checker.core.source import Source
from checker.project.snapshot import Snapshot

_UPGRADING = ("-U", "--upgrade")
# With these the version comes from another file, or a newer build is asked for on purpose.
_CHOOSING = ("-r", "--requirement", "-c", "--constraint", "--pre", "--prerelease", "--no-index")
_FRESH_MACHINE = re.compile(r"(?m)^FROM\s+\S*[:/]|^[ \t]*(?:runs-on|- label):")  # a new base image, or a new CI job
_REQUIREMENTS_FILE = re.compile(r"(?<![\w./-])[\w./-]+\.(?:txt|in)\b")
_INSTALLED = re.compile(r"(?<!\S)(?:-r|--requirement)[ =]*(?:\S*/|[\"'])?([\w.-]+\.(?:txt|in))\b")


def undone(side: Snapshot) -> Iterator[Fault]:
    index = index_of(side)
    for facts in side.files():
        if not (facts.commands and index.tree.load(facts.path).holds("install")):
            continue
        for fact in installs_in(side, facts.path):
            if pin := _replaced_pin(fact, index):
                written = fact.requirement
                values = {"name": written.text, "source": pin.label, "expected": pin.value.written}
                related = Related(pin.span, f"`{pin.label}` is `{pin.value.written}`")
                yield Fault(fact.span, pin.name, values | {"place": index.where(pin)}, (related,))


def _replaced_pin(fact: InstallFact, index: Index) -> Pin | None:
    call, command = fact.command.call, fact.command.command
    specifier = re.sub(r"<\?\w*>", "", fact.requirement.text)
    is_open = not re.search("[=<>]", specifier) or (call.has(_UPGRADING) and not re.search("[=~]=|<", specifier))
    is_constrained = call.has(_CHOOSING) or any(name.endswith("_CONSTRAINT") for name in command.env)
    if fact.source != "index" or not is_open or fact.isolated or is_constrained or _ends_in_variable(fact, index):
        return None
    package = fact.package[0].text
    name, path = index.tables.package_name(package), command.span.path
    pins = [pin for pin in _in_force(name, path, command.span.start, index) if pin.form == "package"]
    if fact.replaces:
        return next(iter(pins or _of_family(name, path, index)), None)
    is_there = any(fold(pin.key) == fold(package) for pin in pins)
    return next(iter(pins), None) if name in index.tables.families and not is_there else None


def _ends_in_variable(fact: InstallFact, index: Index) -> bool:
    """Whether a variable may hold the version, as in `torch$SPEC`. In `nixl-cu$MAJOR` it ends a family's name."""
    return "<?" in fact.requirement.text and index.tables.alias(f"{fact.package[0].text}0") is None


def _in_force(name: str, path: str, offset: int, index: Index) -> Iterator[Pin]:
    """A dependency's pins above a place, in its build stage, and in the requirements files that are installed there."""
    starts, installs = _outline(index.tree.source(path))
    start = starts[bisect_right(starts, offset) - 1]
    yield from (pin for pin in index.named(path, name) if start <= pin.span.start < offset)
    above = installs[bisect_left(installs, (start, "")) : bisect_left(installs, (offset, ""))]
    pending, seen = list(_installed_files(path, frozenset(file for _, file in above), index)), {path}
    while pending:
        if (source := pending.pop()).path not in seen:
            seen.add(source.path)
            if index.is_generated(source):
                yield from entries_of(source.path, index).get(name, ())
            else:
                yield from index.named(source.path, name)
                pending += _installed_files(source.path, frozenset(file for _, file in _outline(source)[1]), index)


@cache
def _outline(source: Source) -> tuple[list[int], list[tuple[int, str]]]:
    """Where a file starts on a fresh machine, and where it installs a file with `-r`, with that file's name."""
    text = without_comments(source.text)
    installs = [(found.start(), found[1]) for found in _INSTALLED.finditer(text)]
    return [0, *(fresh.start() for fresh in _FRESH_MACHINE.finditer(text))], installs


@cache
def _installed_files(path: str, names: frozenset[str], index: Index) -> list[Source]:
    """The requirements files of some names. The file that installs them has their paths, there or in a `COPY`."""
    written = _REQUIREMENTS_FILE.findall(index.tree.source(path).text) if names else []
    folder = posixpath.dirname(path)
    places = {
        index.tree.resolve(found) or index.tree.resolve(posixpath.join(folder, found))
        for found in written
        if posixpath.basename(found) in names
    }
    return index.tree.find_all(sorted(filter(None, places)))


@cache
def _of_family(name: str, path: str, index: Index) -> list[Pin]:
    """The project's pins of a family, for a file that does not say which requirements it installs."""
    if name not in index.tables.families or index.zone(path) != "shared":
        return []
    files = (other for other in index.compared if other.endswith((".txt", ".in", ".toml")))
    pins = index.search(files, lambda source: name in source.text.lower())
    return [pin for pin in pins if pin.name == name and pin.variant == index.tables.variant(path)]
