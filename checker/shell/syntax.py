"""The parsed form of a script. A word with nothing to expand is parsed straight to its value, a `Word`."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from checker.facts import Problem, Word
from checker.source import Span


class Literal(NamedTuple):
    value: Word
    quoted: bool


class Parameter(NamedTuple):
    """`$name`, or `${<prefix>name[index]<operator>operand}`. `${a/b/c}` and `${a:b:c}` have a second operand."""

    name: str  # empty for a form that bash refuses only when it gets there
    quoted: bool
    span: Span
    operator: str = ""
    prefix: str = ""
    subscript: Token | None = None
    operand: Token | None = None
    second: Token | None = None


class Substitution(NamedTuple):
    body: Block
    quoted: bool
    span: Span
    process: bool = False  # <(...) or >(...)


class Arithmetic(NamedTuple):
    """`$((...))`, or the command `((...))`."""

    expression: Token
    quoted: bool
    span: Span


class Template(NamedTuple):
    """A word that has something to expand."""

    parts: tuple[Part, ...]
    span: Span
    special: bool = False  # it has an unquoted brace, tilde or pattern character


class Item(NamedTuple):
    """`[key]=value` in an array."""

    key: Token
    value: Token


class Assignment(NamedTuple):
    name: str
    span: Span  # the name
    value: Token | list[Token | Item]
    append: bool = False
    subscript: Token | None = None


class Redirection(NamedTuple):
    descriptor: str
    operator: str
    target: Token
    document: list[Token]  # the body of a here-document, which is read after the rest of its line


class Simple(NamedTuple):
    assignments: tuple[Assignment, ...]
    words: tuple[Token, ...]
    redirections: tuple[Redirection, ...]
    span: Span


class Declaration(NamedTuple):
    """`export`, `local`, `declare`, `typeset` or `readonly`, whose arguments may be assignments."""

    keyword: str
    arguments: tuple[Token | Assignment, ...]
    span: Span


class Pipeline(NamedTuple):
    stages: Block


class Not(NamedTuple):
    body: Node


class Chain(NamedTuple):
    """Commands joined by `&&` and `||`."""

    first: Node
    rest: tuple[tuple[str, Node], ...]


class Group(NamedTuple):
    body: Block


class Subshell(NamedTuple):
    body: Block


class Background(NamedTuple):
    body: Node


class Redirected(NamedTuple):
    body: Node
    redirections: tuple[Redirection, ...]


class If(NamedTuple):
    branches: tuple[tuple[Block, Block], ...]
    otherwise: Block


class While(NamedTuple):
    condition: Block
    body: Block
    until: bool
    span: Span
    step: Block = ()  # the third part of `for ((...))`


class For(NamedTuple):
    name: str
    words: tuple[Token, ...]
    body: Block
    span: Span
    select: bool = False


class Arm(NamedTuple):
    patterns: tuple[Token, ...]
    body: Block
    terminator: str


class Case(NamedTuple):
    subject: Token
    arms: tuple[Arm, ...]


class Function(NamedTuple):
    name: str
    body: Node
    span: Span


class Test(NamedTuple):
    """An operator of `[[ ... ]]` with one or two operands."""

    operator: str
    left: Token
    right: Token | None = None


class Logic(NamedTuple):
    """`&&`, `||` or `!` inside `[[ ... ]]`."""

    operator: str
    operands: tuple[Test | Logic, ...]


Part: TypeAlias = Literal | Parameter | Substitution | Arithmetic
Token: TypeAlias = Word | Template
Node: TypeAlias = (
    Simple
    | Declaration
    | Pipeline
    | Not
    | Chain
    | Group
    | Subshell
    | Background
    | Redirected
    | If
    | While
    | For
    | Case
    | Function
    | Test
    | Logic
    | Arithmetic
)
Block: TypeAlias = tuple[Node, ...]


class Script(NamedTuple):
    body: Block  # of a broken script, the commands before the fault
    problems: tuple[Problem, ...]
    broken: bool
    expanded: frozenset[str]  # the variables that it reads by name
