"""Options that a function refuses, told from the `while ... case $1 in` with which it reads its arguments."""

from __future__ import annotations

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache

from checker.core.facts import ReadFault, Related, Word
from checker.core.source import Span
from checker.core.structs import Struct
from checker.core.wording import did_you_mean
from checker.shell.evaluate.machine import Shell
from checker.shell.syntax.tree import (
    Block,
    Case,
    Function,
    Group,
    Literal,
    Parameter,
    Simple,
    Template,
    Token,
    While,
)
from checker.shell.syntax.walk import nodes_in


class Choice(Struct):
    """One pattern of the loop's `case`."""

    pattern: str
    takes: int | None  # how many arguments it uses up, the option included; None if that is not fixed
    refusal: Span | None  # the `exit` or `return` with which it fails


def note_refused_option(shell: Shell, function: Function, arguments: Sequence[Word]) -> None:
    """Follows the loop over the arguments for as long as it is clear which of them are options."""
    choices, index = choices_of(function), 0
    while choices and index < len(arguments):
        word = arguments[index]
        if word.maybe or not word.known:
            return
        choice = next((choice for choice in choices if fnmatchcase(word.text, choice.pattern)), None)
        if choice and choice.refusal and "*" in choice.pattern and word.span.path == shell.path:
            hint = did_you_mean(word.text, (choice.pattern for choice in choices if not choice.refusal))
            message = f"`{function.name}` does not take `{word.text[:60]}`, and fails{hint}"
            related = (Related(choice.refusal, "it is refused here"),)
            certain = word.certain and not shell.wanted
            subject = f"{function.name} {word.text[:60]}"
            shell.trace.faults.append(ReadFault("refused-option", word.span, subject, message, related, certain))
        if not (choice and choice.takes) or choice.refusal:
            return
        index += choice.takes


@lru_cache(maxsize=1 << 8)
def choices_of(function: Function) -> tuple[Choice, ...]:
    """The patterns of a function's loop over its options. Empty if it has none, or may change its arguments first."""
    body = function.body.body if type(function.body) is Group else ()
    for index, loop in enumerate(body):
        if type(loop) is While and loop.body and type(case := loop.body[0]) is Case and _is_first(case.subject):
            if _calls(body[:index], "shift", "eval") or any(_resets(call) for call in _calls(body[:index], "set")):
                return ()
            if _calls(loop.condition, "getopts") or _tests_first(loop.condition):
                return ()
            choices = [
                (_pattern(token), _shifts(arm.body + loop.body[1:]) if arm.terminator == ";;" else None, arm.body)
                for arm in case.arms
                for token in arm.patterns
            ]
            if any(pattern is None for pattern, _, _ in choices):
                return ()
            return tuple(Choice(pattern or "", takes, _refusal(block)) for pattern, takes, block in choices)
    return ()


def _is_first(token: Token) -> bool:
    return type(token) is Template and [getattr(part, "name", "") for part in token.parts] == ["1"]


def _tests_first(condition: Block) -> bool:
    """Whether a loop's condition looks at `$1`, as `while [[ $1 == -* ]]` does.

    Such a loop may end at an argument that its `case` would refuse.
    """
    return any(type(node) is Parameter and node.name == "1" for node in nodes_in(condition))


def _resets(call: Simple) -> bool:
    return any(getattr(word, "text", "--") == "--" for word in call.words)


def _name(node: object) -> str:
    return getattr(node.words[0], "text", "") if type(node) is Simple and node.words else ""


def _calls(block: Block, *names: str) -> list[Simple]:
    return [node for node in nodes_in(block) if _name(node) in names]


def _pattern(token: Token) -> str | None:
    if isinstance(token, Word):
        return token.text
    texts = [part.value.text for part in token.parts if type(part) is Literal]
    return "".join(texts) if len(texts) == len(token.parts) and "(" not in texts else None


def _number(call: Simple) -> int | None:
    """The argument of `shift`, `exit` or `return`, if it is a plain number."""
    text = getattr(call.words[1], "text", "") if call.words[1:] else ""
    return int(text) if re.fullmatch(r"[0-9]{1,3}", text) else None


def _shifts(block: Block) -> int | None:
    direct = [node for node in block if type(node) is Simple and _name(node) == "shift"]
    counts = [_number(call) if call.words[1:] else 1 for call in direct]
    if None in counts or len(_calls(block, "shift", "break", "continue", "set")) > len(direct):
        return None
    return None if any(_name(node) in ("exit", "return") for node in block) else sum(filter(None, counts))


def _refusal(block: Block) -> Span | None:
    """The failing end of an arm that does nothing but complain."""
    last = block[-1] if block else None
    if type(last) is Simple and _name(last) in ("exit", "return") and _number(last):
        return last.span if all(type(node) is Simple for node in block) else None
    return None
