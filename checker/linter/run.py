"""A whole check: rules, then waivers, then the comparison with the base."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial

from checker.checks.findings import SEVERITIES, Finding, Report
from checker.config.rules import Rule
from checker.core.facts import Skipped
from checker.linter.judge import Verdict, judge_change, judge_read_faults, judge_side
from checker.linter.lost_files import lost_files
from checker.linter.novelty import Comparison, base_for, compare
from checker.linter.policy_edits import policy_edits
from checker.linter.waivers.apply import Waivers
from checker.project.change import Change
from checker.project.missing_content import require_content, unread_files
from checker.project.snapshot import Snapshot


def check_tree(side: Snapshot, rules: Sequence[Rule] | None = None) -> Report:
    """`rules` replaces those that the policy has switched on."""
    rules = _enabled(side) if rules is None else rules
    verdict, waivers = judge_side(rules, side), Waivers(side, side.rules)
    findings = waivers.apply(map(Finding.with_fix, verdict.findings))
    findings += judge_read_faults(rules, [*waivers.faults(rules), *waivers.expired()], side)
    return _report(side, findings, [*verdict.skipped, *waivers.skipped])


def check_change(change: Change, rules: Sequence[Rule] | None = None) -> Report:
    head = change.head
    rules = _enabled(head) if rules is None else rules
    verdict, own = judge_side(rules, head), judge_change(rules, change)
    waivers = Waivers(head, head.rules)
    lost = judge_read_faults(rules, list(lost_files(change)), head)
    after, findings = waivers.apply(verdict.findings), waivers.apply([*map(Finding.with_fix, own.findings), *lost])
    of_waivers = judge_read_faults(rules, waivers.faults(rules), head)
    beside = {gap for gap in verdict.skipped if head.scope and gap.path in head.scope.context}

    # The base only has to tell which of these are old, so a rule that found nothing does not run there.
    finders = {finding.rule for finding in after}
    after += of_waivers
    due = rules if of_waivers or beside else [rule for rule in rules if rule in finders]
    old = _judge_base(base_for(change, after), head, due)
    require_content(change)
    live, waived = _compare(old.findings, after, change)
    if head.scope and any(finding.span.path in head.scope.libraries for finding in (*live.new, *waived.new)):
        return check_change(change.with_every_user(), rules)  # only then is it known which configs it belongs to
    findings += [
        *live.new,
        *waived.new,
        *judge_read_faults(rules, [*waivers.expired(), *policy_edits(change)], head),
    ]
    gaps = set(verdict.skipped) - beside.intersection(old.skipped)
    report = _report(head, findings, [*gaps, *own.skipped, *live.skipped, *waivers.skipped])
    return report._replace(change=change, find_fixed=partial(_fixed, change, rules, after), old=_sorted(live.old))


def _judge_base(base: Snapshot, head: Snapshot, rules: Sequence[Rule]) -> Verdict:
    if not rules:
        return Verdict([], [])
    verdict, waivers = judge_side(rules, base), Waivers(base, head.rules)
    findings = waivers.apply(verdict.findings)
    return verdict._replace(findings=findings + judge_read_faults(rules, waivers.faults(rules), base))


def _compare(before: list[Finding], after: list[Finding], change: Change) -> tuple[Comparison, Comparison]:
    """Compares the live findings, and the waived ones."""
    return compare(_live(before), _live(after), change), compare(_waived(before), _waived(after), change)


def _fixed(change: Change, rules: Sequence[Rule], after: list[Finding]) -> tuple[Finding, ...]:
    """The findings that the change removes. One that it waives is still there."""
    live, waived = _compare(_judge_base(change.base, change.head, rules).findings, after, change)
    hidden = {(finding.rule.id, finding.span.path, finding.subject) for finding in waived.new}
    return _sorted(
        old for old in live.fixed if (old.rule.id, change.new_path(old.span.path), old.subject) not in hidden
    )


def _enabled(side: Snapshot) -> list[Rule]:
    return [rule for rule in side.rules.values() if rule.enabled]


def _live(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.reason is None]


def _waived(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.reason is not None]


def _sorted(findings: Iterable[Finding]) -> tuple[Finding, ...]:
    return tuple(sorted(findings, key=lambda f: (SEVERITIES.index(f.severity), f.span, f.rule.id, f.subject)))


def _report(side: Snapshot, findings: list[Finding], skipped: Iterable[Skipped]) -> Report:
    findings = [finding for finding in findings if finding.span.path not in side.tree.missing]
    skipped = [*(gap for gap in skipped if gap.path not in side.tree.missing), *unread_files(side)]
    return Report(side, _sorted(_live(findings)), _sorted(_waived(findings)), tuple(sorted(set(skipped))))
