"""What the cookbooks say about one launch."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from checker.checks.cookbook.terms import NO_LOCK, Options, Params
from checker.checks.cookbook.terms import Verdict as Verdict
from checker.config.policy import FOLDER, Policy
from checker.config.tables import own_files
from checker.core.facts import Launch
from checker.engines.engine import engine_named
from checker.project.snapshot import Snapshot

if TYPE_CHECKING:
    from checker.checks.cookbook.library import Library

LOCK = "cookbook.lock.json"
LOCK_PATH = FOLDER + LOCK
MAIN_RULE = "cookbook/divergence"


@cache
def options_of(side: Snapshot, params: Params | None = None) -> Options:
    main = side.rules.get(MAIN_RULE)
    layers = [
        layer
        for layer in (params, main.parameters(Params) if main and main.kind_name == "matches-reference" else None)
        if layer
    ]
    values = {name: [getattr(layer, name, None) for layer in layers] for name in Options._fields}
    return Options(**{name: value for name, found in values.items() for value in reversed(found) if value is not None})


@cache
def _library(policy: Policy) -> Library | None:
    lock, tables = policy.file(LOCK), own_files("cookbook/", policy.tree)
    if not (lock or tables):
        return None
    from checker.checks.cookbook.library import Library  # slow to import, and many repositories have no cookbook

    return Library(policy, lock)


def verdict_for(side: Snapshot, launch: Launch, options: Options | None = None) -> Verdict:
    """By default, under the parameters of `cookbook/divergence`."""
    options = options or options_of(side)
    if not options.multi_node and (launch.multinode or launch.role != "agg"):
        return Verdict("not-checked", reason=f"`multi-node` is off for {MAIN_RULE}", scope="none")
    library = _library(side.policy)
    if not (engine_named(launch.engine).cookbook or (library and launch.engine in library.engines)):
        return Verdict("not-checked", reason=f"no cookbook covers {launch.engine}", scope="none")
    return library.verdict(launch, options) if library else NO_LOCK
