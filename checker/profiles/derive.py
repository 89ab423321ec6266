"""The few lines of bash with which a profile works out variables from others."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache, cached_property

from checker.core.errors import LimitError, UsageError
from checker.core.facts import Word
from checker.core.source import Source, Span
from checker.core.structs import parts_of
from checker.repo.tree import MemoryTree
from checker.shell.evaluate.evaluator import evaluate
from checker.shell.evaluate.machine import Context
from checker.shell.evaluate.replay import Memory
from checker.shell.syntax.parser import parse
from checker.shell.syntax.tree import Block, Declaration, Function, Node, Parameter, Redirection, Simple, Substitution

Texts = tuple[str | None, ...]


class Derivation:
    """Some statements of the script. They are evaluated once for each set of values that they read."""

    def __init__(self, script: Source, body: Block, read: frozenset[str]) -> None:
        self.script = script
        self.read = sorted(read)
        self._body = body
        self._memory = Memory()

    @classmethod
    def of(cls, script: Source) -> Derivation:
        parsed = parse(script)
        if parsed.faults:
            raise UsageError(f"{script.path} is not bash: {parsed.faults[0].message}")
        return cls(script, parsed.body, parsed.expanded)

    @cached_property
    def _named(self) -> list[tuple[Node, set[str] | None]]:
        return [(statement, _names(statement)) for statement in self._body]

    @cache
    def part(self, name: str) -> Derivation:
        """The statements that bear on one name. They read few values, so many rows share their result."""
        needed, body = {name}, list[Node]()
        for statement, names in reversed(self._named):
            if names is None:
                return self
            if not needed.isdisjoint(names):
                needed |= names
                body.insert(0, statement)
        return Derivation(self.script, tuple(body), frozenset(needed.intersection(self.read)))

    @cache
    def values(self, texts: Texts) -> Mapping[str, str | None]:
        """What is assigned, given the texts of the names in `read`. None stands for a value that is not known."""
        span = Span(self.script.path)
        given = {name: Word(text, span) for name, text in zip(self.read, texts, strict=True) if text is not None}
        try:
            context = Context(MemoryTree({}), given, host=lambda name: False)
            statements = parse(self.script)._replace(body=self._body)
            state = evaluate(self.script, context, memory=self._memory, script=statements).variables
        except LimitError as error:
            raise UsageError(f"{self.script.path} cannot be evaluated: {error}") from error
        assigned = ((name, variable.value) for name, variable in state.items() if variable.span and name != "PWD")
        return {name: value.text if value.known else None for name, value in assigned if isinstance(value, Word)}


def _names(statement: Node) -> set[str] | None:
    """Every name in a statement, or None if it may bear on a variable that it does not name."""
    names: set[str] = set()
    pending: list[tuple[object, bool]] = [(statement, False)]
    while pending:
        node, in_subshell = pending.pop()
        if isinstance(node, Word | str):
            names.update(re.findall(r"[A-Za-z_]\w*", node if isinstance(node, str) else node.text))
        elif _reaches_further(node, in_subshell):
            return None
        elif not isinstance(node, Span):
            pending += [(child, in_subshell or isinstance(node, Substitution)) for child in parts_of(node)]
    return None if names & {"IFS", "BASH_REMATCH", "eval"} else names


def _reaches_further(node: object, in_subshell: bool) -> bool:
    """Whether a node may bear on a variable that it does not name. A command in a subshell cannot."""
    if isinstance(node, Parameter):
        return node.prefix == "!" or node.name == "?" or node.operator.endswith("?")
    if isinstance(node, Simple):
        return bool(node.words) and not in_subshell
    return isinstance(node, Declaration | Function | Redirection)
