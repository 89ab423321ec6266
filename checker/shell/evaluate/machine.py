"""The state of one evaluation: variables, branches, assumptions and what has been recorded."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from checker.core.budget import spend
from checker.core.facts import EMPTY, Command, ReadFault, Setting, Skipped, Word
from checker.core.source import Span
from checker.core.structs import Struct
from checker.repo.tree import Tree
from checker.shell import limits
from checker.shell.evaluate.arithmetic import Number, calculate, targets
from checker.shell.evaluate.state import (
    ARGUMENTS,
    FILE,
    OPTION,
    OUTPUT,
    UNSET,
    Array,
    State,
    Variable,
    items_of,
    merge_into,
    widen,
)
from checker.shell.evaluate.summary import Effects
from checker.shell.syntax.tree import Block, Function, Node, Token
from checker.shell.values import NOTHING, NOWHERE, assume, computed, join, lift, perhaps, unknown

WORKSPACE = "/workspace"  # where the repository is taken to be
BLANKS = " \t\n"
CUT_SHORT = "it may start more servers than were followed"
SKIPPED_END = "skipped:end"  # in the state, once an assumption has led past a way to end well
ENDED = "ended:"  # in the state of a survey, which goes on past an `exit` that is sure to be reached
_EXPORT_ALL = OPTION + "allexport"
_STEP = 25  # the work of one statement
FROM_THE_SYSTEM = frozenset(
    "HOME PATH USER LOGNAME HOSTNAME SHELL RANDOM SECONDS UID EUID PPID BASHPID LINENO OSTYPE OLDPWD FUNCNAME "
    "PIPESTATUS BASH_VERSION BASH_VERSINFO EPOCHSECONDS EPOCHREALTIME BASH_COMMAND OPTIND $ ! - _ "
    "BASH BASHOPTS BASH_LINENO BASH_SUBSHELL SHELLOPTS SHLVL DIRSTACK GROUPS HOSTTYPE MACHTYPE SRANDOM".split()
)


class Starter(Struct):
    """Asks for a script to be read as one that starts a job in a fresh checkout, and hands over to other scripts."""

    owns: Callable[[str], bool]  # the scripts that are part of it, and so are followed
    submits: tuple[str, ...] = ()  # the programs at which the evaluation ends


class Handover(Struct):
    """A starter's call of a script of the repository."""

    path: str
    exists: bool
    certain: bool  # of the path, and of whether it exists
    command: Command
    arguments: tuple[Word, ...]
    variables: State  # those that the script starts with
    named: tuple[str, ...]  # the variables that its wrappers pass on by name, set or not


class Context(Struct):
    tree: Tree
    inputs: Mapping[str, Word] = EMPTY
    host: Callable[[str], bool] | None = None  # names that the host supplies; None when any name may be one
    root: str = ""  # the folder that scripts start in
    needles: tuple[str, ...] = ()  # other files' code is followed when it holds one, or when its result is used
    is_launch: Callable[[Command], object] | None = None  # after the last, other files' code is followed less
    servers: int = 1  # how many it is expected to start
    survey: bool = False  # take every branch and enter every function
    reach: int = 0  # through how many scripts that name no engine one that does is looked for
    starter: Starter | None = None
    arguments: tuple[Word, ...] = ()
    withheld: frozenset[str] = frozenset()  # names that are sure to be unset


class Trace:
    def __init__(self) -> None:
        self.commands: list[Command] = []
        self.settings: list[Setting] = []
        self.faults: list[ReadFault] = []
        self.skipped: list[Skipped] = []
        self.files: set[str] = set()  # that were sourced or run
        self.reads: set[str] = set()
        self.read_unseen: frozenset[str] = frozenset()  # by functions that were not followed
        self.written: dict[int, dict[str, Word]] = {}  # by index of command: files that it names
        self.complete = True
        self.refusal: Span | None = None  # the `exit` with which the script is sure to fail
        self.handovers: list[Handover] = []
        self.variables: State = {}
        self.functions: Mapping[str, Function] = EMPTY


class RequiredNamesError(Exception):
    """The script exits if some names are unset, so whoever runs it must set them."""

    def __init__(self, names: set[str]) -> None:
        self.names = names


class SubmittedError(Exception):
    """A starter has submitted its job, so the rest of it is of no interest."""


class Exit(Struct):
    """A state that left by `return`, `break` or `continue`, and waits for the others."""

    state: State
    status: int | None
    environment: Mapping[str, Setting] | None = None  # if it has been worked out


class Loop(NamedTuple):
    breaks: list[Exit]
    continues: list[Exit]


class Language(Struct):
    """The ways back to the top of bash's grammar, in which words hold commands and commands hold words."""

    statements: Mapping[type, Callable[[Shell, Any], object]]
    text: Callable[[Shell, Token | None], Word]
    pattern: Callable[[Shell, Token | None], Word]


class Shell(msgspec.Struct, gc=False):
    """All that one evaluation knows. The other modules of this package are functions over it."""

    language: Language
    context: Context
    path: str
    expanded: frozenset[str]  # the names that the script itself reads
    given: frozenset[str]  # names that the script refuses to run without
    state: State
    survey: bool
    open: bool  # something that was not read may have bound any name
    restarts: bool  # an `exit` that rests on an assumption starts the evaluation again without it
    trace: Trace = msgspec.field(default_factory=Trace)
    touched: set[str] = set()  # names that it depends on besides those it reads, or wrote even for a while
    launched: int = 0  # how many servers it has started
    wrote: frozenset[str] = frozenset()  # the paths that it has written to, on any branch
    known_env: Mapping[str, Setting] | None = None  # the environment, if it has been worked out

    # The last command.
    status: int | None = 0
    previous: int | None = 0  # the status before this command
    shaky: bool = False  # the status rests on an assumption
    ran_program: bool = False  # it was a program, whose status says only whether it worked
    exited: Span | None = None  # the `exit` by which this path is sure to have failed

    # Branches.
    dead: bool = False  # this path has left
    undecided: int = 0  # how many conditions around here could not be decided
    escapes: int = 0  # how many paths have left
    assumptions: list[Sequence[str]] = []  # for each condition around here that rests on unset names
    guessed: list[str] = []  # names taken to be unset so far
    testing: bool = False  # an unbound name is taken to be unset
    wanted: int = 0  # how many conditions wait for the status
    looping: int = 0  # how many loops are around here, in any function
    loops: list[Loop] = []
    returns: list[list[Exit]] = msgspec.field(default_factory=lambda: [[]])

    # Calls.
    functions: dict[str, Function] = {}  # replaced on each change, never edited
    effects: dict[Function, Effects] = {}  # of those that it has called
    calling: list[str] = []
    locals: list[dict[str, Variable | None]] = []
    defined: list[Function] = []  # in a survey: every function
    entered: dict[Span, set[tuple[str, ...]]] = {}  # in a survey: the arguments that each function has had
    wrappers: tuple[Word, ...] = ()  # of the shell that runs here
    image: Word | None = None

    sink: str | None = None  # the key of the state that output goes to
    piped: int | None = None  # where the commands that feed this one start in the trace
    steps: int = 0
    nesting: int = 0  # of variables that hold arithmetic
    place: Span = NOWHERE  # of the arithmetic that is being worked out

    def run(self, block: Block) -> None:
        for node in block:
            if self.dead:
                return
            self.execute(node)

    def execute(self, node: Node) -> None:
        self.steps += 1
        spend(_STEP)
        self.language.statements[type(node)](self, node)

    def answer(self, verdict: bool | None) -> None:
        self.status = None if verdict is None else int(not verdict)

    def aside(self, body: Callable[[], object]) -> None:
        """Records code that cannot be reached, and forgets its effects."""
        state, status, environment = self.state, self.status, self.known_env
        self.enter(state.copy(), environment)
        self.undecided += 1
        body()
        self.undecided -= 1
        self.enter(state, environment)
        self.status = status

    def apart(self, body: Callable[[], object], capture: bool = False) -> Word:
        saved = self.state, self.sink, self.loops, self.returns, self.locals, self.undecided, self.escapes
        environment, functions = self.environment(), self.functions
        self.enter(self.state.copy(), environment)
        self.loops, self.returns, self.locals = [], [[]], [{}] if self.locals else []
        if capture:
            self.sink, self.state[OUTPUT] = OUTPUT, Variable(NOTHING)
        body()
        self.gather(self.returns[0])
        output, inner = self.output(), self.state
        state, self.sink, self.loops, self.returns, self.locals, self.undecided, self.escapes = saved
        if not self.survey:
            self.functions = functions
        for path in self.wrote:  # files outlive it
            if variable := inner.get(FILE + path):
                state[FILE + path] = variable
        if not capture and OUTPUT in inner:
            state[OUTPUT] = inner[OUTPUT]
        self.enter(state, environment)
        return output

    def lookup(self, name: str, span: Span, tested: bool = False) -> Word | Array | None:
        """The value of a variable, or None if it is unset."""
        self.trace.reads.add(name)
        if (variable := self.state.get(name)) is not None:
            return self.lookup(variable.target, span, tested) if variable.target else variable.value
        if name == "IFS":
            return computed(BLANKS, span)
        if name in FROM_THE_SYSTEM or name in self.given:
            return unknown(name, span)
        if tested or self.testing:
            self.guessed.append(name)
            return None
        return unknown(name, span) if self.open or (self.context.host and self.context.host(name)) else None

    def file(self, path: str) -> Variable:
        """What the script has written to a path. UNSET if it has not."""
        if path not in self.wrote:
            return UNSET
        self.touched.add(FILE + path)
        return self.state.get(FILE + path, UNSET)

    def arguments(self, span: Span, tested: bool = False) -> tuple[Word, ...]:
        value = self.lookup(ARGUMENTS, span, tested)
        return (value._replace(maybe=True),) if isinstance(value, Word) else items_of(value)

    def bind(self, name: str, value: Word | Array | None, span: Span | None = None, export: bool = False) -> None:
        self.touched.add(name)
        old = self.state.get(name, UNSET)
        if old.target:
            self.bind(old.target, value, span, export)
            return
        if old.attributes and value is not old.value:
            if "r" in old.attributes:
                return
            value = self._converted(name, value, old)
        if self.assumptions and isinstance(value, Word):
            value = assume(value)
        setting = None
        if export := export or old.exported or (_EXPORT_ALL in self.state and self.option("allexport") is not False):
            known, self.known_env = self.known_env, None
            if span and isinstance(value, Word):
                setting = Setting(name, value, span)
                self.trace.settings.append(setting)
                if known is not None and (old.setting or name not in self.state):  # so the order is the state's
                    spend(len(known) // 16)
                    self.known_env = {**known, name: setting}
        self.state[name] = Variable(value, span, export, setting, False, old.attributes)

    def _converted(self, name: str, value: Word | Array | None, old: Variable) -> Word | Array | None:
        """A value as the attributes of its variable change it."""

        def convert(word: Word) -> Word:
            if old.attributes == "i":
                changed = self.arithmetic(word, word.span)
            elif old.attributes in ("l", "u"):
                changed = lift(name, word.span, str.lower if old.attributes == "l" else str.upper, word)
            else:
                changed = unknown(name, word.span)
            return perhaps(changed) if word.maybe else changed

        if isinstance(value, Array):
            kept = set(map(id, items_of(old.value)))
            return value._replace(items=tuple(item if id(item) in kept else convert(item) for item in value.items))
        return value and convert(value)

    def option(self, name: str) -> bool | None:
        """Whether an option of `set` or `shopt` is on. None when that differs between branches."""
        variable = self.state.get(OPTION + name, UNSET)
        return None if variable.partial else variable.value is not None

    def mark(self, key: str, on: bool = True) -> None:
        """Turns an option, or another mode that the state holds, on or off."""
        if on or key in self.state:
            self.restore({key: Variable(NOTHING) if on else UNSET})

    def cut_short(self) -> None:
        self.trace.complete = False
        self.trace.skipped.append(Skipped(self.path, CUT_SHORT))

    def restore(self, saved: Mapping[str, Variable | None]) -> None:
        self.touched.update(saved)
        for name, variable in saved.items():
            if (variable and variable.setting) or self.state.get(name, UNSET).setting:
                self.known_env = None
            if variable is None:
                self.state.pop(name, None)
            else:
                self.state[name] = variable

    def environment(self) -> Mapping[str, Setting]:
        if self.known_env is None:
            self.known_env = {name: variable.setting for name, variable in self.state.items() if variable.setting}
        return self.known_env

    def enter(self, state: State, environment: Mapping[str, Setting] | None = None) -> None:
        self.state, self.dead, self.known_env = state, False, environment

    def widen(self, before: State, span: Span) -> None:
        widen(self.state, before, span)
        self.known_env = None

    def write(self, *values: Word) -> None:
        if self.sink is not None:
            old = self.state.get(self.sink, UNSET).value
            values = (old if isinstance(old, Word) else NOTHING, *values)
            fits = sum([len(value.text) for value in values]) <= limits.VALUE_CHARACTERS
            text = join(values) if fits else unknown("text", values[-1].span)
            spend(len(text.text) // 16)
            self.state[self.sink] = Variable(assume(text) if self.assumptions else text)

    def leave(self, waiting: list[Exit] | None = None) -> None:
        self.exited = None
        if not self.survey:
            if waiting is not None:
                waiting.append(Exit(self.state, self.status))
                self.state = self.state.copy()
            self.dead = True
            self.escapes += 1

    def exit(self, status: int | None, span: Span) -> None:
        self.status = status
        is_sure = not (self.undecided or self.assumptions or self.may_have_finished)
        self.leave(self.returns[0])
        self.exited = span if status and is_sure else None
        if self.survey and is_sure:
            self.mark(ENDED)

    @property
    def may_have_finished(self) -> bool:
        """Whether a starter may have ended well on another branch, and so never get here."""
        left_well = (not path.status for path in self.returns[0])
        return self.context.starter is not None and (any(left_well) or SKIPPED_END in self.state)

    def gather(self, waiting: list[Exit]) -> None:
        """Merges the paths that left early, such as by `break`, into the current one."""
        if waiting:
            paths = waiting if self.dead else [*waiting, Exit(self.state, self.status, self.known_env)]
            spend(len(paths) * len(self.state) // 8)
            state, status, environment = paths[0].state, paths[0].status, paths[0].environment
            for path in paths[1:]:
                merge_into(state, path.state)
                if path.status != status:
                    status = 1 if status and path.status else None
                if path.environment is not environment:
                    environment = None
            self.enter(state, environment)
            self.status = status

    def fork(self, *branches: Callable[[], object]) -> None:
        start, status, environment = self.state, self.status, self.known_env
        ends = []
        self.undecided += 1
        for number, branch in enumerate(branches, 1):
            self.enter(start if number == len(branches) else start.copy(), environment)
            self.status = status
            branch()
            if not self.dead:
                ends.append(Exit(self.state, self.status, self.known_env))
        self.undecided -= 1
        self.dead = True
        self.gather(ends)

    def output(self) -> Word:
        text = self.state.get(OUTPUT, UNSET).value
        return text if isinstance(text, Word) else NOTHING

    def arithmetic(self, expression: Word, span: Span) -> Word:
        shaky, self.shaky, self.place = self.shaky, expression.assumed, span
        value = calculate(expression.text, self)
        for name in targets(expression.text) if value is None else ():
            self.set_number(name, None)
        assumed, self.shaky = self.shaky, shaky
        return unknown("number", span) if value is None else computed(str(value), span, assumed)

    def number(self, name: str, index: Number = 0) -> Number:
        value = self.lookup(name, self.place)
        if isinstance(value, Array):
            if index is None or not value.exact or value.associative:
                return None
            value = value.get(str(index if index >= 0 else index + value.end))
        if value is None:
            self.shaky = self.shaky or name not in self.state
            return 0
        self.shaky = self.shaky or value.assumed
        if not value.known or self.nesting > limits.NESTING:
            return None
        spend(5)
        self.nesting += 1
        number = calculate(value.text, self)
        self.nesting -= 1
        return number

    def set_number(self, name: str, value: Number) -> None:
        word = unknown(name, self.place) if value is None else computed(str(value), self.place, self.shaky)
        self.bind(name, word, self.place)
