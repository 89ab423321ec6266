"""Faults in the bytes of a log, and in the shape of its entries."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from checker.checks.changelog import entry_files
from checker.checks.changelog.blocks import blocks
from checker.checks.changelog.log import Entry, Log
from checker.checks.changelog.revision import Revision, revision
from checker.checks.findings import Fault
from checker.checks.schema.library import named
from checker.checks.schema.places import judge
from checker.core.nodes import Map, Scalar, Seq
from checker.core.source import Edit, Source
from checker.core.yaml import read_yaml
from checker.project.change import Change
from checker.project.snapshot import Snapshot

_REFUSED = {
    "\r": "a carriage return; save it with LF line ends",
    "\t": "a tab; use spaces",
    "\0": "a NUL byte",
    "\x85": "U+0085, which YAML reads as a line break",
    "\u2028": "U+2028, which YAML reads as a line break",
    "\u2029": "U+2029, which YAML reads as a line break",
}


def whole_form(side: Snapshot, log: Log, source: Source) -> Iterator[Fault]:
    yield from _encoding(source)
    yield from _characters(source, [(0, len(source.text))])
    yield from _final_newline(source)


def changed_form(change: Change, log: Log) -> Iterator[Fault]:
    for source in entry_files.written(change, log):
        yield from file_form(change.head, log, source)
    revised = revision(change, log)
    if revised is None:
        return
    before, after = revised.before, revised.after
    if (before.bom, before.encoding) != (after.bom, after.encoding):
        yield from _encoding(after)
    yield from _characters(after, _new_text(revised))
    if before.text.endswith("\n") or not before.text or blocks(before)[-1:] != blocks(after)[-1:]:
        yield from _final_newline(after)
    if change.head.role(after.path) == "changelog":  # any other file is read whole, like all YAML
        for fault in revised.faults:
            message = f"the log is not valid YAML here: {fault.message}"
            yield Fault(fault.span, fault.subject, {"message": message}, fault.related)
    yield from shape_faults(change.head, after, [*revised.added, *(new for _, new in revised.edited)])
    for entry in revised.added:
        yield from _layout(revised, entry)


def file_form(side: Snapshot, log: Log, source: Source) -> Iterator[Fault]:
    """The shape of a file that holds one entry. Its syntax is judged like that of all YAML."""
    entries = entry_files.entries(log, [source])
    if not entries and not read_yaml(source).broken:
        message = f"this file must hold one entry, as a mapping that starts with `{log.keys_field}:` and no dash"
        yield Fault(source.span(0, 0), "entry", {"message": message})
    for entry in entries:
        node = entry.node
        if key := node.keys.get(log.link_field):
            message = f"the file's name gives the link, so its entry must not have `{log.link_field}`"
            yield Fault(key.span, log.link_field, {"message": message})
        link = {log.link_field: Scalar(node.path, node.start, node.start, node.path, "'")}
        linked = Map(node.path, node.start, node.end, entries={**node.entries, **link}, keys={**node.keys, **link})
        yield from shape_faults(side, source, [entry._replace(node=linked)])


def _new_text(revised: Revision) -> list[tuple[int, int]]:
    before, text = revised.before.text, revised.after.text
    if not any(character in before for character in _REFUSED):
        return [(0, len(text))]
    ranges = [(block.start, block.end) for block in revised.written]
    return [(start, end) for start, end in ranges if "\r" not in before or "\r" not in text[start:end]]


def _encoding(source: Source) -> Iterator[Fault]:
    if source.bom:
        found = "starts with a byte order mark" if source.encoding == "utf-8" else f"is {source.encoding.upper()}"
        yield Fault(source.span(0, 0), "encoding", {"message": f"the log {found}; save it as plain UTF-8"})


def _characters(source: Source, ranges: Sequence[tuple[int, int]]) -> Iterator[Fault]:
    """Reports only the first of each refused character, since an editor that wrote one wrote many."""
    for character, name in _REFUSED.items():
        places = (source.text.find(character, start, end) for start, end in ranges)
        if (at := next((at for at in places if at >= 0), None)) is not None:
            yield Fault(source.span(at, at + 1), f"U+{ord(character):04X}", {"message": f"the log holds {name}"})


def _final_newline(source: Source) -> Iterator[Fault]:
    if source.text and not source.text.endswith("\n"):
        end = source.span(len(source.text), len(source.text))
        message = "the log has no final newline, so the next entry would have to rewrite this line"
        yield Fault(end, "final-newline", {"message": message}, find_fix=lambda: (Edit(end, "\n"),))


def shape_faults(side: Snapshot, source: Source, entries: Sequence[Entry]) -> Iterator[Fault]:
    is_filed = any(entry_files.sources(side, entry.log, [source.path]) for entry in entries[:1])
    named = is_filed or side.role(source.path) == "changelog"
    names = side.layout.profile.schemas.get("changelog", ()) if side.layout and named else ()
    if not names:
        yield from (fault for entry in entries for fault in _required_fields(entry))
    elif entries:
        yield from _faults(side, source, entries, names)


def _faults(side: Snapshot, source: Source, entries: Sequence[Entry], schemas: Sequence[str]) -> Iterator[Fault]:
    root = Seq(source.path, entries[0].node.start, entries[-1].node.end, items=[entry.node for entry in entries])
    for name in schemas:
        for placed in judge(source, root, named(side.policy.tree, name)):
            sure = placed.fault.certain and not placed.fault.unknown
            yield Fault(placed.span, placed.message, {"message": placed.message}, cap=None if sure else "warning")


def _required_fields(entry: Entry) -> Iterator[Fault]:
    log = entry.log
    wanted = {log.keys_field: entry.keys, log.description_field: entry.description, log.link_field: entry.link}
    for field, value in wanted.items():
        if field and not value:
            yield Fault(entry.span, field, {"message": f"this entry has no `{field}`"})


def _layout(revised: Revision, entry: Entry) -> Iterator[Fault]:
    """Checks the layout that line-based tools rely on. Merges often disturb it, so these are only warnings."""
    text, field = revised.after.text, entry.log.keys_field
    if entry.keys and not entry.text.startswith(f"- {field}:"):
        yield Fault(entry.span, "start", {"message": f"an entry starts with `- {field}:` at the margin"}, cap="warning")
        return
    start = entry.node.end - len(entry.text)
    above = text[max(start - 2000, 0) : start]
    gap = above[len(above.rstrip()) :]
    last_line = above.rstrip().rpartition("\n")[2]
    if not last_line or re.match(r"\s*#|---", last_line):
        return
    inherited = revised.before.text.endswith(last_line + gap) or f"{last_line}{gap}-" in revised.before.text
    if (empty := gap.count("\n") - 1) == 0 or (empty > 1 and not inherited):
        message = f"one empty line goes before an entry, and this has {empty or 'none'}"
        yield Fault(entry.span, "separator", {"message": message}, cap="warning")
