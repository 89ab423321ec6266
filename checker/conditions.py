"""A rule's `when`: a pattern for the launches that it applies to."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from checker import model
from checker.facts import Config, Job, Launch, Point
from checker.matching.facts import TYPES
from checker.matching.launches import LaunchFact, without_launch
from checker.matching.patterns import Compiler, Matcher
from checker.matching.values import NO, YES
from checker.matching.vocabulary import load_vocabulary

if TYPE_CHECKING:
    from checker.findings import Hit
    from checker.repo.tree import Tree
    from checker.rules import Rule
    from checker.snapshot import Snapshot
    from checker.source import Span


def validate(when: Mapping[str, Any]) -> None:
    """Raises ValueError."""
    try:
        Compiler(TYPES).compile(when, "launch")
    except ValueError as error:
        raise ValueError(f"in `when`, {error}") from error


def holds(rule: Rule, hit: Hit, side: Snapshot) -> bool | None:
    """Whether some launch that a hit is about fits. None when that cannot be told."""
    matcher, best = rule.memo(_compiled, side.policy.tree), NO
    for situation in _situations(side, hit.about, hit.span):
        best = max(best, matcher(situation).level)
        if best == YES:
            return True
    return None if best else False


def _compiled(rule: Rule, tree: Tree) -> Matcher:
    try:
        return Compiler(TYPES, tree.memo(load_vocabulary).patterns).compile(rule.file.when, "launch")
    except ValueError as error:
        model.fail(rule.source, rule.node.keys["when"].start if rule.node else 0, f"in `when`, {error}")


def _situations(side: Snapshot, about: Launch | Job | Point | Config | None, span: Span) -> Iterator[Mapping[str, Any]]:
    if isinstance(about, Launch):
        yield LaunchFact(side, about)
        return
    launches: tuple[Launch, ...] = ()
    if isinstance(about, Job):
        jobs = [about]
    elif isinstance(about, Point):
        jobs = [job for job in side.jobs_of(about.config.key) if job.point.fields == about.fields]
    elif isinstance(about, Config):
        jobs = list(side.jobs_of(about.key))
        jobs = [job for job in jobs if job.point.row.start <= span.start < job.point.row.end] or jobs
    else:
        jobs = side.jobs_reaching(span.path)
        launches = () if jobs else tuple(side.launches_reaching(span.path))
    for job in jobs:
        yield from (LaunchFact(side, launch) for launch in job.launches)
        if not job.launches:
            yield without_launch(side, job.point, job.point.config)
    yield from (LaunchFact(side, launch) for launch in launches)
    if not jobs and not launches:
        yield without_launch(side, None, about if isinstance(about, Config) else None)
