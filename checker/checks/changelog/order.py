"""Faults against the rule that a log only grows, at its end."""

from __future__ import annotations

from collections.abc import Iterator

from checker.checks.changelog import entry_files
from checker.checks.changelog.blocks import blocks
from checker.checks.changelog.form import file_form, shape_faults
from checker.checks.changelog.history import drafts
from checker.checks.changelog.log import Entry, Log
from checker.checks.changelog.reverts import Removal, removals
from checker.checks.changelog.revision import Revision, revision
from checker.checks.findings import Fault
from checker.config.settings import Severity
from checker.core.source import Span
from checker.core.wording import listing
from checker.project.change import Change


def rewritten(change: Change, log: Log) -> Iterator[Fault]:
    yield from _deleted_log(change, log)
    yield from _removed(change, log)
    yield from _edited_files(change, log)
    revised = revision(change, log)
    if revised is None:
        return
    for old, new in revised.edited:
        if not _is_draft(change, old) and not _was_malformed(change, revised, old):
            yield _edit(old, new)
    for entry in revised.moved:
        if not _is_draft(change, entry):
            yield Fault(entry.span, f"moved {entry.link}", {"message": f"{entry.title} is history, and has been moved"})
    for old, new in revised.relinked if revised.added else ():
        if not _is_draft(change, old):
            message = f"the link of {old.title} is corrected in a change that also adds entries; correct it on its own"
            yield Fault(_first_difference(old, new), f"link {old.link}", {"message": message}, cap="warning")


def _edited_files(change: Change, log: Log) -> Iterator[Fault]:
    for after in entry_files.sources(change.head, log, change.changed):
        before = change.base.tree.find(change.old_path(after.path))
        if before is None or not entry_files.is_history(change, after.path) or any(file_form(change.base, log, before)):
            continue
        was, now = entry_files.entries(log, [before]), entry_files.entries(log, [after])
        number = entry_files.number_of(before.path)
        if was and now and was[0].node.data != now[0].node.data:
            yield _edit(was[0], now[0])
        elif was and number.isdecimal() and number != entry_files.number_of(after.path):
            message = f"{was[0].title} is history, and its file, {before.path}, is renamed"
            yield Fault(after.span(0, 0), f"renamed {number}", {"message": message})


def _removed(change: Change, log: Log) -> Iterator[Fault]:
    by_reason: dict[str, list[Removal]] = {}
    for removal in removals(change, log):
        if removal.verdict != "revert":
            by_reason.setdefault(removal.reason, []).append(removal)
    for reason, group in by_reason.items():
        cap: Severity | None = "warning" if group[0].verdict == "doubtful" else None
        verb = "is" if len(group) == 1 else "are"
        message = f"{listing((removal.entry.title for removal in group), 2)} {verb} removed, and {reason}"
        entry = group[0].entry
        yield Fault(_where_it_was(change, entry), f"removed {entry.link}", {"message": message}, cap=cap)


def reverts(change: Change, log: Log) -> Iterator[Fault]:
    for entry, verdict, reason, _ in removals(change, log):
        if verdict == "revert":
            yield Fault(_where_it_was(change, entry), entry.link, {"message": f"{entry.title} is reverted: {reason}"})


def not_at_tail(change: Change, log: Log) -> Iterator[Fault]:
    """Once the change is merged, its entry is history, and moving it would be rewriting that."""
    revised = revision(change, log)
    if revised is None or change.merged:
        return
    for entry in revised.added:
        if entry.node.end < revised.last_old:
            yield Fault(entry.span, entry.title, {"message": f"{entry.title} is new, but stands above older entries"})
        elif folder := log.folder_path(change.base):
            message = f"{entry.title} is appended to {revised.after.path}, but new entries are files in {folder}"
            yield Fault(entry.span, entry.title, {"message": message})


def _deleted_log(change: Change, log: Log) -> Iterator[Fault]:
    old_path = log.entries_path(change.base)
    if old_path is None or old_path not in change.removed:
        return
    paths = (change.new_path(old_path), log.entries_path(change.head) or old_path)
    if not any(map(change.head.tree.resolve, paths)):
        yield Fault(Span(old_path), "log", {"message": "the log is deleted, and its whole history with it"})


def _is_draft(change: Change, entry: Entry) -> bool:
    return any(draft.text == entry.text for draft in drafts(change, entry.log))


def _was_malformed(change: Change, revised: Revision, old: Entry) -> bool:
    """Whether the old entry did not fit its schema. Repairing such an entry does not count as rewriting it."""
    return any(shape_faults(change.head, revised.before, [old]))


def _edit(old: Entry, new: Entry) -> Fault:
    fields = [name for name in {**old.node.entries, **new.node.entries} if old.node.value(name) != new.node.value(name)]
    what = f"its {listing(f'`{name}`' for name in fields)} changed" if fields else "its lines are formatted anew"
    message = f"{old.title} is history, and {what}"
    return Fault(_first_difference(old, new), f"edited {old.link}", {"message": message})


def _first_difference(old: Entry, new: Entry) -> Span:
    start = new.node.end - len(new.text)
    known = {line.rstrip() for line in old.text.split("\n")}
    for line in new.text.split("\n"):
        if line.strip() and line.rstrip() not in known:
            return Span(new.node.path, start + len(line) - len(line.lstrip()), start + len(line.rstrip()))
        start += len(line) + 1
    return new.span


def _where_it_was(change: Change, entry: Entry) -> Span:
    """The end of the nearest entry above it that the head still has, or else the file that held it alone."""
    revised = revision(change, entry.log)
    if revised is None or revised.before.path != entry.node.path:
        return Span(entry.node.path)
    ends = {block.text: block.end for block in blocks(revised.after)}
    above = (block for block in reversed(blocks(revised.before)) if block.end < entry.node.start)
    at = next((ends[block.text] for block in above if block.text in ends), 0)
    return revised.after.span(at, at)
