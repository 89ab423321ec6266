"""The files that a command changes, and the installed packages that they lie in."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checker.checks.patterns.installed import SIGNS, locate, mentioned, printed_path, readable, traced
from checker.checks.patterns.installs import package_name
from checker.checks.patterns.invocation import Invocation, invocation
from checker.checks.patterns.values import Value
from checker.config.vocabulary import Vocabulary, Writes
from checker.core.facts import Command, Redirect, Word
from checker.core.python_command import may_write
from checker.core.source import Source, Span
from checker.core.structs import Struct
from checker.repo.tree import Tree
from checker.shell.values import UNKNOWN_PART

_WRITING = (">", ">>", ">|", "&>", "&>>")


class Write(NamedTuple):
    target: Value
    packages: list[Value]
    place: str  # site-packages, sources, or unknown


class Surroundings(Struct):
    tree: Tree
    vocabulary: Vocabulary
    source: Source  # the file that holds the command
    commands: Sequence[Command]  # all of that file
    telling: bool  # the text looks up or spells out where a package is installed


class _Target(Struct):
    path: str
    span: Span
    code: str | None = None  # the diff or the program that does the writing, where it is one
    is_diff: bool = False


def surroundings(tree: Tree, vocabulary: Vocabulary, path: str, commands: Sequence[Command]) -> Surroundings:
    source = tree.source(path)
    return Surroundings(tree, vocabulary, source, commands, source.holds(*SIGNS, *vocabulary.source_folders))


def is_to_file(redirect: Redirect) -> bool:
    return redirect.operator in _WRITING and not redirect.target.text.startswith("/dev/")


def writes(command: Command, call: Invocation, around: Surroundings) -> Iterator[Write]:
    for target in _targets(command, call, around):
        if not target.path.startswith("/dev/"):
            yield _located(target, command, around)


def _targets(command: Command, call: Invocation, around: Surroundings) -> Iterator[_Target]:
    for operator, word in command.redirects:
        if operator in _WRITING:
            yield _Target(word.text, word.span)
    if call.program == "python":
        yield from _of_python(command, call, around)
        return
    if call.program == "find" and call.operands and call.has(("-exec", "-execdir")):
        start = next(at for at, word in enumerate(command.words) if word.text in ("-exec", "-execdir")) + 1
        found = (Word(f"{call.operands[0].text}/*", word.span) if word.text == "{}" else word for word in command.words)
        inner = command._replace(words=tuple(word for word in list(found)[start:] if word.text not in (";", "+")))
        yield from _targets(inner._replace(redirects=()), invocation(inner, around.vocabulary.programs), around)
    programs, operands = around.vocabulary.programs, call.operands
    program = programs.get(call.program)
    if operands and (subcommand := programs.get(f"{call.program} {operands[0].text}")):
        program, operands = subcommand, operands[1:]
    known = program.writes if program else None
    if known and not call.has(known.unless) and (not known.only_with or call.has(known.only_with)):
        diff = _diff(command, call, around) if known.diff else None
        here = [Value(".", command.span)] if known.here else []
        for value in _written(known, call, operands) or here:
            yield _Target(value.text, value.span or command.span, diff, known.diff)


def _written(known: Writes, call: Invocation, operands: list[Value]) -> list[Value]:
    if given := call.values(known.options):
        return given
    operands = operands[bool(known.script) and not call.has(known.script) :]
    return {"all": operands, "first": operands[:1], "last": operands[1:][-1:], None: []}[known.operands]


def _content(path: str, command: Command, around: Surroundings) -> str | None:
    """A file that the script writes from a here-document, or else the repository's file that a path must mean."""
    for other in around.commands:
        if other.stdin and any(
            redirect.target.text == path and redirect.operator in _WRITING for redirect in other.redirects
        ):
            return other.stdin.text
    name = posixpath.basename(path)
    named = around.tree.by_name.get(name, []) if name.endswith((".py", ".patch", ".diff")) else []
    beside = posixpath.join(posixpath.dirname(command.span.path), name)
    source = around.tree.find(beside if beside in named else named[0]) if beside in named or len(named) == 1 else None
    return source.text if source else None


def _diff(command: Command, call: Invocation, around: Surroundings) -> str:
    if command.stdin:
        return command.stdin.text
    paths = [*(word.text for word in call.words), *(redirect.target.text for redirect in command.redirects)]
    paths += (word.text for feeder in command.fed_by for word in feeder.words[1:])
    return next(filter(None, (_content(path, command, around) for path in paths)), "")


def _of_python(command: Command, call: Invocation, around: Surroundings) -> Iterator[_Target]:
    inline, arguments = call.values(["-c"]), [operand.text for operand in call.operands]
    if inline:
        code: str | None = inline[0].text
    elif arguments[:1] in ([], ["-"]):
        code, arguments = command.stdin.text if command.stdin else None, arguments[1:]
    else:
        code, arguments = _content(arguments[0], command, around), arguments[1:]
    if not (code and may_write(code)):
        return
    env = {name: setting.value.text for name, setting in command.env.items()}
    folders = around.vocabulary.source_folders
    given = (_resolved(text, command, around) for text in (*arguments, *re.findall(r"<\?\w+>", code), *env.values()))
    if _finds_package(code, (*SIGNS, *folders)) or (around.telling and any(locate(path, folders) for path in given)):
        from checker.checks.patterns.python_writes import python_writes  # imports libcst

        found = python_writes(code, arguments, env)
        # A program may look for one file under several roots.
        for path in {path.rpartition("-packages/")[2]: path for path in found}.values():
            yield _Target(path, command.words[0].span, code)


def _finds_package(code: str, signs: Sequence[str]) -> bool:
    """Whether code looks up where a package is installed. A program's own `__file__` does not count."""
    return any((".__file__" if sign == "__file__" else sign) in code for sign in signs)


def _resolved(path: str, command: Command, around: Surroundings) -> str:
    if command.directory and not path.startswith(("/", "<?", "~")):
        path = posixpath.normpath(f"{command.directory.text}/{path}")
    if not around.telling:
        return path
    path = traced(path, around.source.text, command.span.start, around.vocabulary.source_folders)
    if substitution := UNKNOWN_PART.match(path):
        # `$(python -c ...)` written in place, in this command or in the `cd` before it.
        lines = around.source.text[: command.span.end]
        starts = (lines.rfind("$(", command.span.start), lines.rfind('cd "$('), lines.rfind("cd $("))
        start = max(starts) if command.directory or starts[0] >= 0 else -1
        if start >= 0 and (printed := printed_path(around.source.text[start : start + 300].partition("\n")[0])):
            return printed + path[substitution.end() :]
    return path


def _is_cloned(path: str, command: Command, around: Surroundings) -> bool:
    """Whether the file fetched the sources itself, to build them."""
    for other in around.commands:
        texts = [word.text for word in other.words]
        if other.program == "git" and "clone" in texts and other.span.start <= command.span.start:
            made = posixpath.basename(texts[-1]).removesuffix(".git") if "://" in texts[-1] else texts[-1]
            folder = _resolved(made, other, around)
            if f"{path}/".startswith(f"{folder.rstrip('/')}/"):
                return True
    return False


def _located(target: _Target, command: Command, around: Surroundings) -> Write:
    folders = around.vocabulary.source_folders
    path = _resolved(target.path, command, around)
    location, code = locate(path, folders), target.code or ""
    patched = re.findall(r"(?m)^\+\+\+ (?:b/)?(?:python/)?(\w+)/", code) if target.is_diff else []
    names, sure = list(map(package_name, patched)), location is not None
    if location and location.package:
        names = [location.package]
    elif location and target.code is None:  # something is copied into site-packages itself
        copied = (word.text.rstrip("/") for word in command.words[1:-1] if not word.text.startswith("-"))
        names = [package_name(posixpath.basename(path)) for path in copied]
    elif location and not names:
        names, sure = mentioned(code or around.source.text, folders) or [location.beside], target.is_diff
    elif not names and target.code is not None and re.fullmatch(r"<\?(?!PWD>)[^>]*>", path):
        names = mentioned(around.source.text, folders) if target.is_diff else mentioned(code, {})
    if target.is_diff and not any(names) and (location or re.fullmatch(r"\.|<\?(?!PWD>)[^>]*>", path)):
        # A diff that is not in the repository is usually named after what it patches.
        written = " ".join(
            word.text for word in (*command.words[1:], *(redirect.target for redirect in command.redirects))
        )
        names, sure = re.findall(r"[a-z]+", written.lower()), False
    shown = readable(path)
    place = "unknown" if location is None else "site-packages" if "-packages" in path else "sources"
    if place == "sources" and _is_cloned(path, command, around):
        names = []
    span, own = target.span, command.span
    if span.path != own.path or not own.start <= span.start <= own.end:  # a variable's text is where it was assigned
        span = own
    packages = [Value(name, span, sure=sure, shown=shown) for name in dict.fromkeys(names) if name]
    return Write(Value(shown, span), packages, place)
