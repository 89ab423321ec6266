"""Runs a script again with other inputs, and evaluates only the statements that those reach."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from itertools import compress, zip_longest
from operator import attrgetter, is_not, ne
from typing import Any

from checker.core.facts import Command, Setting, Word
from checker.core.structs import Struct
from checker.shell.evaluate.doubts import EVERY_NAME
from checker.shell.evaluate.machine import Shell, Trace
from checker.shell.evaluate.state import ARGUMENTS, FILE, INPUT, OUTPUT, UNSET, State, Variable
from checker.shell.evaluate.summary import Effects
from checker.shell.syntax.tree import Block, Function, Node

# Statements use these without that being noted.
_IMPLICIT = frozenset({"IFS", "PWD", "BASH_SOURCE", ARGUMENTS, INPUT, OUTPUT})
# What an evaluator knows between statements, besides its variables.
_mode = attrgetter("status", "ran_program", "dead", "open", "launched", "wrote", "functions", "exited")


class Step(Struct):
    """One top-level statement as it last ran."""

    before: tuple[Any, ...]
    after: tuple[Any, ...]
    changed: State
    touched: set[str]  # the names that it read or wrote
    trace: Trace
    guessed: list[str]


class Memory:
    """The last run of a script."""

    def __init__(self) -> None:
        self.start: State = {}
        self.steps: list[Step] = []
        self.effects: dict[Function, Effects] = {}
        self._inputs: Mapping[str, Word] = {}
        self._bound: State = {}

    def bound(self, inputs: Mapping[str, Word]) -> State:
        """The inputs as exported variables. Those that are unchanged since the last run are reused."""
        if list(inputs) != list(self._inputs):
            self._inputs, self._bound = {}, {}
        for name in compress(inputs, map(is_not, map(self._inputs.get, inputs), inputs.values())):
            self._bound[name] = Variable(inputs[name], exported=True)
        self._inputs = inputs
        return self._bound


class Difference:
    """How the variables of this run differ from those of the last run at the same statement."""

    def __init__(self, state: State, last: State) -> None:
        self.last = last
        self.names: set[str] = set()
        self.settings: dict[str, Setting] = {}  # what commands now inherit in place of the old value
        self.pervasive: set[str] = set()  # names that can bear on a statement that does not use them
        self.compare(state, list(compress(state, map(ne, map(last.get, state), state.values()))))
        self.compare(state, last.keys() - state.keys())

    def compare(self, state: State, names: Iterable[str]) -> None:
        for name in names:
            now, then = state.get(name), self.last.get(name)
            if name in self.names:
                self.names.remove(name)
                self.pervasive.discard(name)
                self.settings.pop(name, None)
            if now != then:
                self.names.add(name)
                now, then = now or UNSET, then or UNSET
                if now.setting:
                    self.settings[name] = now.setting
                if (
                    name in _IMPLICIT
                    or (not now.setting) != (not then.setting)
                    or (then.exported and not now.exported)
                    or not (name.isidentifier() or name.startswith(FILE))
                ):
                    self.pervasive.add(name)


def run(shell: Shell, body: Block, memory: Memory) -> None:
    last, steps, start = memory.steps, list[Step](), shell.state.copy()
    difference = Difference(start, memory.start)
    memory.start, memory.steps = {}, []  # until this run has ended well
    in_step = False  # the shell's mode is known to be that of the last run
    for node, old in zip_longest(body, last):
        if shell.dead:
            break
        if (
            old
            and not difference.pervasive
            and EVERY_NAME not in old.touched
            and difference.names.isdisjoint(old.touched)
            and (in_step or old.before == _mode(shell))
        ):
            step, in_step = _repeat(old, shell, difference), True
        else:
            step, in_step = _evaluate(shell, node), False
            if old and (old.changed or step.changed):
                difference.last.update(old.changed)
                difference.compare(shell.state, old.changed.keys() | step.changed.keys())
        steps.append(step)
    shell.trace, memory.start, memory.steps = _joined([step.trace for step in steps]), start, steps


def _repeat(step: Step, shell: Shell, difference: Difference) -> Step:
    if fresh := difference.settings:
        _inherit(step.trace.commands, fresh)
    if changed := step.changed:
        difference.last.update(changed)
        shell.state.update(changed)
        shell.enter(shell.state)
    if (after := step.after) is not step.before:
        shell.status, shell.ran_program, shell.dead, shell.open = after[:4]
        shell.launched, shell.wrote, shell.functions, shell.exited = after[4:]
    shell.guessed += step.guessed
    return step


def _inherit(commands: list[Command], fresh: Mapping[str, Setting]) -> None:
    old = env = None  # commands that follow one another mostly share their environment
    for index, command in enumerate(commands):
        if command.env is not old:
            old = command.env
            inherited = {name: setting for name, setting in fresh.items() if name in old}
            env = {**old, **inherited} if inherited else None
        if env:
            commands[index] = command._replace(env=env)


def _evaluate(shell: Shell, node: Node) -> Step:
    before, mode, guessed = shell.state.copy(), _mode(shell), len(shell.guessed)
    trace = shell.trace = Trace()
    shell.touched = set()
    shell.execute(node)
    state = shell.state
    names = shell.touched | _IMPLICIT
    changed = {name: variable for name in names if (variable := state.get(name)) and variable is not before.get(name)}
    if len(state) > len(before) + 1:  # in the order in which they were bound, which is that of a command's environment
        changed = {name: changed[name] for name in state if name in changed}
    after = mode if (now := _mode(shell)) == mode else now
    return Step(mode, after, changed, shell.touched | trace.reads, trace, shell.guessed[guessed:])


def _joined(parts: list[Trace]) -> Trace:
    whole = Trace()
    commands, settings, reads = whole.commands, whole.settings, whole.reads
    for part in parts:
        if part.written:
            whole.written.update({len(commands) + index: files for index, files in part.written.items()})
        commands += part.commands
        settings += part.settings
        reads |= part.reads
        if part.read_unseen:
            whole.read_unseen |= part.read_unseen
        if part.files or part.faults or part.skipped or not part.complete:
            whole.faults += part.faults
            whole.skipped += part.skipped
            whole.files |= part.files
            whole.complete = whole.complete and part.complete
    return whole
