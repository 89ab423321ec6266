"""`policy/engines/NAME/build.yaml`: where an engine's source keeps what its flags do not declare."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any, Literal

from checker.actions.catalog.expressions import texts_of
from checker.actions.catalog.reader import Reader
from checker.actions.catalog.schemas import enum_members
from checker.actions.catalog.symbols import UNKNOWN, Class, Generic
from checker.config.loading import Model
from checker.config.tables import layers
from checker.engines.records import Facts

_REGISTERED = r"""\(\s*(?:name=)?(["'][\w.-]+["']|\[[^\]]*\])"""


class Registry(Model):
    """The names that a flag or a field may hold, which the engine looks up after parsing."""

    of: tuple[str, ...]
    """Flags, and fields as `Class.field`."""
    tables: tuple[str, ...] = ()
    """Lists, mappings, `Literal`s and enums, as `module:NAME`. A release has one of them, or none."""
    under: tuple[str, ...] = ()
    """Where no table is found: the paths in which `call` registers names."""
    call: str = ""
    also: tuple[str, ...] = ()
    or_matching: str | None = None
    """A pattern for other values that are taken."""
    fold: Literal["case", "dashes"] | None = None
    closed: bool = False
    """No plugin can add a name."""
    needs: str | None = None
    """The switch without which the name is not looked up."""
    unless: tuple[str, ...] = ()
    """Flags, variables, neighbouring keys and entry points with which other names may be taken."""
    models: str | None = None
    """A pattern for the names of the models with which it is sure to be looked up, if that is not all."""


class Hints(Model):
    version: Literal[1]
    repository: str = ""
    """The URL of its makers' git repository."""
    sparse: tuple[str, ...] = ()
    """Patterns for the files of that repository that are read."""
    registries: tuple[Registry, ...] = ()
    classes: dict[str, str] = {}
    """Flags whose text fills a pydantic class after parsing, each with its `module:Class`."""
    entries: dict[str, str] = {}
    """Entry points, each with the module that it runs."""
    relaxed: dict[str, tuple[str, ...]] = {}
    """By release, the checks that the engine itself gave up in it, as `catalog build` names them."""


def hints_of(engine: str) -> Hints:
    return next(iter(layers(Hints, f"engines/{engine}/build.yaml", None)), Hints(version=1))


def defined(reader: Reader, place: str) -> Any:
    """What `module:NAME` stands for in this release."""
    module, _, name = place.partition(":")
    return reader.member(reader.module(module) or UNKNOWN, name)


def registered_names(reader: Reader, hints: Hints) -> dict[str, Facts]:
    """The schema of each flag and field whose registry this release has."""
    schemas: dict[str, Facts] = {}
    for registry in hints.registries:
        tables = (_names_in(reader, defined(reader, place)) for place in registry.tables)
        if names := next(filter(None, tables), None) or list(_registered_by_calls(reader, registry)):
            stated = {
                "enum": sorted({*names, *registry.also}),
                "x-also": registry.or_matching,
                "x-fold": registry.fold,
                "x-plugins": not registry.closed,
                "x-needs": registry.needs,
                "x-unless": list(registry.unless),
                "x-models": registry.models,
            }
            for holder in registry.of:
                schemas[holder] = {key: fact for key, fact in stated.items() if fact}
    return schemas


def _names_in(reader: Reader, found: Any) -> list[str]:
    """None at all if any cannot be read."""
    if isinstance(found, Class):
        return list(enum_members(reader, found))
    return texts_of(list(found.arguments) if isinstance(found, Generic) and found.name == "Literal" else found)


def _registered_by_calls(reader: Reader, registry: Registry) -> Iterator[str]:
    for path in reader.package.paths:
        if path.startswith(registry.under) and path.endswith(".py"):
            for given in re.findall(re.escape(registry.call) + _REGISTERED, reader.package.text(path)):
                yield from re.findall(r"[\w.-]+", given)


def entry_points(reader: Reader, hints: Hints) -> Facts:
    """The trait `entry NAME` of each: `present`, `absent`, or `deprecated` if running it warns of its removal."""
    traits: Facts = {}
    for entry, name in hints.entries.items():
        module = reader.module(name)
        script = module.text.partition('__name__ == "__main__"')[2] if module else ""
        is_module = " " not in entry
        if module is None or (is_module and not script):
            traits[f"entry {entry}"] = "absent"
        else:
            traits[f"entry {entry}"] = "deprecated" if "DeprecationWarning" in script else "present"
    return {} if set(traits.values()) == {"absent"} else traits  # with none at all, this is only a part of the source
