"""What a change does to one config, as a reviewer reads it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from checker.checks.changelog.coverage import entries_for, gap, is_reverted
from checker.checks.changelog.log import log_of
from checker.checks.changelog.respellings import needs_entry
from checker.core.facts import Launch
from checker.core.secrets import redact_value
from checker.core.wording import listing
from checker.project.change import Change
from checker.project.difference.arrivals import Arrival
from checker.project.difference.by_key import by_key
from checker.project.difference.compare import differences
from checker.project.difference.facts import Delta, Difference, Group
from checker.project.difference.stated import config_deltas
from checker.project.difference.wording import Folded, folded
from checker.reports.explain.edits import Passage
from checker.reports.explain.parts import cookbook_line, release_name, standing
from checker.reports.explain.passages import passages, restated
from checker.reports.explain.topology import Deployment, deployments
from checker.reports.launch_list import point_fields


class Account(NamedTuple):
    """What a page says about a config. Configs whose accounts are equal share a section."""

    status: str
    passages: tuple[Passage, ...]
    topology: tuple[Deployment, ...]
    release: tuple[str, ...]
    cookbook: str
    changelog: str


def changed_configs(change: Change) -> list[Difference]:
    """Those that run differently, and those in which only a field that describes the run was edited."""
    found = {difference.key: difference for difference in differences(change)}
    shown = {key: difference for key, difference in found.items() if any(difference[3:7])}
    for key, config in change.head.configs.items() if change.keys else ():
        if key in change.keys and key in change.base.configs and key not in shown:
            difference = found.get(key) or Difference(key, "changed", config.span)
            if config_deltas(change, key) or restated(change, difference):
                shown[key] = difference
    return list(shown.values())


def account(change: Change, difference: Difference, arrivals: Sequence[Arrival]) -> Account:
    head = change.head
    touched = {
        id(point) for point in (*difference.gained, *(member for group in difference.groups for member in group.points))
    }
    jobs = head.jobs_of(difference.key)
    launches = [launch for job in jobs if id(job.point) in touched for launch in job.launches]
    replacing = (group for arrival in arrivals if arrival.relation == "replaces" for group in arrival.groups)
    changes = folded(difference._replace(groups=(*difference.groups, *replacing)), shared=None)
    return Account(
        difference.status,
        passages(change, difference, arrivals),
        deployments(change, difference.key),
        tuple(dict.fromkeys(_meanings(change, difference.key, changes, launches))),
        cookbook_line(head, launches),
        _coverage(change, difference),
    )


def _meanings(change: Change, key: str, changes: Sequence[Folded], launches: Sequence[Launch]) -> Iterator[str]:
    if not launches:
        return
    earlier = next((launch for job in change.base.jobs_of(key) for launch in job.launches), None)
    was, now = earlier and release_name(change.base, earlier), release_name(change.head, launches[0])
    yield f"{now} (was {was})" if was and was != now else now
    names = defaultdict(list)
    for edit in changes:
        if edit.first.part in ("argument", "variable") and edit.label not in ("command", "model") and edit.first.role:
            gone = edit.first.after is None
            found = standing(change.head, launches[0], edit.label)
            if found and not (gone and found[0]):
                names[found[1], gone].append(f"`{edit.label}`")
    for (words, gone), named in names.items():
        words = words.removesuffix(f" {now}").removesuffix(" in").removesuffix(" by")
        if len(set(named)) > 1:
            first, _, rest = words.partition(" ")
            words = f"{ {'is': 'are', 'has': 'have', 'stops': 'stop'}[first] } {rest.replace('a flag', 'flags')}"
        yield f"{'the removed ' if gone else ''}{listing(dict.fromkeys(named))} {words}"


def _coverage(change: Change, difference: Difference) -> str:
    log = log_of(change.head)
    if log.target(change.head) is None:
        return ""
    entries = entries_for(change, log, difference.key)
    if not needs_entry(change, difference):
        return "named by a new entry" if entries else "needs no entry"
    if found := gap(change, log, difference):
        return (
            f"not covered: {found.reason}"
            if found.reason
            else "no entry" + ("" if difference.certain else " (it may not need one)")
        )
    if entries:
        return (
            f"covered by the entry for `{'/'.join(entries[0].link.split('/')[-2:])}`" if entries[0].link else "covered"
        )
    return "a revert of its entry" if is_reverted(change, log, difference.key) else "covered"


def _delta_data(change: Change, delta: Delta) -> dict[str, Any]:
    def values(part: Delta) -> dict[str, str | None]:
        before, after = (value and redact_value(part.name, value) for value in (part.before, part.after))
        return {"name": part.name, "before": before, "after": after}

    return {
        "part": delta.part,
        "role": delta.role or None,
        **values(delta),
        "keys": [values(part) for part in by_key(delta) if part is not delta],
        "certain": delta.certain,
        "shared": delta.shared,
        "path": delta.span.path,
        "line": change.head.place(delta.span).line,
    }


def _group_data(change: Change, groups: Sequence[Group]) -> list[dict[str, Any]]:
    return [
        {
            "points": list(map(point_fields, group.points)),
            "changes": [_delta_data(change, delta) for delta in group.deltas],
        }
        for group in groups
    ]


def as_data(change: Change, difference: Difference, arrivals: Sequence[Arrival], told: Account) -> dict[str, Any]:
    return {
        "config": difference.key,
        "status": difference.status,
        **{name: list(map(point_fields, getattr(difference, name))) for name in ("gained", "dropped", "moved")},
        "groups": _group_data(change, difference.groups),
        "fields": [_delta_data(change, delta) for delta in config_deltas(change, difference.key)],
        "restated": _group_data(change, restated(change, difference)),
        "arrivals": [
            {
                "relation": arrival.relation,
                "points": list(map(point_fields, arrival.points)),
                "path": arrival.rows[0].job.path,
                "other_config": arrival.others[0].job.point.config.key if arrival.others else None,
                "other_points": [point_fields(row.job.point) for row in arrival.others],
                "groups": _group_data(change, arrival.groups),
            }
            for arrival in arrivals
        ],
        "topology": [deployment.as_data() for deployment in told.topology],
        "needs_entry": needs_entry(change, difference),
        "changelog": told.changelog or None,
        "release": list(told.release),
        "cookbook": told.cookbook or None,
    }
