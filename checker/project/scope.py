"""The files and configs that a change can reach. Checking only these finds what two whole checks would."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Sequence

from checker.config.policy import FOLDER
from checker.core.errors import LimitError
from checker.profiles.edits import edited_keys, rerouted_keys
from checker.profiles.layout import Layout
from checker.project.companions import companions
from checker.project.contained import is_contained, is_restyled
from checker.project.libraries.reach import library_reach
from checker.project.references import with_links, with_users
from checker.project.snapshot import Scope, Snapshot
from checker.readers import requirements
from checker.readers.instructions import is_dockerfile
from checker.readers.registry import is_script
from checker.repo.diff import Diff


def reach(
    base: Snapshot, head: Snapshot, diff: Diff, everything: bool = False, every_user: bool = False
) -> tuple[Scope, Scope]:
    """With `every_user`, an edit of a shared script reaches all that source it, and not only those that meet it."""
    sides = (base, head)
    touched = {path for side in sides for path in with_links(side.tree, diff.changed | diff.removed)}
    profiles = [(side.layout.profile, side.root) if side.layout else None for side in sides]
    if everything or profiles[0] != profiles[1] or any(path.startswith(f"{FOLDER}profiles/") for path in touched):
        return _everything(base), _everything(head)
    libraries = {path: found for path in touched if not every_user and (found := library_reach(base, head, path))}
    restyled = {path for path in touched if is_restyled(base, head, path)}
    edited_files = touched - libraries.keys() - restyled
    paths = _files_reached(base, head, edited_files.union(*(found.users for found in libraries.values())))
    keys, context = set[str](), set[str]()
    if base.layout and head.layout:
        direct = set(paths)
        edited = edited_keys(base.layout, head.layout, touched)
        come_or_gone = [path for path in touched if base.tree.kinds.get(path) != head.tree.kinds.get(path)]
        keys = edited | base.layout.keys_beside(come_or_gone) | head.layout.keys_beside(come_or_gone)
        keys |= rerouted_keys(base.layout, head.layout, paths)
        keys |= head.layout.keys_naming(path for path in paths if not head.layout.runs(path))
        layouts = base.layout, head.layout
        _close(layouts, paths, keys)
        affected = set(paths)
        helpers = {path for key in keys for path in _helpers_affected(base, head, key, key in edited)}
        # A script is judged by all that run it.
        reached = (paths | helpers) - direct
        scripts = {path for path in reached if is_script(head.tree, path) and not head.is_shared(path)}
        paths |= with_users(head, scripts, shared=False)
        _close(layouts, paths, keys)
        context = paths - affected - helpers
    paths |= {new for old, new in diff.renames.items() if old in paths}
    apart = {path: found.functions for path, found in libraries.items() if path not in paths}
    restyled -= paths
    paths, context = paths.union(apart, restyled), context.union(apart)
    scope = Scope(frozenset(paths), frozenset(keys), frozenset(context), frozenset(touched), apart, frozenset(restyled))
    return scope, scope


def _files_reached(base: Snapshot, head: Snapshot, touched: set[str]) -> set[str]:
    """The touched files, those that lead to them, and those that are read together with any of these."""
    spreading = {path for path in touched if not is_contained(base, head, path)}
    python = {path for path in spreading if path.endswith(".py")}
    new = {path for path in touched if path not in base.tree.kinds}
    paths = with_users(head, spreading - python, new=new) | _under_moved_requirements(base, head, touched)
    naming_python = with_users(head, python)
    # No reader follows a Dockerfile into Python, so one that only names a Python file builds the image that it did.
    changed = paths | python | {path for path in naming_python if not is_dockerfile(path)}
    related = companions(base.tree, head.tree, changed) - changed
    return touched | paths | naming_python | with_users(head, related)


def _close(layouts: Sequence[Layout], paths: set[str], keys: set[str]) -> None:
    """Adds the configs that run the files, and the files that the configs run, until there are no more."""
    size = -1
    while size != len(keys) + len(paths):
        size = len(keys) + len(paths)
        for layout in layouts:
            keys |= layout.keys_using(paths)
            paths |= layout.files_of(keys)


def _everything(side: Snapshot) -> Scope:
    return Scope(frozenset(side.tree.kinds), frozenset(side.configs))


def _helpers_affected(base: Snapshot, head: Snapshot, key: str, edited: bool) -> set[str]:
    """Files that a config brings in and now uses differently, as under another image. Shared ones are left out."""
    before, after = (
        {
            (path, launch and launch.image and launch.image.text)
            for job in side.jobs_of(key)
            for launch in job.launches or (None,)
            for path in job.files
        }
        for side in (base, head)
    )
    return {path for path, _ in (before | after if edited else before ^ after) if not head.is_shared(path)}


def _pins(side: Snapshot, path: str) -> set[str] | None:
    try:
        return {word.text for word in requirements.pins_near(side.tree, path).values()}
    except LimitError:
        return None


def _under_moved_requirements(base: Snapshot, head: Snapshot, touched: Iterable[str]) -> set[str]:
    """The files whose engine's release may come from a requirement that changed."""
    folders = []
    for path in touched:
        name = posixpath.basename(path)
        if name in requirements.FILES and _pins(base, path) != _pins(head, path):
            folders.append(path.removesuffix(name))
    return {path for path in head.tree.paths if path.startswith(tuple(folders))} if folders else set()
