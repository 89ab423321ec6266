"""Differences as the lines of a diff: one on each line, or packed where there are many."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from checker.core.facts import Point
from checker.core.secrets import redact
from checker.core.source import Span
from checker.project.difference.by_key import by_item, by_key
from checker.project.difference.facts import Delta, Difference, Group
from checker.project.difference.wording import Folded, folded, is_command
from checker.reports.explain.page import aligned, wrapped
from checker.reports.explain.parts import cut, which_points

MOST_NUMBERS = 16  # that are listed; more become a range
_WIDTH = 116
_LONGEST_CHANGED = 160  # of each side of a value that changes, which is cut to the part that differs
_LONGEST_ADDED = 900
_SHORT_COMMAND = 8  # words
_CONTEXT = 2  # words


class Edit(NamedTuple):
    mark: str  # +, - or ~
    text: str
    note: str = ""
    rank: int = 0  # packed edits share a line only with those of their rank, and a lower rank goes first


class Passage(NamedTuple):
    """Edits under a line that says which points have them."""

    title: str
    edits: tuple[Edit, ...]
    is_whole: bool = False  # it lists all that a point runs


def changes_in(groups: Sequence[Group]) -> list[Folded]:
    """JSON objects are compared by key. Numbers that vary by point share an entry, and other values get one each."""
    keyed = tuple(Group(group.points, tuple(_narrowed(group.deltas))) for group in groups)
    changes = folded(Difference("", "changed", Span(""), groups=keyed), shared=None)
    return [part for change in changes for part in _by_value(change, keyed)]


def _narrowed(deltas: Sequence[Delta]) -> Iterator[Delta]:
    for delta in deltas:
        for part in by_key(_shortened(delta)):
            yield from by_item(part)


def _shortened(delta: Delta) -> Delta:
    """A changed command, cut to its program and the words around those that differ."""
    if delta.part != "setup" or not (delta.before and delta.after and delta.after.startswith(delta.name)):
        return delta
    old, new = redact(delta.before).split(), redact(delta.after).split()
    blocks = [block for block in SequenceMatcher(None, old, new).get_opcodes() if block[0] != "equal"]
    if not blocks or len(new) <= _SHORT_COMMAND:
        return delta
    start, tail = max(blocks[0][1] - _CONTEXT, 1), max(len(old) - blocks[-1][2] - _CONTEXT, 0)
    gap, end = " ... " if start > 1 else " ", " ..." if tail else ""
    before, after = (words[0] + gap + " ".join(words[start : len(words) - tail]) + end for words in (old, new))
    return delta._replace(before=before, after=after)


def _by_value(change: Folded, groups: Sequence[Group]) -> Iterator[Folded]:
    if len(change.values) == 1 or all(re.fullmatch(r"[\d.]*", text or "") for pair in change.values for text in pair):
        yield change
        return
    for pair in change.values:
        wanted = (*change.first[:3], *pair)
        having = (group for group in groups if any(delta[:5] == wanted for delta in group.deltas))
        yield change._replace(values=(pair,), points=tuple(point for group in having for point in group.points))


def edit_of(change: Folded, among: Sequence[Point], with_doubt: bool = True) -> Edit:
    """`among` are the points that the change could have reached."""
    is_one_sided = None in change.values[0]
    before, after = change.sides(_LONGEST_ADDED if is_one_sided else _LONGEST_CHANGED, MOST_NUMBERS)
    label = "" if is_command(change) else f"{change.label} "
    notes = [change.where, which_points(change.points, among)]
    if with_doubt:
        notes.append("shared library or runner" if change.first.shared else "" if change.certain else "may not matter")
    note = "; ".join(filter(None, notes))
    rank = 1 if change.first.role else 2
    if change.first.part == "script":
        return Edit("~", f"{change.label} " + (f"replaces {before}" if before else "is edited"), note, rank)
    if after is None:
        return Edit("-", f"{label}{before}".rstrip(), note, rank)
    if before is None:
        return Edit("+", f"{label}{after}".rstrip(), note, rank)
    return Edit("~", f"{label}{before or '(no value)'} -> {after or '(no value)'}", note, rank)


def diff_lines(passages: Sequence[Passage], packed: bool) -> list[str]:
    lines: list[str] = []
    for passage in passages:
        if passage.title:
            lines += (f"@@ {line} @@" for line in wrapped(cut(passage.title, _LONGEST_ADDED), _WIDTH - len("@@  @@")))
        edits = [edit._replace(text=cut(edit.text, 2 * _LONGEST_ADDED)) for edit in passage.edits]
        lines += _packed(edits) if packed or passage.is_whole else _spread(edits)
    return lines


def _spread(edits: Sequence[Edit]) -> list[str]:
    rows = []
    for edit in edits:
        *leading, last = _wrapped(edit.text, f"{edit.mark} ")
        rows += [*((line, "") for line in leading), (last, f"({edit.note})" if edit.note else "")]
    return aligned(rows, widest=70)


def _packed(edits: Sequence[Edit]) -> list[str]:
    """Edits with the same mark and note share lines, and the note goes first."""
    alike = defaultdict(list)
    for edit in edits:
        alike[edit.rank, edit.note, edit.mark].append(edit.text)
    lines: list[str] = []
    notes = [note for _, note, _ in alike]
    for rank, note, mark in sorted(alike, key=lambda kind: (kind[0], notes.index(kind[1]))):
        first, *rest = alike[rank, note, mark]
        lines += _wrapped(first, f"{mark} ({note}) " if note else f"{mark} ")
        for text in rest:
            if len(lines[-1]) + len(text) + 2 <= _WIDTH:
                lines[-1] += f"; {text}"
            else:
                lines += _wrapped(text, f"{mark}   " if note else f"{mark} ")
    return lines


def _wrapped(text: str, start: str) -> list[str]:
    return wrapped(text, _WIDTH, start, f"{start[0]}     ") or [start]
