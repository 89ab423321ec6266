"""Parsing one word: quotes, parameters, substitutions and here-documents."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from sys import intern
from typing import Self

from checker.core.facts import ReadFault, Word
from checker.core.placeholders import PLACEHOLDER
from checker.core.source import Span, Text
from checker.shell.syntax.escapes import unescape
from checker.shell.syntax.scanner import BLANKS, ParseError, Scanner
from checker.shell.syntax.slips import cut_default
from checker.shell.syntax.texts import Without
from checker.shell.syntax.tree import Arithmetic, Block, Literal, Parameter, Part, Substitution, Template, Token
from checker.shell.values import join, label, unknown

Matcher = Callable[[str, int], re.Match[str] | None]

_BARE = re.compile(r"""[^ \t\n;&|()<>\\'"$`]+""").match
# Most words are plain, or hold nothing but one variable.
_USUAL_WORD = r"""
    (?: ( [^ \t\n;&|()<>\\'"$`*?\[{~]++ | \[ ) | "( [^"\\$`]++ )" | '( [^']*+ )'
      | ( "? ) \$ (?: ( [A-Za-z_]\w*+ ) | \{ ( [A-Za-z_]\w*+ ) \} ) \4
    ) (?=[ \t\n;&|)])"""
_QUOTE = 4  # the groups before this one hold plain text, and those after it a name
_USUAL = re.compile(_USUAL_WORD, re.VERBOSE | re.ASCII).match
_NEXT_USUAL = re.compile(rf"{BLANKS} (?!\#) {_USUAL_WORD}", re.VERBOSE | re.ASCII).match
_SPECIAL = re.compile(r"[*?{~]|\[.").search
_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]*|[0-9@*#?$!-]").match
_BRACED = re.compile(r"([#!](?=[\w@*]|[#?$!-]\}))?([A-Za-z_][A-Za-z0-9_]*|[0-9]+|[@*#?$!-])").match
_OPERATOR = re.compile(r":?[-=?+]|##?|%%?|/[/#%]?|\^\^?|,,?|[:@*]").match
_NO_TARGET = re.compile(r"[ \t]*(?:$|[\n;|)#<]|&&|\\\n|--?[A-Za-z])|[:@,]").match
_IDENTIFIERS = re.compile(r"[A-Za-z_]\w*").findall


@cache
def _run_until(stops: str) -> Matcher:
    return re.compile(f"[^{re.escape(stops)}\\\\$`]+").match


class WordParser(Scanner):
    def block(self) -> Block:
        raise NotImplementedError

    def script(self) -> Block:
        raise NotImplementedError

    def word(self, patterns: bool = False) -> Token | None:
        """The word that starts here, if one does. `patterns` allows `@(a|b)` whatever the shell's options."""
        start = self.at
        if usual := _USUAL(self.text, start):
            self.at = usual.end()
            return self._usual(usual)
        parts: list[Part] = []
        special = self.word_parts(parts, patterns)
        return self.token(parts, start, special) if parts else None

    def usual_words(self, words: list[Token]) -> None:
        """Adds the words that follow on this line, as long as they are of the usual kind."""
        text, at = self.text, self.at
        while text[at : at + 1] != "\n" and (usual := _NEXT_USUAL(text, at)):
            at = usual.end()
            words.append(self._usual(usual))
        self.at = at

    def _usual(self, found: re.Match[str]) -> Token:
        group = found.lastindex or 0
        if group < _QUOTE:
            start, end = found.span(group)
            return Word(intern(found[group]), Span(self.path, start, end)) if self.direct else self.value(start, end)
        name, (start, inside), end = intern(found[group]), found.span(_QUOTE), found.end()
        self.expanded.add(name)
        quoted, span = inside > start, self.span(start, end)
        return Template((Parameter(name, quoted, self.span(inside, end - 1) if quoted else span),), span)

    def word_parts(self, parts: list[Part], patterns: bool) -> bool:
        """Adds the parts of a word, and tells whether one is `special`."""
        text, start = self.text, self.at
        special = False
        while True:
            at = self.at
            if run := _BARE(text, at):
                self.at = run.end()
                parts.append(Literal(self.value(at, self.at), False))
                special = special or _SPECIAL(run[0]) is not None
                at = self.at
            char = text[at : at + 1]
            if char in " \n;":
                return special
            if char in "\"'$\\`":
                self._quoting(char, parts, False)
            elif char in "<>" and text.startswith("(", at + 1):
                parts.append(self._substitution(False, process=True))
            elif char == "<" and (placeholder := self.placeholder()):
                parts.append(self._unfilled(placeholder))
            elif char == "(" and at > start and text[at - 1] in "?*+@!" and (patterns or "extglob" in text):
                self.parenthesised(parts)
                special = True
            else:
                return special

    def placeholder(self) -> re.Match[str] | None:
        """A placeholder that starts here. `sort <input> output` is two redirections, so a plain word needs more."""
        found = PLACEHOLDER.match(self.text, self.at)
        if found and (_NO_TARGET(self.text, found.end()) or re.fullmatch(r"[A-Z_]{3,}|(?i:your)[\w-]+", found[1])):
            return found
        return None

    def _unfilled(self, placeholder: re.Match[str]) -> Literal:
        self.at, span = placeholder.end(), self.span(*placeholder.span())
        message = f"`{placeholder[0]}` is a placeholder, which bash takes for redirections until it is filled in"
        self.faults[placeholder.start()] = ReadFault("shell-syntax", span, placeholder[0], message, certain=False)
        return Literal(unknown(label(placeholder[1]), span), True)

    def token(self, parts: list[Part], start: int, special: bool = False) -> Token:
        if not special:
            if len(parts) == 1:
                if type(parts[0]) is Literal:
                    return parts[0].value
            elif len(values := [part.value for part in parts if type(part) is Literal]) == len(parts):
                return join(values, self.span(start, self.at))
        return Template(tuple(parts), self.span(start, self.at), special)

    def parenthesised(self, parts: list[Part]) -> None:
        """A group of a pattern or a regular expression, in which blanks and `|` are ordinary."""
        start = self.at
        self.at += 1
        parts.append(Literal(self.value(start, self.at), False))
        parts += self.nested("(", ")", False)
        if not self.take(")"):
            raise self.unclosed(start, "(", ")")
        parts.append(Literal(self.value(self.at - 1, self.at), False))

    def nested(self, opener: str, closers: str, quoted: bool) -> list[Part]:
        """Parts up to one of `closers`. The first of those pairs with `opener`, if there is one."""
        text, run_of = self.text, _run_until(opener + closers + "\"'")
        parts: list[Part] = []
        depth = 0
        self.enter()
        while True:
            at = self.at
            if run := run_of(text, at):
                self.at = run.end()
                parts.append(Literal(self.value(at, self.at), quoted))
                at = self.at
            char = text[at : at + 1]
            if not char or (char in closers and not depth):
                self.depth -= 1
                return parts
            if char == opener or char in closers:
                depth += (char == opener) - (char == closers[0])
                self.at += 1
                parts.append(Literal(self.value(at, self.at), quoted))
            elif char == "\\":
                self._escape(parts, '$`"\\}' if quoted else "")
            elif char == "'" and quoted:
                self._quotes_kept(parts)
            else:
                self._quoting(char, parts, quoted)

    def _quotes_kept(self, parts: list[Part]) -> None:
        """In `"${a:-'$b'}"` the single quotes hide a closing brace, yet they stay and `$b` is expanded."""
        start = self.at
        self._quoting("'", [], False)
        parts += self._expanded_text(Without(self.source, start, self.at))

    def _quoting(self, char: str, parts: list[Part], quoted: bool) -> None:
        start = self.at
        if char == "$":
            self._dollar(parts, quoted)
        elif char == '"':
            self.at += 1
            count = len(parts)
            self.quoted_parts(parts, '"')
            if not self.take('"'):
                raise self.unclosed(start, '"', '"')
            if len(parts) == count:
                parts.append(Literal(self.value(start + 1, start + 1), True))
        elif char == "'":
            end = self.text.find("'", start + 1)
            if end < 0:
                raise self.unclosed(start, "'", "'")
            self.at = end + 1
            parts.append(Literal(self.value(start + 1, end), True))
        elif char == "`":
            parts.append(self._backquotes(quoted))
        else:
            self._escape(parts, "")

    def _escape(self, parts: list[Part], escapable: str) -> None:
        at = self.at
        char = self.text[at + 1 : at + 2]
        self.at = min(at + 2, self.end)
        if char != "\n":
            dropped = char != "" and (not escapable or char in escapable)
            parts.append(Literal(self.value(at + dropped, self.at), True))

    def quoted_parts(self, parts: list[Part], closer: str) -> None:
        text, run_of = self.text, _run_until(closer)
        while True:
            at = self.at
            if run := run_of(text, at):
                self.at = run.end()
                parts.append(Literal(self.value(at, self.at), True))
                at = self.at
            char = text[at : at + 1]
            if char == "$":
                self._dollar(parts, True)
            elif char == "\\":
                self._escape(parts, "$`\\" + closer)
            elif char == "`":
                parts.append(self._backquotes(True))
            else:
                return

    def _dollar(self, parts: list[Part], quoted: bool) -> None:
        text, start = self.text, self.at
        if name := _NAME(text, start + 1):
            self.at = name.end()
            self.expanded.add(name[0])
            parts.append(Parameter(name[0], quoted, self.span(start, self.at)))
            return
        char = text[start + 1 : start + 2]
        if char == "{":
            parts.append(self._braced(quoted))
        elif char == "(":
            parts.append(self.arithmetic("$((", quoted) or self._substitution(quoted))
        elif char == "[":
            self.at += 1
            parts.append(Arithmetic(self.subscript(), quoted, self.span(start, self.at)))
        elif char == "'" and not quoted:
            body = re.compile(r"(?>(?:[^'\\]+|\\.)*)'", re.DOTALL).match(text, start + 2)
            if not body:
                raise self.unclosed(start, "$'", "'")
            self.at = body.end()
            raw = self.value(start + 2, self.at - 1)
            parts.append(Literal(Word(unescape(raw.text), raw.span, raw.known) if "\\" in raw.text else raw, True))
        else:
            self.at += 1
            if char != '"' or quoted:
                parts.append(Literal(self.value(start, self.at), quoted))

    def subscript(self) -> Token:
        start = self.at
        self.at += 1
        token = self.expression("[", "]")
        if not self.take("]"):
            raise self.unclosed(start, "[", "]")
        return token

    def expression(self, opener: str, closers: str) -> Token:
        start = self.at
        parts = self.nested(opener, closers, False)
        self.expanded.update(_IDENTIFIERS(self.text, start, self.at))
        return self.token(parts, start)

    def arithmetic(self, opener: str, quoted: bool) -> Arithmetic | None:
        """Reads an arithmetic expression. None if these parentheses turn out to open a subshell."""
        start = self.at
        if start in self.subshells or not self.take(opener):
            return None
        expression = self.expression("(", ")")
        if self.take("))"):
            return Arithmetic(expression, quoted, self.span(start, self.at))
        if self.at >= self.end:
            raise self.unclosed(start, opener, "))")
        self.subshells.add(start)
        self.at = start
        return None

    def _braced(self, quoted: bool) -> Parameter:
        text, start = self.text, self.at
        head = _BRACED(text, start + 2)
        prefix, name = (head[1] or "", head[2]) if head else ("", "")
        self.at = head.end() if head else start + 2
        self.expanded.add(name)
        subscript = self.subscript() if name and text.startswith("[", self.at) else None
        operator, operand, second = "", None, None
        if not text.startswith("}", self.at):
            if found := _OPERATOR(text, self.at):
                operator, self.at = found[0], found.end()
            else:
                name = ""
            operand, second = self._operands(operator, quoted)
        if not self.take("}"):
            raise self.unclosed(start, "${", "}")
        parameter = Parameter(name, quoted, self.span(start, self.at), operator, prefix, subscript, operand, second)
        if operand and (cut := cut_default(self.source, parameter, self.at)):
            self.faults[start] = cut
        return parameter

    def _operands(self, operator: str, quoted: bool) -> tuple[Token, Token | None]:
        if operator == ":":
            offset = self.expression("", "}:")
            return offset, self.expression("", "}") if self.take(":") else None
        if operator.startswith("/"):
            pattern = self._operand("}/", False, slash=operator == "//")
            return pattern, self._operand("}", False) if self.take("/") else None
        return self._operand("}", quoted and operator[-1:] in "-=?+"), None

    def _operand(self, closers: str, quoted: bool, slash: bool = False) -> Template:
        start = self.at
        parts: list[Part] = [Literal(self.value(start, self.at), False)] if slash and self.take("/") else []
        parts += self.nested("", closers, quoted)
        return Template(tuple(parts), self.span(start, self.at), not quoted and self.text.startswith("~", start))

    def _substitution(self, quoted: bool, process: bool = False) -> Substitution:
        start, outer = self.at, self.pending
        self.at += 2
        self.pending = []
        self.substitutions += 1
        body = self.block()
        self.substitutions -= 1
        if not self.take(")"):
            opener = self.text[start : start + 2]
            raise self.unclosed(start, opener, ")") if self.at >= self.end else self.unexpected("`)`")
        self.pending = outer + self.pending
        return Substitution(body, quoted, self.span(start, self.at), process)

    def _backquotes(self, quoted: bool) -> Part:
        start = self.at
        body = re.compile(r"(?>(?:[^`\\]+|\\.)*)`", re.DOTALL).match(self.text, start + 1)
        if not body:
            raise self.error(start, start + 1, "a backquote is never closed")
        self.at = body.end()
        inner = self._inner(Without(self.source, start + 1, self.at - 1, r'\\([$`\\"])' if quoted else r"\\([$`\\])"))
        span = self.span(start, self.at)
        try:
            return Substitution(inner.script(), quoted, span)
        except ParseError as error:
            self._late(error, start)
            return Parameter("", quoted, span)

    def _inner(self, text: Text) -> Self:
        inner = type(self)(text, self.depth + 1)
        inner.expanded = self.expanded
        return inner

    def _late(self, error: ParseError, at: int) -> None:
        """Records a syntax error in backquotes or a here-document as an uncertain fault.

        Bash parses those only when it gets there, and goes on if that fails.
        """
        if error.fault.code == "limit":
            raise error
        self.faults[at] = error.fault._replace(certain=False)

    def _expanded_text(self, text: Text) -> list[Part]:
        inner = self._inner(text)
        parts: list[Part] = []
        try:
            inner.quoted_parts(parts, "")
        except ParseError as error:
            self._late(error, self.at)
            parts.append(Parameter("", True, error.fault.span))
        return parts

    def read_documents(self) -> None:
        pending, self.pending = self.pending, []
        for redirection, (first, last) in pending:
            written, start = self.text[first:last], self.at
            delimiter = re.sub(r"""\\(.)|'([^']*)'|"([^"]*)\"""", r"\1\2\3", written)
            tabs = "\t*" if redirection.operator == "<<-" else ""
            after = r"$|(?=\))" if self.substitutions else "$"
            joined = r"(?<![^\\]\\\n)" if delimiter == written else ""
            earliest = self.text.rfind("\n", start, self.text.find(delimiter, start)) + 1 or start
            closing = re.compile(f"^{joined}{tabs}{re.escape(delimiter)}(?:{after})", re.M).search(self.text, earliest)
            end, self.at = closing.span() if closing else (self.end, self.end)
            if not closing:
                message = f"no line holds just `{delimiter}`, so this here-document takes the rest of the script"
                self.faults[first] = ReadFault("shell-syntax", self.span(first, last), delimiter, message, (), False)
            self.documents.append((start, end))
            redirection.document[:] = [self._document(start, end, bool(tabs), delimiter == written)]
            self.take("\n")

    def _document(self, start: int, end: int, tabs: bool, expands: bool) -> Token:
        body = Without(self.source, start, end, "(?<![^\n\t])\t()" if tabs else "")
        if not expands:
            value = body.value(0, len(body.text))
            return value._replace(text=intern(value.text))  # installers repeat documents of many megabytes
        return Template(tuple(self._expanded_text(body)), self.span(start, end))
