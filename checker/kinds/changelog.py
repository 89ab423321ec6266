"""Judges a log of entries: its form, its links, the keys that it names, and that it only grows."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import field
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from checker.changelog.log import Log

if TYPE_CHECKING:
    from checker.change import Change
    from checker.facts import Skipped
    from checker.findings import Hit
    from checker.rules import Rule
    from checker.snapshot import Snapshot

# The module of checker.changelog that finds each fault, its function for a change, and that for a whole file.
_FINDERS = {
    "format": ("form", "changed_form", "whole_form"),
    "bad-link": ("links", "changed_links", "whole_links"),
    "unknown-key": ("keys", "unknown_keys", None),
    "rewritten": ("order", "rewritten", None),
    "not-at-tail": ("order", "not_at_tail", None),
    "revert": ("order", "reverts", None),
    "shared-change": ("shared", "shared_changes", None),
}


class Params(Log):
    """Finds one kind of fault in a YAML log. With a base it reads only what the change touches. Fills `{message}`."""

    finds: Literal["format", "bad-link", "unknown-key", "rewritten", "not-at-tail", "revert", "shared-change"] = field(
        kw_only=True
    )


def check(rule: Rule, params: Params, side: Snapshot) -> Iterable[Hit | Skipped]:
    module, _, function = _FINDERS[params.finds]
    if function and side.scope is None and (path := params.entries_path(side)) and (source := side.tree.find(path)):
        yield from getattr(import_module(f"checker.changelog.{module}"), function)(side, params.shape, source)


def check_change(rule: Rule, params: Params, change: Change) -> Iterable[Hit | Skipped]:
    module, function, _ = _FINDERS[params.finds]
    if params.finds == "shared-change":
        is_due = bool(change.keys) or any(map(change.head.is_shared, change.changed))
    else:
        is_due = params.is_touched(change)
    if is_due:
        yield from getattr(import_module(f"checker.changelog.{module}"), function)(change, params.shape)
