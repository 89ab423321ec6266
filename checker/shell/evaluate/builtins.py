"""The commands that change the shell itself."""

from __future__ import annotations

import posixpath
from collections.abc import Callable, Sequence
from itertools import count

from checker.core.budget import spend
from checker.core.facts import Word
from checker.core.source import Span
from checker.shell.evaluate import utilities
from checker.shell.evaluate.assignments import assign_to
from checker.shell.evaluate.doubts import doubt_skipped
from checker.shell.evaluate.expansion import (
    Splitter,
    ifs_of,
    separators,
)
from checker.shell.evaluate.machine import BLANKS, WORKSPACE, RequiredNamesError, Shell
from checker.shell.evaluate.options import set_options, shopt
from checker.shell.evaluate.parameters import integer_of, key_of
from checker.shell.evaluate.predicates import test_arguments
from checker.shell.evaluate.state import ARGUMENTS, INPUT, UNMODELLED, UNSET, Array, Variable, items_of
from checker.shell.values import (
    NOTHING,
    ScriptPath,
    computed,
    join,
    label,
    perhaps,
    pieces_of,
    portion,
    script_path,
    unknown,
)

Words = Sequence[Word]
_STACK = "pushed:"  # in the state, before the number of a folder that `pushd` left


def _options(words: Words, valued: str = "") -> tuple[dict[str, Word], Words]:
    options = {}
    while words and words[0].text.startswith("-") and len(words[0].text) > 1:
        flag, words = words[0], words[1:]
        if flag.text == "--":
            break
        for at, letter in enumerate(flag.text[1:], 2):
            options[letter] = flag
            if letter in valued:
                attached = at < len(flag.text) or not words
                options[letter], words = (portion(flag, at), words) if attached else (words[0], words[1:])
                break
    return options, words


def _unset(shell: Shell, words: Words, span: Span) -> None:
    options, names = _options(words)
    for word in names:
        name, bracket, rest = word.text.partition("[")
        if "n" not in options:
            name = shell.state.get(name, UNSET).target or name
        variable = shell.state.get(name, UNSET)
        if "f" in options:
            shell.functions = {key: kept for key, kept in shell.functions.items() if key != name or shell.survey}
        elif bracket and isinstance(array := variable.value, Array):
            key = key_of(shell, array, Word(rest[:-1], span, word.known and "$" not in rest))
            if key is None or not (array.exact or array.keys):
                shell.bind(name, array._replace(items=tuple(map(perhaps, array.items))), span)
            else:
                shell.bind(name, array.with_item(key, None), span)
        elif not name.isidentifier():
            assign_to(shell, word, NOTHING)
        elif "r" not in variable.attributes:
            shell.restore({name: UNSET})


def _shift(shell: Shell, words: Words, span: Span) -> None:
    number, arguments = integer_of(shell, words[0]) if words else 1, shell.arguments(span)
    if number is None or any(word.maybe for word in arguments[:number]):
        shell.state[ARGUMENTS] = Variable(Array((perhaps(unknown(ARGUMENTS, span)),)))
    elif 0 <= number <= len(arguments):
        shell.state[ARGUMENTS] = Variable(Array(arguments[number:]))
    else:
        shell.status = 1


def _code(shell: Shell, words: Words, before: int | None) -> None:
    number = integer_of(shell, words[0]) if words else before
    shell.status = None if number is None else number % 256


def _exit(shell: Shell, words: Words, span: Span) -> None:
    if shell.assumptions and shell.restarts and not shell.undecided and not shell.survey:
        names = {name for names in shell.assumptions for name in names} - shell.given
        # A value that is itself an assumption does not say on which name it rests. The arguments are the likeliest.
        guessed = set(shell.guessed) - shell.given
        names = names or guessed & {ARGUMENTS} or guessed
        if names:
            raise RequiredNamesError(names)
    _code(shell, words, shell.previous)
    shell.exit(shell.status, span)


def _return(shell: Shell, words: Words, span: Span) -> None:
    _code(shell, words, shell.previous)
    shell.shaky = shell.shaky or bool(shell.assumptions)
    if shell.assumptions and shell.calling and (function := shell.functions.get(shell.calling[-1])):
        doubt_skipped(shell, function)
    shell.leave(shell.returns[-1])


def _jump(shell: Shell, words: Words, which: int) -> None:
    if shell.loops:
        levels = (integer_of(shell, words[0]) if words else 1) or 1
        shell.leave(shell.loops[-max(1, min(levels, len(shell.loops)))][which])


def _cd(shell: Shell, words: Words, span: Span) -> None:
    _, paths = _options(words)
    before = shell.state.get("PWD", UNSET)
    here, target = before.value, paths[0] if paths else unknown("PWD", span)
    if target.text == "-":
        shell.restore({"PWD": shell.state.get("OLDPWD") or Variable(unknown("PWD", span), span), "OLDPWD": before})
        _prints(shell, words, span)
        return
    anchored = type(pieces_of(target)[0]) is ScriptPath
    if anchored and target.known:
        target = script_path(posixpath.normpath(posixpath.join(WORKSPACE, target.text)), span)
    elif not target.text.startswith(("/", "<?")) and isinstance(here, Word):
        path = join([here, computed("/", span), target])
        spend(len(path.text))
        target = type(here)(posixpath.normpath(path.text), span, literal=False) if path.known else path
    shell.restore({"PWD": Variable(target, span), "OLDPWD": before})
    if shell.wanted and not (anchored or _is_in_repository(shell, target)):
        shell.status, shell.ran_program = None, True  # it may fail, as a program may


def _is_in_repository(shell: Shell, folder: Word) -> bool:
    path, folders = folder.text[len(WORKSPACE) + 1 :], shell.context.tree.directories
    is_inside = folder.known and f"{folder.text}/".startswith(f"{WORKSPACE}/")
    return is_inside and (path in folders or shell.context.root + path in folders)


def _stack_size(shell: Shell) -> int:
    return next(size for size in count() if shell.state.get(f"{_STACK}{size}", UNSET).value is None)


def _pushd(shell: Shell, words: Words, span: Span) -> None:
    shell.write(unknown("dirs", span))
    if len(words) == 1 and not words[0].text.startswith(("+", "-")):
        shell.restore({f"{_STACK}{_stack_size(shell)}": shell.state.get("PWD", UNSET)})
        _cd(shell, words, span)
    else:
        _lose_folder(shell, span)


def _popd(shell: Shell, words: Words, span: Span) -> None:
    shell.write(unknown("dirs", span))
    top = f"{_STACK}{_stack_size(shell) - 1}"
    if words or top not in shell.state or shell.state[top].partial:
        _lose_folder(shell, span)
    else:
        shell.restore({"PWD": shell.state[top], "OLDPWD": shell.state.get("PWD"), top: UNSET})


def _lose_folder(shell: Shell, span: Span) -> None:
    shell.restore({f"{_STACK}{index}": UNSET for index in range(_stack_size(shell))})
    _cd(shell, (), span)


def _pwd(shell: Shell, words: Words, span: Span) -> None:
    shell.write(*items_of(shell.state.get("PWD", UNSET).value), computed("\n", span))


def _take_line(shell: Shell, span: Span) -> Word | None:
    """Takes a line from the input. None when the input is not known."""
    text = shell.state.get(INPUT, UNSET).value
    if not isinstance(text, Word) or not text.known:
        shell.status = None
        return None
    end = text.text.find("\n")
    shell.status = int(end < 0)
    shell.state[INPUT] = Variable(NOTHING if end < 0 else portion(text, end + 1))
    return text if end < 0 else portion(text, 0, end)


def _read(shell: Shell, words: Words, span: Span) -> None:
    options, names = _options(words, "adnNptui")
    whole = shell.state.get(INPUT, UNSET).value
    if "d" in options and not options["d"].text and isinstance(whole, Word):
        line, shell.status = whole if whole.known else None, 1
    else:
        line = _take_line(shell, span)
        if options.keys() & set("nNud") or (line and "r" not in options and "\\" in line.text):
            line, shell.status = None, None
    if "a" in options:
        splitter = Splitter(ifs_of(shell))
        splitter.split(line or perhaps(unknown(options["a"].text, span)))
        splitter.end()
        assign_to(shell, options["a"], Array(tuple(splitter.fields)))
        return
    blanks = "".join(char for char in ifs_of(shell) if char in BLANKS and names)
    for name in names or [Word("REPLY", span)]:
        value = unknown(label(name.text), span)
        if line is not None:
            line = portion(line, len(line.text) - len(line.text.lstrip(blanks)), len(line.text.rstrip(blanks)))
            gap = separators(ifs_of(shell)).search(line.text) if names and name is not names[-1] else None
            value, line = (portion(line, 0, gap.start()), portion(line, gap.end())) if gap else (line, NOTHING)
            if names and (last := separators(ifs_of(shell)).search(value.text)) and last.end() == len(value.text):
                value = portion(value, 0, last.start())  # a separator that ends the only field is dropped
        assign_to(shell, name, value)


def _mapfile(shell: Shell, words: Words, span: Span) -> None:
    options, names = _options(words, "dnOsuCc")
    name, text = names[0] if names else Word("MAPFILE", span), shell.state.get(INPUT, UNSET).value
    lines = [perhaps(unknown(label(name.text), span))]
    if isinstance(text, Word) and text.known and options.keys() == {"t"}:
        lines = [computed(line, span, text.assumed) for line in text.text.splitlines()]
    assign_to(shell, name, Array(tuple(lines)))
    shell.state[INPUT] = UNSET


def _let(shell: Shell, words: Words, span: Span) -> None:
    for word in words:
        value = shell.arithmetic(word, span)
        shell.answer(value.text != "0" if value.known else None)


def _getopts(shell: Shell, words: Words, span: Span) -> None:
    arguments = words[2:] or shell.arguments(span, tested=True)
    for name in (*(word.text for word in words[1:2]), "OPTARG", "OPTIND"):
        shell.bind(name, unknown(name, span) if arguments or name != "OPTIND" else computed("1", span), span)
    shell.status = None if arguments else 1
    shell.shaky = shell.shaky or ARGUMENTS not in shell.state


def print_to_variable(shell: Shell, words: Words, span: Span) -> None:
    """Runs `printf -v NAME`."""
    options, rest = _options(words, "v")
    assign_to(shell, options["v"], utilities.printf(rest, span) or unknown(label(options["v"].text), span))


def _prints(shell: Shell, words: Words, span: Span) -> None:
    """A builtin that changes nothing which is modelled."""
    shell.write(unknown("text", span))
    shell.status, shell.ran_program = None, True


BUILTINS: dict[str, Callable[[Shell, Words, Span], object]] = {
    "unset": _unset,
    "set": set_options,
    "shopt": shopt,
    "shift": _shift,
    "exit": _exit,
    "return": _return,
    "let": _let,
    "cd": _cd,
    "pushd": _pushd,
    "popd": _popd,
    "pwd": _pwd,
    "read": _read,
    "getopts": _getopts,
    "mapfile": _mapfile,
    "readarray": _mapfile,
    "break": lambda shell, words, span: _jump(shell, words, 0),
    "continue": lambda shell, words, span: _jump(shell, words, 1),
    "false": lambda shell, words, span: shell.answer(False),
    "test": lambda shell, words, span: shell.answer(test_arguments(shell, words)),
    "[": lambda shell, words, span: shell.answer(test_arguments(shell, words[:-1])),
    **dict.fromkeys((":", "true"), lambda shell, words, span: None),
    **dict.fromkeys(("umask", "hash"), _prints),
    **dict.fromkeys(("enable", "fc"), lambda shell, words, span: shell.mark(UNMODELLED)),
}
