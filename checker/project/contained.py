"""Edits that stay inside their file, because what other files read from it is as it was."""

from __future__ import annotations

import posixpath
import re

from checker.core.python_command import may_write
from checker.core.source import Source
from checker.project.difference.texts import form_of
from checker.project.snapshot import Snapshot
from checker.readers.python import may_matter
from checker.readers.python.argparsers import declared_options
from checker.readers.requirements import engine_pins
from checker.repo.tree import Tree

_LAYOUT = re.compile(r"#.*|\s+")
_REQUIREMENTS = (".txt", ".in", ".toml")
_PINNED_VERSION = re.compile(r"(?<===) ?\d[\w.+]*")
_VARIABLE = re.compile(r"\b[A-Z][A-Z\d_]+\b")
_RUNS_AT_TOP_LEVEL = re.compile(r"(?m)^(?:with |for |while |try:|if (?!TYPE_CHECKING)|[\w.]+\()")


def is_restyled(base: Snapshot, head: Snapshot, path: str) -> bool:
    """Whether a Python file that is slow to read differs only in its layout, and in comments that are not ours."""
    before, after = (_source(side, path) if path.endswith(".py") else None for side in (base, head))
    if not (before and after and may_matter(after, head.tree)) or "policy:" in before.text + after.text:
        return False
    is_alike = _LAYOUT.sub("", before.text) == _LAYOUT.sub("", after.text)  # much quicker than the proof
    return is_alike and form_of(before) == form_of(after)


def is_contained(base: Snapshot, head: Snapshot, path: str) -> bool:
    """Whether the files that name a changed file would be judged as before."""
    if not path.endswith((".py", *_REQUIREMENTS)):
        return False
    before, after = (_source(side, path) for side in (base, head))
    if before is None or after is None:
        return False
    if path.endswith(".py"):  # a config that runs it depends on all of it
        return head.layout is None and _is_same_to_callers(before, after, head.tree)
    # An install is judged by which packages a file pins, and only an engine's version is passed on to a launch.
    only_versions_move = _PINNED_VERSION.sub("", before.text) == _PINNED_VERSION.sub("", after.text)
    return only_versions_move and engine_pins(base.tree, path) == engine_pins(head.tree, path)


def _source(side: Snapshot, path: str) -> Source | None:
    """An empty text stands for a file that is not there. A link or an unreadable file gives None."""
    if path not in side.tree.kinds:
        return Source(path, "")
    return side.tree.glance(path) if side.tree.resolve(path) == path else None


def _is_same_to_callers(before: Source, after: Source, tree: Tree) -> bool:
    """A script that runs a Python program is judged by its options, the variables it names and the files it writes."""
    if _drops_a_variable(before.text, after.text):
        return False
    in_package = posixpath.join(posixpath.dirname(after.path), "__init__.py") in tree.kinds
    programs = (source for source in (before, after) if not in_package or _RUNS_AT_TOP_LEVEL.search(source.text))
    return declared_options(before) == declared_options(after) and not any(may_write(code.text) for code in programs)


def _drops_a_variable(before: str, after: str) -> bool:
    dropped = "\n".join(set(before.split("\n")).difference(after.split("\n")))
    return not all(re.search(rf"{name}\b(?<!\w{name})", after) for name in set(_VARIABLE.findall(dropped)))
