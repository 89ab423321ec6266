"""Finds where a repository's files mention a name, so that a rename leaves none of them behind."""

from __future__ import annotations

import posixpath
import re
import string
from collections.abc import Iterator
from functools import cache

from checker.config.policy import FOLDER
from checker.core.source import Source, Span
from checker.project.snapshot import Snapshot
from checker.readers.endings import is_data
from checker.repo.tree import Tree

_PATH_CHARACTERS = f"{string.ascii_letters}{string.digits}_./-"
_PROSE = (".md", ".mdx", ".rst", ".ipynb")
_COMMENT_BEFORE = re.compile(r"""^\s*#(?!SBATCH|PBS|BSUB|\$ )|^[^"']*\s#""")
# What follows a name that is given a value: `=`, a YAML value, a `value:` key or a Python index and `=`.
_VALUE_AFTER = re.compile(
    r"""=(?![=~])|["']?[ \t]*:[ \t]+(?!null\b|~|[#,}\s])"""
    r"""|["']?,?\s*(?:#.*\s*)?["']?value(?:From)?["']?:|["']\] *=(?!=)"""
)
_INSPECTION_BEFORE = re.compile(r"""\b(?:grep|sed|awk)\b[^|;&]*$|(?:=~|[=!]=)\s*["'*]*\s*$|\$\{[^}]*$|\*["' ]*$""")
_SEARCH = re.compile(r"\b(?:e?grep|sed|awk|compgen|startswith|environ|for)\b|=~|\$\{!|\w\*")
_CASELESS_SEARCH = re.compile(r"grep\s[^|\n]*-\w*i")
_ENVIRONMENT_LISTING = re.compile(r"\b(?:env|printenv|export|set|compgen)\b.*\|")


def occurrences(source: Source, name: str) -> Iterator[Span]:
    """Each place outside comments where a file has the whole name. Scheduler directives are not comments."""
    for found in re.finditer(rf"{re.escape(name)}(?!\w)", source.text) if name in source.text else ():
        before = _line_before(source, found.start())
        # `${NAME-default}` is a use of NAME, and `-eNAME` passes it on.
        continues = source.text.startswith("-", found.end()) and not before.endswith("{")
        if not (continues or _COMMENT_BEFORE.search(before) or re.search(r"[\w-]$(?<!\s-e)", before)):
            yield source.span(*found.span())


def _line_before(source: Source, offset: int) -> str:
    return source.text[source.text.rfind("\n", 0, offset) + 1 : offset]


def is_inspected(source: Source, place: Span) -> bool:
    """Whether the text at a place is searched for, compared with or expanded."""
    return _INSPECTION_BEFORE.search(_line_before(source, place.start)) is not None


def gives_value(source: Source, place: Span) -> bool:
    """Whether a variable is set at this place, and not read, passed on by name or declared as a build argument."""
    before = _line_before(source, place.start)
    if is_inspected(source, place) or re.match(r"\s*ARG\s", before):
        return False
    return bool(re.fullmatch(r"\s*ENV\s+", before) or _VALUE_AFTER.match(source.text, place.end))


def tells_apart(source: Source, old: str, new: str) -> bool:
    """Whether a line picks variables by a part that only one of two names has, as `env | grep ^OLD_` does."""
    old_parts, new_parts = _parts(old), _parts(new)
    patterns = (_CASELESS_SEARCH, *(_ending(part) for part in old_parts ^ new_parts if part in source.text))
    lines = {
        source.line(source.position(place.start())[0]) for sought in patterns for place in sought.finditer(source.text)
    }
    return any(found.isdisjoint(old_parts) != found.isdisjoint(new_parts) for found in map(_fragments, lines))


@cache
def _ending(part: str) -> re.Pattern[str]:
    return re.compile(rf"{re.escape(part)}_?(?!\w)")


@cache
def _fragments(line: str) -> set[str]:
    """The words of a line that may be used as a part of a variable's name."""
    line = line.upper() if (is_listing := _ENVIRONMENT_LISTING.search(line)) else line
    searches = is_listing or _SEARCH.search(line)
    return {
        word[0].strip("_")
        for word in re.finditer(r"\w+", line)
        if searches or word[0] != word[0].strip("_") or re.search(r"""=["'(]*$""", line[: word.start()])
        if not _COMMENT_BEFORE.search(line[: word.start()])
    }


@cache
def _parts(name: str) -> set[str]:
    """Each run of a name's words that is shorter than the name: `A`, `B`, `C`, `A_B` and `B_C` of `A_B_C`."""
    words = name.split("_")
    ends = range(len(words) + 1)
    return {"_".join(words[start:end]) for start in ends for end in ends if start < end} - {name}


@cache
def working_files(side: Snapshot) -> list[Source]:
    """Every file that may take part in a run, in scope or not. Documents, data, changelogs and our files do not."""
    paths = (path for path in side.tree.paths if not path.lower().endswith(_PROSE) and not path.startswith(FOLDER))
    return side.tree.to_search(path for path in paths if side.role(path) != "changelog" and not is_data(path))


@cache
def files_naming(side: Snapshot, path: str) -> frozenset[str]:
    """The files that may run or bring in this one: those that have its name, and those that have theirs."""
    found, pending = {path}, [path]
    while pending:
        callers = _naming_directly(side, pending.pop()) - found
        found |= callers
        pending += callers
    return frozenset(found - {path})


@cache
def _naming_directly(side: Snapshot, path: str) -> set[str]:
    name = posixpath.basename(path)
    naming = (source for source in working_files(side) if name in source.text and names_file(source, path, side.tree))
    return {source.path for source in naming if not _is_out_of_use(side, source.path)}


def _is_out_of_use(side: Snapshot, path: str) -> bool:
    """Whether a file is retired, as an old config is, and no config runs it."""
    return side.layout is not None and side.layout.is_retired(path) and not side.layout.keys_using([path])


def names_file(source: Source, path: str, tree: Tree) -> bool:
    """Whether a file has another's name outside comments, and not as the whole path of a third file."""
    name = posixpath.basename(path)
    for place in re.finditer(rf"{re.escape(name)}(?![\w-])", source.text) if name in source.text else ():
        before = _line_before(source, place.start())
        folder = before[len(before.rstrip(_PATH_CHARACTERS)) :]
        is_another = folder.endswith("/") and folder + name in tree.kinds and not path.endswith(folder + name)
        if not (is_another or _COMMENT_BEFORE.search(before) or re.search(r"[\w.]$", before)):
            return True
    return False
