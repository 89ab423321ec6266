"""Tells the findings that a change brings from those that the base has too."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator

from checker.checks.findings import Fault, Finding, milder
from checker.core.facts import Skipped
from checker.core.file_names import FileNames
from checker.core.structs import Struct
from checker.linter.judge import merge
from checker.project.change import Change
from checker.project.snapshot import Snapshot
from checker.readers.registry import is_readable


class Comparison(Struct):
    new: list[Finding]
    old: list[Finding]
    fixed: list[Finding]
    skipped: list[Skipped]


def base_for(change: Change, findings: Iterable[Finding]) -> Snapshot:
    """The base without the Python files, which are slow to read, that can have no part in some findings."""
    base, places = change.base, {span.path for finding in findings for span in finding.spans}
    if not (places and base.scope and base.other):
        return base
    places |= set(map(change.old_path, places))
    launched = (facts for facts in change.head.files() if any(launch.files & places for launch in facts.launches))
    kept = places | base.scope.context | {change.old_path(facts.path) for facts in launched}
    names = FileNames(map(posixpath.basename, places))
    python = base.tree.to_search(path for path in base.paths if path.endswith(".py") and path not in kept)
    idle = {source.path for source in python if not names.held_by(source.text)}
    return base.narrowed(base.scope._replace(paths=base.scope.paths - idle), other=base.other) if idle else base


def compare(before: Iterable[Finding], after: Iterable[Finding], change: Change) -> Comparison:
    groups: dict[tuple[str, str, str], tuple[list[Finding], list[Finding]]] = defaultdict(lambda: ([], []))
    for finding in before:
        groups[finding.rule.id, change.new_path(finding.span.path), finding.subject][0].append(finding)
    for finding in after:
        groups[finding.rule.id, finding.span.path, finding.subject][1].append(finding)
    result = Comparison([], [], [], [])
    for earlier, later in groups.values():
        for old, new in _paired(earlier, later, change):
            if new is None:
                result.fixed.extend([old] if old else [])
            elif old is None:
                _add_unless_unreadable(new, change, result)
            elif returned := _returned(old, new):
                result.new.append(returned)
            else:
                result.old.append(new)
    return result


def _paired(
    earlier: list[Finding], later: list[Finding], change: Change
) -> Iterator[tuple[Finding | None, Finding | None]]:
    """Pairs old and new findings. Those with the same line go first, so that the added one is left to report."""
    by_line = defaultdict(list)
    for finding in sorted(earlier, key=lambda finding: finding.span, reverse=True):
        by_line[change.base.place(finding.span).text.strip()].append(finding)
    unpaired = []
    for finding in sorted(later, key=lambda finding: finding.span):
        if same := by_line.get(change.head.place(finding.span).text.strip()):
            yield same.pop(), finding
        else:
            unpaired.append(finding)
    left = sorted((old for group in by_line.values() for old in group), key=lambda old: old.span, reverse=True)
    for finding in unpaired:
        yield (left.pop() if left else None), finding
    for finding in left:
        yield finding, None


def _judged_under(fault: Fault) -> tuple[str | None, str | None]:
    return (fault.config.key if fault.config else None), fault.image


def _returned(old: Finding, new: Finding) -> Finding | None:
    """The part of an engine finding that is new: its configs that did not run it under that image before."""
    known = {_judged_under(fault) for fault in old.faults}
    faults = [fault for fault in new.faults if fault.image and _judged_under(fault) not in known]
    if not faults:
        return None
    finding = merge(
        new.rule, [fault if fault.fatal else fault._replace(cap=milder("warning", fault.cap)) for fault in faults]
    )
    return finding._replace(fix=new.with_fix().fix, reason=new.reason)


def _add_unless_unreadable(finding: Finding, change: Change, result: Comparison) -> None:
    """Counts a finding as new unless the base's file was unreadable, so that a repair is not blamed for it."""
    masters = (change.head.configs[key].span.path for key in finding.configs if key in change.head.configs)
    for path in dict.fromkeys((*(span.path for span in finding.spans), *masters)):
        old = change.old_path(path)
        was_read = path in change.changed and old in change.base.tree.kinds and is_readable(change.base.tree, old)
        if was_read and change.base.role(old) != "changelog" and change.base.facts(old).broken:
            result.skipped.append(Skipped(path, "it cannot be read at the base, so its findings were not compared"))
            result.old.append(finding)
            return
    result.new.append(finding.with_fix())
