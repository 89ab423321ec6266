"""Reports flags and variables by what the release of each launch's image makes of them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from checker.facts import Skipped
from checker.findings import Hit
from checker.model import Model

if TYPE_CHECKING:
    from checker.rules import Rule
    from checker.snapshot import Snapshot

Code = Literal[
    "env-prefix",
    "env-removed",
    "env-deprecated",
    "env-unread",
    "env-conflict",
    "env-invalid-value",
    "flag-unknown",
    "flag-removed",
    "flag-ambiguous",
    "flag-deprecated",
    "flag-repeated",
    "flag-no-effect",
    "flag-invalid-value",
]


class Params(Model):
    """Reports one sort of fault in what an engine is given.

    `{message}` says what changed when, and what to write. `{outcome}` is `stops`, `ignored` or `works`.
    """

    fault: Code


def check(rule: Rule, params: Params, side: Snapshot) -> Iterator[Hit | Skipped]:
    if side.memo(_has_work):
        from checker.engines.review import review

        hits, skipped = side.memo(review)
        yield from hits.get(params.fault, ())
        yield from skipped


def _has_work(side: Snapshot) -> bool:
    return bool(side.launches) or any(facts.settings for facts in side.files())
