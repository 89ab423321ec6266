"""Reports a change that carries certain words: in an added line, a commit message or its pull request."""

from __future__ import annotations

import re
from collections.abc import Iterator

from checker.checks.findings import Fault
from checker.config.loading import Model, check_expression
from checker.config.rules import Rule
from checker.core.globs import matcher
from checker.core.source import Span
from checker.project.change import Change

_REVERT = r"(?i)\brevert(?:s|ed|ing)?\b"
_NOT_THE_AUTHORS = r"(?ms)<!--.*?-->|^```.*?^```|^[ \t]*(?:>|[-*] \[ \])[^\n]*"


class Params(Model):
    """Reports a change that carries a mark. Fills `{found}` and `{where}`. A revert may quote the mark."""

    text: tuple[str, ...]
    """Regular expressions for added lines, commit messages, and a pull request's title and body."""
    labels: tuple[str, ...] = ()
    """Regular expressions for a pull request's labels."""
    skip_lines_in: tuple[str, ...] = ()
    """Files whose added lines do not count. Patterns are written as in .gitignore."""
    mentions: tuple[str, ...] = ()
    """For speed: look only at texts that hold one of these, in any case."""

    def model_post_init(self, context: object, /) -> None:
        for pattern in (*self.text, *self.labels):
            check_expression(pattern)


def check_change(rule: Rule, params: Params, change: Change) -> Iterator[Fault]:
    paths = [path for path in sorted(change.changed) if rule.covers(path) and not change.head.is_excluded(path)]
    for path in paths:
        yield from _in_added_lines(params, change, path)
    # A message has no place in a file, so its finding goes to the first file that it is about.
    whole = Span(next(iter(paths or sorted(change.changed | change.removed)), "."))
    for where, found in _in_descriptions(params, change):
        yield Fault(whole, f"{where} {found}", {"found": found, "where": where})


def _may_hold(params: Params, text: str) -> bool:
    lower = text.lower()
    return not params.mentions or any(word.lower() in lower for word in params.mentions)


def _mark(params: Params, text: str) -> tuple[str, int] | None:
    """The first mark, and its offset in its line."""
    if not _may_hold(params, text):
        return None
    marks = (re.search(pattern, line) for line in text.split("\n") for pattern in params.text)
    for mark in filter(None, marks):
        group = "at" if mark.groupdict().get("at") else 0
        if not re.search(_REVERT, mark.string[: mark.start(group)]):
            return mark[group], mark.start(group)
    return None


def _in_added_lines(params: Params, change: Change, path: str) -> Iterator[Fault]:
    source = change.head.tree.glance(path)
    if source is None or not _may_hold(params, source.text):
        return
    before = change.base.tree.glance(change.old_path(path))
    old = {line.strip() for line in before.text.split("\n")} if before else set()
    for start, line in zip(source.line_starts, source.text.split("\n"), strict=True):
        if line.strip() not in old and (found := _mark(params, line)) and not matcher(params.skip_lines_in)(path):
            span = source.span(start + found[1], start + found[1] + len(found[0]))
            yield Fault(span, found[0], {"found": found[0], "where": "this added line"})


def _is_revert(subject: str) -> bool:
    """Whether a commit's subject is that of a revert. The revert of a revert is not one: it brings the change back."""
    nested = re.match(r'(?:Revert ")+', subject)
    return nested[0].count("Revert") % 2 == 1 if nested else bool(re.match(r"(?i)\W*(?:\w+:\s*)?revert", subject))


def _in_descriptions(params: Params, change: Change) -> Iterator[tuple[str, str]]:
    subjects = [message.strip().partition("\n")[0] for message in change.messages]
    for subject, message in zip(subjects, change.messages, strict=True):
        found = None if _is_revert(subject) else _mark(params, message.replace('Revert "', '"'))
        if found and not any(other.startswith(f'Revert "{subject}"') for other in subjects):
            yield f"the message of the commit `{subject[:60]}`", found[0]
    if request := change.pull_request:
        parts = {"title": request.title, "body": re.sub(_NOT_THE_AUTHORS, "", request.body)}
        for part, text in () if _is_revert(request.title) else parts.items():
            if found := _mark(params, text):
                yield f"the pull request's {part}", found[0]
        for label in request.labels:
            if any(re.search(pattern, label) for pattern in params.labels):
                yield "a label of the pull request", label
