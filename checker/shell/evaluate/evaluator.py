"""Works out which commands a script runs, with which words and variables. Nothing is ever executed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

from checker.core.budget import budget
from checker.core.errors import LimitError
from checker.core.facts import Setting
from checker.core.source import Span, Text
from checker.shell import limits
from checker.shell.evaluate import replay
from checker.shell.evaluate.assignments import declaration
from checker.shell.evaluate.calls import call_function
from checker.shell.evaluate.commands import define, redirected, simple_command
from checker.shell.evaluate.control import (
    arithmetic_command,
    case_clause,
    chain,
    if_clause,
    negation,
    pipeline,
    test_command,
)
from checker.shell.evaluate.expansion import expand_pattern, expand_text
from checker.shell.evaluate.loops import for_loop, while_loop
from checker.shell.evaluate.machine import (
    WORKSPACE,
    Context,
    Language,
    RequiredNamesError,
    Shell,
    SubmittedError,
    Trace,
)
from checker.shell.evaluate.state import ARGUMENTS, UNSET, VOLATILE, Array, State, Variable
from checker.shell.syntax import tree as syntax
from checker.shell.syntax.parser import parse
from checker.shell.syntax.tree import Function, Script, Simple
from checker.shell.values import computed, perhaps, script_path, unknown


@lru_cache(maxsize=16)
def _at_start(path: str, is_open: bool) -> State:
    own = script_path(path, Span(path))
    state = {"0": Variable(own), "BASH_SOURCE": Variable(Array((own,)))}
    state |= {name: Variable(unknown(name, own.span), attributes=VOLATILE) for name in ("RANDOM", "SECONDS")}
    if is_open:
        return {**state, "PWD": Variable(unknown("PWD", own.span))}
    return {**state, "PWD": Variable(computed(WORKSPACE, own.span)), ARGUMENTS: Variable(Array())}


def _finish(shell: Shell) -> Trace:
    shell.trace.refusal = shell.exited if shell.dead else None
    shell.gather(shell.returns[0])
    shell.trace.variables, shell.trace.functions = shell.state, shell.functions
    for function in shell.defined:  # it grows as functions define others
        if function.span not in shell.entered:
            shell.aside(
                partial(call_function, shell, function, [perhaps(unknown(ARGUMENTS, function.span))], function.span)
            )
    return shell.trace


_HANDLERS: dict[type, Callable[[Shell, Any], object]] = {
    Simple: simple_command,
    Function: define,
    syntax.Redirected: redirected,
    syntax.Declaration: declaration,
    syntax.Pipeline: pipeline,
    syntax.Not: negation,
    syntax.Chain: chain,
    syntax.If: if_clause,
    syntax.While: while_loop,
    syntax.For: for_loop,
    syntax.Case: case_clause,
    syntax.Test: test_command,
    syntax.Logic: test_command,
    syntax.Arithmetic: arithmetic_command,
    syntax.Group: lambda shell, node: shell.run(node.body),
    syntax.Subshell: lambda shell, node: shell.apart(partial(shell.run, node.body)),
    syntax.Background: lambda shell, node: shell.apart(partial(shell.execute, node.body)),
}


_BASH = Language(_HANDLERS, expand_text, expand_pattern)


@budget()
def evaluate(
    text: Text,
    context: Context,
    env: Mapping[str, Setting] | None = None,
    memory: replay.Memory | None = None,
    script: Script | None = None,
) -> Trace:
    """Evaluates a script, or raises LimitError. `env` is what the file around an embedded script sets for it.

    Runs of one script that differ only in their inputs save work by sharing a `memory`. A `script` runs in place of
    the text's own parse.
    """
    script = script or parse(text)
    shared = memory or replay.Memory()
    inputs = shared.bound(context.inputs)
    given: set[str] = set()
    for attempt in range(limits.RESTARTS, -1, -1):
        is_open = context.host is None
        state = inputs | dict.fromkeys(context.withheld, UNSET) | _at_start(text.path, is_open)
        if context.arguments:
            state[ARGUMENTS] = Variable(Array(context.arguments))
        shell = Shell(
            _BASH, context, text.path, script.expanded, frozenset(given), state, context.survey, is_open, attempt > 0
        )
        shell.effects = shared.effects
        for name, setting in (env or {}).items():
            shell.state[name] = Variable(setting.value, setting.span, True, setting)
        try:
            if memory is not None and not given:
                replay.run(shell, script.body, memory)
            else:
                shell.run(script.body)
            break
        except SubmittedError:
            shell.trace.variables = shell.state
            return shell.trace
        except RequiredNamesError as required:
            given |= required.names
        except RecursionError:
            raise LimitError("the script nests too deeply to be followed") from None
    return _finish(shell)
