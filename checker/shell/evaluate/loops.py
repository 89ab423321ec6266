"""Loops. Each turn is followed while it is known how many there are."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from checker.core.budget import spend
from checker.core.source import Span
from checker.shell import limits
from checker.shell.evaluate.control import Step, decide
from checker.shell.evaluate.expansion import expand_list
from checker.shell.evaluate.machine import Exit, Loop, Shell
from checker.shell.evaluate.predicates import Verdict
from checker.shell.syntax.tree import (
    For,
    Simple,
    While,
)
from checker.shell.values import one_of, perhaps, plain, unknown


def while_loop(shell: Shell, node: While) -> None:
    first = node.condition[0] if len(node.condition) == 1 else None
    endless = type(first) is Simple and [getattr(word, "text", "") for word in first.words] in (["true"], [":"])

    def turns() -> Iterator[Verdict]:
        launched = shell.launched
        while True:
            verdict = decide(shell, partial(shell.run, node.condition), node).verdict if node.condition else True
            if verdict is node.until and not shell.survey:
                shell.status = 0
                return
            restarts = endless and shell.launched > launched  # only if the server ends
            yield None if verdict is None or shell.survey or restarts else True
            shell.run(node.step)

    _loop(shell, turns(), partial(shell.run, node.body), node.span, 1 if shell.survey else limits.UNDECIDED_TURNS)


def for_loop(shell: Shell, node: For) -> None:
    words = expand_list(shell, node.words)
    if node.select or (shell.survey and len(words) != 1):
        words = [perhaps(one_of(node.name, words) if words else unknown(node.name, node.span))]

    def turns() -> Iterator[Verdict]:
        for word in words:
            shell.bind(node.name, plain(word)._replace(maybe=False) if word.maybe else word, node.span)
            if word.maybe or not word.known:  # it may stand for no word, or for many
                _perhaps(shell, partial(shell.run, node.body), node.span, word.known)
            else:
                yield True

    shell.status = 0
    _loop(shell, turns(), partial(shell.run, node.body), node.span, limits.VARIANTS)


def _perhaps(shell: Shell, body: Step, span: Span, once: bool) -> None:
    shell.fork(partial(_turn, shell, body), lambda: None)
    if not (once or shell.survey or shell.dead):
        before = shell.state.copy()
        shell.fork(partial(_turn, shell, body), lambda: None)
        shell.widen(before, span)


def _turn(shell: Shell, body: Step) -> None:
    continues, escapes = shell.loops[-1].continues, shell.escapes
    body()
    shell.gather(continues)
    shell.escapes = max(escapes, shell.escapes - len(continues))
    continues.clear()


def _loop(shell: Shell, turns: Iterator[Verdict], body: Step, span: Span, patience: int) -> None:
    """Runs a loop. Once it may have ended, at most `patience` turns are followed."""
    loop = Loop([], [])
    shell.loops.append(loop)
    shell.looping += 1
    undecided, serves = shell.undecided, False
    for count, verdict in enumerate(turns, 1):
        if shell.dead:
            break
        spend(20)
        escapes, launched, start, before = shell.escapes, shell.launched, len(shell.trace.commands), shell.state.copy()
        if verdict is None:
            loop.breaks.append(Exit(before.copy(), 0))
        shell.undecided = undecided + bool(loop.breaks)
        _turn(shell, body)
        serves = serves or shell.launched > launched or any(command.image for command in shell.trace.commands[start:])
        patience -= verdict is None or (shell.escapes > escapes and not serves)
        if shell.dead:
            break
        if not patience or count >= (limits.SERVING_TURNS if serves else limits.TURNS):
            if serves and not shell.survey:
                if patience:
                    shell.cut_short()
                else:  # one turn that stands for all the others
                    shell.widen(before, span)
                    shell.fork(partial(_turn, shell, body), lambda: None)
            shell.gather(loop.breaks)
            loop.breaks.clear()
            if not shell.survey:
                shell.widen(before, span)
            break
    shell.loops.pop()
    shell.looping -= 1
    shell.undecided = undecided
    shell.gather(loop.breaks)
