"""Chooses the pin reader for a file."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import Literal

from checker.checks.pins.readers import build, data, python, text
from checker.checks.pins.readers.mention import Mention
from checker.checks.pins.tables import Tables
from checker.core.source import Source
from checker.project.snapshot import Snapshot

Format = Literal["yaml", "json", "python", "cmake", "toml", "text", "plain"]

_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys(("yaml", "yml"), "yaml"),
    **dict.fromkeys(("sh", "bash", "slurm", "sbatch", "env", "mk", "cfg", "hcl", "properties", "groovy"), "text"),
    **dict.fromkeys(("txt", "in", "commit", "version", "ref", "tag", "sha"), "plain"),
    "json": "json",
    "py": "python",
    "cmake": "cmake",
    "toml": "toml",
}
_TEMPLATES = (".j2", ".jinja", ".jinja2", ".tmpl", ".tpl", ".template")
_COMMAND_FILES = r"(?:.*[._-])?(?:dockerfile|containerfile|makefile|jenkinsfile|justfile)(?:[._-].*)?|\.env\..*"


@cache
def format_of(path: str) -> Format | None:
    name = path.rpartition("/")[2].lower()
    stem, dot, suffix = name.rpartition(".")
    if name == "cmakelists.txt":
        return "cmake"
    if name.endswith(_TEMPLATES):
        return format_of(stem) if dot + suffix != name else None
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    if suffix not in ("md", "rst", "dockerignore") and re.fullmatch(_COMMAND_FILES, name):
        return "text"
    return None if stem else "plain"


def may_hold_pins(side: Snapshot) -> bool:
    """Whether a group is declared, or pins are read from a file that is in scope or that the change touches."""
    touched = side.scope.touched if side.scope else ()
    return bool(side.policy.settings.pins) or any(map(format_of, chain(side.paths, touched)))


def mentions(source: Source, tables: Tables) -> Iterator[Mention]:
    match format_of(source.path):
        case "yaml" | "json":
            return data.read_data(source, tables)
        case "python":
            return python.read_python(source, tables)
        case "cmake":
            return build.read_cmake(source)
        case "toml":
            return build.read_toml(source, tables)
        case "plain":
            return build.read_plain(source)
        case _:
            return text.read_text(source)
