"""The expressions in which refusals and rewrites are written: a small part of Python's syntax, which is never run."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from functools import cache
from typing import Any, cast

from checker.engines.refusals.operations import FUNCTIONS, METHODS, OPERATORS

FACTS = (
    "gpu.vendor",
    "gpu.capability",
    "launch.entry",
    "model.architecture",
    "model.type",
    "model.mla",
    "model.mamba",
    "model.ordinary",
)
_SYMBOLS: dict[type[ast.AST], str] = {
    ast.And: "and",
    ast.Or: "or",
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.BitAnd: "&",
    ast.BitOr: "|",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.Is: "is",
    ast.IsNot: "is not",
}
_NODES: dict[str, Any] = {symbol: node for node, symbol in _SYMBOLS.items()}


class Term:
    """An operator with its operands. Equal terms are one object, so `is` compares them.

    The leaves are `const` and `name`, which have a `value`, and `unknown`. A method's operator starts with a dot.
    """

    __slots__ = ("args", "op", "vague", "value")

    def __init__(self, op: str, args: tuple[Term, ...] = (), value: Any = None) -> None:
        self.op = op
        self.args = args
        self.value = value
        self.vague: bool = op == "unknown" or any(arg.vague for arg in args)  # `unknown` is a part of it

    def __repr__(self) -> str:
        return render(self)


UNKNOWN = Term("unknown")


@cache
def term(op: str, *args: Term) -> Term:
    return Term(op, args)


@cache
def name(text: str) -> Term:
    return Term("name", value=text)


def const(value: Any) -> Term:
    return _const(value, "" if isinstance(value, frozenset) else repr(value))


@cache
def _const(value: Any, _shown: str) -> Term:
    """The text tells 1 from True and from 1.0."""
    return Term("const", value=value)


TRUE, FALSE, NONE = const(True), const(False), const(None)


def symbol_of(operator: ast.AST) -> str | None:
    return _SYMBOLS.get(type(operator))


def names_in(whole: Term) -> Iterator[str]:
    if whole.op == "name":
        yield whole.value
    for part in whole.args:
        yield from names_in(part)


@cache
def parse(text: str, only_first: bool = False) -> Term:
    """Raises ValueError for anything outside the language. `only_first` gives just `a` of `a and b and c`."""
    try:
        node = ast.parse(f"({text}\n)", mode="eval").body
        is_cut = only_first and isinstance(node, ast.BoolOp) and isinstance(node.op, ast.And)
        return _read(cast(ast.BoolOp, node).values[0] if is_cut else node)
    except SyntaxError as error:
        raise ValueError(f"`{text}` is not an expression: {error.msg}") from error
    except (RecursionError, MemoryError) as error:
        raise ValueError("this expression is nested too deeply") from error


def _read(node: ast.expr) -> Term:
    match node:
        case ast.Name(id=text):
            return UNKNOWN if text == "unknown" else name(text)
        case ast.Constant(value=None | str() | int() | float() as value):
            return const(value)
        case ast.BoolOp(op=operator, values=values):
            return term(_SYMBOLS[type(operator)], *map(_read, values))
        case ast.Compare(left=left, ops=operators, comparators=rest):
            sides = [_read(side) for side in (left, *rest)]
            links = [term(_SYMBOLS[type(link)], *sides[at : at + 2]) for at, link in enumerate(operators)]
            return links[0] if len(links) == 1 else term("and", *links)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return term("not", _read(operand))
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as number)):
            return const(-number)
        case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _SYMBOLS:
            return term(_SYMBOLS[type(operator)], _read(left), _read(right))
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            return term("if", _read(test), _read(body), _read(otherwise))
        case ast.Tuple(elts=items) | ast.List(elts=items):
            return sequence(*map(_read, items))
        case ast.Subscript(value=whole, slice=key):
            return term("[]", _read(whole), _read(key))
        case ast.Attribute(value=ast.Name(id=owner), attr=fact) if f"{owner}.{fact}" in FACTS:
            return name(f"{owner}.{fact}")
        case ast.Call(func=ast.Name(id="given" | "written" as function), args=[ast.Name(id=option)], keywords=[]):
            return term(function, name(option))
        case ast.Call(func=ast.Name(id="fails"), args=[attempt], keywords=[]):
            return term("fails", _read(attempt))
        case ast.Call(func=ast.Name(id=function), args=args, keywords=[]) if function in FUNCTIONS:
            return term(function, *map(_read, args))
        case ast.Call(func=ast.Attribute(value=whole, attr=method), args=args, keywords=[]) if method in METHODS:
            return term(f".{method}", _read(whole), *map(_read, args))
    raise ValueError(f"`{ast.unparse(node)}` is not a part of the language of refusals")


def sequence(*items: Term) -> Term:
    if all(item.op == "const" for item in items):
        return const(tuple(item.value for item in items))
    return term(",", *items)


def render(whole: Term) -> str:
    return ast.unparse(_node(whole))


def _node(whole: Term) -> ast.expr:
    op, args = whole.op, [_node(arg) for arg in whole.args]
    if op == "const" and isinstance(whole.value, frozenset):
        return _node(term("set", const(tuple(sorted(whole.value, key=repr)))))
    if op == "const":
        return ast.Constant(whole.value)
    if op in ("name", "unknown"):
        return ast.Name(whole.value or op)
    if op in ("and", "or"):
        return ast.BoolOp(_NODES[op](), args)
    if op == "not":
        return ast.UnaryOp(ast.Not(), args[0])
    if op == "if":
        return ast.IfExp(*args)
    if op == ",":
        return ast.Tuple(args)
    if op == "[]":
        return ast.Subscript(args[0], args[1])
    if op in OPERATORS and issubclass(_NODES[op], ast.cmpop):
        return ast.Compare(args[0], [_NODES[op]()], args[1:])
    if op in OPERATORS:
        return ast.BinOp(args[0], _NODES[op](), args[1])
    if op[0] == ".":
        return ast.Call(ast.Attribute(args[0], op[1:]), args[1:], [])
    return ast.Call(ast.Name(op), args, [])
