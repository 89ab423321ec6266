"""Comments that say that a pin must agree with another file: `# Keep in sync with tools/install.sh`."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import takewhile

from checker.checks.pins.index import Index
from checker.checks.pins.pin import Pin
from checker.checks.pins.readers import format_of
from checker.checks.pins.tables import Tables, fold
from checker.core.source import Source, Span
from checker.core.structs import Struct
from checker.readers.pieces import thinned
from checker.repo.tree import Tree

_BLOCK = r"#(?<!\S#)(?!!).*(?:\n[ \t]*#.*)*"
_FILE_NAME = r"(?<![\w./:@$}~-])/{0,2}((?>(?:[\w.-]+/)*)[\w.-]*\w)"
_ENDING = re.compile(r"\.(?:sh|bash|cmake|txt|in|toml|ya?ml|json|py|env|cfg|mk|hcl|commit)\b").search
_REACH = 30  # lines from a comment to the last pin that it can be about


class Reference(Struct):
    """A file's name in a comment."""

    written: str
    span: Span
    block: Span  # the comment's lines
    sentence: str
    binding: bool  # it says that the two must agree


@cache
def references(source: Source, tables: Tables, only_binding: bool = False) -> tuple[Reference, ...]:
    """The files that a file's comments name."""
    found, read = [], thinned(source, _has_comment)
    for block in re.finditer(_BLOCK, read.text):
        if not _may_refer(block[0], tables, only_binding):
            continue
        for sentence in re.finditer(r"(?:[^.;]++|\.(?!\s))+", block[0]):
            if not _may_refer(sentence[0], tables, only_binding):
                continue
            names = [name for name in re.finditer(_FILE_NAME, sentence[0]) if _names_a_file(name[1])]
            cuts = [0, *(edge for name in names for edge in name.span()), len(sentence[0])]
            prose = "".join(sentence[0][start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))
            words = set(re.findall("[a-z]+", prose.lower().replace("n't", " not").replace("not forget", "")))
            if words & tables.apart and "forget" not in words:
                continue
            at, binding = block.start() + sentence.start(), bool(words & tables.sync)
            for name in names:
                span = read.span(at + name.start(1), at + name.end(1))
                found.append(Reference(name[1], span, read.span(*block.span()), prose, binding))
    return tuple(reference for reference in found if reference.binding or not only_binding)


def _has_comment(text: str) -> bool:
    return "#" in text and re.search(_BLOCK, text) is not None


def _names_a_file(text: str) -> bool:
    return bool(_ENDING(text)) or "erfile" in text or "Makefile" in text


def _may_refer(text: str, tables: Tables, only_binding: bool) -> bool:
    return _names_a_file(text) and (not only_binding or any(phrase in text.lower() for phrase in tables.sync))


def target(reference: Reference, tree: Tree) -> str | None:
    """The file that is meant: beside the comment's, from the root, or the only one whose path ends so."""
    here, written = reference.span.path, reference.written
    beside = posixpath.join(posixpath.dirname(here), written)
    exact = map(tree.resolve, (written, beside) if "/" in written else (beside, written))
    if found := next((path for path in exact if path and path != here), None):
        return found
    named = tree.by_name.get(posixpath.basename(written), ())
    endings = [path for path in named if path.endswith(f"/{written}") and path != here]
    return endings[0] if len(endings) == 1 else None


def stands_by_a_value(reference: Reference, source: Source) -> bool:
    """Whether a version or a hash is near a comment. Most comments that name a file are about something else."""
    start = source.text.rfind("\n", 0, reference.block.start) + 1
    after = re.compile(rf"(?:\n.*\S.*){{0,{_REACH}}}").match(source.text, reference.block.end)
    nearby = source.text[start : reference.block.start] + (after[0] if after else "")
    return format_of(source.path) != "json" and re.search(r"\d\.\d|(?=[a-f]{0,39}\d)[0-9a-f]{7}", nearby) is not None


def subjects(reference: Reference, index: Index) -> list[Pin]:
    """The pins that a comment is about: those on its line, those below that it names, or what directly follows."""
    source = index.tree.source(reference.span.path)
    first, last = (source.position(offset)[0] for offset in (reference.block.start, reference.block.end))
    by_line = _by_line(source, index)
    if not source.line(first).lstrip().startswith("#") and source.position(reference.span.start)[0] == first:
        return by_line[first]
    below = list(_paragraph(source, last + 1))
    said = fold(reference.sentence)
    nearby = [pin for number, _ in below for pin in by_line[number]]
    if named := [pin for pin in nearby if any(len(name) > 2 and name in said for name in (pin.name, fold(pin.key)))]:
        return named
    if not nearby:
        return []
    line = source.position(nearby[0].span.start)[0]
    end = next((number for number, text in below if number > line and text.startswith(("#", "]"))), last + _REACH)
    if line == last + 1 and not index.tables.several.isdisjoint(reference.sentence.lower().split()):
        run = takewhile(lambda number: by_line[number], range(line, end))
        return [pin for number in run for pin in by_line[number]]
    if nearby[0].form == "package":
        listed = [pin for number in range(line, end) for pin in by_line[number] if pin.form == "package"]
        is_list = all(_is_list_line(text) for number, text in below if number < line)
        return listed if is_list else []
    leads_there = all(_leads_to(text, nearby[0]) for number, text in below if number < line)
    return by_line[line] if leads_there else []


@cache
def _by_line(source: Source, index: Index) -> dict[int, list[Pin]]:
    found = defaultdict(list)
    for pin in index.pins(source.path):
        found[source.position(pin.span.start)[0]].append(pin)
    return found


def _paragraph(source: Source, first: int) -> Iterator[tuple[int, str]]:
    for number in range(first, min(first + _REACH, len(source.line_starts) + 1)):
        if not (text := source.line(number).strip()):
            return
        yield number, text


def _is_list_line(text: str) -> bool:
    return text.endswith(("[", "\\", ",")) or re.fullmatch(r"[\w.\[\], -]+(?:[<>~!]=?[^=].*)?", text) is not None


def _leads_to(text: str, pin: Pin) -> bool:
    """Whether a line between a comment and a pin belongs to that pin, as its repository's address does."""
    return text.startswith("#") or text.endswith(("(", "\\")) or bool(pin.name and pin.name in fold(text))
