"""Reports the launches that their release parses and then refuses."""

from __future__ import annotations

from collections import defaultdict
from functools import cache
from typing import Literal

from checker.checks.engine.faults import doubted
from checker.checks.engine.review import Commands, has_default_image, image_place, launches_of, review
from checker.checks.findings import Fault
from checker.config.loading import Model
from checker.config.rules import Rule
from checker.core.facts import Launch, Related
from checker.engines.parsed import parsed
from checker.engines.refusals.verdict import Screens, refusal_of
from checker.project.snapshot import Snapshot

Among = Literal["written-flags", "others"]


class Params(Model):
    """Reports a launch that meets one of its engine's refusals. `{message}` says which, and what to write.

    `{outcome}` is `stops`.
    """

    among: Among
    """`written-flags` for the refusals that test only flags which the launch writes, two or more."""


def check(rule: Rule, params: Params, side: Snapshot) -> list[Fault]:
    return _faults(side).get(params.among, [])


@cache
def _faults(side: Snapshot) -> dict[Among, list[Fault]]:
    faults: dict[Among, list[Fault]] = defaultdict(list)
    # The points of a recipe share one launch's words, which are slow to compare.
    verdicts: dict[object, tuple[Among, Fault] | None] = {}
    screens: Screens = {}
    for launch, commands in launches_of(side):
        key = (id(launch.argv), id(launch.env), launch.image, launch.model, launch.hardware)
        if key not in verdicts:
            verdicts[key] = _fault(side, launch, commands, screens)
        if verdict := verdicts[key]:
            faults[verdict[0]].append(verdict[1]._replace(about=launch))
    return faults


def _fault(side: Snapshot, launch: Launch, commands: Commands, screens: Screens) -> tuple[Among, Fault] | None:
    """A build that is not a release is judged by what the releases near it agree on."""
    tree = side.policy.tree
    understood = parsed(launch, tree)
    window, image = understood.window, launch.image
    if window is None or not window.editions or (window.unknown and (window.plugin or not window.floating)):
        return None
    first, *others = window.editions[-1:] if window.floating else window.editions
    refused = refusal_of(understood, first, tree, screens)
    if refused is None or not all(refusal_of(understood, edition, tree, screens) for edition in others):
        return None
    # The parser stops first, and mending its fault may well change the options.
    if any(fault.fatal and fault.about is launch for listed in review(side).faults.values() for fault in listed):
        return None
    if window.floating and any(fault.about is launch for fault in review(side).faults.get("flag-removed", ())):
        return None
    related = (*refused.related, *image_place(image))
    replaced = commands.replacement(window.catalog, or_plugin=False)
    if replaced:
        related += (Related(replaced.span, f"this installs another {window.catalog.title}, which may differ"),)
    certain = refused.certain and window.exact and not (replaced or launch.maybe or launch.assumed)
    certain = certain and not has_default_image(launch)
    return "written-flags" if refused.is_conflict else "others", Fault(
        refused.span,
        refused.subject,
        {"message": refused.message if window.exact else doubted(refused.message, window), "outcome": "stops"},
        related,
        cap=None if certain else "warning",
        image=image.text if image else None,
        fatal=certain,
        detail=f"Evidence: {refused.evidence}",
    )
