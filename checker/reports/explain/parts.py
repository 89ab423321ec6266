"""Sentences that several pages share."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from itertools import combinations
from typing import Any

from checker.checks.cookbook.verdict import Verdict, verdict_for
from checker.checks.findings import Finding
from checker.core.facts import Launch, Point, Skipped
from checker.core.secrets import redact
from checker.core.source import Span
from checker.core.wording import count, listing
from checker.engines.arguments import match
from checker.engines.catalog import Edition
from checker.engines.parsed import parsed
from checker.engines.records import Flag, Variable
from checker.project.difference.points import flat
from checker.project.snapshot import Snapshot
from checker.reports.json import reported

_STATES = {"deprecated": "is deprecated in", "ignored": "has no effect in", "removed": "stops startup in"}
_LONGEST_VALUE = 24  # of a field that is used to tell points apart
_LONGEST_MESSAGE = 400
_MOST_UNFOLDED = 2  # different messages of one rule


def where(side: Snapshot, span: Span) -> str:
    return f"{span.path}:{side.place(span).line}" if span.end else span.path


def cut(text: str, longest: int = _LONGEST_MESSAGE) -> str:
    text = redact(text)
    return text if len(text) <= longest else f"{text[:longest]}..."


def finding_lines(side: Snapshot, findings: Iterable[Finding]) -> list[str]:
    """A line for each message, with the places of the findings that share it."""
    places = defaultdict(list)
    for finding in findings:
        waived = f"; waived: {cut(finding.reason)}" if finding.reason else ""
        places[f"{finding.severity} `{finding.rule.id}`", cut(finding.message) + waived].append(
            f"`{where(side, finding.span)}`"
        )
    return [f"{rule} at {listing(at, 2)}: {message}" for (rule, message), at in places.items()]


def folded_finding_lines(side: Snapshot, findings: Iterable[Finding]) -> list[str]:
    """As `finding_lines`, but a rule's many warnings or notices share a line that names what they are about."""
    by_rule = defaultdict(list)
    for finding in findings:
        by_rule[finding.severity, finding.rule.id].append(finding)
    lines = []
    for (severity, rule), alike in by_rule.items():
        messages = list(dict.fromkeys(finding.message for finding in alike))
        if severity == "error" or len(messages) <= _MOST_UNFOLDED:
            lines += finding_lines(side, alike)
            continue
        quoted = [re.findall("`[^`]+`", cut(message)) for message in messages]
        names = (next((name for name in own if not all(name in other for other in quoted)), "") for own in quoted)
        about = listing(dict.fromkeys(filter(None, names)), 12)
        lines.append(
            f"{count(len(alike), severity)} `{rule}`{f' about {about}' if about else ''}. "
            f"The first is at `{where(side, alike[0].span)}`: {cut(messages[0])}"
        )
    return lines


def finding_data(side: Snapshot, findings: Iterable[Finding]) -> list[dict[str, Any]]:
    return [
        vars(reported(finding, side)) | ({"reason": finding.reason} if finding.reason else {}) for finding in findings
    ]


def skipped_lines(skipped: Iterable[Skipped], keys: Container[str] = ()) -> list[str]:
    """A line for each cause. Reasons that differ only in which of `keys` they name are one cause."""
    causes = defaultdict(list)
    for gap in dict.fromkeys(skipped):
        key = next((name for name in re.findall("`([^`]+)`", gap.reason) if name in keys), None)
        causes[gap.reason.replace(f"`{key}`", "each") if key else gap.reason].append((key or gap.path, gap))
    lines = []
    for cause, members in causes.items():
        named = dict.fromkeys(f"`{name}`" for name, _ in members)
        first = members[0][1]
        lines.append(f"{listing(named, 2)}: {cut(cause)}" if len(named) > 1 else f"`{first.path}`: {cut(first.reason)}")
    return lines


def fields_of(point: Point) -> dict[str, str]:
    return {name: text for name, text in flat(point.fields) if len(text) <= _LONGEST_VALUE}


def which_points(some: Sequence[Point], among: Sequence[Point]) -> str:
    """The fewest fields that pick some points out of others; empty when they are all of them."""
    chosen = set(map(id, some))
    ours, others = (
        [fields_of(point) for point in some],
        [fields_of(point) for point in among if id(point) not in chosen],
    )
    if not others or not ours:
        return ""
    values = {name: list(dict.fromkeys(fields.get(name) for fields in ours)) for name in ours[0]}
    names = [
        name
        for name, found in values.items()
        if None not in found and any(fields.get(name) not in found for fields in others)
    ]
    names.sort(key=lambda name: len(values[name]))
    for picked in (*combinations(names, 1), *combinations(names[:12], 2)):
        if not any(all(fields.get(name) in values[name] for name in picked) for fields in others):
            texts = [_condition(name, values[name], others) for name in picked]
            if all(texts):
                return " ".join(texts)
    return f"{len(ours)} of {len(ours) + len(others)} points"


def _condition(name: str, values: Sequence[str | None], others: Sequence[Mapping[str, str]]) -> str:
    if len(values) <= 3:
        return f"{name}={','.join(map(str, values))}"
    if not all(str(value).isdecimal() for value in values):
        return ""
    numbers = sorted(int(str(value)) for value in values)
    rest = (int(text) for fields in others if (text := fields.get(name, "")).isdecimal() and text not in values)
    return "" if any(numbers[0] < number < numbers[-1] for number in rest) else f"{name}={numbers[0]}..{numbers[-1]}"


def edition_of(side: Snapshot, launch: Launch) -> Edition | None:
    """The release that a launch's image is, if it is exactly one."""
    window = parsed(launch, side.policy.tree).window
    return window.editions[0] if window and window.exact else None


def release_name(side: Snapshot, launch: Launch) -> str:
    server = parsed(launch, side.policy.tree)
    window = server.window
    if window is None:
        return f"{launch.engine}, which has no catalog of releases"
    if window.exact:
        return str(window.editions[0])
    if server.release.exact:
        return f"{window.catalog.title} {server.release.version}, which is not in the catalog"
    if window.editions and not window.unknown:
        return f"a build near {window.editions[0]}"
    return f"an unknown {window.catalog.title} release"


def standing(side: Snapshot, launch: Launch, name: str) -> tuple[bool, str] | None:
    """Whether the pinned release takes a flag or variable as meant, and the words for it. None if it is not known."""
    edition = edition_of(side, launch)
    if edition is None:
        return None
    record: Flag | Variable | None
    if name.startswith("-"):
        matched = match(edition, launch.entry, name)
        record = edition.flag(matched.name) if matched.name else None
        if record is None:
            strict = not launch.entry.startswith("dynamo")
            return (False, f"is {'ambiguous' if matched.candidates else 'not a flag'} in {edition}") if strict else None
    else:
        record = edition.variable(name)
        if (old := edition.catalog.overlay.old_prefix) and name.startswith(old) and record is None:
            return False, f"has the old prefix `{old}` in {edition}"
        if record is None or not (record.read or record.status):
            return (False, f"is not read by {edition}") if name.startswith(edition.catalog.prefixes) else None
    if record.status:
        return False, f"{_STATES[record.status]} {edition}"
    return True, f"is {'accepted' if name.startswith('-') else 'read'} by {edition}"


def major_differences(verdict: Verdict) -> list[str]:
    def setting(flag: str, value: str) -> str:
        return f"`{flag}`" if value == "true" else f"`{flag} {value}`"

    def there(value: str | None) -> str:
        return "not set there" if value is None else f"there `{value}`"

    return [f"{setting(major.flag, major.recipe)} ({there(major.reference)})" for major in verdict.major]


def cookbook_line(side: Snapshot, launches: Sequence[Launch]) -> str:
    """How the launches compare with the cookbook. It is empty when no comparison is due or possible."""
    verdicts = [verdict for launch in launches if (verdict := verdict_for(side, launch)).scope == "launch"]
    tally = Counter(verdict.verdict for verdict in verdicts)
    if differences := list(dict.fromkeys(text for verdict in verdicts for text in major_differences(verdict))):
        extent = "" if tally["diverges"] == len(verdicts) else f" in {tally['diverges']} of {len(verdicts)} launches"
        return f"differs{extent} by {listing(differences)}"
    reasons = [verdict.reason for verdict in verdicts if verdict.verdict != "match"]
    if tally["match"]:
        return "matches" + (f", but for {len(reasons)} of {len(verdicts)} launches: {reasons[0]}" if reasons else "")
    return cut(reasons[0]) if reasons else ""
