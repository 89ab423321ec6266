"""The commands of a script with what surrounds each, told from its text. That decides which calls a run follows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from checker.core.facts import Word
from checker.shell.evaluate.programs import SILENT
from checker.shell.syntax.tree import (
    Block,
    Case,
    Chain,
    For,
    Function,
    Group,
    If,
    Literal,
    Parameter,
    Pipeline,
    Redirected,
    Redirection,
    Simple,
    Subshell,
    Template,
    While,
)
from checker.shell.syntax.walk import nodes_in


class Site(NamedTuple):
    tested: bool = False  # its status is used
    captured: bool = False  # its output is used
    early: bool = False  # a server may be started after it


ANYWHERE = Site(tested=True, captured=True, early=True)
Sites = Iterator[tuple[Simple, Site]]


def program_of(command: Simple) -> str:
    """Its first word, if that is written out."""
    return command.words[0].text if command.words and type(command.words[0]) is Word else ""


def commands_in(node: object) -> list[Simple]:
    return [part for part in nodes_in(node) if type(part) is Simple]


class Walk:
    """`may_launch` tells the commands that may start a server. A function's body is taken without its callers."""

    def __init__(self, may_launch: Callable[[Simple], bool] = lambda command: False, loops: bool = False) -> None:
        """With `loops`, all that is in a loop counts as early."""
        self._may_launch, self._loops = may_launch, loops

    def block(self, block: Block, site: Site) -> Sites:
        for statement in reversed(block):
            found = list(self.node(statement, site))
            yield from found
            if not site.early and any(self._may_launch(command) for command, _ in found):
                site = site._replace(early=True)

    def node(self, node: Any, site: Site) -> Sites:
        kind = type(node)
        if kind is Simple:
            yield node, _redirected(node.redirections, site)
            yield from _expansions(node.assignments + node.words + node.redirections)
        elif kind is Function:
            yield from self.node(node.body, Site())
        elif kind is Group or kind is Subshell:
            yield from self.block(node.body, site)
        elif kind is Redirected:
            yield from self.node(node.body, _redirected(node.redirections, site))
            yield from _expansions(node.redirections)
        elif kind is If:
            tested = _tested(site, site.early or self._launches(node))
            for condition, body in node.branches:
                yield from self.block(condition, tested)
                yield from self.block(body, site)
            yield from self.block(node.otherwise, site)
        elif kind is Case:
            falls_through = any(arm.terminator != ";;" for arm in node.arms)
            yield from _expansions((node.subject, *(arm.patterns for arm in node.arms)))
            for arm in node.arms:
                yield from self.block(arm.body, site._replace(early=site.early or falls_through))
        elif kind is For or kind is While:
            repeats = self._loops or self._launches(node)
            if kind is For:
                yield from _expansions(node.words)
            else:
                yield from self.block(node.condition + node.step, _tested(site, repeats))
            yield from self.block(node.body, site._replace(early=site.early or repeats))
        elif kind is Chain:
            *leading, last = node.first, *(link for _, link in node.rest)
            yield from self.block(tuple(leading), _tested(site, self._launches(node)))
            yield from self.node(last, site)
        elif kind is Pipeline:
            yield from self.block(node.stages[:-1], ANYWHERE)
            yield from self.node(node.stages[-1], site)
        elif hasattr(node, "body"):  # it is negated, or runs in the background
            yield from self.node(node.body, site)
        else:
            yield from _expansions(node)

    def _launches(self, node: object) -> bool:
        return any(map(self._may_launch, commands_in(node)))


def _expansions(root: object) -> Sites:
    return ((command, ANYWHERE) for command in commands_in(root))


def _tested(site: Site, early: bool) -> Site:
    return site._replace(tested=True, early=site.early or early)


def _redirected(redirections: tuple[Redirection, ...], site: Site) -> Site:
    return site if all(map(is_discarded, redirections)) else site._replace(captured=True, early=True)


def is_discarded(redirection: Redirection) -> bool:
    target = getattr(redirection.target, "text", "")
    return target == "/dev/null" or (redirection.operator == ">&" and target in ("1", "2"))


def log_lines(node: object) -> list[Simple]:
    """The commands in a statement that only print text and plain variables, which the statement itself never reads."""
    commands = (command for command, site in Walk().node(node, Site()) if not site.captured)
    return [command for command in commands if program_of(command) in SILENT and _is_plain(command)]


def _is_plain(command: Simple) -> bool:
    parts = (part for word in command.words if type(word) is Template for part in word.parts)
    assigns = command.assignments or any(getattr(word, "text", "").startswith("-v") for word in command.words[1:2])
    return not assigns and all(type(part) is Literal or _only_reads(part) for part in parts)


def _only_reads(part: object) -> bool:
    return type(part) is Parameter and part.operator in ("", "-", ":-") and not isinstance(part.operand, Template)
