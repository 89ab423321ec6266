"""What a change does to the log: which entries it adds, edits, moves and removes."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from checker.checks.changelog.blocks import Block, blocks, only_in, parse
from checker.checks.changelog.log import Entry, Log
from checker.core.facts import ReadFault
from checker.core.source import Source
from checker.core.structs import Struct
from checker.project.change import Change

Pair = tuple[Entry, Entry]


class Revision(Struct):
    """The difference between two versions of a log. `removed`, and the first of each pair, lie in `before`."""

    before: Source
    after: Source
    written: Sequence[Block] = ()  # the text that the base does not have
    added: Sequence[Entry] = ()
    removed: Sequence[Entry] = ()
    relinked: Sequence[Pair] = ()
    edited: Sequence[Pair] = ()
    moved: Sequence[Entry] = ()
    broken: Sequence[Block] = ()
    faults: Sequence[ReadFault] = ()
    last_old: int = -1  # where the last entry that the base also has starts


@cache
def revision(change: Change, log: Log) -> Revision | None:
    """None when the change leaves the log alone, or when the head has no log that can be read."""
    path = log.entries_path(change.head)
    if path is None or (change.head.tree.resolve(path) or path) not in change.changed:
        return None
    after = change.head.tree.find(path)
    old_path = log.entries_path(change.base)
    before = change.base.tree.find(change.old_path(path)) or (change.base.tree.find(old_path) if old_path else None)
    return revise(log, before or Source(path, ""), after) if after else None


def revise(log: Log, before: Source, after: Source) -> Revision:
    old, new = _without_common_ends(blocks(before), blocks(after))
    written, gone = only_in(new, old), only_in(old, new)
    added, broken, faults = read_entries(log, after, written)
    removed, was_broken, _ = read_entries(log, before, gone)
    # An entry inside text that cannot be parsed is neither gone nor new.
    removed = [entry for entry in removed if not _is_inside(entry, broken)]
    _take_pairs(removed, added, _lines)
    reformatted = _take_pairs(removed, added, lambda entry: repr(entry.node.data))
    relinked = _take_pairs(removed, added, lambda entry: repr(entry.without_link))
    edited = _take_pairs(removed, added, lambda entry: log.is_link(entry.link) and entry.link)
    edited += _take_pairs(removed, added, lambda entry: entry.description and repr(entry.description))
    edited += _take_pairs(removed, added, _keys_and_number)
    added = [entry for entry in added if not _is_inside(entry, was_broken)]
    return Revision(
        before=before,
        after=after,
        written=written,
        added=added,
        removed=removed,
        relinked=[pair for pair in relinked if pair[0].link != pair[1].link],
        edited=[*reformatted, *edited, *(pair for pair in relinked if pair[0].link == pair[1].link)],
        moved=read_entries(log, after, _out_of_order(old, new, gone, written))[0],
        broken=broken,
        faults=faults,
        last_old=_last_old(after, added, broken),
    )


def _without_common_ends(old: list[Block], new: list[Block]) -> tuple[list[Block], list[Block]]:
    most = min(len(old), len(new))
    first = next((index for index in range(most) if old[index].text != new[index].text), most)
    last = next((index for index in range(most - first) if old[-1 - index].text != new[-1 - index].text), most - first)
    return old[first : len(old) - last], new[first : len(new) - last]


def read_entries(log: Log, source: Source, wanted: Iterable[Block]) -> tuple[list[Entry], list[Block], list[ReadFault]]:
    entries: list[Entry] = []
    broken: list[Block] = []
    faults: list[ReadFault] = []
    for block in wanted:
        parsed = parse(source, block)
        if parsed.faults:
            broken.append(block)
            faults += parsed.faults
            continue
        for node in parsed.items:
            entries.append(Entry(log, node, source.text[source.text.rfind("\n", 0, node.start) + 1 : node.end]))
    return entries, broken, faults


def _is_inside(entry: Entry, broken: Sequence[Block]) -> bool:
    marks = [entry.link, *(key.text or "" for key in entry.keys)]
    return any(all(mark in block.text for mark in marks) for block in broken)


def _lines(entry: Entry) -> str:
    """An entry's text without blank lines and comments, which may change freely."""
    lines = (line.rstrip() for line in entry.text.split("\n"))
    return "\n".join(line for line in lines if line and not line.lstrip().startswith("#"))


def _keys_and_number(entry: Entry) -> object:
    """What stays of an entry when the repository is renamed, in its link and in its description."""
    return entry.log.is_link(entry.link) and (entry.link.rpartition("/")[2], *(key.text for key in entry.keys))


def _take_pairs(removed: list[Entry], added: list[Entry], feature: Callable[[Entry], object]) -> list[Pair]:
    """Takes the entries that share a feature out of both lists."""
    waiting = defaultdict(list)
    for entry in removed:
        waiting[feature(entry)].append(entry)
    pairs = [(waiting[mark].pop(0), entry) for entry in added if (mark := feature(entry)) and waiting[mark]]
    taken = {id(entry) for pair in pairs for entry in pair}
    for entries in (removed, added):
        entries[:] = [entry for entry in entries if id(entry) not in taken]
    return pairs


def _out_of_order(old: list[Block], new: list[Block], gone: list[Block], written: list[Block]) -> list[Block]:
    """One block that has changed places, if any has."""
    unlike = {block.text for block in (*gone, *written)}
    was, now = ([block for block in side if block.text not in unlike] for side in (old, new))
    was, now = _without_common_ends(was, now)
    if not now:
        return []
    return [now[-1] if now[-1].text == was[0].text else now[0]]


def _last_old(source: Source, added: Sequence[Entry], broken: Sequence[Block]) -> int:
    starts = [entry.node.start for entry in added] + [block.start for block in broken]
    for block in reversed(blocks(source)):
        if block.text.startswith("-") and not any(block.start <= start <= block.end for start in starts):
            return block.start
    return -1
