"""Looking up what a release knows, in the shipped catalog and in the user's."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property, reduce
from typing import Any

import msgspec

from checker.config import loading
from checker.config.tables import FOLDER, extended, own_files, shipped_files
from checker.core.shipped import POLICY
from checker.core.source import Source
from checker.core.structs import Struct
from checker.engines.commit_files import COMMITS, read_commit, shipped_commits
from checker.engines.records import (
    CatalogFile,
    Entry,
    Facts,
    Flag,
    Overlay,
    Variable,
    plain_dest,
    stands_for,
    stated,
    version_key,
)
from checker.repo.tree import Tree

SHIPPED = POLICY / "engines"
OWN = ".policy/engines"
CATALOG, OVERLAY = ".json", ".overlay.yaml"  # what follows the name in a repository's own files


class Spelling(Struct):
    """One way to write a flag."""

    name: str
    negated: bool
    scope: str


_SPELLINGS = ("aliases", "negations", "plugged")  # an overlay adds to these, and replaces any other fact


class Edition:
    """One release, with the overlay applied."""

    def __init__(self, catalog: Catalog, version: str, stored: Facts) -> None:
        self.catalog = catalog
        self.version = version
        self.date: str | None = stored["releases"][version].get("date")
        self._stored = stored

    def __str__(self) -> str:
        return f"{self.catalog.title} {self.version}"

    @cached_property
    def earlier(self) -> list[Edition]:
        """Nearest first."""
        editions = list(self.catalog.editions.values())
        return editions[: editions.index(self)][::-1]

    @cached_property
    def later(self) -> list[Edition]:
        return list(self.catalog.editions.values())[len(self.earlier) + 1 :]

    @cached_property
    def _so_far(self) -> set[str]:
        return {other for other in self._stored["releases"] if version_key(other) <= version_key(self.version)}

    def stored(self, table: str, name: str) -> Any:
        """The generated facts of a name, or None."""
        changes = self._stored[table].get(name, ())
        for version in reversed(changes):
            if version in self._so_far:
                return changes[version]
        return None

    def table(self, table: str) -> Facts:
        """The generated facts of every name that it has."""
        found = ((name, self.stored(table, name)) for name in self._stored[table])
        return {name: facts for name, facts in found if facts is not None}

    def trait(self, name: str) -> str | None:
        value: str | None = self.stored("traits", name)
        return value

    @cache
    def flag(self, name: str) -> Flag | None:
        """By its first spelling; `spelling` leads there from the others."""
        facts = self.stored("flags", name)
        for amendment in self.catalog.overlay.flags:
            if name in amendment.names and amendment.covers(self.version) and (amendment.add or facts is not None):
                old, new = facts or {}, stated(amendment, Flag)
                facts = old | new | {key: (*old.get(key, ()), *new[key]) for key in _SPELLINGS if key in new}
        return None if facts is None else Flag(**facts)

    def dest(self, name: str) -> str:
        """The attribute that the parser puts a flag's value in."""
        return (self.stored("flags", name) or {}).get("dest") or plain_dest(name)

    def flag_for(self, dest: str) -> str | None:
        """The first spelling of the flag that owns an attribute."""
        return self._owners_of_dests.get(dest)

    @cached_property
    def _owners_of_dests(self) -> dict[str, str]:
        found = ((name, self.stored("flags", name)) for name in self._stored["flags"])
        return {self.dest(name): name for name, facts in found if facts is not None and "sets" not in facts}

    def schema(self, name: str) -> Facts:
        """Of a class that a flag's `fits` refers to. One that is not known takes any value."""
        return self.stored("schemas", name) or {}

    @cache
    def spelled(self, text: str) -> Flag | None:
        """The flag of the language model server that has exactly this spelling."""
        for name in sorted(self.catalog.owners.get(text, ())):
            flag = self.flag(name)
            if flag and flag.scope != "diffusion" and text in (name, *flag.aliases, *flag.negations):
                return flag
        return None

    @cache
    def variable(self, name: str) -> Variable | None:
        facts = self.stored("variables", name)
        if facts is None and any(stands_for(loose, name) for loose in self._loose_names):
            facts = {}
        for amendment in self.catalog.overlay.variables:
            if name in amendment.names and amendment.covers(self.version) and (amendment.add or facts is not None):
                facts = {**(facts or {}), **({"read": True} if amendment.add else {}), **stated(amendment, Variable)}
        return None if facts is None else Variable(**facts)

    def reads(self, name: str) -> bool:
        variable = self.variable(name)
        return variable is not None and variable.read and variable.status != "removed"

    @cache
    def spelling(self, text: str) -> Spelling | None:
        """Of any parser. Where two flags have it, the later one in the catalog counts."""
        for name in reversed(self.catalog.owners.get(text, ())):
            flag = self.flag(name)
            if flag and text in (name, *flag.aliases, *flag.negations):
                return Spelling(name, text in flag.negations, flag.scope)
        return None

    @cached_property
    def _loose_names(self) -> list[str]:
        found = ((name, self.stored("variables", name)) for name in self.catalog.loose_names)
        return [name for name, facts in found if facts is not None and (name[-1] == "*" or facts.get("compiled"))]


class Catalog:
    """Every known release of one engine."""

    def __init__(self, name: str, tree: Tree | None) -> None:
        self.name = name
        self._tree = tree

    @cached_property
    def overlay(self) -> Overlay:
        shipped = shipped_files(f"engines/{self.name}/overlay.yaml")
        sources = (*shipped, *own_files(f"engines/{self.name}{OVERLAY}", self._tree))
        return reduce(extended, (loading.load(Overlay, source) for source in sources), Overlay(version=1))

    @property
    def title(self) -> str:
        return self.overlay.title or self.name

    @property
    def is_checked_out(self) -> bool:
        return self._tree is not None and _holds_source(self._tree, self.name)

    @cached_property
    def prefixes(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.overlay.prefix, self.overlay.old_prefix)))

    @cached_property
    def _files(self) -> list[Facts]:
        files: list[Facts] = [_Tables(source) for source in shipped_files(f"engines/{shipped_path(self.name)}")]
        return files + [read_catalog(source) for source in own_files(f"engines/{self.name}{CATALOG}", self._tree)]

    @cached_property
    def commits(self) -> list[Facts]:
        """The files of single commits, the shipped ones first."""
        folder = f"{OWN}/{self.name}/{COMMITS}/"
        paths = sorted(path for path in (self._tree.kinds if self._tree else ()) if path.startswith(folder))
        names = (path.removeprefix(FOLDER) for path in paths if path.endswith(CATALOG))
        own = (source for name in names for source in own_files(name, self._tree))
        return [read_commit(source) for source in (*shipped_commits(self.name), *own)]

    def _histories(self, table: str) -> Iterator[tuple[str, Iterable[Facts | None]]]:
        """Each name of any release or commit, with the facts that it has had."""
        for stored in self._files:
            yield from ((name, changes.values()) for name, changes in stored[table].items())
        for commit in self.commits:
            yield from ((name, [facts]) for name, facts in commit[table].items())

    @cached_property
    def loose_names(self) -> list[str]:
        """The variables of any release that may stand for other names."""
        return [
            name
            for name, history in self._histories("variables")
            if name[-1:] == "*" or any(facts and "compiled" in facts for facts in history)
        ]

    @cached_property
    def editions(self) -> dict[str, Edition]:
        """Oldest first. A release that the user built replaces the shipped one."""
        found = {
            version_key(version): Edition(self, version, stored)
            for stored in self._files
            for version in stored["releases"]
        }
        return {found[key].version: found[key] for key in sorted(found)}

    @cached_property
    def owners(self) -> dict[str, dict[str, None]]:
        """Each spelling of any release, with the first spellings of the flags that it has belonged to."""
        found: dict[str, dict[str, None]] = {}
        for amendment in self.overlay.flags:
            for name in amendment.names:
                added = [name] if amendment.add else []
                for spelling in (*added, *amendment.aliases, *amendment.negations):
                    found.setdefault(spelling, {})[name] = None
        for name, history in self._histories("flags"):
            for facts in filter(None, history):
                for spelling in (*facts.get("aliases", ()), *facts.get("negations", ())):
                    found.setdefault(spelling, {})[name] = None
            found.setdefault(name, {})[name] = None
        return found

    @cached_property
    def variable_names(self) -> frozenset[str]:
        """Those of any release."""
        added = (name for amendment in self.overlay.variables if amendment.add for name in amendment.names)
        return frozenset(added).union(name for name, _ in self._histories("variables"))

    def edition(self, version: str) -> Edition | None:
        same = (edition for edition in self.editions.values() if version_key(edition.version) == version_key(version))
        return self.editions.get(version) or next(same, None)

    @cache
    def entry(self, name: str) -> Entry:
        """A wrapper's release is seldom known, so it has the flags of all of them."""
        entry = self.overlay.entries.get(name) or Entry()
        if entry.wrapper is None:
            return entry
        return entry.model_copy(update={"flags": (*entry.flags, *self.wrapper(name).owners)})

    @cache
    def wrapper(self, entry: str) -> Catalog:
        """The releases of the program around the engine."""
        return Catalog(entry, self._tree)


class _Tables(dict[str, Any]):
    """A shipped catalog, whose tables are each parsed when first needed. The tests validate it."""

    def __init__(self, source: Source) -> None:
        self._texts = msgspec.json.decode(source.text, type=dict[str, msgspec.Raw])

    def __missing__(self, table: str) -> Any:
        self[table] = msgspec.json.decode(self._texts[table])
        return self[table]


def shipped_path(name: str) -> str:
    """Within policy/engines/. The catalog of a wrapper, such as `dynamo.vllm`, lies in its engine's folder."""
    wrapper, _, engine = name.rpartition(".")
    return f"{engine}/{wrapper or 'catalog'}{CATALOG}"


def read_catalog(source: Source, trusted: bool = False) -> Facts:
    """A trusted file is not validated, which takes most of the time."""
    stored: Facts = loading.json_of(source)
    if not trusted:
        loading.build(CatalogFile, stored, source)
    return stored | {"schemas": stored.get("schemas", {})}


def catalogs(tree: Tree | None = None) -> Mapping[str, Catalog]:
    """By engine. `tree` is where the user's own `.policy/engines/` is looked for."""
    return _shipped() if tree is None else _with_own(tree.governed_by or tree)


@cache
def _shipped() -> dict[str, Catalog]:
    return {file.parent.name: Catalog(file.parent.name, None) for file in sorted(SHIPPED.glob(f"*/catalog{CATALOG}"))}


def _holds_source(tree: Tree, engine: str) -> bool:
    """Whether the repository is the engine's own, or a fork of it."""
    return any(f"{folder}{engine}/__init__.py" in tree.kinds for folder in ("", "python/"))


@cache
def _with_own(tree: Tree) -> Mapping[str, Catalog]:
    files = [path[len(OWN) + 1 :] for path in tree.kinds if path.startswith(f"{OWN}/")]
    names = {file.removesuffix(end) for file in files for end in (CATALOG, OVERLAY) if file.endswith(end)}
    names |= {name for name in _shipped() if any(file.startswith(f"{name}/{COMMITS}/") for file in files)}
    names |= {name for name in _shipped() if _holds_source(tree, name)}
    engines = sorted({name.rpartition(".")[2] for name in names if "/" not in name})
    return {**_shipped(), **{name: Catalog(name, tree) for name in engines}} if engines else _shipped()
