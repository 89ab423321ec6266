"""Where a runner's script takes a row: to which script, with which variables, or to an exit."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Mapping

from checker.core.errors import LimitError
from checker.core.facts import EMPTY, Command, Word
from checker.core.source import Source, Span
from checker.core.structs import Struct
from checker.core.yaml import YAML
from checker.repo.tree import Tree
from checker.shell.evaluate.children import SCRIPT_ENDINGS
from checker.shell.evaluate.evaluator import evaluate
from checker.shell.evaluate.machine import Context, Handover, Trace
from checker.shell.evaluate.state import FILE
from checker.shell.syntax.parser import parse
from checker.shell.values import NOWHERE, join, plain, unknown, variants

# A library's function is followed if it holds one of these, since it may then decide where the row goes.
DECIDING = (*SCRIPT_ENDINGS, "bash", "exit")
# No script names this variable, so it reaches the next script exactly when all unnamed variables do.
_UNNAMED = "_policy_unnamed_variable"


class Call(Struct):
    """A runner's call of a script of the repository."""

    path: str
    exists: bool
    certain: bool
    span: Span
    arguments: tuple[Word, ...]
    assigned: Mapping[str, Word]  # the variables that the runner sets for it
    passed: frozenset[str] | None  # the only variables that reach it, or None if all others do
    removed: frozenset[str]

    def withholds(self, name: str) -> bool:
        return name in self.removed or (self.passed is not None and name not in self.passed)


class Route(Struct):
    """What one evaluation of a runner found. It is empty if the runner could not be followed."""

    calls: tuple[Call, ...] = ()
    refusal: Span | None = None  # the `exit` with which it is sure to fail
    written: Mapping[str, tuple[Word, ...]] = EMPTY  # by the name of a YAML file that it writes: the possible texts
    replaced: frozenset[str] = frozenset()  # the keys whose values it may replace in a YAML file


class _Found(Struct):
    """A route, with the tree that it was found in and the files that it rests on. None stands for any of them."""

    route: Route
    tree: Tree
    files: frozenset[str] | None

    def holds_in(self, tree: Tree) -> bool:
        if tree is self.tree or self.files is None:
            return tree is self.tree
        return all(tree.find(path) is self.tree.find(path) for path in self.files)


# By runner, by the names of the inputs that it reads, and by their texts.
RouteStore = dict[Source, dict[tuple[str, ...], dict[tuple[str | None, ...], list[_Found]]]]


class Router:
    """Evaluates each runner once for each distinct set of the inputs that it reads.

    Trees that have the same paths may share one `store`.
    """

    def __init__(self, context: Context, store: RouteStore) -> None:
        self._context = context
        self._store = store

    def route(self, runner: Source, inputs: Mapping[str, Word]) -> Route:
        def texts(names: tuple[str, ...]) -> tuple[str | None, ...]:
            return tuple([inputs[name].text if name in inputs else None for name in names])

        known, tree = self._store.setdefault(runner, {}), self._context.tree
        for names, routes in known.items():
            for found in routes.get(texts(names), ()):
                if found.holds_in(tree):
                    return found.route
        trace = self._trace(runner, inputs)
        found = _Found(_route(trace, inputs), tree, frozenset(trace.files)) if trace else _Found(Route(), tree, None)
        names = tuple(sorted(trace.reads)) if trace else ()
        known.setdefault(names, {}).setdefault(texts(names), []).append(found)
        return found.route

    def _trace(self, runner: Source, inputs: Mapping[str, Word]) -> Trace | None:
        if parse(self._context.tree.source(runner.path)).broken:  # from here on, its text may reach the output
            return None
        try:
            return evaluate(runner, self._context._replace(inputs={**inputs, _UNNAMED: unknown(_UNNAMED, NOWHERE)}))
        except LimitError:
            return None


def _route(trace: Trace, inputs: Mapping[str, Word]) -> Route:
    written = {
        posixpath.basename(name.removeprefix(FILE)): tuple(plain(join(pieces)) for pieces in variants(variable.value))
        for name, variable in trace.variables.items()
        if name.startswith(FILE) and name.endswith(YAML) and isinstance(variable.value, Word)
    }
    replaced = frozenset(key for command in trace.commands for key in _replaced_keys(command))
    return Route(tuple(_call(handover, inputs) for handover in trace.handovers), trace.refusal, written, replaced)


def _replaced_keys(command: Command) -> Iterator[str]:
    """The keys that a substitution names, as in `sed s/isl:.*/isl: 8/`, or that `yq` assigns to."""
    for word in command.words[1:]:
        if command.program in ("sed", "perl") and re.search(r"\bs[/|#@,!]", word.text):
            yield from re.findall(r"(?<![\w-])([\w-]+):", re.sub(r"\\.", " ", word.text))
        elif command.program == "yq":
            yield from re.findall(r"\.([\w-]+) *\|?=(?!=)", word.text)


def _call(handover: Handover, inputs: Mapping[str, Word]) -> Call:
    """Words are placed in the runner, since the route also serves rows that are written elsewhere."""
    span = handover.command.span
    given = {name: variable for name, variable in handover.variables.items() if variable.exported}
    assigned = {
        name: plain(variable.value)._replace(span=variable.span, literal=False, assumed=doubtful)
        for name, variable in given.items()
        if variable.span and isinstance(variable.value, Word)
        for doubtful in [variable.value.assumed or variable.partial]
    }
    arguments = tuple(plain(word)._replace(span=span, literal=False) for word in handover.arguments)
    passed = None if _UNNAMED in given else frozenset((*given, *handover.named))
    removed = frozenset(name for name in inputs if name not in given or given[name].value is None)
    return Call(handover.path, handover.exists, handover.certain, span, arguments, assigned, passed, removed)
