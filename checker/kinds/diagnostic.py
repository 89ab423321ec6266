"""Reports what a reader found wrong, so that such faults have a severity, a rationale and waivers like any other."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from checker.facts import Job, Problem
from checker.findings import Hit
from checker.model import Model

if TYPE_CHECKING:
    from checker.rules import Rule
    from checker.snapshot import Snapshot


class Params(Model):
    """Reports a fault that reading a file finds. Its `{message}` is the reader's."""

    code: str


def check(rule: Rule, params: Params, side: Snapshot) -> Iterator[Hit]:
    return hits(params, side.problems)


def hits(params: Params, problems: Iterable[tuple[Problem, Job | None]]) -> Iterator[Hit]:
    for problem, job in problems:
        if problem.code == params.code:
            cap = None if problem.certain else "warning"
            yield Hit(problem.span, problem.subject, {"message": problem.message}, problem.related, job, cap)  # type: ignore[arg-type]
