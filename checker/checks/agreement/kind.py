"""Compares what a config claims with what its points launch."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from checker.checks.agreement import comparisons
from checker.checks.findings import Fault
from checker.config.loading import Model
from checker.config.rules import Rule
from checker.core.facts import Skipped
from checker.project.snapshot import Snapshot

Measure = Literal[
    "tp", "ep", "expert-parallel", "pp", "dcp", "dp-attn", "speculates",
    "workers", "concurrency", "isl", "osl", "model", "router", "gpus", "gpu-type"
]  # fmt: skip


class Switch(Model):
    """Where a recipe does what `flags` do for a script. Keys are joined with dots."""

    keys: tuple[str, ...] = ()
    """The first that the recipe has decides."""
    unless: tuple[str, ...] = ()
    """With one of these, it may be off."""


class Params(Model):
    """Compares a config with its launches. The profile's `claims` say which field states each measure."""

    measures: tuple[Measure, ...] = ()
    """Report where these differ, with `{config}`, `{claimed}`, `{path}` and `{found}`."""
    mild: tuple[Measure, ...] = ()
    """Those of `measures` for which a difference is at most a warning."""
    mild_in_scripts: tuple[Measure, ...] = ()
    """The same, where a script starts the server."""
    inputs: dict[Measure, str] = {}
    """Report a script that does not act on the variable that carries a measure. Adds `{how}`."""
    clients: tuple[str, ...] = ()
    """Report these benchmark commands where the server speculates and they have none of `flags`, with `{how}`."""
    flags: tuple[str, ...] = ()
    switch: Switch = Field(default_factory=Switch)
    """Also report a speculating recipe that sets this to false."""
    key_endings: dict[str, Measure] = {}
    """Endings of a config's key, each with a measure that some row must then claim. A lack is at most a warning."""

    def model_post_init(self, context: object, /) -> None:
        if bool(self.clients) != bool(self.flags):
            raise ValueError("`clients` and `flags` go together")


def check(rule: Rule, params: Params, side: Snapshot) -> Iterator[Fault | Skipped]:
    if side.jobs:
        if params.measures:
            yield from comparisons.mismatches(side, params.measures, params.mild, params.mild_in_scripts)
        if params.inputs:
            yield from comparisons.unused_inputs(
                side, {str(name): variable for name, variable in params.inputs.items()}
            )
        if params.clients:
            yield from comparisons.untemplated(side, params.clients, params.flags)
        yield from comparisons.switched_off(side, params.switch.keys, params.switch.unless)
        yield from comparisons.misnamed(side, params.key_endings)
