"""What git knows about entries: which commit brought one, and which are the current branch's own."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Sequence
from functools import cache

from checker.checks.changelog.log import Entry, Log
from checker.checks.changelog.revision import revise
from checker.core.structs import Struct
from checker.project.change import Change
from checker.project.snapshot import Snapshot
from checker.repo.branches import branch_start
from checker.repo.diff import History
from checker.repo.tree import GitTree

_FIRST_PARENT_LOG = ("log", "-1", "--first-parent", "--no-show-signature", "--no-follow", "--format=%H %P")
_LONGEST_SEARCH = 20_000


class Origin(Struct):
    commit: str
    parent: str | None  # None for the first commit, and at the edge of a shallow clone


@cache
def drafts(change: Change, log: Log) -> Sequence[Entry]:
    """For uncommitted work, the entries that earlier commits of its branch added. They are not history yet."""
    path, tree = log.entries_path(change.base), before_branch(change)
    before, after = (tree.find(path), change.base.tree.find(path)) if path and tree else (None, None)
    return revise(log, before, after).added if before and after else ()


@cache
def before_branch(change: Change) -> GitTree | None:
    """For uncommitted work on a side branch, the tree that the branch started from."""
    history = change.history
    if history is None or history.base is None or history.head is not None:
        return None
    fork = branch_start(history.git)
    if fork is None or fork == history.base or history.git.find_commit("HEAD") != history.base:
        return None
    return _tree(change, fork)


def origin(change: Change, entry: Entry) -> Origin | None:
    """The commit that added an entry of the base. Its link is left out of the search, since links get corrected."""
    link = entry.node.keys.get(entry.log.link_field)
    text = entry.text[: link.start - entry.node.end] if link and link.span != entry.span else entry.text
    text = text.rstrip()[:_LONGEST_SEARCH]
    name = posixpath.basename(entry.node.path)
    return _last_commit(change, "-M", f"-S{text}", paths=[f":(top,glob)**/{name}"])


def _last_commit(change: Change, *options: str, paths: Sequence[str]) -> Origin | None:
    history = change.history
    if history is None or history.base is None:
        return None
    found = history.git.ask(*_FIRST_PARENT_LOG, "--no-textconv", "--no-patch", *options, history.base, "--", *paths)
    if not found:
        return None
    commit, *parents = found.split()
    return Origin(commit, parents[0] if parents else None)


@cache
def since(change: Change, commit: str) -> Change:
    """The step from an earlier commit to the head."""
    assert change.history
    history = History(change.history.git, commit, change.history.head, change.history.staged)
    base = Snapshot(_tree(change, commit), change.head.policy)
    return Change(base, change.head.whole, history.diff(base.tree, change.head.tree), history)


@cache
def _tree(change: Change, commit: str) -> GitTree:
    assert change.history
    return GitTree.of_commit(change.history.git, commit, change.head.tree.sources)


def files_changed(change: Change, made: Origin) -> set[str]:
    assert change.history
    assert made.parent
    return set(change.history.git.records("diff-tree", "-r", "-z", "--name-only", made.parent, made.commit))


def undone_commit(change: Change, keys: Collection[str], log: Log) -> str | None:
    """The last commit to these configs' files, if it had no entry for them and the change puts them back."""
    head = change.head
    own = {path for key in keys for job in head.jobs_of(key) for path in job.files} & change.changed
    paths = own or {head.configs[key].span.path for key in keys} & change.changed
    made = _last_commit(change, paths=[f":(top,literal){path}" for path in paths]) if paths else None
    if made is None or made.parent is None:
        return None
    if not all(_is_as_in(change, made.parent, path) for path in own) or _records(change, made, log, keys):
        return None
    earlier = Snapshot(_tree(change, made.parent), head.policy)
    same = all(key in earlier.configs and earlier.configs[key].node.data == head.configs[key].node.data for key in keys)
    return made.commit if same else None


def _is_as_in(change: Change, commit: str, path: str) -> bool:
    """Whether a file of the head is as it was in a commit."""
    assert change.history
    git, head = change.history.git, change.head.tree
    blob = git.ask("rev-parse", "--verify", "--quiet", f"{commit}:{path}")
    return blob is not None and GitTree(git, [("100644", blob, path)], head.sources).find(path) is head.find(path)


def _records(change: Change, made: Origin, log: Log, keys: Collection[str]) -> bool:
    """Whether a commit added an entry for any of the configs. In a folder or a log of free text, any edit counts."""
    path, folder = log.path(change.head), log.folder_path(change.head)
    if folder and made.parent and any(file.startswith(folder) for file in files_changed(change, made)):
        return True
    if path is None or made.parent is None or path not in files_changed(change, made):
        return False
    before, after = (_tree(change, commit).find(path) for commit in (made.parent, made.commit))
    if before is None or after is None or log.entries_path(change.head) is None:
        return True
    return any(entry.names(key) for entry in revise(log, before, after).added for key in keys)
