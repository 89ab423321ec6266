"""Whether the log accounts for what runs differently."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from checker.checks.changelog import entry_files, history
from checker.checks.changelog.log import Entry, Log
from checker.checks.changelog.reverts import is_restored, removals
from checker.checks.changelog.revision import revision
from checker.core.structs import Struct
from checker.core.wording import listing
from checker.core.yaml import read_yaml
from checker.project.change import Change
from checker.project.difference.facts import Difference


class Gap(Struct):
    """Why a config is not covered. `entry` names it, but would not measure all that changed."""

    entry: Entry | None = None
    reason: str = ""
    certain: bool = True


def has_new_text(change: Change, path: str) -> bool:
    """Whether a file of free text gains a line, in the change or, for uncommitted work, earlier on its branch."""
    after = change.head.tree.find(path)
    for tree in filter(None, (change.base.tree, history.before_branch(change))):
        before = tree.find(change.old_path(path))
        if after and _lines(after.text) - _lines(before.text if before else ""):
            return True
    return False


def _lines(text: str) -> Counter[str]:
    return Counter(" ".join(line.split()) for line in text.split("\n") if line.strip())


@cache
def new_entries(change: Change, log: Log) -> list[Entry]:
    revised = revision(change, log)
    return [*(revised.added if revised else ()), *entry_files.entries(log, entry_files.written(change, log))]


@cache
def _positions(change: Change, log: Log) -> dict[str, list[int]]:
    """Where the new entries stand that name each key in full. Those with a wildcard are under `*`."""
    found = defaultdict(list)
    for position, entry in enumerate(new_entries(change, log)):
        for pattern in (key.text or "" for key in entry.keys):
            found["*" if "*" in pattern else pattern].append(position)
    return found


def entries_for(change: Change, log: Log, key: str) -> list[Entry]:
    entries, positions = new_entries(change, log), _positions(change, log)
    with_wildcard = (position for position in positions.get("*", ()) if entries[position].names(key))
    return [entries[position] for position in sorted({*positions.get(key, ()), *with_wildcard})]


def gap(change: Change, log: Log, difference: Difference) -> Gap | None:
    if not log.has_entries(change.head):
        return None if has_new_text(change, log.path(change.head) or "") else Gap()
    revised, named = revision(change, log), entries_for(change, log, difference.key)
    found = _shortfall(log, named, difference)
    if found is None or is_reverted(change, log, difference.key):
        return None
    broken = [source.text for source in entry_files.written(change, log) if read_yaml(source).broken]
    broken += [block.text for block in revised.broken] if revised else []
    if any(difference.key in text for text in broken):
        return None  # its entry cannot be parsed, which is a finding of its own
    return _shortfall(log, [*named, *_kept_drafts(change, log, difference.key)], difference)


def _kept_drafts(change: Change, log: Log, key: str) -> list[Entry]:
    """The branch's own entries for a key, as they are at the head."""
    drafts = [*history.drafts(change, log), *entry_files.entries(log, entry_files.drafts(change, log))]
    revised = revision(change, log)
    now: dict[str, Entry | None] = {}
    if revised:
        now = {old.text: new for old, new in (*revised.edited, *revised.relinked)}
        now |= {entry.text: None for entry in revised.removed}
    return [entry for draft in drafts if (entry := now.get(draft.text, draft)) and entry.names(key)]


def is_reverted(change: Change, log: Log, key: str) -> bool:
    for removal in removals(change, log):
        if removal.verdict != "deleted":
            parent = removal.origin.parent if removal.origin else None
            if removal.entry.names(key) or (parent and is_restored(change, parent, key)):
                return True
    return False


def _shortfall(log: Log, named: Sequence[Entry], difference: Difference) -> Gap | None:
    named = [entry for entry in named if not entry.has(log.retired_field)]
    if not named:
        return Gap()
    running = [entry for entry in named if not any(map(entry.has, log.no_run_fields))]
    if not running:
        flag = next(filter(named[0].has, log.no_run_fields))
        return Gap(named[0], f"its entry has `{flag}`, which measures no performance", certain=False)
    if all(entry.scenarios for entry in running):
        changed = scenarios_of(difference)
        missed = sorted(changed - {scenario.text or "" for entry in running for scenario in entry.scenarios})
        if missed:
            reason = f"its entry's `{log.scenarios_field}` leaves out {listing(f'`{name}`' for name in missed)}"
            return Gap(running[0], reason, certain=len(missed) == len(changed))
    if all(entry.has(log.new_points_field) for entry in running) and len(difference.affected) > len(difference.gained):
        return Gap(running[0], f"its entry has `{log.new_points_field}`, which measures only new points", certain=False)
    return None


def scenarios_of(difference: Difference) -> set[str]:
    return {str(point.fields.get("scenario")) for point in difference.affected}
