"""A quick test of whether a runner could call a script for a config, which spares evaluating it."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Set
from functools import cache
from itertools import filterfalse
from pathlib import PurePosixPath

from checker.core.facts import Config
from checker.core.nodes import Node
from checker.core.source import Source
from checker.repo.tree import Tree
from checker.shell.evaluate.children import SCRIPT_ENDINGS

_WORD = re.compile(r"[a-z0-9]+")
_VARIABLE = re.compile(r"\$\{?\w+|\b\w+\+?=")
_ASSIGNED = re.compile(r"""(?<![\w-])(\w+)\+?=(?!"?\$\(bash )""")
_EXPANDED = re.compile(r"\$\{?(\w+)")
_BARE = re.compile(r"(?<![\w$])(?<!\$\{)\w+|(?<=\$\{)\w+(?=:?=)")
_MESSAGE = re.compile(r"""\s*echo "[^"]*"(?: >&2)?\s*""")
_FUNCTION = re.compile(r"(?m)^[ \t]*(?:function\s+(\w+)|(\w+) *\( *\))")
# An argument, an indirect name, input, a match, or a word or a list that goes on in the next line.
_FROM_ELSEWHERE = re.compile(
    r"(?m)\$\{?[!@*1-9]|<<|\b(?:read|readarray|mapfile|eval|BASH_REMATCH)\b|(?:\S|\b(?:for|printf)\b.*)\\\r?$"
)


def may_build(runner: Source, path: str, config: Config, text: str) -> bool:
    """Whether each word of a script's name can come from the runner or from a config, whose `text` is in lower case."""
    # The text holds the values unless it has an alias, and testing it first spares most of the work.
    for lacking in () if "*" in text else (_not_in_code, _not_in_names):
        if not all(map(text.__contains__, lacking(runner, path))):
            return False
    return all(word in _values(config.node) for word in _not_in_names(runner, path))


@cache
def with_helpers(tree: Tree, runner: Source) -> Source:
    """A runner's text with that of the scripts which it names in or below its folder, since those may build a name."""
    beside, scripts = tree.below(f"{posixpath.dirname(runner.path)}/".lstrip("/"), SCRIPT_ENDINGS), [runner]
    for script in scripts:  # it grows
        named = tree.to_search(path for path in beside if posixpath.basename(path) in _code(script))
        scripts += [other for other in named if other not in scripts]
    return _joined(*scripts)


@cache
def _joined(*scripts: Source) -> Source:
    return Source(scripts[0].path, "\n".join(script.text for script in scripts))


@cache
def _values(config: Node) -> str:
    """In lower case, the values of a config and the names of its lists, such as those of its scenarios."""
    nodes = list(config.walk())
    lists = [key for node in nodes for key, value in node.entries.items() if value.items]
    return " ".join([*(node.text for node in nodes if node.text), *lists]).lower()


@cache
def _name_words(path: str) -> list[str]:
    return _WORD.findall(PurePosixPath(path).stem.lower())


@cache
def _not_in_code(runner: Source, path: str) -> list[str]:
    return [word for word in _name_words(path) if word not in _lowered(runner)]


@cache
def _not_in_names(runner: Source, path: str) -> list[str]:
    """The words of a script's name that the lines which may build it do not have."""
    if not (suffix := PurePosixPath(path).suffix):
        return _not_in_code(runner, path)
    last = frozenset(line for line, end in _ends(runner, suffix) if path.endswith(end))
    return [word for word in _name_words(path) if word not in _words_around(runner, last)]


@cache
def _code(runner: Source) -> str:
    return "\n".join(line for line in runner.text.split("\n") if not line.lstrip().startswith("#"))


@cache
def _lowered(runner: Source) -> str:
    return runner.text.lower()


@cache
def _ends(runner: Source, suffix: str) -> list[tuple[str, str]]:
    """The lines in which a name ends in a suffix, each with as much of that name's end as is written out."""
    code, ends = _code(runner), []
    rewritten = set(re.findall(r"\$\{(\w+)/", code))
    for line in code.split("\n"):
        if ".$" in line or (suffix in line and not rewritten.isdisjoint(_ASSIGNED.findall(line))):
            ends.append((line, ""))  # as in `name.$EXT`, or before `${NAME/old/new}`
        elif suffix in line:
            words = re.findall(r"\$\{?\w+:?-?|%[sd]|([\w.-]+)", line)
            ends += [(line, word) for word in words if word.endswith(suffix)]
    return ends


@cache
def _words_around(runner: Source, last: frozenset[str]) -> set[str]:
    """The words of the lines that build the names which end in the `last` ones, or all if single lines do not tell."""
    if not last:
        return set()
    code = _code(runner)
    lines = code.split("\n")
    # A name goes on to the lines that expand it, and has its parts from the lines that may set what those expand.
    carrying = _followed(last, _ASSIGNED, _EXPANDED, lines)
    naming = _followed(carrying, _EXPANDED, _BARE, filterfalse(_MESSAGE.fullmatch, lines))
    text = "\n".join(naming)
    functions = {name for found in _FUNCTION.findall(code) for name in found if name}
    is_spread = any(line.count("(") > line.count(")") or line.count('"') % 2 for line in naming)
    is_indirect = _FROM_ELSEWHERE.search(text) or not functions.isdisjoint(_BARE.findall(text))
    return set(_WORD.findall(_VARIABLE.sub(" ", code if is_spread or is_indirect else text).lower()))


def _followed(start: Set[str], leaving: re.Pattern[str], arriving: re.Pattern[str], lines: Iterable[str]) -> set[str]:
    """Some lines, and all that they lead to by a name that `leaving` finds in one line and `arriving` in another."""
    by_name = defaultdict(list)
    for line in lines:
        for name in arriving.findall(line):
            by_name[name].append(line)
    reached, pending = set(start), list(start)
    while pending:
        found = {line for name in leaving.findall(pending.pop()) for line in by_name.pop(name, ())} - reached
        reached |= found
        pending += found
    return reached
