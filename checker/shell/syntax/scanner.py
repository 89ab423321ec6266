"""A position in a script, and what lies between its words."""

from __future__ import annotations

import re

from checker.core.facts import ReadFault, Word
from checker.core.source import Source, Span, Text
from checker.shell import limits
from checker.shell.syntax.texts import Without, value_at
from checker.shell.syntax.tree import Redirection

# Before Python 3.11.5 a possessive group keeps what a failed turn has matched. These two fail before matching anything.
BLANKS = r"(?:[ \t]+|\\\n)*+"
_BLANKS = re.compile(BLANKS).match
_GAP = re.compile(r"(?:[ \t\n]+|\\\n|#[^\n]*)*+").match
_COMMENTS = re.compile(r"#[^\n]*").finditer
_TOKEN = re.compile(r";;&|;;|;&|&&|\|\||[;&|()<>]|[^\s;&|()<>]{1,40}").match


class ParseError(Exception):
    def __init__(self, fault: ReadFault) -> None:
        self.fault = fault


class Scanner:
    def __init__(self, source: Text, depth: int = 0) -> None:
        self.source = source
        self.path = source.path
        self.text = source.text
        self.end = len(source.text)
        self.at = 0
        self.depth = depth
        self.direct = isinstance(source, Source)
        self.comments: dict[int, int] = {}  # complete only where carriage returns were dropped
        self.documents: list[tuple[int, int]] = []
        self.pending: list[tuple[Redirection, tuple[int, int]]] = []  # here-documents that start after this line
        self.substitutions = 0  # how many are open here
        self.subshells: set[int] = set()  # where `((` proved not to start arithmetic
        self.faults: dict[int, ReadFault] = {}
        self.expanded: set[str] = set()

    def span(self, start: int, end: int) -> Span:
        return Span(self.path, start, end) if self.direct else self.source.span(start, end)

    def value(self, start: int, end: int) -> Word:
        if self.direct:
            return Word(self.text[start:end], Span(self.path, start, end))
        return value_at(self.source, start, end)

    def peek(self) -> str:
        """Moves past blanks and a comment, and gives the next character, or nothing at the end."""
        text = self.text
        at = self.at
        char = text[at : at + 1]
        if char == " ":
            at = self.at = at + 1
            char = text[at : at + 1]
        if char in " \t\\":
            at = self.at = _BLANKS(text, at).end()  # type: ignore[union-attr]
            char = text[at : at + 1]
        if char == "#":
            end = text.find("\n", at)
            self.at = self.comments[at] = self.end if end < 0 else end
            return "" if end < 0 else "\n"
        return char

    def skip_lines(self) -> str:
        """Like `peek`, but also moves past line ends and the here-documents that they start."""
        while self.pending:
            if (char := self.peek()) != "\n":
                return char
            self.at += 1
            self.read_documents()
        text, start = self.text, self.at
        if (char := text[start : start + 1]) == "\n":
            start = self.at = start + 1
            char = text[start : start + 1]
        if char not in " \t\n\\#":
            return char
        gap = _GAP(text, start)
        assert gap
        at = self.at = gap.end()
        if type(self.source) is Without and "#" in gap[0]:
            self.comments.update([comment.span() for comment in _COMMENTS(text, start, at)])
        return text[at : at + 1]

    def read_documents(self) -> None:
        raise NotImplementedError

    def take(self, token: str) -> bool:
        if self.text.startswith(token, self.at):
            self.at += len(token)
            return True
        return False

    def enter(self) -> None:
        self.depth += 1
        if self.depth > limits.NESTING:
            message = f"the script nests more than {limits.NESTING} levels deep"
            raise ParseError(ReadFault("limit", self.span(self.at, min(self.at + 1, self.end)), "nesting", message))

    def error(self, start: int, end: int, message: str) -> ParseError:
        end = min(end, self.end)
        return ParseError(ReadFault("shell-syntax", self.span(min(start, end), end), message, message))

    def unclosed(self, start: int, opener: str, closer: str) -> ParseError:
        return self.error(start, start + len(opener), f"`{opener}` is never closed by `{closer}`")

    def unexpected(self, wanted: str = "") -> ParseError:
        token = _TOKEN(self.text, self.at)
        expected = f" where bash expects {wanted}" if wanted else ""
        if token:
            return self.error(token.start(), token.end(), f"unexpected `{token[0]}`{expected}")
        at = len(self.text[: self.at].rstrip())
        ending = "script" if self.at >= self.end else "line"
        return self.error(max(at - 1, 0), at, f"the {ending} ends{expected or ' too early'}")
