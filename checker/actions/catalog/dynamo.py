"""Dynamo's own flags, which its workers take out before the engine's parser sees the rest."""

from __future__ import annotations

import re
from collections.abc import Iterator

from checker.actions.catalog.package import Package, imported_from
from checker.core.errors import UsageError
from checker.engines.records import Facts

_FLAG = r'f?"--[a-z][\w{}-]*"'
_DECLARED = re.compile(rf'(?:add_argument\(|"flags": \[|flag_name=|obsolete_flag=)((?:\s*{_FLAG},?)+)')
_IMPORTED = re.compile(r"^\s*from (?=dynamo|\.)(\.*)([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def read_flags(package: Package, engine: str) -> dict[str, Facts]:
    """The spellings alone, with `*` for a part that is computed."""
    start = f"dynamo/{engine}/args.py"
    if start not in package.paths:
        raise UsageError(f"{package.location} has no {start}, so no catalog was written")
    texts, waiting = {}, [start]
    for path in waiting:
        texts[path] = package.text(path)
        waiting += [found for found in dict.fromkeys(_imports(package, path, texts[path])) if found not in waiting]
    declared = (names for text in texts.values() for names in _DECLARED.findall(text))
    return {re.sub(r"\{\w*\}", "*", name): {} for names in declared for name in re.findall(r"--[\w{}-]+", names)}


def _imports(package: Package, path: str, text: str) -> Iterator[str]:
    for dots, origin, names in _IMPORTED.findall(text):
        module = imported_from(path, len(dots), origin)
        below = (f"{module}.{name}" for name in re.findall(r"\w+", names))
        yield from filter(None, map(package.module_path, (module, *below)))
