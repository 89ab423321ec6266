"""The paths that Python code writes to, as far as they follow from its text.

Order of statements is ignored: a name stands for everything that is ever bound to it in its scope.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from itertools import islice, product

import libcst as cst

from checker.checks.patterns.installed import SITE, module_file
from checker.core.facts import Word
from checker.core.source import Source, Span
from checker.readers.python.syntax import (
    Syntax,
    dotted,
    index_of,
    keywords,
    last_name,
    owner_of,
    parse_python,
    positional,
)
from checker.readers.python.values import Value, Values
from checker.shell.values import one_of, variants

UNKNOWN = "<?>"
_MOST = 24
_STEPS = 20_000
_SECOND_ARGUMENT = {"copy", "copy2", "copyfile", "copytree", "move", "replace", "rename", "symlink", "urlretrieve"}
_SAME_PATH = {"resolve", "absolute", "expanduser", "strip", "rstrip", "as_posix", "origin", "values", "items", "pop"}
_PASS_THROUGH = {"str", "next", "iter", "list", "sorted", "tuple", "set", "abspath", "realpath", "normpath", "fspath"}
Node = cst.CSTNode


def python_writes(code: str, arguments: Sequence[str], env: Mapping[str, str]) -> list[str]:
    """The writes of a Python program, whose `sys.argv[1:]` is `arguments`.

    Code that cannot be parsed counts as one write to an unknown place.
    """
    with suppress(RecursionError):
        if syntax := _parsed(code):
            return [re.sub(r"__unknown_(\w*?)__", r"<?\1>", path) for path in _Paths(syntax, arguments, env).written()]
    return [UNKNOWN] if re.search(r"\.write(_text|_bytes)?\(", code) else []


@cache
def _parsed(code: str) -> Syntax | None:
    return parse_python(Source("", re.sub(r"<\?(\w*)>", r"__unknown_\1__", code)))


def _target(call: cst.Call) -> Node | None:
    """The expression for the file that a call writes."""
    name, owner, given = last_name(call.func), owner_of(call.func), positional(call)
    library = last_name(owner) in ("shutil", "os", "io", "codecs", "request")
    if name in ("write_text", "write_bytes"):
        return owner
    if name == "open":
        words = [owner, *given] if owner and not library else given
        modes = [*words[1:2], keywords(call).get("mode")]
        writing = any(isinstance(mode, cst.SimpleString) and set(mode.raw_value) & set("wax+") for mode in modes)
        return words[0] if writing and words else None
    if name in _SECOND_ARGUMENT and library and len(given) > 1:
        return given[1]
    return given[0] if name in ("replace", "rename") and len(given) == 1 and not library else None


def _below(parts: Iterable[list[str]]) -> list[str]:
    return ["/".join(choice) for choice in islice(product(*parts), _MOST)]


def _parents(paths: list[str]) -> list[str]:
    return [path if path.endswith(SITE) or "/" not in path else path.rpartition("/")[0] for path in paths]


class _Paths(Values):
    """Values in which a name or a call stands for each path that it may hold."""

    def __init__(self, syntax: Syntax, arguments: Sequence[str], env: Mapping[str, str]) -> None:
        super().__init__(syntax)
        self._arguments = arguments
        self._env = env
        self._modules: dict[str, str] = {}
        self._functions: dict[str, cst.FunctionDef] = {}
        self._bound: dict[tuple[Node, str], list[Node]] = defaultdict(list)  # by scope and name
        self._scope: dict[Node, Node] = {}
        self._calls: list[cst.Call] = []
        self._active: set[Node] = set()
        self._steps = _STEPS
        self._collect(syntax.module, syntax.module)
        for call in self._calls:
            self._bind_parameters(call)

    def written(self) -> Iterator[str]:
        for target in filter(None, map(_target, self._calls)):
            yield from self._paths(target)

    def _collect(self, node: Node, scope: Node) -> None:
        self._scope[node] = scope
        match node:
            case cst.FunctionDef():
                self._functions[node.name.value] = scope = node
            case cst.Import():
                for alias in node.names:
                    top = alias.evaluated_name.partition(".")[0]
                    self._modules[alias.evaluated_alias or top] = alias.evaluated_name if alias.asname else top
            case cst.ImportFrom(names=[*aliases]) if node.module:
                for alias in aliases:
                    name = alias.evaluated_name
                    self._modules[alias.evaluated_alias or name] = f"{dotted(node.module)}.{name}"
            case cst.Assign():
                for target in node.targets:
                    self._bind(target.target, node.value, scope)
            case cst.AnnAssign() | cst.NamedExpr() if node.value:
                self._bind(node.target, node.value, scope)
            case cst.For() | cst.CompFor():
                self._bind(node.target, node.iter, scope)
            case cst.Return() | cst.Yield() if node.value:
                self._bound[scope, "return"].append(node.value)
            case cst.Call():
                self._calls.append(node)
                if last_name(node.func) in ("append", "extend", "add") and node.args:
                    self._bind(owner_of(node.func) or node, node.args[0].value, scope)
        for child in self.syntax.children.get(node, ()):
            self._collect(child, scope)

    def _bind(self, target: Node, value: Node, scope: Node) -> None:
        """Of several targets, only the first is taken to be the path, as in `for path, old, new in edits`."""
        if isinstance(target, cst.Name):
            self._bound[scope, target.value].append(value)
        elif isinstance(target, cst.Tuple):
            paired = isinstance(value, cst.Tuple) and len(value.elements) == len(target.elements)
            for element, own in zip(target.elements, _alternatives(value) if paired else [value], strict=False):
                self._bind(element.value, own, scope)

    def _bind_parameters(self, call: cst.Call) -> None:
        if function := self._functions.get(dotted(call.func)):
            defaults = {parameter.name.value: parameter.default for parameter in function.params.params}
            for name, value in (
                defaults | dict(zip(defaults, positional(call), strict=False)) | keywords(call)
            ).items():
                self._bound[function, name] += [value] if value else []

    def value(self, node: Node) -> Value:
        match node:
            case cst.BaseString() | cst.Integer() | cst.BinaryOperation(operator=cst.Add()):
                return super().value(node)
        self._steps -= 1
        if node in self._active or self._steps < 0:
            return Word(UNKNOWN, Span(""))
        self._active.add(node)
        paths = self._evaluate(node)
        self._active.remove(node)
        return one_of("", (Word(path, Span("")) for path in paths))

    def _paths(self, node: Node) -> list[str]:
        texts = ("".join(piece.text for piece in reading) for reading in variants(self.word(node)))
        return [text if len(text) < 400 else UNKNOWN for text in texts]

    def _all(self, nodes: Iterable[Node]) -> list[str]:
        found = dict.fromkeys(path for node in nodes for path in self._paths(node) if path != UNKNOWN)
        return sorted(found, key=lambda path: "/" not in path or "\n" in path)[:_MOST] or [UNKNOWN]

    def _evaluate(self, node: Node) -> list[str]:
        match node:
            case cst.Name():
                local = self._bound.get((self._scope[node], node.value))
                return self._all(local or self._bound.get((self.syntax.module, node.value), ()))
            case cst.BinaryOperation(operator=cst.Divide()):
                return _below([self._paths(node.left), self._paths(node.right)])
            case cst.Attribute(attr=cst.Name(value="__file__")):
                return self._file_of(node.value)
            case cst.Attribute(attr=cst.Name(value="__path__" | "submodule_search_locations" | "parent")):
                return _parents(self._file_of(node.value))
            case cst.Attribute() if node.attr.value in _SAME_PATH:
                return self._paths(node.value)
            case cst.Subscript():
                return self._item(node)
            case cst.Call():
                return self._call(node)
        return self._all(_alternatives(node))

    def _module_name(self, node: Node) -> str | None:
        first, dot, rest = dotted(node).partition(".")
        return self._modules[first] + dot + rest if first in self._modules else None

    def _file_of(self, node: Node) -> list[str]:
        aliased = self._bound.get((self._scope[node], dotted(node)), ())
        modules = filter(None, map(self._module_name, [node] if self._module_name(node) else aliased))
        return list(map(module_file, modules)) or self._paths(node)

    def _item(self, node: cst.Subscript) -> list[str]:
        owner, key = last_name(node.value), self._paths(index_of(node))[0]
        if owner == "argv":
            return list(self._arguments[int(key) - 1 : int(key)] if key.isdecimal() else self._arguments) or [UNKNOWN]
        if owner == "environ":
            return [self._env.get(key, f"<?{key}>")]
        if owner == "parents" and key.isdecimal() and (path := owner_of(node.value)):
            paths = self._paths(path)
            for _ in range(min(int(key) + 1, _MOST)):
                paths = _parents(paths)
            return paths
        return [SITE] if key in ("purelib", "platlib") else self._paths(node.value)

    def _call(self, call: cst.Call) -> list[str]:
        name, owner, arguments = last_name(call.func), owner_of(call.func), positional(call)

        def given() -> list[list[str]]:
            return list(map(self._paths, arguments)) or [[UNKNOWN]]

        if owner is None and name in self._functions:
            return self._all(self._bound.get((self._functions[name], "return"), ()))
        if name in ("find_spec", "import_module", "__import__"):
            return [module_file(module) if "<" not in module else f"{SITE}/{UNKNOWN}" for module in given()[0]]
        if name in ("getfile", "getsourcefile") and arguments:
            return self._file_of(arguments[0])
        if name in ("getsitepackages", "get_python_lib") or (name == "get_path" and "lib" in given()[0][0]):
            return [SITE]
        if name == "getenv" or (name == "get" and last_name(owner) == "environ"):
            variable = given()[0][0]
            return [self._env[variable]] if variable in self._env else [f"<?{variable}>", *self._all(arguments[1:])]
        if name == "dirname":
            return _parents(given()[0])
        if name in ("Path", "join") or dotted(call.func) in ("glob", "iglob", "glob.glob", "glob.iglob"):
            return _below(given())
        if owner and name in ("joinpath", "glob", "rglob"):
            return _below([self._paths(owner), *given()])
        if owner and name == "with_name":
            return _below([_parents(self._paths(owner)), given()[0]])
        if owner and name in _SAME_PATH:
            return self._paths(owner)
        return given()[0] if name in _PASS_THROUGH else [UNKNOWN]


def _alternatives(node: Node) -> Sequence[Node]:
    """The parts of a container or a choice, any of which may be the path."""
    match node:
        case cst.List() | cst.Tuple() | cst.Set():
            return [element.value for element in node.elements]
        case cst.Dict():
            keys = [element.key for element in node.elements if isinstance(element, cst.DictElement)]
            return [*keys, *(element.value for element in node.elements)]
        case cst.BooleanOperation():
            return [node.left, node.right]
        case cst.IfExp():
            return [node.body, node.orelse]
        case cst.BaseSimpleComp():
            return [node.elt]
        case cst.NamedExpr():
            return [node.value]
    return []
