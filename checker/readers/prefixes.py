"""Finds an engine behind a wrapper that is not listed, or in a variable that only hints at it."""

from __future__ import annotations

from collections.abc import Container, Iterator
from functools import cache

from checker.core.budget import spend
from checker.core.facts import Command, Word
from checker.core.python_command import may_be_python
from checker.engines.launchers import Launchers
from checker.shell.evaluate.wrappers import PROGRAMS, unwrap
from checker.shell.values import UNKNOWN_PART

# Their arguments are text, whatever it says.
_RUNS_NOTHING = frozenset(
    "echo printf logger grep egrep rg pgrep pkill killall kill ps man which type command whereis pip pip3 git "
    "curl cat tee ls sed awk jq mkdir touch rm set trap alias eval source .".split()
)


@cache
def _programs(known: Launchers) -> frozenset[str]:
    return frozenset(entry.partition(" ")[0] for entry in known.entries)


def guessed_commands(command: Command, known: Launchers, functions: Container[str]) -> Iterator[Command]:
    """What a command that starts no engine on its face may run in the end. Each is an assumption."""
    words = command.words
    if len(words) < 2 or words[0].text in functions or (command.program in _RUNS_NOTHING and not words[0].maybe):
        return
    engines, program = _programs(known), ""
    for index, word in enumerate(words[:-1]):
        previous, program = program, word.text.rpartition("/")[2]
        # What follows several words that may each be Python is read from the first of them.
        is_python = may_be_python(program) and (word.known or not may_be_python(previous))
        if index and (program in PROGRAMS or program in engines or is_python):
            spend(len(words))
            inner = unwrap(words[index:])
            env = {name: setting for name, setting in command.env.items() if not inner.isolated or name in inner.passed}
            yield command._replace(
                words=tuple(inner.words),
                env=env | {setting.name: setting for setting in inner.settings},
                wrappers=(*command.wrappers, *words[:index], *inner.wrappers),
                image=inner.image or command.image,
                assumed=True,
                at_entry_point=inner.at_entry_point,
            )
        if not word.known:  # `"$VLLM_BIN" serve`
            written = {UNKNOWN_PART.sub("", text).rpartition("/")[2].strip() for text in (word.text, *word.choices)}
            hints = " ".join(UNKNOWN_PART.findall(program)).lower()
            for name in sorted(name for name in engines if name in hints or name in written):
                if f"{name} {words[index + 1].text}" in known.entries:
                    spend(len(words))
                    yield command._replace(words=(Word(name, word.span), *words[index + 1 :]), assumed=True)
