"""Pins that someone has said must agree: the groups of the config, and those that comments declare."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from checker.checks.pins import comments
from checker.checks.pins.index import Index, index_of
from checker.checks.pins.pin import Pin
from checker.checks.pins.readers import format_of
from checker.checks.pins.repinned import repinned
from checker.checks.pins.tables import fold
from checker.checks.pins.values import any_value
from checker.config.pin_group import PinGroup, Place
from checker.config.policy import CONFIG
from checker.core.facts import Related, Skipped
from checker.core.file_names import FileNames
from checker.core.source import Span
from checker.core.structs import Struct
from checker.core.yaml import read_yaml
from checker.project.snapshot import Snapshot
from checker.readers.registry import forms_named

_KEY = attrgetter("key")


class Link(NamedTuple):
    """A copy of a declared group, with the source that it must agree with."""

    copy: Pin
    source: Pin
    reason: Related  # where it is declared

    @property
    def holds(self) -> bool:
        return self.copy.value.same(self.source.value)


class Missing(Struct):
    """A declared place that holds no pin."""

    span: Span  # the declaration
    name: str
    place: str
    why: str
    certain: bool = True


class Declarations(Struct):
    """What the declared groups of a repository hold now."""

    links: list[Link]
    missing: list[Missing]
    skipped: list[Skipped]

    def pinned(self) -> set[Span]:
        return {pin.span for link in self.links for pin in (link.copy, link.source)}


@cache
def declarations(side: Snapshot) -> Declarations:
    """Every group of the config, and each comment that is in the side's scope or names a file that is."""
    index, found = index_of(side), Declarations([], [], [])
    for name, group in side.policy.settings.pins.items():
        if not _is_declared_by_the_change(side, name):
            _add_group(name, group, index, found)
    declared = found.pinned()
    pairs: set[frozenset[Span]] = set()
    for reference in _binding_references(side, index):
        for link in _commented(reference, index, found):
            pair = frozenset((link.copy.span, link.source.span))
            if pair not in pairs and not pair <= declared:
                pairs.add(pair)
                found.links.append(link)
    return found


def _is_declared_by_the_change(side: Snapshot, name: str) -> bool:
    """Whether this side is a base that lacks the group. Judging it there would pass a wrong group as old debt."""
    own = side.tree.find(CONFIG)
    if side.scope is None or side.change or own is side.policy.config_source:
        return False
    root, current = read_yaml(own).root if own else None, side.policy.config_node("pins", name)
    return root is None or current is None or root.value("pins", name) != current.data


def _add_group(name: str, group: PinGroup, index: Index, found: Declarations) -> None:
    written = index.side.policy.config_node("pins", name, "places")
    source: Pin | None = None
    for number, place in enumerate(group.places):
        span = written.items[number].span if written else Span(CONFIG)
        pins = located(name, place, index)
        if not pins:
            found.missing.append(Missing(span, name, place.path, _why_not(name, place, index)))
        for pin in pins:
            source = source or pin
            found.links.append(Link(pin, source, Related(span, f"declared here as a place of `{name}`")))


def _files(place: Place, index: Index) -> list[str]:
    if path := index.tree.resolve(place.path):
        return [path]
    if not re.search(r"[*?]", place.path):
        return []
    wildcards = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
    pattern = "".join(wildcards.get(part) or re.escape(part) for part in re.split(r"(\*\*/?|[*?])", place.path))
    return [path for path in index.tree.paths if re.fullmatch(pattern, path) and not index.side.is_excluded(path)]


def located(name: str, place: Place, index: Index) -> list[Pin]:
    """The pins that a declared place holds now."""
    pins: dict[Span, Pin] = {}
    names = {index.tables.package_name(name), index.tables.key_name(name)} - {""}
    for path in _files(place, index):
        if place.pattern is not None:
            pins |= {pin.span: pin for pin in _matched(name, place.pattern, path, index)}
        elif place.key is None:
            named = (pin for spelling in names for pin in index.named(path, spelling))
            pins |= {pin.span: pin for pin in sorted(named, key=lambda pin: pin.span)}
        else:
            # One file may have a `ref` or a `GIT_TAG` for each of several dependencies.
            keyed = index.sorted_by(path, _KEY).get(place.key, [])
            pins |= {pin.span: pin for pin in [pin for pin in keyed if pin.name in names] or _if_one_dependency(keyed)}
    return list(pins.values())


def _if_one_dependency(pins: list[Pin]) -> list[Pin]:
    return pins if len({pin.name for pin in pins}) == 1 or len({pin.span for pin in pins}) == 1 else []


def _matched(name: str, pattern: str, path: str, index: Index) -> Iterator[Pin]:
    source = index.tree.find(path)
    for found in re.finditer(pattern, source.text, re.MULTILINE) if source else ():
        if text := (found[1] or "").rstrip("\r"):
            value = any_value(text)
            start = found.start(1) + value.offset
            yield Pin(fold(name), name, "key", value, Span(path, start, start + len(value.text)))


def _why_not(name: str, place: Place, index: Index) -> str:
    files = _files(place, index)
    if not files:
        return "there is no such file"
    if not any(map(index.tree.find, files)):
        return "it cannot be read"
    if place.pattern is not None:
        return f"nothing there matches `{place.pattern}`"
    return f"it has no version, commit or image tag for `{place.key or name}`"


def _binding_references(side: Snapshot, index: Index) -> Iterator[comments.Reference]:
    own = {path for path in repinned(side) if _has_comments(path, index)}
    targets = {path for path in repinned(side) if not side.role(path)} if side.scope else set()
    names = set(map(posixpath.basename, targets))
    for source in index.tree.to_search(sorted(own | _naming(side, targets, index))):
        for reference in comments.references(source, index.tables, only_binding=True):
            is_due = source.path in own or posixpath.basename(reference.written) in names
            if is_due and not index.is_generated(source) and comments.stands_by_a_value(reference, source):
                yield reference


def _has_comments(path: str, index: Index) -> bool:
    return index.zone(path) != "ignored" and format_of(path) != "json" and index.side.role(path) != "changelog"


def _naming(side: Snapshot, targets: set[str], index: Index) -> set[str]:
    """Other files that name one of the targets. Recipes that name a file which has a reader are in scope already."""
    if not targets:
        return set()
    names, in_scope = FileNames(map(posixpath.basename, targets)), all(map(forms_named, targets))
    paths = (path for path in index.tree.paths if _has_comments(path, index))
    others = (path for path in paths if not (in_scope and index.zone(path) == "independent" and forms_named(path)))
    searched = {*others, *(path for path in side.paths if _has_comments(path, index))}
    sources = index.tree.to_search(index.tree.may_hold(searched - targets, map(posixpath.basename, targets)))
    return {source.path for source in sources if names.held_by(source.text)}


def _commented(reference: comments.Reference, index: Index, found: Declarations) -> Iterator[Link]:
    path = comments.target(reference, index.tree)
    folder = posixpath.dirname(reference.written)
    is_gone = path is None and folder and folder in index.tree.directories
    if (path is None and not is_gone) or (path and index.side.role(path)):
        return
    pins = [pin for pin in comments.subjects(reference, index) if pin.name not in index.tables.unrelated]
    if path is None:
        if pins and reference.written not in index.tree.kinds:
            found.missing.append(
                Missing(reference.span, pins[0].label, reference.written, "there is no such file", False)
            )
        return
    pairs = [(pin, other) for pin in pins for other in _counterparts(pin, path, index)]
    together = {pin.name for pin, other in pairs if pin.variant == other.variant}
    pairs = [(pin, other) for pin, other in pairs if pin.variant == other.variant or pin.name not in together]
    if pins and not pairs and not any(link.copy in pins for link in found.links):
        reason = f"a comment links `{pins[0].label}` to {path}, where no pin that can be compared with it was found"
        found.skipped.append(Skipped(reference.span.path, reason))
    for pin, other in pairs:
        yield Link(pin, other, Related(reference.span, "this comment says that they must agree"))


def _counterparts(pin: Pin, path: str, index: Index) -> list[Pin]:
    """The pins of another file that a pin must agree with. Where that has several values, any of them will do."""
    kind = pin.value.kind
    named = [other for other in index.named(path, pin.name) if other.value.kind == kind]
    named = [other for other in named if pin.name or other.key == pin.key]
    if not named and kind == "hash":
        hashes = [other for other in index.pins(path) if other.value.kind == kind]
        if len({other.value.identity for other in hashes}) == 1:
            named = [other for other in hashes if not other.name or not pin.name]
    named = [other for other in named if other.runs_with(pin)] or named
    return [other for other in named if other.value.same(pin.value)] or named[:1]
