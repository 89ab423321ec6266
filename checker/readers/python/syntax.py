"""A parsed Python file, with the place of each token."""

from __future__ import annotations

import dataclasses
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import TypeGuard, get_args

import libcst as cst

from checker.core.source import Source, Span
from checker.readers.python.abridged import abridged
from checker.readers.python.depth import is_too_deep

Token = cst.SimpleString | cst.FormattedStringText | cst.Name | cst.Integer | cst.Float
_TOKENS = frozenset(get_args(Token))
_LAYOUT = re.compile(
    r"^_|whitespace|lines|header|footer|comma|colon|^[lr](?:par|brace|bracket)$|^(?:dot|equal|operator)$"
)
# libcst declares fields in the order of the text, but for these.
_FIRST = {
    cst.Arg: ("keyword",),
    cst.ClassDef: ("decorators", "name", "type_parameters"),
    cst.FunctionDef: ("decorators", "name", "type_parameters"),
    cst.IfExp: ("body",),
    cst.Parameters: ("posonly_params",),
    cst.TypeAlias: ("name", "type_parameters"),
}
_BODY_LAST = (cst.ClassDef, cst.FunctionDef, cst.ExceptHandler, cst.ExceptStarHandler, cst.MatchCase)


def _is_token(node: cst.CSTNode) -> TypeGuard[Token]:
    return type(node) in _TOKENS  # `isinstance` is slow for libcst's abstract classes


def dotted(node: cst.CSTNode | None) -> str:
    """A name such as `os.environ`. It is empty for any other expression."""
    if isinstance(node, cst.Attribute):
        return f"{dotted(node.value)}.{node.attr.value}"
    return node.value if isinstance(node, cst.Name) else ""


def last_name(node: cst.CSTNode | None) -> str:
    return dotted(node).rpartition(".")[2]


def owner_of(node: cst.CSTNode) -> cst.BaseExpression | None:
    """What stands before the dot."""
    return node.value if isinstance(node, cst.Attribute) else None


def positional(call: cst.Call) -> list[cst.BaseExpression]:
    return [argument.value for argument in call.args if not argument.keyword]


def keywords(call: cst.Call) -> dict[str, cst.BaseExpression]:
    return {argument.keyword.value: argument.value for argument in call.args if argument.keyword}


def index_of(node: cst.Subscript) -> cst.CSTNode:
    first = node.slice[0].slice
    return first.value if isinstance(first, cst.Index) else first


@cache
def _fields(kind: type[cst.CSTNode]) -> tuple[str, ...]:
    """The fields that may hold tokens, in the order of the text."""
    names = [field.name for field in dataclasses.fields(kind) if not _LAYOUT.search(field.name)]
    if kind in _BODY_LAST:
        names.sort(key="body".__eq__)
    return tuple(dict.fromkeys([*_FIRST.get(kind, ()), *names]))


def _children(node: cst.CSTNode) -> list[cst.CSTNode]:
    """Like `node.children` without blanks and punctuation. That one copies the node, which costs more than parsing."""
    found: list[cst.CSTNode] = []
    for name in _fields(type(node)):
        value = getattr(node, name)
        if type(value) in (tuple, list):
            found += value
        elif hasattr(value, "visit"):
            found.append(value)
    return found


class Syntax:
    def __init__(self, source: Source, module: cst.Module) -> None:
        self.source = source
        self.module = module
        self.children: dict[cst.CSTNode, Sequence[cst.CSTNode]] = {}
        self._starts: dict[cst.CSTNode, int] = {}
        # Tokens come in the order of the text, so a cursor finds their places far faster than libcst's metadata does.
        text, cursor, pending = source.text, 0, list[cst.CSTNode]([module])
        while pending:
            node = pending.pop()
            if _is_token(node):
                start = text.find(node.value, cursor)
                while (comment := text.find("#", cursor, max(start, 0))) >= 0:
                    cursor = text.find("\n", comment) + 1 or len(text)
                    start = text.find(node.value, cursor) if start < cursor else start
                self._starts[node] = start = max(start, cursor)
                cursor = start + len(node.value)
            else:
                self.children[node] = children = _children(node)
                pending += reversed(children)

    def tokens(self, node: cst.CSTNode) -> Iterator[Token]:
        """The names, numbers and strings in a node."""
        if _is_token(node):
            yield node
        for child in self.children.get(node, ()):
            yield from self.tokens(child)

    def span(self, node: cst.CSTNode) -> Span:
        """The place of a node's first token."""
        first = next(self.tokens(node), None)
        if first is None:
            return Span(self.source.path)
        return self.source.span(self._starts[first], self._starts[first] + len(first.value))

    def inside(self, string: cst.SimpleString | cst.FormattedStringText) -> Span:
        """The place of a string's text, without its prefix and quotes."""
        span = self.span(string)
        if isinstance(string, cst.FormattedStringText):
            return span
        return self.source.span(span.start + len(string.prefix + string.quote), span.end - len(string.quote))


@cache
def parse_python(source: Source, matters: Callable[[str], object] | None = None) -> Syntax | None:
    """None if the text is not valid Python, or nests too deeply. Both sides of a change share the result.

    With `matters`, a function, class or import whose text fails that test may come out empty.
    """
    read = Source(source.path, abridged(source.text, matters)) if matters else source
    if is_too_deep(read.text):
        return None
    try:
        return Syntax(read, cst.parse_module(read.text))
    except (cst.ParserSyntaxError, cst.CSTValidationError, RecursionError, UnicodeError):
        # Inside brackets, a line of a function may be indented less than its `def`.
        return parse_python(source) if read.text != source.text else None
