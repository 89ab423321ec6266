"""Runs a script again with other inputs, and evaluates only the statements that those reach."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from checker.facts import Command, Setting
from checker.shell.machine import Trace
from checker.shell.state import UNSET, State
from checker.shell.syntax import Block, Function, Node

if TYPE_CHECKING:
    from checker.shell.evaluate import Evaluator

_READ_BY_ALL = frozenset({"IFS", "PWD", "BASH_SOURCE"})


class Mode(NamedTuple):
    """What an evaluator knows between statements, besides its variables."""

    status: int | None
    ran_program: bool
    dead: bool
    open: bool
    export_all: bool
    launched: bool
    wrote: bool


class Step(NamedTuple):
    """One top-level statement as it last ran."""

    before: State
    after: State
    modes: tuple[Mode, Mode]
    functions: tuple[dict[str, Function], dict[str, Function]]
    changed: State
    touched: set[str]  # the names that it read or wrote
    trace: Trace
    guessed: list[str]
    cost: tuple[int, int]


def _mode(shell: Evaluator) -> Mode:
    values = (shell.status, shell.ran_program, shell.dead, shell.open, shell.export_all, shell.launched, shell.wrote)
    return tuple.__new__(Mode, values)


def _differing(state: State, other: State) -> set[str]:
    names = {name for name, variable in state.items() if (old := other.get(name)) is not variable and old != variable}
    return names | (other.keys() - state.keys())


def run(shell: Evaluator, body: Block, steps: dict[int, Step]) -> None:
    """`steps` is kept from one run of a script to the next."""
    whole = shell.trace
    dirty: set[str] = set()  # names that differ from what they were when the last statement ran
    compared: State | None = None
    for index, node in enumerate(body):
        if shell.dead:
            break
        step = steps.get(index)
        if step and step.before is not compared:
            dirty = _differing(shell.state, step.before)
        if step and _holds(step, shell, dirty):
            _repeat(step, shell, dirty, whole)
            compared = step.after
        else:
            start = compared if compared is not None and not dirty else shell.state.copy()
            steps[index] = step = _evaluate(shell, node, start)
            compared, dirty = step.after, set()
            _add(whole, step.trace, step.trace.commands)
    shell.trace = whole


def _holds(step: Step, shell: Evaluator, dirty: set[str]) -> bool:
    if not dirty.isdisjoint(step.touched) or step.modes[0] != _mode(shell) or step.functions[0] != shell.functions:
        return False
    return all(
        name.isidentifier()
        and name not in _READ_BY_ALL
        and (shell.state.get(name, UNSET).setting is None) == (step.before.get(name, UNSET).setting is None)
        for name in (dirty if step.trace.commands or step.touched else ())
    )


def _repeat(step: Step, shell: Evaluator, dirty: set[str], whole: Trace) -> None:
    commands = step.trace.commands
    if commands and (fresh := {name: one for name in dirty if (one := shell.state.get(name, UNSET).setting)}):
        commands = [_with_settings(command, fresh) for command in commands]
    _add(whole, step.trace, commands)
    if step.changed:
        shell.state.update(step.changed)
        shell.enter(shell.state)
    if step.functions[1] is not step.functions[0]:
        shell.functions = step.functions[1]
    shell.status, shell.ran_program, shell.dead, shell.open, shell.export_all, shell.launched, shell.wrote = step.modes[
        1
    ]
    shell.guessed += step.guessed
    shell.steps += step.cost[0]
    shell.work += step.cost[1]


def _with_settings(command: Command, fresh: dict[str, Setting]) -> Command:
    env = {name: fresh.get(name, setting) for name, setting in command.env.items()}
    return command._replace(env=env)


def _evaluate(shell: Evaluator, node: Node, before: State) -> Step:
    mode, functions, guessed, steps, work = _mode(shell), shell.functions, len(shell.guessed), shell.steps, shell.work
    trace = shell.trace = Trace()
    shell.reads, shell.touched = trace.reads, set()
    shell.execute(node)
    after = shell.state.copy()
    changed = {name: variable for name, variable in after.items() if before.get(name) is not variable}
    return Step(
        before,
        after,
        (mode, _mode(shell)),
        (functions, shell.functions),
        changed,
        shell.touched.union(trace.reads, changed),
        trace,
        shell.guessed[guessed:],
        (shell.steps - steps, shell.work - work),
    )


def _add(whole: Trace, part: Trace, commands: list[Command]) -> None:
    if part.written:
        whole.written.update({len(whole.commands) + index: files for index, files in part.written.items()})
    whole.commands += commands
    whole.settings += part.settings
    whole.problems += part.problems
    whole.skipped += part.skipped
    whole.files |= part.files
    whole.reads |= part.reads
    whole.complete = whole.complete and part.complete
