"""A quick test of whether a runner could call a script for a config, which spares evaluating it."""

from __future__ import annotations

import posixpath
import re
from functools import cache
from pathlib import PurePosixPath

from checker.core.source import Source
from checker.repo.tree import Tree
from checker.shell.evaluate.children import SCRIPT_ENDINGS

_WORD = re.compile(r"[a-z0-9]+")


def may_build(tree: Tree, runner: Source, path: str, config_text: str) -> bool:
    """Whether each word of a script's name can come from the runner, or from a config's text in lower case."""
    return all(word in config_text for word in _words_lacking(tree, runner, path))


@cache
def _words_lacking(tree: Tree, runner: Source, path: str) -> list[str]:
    """The words of a script's name that a runner cannot supply.

    A name starts with its model, and a runner mentions many models in its tests and in the paths of their weights. So
    it supplies that part only if it starts a name with it, written out or in a variable.
    """
    code, name = _code(tree, runner), PurePosixPath(path).stem.lower()
    first, gap = re.findall(r"([^_-]*)([_-]?)", name)[0]
    lines = "\n".join(line for line in code.split("\n") if first in line)
    holders = re.findall(rf"""\b(\w+)(?:=|:-)["']?{re.escape(first)}\b""", lines)
    starts = (first + gap, f"{first}$", *(f"${{{variable}}}{gap}" for variable in holders))
    lacking = [word for word in _WORD.findall(name) if word not in code]
    return lacking if any(start in code for start in starts) else [*_WORD.findall(first), *lacking]


@cache
def _code(tree: Tree, runner: Source) -> str:
    """In lower case and without comments, a runner and the scripts that it names in or below its folder."""
    beside, scripts = tree.below(f"{posixpath.dirname(runner.path)}/".lstrip("/"), SCRIPT_ENDINGS), [runner]
    for script in scripts:  # it grows
        named = tree.to_search(path for path in beside if posixpath.basename(path) in _without_comments(script))
        scripts += [other for other in named if other not in scripts]
    return "\n".join(map(_without_comments, scripts)).lower()


@cache
def _without_comments(script: Source) -> str:
    return "\n".join(line for line in script.text.split("\n") if not line.lstrip().startswith("#"))
