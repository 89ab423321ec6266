"""Runs rules, and makes one finding of the hits at each faulty place."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from checker.change import Change
from checker.facts import Problem, Skipped
from checker.findings import SEVERITIES, Finding, Hit, milder
from checker.kinds import diagnostic
from checker.policy import FOLDER
from checker.rules import Rule
from checker.snapshot import Snapshot
from checker.structs import Struct

_MOST_RELATED = 12


class Verdict(Struct):
    findings: list[Finding]
    skipped: list[Skipped]


def judge_side(rules: Iterable[Rule], side: Snapshot) -> Verdict:
    verdict = Verdict([], list(side.skipped()))
    for rule in rules:
        if hasattr(rule.kind, "check"):
            _collect(rule, rule.kind.check(rule, rule.params, side), side, verdict)
    return verdict


def judge_change(rules: Iterable[Rule], change: Change) -> Verdict:
    verdict = Verdict([], [])
    for rule in rules:
        if hasattr(rule.kind, "check_change"):
            _collect(rule, rule.kind.check_change(rule, rule.params, change), change.head, verdict)
    return verdict


def judge_problems(rules: Iterable[Rule], problems: Sequence[Problem], side: Snapshot) -> list[Finding]:
    """Findings for faults in the policy's own use, which are known only after the other rules have run."""
    verdict = Verdict([], [])
    for rule in rules:
        if rule.kind is diagnostic:
            _collect(rule, diagnostic.hits(rule.params, ((problem, None) for problem in problems)), side, verdict)
    return verdict.findings


def _collect(rule: Rule, results: Iterable[Hit | Skipped], side: Snapshot, verdict: Verdict) -> None:
    groups = defaultdict(list)
    for result in results:
        if isinstance(result, Skipped):
            if _is_reported(rule, result.path, side):
                verdict.skipped.append(result)
        elif _is_reported(rule, result.span.path, side):
            for hit in _narrowed(rule, result, side):
                groups[hit.span, hit.subject].append(hit)
    verdict.findings.extend(merge(rule, hits) for hits in groups.values())


def _is_reported(rule: Rule, path: str, side: Snapshot) -> bool:
    return rule.covers(path) and (path.startswith(FOLDER) or not side.is_excluded(path))


def _narrowed(rule: Rule, hit: Hit, side: Snapshot) -> Iterator[Hit]:
    if not rule.file.when:
        yield hit
        return
    from checker.conditions import holds

    answer = holds(rule, hit, side)
    if answer is not False:
        yield hit if answer else hit._replace(cap=milder("warning", hit.cap))


def merge(rule: Rule, hits: Sequence[Hit]) -> Finding:
    """The most severe hit speaks for all of them."""
    lead = min(hits, key=lambda hit: (SEVERITIES.index(milder(rule.severity, hit.cap)), not hit.fatal))
    related = {place.span: place for hit in (*reversed(hits), lead) for place in hit.related}
    order = dict.fromkeys(place.span for hit in (lead, *hits) for place in hit.related)
    configs = {key for hit in hits for key in hit.configs} | {config.key for hit in hits if (config := hit.config)}
    return Finding(
        rule=rule,
        severity=milder(rule.severity, lead.cap),
        message=rule.message(lead.values),
        span=lead.span,
        subject=lead.subject,
        related=tuple(related[span] for span in order)[: max(_MOST_RELATED, len(lead.related))],
        configs=tuple(sorted(configs)),
        fix=lead.fix if all(hit.fix == lead.fix for hit in hits) else (),
        detail=lead.detail,
        hits=tuple(hits),
        reason=lead.waiver if all(hit.waiver for hit in hits) else None,
    )
