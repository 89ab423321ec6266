"""What the names in a release's source stand for. Literal data is held as plain lists, dictionaries and constants."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, NoReturn

import libcst as cst
from libcst.helpers import get_full_name_for_node
from libcst.metadata import MetadataWrapper, PositionProvider

from checker.actions.catalog.package import Package, imported_from
from checker.core.errors import UsageError


class Unknown:
    """A value that only running the code would give."""


UNKNOWN = Unknown()


class Partial(str):
    """Text with a part left out, as of an f-string. It is good for reading a hint, and not for a name."""


@dataclass(frozen=True)
class Foreign:
    """A builtin, or something from another package, by the last part of its name."""

    name: str


@dataclass(frozen=True)
class Generic:
    """A subscripted type. `X | Y` and `Optional[X]` are both a `Union`."""

    name: str
    arguments: Sequence[Any]


@dataclass(frozen=True)
class Call:
    """A call that is not followed."""

    callee: Any
    arguments: Sequence[Any]
    keywords: dict[str, Any]

    @property
    def name(self) -> str:
        return name_of(self.callee)


class Imported(NamedTuple):
    module: str
    name: str | None = None


@lru_cache(maxsize=96)
def _parsed(text: str) -> cst.Module:
    """Most modules are the same in neighbouring releases."""
    return cst.parse_module(text)


class Module:
    def __init__(self, package: Package, path: str) -> None:
        self.package = package
        self.path = path
        self.values: dict[str, Any] = {}

    @cached_property
    def text(self) -> str:
        return self.package.text(self.path)

    @cached_property
    def tree(self) -> cst.Module:
        try:
            return _parsed(self.text)
        except cst.ParserSyntaxError as error:
            raise UsageError(f"{self.path}:{error.editor_line}: this is not Python: {error.message}") from error

    @cached_property
    def statements(self) -> list[cst.CSTNode]:
        return list(flattened(self.tree.body))

    @cached_property
    def bindings(self) -> dict[str, list[Any]]:
        return bindings(self.statements, self)

    def code(self, node: cst.CSTNode) -> str:
        return self.tree.code_for_node(node)

    def refuse(self, node: cst.CSTNode | None, what: str) -> NoReturn:
        """A catalog that left something out would turn good flags into errors."""
        places = MetadataWrapper(self.tree, unsafe_skip_copy=True).resolve(PositionProvider) if node else {}
        line = f":{places[node].start.line}" if node and node in places else ""
        raise UsageError(f"{self.path}{line}: {what}; this way of declaring is not known, so no catalog was written")

    def imports(self, node: cst.Import | cst.ImportFrom) -> Iterator[tuple[str, Imported]]:
        if isinstance(node, cst.Import):
            for alias in node.names:
                whole = alias.evaluated_name if alias.asname else alias.evaluated_name.partition(".")[0]
                yield alias.evaluated_alias or whole, Imported(whole)
            return
        written = get_full_name_for_node(node.module) if node.module else None
        origin = imported_from(self.path, len(node.relative), written)
        if isinstance(node.names, cst.ImportStar):
            yield "*", Imported(origin)
        else:
            for alias in node.names:
                yield alias.evaluated_alias or alias.evaluated_name, Imported(origin, alias.evaluated_name)


@dataclass(frozen=True)
class Class:
    module: Module
    node: cst.ClassDef

    @property
    def name(self) -> str:
        return self.node.name.value

    @property
    def code(self) -> str:
        return self.module.code(self.node)

    @cached_property
    def statements(self) -> list[cst.CSTNode]:
        return list(flattened([self.node.body]))

    @cached_property
    def bindings(self) -> dict[str, list[Any]]:
        return bindings(self.statements, self.module)

    @cached_property
    def annotated(self) -> dict[str, cst.AnnAssign]:
        nodes = (node for node in self.statements if isinstance(node, cst.AnnAssign))
        return {node.target.value: node for node in nodes if isinstance(node.target, cst.Name)}


@dataclass(frozen=True)
class Function:
    module: Module
    node: cst.FunctionDef | cst.Lambda
    owner: Class | None = None  # the class that defines it
    receiver: Class | None = None  # the class that it was reached through

    @property
    def name(self) -> str:
        return self.node.name.value if isinstance(self.node, cst.FunctionDef) else "lambda"

    @property
    def code(self) -> str:
        return self.module.code(self.node)

    @property
    def parameters(self) -> list[cst.Param]:
        return [*self.node.params.posonly_params, *self.node.params.params, *self.node.params.kwonly_params]


@dataclass
class Frame:
    """Where an expression is written."""

    module: Module
    names: dict[str, Any] = field(default_factory=dict)
    function: Function | None = None
    body_of: Class | None = None
    doubtful: bool = False  # under a condition that cannot be decided


def name_of(value: Any) -> str:
    return value.name if isinstance(value, (Foreign, Generic, Class, Function, Call)) else ""


def is_text(value: Any) -> bool:
    return type(value) is str


def flattened(body: Sequence[cst.CSTNode]) -> Iterator[cst.CSTNode]:
    """The statements of every branch, except those that only a type checker sees."""
    for node in body:
        if isinstance(node, (cst.SimpleStatementLine, cst.IndentedBlock, cst.SimpleStatementSuite)):
            yield from flattened(node.body)
        elif isinstance(node, cst.If):
            checking = (get_full_name_for_node(node.test) or "").endswith("TYPE_CHECKING")
            yield from flattened([*([] if checking else [node.body]), *([node.orelse] if node.orelse else [])])
        elif isinstance(node, (cst.Else, cst.Try, cst.With)):
            yield from flattened([node.body])
        else:
            yield node


def bindings(statements: Sequence[cst.CSTNode], module: Module) -> dict[str, list[Any]]:
    """For each name, what binds or changes it, in order."""
    found: dict[str, list[Any]] = {}
    for node in statements:
        if isinstance(node, (cst.Import, cst.ImportFrom)):
            for name, origin in module.imports(node):
                found[name] = [*found.get(name, ()), origin] if name == "*" else [origin]
        elif isinstance(node, (cst.FunctionDef, cst.ClassDef)):
            found[node.name.value] = [node]
        else:
            for name in _changed(node):
                found.setdefault(name, []).append(node)
    return found


def _changed(node: cst.CSTNode) -> Iterator[str]:
    targets: list[cst.BaseExpression] = []
    if isinstance(node, cst.Assign):
        targets = [assigned.target for assigned in node.targets]
    elif isinstance(node, cst.AugAssign) or (isinstance(node, cst.AnnAssign) and node.value):
        targets = [node.target]
    elif isinstance(node, cst.Expr) and isinstance(node.value, cst.Call) and isinstance(node.value.func, cst.Attribute):
        targets = [node.value.func.value]
    elif isinstance(node, cst.For):
        yield from dict.fromkeys(name for inner in flattened([node.body]) for name in _changed(inner))
    for target in targets:
        whole = target.value if isinstance(target, cst.Subscript) else target
        if isinstance(whole, cst.Name):
            yield whole.value
