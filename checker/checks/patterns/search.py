"""Runs a rule's patterns over the facts of one side."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cache, partial
from typing import Any

from checker.checks.findings import Fault
from checker.checks.patterns.commands import CommandFact, InstallFact, WriteFact
from checker.checks.patterns.facts import FACTS, TYPES, SettingFact, Sought
from checker.checks.patterns.params import Patterns
from checker.checks.patterns.patterns import Compiler, Match, Matcher
from checker.checks.patterns.values import HIDDEN, MAYBE, NO, UNSEEN, YES, Fact, OpenMapping, Value
from checker.config.rules import Rule
from checker.config.vocabulary import load_vocabulary
from checker.core.facts import Job, Launch, Skipped
from checker.core.secrets import redact
from checker.core.source import Span
from checker.core.wording import shortened
from checker.project.snapshot import Snapshot
from checker.repo.tree import Tree

_LONGEST = 120


@cache
def compiled(rule: Rule, model: type, tree: Tree, parameter: str, fact: str) -> Matcher:
    try:
        return Compiler(TYPES, load_vocabulary(tree).patterns).compile(getattr(rule.parameters(model), parameter), fact)
    except ValueError as error:
        rule.refuse(parameter, str(error))


def search(rule: Rule, side: Snapshot, params: Patterns, required: bool = False) -> Iterator[Fault | Skipped]:
    """The facts that fit the patterns or, if those are `required`, that fit `where` and not the patterns."""
    model: type = type(params)
    tree, reported = side.policy.tree, set[Span]()
    for name in params.given:
        record, find = FACTS[name]
        may_match = cache(partial(_may_match, rule, model, tree, name, record.KEY))
        facts = list(find(side, Sought(params.mentions, (lambda _: True) if required else may_match)))
        if not facts and rule.is_shipped:
            continue
        matcher = compiled(rule, model, tree, name, name)
        where = compiled(rule, model, tree, "where", name) if getattr(params, "where", None) else None
        spans = set()
        for fact in facts:
            match = matcher(fact)
            if required:
                match = _unmet(match, where(fact).level if where else YES)
            if match.level == UNSEEN:
                yield Skipped(fact.path, f"part of a {name} is not known, so {rule.id} could not judge it")
            elif match.level:
                fault = _fault(rule, fact, match)
                if fault.span not in reported and (isinstance(fault.about, Launch) or _is_in_scope(side, fault)):
                    spans.add(fault.span)
                    yield from _with_configs(rule, side, fact, fault)
        reported |= spans


def _may_match(rule: Rule, model: type, tree: Tree, name: str, field: str, text: str) -> bool:
    """Whether a fact with this one field can match, whatever its others hold."""
    return compiled(rule, model, tree, name, name)(OpenMapping({field: text})).level != NO


def _unmet(match: Match, selected: int) -> Match:
    level = {YES: NO, NO: YES}.get(match.level, match.level)
    return Match(min(level, selected), match.value)


def _is_in_scope(side: Snapshot, fault: Fault) -> bool:
    """Whether a fault is in scope. A library's own fault is not, when a script merely starts to call the library."""
    return side.scope is None or fault.about is not None or fault.span.path in side.scope.paths


def _fault(rule: Rule, fact: Fact, match: Match) -> Fault:
    value = match.value if match.value and match.value.span else None
    found = _short(value.shown or value.text if value else fact.shown)
    values = {"found": found, "message": f"`{found}`: {rule.file.summary}"}
    for name in re.findall(r"\{([\w.-]+)\}", rule.file.message):
        if name not in values and name.partition(".")[0] in fact.FIELDS:
            values[name] = _short(_text(fact, name.split("."), value))
    doubtful = match.level == MAYBE or (isinstance(fact.about, Launch) and fact.about.assumed)
    span = value.span if value and value.span else fact.span
    subject = found if span.path == fact.path or not fact.about else f"{found} {fact.path.rpartition('/')[2]}"
    if (config := Fault(span, "", about=fact.about).config) and span.path == config.span.path:
        subject = f"{config.key} {found}"
    return Fault(span, subject, values, about=fact.about, cap="warning" if doubtful else None)


def _short(text: str) -> str:
    return shortened(" ".join(redact(text).split()), _LONGEST)


def _text(value: Any, steps: list[str], matched: Value | None) -> str:
    """A field of a fact. Of a list, it is the item that matched, or else the first."""
    if isinstance(value, list):
        return _text(next((item for item in value if item is matched), value[0] if value else None), steps, matched)
    if steps:
        return _text(value.get(steps[0]) if isinstance(value, Mapping) else None, steps[1:], matched)
    if value is None or value is HIDDEN:
        return "?"
    return value.shown if isinstance(value, Fact) else value.text if isinstance(value, Value) else str(value)


def _with_configs(rule: Rule, side: Snapshot, fact: Fact, fault: Fault) -> Iterator[Fault]:
    """A fact of a file belongs to the configs that run the file. `when` asks about the points that get that far."""
    path = fact.file.path if isinstance(fact, CommandFact) else fault.span.path
    jobs = [] if fault.about else side.jobs_reaching(path)
    if not (jobs and rule.file.when):
        yield fault._replace(configs=tuple({job.point.config.key for job in jobs}))
        return
    for job in jobs:
        if _gets_to(job, fact):
            yield fault._replace(about=job)
        elif not job.complete:
            yield fault._replace(about=job, cap="warning")


def _gets_to(job: Job, fact: Fact) -> bool:
    span = fact.command.span if isinstance(fact, InstallFact | WriteFact) else fact.span
    if job.recipe and span.path == job.path:
        leaves = (part for node in job.recipe.walk() for part in (node, *node.keys.values()) if part.text is not None)
        return any(leaf.path == span.path and leaf.start <= span.start < leaf.end for leaf in leaves)
    if job.commands and isinstance(fact, SettingFact):
        settings = (command.env.get(fact.name.text) for command in job.commands)
        return any(setting and setting.span == span for setting in settings)
    # Only commands that can bear on a launch are recorded for a point, so the others are taken to be reached.
    return True
