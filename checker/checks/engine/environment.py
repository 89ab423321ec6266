"""The faults of the variables that a launch or a file sets."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache

from checker.checks.engine import variable_faults
from checker.checks.engine.faults import TEMPLATE, EngineFault, agreed, shown
from checker.checks.engine.strays import stray_variable
from checker.checks.engine.variable_faults import overwritten
from checker.core.facts import Related, Setting
from checker.core.source import Source
from checker.core.structs import Struct
from checker.engines.catalog import Catalog
from checker.engines.release import window_of
from checker.readers.endings import is_data, is_document
from checker.repo.tree import Tree

# Each starts with plain text, which is fast to search for.
_READS = (
    r"\$[{(]?[#!]?(\w+)",
    r"""etenv(?<=[Gg]etenv)\([\s+]*["'](\w+)["']""",  # a patch starts its lines with `+`
    r'LookupEnv\("(\w+)"',
    r'env::var(?:_os)?\("(\w+)"',
    r"process\.env\.(\w+)",
    *(rf"""{start}\w{{0,60}}(?:: &?\w+)? *= *["'](\w+)["']""" for start in ("Env", "ENV")),  # a name's constant
    r"""environ(?:\.get\([\s+]*["']|\[["'](?=\w+["']\](?!\s*=[^=])))(\w+)["']""",
)


class VariableFault(Struct):
    fault: EngineFault
    setting: Setting
    subject: str
    certain: bool = True
    related: tuple[Related, ...] = ()


def judge_settings(catalog: Catalog, image: str | None, settings: Iterable[Setting]) -> Iterator[VariableFault]:
    names, prefixes = catalog.variable_names, catalog.prefixes
    for setting in settings:
        name, value = setting.name, setting.value
        if name in names or name.startswith(prefixes):
            text = value.text if value.known and TEMPLATE not in value.text else None
            for fault in _faults(catalog, image, name, text):
                of_value = fault.code.endswith("value")
                subject = f"{name} {value.text}" if of_value and value.literal else name
                yield VariableFault(fault, setting, subject, not value.maybe and not (of_value and value.assumed))


@lru_cache(maxsize=1 << 12)
def _faults(catalog: Catalog, image: str | None, name: str, value: str | None) -> tuple[EngineFault, ...]:
    window = window_of(catalog, image)
    of_name = variable_faults.name_fault(window, name, value) or stray_variable(window, name)
    if value is None or (of_name and of_name.fatal):
        return (of_name,) if of_name else ()
    of_value = agreed(window, lambda edition: variable_faults.value_fault(edition, name, value))
    return tuple(filter(None, (of_name, of_value)))


def conflicts(
    catalog: Catalog, image: str | None, env: Mapping[str, Setting], names: Iterable[str]
) -> Iterator[VariableFault]:
    """`names` are those of `env` that have some other fault, as any that is passed on to another does."""
    for name in names:
        pair = _rival(catalog, image, name)
        if pair and pair[0] in env:
            winner, loser = (env[name], env[pair[0]]) if pair[1] == name else (env[pair[0]], env[name])
            values = winner.value, loser.value
            if values[0].text != values[1].text and not any(value.maybe for value in values):
                lost, kept = (shown(f"{setting.name}={setting.value.text}") for setting in (loser, winner))
                message = f"{lost} has no effect, because {catalog.title} lets {kept} override it; keep one"
                related = (Related(winner.span, "this one counts"),)
                yield VariableFault(
                    EngineFault("env-conflict", message, idle=True),
                    loser,
                    f"{loser.name} {winner.name}",
                    related=related,
                )


@cache
def _rival(catalog: Catalog, image: str | None, name: str) -> tuple[str, str] | None:
    """Where the release is not known, any in which the two meet speaks for all."""
    window = window_of(catalog, image)
    pairs = [overwritten(edition, name) for edition in window.editions]
    return next(filter(None, pairs), None) if window.unknown or len(set(pairs)) == 1 else None


@cache
def is_read_by_repository(tree: Tree, name: str) -> bool:
    """Whether a script, a program or a patch of the repository's own uses a variable."""
    return name in _names_read(tree, name[:3])


@cache
def _names_read(tree: Tree, start: str) -> set[str]:
    """The variables that are read by the files whose text holds `start`."""
    paths = (path for path in tree.paths if not (is_document(path) or is_data(path)))
    sources = tree.to_search(tree.may_hold(paths, [start]))
    return {name for source in sources if source.holds(start) for name in _read_by(source)}


@cache
def _read_by(source: Source) -> set[str]:
    return {name for pattern in _READS for name in re.findall(pattern, source.text)}
