"""Faults in what new entries name."""

from __future__ import annotations

from collections.abc import Iterator

from checker.checks.changelog.coverage import new_entries
from checker.checks.changelog.log import Entry, Log, matching
from checker.checks.findings import Fault
from checker.core.facts import Skipped
from checker.core.wording import did_you_mean
from checker.project.change import Change
from checker.project.difference.compare import unreadable_masters


def unknown_keys(change: Change, log: Log) -> Iterator[Fault | Skipped]:
    for entry in new_entries(change, log):
        unread = unreadable_masters(change.head) + (unreadable_masters(change.base) if entry.retired_keys else [])
        if change.head.layout is None:
            yield Skipped(
                entry.node.path, "no profile says where the configs are, so new entries' keys were not checked"
            )
        elif unread:
            yield Skipped(entry.node.path, f"{unread[0]} cannot be read, so new entries' keys were not checked")
        else:
            yield from _retired(change, entry)
            if not entry.has(log.retired_field):
                yield from _live(change, entry)
                yield from _idle_scenarios(change, entry)


def _live(change: Change, entry: Entry) -> Iterator[Fault]:
    configs = change.head.configs
    for node in entry.keys:
        key = node.text or ""
        if key in configs or matching(key, configs):
            continue
        if "*" in key:
            message = f"`{key}` matches no config"
        elif key in change.base.configs:
            message = f"`{key}` is no longer a config, since this change removes it{did_you_mean(key, configs)}"
        else:
            message = f"`{key}` is not a config{did_you_mean(key, configs)}"
        yield Fault(node.inside, key, {"message": message})


def _retired(change: Change, entry: Entry) -> Iterator[Fault]:
    flag = entry.log.retired_field
    for node in entry.retired_keys:
        key = node.text or ""
        named = matching(key, change.base.configs)
        if not named:
            hint = did_you_mean(key, change.base.configs.keys() - change.head.configs.keys())
            message = f"`{key}` is marked `{flag}`, but was not a config before this change{hint}"
        elif kept := [name for name in named if name in change.head.configs]:
            message = f"`{kept[0]}` is marked `{flag}`, but is still a config"
        else:
            continue
        yield Fault(node.inside, key, {"message": message})


def _idle_scenarios(change: Change, entry: Entry) -> Iterator[Fault]:
    """Warns of an entry that starts nothing, because its configs have none of its scenarios."""
    layout = change.head.layout
    keys = [key for key in change.head.configs if entry.names(key)] if entry.scenarios else []
    if layout is None or not keys:
        return
    present = {str(point.fields.get("scenario")) for key in keys for point in layout.points(key)}
    if present and not any(node.text in present for node in entry.scenarios):
        node = entry.scenarios[0]
        theirs = ", ".join(f"`{name}`" for name in sorted(present))
        message = f"no config of this entry has the scenario `{node.text}`, so it starts nothing; they have {theirs}"
        yield Fault(node.inside, f"scenario {node.text}", {"message": message}, cap="warning")
