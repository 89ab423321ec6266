"""The modules of a release, and what each binds at its top level.

They are read with Python's own parser: a release's startup reaches about a hundred files, which take libcst a minute.
"""

from __future__ import annotations

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from functools import cached_property

from checker.actions.catalog.package import Package, imported_from
from checker.core.errors import UsageError

Binding = ast.FunctionDef | ast.ClassDef | ast.expr | str | None  # a text is the dotted name of an import


class Module:
    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text = text

    @cached_property
    def tree(self) -> ast.Module:
        try:
            with warnings.catch_warnings(action="ignore"):
                return ast.parse(self.text)
        except (SyntaxError, ValueError) as error:
            raise UsageError(f"cannot read {self.path}: {error}; a newer Python may know its syntax") from error

    @cached_property
    def bindings(self) -> dict[str, Binding]:
        """None stands for a name that is bound in more than one way."""
        found: dict[str, Binding] = {}
        for name, binding in self._bound(self.tree.body):
            replaces = name not in found or isinstance(binding, ast.FunctionDef) or found[name] == binding
            found[name] = binding if replaces else found[name] if isinstance(found[name], ast.ClassDef) else None
        return found

    @cached_property
    def starred(self) -> list[str]:
        imports = (node for node in self.tree.body if isinstance(node, ast.ImportFrom))
        return [imported_from(self.path, node.level, node.module) for node in imports if node.names[0].name == "*"]

    def is_changed(self, name: str) -> bool:
        """Whether code in the module rebinds a global or adds to it, so that its first value does not last."""
        written = rf"\b{name}(\[.*\] = |\.(add|append|extend|insert|pop|remove|setdefault|update)\()"
        return bool(re.search(rf"\bglobal [\w, ]*\b{name}\b|{written}", self._outside_registrars))

    @cached_property
    def _outside_registrars(self) -> str:
        """A function such as `add_backend_choices` is for plugins to call."""
        return re.sub(r"(?m)^def add_\w+_choices\(.*\n(?: .*\n)+", "", self.text)

    def imported(self, node: ast.Import | ast.ImportFrom) -> Iterator[tuple[str, str]]:
        for alias in node.names:
            if isinstance(node, ast.ImportFrom):
                yield alias.asname or alias.name, f"{imported_from(self.path, node.level, node.module)}.{alias.name}"
            else:
                top = alias.name.partition(".")[0]
                yield alias.asname or top, alias.name if alias.asname else top

    def _bound(self, body: Sequence[ast.stmt], conditional: bool = False) -> Iterator[tuple[str, Binding]]:
        for node in body:
            match node:
                case ast.Import() | ast.ImportFrom():
                    yield from self.imported(node)
                case ast.FunctionDef() | ast.ClassDef():
                    yield node.name, None if conditional else node
                case ast.Assign(targets=[ast.Name(id=name)]) | ast.AnnAssign(target=ast.Name(id=name)):
                    yield name, None if conditional else node.value
                case ast.AugAssign(target=ast.Name(id=name)):
                    yield name, None
                case ast.If():
                    yield from self._bound([*node.body, *node.orelse], True)
                case ast.Try():
                    yield from self._bound([*node.body, *(line for case in node.handlers for line in case.body)], True)


class Modules:
    def __init__(self, package: Package) -> None:
        self.package = package
        self._read: dict[str, Module] = {}

    def named(self, dotted: str) -> Module | None:
        return self.at(self.package.module_path(dotted) or "")

    def at(self, path: str) -> Module | None:
        if path not in self._read and path in self.package.paths:
            self._read[path] = Module(path, self.package.text(path))
        return self._read.get(path)
