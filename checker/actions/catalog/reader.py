"""Follows the functions that build a parser, and notes each `add_argument` that they reach."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import libcst as cst

from checker.actions.catalog.expressions import Expressions, builtin_result, combined, either, listed, method_result
from checker.actions.catalog.package import Package
from checker.actions.catalog.symbols import (
    UNKNOWN,
    Call,
    Class,
    Foreign,
    Frame,
    Function,
    Imported,
    Module,
    flattened,
    is_text,
)
from checker.core.errors import UsageError

_DEEPEST = 12
_GROUPS = ("add_argument_group", "add_mutually_exclusive_group", "add_parser")


class Declaration(NamedTuple):
    """One `add_argument`."""

    names: Sequence[str]
    keywords: dict[str, Any]
    module: Module
    node: cst.CSTNode


class Parser:
    """Stands for an argument parser and all of its groups."""

    def __init__(self) -> None:
        self.declarations: list[Declaration] = []


class Field(NamedTuple):
    name: str
    hint: Any
    default: Any
    module: Module
    node: cst.AnnAssign


Hook = Callable[["Reader", Call], Any]


class Reader(Expressions):
    """`hooks` give the result of functions, by name, that use reflection and so cannot be followed."""

    def __init__(self, package: Package, hooks: Mapping[str, Hook] | None = None) -> None:
        self.package = package
        self._hooks = hooks or {}
        self._modules: dict[str, Module] = {}
        self._depth = 0

    def module(self, name: str) -> Module | None:
        path = self.package.module_path(name)
        return self._modules.setdefault(path, Module(self.package, path)) if path else None

    def need_module(self, name: str) -> Module:
        module = self.module(name)
        if module is None:
            raise UsageError(f"{self.package.location} has no module {name}, so no catalog was written")
        return module

    def need(self, module: Module, dotted: str, kind: type[Any]) -> Any:
        found: Any = module
        for name in dotted.split("."):
            found = self.member(found, name)
        if not isinstance(found, kind):
            module.refuse(None, f"`{dotted}` is not defined here")
        return found

    def named(self, name: str, frame: Frame) -> Any:
        if name in frame.names:
            local = frame.names[name]
            return self._imported(local) if isinstance(local, Imported) else local
        if frame.body_of and isinstance(step := frame.body_of.bindings.get(name, [None])[0], cst.Assign):
            return self.value(step.value, Frame(frame.module))
        found = self.member(frame.module, name)
        return Foreign(name) if found is UNKNOWN and name not in frame.module.bindings else found

    def member(self, owner: Any, name: str) -> Any:
        if isinstance(owner, Foreign):
            return Foreign(name)
        if isinstance(owner, Class):
            return self._inherited(self.lineage(owner), name, owner)
        if not isinstance(owner, Module):
            return UNKNOWN
        if name not in owner.values:
            owner.values[name] = UNKNOWN  # a definition may lead back to itself
            if name in owner.bindings:
                owner.values[name] = self._bound(owner, name, owner.bindings[name])
            else:
                stars = (self.member(self.module(star.module), name) for star in owner.bindings.get("*", ()))
                owner.values[name] = next((found for found in stars if found is not UNKNOWN), UNKNOWN)
        return owner.values[name]

    def lineage(self, start: Class) -> list[Class]:
        """A class and its bases in the package, nearest first."""
        found = [start]
        for known in found:
            found += [base for base in self.bases(known) if isinstance(base, Class) and base not in found]
        return found

    def bases(self, record: Class) -> list[Any]:
        return [self.value(base.value, Frame(record.module)) for base in record.node.bases]

    def fields(self, record: Class) -> Iterator[Field]:
        lineage = reversed(self.lineage(record))
        declared = {name: (part.module, node) for part in lineage for name, node in part.annotated.items()}
        for name, (module, node) in declared.items():
            if not module.code(node.annotation.annotation).startswith("ClassVar"):
                hint = self.value(node.annotation.annotation, Frame(module))
                yield Field(name, hint, self._default(node.value, Frame(module)), module, node)

    def specifier(self, field: Field) -> dict[str, Any]:
        """The keywords of the `Field(...)` that a field is given, but for its default."""
        given = field.node.value.args if isinstance(field.node.value, cst.Call) else ()
        stated = {part.keyword.value: part.value for part in given if part.keyword}
        frame = Frame(field.module)
        return {key: self.value(node, frame) for key, node in stated.items() if not key.startswith("default")}

    def _default(self, node: cst.BaseExpression | None, frame: Frame) -> Any:
        """Written bare, or as the default of a field specifier. No other call is followed."""
        if isinstance(node, cst.Call):
            callee = frame.module.code(node.func).rpartition(".")[2]
            if callee == "RuntimeDefault":
                return None
            given = (part for part in node.args if part.keyword is None or part.keyword.value == "default")
            node = next((part.value for part in given), None) if callee.lower() == "field" else None
        return self.value(node, frame)

    def _inherited(self, lineage: Sequence[Class], name: str, receiver: Class | None) -> Any:
        for part in lineage:
            if name in part.bindings:
                found = self._bound(part.module, name, part.bindings[name], part)
                return replace(found, owner=part, receiver=receiver) if isinstance(found, Function) else found
        return UNKNOWN

    def _bound(self, module: Module, name: str, steps: Sequence[Any], body_of: Class | None = None) -> Any:
        first = steps[0]
        if isinstance(first, Imported):
            return self._imported(first)
        if isinstance(first, cst.ClassDef):
            return Class(module, first)
        if isinstance(first, cst.FunctionDef):
            return Function(module, first)
        frame = Frame(module, body_of=body_of)
        for step in steps:
            self._statement(step, frame, [])
            frame.doubtful = True
        found = frame.names.get(name, UNKNOWN)
        # An empty collection is a registry that other modules fill.
        return UNKNOWN if isinstance(found, (list, dict)) and not found else found

    def _imported(self, origin: Imported) -> Any:
        if origin.module.partition(".")[0] != self.package.name:
            return Foreign(origin.name or origin.module.rpartition(".")[2])
        if origin.name is None:
            return self.module(origin.module) or UNKNOWN
        below = self.module(f"{origin.module}.{origin.name}")
        found = self.member(self.module(origin.module), origin.name)
        return below if found is UNKNOWN and below else found

    def called(self, node: cst.Call, frame: Frame) -> Any:
        owner: Any = UNKNOWN
        name = ""
        if isinstance(node.func, cst.Attribute):
            name = node.func.attr.value
            if name in self._hooks:
                return self._hooks[name](self, self._call(Foreign(name), node, frame))
            owner = self.value(node.func.value, frame)
        if isinstance(owner, Parser):
            if name == "add_argument":
                owner.declarations.append(self._declaration(node, frame))
            return owner if name in _GROUPS else UNKNOWN
        if name == "add_argument":
            frame.module.refuse(node, "`add_argument` is called on something that is not known to be the parser")
        if owner == Foreign("modules") and name == "get" and node.args:
            return self.module(str(self.value(node.args[0].value, frame))) or UNKNOWN
        if isinstance(owner, (str, list, dict)):
            return method_result(owner, name, self._call(UNKNOWN, node, frame).arguments)
        if isinstance(owner, Call) and owner.name == "super" and frame.function and frame.function.owner:
            callee = self._inherited(self.lineage(frame.function.owner)[1:], name, frame.function.receiver)
        else:
            callee = self.member(owner, name) if name else self.value(node.func, frame)
        return self._result(self._call(callee, node, frame), node, frame)

    def _result(self, call: Call, node: cst.Call, frame: Frame) -> Any:
        if call.name in self._hooks:
            return self._hooks[call.name](self, call)
        given = [*call.arguments, *call.keywords.values()]
        builds = any(isinstance(argument, Parser) for argument in given)
        if isinstance(call.callee, Function) and self._depth < _DEEPEST:
            edits = call.callee.owner is not None and any(isinstance(argument, dict) for argument in given)
            if builds or edits or call.name.endswith("_choices"):
                return self.follow(call.callee, call.arguments, call.keywords)
        if builds:
            frame.module.refuse(node, f"the parser is handed to `{frame.module.code(node.func)}`, which cannot be read")
        return builtin_result(call) if isinstance(call.callee, Foreign) else call

    def _call(self, callee: Any, node: cst.Call, frame: Frame, unread: Sequence[str] = ()) -> Call:
        arguments: list[Any] = []
        keywords: dict[Any, Any] = {}
        for argument in node.args:
            keyword = argument.keyword.value if argument.keyword else None
            value = UNKNOWN if keyword in unread else self.value(argument.value, frame)
            if argument.star == "**":
                keywords |= value if isinstance(value, dict) else {UNKNOWN: UNKNOWN}
            elif argument.star:
                arguments += [UNKNOWN] if (items := listed(value)) is None else items
            elif keyword:
                keywords[keyword] = value
            else:
                arguments.append(value)
        return Call(callee, arguments, keywords)

    def _declaration(self, node: cst.Call, frame: Frame) -> Declaration:
        call = self._call(UNKNOWN, node, frame, unread=("metavar",))
        if not call.arguments or not all(map(is_text, call.arguments)):
            frame.module.refuse(node, "the name of this flag is computed")
        if not all(map(is_text, call.keywords)):
            frame.module.refuse(node, f"the settings of `{call.arguments[0]}` are computed")
        return Declaration(call.arguments, call.keywords, frame.module, node)

    def follow(self, function: Function, arguments: Sequence[Any], keywords: Mapping[str, Any] | None = None) -> Any:
        """What a function returns, on whichever branch."""
        frame, parameters = Frame(function.module, function=function), function.parameters
        if function.owner and parameters and parameters[0].name.value in ("self", "cls"):
            arguments = [function.receiver, *arguments]
        for index, parameter in enumerate(parameters):
            name = parameter.name.value
            given = arguments[index : index + 1] or [(keywords or {}).get(name, self.value(parameter.default, frame))]
            frame.names[name] = given[0]
        results: list[Any] = []
        self._depth += 1
        try:
            self._block(function.node.body, frame, results)
        finally:
            self._depth -= 1
        for other in results[1:]:
            results[0] = either(results[0], other)
        return results[0] if results else UNKNOWN

    def _block(self, block: cst.CSTNode, frame: Frame, results: list[Any]) -> bool:
        """Whether the end is reached."""
        if isinstance(block, (cst.IndentedBlock, cst.SimpleStatementLine, cst.SimpleStatementSuite)):
            return all(self._block(node, frame, results) for node in block.body)
        if isinstance(block, (cst.Else, cst.With, cst.Try)):
            return self._block(block.body, frame, results)
        if isinstance(block, cst.If):
            truth = self.truth(block.test, frame)
            inner = frame if truth is not None else replace(frame, doubtful=True)
            branches = [block.body, block.orelse] if truth is None else [block.body if truth else block.orelse]
            return any([branch is None or self._block(branch, inner, results) for branch in branches])  # noqa: C419
        return self._statement(block, frame, results)

    def _statement(self, node: cst.CSTNode, frame: Frame, results: list[Any]) -> bool:
        match node:
            case cst.Assign():
                value = self.value(node.value, frame)
                for target in node.targets:
                    self.assign(target.target, value, frame)
            case cst.AnnAssign():
                self.assign(node.target, self.value(node.value, frame), frame)
            case cst.AugAssign():
                value = combined(node.operator, self.value(node.target, frame), self.value(node.value, frame))
                self.assign(node.target, value, frame)
            case cst.Del(target=cst.Subscript() as target):
                method_result(self.value(target.value, frame), "pop", self.indices(target, frame))
            case cst.Expr():
                self.value(node.value, frame)
            case cst.Import() | cst.ImportFrom():
                frame.names.update(frame.module.imports(node))
            case cst.For():
                self._loop(node, frame, results)
            case cst.Return():
                results.append(self.value(node.value, frame))
            case _ if "add_argument(" in frame.module.code(node):
                frame.module.refuse(node, "flags are added inside a statement that cannot be followed")
        return not isinstance(node, (cst.Return, cst.Raise, cst.Continue))

    def _loop(self, node: cst.For, frame: Frame, results: list[Any]) -> None:
        items = listed(self.value(node.iter, frame))
        if items is None and any("add_argument" in frame.module.code(inner) for inner in flattened([node.body])):
            frame.module.refuse(
                node, f"flags are added for each of `{frame.module.code(node.iter)}`, which is computed"
            )
        for item in [UNKNOWN] if items is None else items:
            self.assign(node.target, item, replace(frame, doubtful=False))
            self._block(node.body, frame, results)
