"""Where a branch left the main line."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from checker.repo.git import Git

_NAMES = ("HEAD", "main", "master")
_MAIN_LINES = (*(f"refs/remotes/*/{name}" for name in _NAMES), "refs/heads/main", "refs/heads/master")


def fork_point(git: Git, head: str, candidates: Iterable[str]) -> str | None:
    """The latest commit that `head` shares with any of the candidates that exist."""
    return _merge_base(git, head, {commit for name in candidates if name and (commit := git.find_commit(name))})


def _merge_base(git: Git, head: str, commits: set[str]) -> str | None:
    return git.ask("merge-base", head, *sorted(commits)) if commits else None


def branch_start(git: Git) -> str | None:
    """Where the checked-out branch left the main one, of any remote or of this clone."""
    return _merge_base(git, "HEAD", set(git.run("for-each-ref", "--format=%(objectname)", *_MAIN_LINES).split()))


def main_branches(git: Git, remote: str = "") -> list[str]:
    """The main branch of each usual remote: in a fork, `upstream` is often ahead of `origin`."""
    wanted = [[f"refs/remotes/{host}/{name}" for name in _NAMES] for host in ("upstream", "origin", remote) if host]
    known = git.run("for-each-ref", "--format=%(refname)", "refs/remotes").splitlines()
    return [found for names in wanted if (found := next((name for name in names if name in known), None))]


def parents(git: Git, commit: str) -> list[str]:
    """The parents named in the commit's own text, since a shallow clone says that its oldest commits have none."""
    header = git.run("cat-file", "commit", commit).partition("\n\n")[0]
    return [line.removeprefix("parent ") for line in header.split("\n") if line.startswith("parent ")]


def default_branch(git: Git) -> str:
    """The one that `origin` names, or else a local `main` or `master`, or else the current one."""
    if named := git.ask("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"):
        return named.removeprefix("refs/remotes/origin/")
    usual = (name for name in ("main", "master") if git.find_commit(f"refs/heads/{name}"))
    return next(usual, None) or git.ask("branch", "--show-current") or "main"


def previous_tip(git: Git, head: str, ref: str) -> str | None:
    """The latest commit on the first-parent line of `head` at which a branch or this checkout stood before."""
    seen = {commit for name in (ref, "HEAD") if name for commit in _reflog(git, name, "%H")} | {git.find_commit(ref)}
    line = git.run("rev-list", "--first-parent", "--skip=1", head).split()
    return next((commit for commit in line if commit in seen), None)


def may_be_stale(git: Git, branch: str) -> bool:
    """Whether an earlier job used this checkout, and the last fetch left a remote branch out."""
    is_reused = sum(entry.startswith("checkout:") for entry in _reflog(git, "HEAD", "%gs")) > 1
    fetched = git_file(git, "FETCH_HEAD")
    return is_reused and not (fetched.is_file() and os.fsencode(f"branch '{branch}' of") in fetched.read_bytes())


def _reflog(git: Git, ref: str, field: str) -> list[str]:
    return (git.ask("log", "--walk-reflogs", "--no-show-signature", f"--format={field}", ref, "--") or "").splitlines()


def git_file(git: Git, name: str) -> Path:
    """A file in git's own folder."""
    return git.root / git.run("rev-parse", "--git-path", name).removesuffix("\n")
