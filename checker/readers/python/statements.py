"""The variables that a Python file sets and the commands that it starts, as far as they follow from its text."""

from __future__ import annotations

import re
from collections.abc import Sequence

import libcst as cst

from checker.core.facts import FileFacts, Setting, Skipped, Word
from checker.core.source import Source
from checker.engines.launchers import launchers
from checker.readers.embedded import combined, command_facts, script_facts
from checker.readers.python.depth import is_too_deep
from checker.readers.python.syntax import Syntax, dotted, index_of, keywords, parse_python, positional
from checker.readers.python.values import Value, Values
from checker.readers.starts import find_starts
from checker.repo.tree import Tree
from checker.shell.evaluate.wrappers import unwrap
from checker.shell.values import perhaps, unknown

_STARTS = (
    r"(?:subprocess|sp)\.(?:run|call|getoutput)|os\.(?:system|popen|exec\w+)"
    r"|(?:\w+\.)?(?:Popen|check_call|check_output|create_subprocess_\w+)"
)
_CALLS = r"subprocess|sp\.|os\.(?:system|popen|exec)|Popen|check_call|check_output"
_SETS = r"""env(?:[\w.]*\s*(?:\[|[|+]?=(?!=)|:.*[=\[]|\.update|\.setdefault)|[^"'\n]*["']?\s*:\s*[{(#])|putenv"""
_READS = r"""(?:getenv\(|environ\.get\(|environ\[)\s*["'](\w+)["'](?!\]\s*=[^=])"""
_BRANCHES = {cst.If, cst.For, cst.While, cst.ExceptHandler, cst.Match}
_ACTING = {cst.Assign, cst.AnnAssign, cst.AugAssign, cst.Call, cst.Return, cst.DictElement}  # the cases of `_act`


def _is_environment(name: str) -> bool:
    return "env" in name.lower() and bool(re.search(r"(?i)(?<![a-z])env(?:s|iron|ironment|vars)?(?![a-z])", name))


def _sets_or_starts(function: str) -> bool:
    """Whether the text of a function may set a variable or start a program."""
    return bool(re.search(_SETS, function.lower()) or re.search(_CALLS, function))


def read_statements(source: Source, tree: Tree) -> FileFacts:
    # Any function may hand on an engine's command line that was put together outside it.
    syntax = parse_python(source, None if find_starts(source, tree) else _sets_or_starts)
    if syntax is None:
        why = "it nests too deeply" if is_too_deep(source.text) else "it is not valid Python"
        return FileFacts(source.path, skipped=(Skipped(source.path, f"{why}, so it was not read"),))
    reader = _Reader(syntax, tree)
    reader.run(syntax.module)
    while reader.functions:
        reader.run_function(reader.functions.pop(0))
    own = FileFacts(source.path, settings=tuple(reader.settings), expanded=frozenset(re.findall(_READS, source.text)))
    facts = combined(source.path, [own, *reader.parts])
    return facts._replace(launches=tuple({launch.argv: launch for launch in reversed(facts.launches)}.values())[::-1])


class _Reader(Values):
    """Goes through statements in order. What a branch adds to a list or a mapping is there only maybe."""

    def __init__(self, syntax: Syntax, tree: Tree) -> None:
        super().__init__(syntax)
        self.children = syntax.children
        self.tree = tree
        self.settings: list[Setting] = []
        self.parts: list[FileFacts] = []
        self.functions: list[cst.FunctionDef] = []
        self._depth = 0
        self._bound_at: dict[str, int] = {}

    def run_function(self, function: cst.FunctionDef) -> None:
        outer, bound_at = self.names, self._bound_at
        parameters = {node.name.value for node in self.children[function.params] if isinstance(node, cst.Param)}
        self.names = {name: value for name, value in outer.items() if name not in parameters}
        self._bound_at = {}
        self.run(function.body)
        self.names, self._bound_at = outer, bound_at

    def run(self, node: cst.CSTNode) -> None:
        """Types are compared directly, since `isinstance` is slow for libcst's abstract classes."""
        if not self.children.get(node) or type(node) is cst.Assert:
            return
        if type(node) is cst.FunctionDef:
            self.functions.append(node)
            return
        if type(node) is cst.For:
            for name in self.syntax.tokens(node.target):
                self.names.pop(dotted(name), None)
        self._depth += type(node) in _BRANCHES
        for child in self.children[node]:
            self.run(child)
        self._depth -= type(node) in _BRANCHES
        if type(node) in _ACTING:
            self._act(node)

    def _act(self, node: cst.CSTNode) -> None:
        match node:
            case cst.Assign():
                for target in node.targets:
                    self._assign(target.target, node.value)
            case cst.AnnAssign(value=cst.BaseExpression() as value):
                self._assign(node.target, value)
            case cst.AugAssign():
                self._add(dotted(node.target), self.value(node.value))
            case cst.Call():
                self._call(node)
            case cst.Return(value=cst.BaseExpression() as value):
                self._handed_on(self.value(value), node, self.environ)
            case cst.DictElement() if isinstance(node.value, cst.Dict) and _is_environment(self.word(node.key).text):
                self._record(self.value(node.value))

    def _record(self, value: Value) -> None:
        if isinstance(value, dict):
            self.settings += value.values()

    def _assign(self, target: cst.BaseExpression, written: cst.BaseExpression) -> None:
        value, name = self.value(written), dotted(target)
        if isinstance(target, cst.Subscript):
            self._add(dotted(target.value), self.setting(index_of(target), written))
        elif name:
            if _is_environment(name):
                self._record(value)
            if self._depth and name in self._bound_at:  # it may keep the value that it had, or another branch's
                value = unknown(name, value.span) if isinstance(value, Word) else _doubted(value)
            self.names[name] = value
            self._bound_at[name] = min(self._depth, self._bound_at.get(name, self._depth))
        else:
            for leaf in self.syntax.tokens(target):
                self.names.pop(dotted(leaf), None)

    def _add(self, name: str, more: Value) -> None:
        name = "os.environ" if name == "environ" else name
        held = self.names.get(name)
        if isinstance(more, dict) and _is_environment(name):
            self._record(more)
        if self._depth > self._bound_at.get(name, 0):
            more = unknown(name, more.span) if isinstance(more, Word) else _doubted(more)
        if isinstance(more, dict) and not isinstance(held, list):
            self.names[name] = {**(held if isinstance(held, dict) else {}), **more}
        elif held is not None and not isinstance(held, dict):
            self.names[name] = self.sum(held, more)

    def _call(self, call: cst.Call) -> None:
        function = dotted(call.func)
        owner, _, method = function.rpartition(".")
        given, named = positional(call), keywords(call)
        for key in filter(_is_environment, named):
            self._record(self.value(named[key]))
        if re.fullmatch(_STARTS, function) and (given or "args" in named):
            self._start(call, method, given or [named["args"]], self._env(named.get("env")))
        elif method in ("setdefault", "putenv") and len(given) == 2:
            self._add("os.environ" if method == "putenv" else owner, self.setting(*given))
        elif method == "update":
            self._add(owner, self.mapping(call))
        elif method in ("append", "extend") and given and isinstance(self.names.get(owner), list):
            self._add(owner, [self.word(given[0])] if method == "append" else self.words(given[0]))
        elif method in ("remove", "pop", "insert", "clear") and isinstance(held := self.names.get(owner), list | dict):
            self.names[owner] = _doubted(held)
        elif method not in ("join", "print", "len", "list", "info", "debug") and not method.startswith("assert"):
            for argument in (*given, *named.values()):
                if isinstance(argument, cst.Name | cst.List | cst.BinaryOperation):
                    self._handed_on(self.value(argument), call, self._env(named.get("env")))

    def _env(self, node: cst.BaseExpression | None) -> dict[str, Setting]:
        value = self.value(node) if node else self.environ
        return value if isinstance(value, dict) else {}

    def _start(self, call: cst.Call, method: str, given: Sequence[cst.BaseExpression], env: dict[str, Setting]) -> None:
        if method.startswith("execl") or method == "create_subprocess_exec":
            arguments = [argument for argument in call.args if not argument.keyword]
            value: Value = self.sequence(arguments)[method.startswith("execl") :]
        else:
            value = self.value(given[min(method.startswith("execv"), len(given) - 1)])
        if isinstance(value, Word) and " " in value.text:
            self.parts.append(script_facts(value, self.tree, env, None))
        elif isinstance(value, list) and value:
            self.parts.append(command_facts(value, self.span(call), self.tree, env, None))

    def _handed_on(self, value: Value, node: cst.CSTNode, env: dict[str, Setting]) -> None:
        """An engine's command line that is returned, or given to some function, is taken to be run."""
        if isinstance(value, list) and launchers(self.tree).entry_of((inner := unwrap(value)).words, inner.image):
            self.parts.append(command_facts(value, self.span(node), self.tree, env, None))


def _doubted(value: Value) -> Value:
    if isinstance(value, dict):
        return {name: setting._replace(value=perhaps(setting.value)) for name, setting in value.items()}
    return list(map(perhaps, value)) if isinstance(value, list) else perhaps(value)
