"""Options that the repository's own functions and Python programs refuse."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from checker.checks import diagnostic
from checker.checks.findings import Fault
from checker.core.facts import Command, Related, Word
from checker.core.python_command import may_be_python
from checker.core.source import Span
from checker.core.wording import did_you_mean
from checker.project.snapshot import Snapshot
from checker.readers.python.argparsers import declared_options
from checker.shell.evaluate.machine import WORKSPACE

_OF_FUNCTIONS = diagnostic.Params(code="refused-option")
_LONG_FLAG = re.compile(r"(--[A-Za-z][\w-]*)(?:=|$)").match
_IS_TEST = re.compile(r"(?:^|/)test[-_][^/]*$|[-_]test\.\w+$|\.bats$").search


def refused(side: Snapshot) -> Iterator[Fault]:
    """A test may give a wrong option on purpose, so what it gives is never an error."""
    commands = (command for facts in side.files(".py") for command in facts.commands)
    of_programs = (fault for command in commands for fault in _by_program(side, command))
    for fault in (*diagnostic.with_code(_OF_FUNCTIONS, side.faults), *of_programs):
        yield fault._replace(cap="warning") if _IS_TEST(fault.span.path) else fault


def _by_program(side: Snapshot, command: Command) -> Iterator[Fault]:
    words = command.words
    index = next((index for index, word in enumerate(words[:3]) if word.text.endswith(".py")), None)
    if index is None or (index and not may_be_python(command.program)) or (index == 2 and words[1].text != "-u"):
        return
    path, sure = _located(side, command, words[index])
    source = side.tree.find(path) if path else None
    options = declared_options(source) if source else None
    if options is None:
        return
    for word in words[index + 1 :]:
        if word.text == "--":
            return
        flag = _LONG_FLAG(word.text)
        if flag and " " not in word.text and not any(option.startswith(flag[1]) for option in options):
            message = f"{path} does not take `{flag[1]}`, and exits{did_you_mean(flag[1], options)}"
            related = (Related(Span(path), "the program"),)
            cap = None if sure and not word.assumed else "warning"
            yield Fault(word.span, f"{path} {flag[1]}", {"message": message}, related, cap=cap)  # type: ignore[arg-type]


def _located(side: Snapshot, command: Command, program: Word) -> tuple[str, bool]:
    """The file that a command runs, and whether that is sure. Failing the whole path, a folder and a name will do."""
    text = posixpath.join(command.directory.text if command.directory else "", program.text)
    if text.startswith("/") or not command.image:
        inside = text.removeprefix(f"{WORKSPACE}/")
        folders = dict.fromkeys((side.root, "", posixpath.dirname(command.span.path)))
        found = {side.tree.resolve(posixpath.join(folder, inside)) for folder in folders if inside[0] != "/"} - {None}
        if len(found) == 1:
            return found.pop() or "", program.certain and not command.image
    ending = posixpath.normpath(text.rpartition(">")[2]) if "<?" in text else ""
    named = side.tree.by_name.get(posixpath.basename(ending), []) if ending.endswith(".py") else []
    paths = [path for path in named if f"/{path}".endswith(ending)]
    return (paths[0] if len(paths) == 1 and ending.count("/") > 1 else ""), False
