"""What becomes of the variables that code which is not followed may have set."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from checker.core.facts import Word
from checker.core.source import Span
from checker.shell.evaluate.machine import SKIPPED_END, Shell
from checker.shell.evaluate.state import UNMODELLED, Array
from checker.shell.evaluate.summary import summaries_of
from checker.shell.syntax.tree import Compound
from checker.shell.values import NOTHING, UNKNOWN_PART, assume, unknown

EVERY_NAME = "*"  # among the names that a statement touched
_ABOUT_THE_SCRIPT = ("PWD", "BASH_SOURCE")
_ENDS_WELL = re.compile(r"(?<!\S)(exec|exit(?! [1-9]))(?!\S)").search
# These set variables of their own, and none of the script's.
_ACTIVATES = re.compile(
    r"(^|/)(activate|conda\.sh|mamba\.sh|setvars\.sh|os-release|\.cargo/env|\.local/bin/env)$"
    r"|^<\?(conda|mamba|micromamba|pyenv)>$"
).search


def fitting(word: Word, names: Iterable[str]) -> list[str]:
    """The names that a word with unknown parts can stand for."""
    if word.choices:
        return [name for name in names if name in word.choices]
    parts = UNKNOWN_PART.split(word.text)
    return [name for name in names if name.startswith(parts[0]) and name.endswith(parts[-1])]


def _variables(shell: Shell) -> list[str]:
    return [name for name in shell.state if name.isidentifier() and name != "IFS"]


def doubt(shell: Shell, names: Iterable[str], unread: Span | None = None) -> None:
    """Marks the values of some variables as assumed. After `unread` code, an empty value becomes unknown."""
    for name in names:
        shell.touched.add(name)
        variable = shell.state.get(name)
        if variable is None or variable.target or "r" in variable.attributes or name in _ABOUT_THE_SCRIPT:
            continue
        old, setting = variable.value, variable.setting
        value: Word | Array
        if isinstance(old, Array):
            value = old._replace(items=tuple(map(assume, old.items)))
            if unread and not old.items:
                value = old.extended([replace(unknown(name, unread), maybe=True)])
        else:
            value = unknown(name, unread) if unread and not (old and old.text) else assume(old or NOTHING)
            setting = setting and setting._replace(value=replace(value, maybe=setting.value.maybe))
        shell.restore({name: variable._replace(value=value, setting=setting, partial=variable.partial or old is None)})


def doubt_skipped(shell: Shell, statement: Compound) -> None:
    """Marks as assumed the variables that a statement may set, when only an assumption decides which parts run."""
    if shell.survey:
        return
    summaries = summaries_of(statement, shell.functions)
    doubt(shell, {name for summary in summaries for name in summary.overwrites})
    if shell.context.starter and any(_ENDS_WELL(summary.words) for summary in summaries):
        shell.mark(SKIPPED_END)
    if (
        shell.context.host is None
        and summaries[0].calls & {"source", ".", "eval"}
        and "activate" not in summaries[0].words
    ):
        shell.touched.add(EVERY_NAME)
        doubt(shell, _variables(shell))


def with_other_values(shell: Shell, names: Iterable[str], branch: Callable[[], object]) -> None:
    """Takes a branch that the values of some variables rule out. Whoever gets there has given them other values."""
    before = {name: shell.state[name] for name in names if name in shell.state and name not in _ABOUT_THE_SCRIPT}
    forgotten = {
        name: variable._replace(value=unknown(name, variable.value.span))
        for name, variable in before.items()
        if isinstance(variable.value, Word) and variable.value.known
    }
    shell.state.update(forgotten)
    branch()
    shell.state.update(
        {name: before[name] for name, variable in forgotten.items() if shell.state.get(name) is variable}
    )


def doubt_any(shell: Shell, name: Word) -> None:
    """Marks as assumed each variable that an assignment to an unknown name may set."""
    shell.open = True
    shell.touched.add(EVERY_NAME)
    doubt(shell, fitting(name, _variables(shell)), name.span)


def doubt_unread(shell: Shell, code: Word) -> None:
    """Marks variables as assumed after this shell runs a file or a program's output that cannot be read."""
    shell.open, shell.trace.complete = True, False
    if not _ACTIVATES(code.text):
        doubt_any(shell, unknown("name", code.span))


def note_failure(shell: Shell) -> None:
    """Under `set -e`, a command that is sure to run and to fail may end the script, so no later one is certain."""
    is_sure = not (shell.wanted or shell.undecided or shell.assumptions or shell.dead or shell.survey)
    if is_sure and shell.option("errexit") is not False:
        shell.mark(UNMODELLED)
