"""The string literals of a Python file, each with the name that it is given."""

from __future__ import annotations

from collections.abc import Iterator

import libcst as cst

from checker.checks.pins.values import MAY_BE_PINNED
from checker.core.source import Source
from checker.core.structs import Struct
from checker.readers.python.syntax import last_name, parse_python


class String(Struct):
    start: int  # inside the quotes
    end: int
    target: str = ""  # the variable, keyword or dictionary key that it is the value of
    function: str = ""  # when it is the second argument of a call,
    argument_after: str = ""  # and the first is this string


def strings(source: Source) -> Iterator[String]:
    """Docstrings are left out, and so are functions without a version or a hash. A file that is not Python has none."""
    syntax = parse_python(source, _may_hold_value)
    if syntax is None:
        return
    pending: list[tuple[cst.CSTNode, String | None]] = [(syntax.module, String(0, 0))]
    while pending:
        node, naming = pending.pop()
        if naming and isinstance(node, (cst.SimpleString, cst.FormattedStringText)):
            inside = syntax.inside(node)
            yield naming._replace(start=inside.start, end=inside.end)
        pending += ((child, _naming(node, child, naming)) for child in reversed(syntax.children.get(node, ())))


def _may_hold_value(function: str) -> bool:
    return MAY_BE_PINNED.search(function.lower()) is not None


def _naming(parent: cst.CSTNode, child: cst.CSTNode, inherited: String | None) -> String | None:
    if inherited is None or (isinstance(parent, cst.Expr) and isinstance(child, cst.SimpleString)):
        return None
    if isinstance(parent, (cst.Raise, cst.Comparison)):
        return None  # a message or a test names a value without pinning it
    if isinstance(parent, cst.Assign) and child is parent.value:
        return String(0, 0, _name(parent.targets[0].target))
    if isinstance(parent, cst.AnnAssign) and child is parent.value:
        return String(0, 0, _name(parent.target))
    if isinstance(parent, cst.DictElement) and child is parent.value:
        return String(0, 0, _name(parent.key))
    if isinstance(parent, cst.Param) and child is parent.default:
        return String(0, 0, parent.name.value)
    if isinstance(parent, cst.Call) and isinstance(child, cst.Arg):
        return _argument(parent, child)
    return inherited if isinstance(parent, (cst.Arg, cst.BooleanOperation)) else String(0, 0)


def _argument(call: cst.Call, argument: cst.Arg) -> String:
    first = call.args[0].value
    before = first.raw_value if isinstance(first, cst.SimpleString) else ""
    if argument.keyword:
        keyword = argument.keyword.value
        return String(0, 0, before if keyword == "default" else keyword)
    is_second = len(call.args) > 1 and argument is call.args[1]
    return String(0, 0, "", _name(call.func), before) if is_second else String(0, 0)


def _name(node: cst.CSTNode) -> str:
    return node.raw_value if isinstance(node, cst.SimpleString) else last_name(node)
