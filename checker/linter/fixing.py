"""Applies the fixes that findings offer, keeping only those that a second check bears out."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from checker.checks.findings import Finding, Report
from checker.checks.kinds import kind_of
from checker.config.rules import Rule
from checker.core.source import Edit
from checker.core.structs import Struct
from checker.core.wording import count
from checker.linter.run import check_change, check_tree
from checker.repo.writing import edited, write_all

_MOST_ROUNDS = 5


class Fixes(Struct):
    files: dict[str, bytes]
    number: int
    report: Report  # of the files as fixed


def safe_fixes(
    report: Report, narrow: Callable[[Report], Report] = lambda report: report, rules: Sequence[Rule] | None = None
) -> Fixes:
    """Goes on until nothing more can be fixed, so that a second run changes nothing. `rules` made the report."""
    fixes = Fixes({}, 0, report)
    refused: set[str] = set()
    for _ in range(_MOST_ROUNDS):
        before = fixes.report
        fixable = (found for found in before.findings if found.fix and found.fix[0].span.path not in refused)
        chosen, edits = _apart(fixable)
        if not chosen:
            break
        files = edited(before.side.tree, edits)
        after = narrow(
            check_change(before.change.over(files), rules)
            if before.change
            else check_tree(before.side.over(files), rules)
        )
        if harmed := _harmed(before, after, chosen) & files.keys():
            refused |= harmed
        else:
            fixes = Fixes(fixes.files | files, fixes.number + len(chosen), after)
    return fixes


def _apart(findings: Iterable[Finding]) -> tuple[list[Finding], list[Edit]]:
    """Those whose edits do not overlap an earlier one's, and their edits. The rest wait for the next round."""
    chosen: list[Finding] = []
    taken: list[Edit] = []  # sorted, so that an edit can clash only with its neighbours
    fits: dict[int, bool] = {}  # by identity, since the findings on each line of one fix share its edits
    for finding in findings:
        if id(finding.fix) not in fits:
            fits[id(finding.fix)] = _take(finding.fix, taken)
        if fits[id(finding.fix)]:
            chosen.append(finding)
    return chosen, taken


def _take(fix: Sequence[Edit], taken: list[Edit]) -> bool:
    """Adds a fix's edits to those taken, unless one clashes with them."""
    places = ((edit, bisect_left(taken, edit)) for edit in fix)
    if any(_clash(edit, other) for edit, at in places for other in taken[max(at - 1, 0) : at + 2]):
        return False
    for edit in fix:
        at = bisect_left(taken, edit)
        if taken[at : at + 1] != [edit]:
            taken.insert(at, edit)
    return True


def _clash(edit: Edit, other: Edit) -> bool:
    """Edits that touch clash too, since one may insert text where the other starts."""
    own, others = edit.span, other.span
    return edit != other and own.path == others.path and own.start <= others.end and others.start <= own.end


def _harmed(before: Report, after: Report, chosen: list[Finding]) -> set[str]:
    """Files in which a fix did not remove its finding, or brought a new error."""

    def tally(findings: Iterable[Finding]) -> Counter[tuple[str, str, str]]:
        return Counter((finding.span.path, finding.rule.id, finding.subject) for finding in findings)

    # A fix changes the launch, and so may rightly call for a changelog entry.
    of_files = [finding for finding in after.findings if not kind_of(finding.rule).on_change]
    extra = tally(of_files) - (tally(before.findings) - tally(chosen))
    errors = tally(finding for finding in of_files if finding.severity == "error")
    fixed = tally(chosen)
    return {key[0] for key in extra if key in errors or key in fixed}


def write(root: Path, fixes: Fixes) -> str:
    write_all(root, fixes.files)
    if not fixes.files:
        return "Nothing has a safe fix."
    return f"Fixed {count(fixes.number, 'finding')} in {count(len(fixes.files), 'file')}."
