"""Simple commands and redirections."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from checker.core.budget import spend
from checker.core.facts import Command, Redirect, Word
from checker.core.source import Span
from checker.shell import limits
from checker.shell.evaluate.assignments import assigned, declaration
from checker.shell.evaluate.builtins import BUILTINS, print_to_variable
from checker.shell.evaluate.calls import call_function, run_text, source_file
from checker.shell.evaluate.doubts import doubt_skipped, doubt_unread, fitting, note_failure
from checker.shell.evaluate.expansion import expand_text, expand_words, joined
from checker.shell.evaluate.machine import Shell
from checker.shell.evaluate.option_loops import note_refused_option
from checker.shell.evaluate.programs import SILENT, open_file, run_program
from checker.shell.evaluate.state import INPUT, UNMODELLED, UNSET, VOLATILE, Variable
from checker.shell.evaluate.strays import note_stray, note_swallowed
from checker.shell.evaluate.unset import note_unset
from checker.shell.evaluate.wrappers import PROGRAMS, Unwrapped, unwrap
from checker.shell.syntax import tree as syntax
from checker.shell.syntax.simple import DECLARING
from checker.shell.syntax.tree import Function, Literal, Parameter, Redirection, Simple, Template, Token
from checker.shell.values import UNKNOWN_PART, computed, join, perhaps, unknown

_BARE = Unwrapped(())  # for a command that has no wrappers
_WRITING = frozenset({">", ">>", ">|", "&>", "&>>"})
_IN_THIS_SHELL = frozenset({*BUILTINS, *DECLARING, "source", ".", "eval", "printf", "exec"})
_REDEFINED = "redefined:"  # in the state, before the name of a function that differs between branches


def define(shell: Shell, node: Function) -> None:
    shell.mark(_REDEFINED + node.name, bool(shell.undecided and node.name in shell.functions and not shell.survey))
    shell.functions = {**shell.functions, node.name: node}
    spend(len(shell.functions) // 32)
    if shell.survey:
        shell.defined.append(node)


def _redirect(shell: Shell, redirections: Sequence[Redirection]) -> tuple[tuple[Redirect, ...], Word | None]:
    """Applies a command's redirections to `sink` and the input. The caller restores them."""
    found, stdin = [], None
    for redirection in redirections:
        descriptor, operator = redirection.descriptor, redirection.operator
        target = expand_text(shell, redirection.document[0] if redirection.document else redirection.target)
        if operator.startswith("<<"):
            stdin = join([target, computed("\n", target.span)]) if operator == "<<<" else target
            shell.state[INPUT] = Variable(stdin) if descriptor in ("", "0") else UNSET
            continue
        found.append(Redirect(operator, target))
        if operator[0] == "<" and descriptor in ("", "0"):
            shell.state[INPUT] = shell.file(target.text)
        elif descriptor in ("", "1") and operator[0] != "<" and target.text != "1":
            shell.sink = open_file(shell, target, operator.endswith(">>")) if operator in _WRITING else None
    return tuple(found), stdin


def redirected(shell: Shell, node: syntax.Redirected) -> None:
    sink, stdin = shell.sink, shell.state.get(INPUT, UNSET)
    redirects, document = _redirect(shell, node.redirections)
    if shell.survey and any(redirect.operator in _WRITING for redirect in redirects):
        shell.trace.commands.append(Command((), redirects[0].target.span, redirects=redirects))
    shell.execute(node.body)
    shell.sink = sink
    if document or any(redirect.operator[0] == "<" for redirect in redirects):
        shell.state[INPUT] = stdin


def simple_command(shell: Shell, node: Simple) -> None:
    assignments, tokens, redirections, span = node.assignments, node.words, node.redirections, node.span
    start, steps, shell.previous = len(shell.trace.commands), shell.steps, shell.status
    words: Sequence[Word] = ()
    if tokens:
        if not (shell.survey or shell.sink or assignments or redirections) and _only_prints(shell, tokens):
            shell.status, shell.ran_program = 0, False
            return
        if shell.survey:
            note_stray(shell, node)
            note_swallowed(shell, node)
        testing, shell.testing = shell.testing, type(first := tokens[0]) is Word and first.text in ("[", "test")
        words = expand_words(shell, tokens)
        shell.testing = testing
        if shell.dead:  # as after `${NAME:?}`
            return
        if words and not words[-1].known and words[0].text in shell.functions and _may_split(tokens[-1]):
            words = [*words[:-1], perhaps(words[-1])]
    saved: dict[str, Variable | None] = {}
    for assignment in assignments:
        if words:
            saved.setdefault(assignment.name, shell.state.get(assignment.name))
        shell.bind(assignment.name, assigned(shell, assignment), assignment.span, bool(words))
    if not (words or shell.dead) and steps == shell.steps:  # a substitution leaves the status of its last command
        shell.status, shell.ran_program = 0, False
    if redirections:
        sink, stdin = shell.sink, shell.state.get(INPUT, UNSET)
        _run_command(shell, words, span, start, *_redirect(shell, redirections))
        shell.sink = sink
        if shell.state.get(INPUT, UNSET) is not stdin and any(given.operator[0] == "<" for given in redirections):
            shell.state[INPUT] = stdin
    elif words:
        _run_command(shell, words, span, start, (), None)
    if saved:
        shell.restore(saved)


def _may_split(token: Token) -> bool:
    """Whether it is a program's output without quotes, which may be any number of words."""
    return type(token) is Template and [
        type(part) is syntax.Substitution and not part.quoted for part in token.parts
    ] == [True]


def _only_prints(shell: Shell, tokens: Sequence[Token]) -> bool:
    """Whether a command is an `echo` of text and plain variables, of which only the names that it reads matter."""
    if type(first := tokens[0]) is not Word or first.text != "echo" or "echo" in shell.functions:
        return False
    for part in [part for token in tokens if type(token) is Template for part in token.parts]:
        if (
            type(part) is Parameter
            and part.name.isidentifier()
            and not (part.operator or part.prefix or part.subscript)
        ):
            shell.trace.reads.add(part.name)
            if part.name not in shell.state:
                note_unset(shell, part)
        elif type(part) is not Literal:
            return False
    return True


def _run_command(
    shell: Shell, words: Sequence[Word], span: Span, start: int, redirects: tuple[Redirect, ...], stdin: Word | None
) -> None:
    name = words[0].text if words else ":"
    shell.status, shell.ran_program = 0, False
    function = shell.functions.get(name)
    if function is None and name in ("command", "builtin") and words[1:] and words[1].text in _IN_THIS_SHELL:
        words, name = words[1:], words[1].text
    if not words and any(redirect.operator == "<" for redirect in redirects):  # `$(<file)`
        text = shell.state[INPUT].value
        shell.write(text if isinstance(text, Word) else unknown("file", span))
    if function is None:
        if name in DECLARING:
            declaration(shell, syntax.Declaration(name, tuple(words[1:]), span))
            return
        if name in BUILTINS:
            if shell.survey and (redirects or name == "set"):
                _record(shell, words, _BARE, span, start, redirects, stdin)
            BUILTINS[name](shell, words[1:], span)
            if shell.status and not any(word.assumed for word in words):
                note_failure(shell)
            return
        if name == "printf" and len(words) > 2 and words[1].text.startswith("-v"):
            print_to_variable(shell, words[1:], span)
            return
        if name in SILENT and shell.sink is None:
            if shell.survey:
                _record(shell, words, _BARE, span, start, redirects, stdin)
                shell.ran_program = True
            return
    inner = unwrap(words) if function is None and name.rpartition("/")[2] in PROGRAMS else _BARE
    command = _record(shell, words if inner is _BARE else inner.words, inner, span, start, redirects, stdin)
    if function is not None:
        if _REDEFINED + name in shell.state and shell.state[_REDEFINED + name].value:
            shell.mark(UNMODELLED)
        if shell.survey:
            note_refused_option(shell, function, words[1:])
        call_function(shell, function, words[1:], span)
    elif name in ("source", "."):
        source_file(shell, words[1:], span)
    elif name == "eval":
        run_text(shell, joined(shell, words[1:]), span)
    elif name == "trap":
        if shell.survey and len(words) > 2 and words[1].text not in ("-", "--", "-p"):
            shell.aside(partial(run_text, shell, words[1], span))
        if any(signal.text not in ("EXIT", "0") for signal in words[2:]):  # its code may run at any time
            for target in re.findall(r"(?<![-\w$])([A-Za-z_]\w*)\+?=", words[1].text):
                shell.restore({target: Variable(unknown(target, span), attributes=VOLATILE)})
    else:
        run_program(shell, command, inner)
        if not words[0].known:
            _run_unknown(shell, words)
        if name == "exec" and inner.wrappers:
            shell.leave(shell.returns[0])


def _run_unknown(shell: Shell, words: Sequence[Word]) -> None:
    """Runs a command whose name is unknown. It may be a function or, in evaluated text, any code."""
    if any(word.known for word in words) and UNKNOWN_PART.fullmatch(words[0].text) and not words[0].choices:
        return  # as in `$PYTHON bench.py`
    if shell.calling[-1:] == ["eval"] and "/" not in words[0].text.partition("=")[0]:
        doubt_unread(shell, words[0])
    for name in fitting(words[0], shell.functions):
        doubt_skipped(shell, shell.functions[name])


def _record(
    shell: Shell,
    words: Sequence[Word],
    inner: Unwrapped,
    span: Span,
    start: int,
    redirects: tuple[Redirect, ...],
    stdin: Word | None,
) -> Command:
    env, commands, wrappers, image = shell.environment(), shell.trace.commands, shell.wrappers, shell.image
    if inner is not _BARE and inner.wrappers:
        wrappers, image = wrappers + inner.wrappers, inner.image or image
        env = inner.environment(env)
        shell.trace.settings += inner.settings
        shell.trace.reads.update(inner.passed)
    here = shell.state.get("PWD", UNSET)
    start = start if shell.piped is None else min(start, shell.piped)
    feeding = tuple(commands[start:][-limits.VARIANTS :]) if start < len(commands) else ()
    maybe = shell.undecided > 0 or (
        any(shell.returns) and any(exit.status == 0 for exits in shell.returns[1:] for exit in exits)
    )
    directory = here.value if here.span and isinstance(here.value, Word) else None
    assumed = bool(shell.assumptions) or UNMODELLED in shell.state
    command = Command(tuple(words), span, env, wrappers, image, stdin, redirects, feeding, directory, maybe, assumed)
    if inner.at_entry_point:
        command = command._replace(at_entry_point=True)
    for word in words[1:] if shell.wrote else ():
        path = word.text.partition("=")[2] if "=" in word.text and word.text.startswith("--") else word.text
        if path in shell.wrote and isinstance(text := shell.file(path).value, Word):
            shell.trace.written.setdefault(len(commands), {})[path] = text
    commands.append(command)
    return command
