"""`$NAME` and `${NAME:-default}`, as Compose and Docker fill them in before anything runs."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from checker.core.budget import spend
from checker.core.facts import Word
from checker.core.source import Span, Text
from checker.readers.embedded import TEMPLATE, variable
from checker.shell.syntax.texts import value_at
from checker.shell.values import assume, is_empty, join, pieces_of, plain, unknown

_MARKS = r"\$\$|\$\{(?P<opened>\w+)(?P<operator>:?[-+?=])?|\$(?P<name>[A-Za-z_]\w*)|[{}]"


@dataclass
class _Braces:
    """A `${` that is not closed yet, with what follows its operator."""

    name: str = ""
    operator: str = ""
    start: int = 0
    parts: list[Word] = field(default_factory=list)
    depth: int = 0  # plain braces that are open inside it


def interpolated(text: Text, values: Mapping[str, Word], templates: str = TEMPLATE) -> Word:
    """A name without a value is unknown or, if it has a default, assumed unset. `templates` match unknown parts."""
    stack, at = [_Braces()], 0
    for mark in re.finditer(f"(?P<template>{templates})|{_MARKS}", text.text, re.DOTALL):
        inner, span = stack[-1], text.span(*mark.span())
        if mark[0] == "{" or (mark[0] == "}" and (inner.depth or len(stack) == 1)):
            inner.depth = max(inner.depth + (1 if mark[0] == "{" else -1), 0)
            continue
        inner.parts.append(value_at(text, at, mark.start()))
        at = mark.end()
        if mark["opened"]:
            stack.append(_Braces(mark["opened"], mark["operator"] or "", mark.start()))
        elif mark[0] == "}":
            stack.pop()
            stack[-1].parts += _filled_in(_closed(inner, values, text.span(inner.start, mark.end())))
        elif mark["name"]:
            inner.parts += _filled_in(values.get(mark["name"]) or unknown(mark["name"], span))
        else:
            inner.parts.append(variable(mark, span, {}) if mark["template"] else Word("$", span, literal=False))
    end = len(text.text)
    rest = unknown(stack[1].name, text.span(stack[1].start, end)) if stack[1:] else value_at(text, at, end)
    return join([*stack[0].parts, rest], text.span(0, end))


def _filled_in(value: Word) -> list[Word]:
    spend(50 * len(pieces_of(value)) + len(value.text) // 16)
    return [plain(part)._replace(literal=False) for part in pieces_of(value)]


def _closed(braces: _Braces, values: Mapping[str, Word], span: Span) -> Word:
    value, operand, operator = values.get(braces.name), join(braces.parts), braces.operator[-1:]
    if operator in ("", "?"):
        return value if value and (operator or not operand.text) else unknown(braces.name, span)
    is_unset = value is None or (braces.operator[0] == ":" and is_empty(value))
    if is_unset is None:
        return unknown(braces.name, span)
    if operator == "+":
        result = Word("", span) if is_unset else operand
    else:
        result = value if value and not is_unset else operand
    return assume(result) if value is None or value.assumed else result
