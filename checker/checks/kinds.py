"""The kinds of check that a rule can name under `check.kind`. A kind is imported only when it has work to do."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from importlib import import_module
from types import ModuleType
from typing import Any

from checker.checks.findings import Fault
from checker.config.loading import Model
from checker.config.rules import Rule
from checker.core.facts import Skipped
from checker.core.structs import Struct
from checker.core.wording import did_you_mean
from checker.project.change import Change
from checker.project.snapshot import Snapshot


class Kind(Struct):
    """A module of this package, and the tests of whether its shipped rules have anything to judge.

    The module has `Params`, the model of a rule's parameters. With `on_tree` it has `check(rule, params, side)`,
    which runs on both sides of a change so that only new findings are reported. With `on_change` it has
    `check_change(rule, params, change)`, which runs only with a base and whose findings are all reported.
    """

    module: str
    on_tree: Callable[[Snapshot], bool] | None = None
    on_change: Callable[[Change], bool] | None = None

    @property
    def code(self) -> ModuleType:
        return import_module(f"checker.checks.{self.module}")

    @property
    def params(self) -> type[Model]:
        model: type[Model] = self.code.Params
        return model


def _always(_: Snapshot | Change) -> bool:
    return True


def _is_whole(side: Snapshot) -> bool:
    return side.scope is None


def _has_jobs(side: Snapshot) -> bool:
    return bool(side.jobs)


def _has_launches(side: Snapshot) -> bool:
    return bool(side.jobs or side.launches)


def _has_settings(side: Snapshot) -> bool:
    return _has_launches(side) or any(facts.settings for facts in side.files())


def _has_commands(side: Snapshot) -> bool:
    return bool(side.faults) or any(facts.commands for facts in side.files())


def _has_yaml(side: Snapshot) -> bool:
    return any(facts.documents for facts in side.files())


def _has_profile(change: Change) -> bool:
    """Only a profile tells the shipped rules where a changelog is."""
    return bool(change.base.layout or change.head.layout)


KINDS = {
    "agreement": Kind("agreement.kind", on_tree=_has_jobs),
    "changed-with": Kind("changelog.changed_with", on_change=_has_profile),
    "changelog": Kind("changelog.kind", on_tree=_is_whole, on_change=_has_profile),
    "diagnostic": Kind("diagnostic", on_tree=_always),
    "forbid": Kind("patterns.forbid", on_tree=_always),
    "launch": Kind("launch.kind", on_tree=_has_launches),
    "lifecycle": Kind("engine.lifecycle", on_tree=_has_settings),
    "marked": Kind("patterns.marked", on_change=_always),
    "matches-reference": Kind("cookbook.matches_reference", on_tree=_has_launches),
    "partial-bump": Kind("pins.partial_bump", on_change=_always),
    "pins": Kind("pins.kind", on_tree=_always),
    "refusals": Kind("engine.refusals", on_tree=_has_launches),
    "require": Kind("patterns.require", on_tree=_always),
    "same-value": Kind("agreement.same_value", on_tree=_always),
    "schema": Kind("schema.kind", on_tree=_has_yaml),
    "slip": Kind("slips.kind", on_tree=_has_commands),
}


def kind_of(rule: Rule) -> Kind:
    if rule.kind_name not in KINDS:
        hint = did_you_mean(rule.kind_name, KINDS) or f"; the kinds are {', '.join(KINDS)}"
        rule.refuse_kind(f"`check.kind` is `{rule.kind_name}`, which is not a kind{hint}")
    return KINDS[rule.kind_name]


def params_of(rule: Rule) -> Any:
    """The rule's parameters, as its kind's model reads them."""
    return rule.parameters(kind_of(rule).params)


def check_side(rule: Rule, side: Snapshot) -> Iterable[Fault | Skipped]:
    """What a rule finds in one state. One that a repository wrote always runs, so that a fault in it is refused."""
    kind = kind_of(rule)
    is_due = kind.on_tree and (not rule.is_shipped or kind.on_tree(side))
    return kind.code.check(rule, params_of(rule), side) if is_due else ()


def check_change(rule: Rule, change: Change) -> Iterable[Fault | Skipped]:
    """What a rule finds in the step from a base to a head."""
    kind = kind_of(rule)
    is_due = kind.on_change and (not rule.is_shipped or kind.on_change(change))
    return kind.code.check_change(rule, params_of(rule), change) if is_due else ()
