"""Lock files. A resolver writes them, so they are compared only with the files that they were made from."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from itertools import takewhile

from checker.checks.pins.index import Index
from checker.checks.pins.pin import Pin
from checker.checks.pins.tables import fold
from checker.checks.pins.values import RELEASE, parse_value
from checker.core.source import Source

# The entries of a compiled requirements file, of a TOML lock, and of a chart's lock.
_ENTRY = re.compile(
    r"""(?m)^(?:name = "|- name: )?(?P<key>[\w.-]+)"""
    r"""(?:(?:\[.*?\])?==|"\r?\nversion = "|\r?\n(?:  repository: .*\n)?  version: )"""
    rf"v?(?P<value>{RELEASE}[\w.+-]*)"
)
_INCLUDED = re.compile(r"(?m)^(?:-[rc]|--requirement|--constraint)[ =]*(\S+)")


def locked_copies(pin: Pin, index: Index) -> Iterator[Pin]:
    """The entries that have a pin's value, in the lock files that are made from its file."""
    for entries in _entries_for(pin, index):
        yield from (entry for entry in entries if entry.value.same(pin.value))


def stale_entries(pin: Pin, index: Index) -> Iterator[Pin]:
    """From each lock file that is made from a pin's file and lacks its value, the entry that it has in its place."""
    for entries in () if pin.condition else _entries_for(pin, index):
        siblings = index.sorted_by(pin.path, _package).get(_package(pin), ())
        if not any(entry.value.same(other.value) for entry in entries for other in siblings):
            yield entries[0]


def inputs_of_locks(index: Index) -> set[str]:
    return set(_locks_by_input(index))


def _package(pin: Pin) -> str:
    return fold(pin.key) if pin.form == "package" else pin.name


def _entries_for(pin: Pin, index: Index) -> Iterator[list[Pin]]:
    is_dependency = pin.form == "package" or pin.path.endswith(".yaml")
    paths = _locks_by_input(index).get(pin.path, ()) if is_dependency and pin.value.kind == "version" else ()
    for path in paths:
        if not _is_for_building(pin, index) and (entries := entries_of(path, index).get(_package(pin))):
            yield entries


def _is_for_building(pin: Pin, index: Index) -> bool:
    """Whether a pin is in a project's `[build-system]` table, which no lock covers."""
    return any(start <= pin.span.start < end for start, end in _build_tables(index.tree.source(pin.path)))


@cache
def _build_tables(source: Source) -> list[tuple[int, int]]:
    return [table.span() for table in re.finditer(r"(?m)^\[build-system\].*(?:\n(?!\[).*)*", source.text)]


@cache
def entries_of(path: str, index: Index) -> dict[str, list[Pin]]:
    """A lock file's pins, by package."""
    return next(map(_entries, index.tree.skim([path])), {})


def _entries(lock: Source) -> dict[str, list[Pin]]:
    entries: dict[str, list[Pin]] = {}
    for found in _ENTRY.finditer(lock.text):
        if value := parse_value(found["value"]):
            span = lock.span(found.start("value"), found.start("value") + len(value.text))
            name = fold(found["key"])
            entries.setdefault(name, []).append(Pin(name, found["key"], "package", value, span))
    return entries


@cache
def _locks_by_input(index: Index) -> dict[str, list[str]]:
    locks: dict[str, list[str]] = {}
    for path in index.tree.paths:
        manifest = index.tables.lock_files.get(posixpath.basename(path))
        is_candidate = manifest or (path.endswith((".txt", ".lock")) and re.search("requirements|constraints", path))
        if is_candidate and not index.side.is_excluded(path):
            inputs = [manifest] if manifest else _compiled_from(path, index)
            pending = [_resolved(name, path, index) for name in inputs]
            while pending:
                found = pending.pop()
                if found and found.path != path and path not in locks.setdefault(found.path, []):
                    locks[found.path].append(path)
                    included = _INCLUDED.findall(found.text) if not index.is_generated(found) else ()
                    pending += (_resolved(name, found.path, index) for name in included)
    return locks


def _resolved(written: str, naming: str, index: Index) -> Source | None:
    """The file that another names: beside it, or for a path with a folder from the root."""
    beside = index.tree.find(posixpath.join(posixpath.dirname(naming), written))
    return beside or (index.tree.find(written) if "/" in written else None)


def _compiled_from(path: str, index: Index) -> list[str]:
    """The files in the command at the top of a compiled file. With overrides, it may differ from any of them."""
    lock = index.tree.find(path)
    header = " ".join(takewhile(lambda line: line.startswith("#"), lock.text[:2000].split("\n"))) if lock else ""
    if not (lock and index.is_generated(lock)) or "--override" in header:
        return []
    return re.findall(r"(?<=[\s=])[\w./-]+\.(?:in|txt|toml)\b", header)
