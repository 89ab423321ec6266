"""The report for a terminal."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import click

from checker.checks.findings import SEVERITIES, Finding, Report
from checker.core.facts import Skipped
from checker.core.hiding import hidden_line
from checker.core.source import Place
from checker.core.wording import count, listing
from checker.project.snapshot import Snapshot
from checker.reports import statistics
from checker.reports.escape import plain

_COLOURS = {"error": "red", "warning": "yellow", "notice": "cyan"}
_LINE_WIDTH = 140
_MOST_RELATED = 4
_MOST_LINES = 200  # of a folded report
_MOST_FILES = 5  # for one message of a folded report


def render(report: Report, fold: bool = True) -> str:
    """Errors come first. A whole-tree report ends with counts by rule and, with `fold`, leaves a long tail to those."""
    by_message = defaultdict(list)
    for finding in report.findings:
        by_message[finding.severity, finding.rule.id, finding.message, finding.detail].append(finding)
    groups = sorted(by_message.values(), key=lambda group: (SEVERITIES.index(group[0].severity), group[0].rule.id))
    is_whole = report.change is None
    end = list(_not_checked(report.not_checked))
    if is_whole and len(report.findings) > 1:
        end += [*statistics.table(report.findings), ""]
    lines = _blocks(groups, report.side)
    if fold and is_whole and len(lines) + len(end) > _MOST_LINES:
        shown = _fitting(groups, report.side, _MOST_LINES - len(end))
        rest = count(len(report.findings) - sum(map(len, shown)), "more finding")
        lines = [*_blocks(shown, report.side), f"{rest}: `--select RULE` shows one rule's, and `--all` every one", ""]
    return "\n".join([*lines, *end, summary(report)])


def _blocks(groups: Sequence[Sequence[Finding]], side: Snapshot) -> list[str]:
    """A rule's remedy follows its last block."""
    lines: list[str] = []
    for group, following in zip(groups, [*groups[1:], None], strict=False):
        lines += block(group, side, remedy=following is None or following[0].rule is not group[0].rule)
        lines.append("")
    return lines


def _fitting(groups: Sequence[list[Finding]], side: Snapshot, room: int) -> list[list[Finding]]:
    """The groups that fit in some lines, each cut to its first files. Errors go first, and the rules take turns."""
    turns, ranked = Counter[str](), []
    for index, group in enumerate(groups):
        turns[group[0].rule.id] += 1
        ranked.append((SEVERITIES.index(group[0].severity), turns[group[0].rule.id], index))
    shown = {}
    for _, _, index in sorted(ranked):
        paths = list(dict.fromkeys(finding.span.path for finding in groups[index]))[:_MOST_FILES]
        cut = [finding for finding in groups[index] if finding.span.path in paths]
        room -= len(_blocks([cut], side))
        if room < 0:
            break
        shown[index] = cut
    return [shown[index] for index in sorted(shown)]


def styled(text: str, colour: str | None = None, bold: bool = True) -> str:
    return text if os.environ.get("NO_COLOR") or not (colour or bold) else click.style(text, fg=colour, bold=bold)


def _where(place: Place) -> str:
    return f"{plain(place.path)}:{place.line}:{place.column}"


def block(group: Sequence[Finding], side: Snapshot, remedy: bool = True) -> Iterator[str]:
    """Findings that say the same: the first in full, then the places of the rest."""
    first, place = group[0], side.place(group[0].span)
    colour = _COLOURS[first.severity]
    yield f"{styled(f'{first.severity}[{first.rule.id}]', colour)}: {plain(first.message)}"
    yield f"  --> {_where(place)}"
    if first.span.end > first.span.start and (source := side.tree.find(place.path)):
        yield from _excerpt(place._replace(text=hidden_line(source, place.line)), colour)
    for span, message in first.related[:_MOST_RELATED]:
        yield f"   = {_where(side.place(span))}: {plain(message)}"
    if len(first.related) > _MOST_RELATED:
        yield f"   = and {count(len(first.related) - _MOST_RELATED, 'more related place')}"
    yield from _repeats(group[1:], side)
    if configs := sorted({key for finding in group for key in finding.configs}):
        yield f"   = {'config' if len(configs) == 1 else 'configs'}: {plain(listing(configs))}"
    if remedy and first.rule.file.remedy:
        yield f"   = remedy: {plain(' '.join(first.rule.file.remedy.split()))}"
    if first.detail:
        yield ""
        yield from map(plain, first.detail.rstrip("\n").split("\n"))


def _repeats(findings: Sequence[Finding], side: Snapshot) -> Iterator[str]:
    lines = defaultdict(list)
    for finding in findings:
        lines[finding.span.path].append(str(side.place(finding.span).line))
    for path, numbers in lines.items():
        yield f"  --> {plain(path)}:{', '.join(numbers)}"


def _excerpt(place: Place, colour: str) -> Iterator[str]:
    start = place.column - 1
    end = place.end_column - 1 if place.end_line == place.line else len(place.text)
    first, last = max(start - 2 * _LINE_WIDTH, 0), start + 2 * _LINE_WIDTH  # more than can be shown of a long line
    before, marked, shown = (plain(place.text[first:stop].expandtabs(4)) for stop in (start, min(end, last), last))
    cut = max(len(before) - _LINE_WIDTH // 2, 0) if len(shown) > _LINE_WIDTH else 0
    shown = shown[cut : cut + _LINE_WIDTH] + ("..." if len(shown) > cut + _LINE_WIDTH else "")
    indent, reach = _width(before[cut:]), min(_width(marked[cut:]), _width(shown))
    number = f"{place.line:>4}"
    yield f"{number} | {shown}"
    yield f"{' ' * len(number)} | {' ' * indent}{styled('^' * max(reach - indent, 1), colour)}"


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in text)


def _not_checked(skipped: Sequence[Skipped]) -> Iterator[str]:
    """One line for each cause. Reasons that differ only in the names and versions that they quote have one cause."""
    causes = defaultdict(list)
    for row in skipped:
        causes[re.sub(r"`[^`]*`|\b\d[\w.]*", "", row.reason)].append(row)
    for rows in sorted(causes.values(), key=len, reverse=True):
        reason = Counter(row.reason for row in rows).most_common(1)[0][0]
        paths = [row.path for row in rows if row.reason == reason]
        others = {row.path for row in rows if row.reason != reason}
        likewise = f" (and likewise, with other names, in {count(len(others), 'file')})" if others else ""
        yield f"{styled('not checked')}: {plain(listing(paths, 2))}: {plain(reason)}{likewise}"
    if causes:
        yield ""


def summary(report: Report) -> str:
    counts = [count(report.count(severity), severity) for severity in SEVERITIES]
    line = ", ".join([*counts, f"{len(report.waived)} waived", f"{len(report.not_checked)} not checked"])
    if report.baselined:
        line += f", {len(report.baselined)} in the baseline"
    fixable = sum(bool(finding.fix) for finding in report.findings)
    advice = f"; `policy check --fix` mends {fixable}" if fixable else ""
    return styled(line, "red" if report.fails() else "green") + advice
