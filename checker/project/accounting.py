"""Sees to it that whatever starts an engine is either judged or listed as not checked.

No reader has to remember this: what they found is compared here with what the text of each file shows.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from checker.config.policy import FOLDER
from checker.core.facts import Launch, Skipped
from checker.core.source import Source
from checker.engines.catalog import catalogs
from checker.engines.reference import reference_of
from checker.project.snapshot import Snapshot
from checker.readers.endings import is_document, may_start_engine
from checker.readers.recipes.facts import holds_recipe
from checker.readers.registry import is_readable
from checker.readers.starts import find_starts, is_test
from checker.readers.templates import is_template
from checker.repo.tree import FILE

_REACH = 200  # characters from the name of an engine's command to the first of its words that a launch keeps


def without_catalog(side: Snapshot) -> Iterator[Skipped]:
    """The launches in scope whose options nothing can judge."""
    known = catalogs(side.policy.tree)
    for path, engine in {(launch.path, launch.engine) for launch in side.launches if launch.engine not in known}:
        if reference_of(engine, side.policy.tree) is None:
            yield Skipped(path, f"there is no catalog of `{engine}`, so its options were not checked")


def unread_starts(side: Snapshot) -> Iterator[Skipped]:
    """The files in scope that start an engine where the readers found no launch."""
    launches: dict[str, list[Launch]] = defaultdict(list)
    for launch in side.launches:
        for path in {launch.path, launch.span.path}:
            launches[path].append(launch)
    restyled = side.scope.restyled if side.scope else ()
    paths = (path for path in side.paths if may_start_engine(path) and not side.role(path) and path not in restyled)
    for source in side.tree.skim(paths):
        own = launches[source.path]
        if reason := _partly_read(side, source, own) if own else _unread(side, source):
            yield Skipped(source.path, reason)


def unknown_forms(side: Snapshot, paths: Iterable[str]) -> Iterator[Skipped]:
    """Those of the files that a user named in which no launch can be looked for."""
    for path in paths:
        if side.tree.kinds.get(path) != FILE or side.role(path):
            continue
        if side.whole.is_excluded(path) and not (side.is_checked(path) or path.startswith(FOLDER)):
            yield Skipped(path, "the config or the profile leaves it out")
        elif not is_readable(side.tree, path):
            yield Skipped(path, "no reader knows this form of file, so no command or setting was read from it")


def _unread(side: Snapshot, source: Source) -> str | None:
    """Why a file that starts an engine gave no launch. None if it starts none, or is listed already."""
    path = source.path
    if not is_readable(side.tree, path):
        if not find_starts(source, side.tree):
            return None
        return "it starts an engine, and no reader knows this form of file"
    if side.facts(path).broken or any(job.skipped for job in side.jobs_reaching(path) if job.path == path):
        return None
    if holds_recipe(source):
        return None if side.jobs_reaching(path) else "it is a recipe, and no launch could be worked out from it"
    if not find_starts(source, side.tree):
        return None
    if is_document(path):
        return "it shows a command that starts an engine, but not in a code block that can be read"
    if is_template(source):
        return "it is a template; check what it renders to"
    if is_test(path):
        return "it is a test that starts an engine, and tests are not read"
    if all(start.by_image for start in find_starts(source, side.tree)):
        return "it hands an engine's image to a chart or a tool, and the command that results is not known"
    return "it starts an engine in a way that could not be followed"


def _partly_read(side: Snapshot, source: Source, launches: Sequence[Launch]) -> str | None:
    """Why a file that gave launches may hold more, or None.

    A script that configs run is left out, since it rightly has branches that none of them takes.
    """
    if side.jobs_reaching(source.path):
        return None
    starts = [start.offset for start in find_starts(source, side.tree) if not start.by_image]
    if len(starts) > 1:
        spans = {span for launch in launches for span in (launch.span, *(word.span for word in launch.argv))}
        found = sorted(span.start for span in spans if span.path == source.path)
        if any(bisect_left(found, start - _REACH) == bisect_right(found, start + _REACH) for start in starts):
            return "it also starts an engine in a way that could not be followed"
    return None
