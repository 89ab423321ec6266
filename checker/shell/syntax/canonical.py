"""A script without its comments and layout, for comparing scripts that cannot be evaluated."""

from __future__ import annotations

from collections.abc import Hashable
from functools import cache
from itertools import groupby
from typing import Any

from checker.core.facts import Word
from checker.core.source import Span, Text
from checker.core.structs import Struct, parts_of
from checker.shell.syntax.parser import parse
from checker.shell.syntax.tree import Function, Literal, Simple, Template


def canonical(text: Text) -> Hashable:
    """A form that is equal for scripts that differ only in comments, blank space, line breaks and needless quotes."""
    script = parse(text)
    if script.broken:
        return text.text
    return tuple(form_of_function(node) if type(node) is Function else _form(node) for node in script.body)


@cache
def form_of_function(function: Function, without: frozenset[Span] = frozenset()) -> Hashable:
    """The same for one function. The simple commands at the places of `without` are left out."""
    return _form(function, without)


def _form(node: Any, without: frozenset[Span] = frozenset()) -> Hashable:
    if isinstance(node, Word):
        return node.text
    if isinstance(node, Template):
        return _template(node)
    if isinstance(node, tuple | list | Struct):
        # The last one gives its block a status, so it leaves a mark.
        parts = [part for part in parts_of(node) if not isinstance(part, Span)]
        kept = [part for part in parts if not (type(part) is Simple and part.span in without)] if without else parts
        ends_in_one = bool(parts) and not (kept and kept[-1] is parts[-1])
        return (type(node).__name__, ends_in_one, *(_form(part, without) for part in kept))
    plain: Hashable = node
    return plain


def _template(template: Template) -> Hashable:
    forms: list[Hashable] = []
    for quoted, parts in groupby(template.parts, lambda part: _quoting(part) if isinstance(part, Literal) else None):
        if quoted is None:
            forms += map(_form, parts)
        else:
            forms.append((quoted, "".join(part.value.text for part in parts if isinstance(part, Literal))))
    return tuple(forms)


def _quoting(part: Literal) -> bool:
    """Whether a literal counts as quoted. One without special characters does, since quotes would change nothing."""
    return part.quoted or not any(char in part.value.text for char in "*?[]{}~,.+^$|() \t\n")
