"""Commands that are no commands: banners, pasted text, assignments or tests with a space wrong, and the reverse."""

from __future__ import annotations

import re
from collections.abc import Sequence

from checker.core.facts import ReadFault, Word
from checker.shell.evaluate.machine import ENDED, Shell
from checker.shell.evaluate.wrappers import PROGRAMS
from checker.shell.syntax.slips import STRAY_TEXT
from checker.shell.syntax.tree import Literal, Parameter, Simple, Template, Token

_USUAL = re.compile(r"[a-z][a-z0-9./-]*|[.:]").fullmatch
_MARK = re.compile(r"[^\w\s.:{}\\]+$|[-=*~+_.]{3}|\+[A-Za-z#-]|\[.").match
_CAPITALISED = re.compile(r"[A-Z][a-z]+,?").fullmatch
_LABEL = re.compile(r"[A-Z][A-Za-z]+:").fullmatch
_PLAIN = re.compile(r"[A-Za-z0-9]+[.,:]?").fullmatch
_CONTINUED_LINE = re.compile(r"\\\n([ \t]*)(\w+)(=\$!|(?=\s))").finditer
_LISTS_PACKAGES = ("install", "add")
_STARTS_COMMAND = frozenset("cd echo exit export git mkdir set sleep source wait".split())


def note_swallowed(shell: Shell, node: Simple) -> None:
    """Records a fault if a backslash too many makes the next command an argument of this one."""
    first, span = node.words[0], node.span
    source = shell.context.tree.find(span.path) if span.path == shell.path and node.words[2:] else None
    if source is None or not isinstance(first, Word) or first.text in PROGRAMS or first.text == "echo":
        return
    if any(isinstance(word, Word) and word.text in _LISTS_PACKAGES for word in node.words[1:4]):
        return
    for line in _CONTINUED_LINE(source.text, first.span.start, span.end + 1):
        indentation = source.text[source.text.rfind("\n", 0, span.start) + 1 : span.start]
        is_command = line[3] or line[2] in _STARTS_COMMAND or line[2] in shell.functions
        if line[1] == indentation and is_command and not _is_quoted(node.words, source.text, line.start()):
            message = f"this backslash makes `{line[2]}{line[3]}` an argument of `{first.text}`, so it is never run"
            place = source.span(line.start(), line.start() + 1)
            shell.trace.faults.append(ReadFault(STRAY_TEXT, place, f"{first.text} {line[2]}", message, certain=False))
            return


def _is_quoted(words: Sequence[Token], text: str, offset: int) -> bool:
    """Whether a place is inside a word that has opened a quote, as in a command that is handed on as text."""
    around = (word.span for word in words if word.span.start <= offset < word.span.end)
    return any(re.search("[\"']", text[span.start - 1 : offset]) for span in around)


def note_stray(shell: Shell, node: Simple) -> None:
    """Records a fault if no program can have the command's name."""
    first = node.words[0]
    if isinstance(first, Word) and (_USUAL(first.text) or first.text in shell.functions):
        return
    if ENDED in shell.state or node.span.path != shell.path:  # notes may follow an `exit`
        return
    if "eval" in shell.calling and _text(first) in ("=", "+="):  # a name in a variable is missing before it
        return
    if found := _misspaced(node.words) or _pasted(shell, node.words):
        subject, message, certain = found
        certain = certain and "eval" not in shell.calling
        shell.trace.faults.append(ReadFault(STRAY_TEXT, first.span, subject, message, (), certain))


def _text(token: Token) -> str:
    """A word as it is written, with `$NAME` for a variable and `$` for any other expansion."""
    if isinstance(token, Word):
        return token.text if token.known else "$_"
    return "".join(
        part.value.text if type(part) is Literal else f"${part.name if type(part) is Parameter else ''}_"
        for part in token.parts
    )


def _misspaced(tokens: Sequence[Token]) -> tuple[str, str, bool] | None:
    first, last = tokens[0], _text(tokens[-1])
    name, second = _text(first), _text(tokens[1]) if tokens[1:] else ""
    if name == "[" and last != "]" and tokens[1:]:
        cause = "needs a space before its `]`" if last.endswith("]") else "ends before its `]`"
        return f"[ {second}"[:60], f"this test {cause}, so it always fails", not last.endswith("_")
    if name.startswith("[") and name != "[" and last.endswith("]") and tokens[1:]:
        return name[:60], "this test needs a space after its `[`, so it always fails", True
    if name.isidentifier() and re.match(r"\+?=(?![=>])\S*$", second) and (name.isupper() or len(tokens) == 3):
        message = f"a space stands before the `=`, so `{name}` is run as a command and is not set"
        return (name, message, name.isupper()) if name.isupper() or second == "=" else None
    variable = first.parts[0] if type(first) is Template and first.parts else None
    if type(variable) is Parameter and not variable.operator and name.startswith(f"${variable.name}_="):
        return variable.name, f"`${variable.name}=` is run as a command; an assignment has no `$` before its name", True
    return None


def _pasted(shell: Shell, tokens: Sequence[Token]) -> tuple[str, str, bool] | None:
    """The text and message for prose or a stray mark that is run as a command, and whether it stops the script.

    A mark is sure to fail, which stops the script under `set -e`. A word may be a program after all.
    """
    texts = [_text(token) for token in tokens[:6]]
    name = texts[0]
    is_mark = bool(_MARK(name)) and name != "[" and not name.startswith(".../")
    is_prose = _LABEL(name) or (_CAPITALISED(name) and texts[2:] and _PLAIN(texts[1]) and _PLAIN(texts[2]))
    if not (is_mark or is_prose):
        return None
    shown = " ".join(text for text in texts if not text.endswith("_") or "$" not in text)[:60]
    stops = is_mark and bool(shell.option("errexit")) and not shell.wanted
    effect = ", and its failure stops the script" if stops else ""
    return shown, f"`{shown}` is run as a command{effect}; remove it, or make it a comment", stops
