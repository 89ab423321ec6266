"""Reports each fact that fits a pattern."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from checker.checks.findings import Fault
from checker.checks.patterns.filed import filed_waiver
from checker.checks.patterns.params import Patterns
from checker.checks.patterns.search import search
from checker.config.rules import Rule
from checker.config.vocabulary import load_vocabulary
from checker.core.facts import Skipped
from checker.core.globs import matcher
from checker.project.snapshot import Snapshot
from checker.readers.instructions import is_dockerfile


class Params(Patterns):
    """Reports each fact that fits its pattern. `{found}` quotes what fitted, and `{FIELD}` is a field of the fact."""

    waiver_file: str = ""
    """A document that accepts the findings of the pull request that adds it, with `{pr}` for the number."""
    warn_in: tuple[Literal["image-builds", "ci-jobs"], ...] = ()
    """Where a finding is at most a warning: in Dockerfiles, or in the vocabulary's `ci-files`."""

    def model_post_init(self, context: object, /) -> None:
        super().model_post_init(context)
        if self.waiver_file and self.waiver_file.count("{pr}") != 1:
            raise ValueError("`waiver-file` holds `{pr}` once")


def check(rule: Rule, params: Params, side: Snapshot) -> Iterator[Fault | Skipped]:
    if rule.is_shipped and _is_idle(params, side):
        return
    for result in search(rule, side, params):
        if params.waiver_file and isinstance(result, Fault):
            result = result._replace(waiver=filed_waiver(side, params.waiver_file, result))
        if isinstance(result, Fault) and _place_of(result.span.path, side) in params.warn_in:
            result = result._replace(cap="warning")
        yield result


def _place_of(path: str, side: Snapshot) -> str | None:
    if is_dockerfile(path):
        return "image-builds"
    return "ci-jobs" if matcher(load_vocabulary(side.policy.tree).ci_files)(path) else None


def _is_idle(params: Params, side: Snapshot) -> bool:
    """Whether a change touches nothing that the rule is about, so that its patterns need not be compiled."""
    if side.scope is None or side.keys:
        return False
    sources = filter(None, map(side.tree.find, side.paths))
    return not any(word in source.text for source in sources for word in params.mentions or [""])
