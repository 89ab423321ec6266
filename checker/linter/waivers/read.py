"""Waivers as they are written: in a comment beside the finding, or in the config."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from datetime import date
from functools import cache

from checker.config.policy import Policy
from checker.config.settings import WaiverSettings
from checker.core.facts import ReadFault
from checker.core.source import Source, Span
from checker.core.structs import Struct
from checker.core.wording import WAIVER_MARK, did_you_mean
from checker.linter.waivers.release import is_condition

_FORM = "`# policy: allow RULE [until=YYYY-MM-DD] [while=ENGINE==VERSION] -- REASON`"
# Waiving these would hide that a waiver itself does not hold.
NEVER_WAIVED = ("policy/bad-waiver", "policy/expired-waiver", "policy/changed")


class Waiver(Struct):
    terms: WaiverSettings
    span: Span
    covers: Span | None = None  # the lines that a comment stands for


def config_waivers(policy: Policy, rules: Collection[str]) -> Iterator[Waiver | ReadFault]:
    written = policy.config_node("waivers")
    for terms, node in zip(policy.settings.waivers, written.items if written else (), strict=True):
        yield _checked(Waiver(terms, (node.get("rule") or node).span), rules)


def inline_waivers(source: Source, rules: Collection[str]) -> Iterator[Waiver | ReadFault]:
    if WAIVER_MARK not in source.text:
        return
    statements = _Statements(source)
    for found in re.finditer(rf"(?<!\S)#[ \t]*{WAIVER_MARK}(?!\S)([^\r\n]*)", source.text):
        number, column = source.position(found.start())
        before = source.line(number)[: column - 1]
        if _inside_quotes(before) or before.lstrip().startswith("#"):
            continue
        span = source.span(found.start(), found.end())
        head, reason = [*re.split(r"\s--(?!\S)", found[1], maxsplit=1), ""][:2]
        names = [word for word in head.replace(",", " ").split() if "=" not in word and not word.startswith("<")]
        options = dict(word.split("=", 1) for word in head.split() if "=" in word)
        if not reason.strip():
            yield _bad(span, head.strip(), f"this waiver gives no reason, so it waives nothing; write {_FORM}")
        elif not names:
            yield _bad(span, "rule", f"this waiver names no rule; write {_FORM}")
        elif unknown := sorted(options.keys() - {"until", "while"}):
            yield _bad(span, unknown[0], f"a waiver has no option `{unknown[0]}`; write {_FORM}")
        else:
            covers = statements.around(number) if before.strip() else statements.below(number)
            for name in names:
                terms = WaiverSettings(
                    rule=name, reason=reason.strip(), until=options.get("until"), while_=options.get("while")
                )
                yield _checked(Waiver(terms, span, covers), rules)


def _inside_quotes(before: str) -> bool:
    return bool(re.search("[\"']", re.sub(r"""\\.|"(?:\\.|[^"\\])*"|'[^']*'|(?<=\w)'(?=\w)""", "", before)))


class _Statements:
    """The statement that a comment is on or above: its continuation lines and the lines indented under it."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._lines = [line.rstrip("\r") for line in source.text.split("\n")]
        self._of_code = [at for at, line in enumerate(self._lines) if line.lstrip()[:1] not in ("#", "")]
        self._not_continued = [0, *(at for at, line in enumerate(self._lines, 1) if not line.endswith("\\"))]

    def below(self, number: int) -> Span:
        following = bisect_left(self._of_code, number)
        return self._from(self._of_code[following] if following < len(self._of_code) else len(self._lines) - 1)

    def around(self, number: int) -> Span:
        return self._from(self._not_continued[bisect_left(self._not_continued, number) - 1])

    @cache
    def _from(self, first: int) -> Span:
        lines, starts, end = self._lines, self._source.line_starts, first + 1
        depth = _indent(lines[first])
        while end < len(lines) and (
            lines[end - 1].endswith("\\") or not lines[end].strip() or _indent(lines[end]) > depth
        ):
            end += 1
        return self._source.span(starts[first], starts[end] if end < len(lines) else len(self._source.text))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _bad(span: Span, subject: str, message: str) -> ReadFault:
    return ReadFault("bad-waiver", span, subject, message)


def _checked(waiver: Waiver, rules: Collection[str]) -> Waiver | ReadFault:
    terms, span = waiver.terms, waiver.span
    if terms.rule not in rules:
        return _bad(span, terms.rule, f"there is no rule `{terms.rule}` to waive{did_you_mean(terms.rule, rules)}")
    if terms.rule in NEVER_WAIVED:
        return _bad(span, terms.rule, f"`{terms.rule}` cannot be waived")
    if not terms.reason.strip():
        return _bad(span, terms.rule, f"this waiver of `{terms.rule}` gives no reason, so it waives nothing")
    if terms.until is not None and not _is_date(terms.until):
        return _bad(span, terms.until, f"`until` is `{terms.until}`, which is not a date written YYYY-MM-DD")
    if terms.while_ is not None and not is_condition(terms.while_):
        wanted = "an image with its tag, or a requirement such as `sglang==0.5.12`"
        return _bad(span, terms.while_, f"`while` is `{terms.while_}`, which is not {wanted}")
    return waiver


def _is_date(text: str) -> bool:
    try:
        return date.fromisoformat(text).isoformat() == text
    except ValueError:
        return False
