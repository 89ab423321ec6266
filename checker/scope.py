"""The files and configs that a change can reach. Checking only these finds what two whole checks would."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable

from checker.policy import FOLDER
from checker.readers import requirements
from checker.readers.files import is_readable
from checker.repo.diff import Diff
from checker.snapshot import Scope, Snapshot


def reach(base: Snapshot, head: Snapshot, diff: Diff, everything: bool = False) -> tuple[Scope, Scope]:
    touched = diff.changed | diff.removed
    sides = (base, head)
    profiles = [(side.layout.profile, side.root) if side.layout else None for side in sides]
    if everything or profiles[0] != profiles[1] or any(path.startswith(f"{FOLDER}profiles/") for path in touched):
        return _everything(base), _everything(head)
    paths = _with_users(head, touched) | _under_moved_requirements(base, head, touched)
    keys: set[str] = set()
    if base.layout and head.layout:
        keys = base.layout.keys_differing(head.layout, touched)
        come_or_gone = [path for path in touched if base.tree.kinds.get(path) != head.tree.kinds.get(path)]
        keys |= base.layout.keys_beside(come_or_gone) | head.layout.keys_beside(come_or_gone)
        size = -1
        while size != len(keys) + len(paths):
            size = len(keys) + len(paths)
            for layout in (base.layout, head.layout):
                keys |= layout.keys_using(paths)
                paths |= layout.files_of(keys)
    paths |= {new for old, new in diff.renames.items() if old in paths}
    scope = Scope(frozenset(paths), frozenset(keys))
    return scope, scope


def _everything(side: Snapshot) -> Scope:
    return Scope(frozenset(side.tree.kinds), frozenset(side.configs))


def _under_moved_requirements(base: Snapshot, head: Snapshot, touched: Iterable[str]) -> set[str]:
    """The files whose engine's release may come from a requirement that changed."""
    folders = []
    for path in (path for path in touched if posixpath.basename(path) in requirements.FILES):
        before, after = (
            {word.text for word in requirements.pins_of(side.tree, path).values()} for side in (base, head)
        )
        folders += [path.removesuffix(posixpath.basename(path))] * (before != after)
    return {path for path in head.tree.paths if path.startswith(tuple(folders))} if folders else set()


def _with_users(side: Snapshot, touched: Iterable[str]) -> set[str]:
    """The paths, and each file that names one of them, as a script names what it sources."""
    paths = set(touched)
    fresh = {path for path in paths if is_readable(path) and not side.role(path)}
    while fresh:
        names = {posixpath.basename(path) for path in fresh}
        users = (path for path in side.whole.paths if is_readable(path) and path not in paths and not side.role(path))
        named = {source.path: _named(source.text, names) for source in side.tree.find_all(users)}
        paths.update(path for path, found in named.items() if found)
        # No reader follows a name through Python, or into it.
        fresh = {p for p, found in named.items() if not p.endswith(".py") and any(not n.endswith(".py") for n in found)}
    return paths


def _named(text: str, names: set[str]) -> list[str]:
    """Outside comment lines, and not as the end of a longer name."""
    held = (name for name in names if name in text)
    return [name for name in held if re.search(rf"(?m)^(?![ \t]*#).*(?<![\w.-]){re.escape(name)}", text)]
