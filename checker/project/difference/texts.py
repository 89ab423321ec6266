"""Text without its comments and layout, for files and scripts that are compared whole."""

from __future__ import annotations

import ast
import json
import warnings
from collections.abc import Hashable
from functools import cache

from checker.core.source import Source, Span
from checker.core.yaml import read_yaml
from checker.readers.registry import SCRIPT, forms_named
from checker.shell.syntax.canonical import canonical
from checker.shell.values import UNKNOWN_PART


@cache
def form_of(source: Source) -> Hashable:
    """A form of a file that is equal for two files that a program would read alike."""
    if SCRIPT in forms_named(source.path):
        return canonical(source)
    if source.path.endswith((".yaml", ".yml", ".json")) and not (parsed := read_yaml(source)).broken:
        return json.dumps([root.data for root in parsed.documents], sort_keys=True, default=str)
    return python_form(source.text) if source.path.endswith(".py") else source.text


def common_length(first: str, second: str) -> int:
    unequal = (at for at, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1])
    return next(unequal, min(len(first), len(second)))


def first_edit(before: Source, after: Source) -> Span:
    """The first line that is new and no comment, or else the place of the first line that is gone."""
    known, at = {line.strip() for line in before.text.split("\n")}, 0
    for line in after.text.split("\n"):
        if line.strip() and line.strip() not in known and not line.lstrip().startswith("#"):
            return after.span(at + len(line) - len(line.lstrip()), at + len(line.rstrip()))
        at += len(line) + 1
    at = after.text.rfind("\n", 0, common_length(before.text, after.text)) + 1
    return after.span(at, at)


def written_form(path: str, text: str) -> Hashable:
    """Like `form_of`, for text that a script writes, in which parts may be unknown."""
    source = Source(path, UNKNOWN_PART.sub("unknown", text))
    form = form_of(source)
    return without_comments(source.text) if form == source.text else form


def python_form(text: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(UNKNOWN_PART.sub("unknown", text).strip())
        for node in ast.walk(tree):
            documented = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef | ast.AsyncFunctionDef)
            if documented and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
                del node.body[0]  # type: ignore[attr-defined]
        return ast.dump(tree)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return without_comments(text)


def without_comments(text: str) -> str:
    lines = (line.strip() for line in UNKNOWN_PART.sub("<?>", text).split("\n"))
    return "\n".join(line for line in lines if line and not line.startswith("#"))
