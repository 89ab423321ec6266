"""Assignments and declarations."""

from __future__ import annotations

from collections.abc import Sequence

from checker.core.budget import spend
from checker.core.errors import LimitError
from checker.core.facts import Word
from checker.core.source import Span
from checker.shell import limits
from checker.shell.evaluate.doubts import doubt_any
from checker.shell.evaluate.expansion import (
    expand_list,
    expand_text,
    expand_words,
)
from checker.shell.evaluate.machine import Shell
from checker.shell.evaluate.parameters import key_of
from checker.shell.evaluate.state import UNSET, VOLATILE, Array, Variable, items_of
from checker.shell.evaluate.wrappers import as_setting
from checker.shell.syntax.tree import Assignment, Declaration, Item, Substitution, Token
from checker.shell.values import (
    NOTHING,
    assume,
    computed,
    join,
    perhaps,
    unknown,
)

_LISTING = frozenset("fFp")  # options of `declare` that only print
_NO_ATTRIBUTE = frozenset("aAgtx")  # options that have no bearing on later assignments


def assigned(shell: Shell, node: Assignment) -> Word | Array:
    """What a name holds after an assignment to it."""
    variable = shell.state.get(node.name, UNSET)
    shell.touched.add(node.name)
    if variable.target:
        return assigned(shell, node._replace(name=variable.target))
    if isinstance(node.value, list):
        return _assigned_array(shell, node, node.value, variable.value)
    value = expand_text(shell, node.value)
    if not (
        value.known or value.choices or type(value) is not Word or value.text[2:-1].isupper() or value.text[-1:] != ">"
    ):
        value = unknown(node.name, value.span)  # some program's output reads best under the variable's name
    if node.subscript is None and not isinstance(variable.value, Array):
        if node.append:
            old = variable.value or NOTHING
            value = join([old, computed("+", node.span), value] if variable.attributes == "i" else [old, value])
        return value
    array = variable.value if isinstance(variable.value, Array) else Array(items_of(variable.value))
    return _with_item(shell, array, node.subscript or computed("0", node.span), value, node.append)


def _with_item(shell: Shell, array: Array, subscript: Token, value: Word, append: bool = False) -> Array:
    spend(len(array.items))
    key = key_of(shell, array, subscript)
    if key is None or not (array.exact or array.keys):  # it may take the place of any item
        return array._replace(items=tuple(map(perhaps, array.items))).extended([perhaps(value)])
    return array.with_item(key, join([array.get(key) or NOTHING, value]) if append else value)


def _assigned_array(shell: Shell, node: Assignment, items: Sequence[Token | Item], old: Word | Array | None) -> Array:
    array = old if isinstance(old, Array) else Array(items_of(old))
    if not node.append:
        array = Array((), (), True) if array.associative else Array()
    words: list[Word] = []
    for item in items:
        if isinstance(item, Word):
            words.append(item)
        elif isinstance(item, Item):
            array, words = _with_item(shell, array.extended(words), item.key, expand_text(shell, item.value)), []
        else:
            more = expand_list(shell, (item,))
            part = item.parts[0] if item.parts else None
            if (
                part and not part.quoted and (type(part) is Substitution or len(items) == 1)
            ):  # it may be any number of words
                more = [word if word.known or word.choices else perhaps(word) for word in more]
            words += more
    if array.associative:  # keys and values by turns
        for key, value in zip(words[::2], [*words[1::2], NOTHING], strict=False):
            array = _with_item(shell, array, key, value)
        return array
    if len(array.items) + len(words) > limits.WORDS:
        raise LimitError(f"an array grows past {limits.WORDS:,} items")
    spend(len(array.items) // 8 + len(items))
    return array.extended([assume(word) for word in words] if shell.assumptions else words)


def assign_to(shell: Shell, target: Word, value: Word | Array) -> None:
    """Assigns to the variable, or the item such as `A[1]`, whose name a builtin is given."""
    name, bracket, subscript = target.text.partition("[")
    if not name.isidentifier():
        if not target.known:
            doubt_any(shell, target._replace(text=name))
    elif bracket and isinstance(value, Word):
        key = Word(subscript[:-1], target.span, target.known and "$" not in subscript)
        shell.bind(name, assigned(shell, Assignment(name, target.span, value, subscript=key)), target.span)
    else:
        shell.bind(name, value, target.span)


def declaration(shell: Shell, node: Declaration) -> None:
    options, removed = {"export": "x", "readonly": "r"}.get(node.keyword, ""), ""
    local = bool(shell.locals) and not options

    def declare(name: str, span: Span, assignment: Assignment | None) -> None:
        if _LISTING.isdisjoint(options):
            _declare(shell, name, span, assignment, options, removed, local and "g" not in options)

    for argument in node.arguments:
        if isinstance(argument, Assignment):
            declare(argument.name, argument.span, argument)
            continue
        for word in expand_words(shell, (argument,)):
            if word.text == "-n" and node.keyword == "export":
                removed += "x"
            elif word.text.startswith("-"):
                options += word.text.lstrip("-")
            elif word.text.startswith("+"):
                removed += word.text[1:]
            elif setting := as_setting(word):
                declare(setting.name, setting.span, Assignment(setting.name, setting.span, setting.value))
            elif word.text.isidentifier():
                declare(word.text, word.span, None)
            else:
                name = word.text.partition("=")[0].removesuffix("+")
                assign_to(shell, Word(name, word.span, "<?" not in name), unknown("text", word.span))
    if not (node.arguments and _LISTING.isdisjoint(options)):
        shell.write(unknown(node.keyword, node.span))
    shell.status, shell.ran_program = 0 if _LISTING.isdisjoint(options) else None, False


def _declare(
    shell: Shell, name: str, span: Span, assignment: Assignment | None, options: str, removed: str, local: bool
) -> None:
    shell.touched.add(name)
    value: Word | Array | None = None
    if assignment and not isinstance(assignment.value, list):  # it may read the outer variable
        value = expand_text(shell, assignment.value)
        if value.text.startswith("(") and "a" in options.lower():
            value = Array((perhaps(unknown(name, span)),))
        else:
            assignment = assignment._replace(value=value)
    elif assignment and local and "A" not in options:
        value = assigned(shell, assignment)
    if local and name not in shell.locals[-1]:
        shell.locals[-1][name] = outer = shell.state.get(name)
        shell.restore({name: Variable(None, exported=True) if outer and outer.exported else UNSET})
    if "n" in options:
        _refer(shell, name, value if isinstance(value, Word) else unknown(name, span))
        return
    old = shell.state.get(name, UNSET)
    if "A" in options and not isinstance(old.value, Array):
        old = shell.state[name] = Variable(Array((), (), True))
    if letters := {*old.attributes, *options} - _NO_ATTRIBUTE - {"r"} or removed.strip("x"):
        attributes = "".join(sorted({*letters, *old.attributes} - {*removed}))
        old = shell.state[name] = old._replace(attributes=attributes)
    if assignment:
        shell.bind(name, value if isinstance(value, Array) else assigned(shell, assignment), span, "x" in options)
    elif "x" in options and not old.exported:
        shell.bind(name, old.value if name in shell.state else unknown(name, span), old.span or span, True)
    if "x" in removed and name in shell.state:
        shell.restore({name: shell.state[name]._replace(exported=False, setting=None)})
    if "r" in options and name in shell.state:
        shell.state[name] = shell.state[name]._replace(attributes="r")


def _refer(shell: Shell, name: str, target: Word) -> None:
    """Makes a name refer to another, as `declare -n` does. A reference never leads back to itself."""
    final = shell.state.get(target.text, UNSET).target or target.text
    if final.isidentifier() and final != name and not shell.state.get(final, UNSET).target:
        shell.restore({name: Variable(None, target.span, target=final)})
    else:
        assign_to(shell, target, unknown(name, target.span))
        shell.restore({name: Variable(unknown(name, target.span), attributes=VOLATILE)})
