"""Finds the waivers that fit a finding, without trying each waiver on each finding."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from fnmatch import fnmatchcase
from itertools import accumulate

from checker.checks.findings import Finding
from checker.core.globs import matcher
from checker.core.source import Source, Span
from checker.linter.waivers.read import Waiver

_PLAIN_START = re.compile(r"/?((?:[\w.@+-]+(?:/|\Z))*)")  # the folders or the name before any wildcard


class InlineIndex:
    """The waivers in one file's comments, by the lines that they cover."""

    def __init__(self, source: Source, waivers: Iterable[Waiver]) -> None:
        self._source = source
        self._by_statement: dict[tuple[str, Span], list[Waiver]] = defaultdict(list)
        for waiver in waivers:
            if waiver.covers:
                self._by_statement[waiver.terms.rule, waiver.covers].append(waiver)
        self._statements: dict[tuple[str, int], list[Span]] = defaultdict(list)
        for rule, covers in self._by_statement:
            for line in range(source.position(covers.start)[0], source.position(covers.end - 1)[0] + 1):
                self._statements[rule, line].append(covers)

    def fitting(self, finding: Finding) -> list[Waiver]:
        """In the order in which they are written."""
        rule, source = finding.rule.id, self._source
        statements = {
            covers
            for span in finding.spans
            if span.path == source.path
            for covers in self._statements.get((rule, source.position(span.start)[0]), ())
            if span.starts_in(covers)
        }
        return _in_order(waiver for covers in statements for waiver in self._by_statement[rule, covers])


class ConfigIndex:
    """The waivers of the config, by a path or a config key that each finding which they fit must have."""

    def __init__(self, waivers: Iterable[Waiver]) -> None:
        self._by_name: dict[tuple[str, str], list[Waiver]] = defaultdict(list)
        for waiver in waivers:
            for name in _names_needed(waiver):
                self._by_name[waiver.terms.rule, name].append(waiver)

    def fitting(self, finding: Finding) -> list[Waiver]:
        """In the order in which they are written."""
        if not self._by_name:
            return []
        parts = finding.span.path.split("/")
        names = {"", *parts, *accumulate(parts, "{}/{}".format), *finding.configs[:1]}
        near = {waiver for name in names for waiver in self._by_name.get((finding.rule.id, name), ())}
        return _in_order(waiver for waiver in near if _fits(waiver, finding))


def _in_order(waivers: Iterable[Waiver]) -> list[Waiver]:
    return sorted(waivers, key=lambda waiver: waiver.span)


def _names_needed(waiver: Waiver) -> set[str]:
    """A finding that the waiver fits has one of these. The empty name stands for any finding."""
    terms = waiver.terms
    if terms.configs and not any(re.search(r"[*?\[]", pattern) for pattern in terms.configs):
        return set(terms.configs)
    return {_PLAIN_START.findall(pattern)[0].rstrip("/") for pattern in terms.paths} or {""}


def _fits(waiver: Waiver, finding: Finding) -> bool:
    terms = waiver.terms
    named = (any(fnmatchcase(key, pattern) for pattern in terms.configs) for key in finding.configs)
    return (
        (terms.contains or "") in finding.message
        and (not terms.paths or matcher(terms.paths)(finding.span.path))
        and (not terms.configs or (bool(finding.configs) and all(named)))
    )
