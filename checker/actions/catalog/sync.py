"""Finding the commits and releases that a repository's images name, and adding those that the catalog lacks."""

from __future__ import annotations

import gc
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from checker.actions.catalog.commit_store import commit_text, read_source
from checker.actions.catalog.hints import hints_of
from checker.actions.catalog.upstream import Upstream
from checker.core.errors import UsageError
from checker.core.wording import count, listing
from checker.engines.catalog import Catalog, catalogs
from checker.engines.commit_files import commit_path
from checker.engines.commits import commit_named
from checker.engines.records import Facts
from checker.engines.refusals.commits import has_stale_steps
from checker.engines.release import Revision, release_of, revisions_of
from checker.project.snapshot import Snapshot
from checker.repo.tree import Tree


class Outcome(NamedTuple):
    state: Literal["added", "current", "missing", "failed"]
    detail: str = ""


def wanted(side: Snapshot) -> dict[str, list[tuple[Revision, ...]]]:
    """By engine, what each image names, the most exact first."""
    known = catalogs(side.policy.tree)
    held = {(launch.engine, launch.image.text) for launch in side.launches if launch.image}
    images = [config.image for config in side.configs.values()]
    images += [image for facts in side.files() for image in facts.images]
    held |= {(release_of(image.text, known).engine or "", image.text) for image in images if image}
    found: dict[str, list[tuple[Revision, ...]]] = {}
    for engine, image in sorted(held):
        if engine in known and hints_of(engine).repository and (revisions := revisions_of(known[engine], image)):
            found.setdefault(engine, []).append(revisions)
    return {engine: list(dict.fromkeys(named)) for engine, named in found.items()}


def upstreams(engine: str, locations: Sequence[str], scratch: Path) -> list[Upstream]:
    """The given repositories, or else that of the engine's makers, if it is read from one."""
    hints = hints_of(engine)
    known = filter(None, locations or [hints.repository])
    return [Upstream(location, hints.sparse, Path(tempfile.mkdtemp(dir=scratch))) for location in known]


class Syncer:
    """Adds commits of one engine. `write` takes files by their paths within the folder of engines."""

    def __init__(
        self,
        catalog: Catalog,
        sources: Sequence[Upstream],
        tree: Tree | None,
        write: Callable[[Mapping[str, bytes]], None],
        allow_thin: bool,
    ) -> None:
        self._catalog, self._tree, self._write, self._allow_thin = catalog, tree, write, allow_thin
        self._sources = list(sources)
        self._lost: list[str] = []  # why each source that was given up on could not be reached
        self._written: dict[str, Facts] = {}

    def add(self, revisions: Sequence[Revision]) -> Iterator[tuple[Revision, Outcome]]:
        """The first of them that can be found."""
        for revision in revisions:
            try:
                outcome = self._added(revision)
            except UsageError as error:
                outcome = Outcome("failed", str(error))
            yield revision, outcome
            if outcome.state != "missing":
                return

    def _added(self, revision: Revision) -> Outcome:
        if self._current(revision.name):
            return Outcome("current")
        found = self._found(revision)
        if found is None:
            if self._lost:
                return Outcome("failed", self._lost[0])
            return Outcome("missing", f"not found in {listing(map(str, self._sources))}")
        source, commit = found
        fields, note = self._current(commit), ""
        if fields is None:
            fields, note = read_source(self._catalog, source, commit, revision, self._tree, self._allow_thin)
            gc.collect()
        known = commit_named(self._catalog, commit)
        names = {*fields["names"], *(known.file["names"] if known else ())}
        if revision.kind != "commit":
            names.add(revision.name)
        self._written[commit] = fields = fields | {"names": sorted(names)}
        self._write({commit_path(self._catalog.name, commit): commit_text(fields).encode()})
        changed = count(len(fields["flags"]), "flag"), count(len(fields["variables"]), "variable")
        detail = f"{listing(changed)} differ from {fields['base']}"
        return Outcome("added", f"{detail}; {note}" if note else detail)

    def _current(self, name: str) -> Facts | None:
        """The fields of a commit that needs no reading."""
        for commit, fields in self._written.items():
            if commit.startswith(name) or name in fields["names"]:
                return fields
        known = commit_named(self._catalog, name)
        if known is None or known.is_stale or has_stale_steps(known, self._tree):
            return None
        return {key: value for key, value in known.file.items() if key != "source"}

    def _found(self, revision: Revision) -> tuple[Upstream, str] | None:
        for source in list(self._sources):
            try:
                if commit := source.find(revision):
                    return source, commit
            except UsageError as error:
                self._sources.remove(source)
                self._lost.append(str(error))
        return None
