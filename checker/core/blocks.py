"""A long text as a tree of indented blocks, in which a block that recurs is one object.

Generated manifests repeat the same schemas thousands of times, within a file and from file to file. As blocks they are
stored, parsed and searched once.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from sys import intern

_FEWEST_LINES = 16  # of an inner block
_DEEPEST = 100  # columns by which its key may be indented
_OPENING = 400  # characters by which a block that was met before is looked up
_ALIKE = 8  # blocks with one opening that are tried
_KEY = r"[\w.-]++:"


class Block:
    """Whole lines. An inner block is all that is indented beneath a line `key:`, and starts with another key."""

    def __init__(self, parts: tuple[str | Block, ...]) -> None:
        self.parts = parts
        self.own = [part for part in parts if isinstance(part, str)]  # the runs of lines that are in no inner block
        self.inner = [part for part in parts if not isinstance(part, str)]
        self.size: int = sum(map(len, self.own)) + sum([block.size for block in self.inner])

    @property
    def text(self) -> str:
        return "".join(self._runs([]))

    def _runs(self, runs: list[str]) -> list[str]:
        for part in self.parts:
            if isinstance(part, str):
                runs.append(part)
            else:
                part._runs(runs)
        return runs

    @cached_property
    def own_lines(self) -> tuple[str, ...]:
        """Each line of `own` once, without the blanks around it."""
        return tuple(map(intern, set(map(str.strip, "".join(self.own).split("\n")))))

    def distinct(self) -> set[Block]:
        """This block and all those inside it."""
        found, pending = {self}, [self]
        while pending:
            inner = set(pending.pop().inner) - found
            found |= inner
            pending += inner
        return found

    def runs_with(self, test: Callable[[str], object], at: int = 0) -> Iterator[tuple[int, str]]:
        """The runs of lines with their offsets, but for the inner blocks in which no run passes a test."""
        for part in self.parts:
            if isinstance(part, str):
                yield at, part
                at += len(part)
            else:
                if _passes(part, test):
                    yield from part.runs_with(test, at)
                at += part.size

    def stands_at(self, text: str, at: int) -> bool:
        for part in self.parts:
            if isinstance(part, str):
                if not text.startswith(part, at):
                    return False
                at += len(part)
            elif part.stands_at(text, at):
                at += part.size
            else:
                return False
        return True


@cache
def _passes(block: Block, test: Callable[[str], object]) -> bool:
    return bool(test("".join(block.own))) or any(_passes(inner, test) for inner in block.inner)


_block_of = cache(Block)
_recent: dict[int, tuple[Block, ...]] = {}  # by the hash of their opening, the newest first


def as_blocks(text: str) -> Block:
    return _read(text, 0, 0)


@cache
def _end(depth: int) -> re.Pattern[str]:
    """Matches the line end before a line indented by less than `depth`, unless that is empty or a comment."""
    return re.compile(rf"\n(?= {{0,{depth - 1}}}[^ \r\n#])" if depth else r"(?!)")


@cache
def _edge(depth: int) -> re.Pattern[str]:
    """Matches a line end, and then the end of a block, a key above an inner block, or a whole block scalar."""
    beneath = r"(?>(?P=indent) .*\n|[ \r]*\n)"
    inner = rf"{_KEY}\r?(?=\n(?P=indent) +{_KEY}\s)(?=\n{beneath}{{{_FEWEST_LINES}}})(?P<inner>)"
    scalar = r"[^\n|>]*[|>][-+\d]*\r?(?:\n(?P=indent) .*|\n[ \r]*(?=\n))*"
    ends = rf"(?! {{{depth}}})(?= *[^ \r\n#])(?P<end>)"
    return re.compile(rf"\n(?:{ends}|(?P<indent> {{0,{_DEEPEST}}}+)(?! )(?:{inner}|{scalar}(?=\n)))")


def _read(text: str, start: int, depth: int) -> Block:
    """The block of the lines from `start` that are indented by at least `depth`."""
    parts: list[str | Block] = []
    taken, at, end = start, max(start - 1, 0), len(text)
    while edge := _edge(depth).search(text, at):
        at = edge.end()
        if edge.lastgroup == "end":
            end = at
            break
        if edge.lastgroup == "inner":
            inner = _inner(text, at + 1, len(edge["indent"]) + 1)
            parts += [intern(text[taken : at + 1]), inner]
            at += inner.size
            taken = at + 1
    return _block_of((*parts, intern(text[taken:end])))


def _inner(text: str, start: int, depth: int) -> Block:
    """Comparing the text with a block that was met before is far faster than going through its lines."""
    opening = hash(text[start : start + _OPENING])
    recent = _recent.get(opening, ())
    for block in recent:
        if _end(depth).match(text, start + block.size - 1) and block.stands_at(text, start):
            return block
    block = _read(text, start, depth)
    _recent[opening] = (block, *recent)[:_ALIKE]
    return block
