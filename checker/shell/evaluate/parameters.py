"""The value of `$name` and of each form of `${...}`."""

from __future__ import annotations

import re
from functools import partial

from checker.core.budget import spend
from checker.core.facts import Word
from checker.shell.evaluate import patterns
from checker.shell.evaluate.machine import Shell
from checker.shell.evaluate.state import ARGUMENTS, UNSET, Array, items_of, merge_text
from checker.shell.evaluate.unset import note_unset
from checker.shell.syntax.escapes import single_quoted
from checker.shell.syntax.tree import Parameter, Token
from checker.shell.values import (
    NOTHING,
    OneOf,
    ScriptPath,
    assume,
    computed,
    is_empty,
    lift,
    one_of,
    pieces_of,
    portion,
    unknown,
)

# One value, several as from "$@", or the operand of `${a:-operand}`, which is expanded where the parameter stands.
Expanded = Word | list[Word] | Parameter
_DEFAULTS = frozenset({"-", ":-", "=", ":=", "+", ":+", "?", ":?"})
_CASES = {
    "^^": str.upper,
    ",,": str.lower,
    "^": lambda text: text[:1].upper() + text[1:],
    ",": lambda text: text[:1].lower() + text[1:],
}


def is_all(part: Parameter, mark: str) -> bool:
    return part.name == mark or (type(part.subscript) is Word and part.subscript.text == mark)


def integer_of(shell: Shell, token: Token | None) -> int | None:
    value = shell.language.text(shell, token)
    number = shell.arithmetic(value, value.span)
    return int(number.text) if number.known else None


def key_of(shell: Shell, array: Array, subscript: Token) -> str | None:
    if array.associative:
        key = shell.language.text(shell, subscript)
        return key.text if key.known else None
    index = integer_of(shell, subscript)
    if index is not None and index < 0:
        index += array.end
    return None if index is None or index < 0 else str(index)


def value_of(shell: Shell, part: Parameter) -> Expanded:
    name, span, operator = part.name, part.span, part.operator
    if not name:
        return unknown("text", span)
    if not operator and not part.prefix and part.subscript is None and name.isidentifier():
        if name not in shell.state:
            note_unset(shell, part)
        plain = shell.lookup(name, span)
        if plain is None and name in shell.context.withheld and shell.option("nounset"):
            shell.exit(1, span)
        if type(plain) is not Array:
            return plain or computed("", span, name not in shell.state)  # type: ignore[return-value]
    if part.prefix == "!":
        return _indirect(shell, part)
    value = _raw(shell, part, operator in _DEFAULTS or name == "#")
    name = shell.state.get(name, UNSET).target or name
    bound = name in shell.state or (not name.isidentifier() and ARGUMENTS in shell.state)
    if part.prefix == "#":
        return _length(part, value, bound)
    if operator in _DEFAULTS:
        return _default(shell, part, value, bound)
    if value is None:
        return computed("", span, not bound)
    if not operator:
        return value
    if not isinstance(value, list):
        return _edited(shell, part, value)
    return _slice(shell, part, value) if operator == ":" else [_edited(shell, part, item) for item in value]


def _raw(shell: Shell, part: Parameter, tested: bool) -> Word | list[Word] | None:
    name, span = part.name, part.span
    if not name.isidentifier() and name not in "0$!-":
        return _special(shell, name, part, tested)
    value = shell.lookup(name, span, tested)
    if part.subscript is None:
        if not isinstance(value, Array):
            return value
        return value.get("0") if value.exact else unknown(name, span)
    if is_all(part, "@") or is_all(part, "*"):
        return list(items_of(value))
    if isinstance(value, Word) and not value.known:
        return unknown(name, span)
    array = value if isinstance(value, Array) else Array(items_of(value))
    key = key_of(shell, array, part.subscript)
    return array.get(key) if key is not None and array.exact else unknown(name, span)


def _special(shell: Shell, name: str, part: Parameter, tested: bool) -> Word | list[Word] | None:
    if name == "?":
        return unknown("status", part.span) if shell.status is None else computed(str(shell.status), part.span)
    words = shell.arguments(part.span, tested)
    if name in "@*":
        return list(words)
    number = len(words) if name == "#" else int(name[:9])
    if any(word.maybe for word in words[:number]):
        return unknown(name, part.span)
    if name == "#":
        return computed(str(number), part.span, shell.open and ARGUMENTS not in shell.state)
    return words[number - 1] if 0 < number <= len(words) else None


def _indirect(shell: Shell, part: Parameter) -> Expanded:
    if is_all(part, "@") or is_all(part, "*"):
        value = shell.lookup(part.name, part.span)
        if isinstance(value, Array) and value.exact:
            return [computed(key, part.span) for key in value.indices]
        return [] if value is None else unknown(part.name, part.span)
    target = _raw(shell, part, False)
    if not isinstance(target, Word) or not target.known or part.operator in ("*", "@"):
        return unknown(part.name, part.span)
    name, bracket, rest = target.text.partition("[")
    if not (name.isidentifier() or name.isdecimal()):
        return unknown(part.name, part.span)
    return value_of(
        shell, part._replace(name=name, prefix="", subscript=Word(rest[:-1], part.span) if bracket else None)
    )


def _length(part: Parameter, value: Word | list[Word] | None, bound: bool) -> Word:
    if not isinstance(value, list):
        return lift(part.name, part.span, lambda text: str(len(text)), value or computed("", part.span, not bound))
    if any(word.maybe and not word.known for word in value) or (len(value) == 1 and not value[0].known):
        return unknown(part.name, part.span)
    if (fewest := sum(not word.maybe for word in value)) < len(value):
        assumed = any(word.assumed for word in value)
        return one_of(part.name, (computed(str(size), part.span, assumed) for size in range(fewest, len(value) + 1)))
    return computed(str(len(value)), part.span, not bound or any(word.assumed for word in value))


def _default(shell: Shell, part: Parameter, value: Word | list[Word] | None, bound: bool) -> Expanded:
    name, kind = part.name, part.operator[-1]
    missing = _is_missing(shell, part, value)
    if kind == "?":
        if missing and (not bound or (isinstance(value, Word) and value.assumed)):
            value = unknown(name, part.span)
            shell.bind(name, value)
        elif missing and name in shell.context.withheld:
            shell.exit(1, part.span)
        return NOTHING if value is None else value
    if missing is None:
        return _either(shell, part, value)
    if shell.survey and kind == "+" and not bound:
        return _either(shell, part, unknown(name, part.span))
    assumed = bool(missing and not bound) or (isinstance(value, Word) and value.assumed)
    if missing == (kind == "+"):
        return computed("", part.span, assumed) if missing or value is None else value
    if kind == "=":
        default = shell.language.text(shell, part.operand)
        shell.bind(name, assume(default) if assumed else default, part.span)
    return part._replace(prefix="assumed") if assumed else part


def _is_missing(shell: Shell, part: Parameter, value: Word | list[Word] | None) -> bool | None:
    if not value:
        return True
    if isinstance(value, list):
        return (
            None
            if all(word.maybe for word in value)
            else part.operator[0] == ":" and not value[1:] and is_empty(value[0])
        )
    if part.operator[0] == ":":
        return is_empty(value)
    variable = shell.state.get(part.name)
    return None if (variable.partial if variable else not value.known) else False


def _either(shell: Shell, part: Parameter, value: Word | list[Word] | None) -> Expanded:
    if isinstance(value, list):
        return value
    operand = shell.language.text(shell, part.operand)
    if part.operator[-1] == "+":
        return merge_text(part.name, operand, NOTHING)
    assert value is not None
    if type(value) is OneOf and value.options:
        value = one_of(part.name, (option if option.text else operand for option in value.options))
    if part.operator[-1] == "=":
        shell.bind(part.name, value, shell.state.get(part.name, UNSET).span or part.span)
    return value


def _slice(shell: Shell, part: Parameter, words: list[Word]) -> Expanded:
    if part.name in "@*":
        words = [*items_of(shell.state.get("0", UNSET).value), *words]
    array = shell.lookup(part.name, part.span) if part.name.isidentifier() else None
    if part.name.isidentifier() and not (isinstance(array, Array) and array.keys is None):
        return _sparse_slice(shell, part, array)
    bounds = _bounds_of(shell, part, len(words))
    if bounds is None or any(word.maybe for word in words[: bounds[0] if part.second is None else bounds[1]]):
        return unknown(part.name, part.span)
    return words[bounds[0] : bounds[1]]


def _sparse_slice(shell: Shell, part: Parameter, array: Word | Array | None) -> Expanded:
    """The offset is an index, and the length counts items."""
    if not isinstance(array, Array):
        return [] if array is None else unknown(part.name, part.span)
    bounds = _bounds_of(shell, part, array.end)
    if bounds is None or array.associative or not array.exact:
        return unknown(part.name, part.span)
    items = [item for key, item in zip(array.indices, array.items, strict=True) if int(key) >= bounds[0]]
    return items[: bounds[1] - bounds[0]]


def _bounds_of(shell: Shell, part: Parameter, size: int) -> tuple[int, int] | None:
    start, length = integer_of(shell, part.operand), size if part.second is None else integer_of(shell, part.second)
    if start is None or length is None:
        return None
    start += size if start < 0 else 0
    return (0, 0) if start < 0 else (start, max(start, size + length if length < 0 else start + length))


def _edited(shell: Shell, part: Parameter, value: Word) -> Word:
    name, span, operator = part.name, part.span, part.operator
    spend(len(value.text) // 8)
    if operator == ":":
        bounds = _bounds_of(shell, part, len(value.text)) if value.known else None
        return unknown(name, span) if bounds is None else portion(value, *bounds)
    if operator in _CASES and not shell.language.text(shell, part.operand).text:
        return lift(name, span, _CASES[operator], value)
    if operator == "@":
        change = {"Q": single_quoted, "U": str.upper, "L": str.lower}.get(shell.language.text(shell, part.operand).text)
        return lift(name, span, change, value) if change else unknown(name, span)
    pattern = shell.language.pattern(shell, part.operand)
    if operator[0] == "/":
        if shell.option("nocasematch") is not False:
            return unknown(name, span)
        return lift(
            name, span, partial(patterns.replaced, operator), value, pattern, shell.language.text(shell, part.second)
        )
    if operator[0] not in "#%":
        return unknown(name, span)
    if value.known and pattern.known and (kept := patterns.trimmed(value.text, pattern.text, operator)):
        return (
            portion(value, *kept)
            if not kept[0] or type(value) is not ScriptPath
            else computed(value.text[kept[0] :], span)
        )
    first = pieces_of(value)[0]
    if first.known and operator == "%%" and re.fullmatch(r"\w\*", pattern.text) and pattern.text[0] in first.text:
        return portion(value, 0, first.text.index(pattern.text[0]))  # what is not known is cut off

    def trim(text: str, glob: str) -> str | None:
        kept = patterns.trimmed(text, glob, operator)
        return None if kept is None else text[kept[0] : kept[1]]

    return lift(name, span, trim, value, pattern)
