"""Two states of a repository, and what differs between them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from checker.project.scope import reach
from checker.project.snapshot import Snapshot
from checker.repo.ci_event import PullRequest, pull_request
from checker.repo.diff import Diff, History, compare
from checker.repo.tree import MemoryTree


class Change:
    """A base and a head, both narrowed to what the change can reach. Each side's `whole` is not narrowed."""

    def __init__(
        self,
        base: Snapshot,
        head: Snapshot,
        diff: Diff | None = None,
        history: History | None = None,
        *,
        merged: bool = False,
        messages: Sequence[str] | None = None,
        narrow: bool = True,
        every_user: bool = False,
    ) -> None:
        self.diff = diff or compare(base.tree, head.tree)
        self.changed = self.diff.changed  # paths at the head that are new or differ, renamed ones included
        self.removed = self.diff.removed  # paths at the base that are gone, renamed ones included
        self.renames = self.diff.renames  # from the path at the base to the path at the head
        self.history = history  # None outside git, as in a rule's examples
        self.merged = merged
        self._messages = messages
        base_scope, head_scope = reach(base.whole, head.whole, self.diff, not narrow, every_user)
        self.base = base.narrowed(base_scope, other=head.whole if narrow else None)
        self.head = head.narrowed(head_scope, self, other=base.whole if narrow else None)
        self.keys = base_scope.keys | head_scope.keys  # configs of either side that may run differently

    def with_every_user(self) -> Change:
        """This change, reaching all that source a library which it edits."""
        sides = self.base, self.head
        return Change(*sides, self.diff, self.history, merged=self.merged, messages=self._messages, every_user=True)

    def over(self, files: Mapping[str, str | bytes | None]) -> Change:
        """This change with further edits made at the head."""
        head = Snapshot(MemoryTree(files, self.head.tree), self.head.policy)
        diff = compare(self.base.tree, head.tree, {*self.changed, *self.removed, *files}, self.renames)
        return Change(self.base, head, diff, self.history, merged=self.merged, messages=self._messages)

    @cached_property
    def _old_paths(self) -> dict[str, str]:
        return {new: old for old, new in self.renames.items()}

    def old_path(self, path: str) -> str:
        return self._old_paths.get(path, path)

    def new_path(self, path: str) -> str:
        return self.renames.get(path, path)

    @cached_property
    def messages(self) -> Sequence[str]:
        """The messages of the commits from the base to the head, oldest first."""
        if self._messages is not None:
            return self._messages
        return self.history.messages() if self.history else ()

    @cached_property
    def pull_request(self) -> PullRequest | None:
        return pull_request() if self.history else None
