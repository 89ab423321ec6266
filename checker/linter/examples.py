"""Runs the examples that a rule's file holds."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from checker.checks.findings import Report
from checker.checks.kinds import params_of
from checker.config.loading import document
from checker.config.policy import FOLDER, Policy
from checker.config.rules import Example, Rule
from checker.core.errors import UsageError
from checker.core.source import Span
from checker.linter.run import check_change, check_tree
from checker.project.change import Change
from checker.project.snapshot import Snapshot
from checker.repo.tree import MemoryTree, Tree

# An example is judged by the rule as written, so the repository's config, with its waivers, stays out.
_SUPPORT = tuple(FOLDER + name for name in ("rules/", "profiles/", "schemas/", "engines/", "vocabulary.yaml"))
_OF_WAIVERS = "policy/"


class Failure(NamedTuple):
    span: Span  # in the rule's file
    message: str


def support_files(tree: Tree) -> dict[str, str]:
    """What a repository's own rules may depend on."""
    return {path: source.text for path in tree.paths if path.startswith(_SUPPORT) and (source := tree.find(path))}


def run_example(rule: Rule, example: Example, support: dict[str, str]) -> Report:
    files = support | example.files
    tree = MemoryTree({**files, **(example.change or {})})
    head = Snapshot(tree, Policy(tree))
    own = head.rules[rule.id]
    # A waiver is known to be unused only once the rule that it names has run.
    others = [
        other for other in head.rules.values() if other.enabled and other is not own and rule.id.startswith(_OF_WAIVERS)
    ]
    if example.change is None:
        return check_tree(head, [own, *others])
    base = Snapshot(MemoryTree(files), head.policy)
    messages = [example.message] if example.message else []
    return check_change(Change(base, head, merged=example.merged, messages=messages), [own, *others])


def failures(rule: Rule, support: dict[str, str]) -> Iterator[Failure]:
    """Raises UsageError for a rule whose check is not valid."""
    params_of(rule)
    examples = rule.examples
    if not examples.failing:
        yield Failure(Span(rule.source.path), "it has no failing example, so nothing shows that it can fire")
    for group, listed in (("failing", examples.failing), ("passing", examples.passing)):
        written = root.get("examples", group) if (root := document(rule.source)) else None
        for number, (example, node) in enumerate(zip(listed, written.items if written else (), strict=True), 1):
            try:
                fault = _fault(rule, run_example(rule, example, support), group == "failing")
            except UsageError as error:
                if str(error).startswith(rule.source.path):
                    raise
                fault = f"cannot be checked: {error}"
            if fault:
                yield Failure(node.span, f"{group} example {number} {fault}")


def _fault(rule: Rule, report: Report, should_fire: bool) -> str | None:
    found = [finding for finding in report.findings if finding.rule.id == rule.id]
    if should_fire and not found:
        unread = "".join(f"; {skipped.path} was not checked: {skipped.reason}" for skipped in report.not_checked[:1])
        return f"gives no finding{unread}"
    if found and not should_fire:
        place = report.side.place(found[0].span)
        return f"gives a finding at {place.path}:{place.line}: {found[0].message}"
    unfilled = (part for finding in found for part in _placeholders(rule) if part in finding.message)
    return next((f"leaves `{part}` in the message, which the kind does not fill" for part in unfilled), None)


def _placeholders(rule: Rule) -> list[str]:
    return re.findall(r"\{[\w.-]+\}", rule.file.message)
