"""Runs rules, and makes one finding of the faults at each faulty place."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from checker.checks import diagnostic
from checker.checks.findings import SEVERITIES, Fault, Finding, milder
from checker.checks.kinds import check_change, check_side, params_of
from checker.checks.patterns.conditions import compiled_when, holds
from checker.config.policy import FOLDER
from checker.config.rules import Rule
from checker.core.facts import Launch, ReadFault, Skipped
from checker.core.progress import tracked
from checker.core.structs import Struct
from checker.project.accounting import unread_starts, without_catalog
from checker.project.change import Change
from checker.project.snapshot import Snapshot
from checker.readers.endings import is_document

_MOST_RELATED = 12


class Verdict(Struct):
    findings: list[Finding]
    skipped: list[Skipped]


def judge_side(rules: Sequence[Rule], side: Snapshot) -> Verdict:
    verdict = Verdict([], [*side.skipped(), *unread_starts(side), *without_catalog(side)])
    for rule in tracked(rules, "running rules"):
        _collect(rule, check_side(rule, side), side, verdict)
    return verdict


def judge_change(rules: Iterable[Rule], change: Change) -> Verdict:
    verdict = Verdict([], [])
    for rule in rules:
        _collect(rule, check_change(rule, change), change.head, verdict)
    return verdict


def judge_read_faults(rules: Iterable[Rule], faults: Sequence[ReadFault], side: Snapshot) -> list[Finding]:
    """Findings for faults in the policy's own use, which are known only after the other rules have run."""
    verdict = Verdict([], [])
    for rule in rules:
        if rule.kind_name == "diagnostic":
            _collect(rule, diagnostic.with_code(params_of(rule), ((fault, None) for fault in faults)), side, verdict)
    return verdict.findings


def _collect(rule: Rule, results: Iterable[Fault | Skipped], side: Snapshot, verdict: Verdict) -> None:
    if rule.file.when and not rule.is_shipped:
        compiled_when(rule, side.policy.tree)  # a wrong pattern is refused even where nothing is found
    groups = defaultdict(list)
    for result in results:
        if isinstance(result, Skipped):
            if _is_reported(rule, result.path, side):
                verdict.skipped.append(result)
        elif _is_reported(rule, result.span.path, side):
            for fault in _narrowed(rule, result, side):
                is_shown = is_document(fault.span.path) and (
                    isinstance(fault.about, Launch) or rule.kind_name == "diagnostic"
                )
                cap = milder("warning", fault.cap) if is_shown else fault.cap
                groups[fault.span, fault.subject].append(fault._replace(cap=cap))
    verdict.findings.extend(merge(rule, faults) for faults in groups.values())


def _is_reported(rule: Rule, path: str, side: Snapshot) -> bool:
    return rule.covers(path) and (path.startswith(FOLDER) or side.is_checked(path))


def _narrowed(rule: Rule, fault: Fault, side: Snapshot) -> Iterator[Fault]:
    if not rule.file.when:
        yield fault
        return
    answer = holds(rule, fault, side)
    if answer is not False:
        yield fault if answer else fault._replace(cap=milder("warning", fault.cap))


def merge(rule: Rule, faults: Sequence[Fault]) -> Finding:
    """Makes one finding of several faults, with the message and place of the most severe."""
    lead = min(faults, key=lambda fault: (SEVERITIES.index(milder(rule.severity, fault.cap)), not fault.fatal))
    related = {place.span: place for fault in (*reversed(faults), lead) for place in fault.related}
    order = dict.fromkeys(place.span for fault in (lead, *faults) for place in fault.related)
    configs = {key for fault in faults for key in fault.configs} | {
        config.key for fault in faults if (config := fault.config)
    }
    return Finding(
        rule=rule,
        severity=milder(rule.severity, lead.cap),
        message=rule.message(lead.values),
        span=lead.span,
        subject=lead.subject,
        related=tuple(related[span] for span in order)[: max(_MOST_RELATED, len(lead.related))],
        configs=tuple(sorted(configs)),
        detail=lead.detail,
        faults=tuple(faults),
        reason=lead.waiver if all(fault.waiver for fault in faults) else None,
    )
