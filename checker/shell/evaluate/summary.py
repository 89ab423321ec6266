"""What a function or a branch could do, told from its text, for code that is not followed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from sys import intern

from checker.core.facts import Word
from checker.core.source import Span
from checker.core.structs import Struct
from checker.shell.evaluate.arithmetic import targets
from checker.shell.evaluate.state import Variable
from checker.shell.syntax.tree import (
    Arithmetic,
    Assignment,
    Compound,
    Declaration,
    For,
    Function,
    Parameter,
    Simple,
    Template,
)
from checker.shell.syntax.walk import nodes_in
from checker.shell.values import unknown

_BINDING = frozenset({"unset", "read", "mapfile", "readarray", "getopts", "let"})
_FAR_REACHING = frozenset({"source", ".", "eval", "shopt"})


class Summary(Struct, eq=False, order=False):
    assigns: frozenset[str]  # names that are not local to it
    overwrites: frozenset[str]  # those that it does not only append to
    exports: bool  # or it changes the shell in a way that `assigns` does not tell
    reads: frozenset[str]
    calls: frozenset[str]
    words: str  # its literal words
    forwards: bool  # it hands all of its arguments to a command


class Effects(Struct):
    """What a function, and all that it calls, may do."""

    launches: bool  # it may start an engine, or run its arguments
    exports: bool
    assigns: Mapping[str, Variable]  # each as unknown
    reads: frozenset[str]


@lru_cache(maxsize=1 << 8)
def summarise(statement: Compound) -> Summary:
    assigned, appended, local, exports, reads, calls = (set[str]() for _ in range(6))
    words, forwards, far_reaching = [], False, False
    for node in nodes_in(statement):
        if isinstance(node, Word):
            words.append(node.text)
        elif type(node) is Parameter:
            reads.add(node.name)
            if node.operator in ("=", ":="):
                assigned.add(node.name)
        elif type(node) is Assignment:
            (appended if _appends(node) else assigned).add(node.name)
        elif type(node) is For:
            assigned.add(node.name)
        elif type(node) is Arithmetic:
            assigned.update(targets(" ".join(_texts(nodes_in(node))[::-1])))
        elif type(node) is Declaration:
            names = {arg.name if isinstance(arg, Assignment) else getattr(arg, "text", "") for arg in node.arguments}
            options = "".join(name for name in names if name.startswith("-"))
            far_reaching = far_reaching or "n" in options or "" in names
            if node.keyword == "export":
                exports |= names
            elif node.keyword != "readonly" and "g" not in options:
                local |= names
        elif type(node) is Simple and node.words:
            texts = _texts(node.words)
            if isinstance(node.words[0], Word):
                calls.add(texts[0])
                if texts[0] in _BINDING or texts[:2] == ["printf", "-v"]:
                    assigned.update(filter(str.isidentifier, (re.split(r"\W", text)[0] for text in texts[1:])))
                    exports.update(texts[1:] if texts[0] == "unset" else ())
                    far_reaching = far_reaching or (texts[0] == "printf" and _texts(node.words[2:3]) == [])
            parts = (part for word in node.words if isinstance(word, Template) for part in word.parts)
            if texts[:1] not in (["echo"], ["printf"]):
                forwards = forwards or any(isinstance(part, Parameter) and part.name in ("@", "*") for part in parts)
    return Summary(
        frozenset((assigned | appended) - local),
        frozenset(assigned - local),
        bool(exports - local) or far_reaching or not calls.isdisjoint(_FAR_REACHING),
        frozenset(reads - local),
        frozenset(calls),
        intern(" ".join(words[::-1])),  # a long here-document may recur in many scripts
        forwards,
    )


def _texts(nodes: Iterable[object]) -> list[str]:
    return [node.text for node in nodes if isinstance(node, Word)]


def _appends(node: Assignment) -> bool:
    """Whether an assignment keeps the old value, as `A+=x` and `A="$A x"` do."""
    return node.append or any(
        type(part) is Parameter and part.name == node.name and not part.operator for part in nodes_in(node.value)
    )


def summaries_of(statement: Compound, functions: Mapping[str, Function]) -> list[Summary]:
    """The summary of a statement, followed by that of each function that it may call."""
    summaries, seen = [summarise(statement)], set[str]()
    for summary in summaries:  # it grows
        summaries += [summarise(functions[name]) for name in summary.calls - seen if name in functions]
        seen |= summary.calls
    return summaries


def effects_of(function: Function, functions: Mapping[str, Function], needles: tuple[str, ...]) -> Effects:
    return _effects(tuple(summaries_of(function, functions)), function.span, needles)


@lru_cache(maxsize=1 << 8)
def _effects(summaries: tuple[Summary, ...], span: Span, needles: tuple[str, ...]) -> Effects:
    assigns = {name for summary in summaries for name in summary.assigns} - {"IFS"}
    return Effects(
        summaries[0].forwards or any(needle in summary.words for summary in summaries for needle in needles),
        any(summary.exports for summary in summaries),
        {name: Variable(unknown(name, span)) for name in sorted(assigns)},
        frozenset().union(*(summary.reads for summary in summaries)),
    )
