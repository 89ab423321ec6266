"""One state of a repository, with its facts worked out when they are first asked for."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import TYPE_CHECKING, Final

from checker.config.policy import FOLDER, Policy
from checker.config.rules import Rule
from checker.core.facts import EMPTY, Config, FileFacts, Job, Launch, ReadFault, Skipped
from checker.core.globs import matcher
from checker.core.progress import tracked
from checker.core.source import Place, Span
from checker.core.structs import Struct
from checker.profiles.detect import detect
from checker.profiles.jobs import dropped, jobs_of
from checker.profiles.layout import Layout
from checker.profiles.masters import UNNAMED_MASTER, is_unnamed_master
from checker.profiles.recipe_jobs import deleted_setups
from checker.project.reading import read_facts, with_functions
from checker.readers.registry import is_readable
from checker.repo.tree import MemoryTree, Tree

if TYPE_CHECKING:
    from checker.project.change import Change


class Scope(Struct):
    paths: frozenset[str]
    keys: frozenset[str]
    context: frozenset[str] = frozenset()  # those of the paths that only share a helper with what changed
    touched: frozenset[str] = frozenset()  # the files that a change edits, adds or removes, in scope or not
    # Those of the paths that are in scope without all of their users, each with the functions that are in scope.
    libraries: Mapping[str, frozenset[str]] = EMPTY
    restyled: frozenset[str] = frozenset()  # those of the paths whose facts are as they were, so only their text counts


class Snapshot:
    """The facts of one state of a repository, within a scope.

    `paths`, `keys`, `files`, `jobs` and `launches` keep to the scope. The rest answers for any file.
    """

    def __init__(
        self,
        tree: Tree,
        policy: Policy,
        *,
        merged: bool = False,
        scope: Scope | None = None,
        whole: Snapshot | None = None,
        change: Change | None = None,
        other: Snapshot | None = None,
    ) -> None:
        self.tree: Final = tree
        self.policy: Final = policy
        self.merged: Final = merged  # it is checked whole, and is known to be on the main branch
        self.scope: Final = scope
        self.whole: Final[Snapshot] = whole or self
        self.change: Final = change  # the change that this is the head of
        self.other: Final = other  # the whole other side of its change, unless all is to be checked on both

    def narrowed(self, scope: Scope, change: Change | None = None, other: Snapshot | None = None) -> Snapshot:
        return Snapshot(self.tree, self.policy, scope=scope, whole=self.whole, change=change, other=other)

    def around(self, *paths: str) -> Snapshot:
        """This side narrowed to some files and the configs that run them."""
        keys = self.layout.keys_using(set(paths)) if self.layout else ()
        return self.narrowed(Scope(frozenset(paths), frozenset(keys)))

    def over(self, files: Mapping[str, str | bytes | None]) -> Snapshot:
        """This side with some files replaced, added or, for None, deleted."""
        whole = Snapshot(MemoryTree(files, self.tree), self.policy, merged=self.merged)
        return whole.narrowed(self.scope) if self.scope else whole

    @cached_property
    def layout(self) -> Layout | None:
        """The repository as its profile lays it out, or None in a plain folder."""
        return detect(self.tree, self.policy) if self.whole is self else self.whole.layout

    @property
    def root(self) -> str:
        """The folder that the profile's paths start from: empty, or ending in `/`."""
        return self.layout.root if self.layout else ""

    @cached_property
    def rules(self) -> dict[str, Rule]:
        if self.whole is not self:
            return self.whole.rules
        return self.policy.rules(*(self.layout.rule_layers if self.layout else ()))

    @cache
    def is_excluded(self, path: str) -> bool:
        """Whether the config or the profile leaves a file out, going by its path alone."""
        return self._is_retired(path) or self._is_ignored(path)

    def is_checked(self, path: str) -> bool:
        """Whether rules report on a file. A retired one counts while a config in scope still runs it."""
        if not self.whole.is_excluded(path):
            return True
        return not self._is_ignored(path) and path in self._jobs_by_file

    def _is_retired(self, path: str) -> bool:
        return self.layout is not None and self.layout.is_retired(path)

    def _is_ignored(self, path: str) -> bool:
        return path.startswith(FOLDER) or matcher(self.policy.settings.exclude)(path)

    def is_shared(self, path: str) -> bool:
        """Whether a file is a library or a runner, which many configs go through."""
        return self.layout is not None and self.layout.is_shared(path)

    @cached_property
    def paths(self) -> list[str]:
        """Files of every type that are in scope and checked."""
        paths = self.tree.paths
        if self.scope:
            paths = [path for path in paths if path in self.scope.paths]
        return [path for path in paths if self.is_checked(path)]

    def role(self, path: str) -> str | None:
        """`master`, `runners` or `changelog`, for a file that the profile names as one."""
        return self.layout.roles.get(path) if self.layout else None

    @cached_property
    def _readable(self) -> list[str]:
        # A changelog is large and only grows, so with a base its own rules read just the entries that changed.
        logs = [path for path in self.paths if self.role(path) == "changelog"] if self.scope else []
        left_out = {path for path in logs if self.tree.find(path)}.union(self.scope.restyled if self.scope else ())
        return [path for path in self.paths if is_readable(self.tree, path) and path not in left_out]

    @cache
    def facts(self, path: str) -> FileFacts:
        if self.whole is self:
            return read_facts(self.tree, self.policy, self.layout, path)
        if self.scope and path in self.scope.libraries:
            return with_functions(self.whole.facts(path), self.tree.source(path), self.scope.libraries[path])
        return self.whole.facts(path)

    def files(self, *needles: str) -> Iterator[FileFacts]:
        """The facts of each file that a reader knows; with needles, of those whose text holds one."""
        if not needles:
            return iter(self._all_facts)
        sources = self.tree.to_search(self._readable)
        return (self.facts(source.path) for source in sources if source.holds(*needles))

    @cached_property
    def _all_facts(self) -> list[FileFacts]:
        return [self.facts(path) for path in tracked(self._readable, "reading files")]

    @property
    def configs(self) -> Mapping[str, Config]:
        """Every config, in scope or not."""
        return self.layout.configs if self.layout else EMPTY

    @cached_property
    def keys(self) -> list[str]:
        if self.scope is None:
            return list(self.configs)
        return [key for key in self.configs if key in self.scope.keys] if self.scope.keys else []

    def jobs_of(self, key: str) -> tuple[Job, ...]:
        """A job for each point of a config, or none if there is no such config."""
        return jobs_of(self.layout, key) if self.layout and key in self.configs else ()

    @cached_property
    def jobs(self) -> list[Job]:
        return [job for key in tracked(self.keys, "working out configs") for job in self.jobs_of(key)]

    @cached_property
    def launches(self) -> list[Launch]:
        """The launches of each point, then those of files that no config runs."""
        of_points = [launch for job in self.jobs for launch in job.every_launch]
        return of_points + [launch for facts in self.files() for launch in facts.launches]

    def jobs_reaching(self, path: str) -> list[Job]:
        """The jobs in scope that run or bring in a file. A file in scope has all of its jobs in scope."""
        return self._jobs_by_file.get(path, [])

    @cached_property
    def _jobs_by_file(self) -> dict[str, list[Job]]:
        jobs = defaultdict(list)
        for job in self.jobs:
            for path in job.files:
                jobs[path].append(job)
        return jobs

    def launches_reaching(self, path: str) -> list[Launch]:
        own = self.facts(path).launches if is_readable(self.tree, path) and not self.role(path) else ()
        return [*(launch for job in self.jobs_reaching(path) for launch in job.every_launch), *own]

    @cached_property
    def faults(self) -> list[tuple[ReadFault, Job | None]]:
        """What reading found wrong, each with the job that met it, if one did."""
        found = [fault for facts in self.files() for fault in facts.faults]
        if self.layout:
            removed = self.change.removed if self.change else frozenset()
            for key in self.keys:
                found += self.layout.faults(key)
                found += dropped(self.layout, key, removed) if removed else ()
            found += deleted_setups(self.layout, self.jobs, self.change.diff) if self.change and removed else ()
        return [*((fault, None) for fault in found), *((fault, job) for job in self.jobs for fault in job.faults)]

    def skipped(self) -> Iterator[Skipped]:
        for facts in self.files():
            yield from facts.skipped
            if facts.broken and not facts.skipped:
                yield Skipped(facts.path, "it cannot be read, so what it holds was not checked")
            if self.layout and is_unnamed_master(self.layout, facts):
                yield Skipped(facts.path, UNNAMED_MASTER)
        for job in self.jobs:
            yield from job.skipped

    def place(self, span: Span) -> Place:
        source = self.tree.find(span.path)
        return source.place(span) if source else Place(span.path)
