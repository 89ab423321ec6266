"""What small text programs print. Each gives None when it cannot tell."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence

from checker.core.facts import Word
from checker.core.source import Span
from checker.core.structs import parts_of
from checker.shell import limits
from checker.shell.syntax.escapes import backslash_quoted, unescape
from checker.shell.values import NOTHING, ScriptPath, computed, join, lift, pieces_of, plain, portion

Printer = Callable[[Sequence[Word], Span], Word | None]
Filter = Callable[[list[str], str], str | None]
_DIRECTIVE = re.compile(r"%([-+ 0#]*\d{0,4}(?:\.\d{1,4})?)(.)", re.DOTALL)


def _unescaped(value: Word, echo: bool) -> Word:
    pieces = pieces_of(value)
    return join(
        [
            plain(piece)._replace(text=unescape(piece.text, echo)) if piece.known and "\\" in piece.text else piece
            for piece in pieces
        ]
    )


def echo(words: Sequence[Word], span: Span) -> Word | None:
    options = ""
    while words and re.fullmatch(r"-[neE]+", words[0].text):
        options, words = options + words[0].text, words[1:]
    if any(word.maybe for word in words):
        return None
    pieces = [piece for word in words for piece in (computed(" ", span), word)][1:]
    text = join([*pieces, NOTHING if "n" in options else computed("\n", span)])
    return _unescaped(text, True) if "e" in options else text


def printf(words: Sequence[Word], span: Span) -> Word | None:
    words = words[1:] if words and words[0].text == "--" else words
    if not words or not words[0].known or any(word.maybe for word in words):
        return None
    template, values = words[0], list(words[:0:-1])
    out: list[Word] = []
    while True:
        start, left = 0, len(values)
        for directive in _DIRECTIVE.finditer(template.text):
            out.append(_unescaped(portion(template, start, directive.start()), False))
            start = directive.end()
            value = NOTHING if directive[2] == "%" or not values else values.pop()
            out.append(_formatted(directive[1], directive[2], value, span))
        out.append(_unescaped(portion(template, start), False))
        if not values or len(values) == left or len(out) > limits.WORDS:
            return join(out)


def _formatted(width: str, kind: str, value: Word, span: Span) -> Word:
    if not width and (kind == "s" or (kind == "q" and re.fullmatch(r"(?:[\w./:=@%+-]|<\?\w+>)+", value.text))):
        return value
    if kind == "b":
        return _unescaped(value, True)

    def text(given: str) -> str | None:
        if kind in "sq%":
            return "%" if kind == "%" else f"%{width}s" % (backslash_quoted(given) if kind == "q" else given)
        if kind in "dixX" and re.fullmatch(r"|0|-?[1-9][0-9]{0,17}", given):
            return f"%{width}{kind}" % int(given or 0)
        return f"%{width}f" % float(given) if kind == "f" and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", given) else None

    return lift("text", span, text, value)


def _operands(words: Sequence[Word]) -> list[Word]:
    return [word for word in words if not word.text.startswith("-")]


def dirname(words: Sequence[Word], span: Span) -> Word | None:
    if len(paths := _operands(words)) != 1:
        return None
    folder = lift("folder", span, lambda text: posixpath.dirname(text.rstrip("/") or text) or ".", paths[0])
    anchored = folder.known and type(pieces_of(paths[0])[0]) is ScriptPath
    return join([ScriptPath(*parts_of(plain(folder))) if anchored else folder, computed("\n", span)])


def basename(words: Sequence[Word], span: Span) -> Word | None:
    def name(path: str, suffix: str = "") -> str:
        last = posixpath.basename(path.rstrip("/")) or path[:1]
        return (last.removesuffix(suffix) or last) + "\n"

    paths = _operands(words)
    return lift("name", span, name, *paths) if 0 < len(paths) < 3 and len(paths) == len(words) else None


def _seq(arguments: list[str], _: str) -> str | None:
    gap = "\n"
    if arguments and arguments[0].startswith("-s"):
        attached = len(arguments[0]) > 2
        gap, arguments = (arguments[0][2:], arguments[1:]) if attached else ("".join(arguments[1:2]), arguments[2:])
    if not 0 < len(arguments) < 4 or not all(re.fullmatch(r"-?[0-9]{1,9}", text) for text in arguments):
        return None
    given = list(map(int, arguments))
    first, step = given[0] if given[1:] else 1, given[1] if given[2:] else 1
    numbers = range(first, given[-1] + (1 if step > 0 else -1), step) if step else None
    if numbers is None or len(numbers) > limits.TURNS:
        return None
    return gap.join(map(str, numbers)) + "\n" if numbers else ""


def _lines(lines: Sequence[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _sort(arguments: list[str], text: str) -> str | None:
    options, lines = "".join(arguments), text.splitlines()
    if not re.fullmatch(r"(-[nur]+)*", options) or not all(re.fullmatch("[0-9]{1,18}", line) for line in lines):
        return None  # the order of other text depends on the locale
    lines = list(dict.fromkeys(lines)) if "u" in options else lines
    return _lines(sorted(lines, key=int if "n" in options else str, reverse="r" in options))


def _paste(arguments: list[str], text: str) -> str | None:
    form = re.fullmatch(r"(?:-sd|-s -d) ?([^\\])(?: -)?", " ".join(arguments))
    return form[1].join(text.splitlines()) + "\n" if form else None


def _tr(arguments: list[str], text: str) -> str | None:
    cases = {("[:upper:]", "[:lower:]"): str.lower, ("[:lower:]", "[:upper:]"): str.upper}
    if len(arguments) != 2:
        return None
    if change := cases.get((arguments[0], arguments[1])):
        return change(text)
    old, new = map(unescape, arguments)
    if not new or re.search(r"\[.|.-.", f"{old}\n{new}") or (old.startswith("-") and old not in ("-", "-d")):
        return None
    if old == "-d":
        return text.translate(dict.fromkeys(map(ord, new)))
    return text.translate(str.maketrans(old, new[: len(old)].ljust(len(old), new[-1])))


def _cut(arguments: list[str], text: str) -> str | None:
    form = re.fullmatch(r"-d ?(.) -f ?([1-9][0-9]?)", " ".join(arguments))
    if not form:
        return None
    index = int(form[2])
    rows = [line.split(form[1]) for line in text.splitlines()]
    return _lines(["".join(row[index - 1 : index] if row[1:] else row) for row in rows])


def _head(arguments: list[str], text: str) -> str | None:
    form = re.fullmatch(r"-(?:n ?)?([0-9]{1,6})", " ".join(arguments))
    return "".join(text.splitlines(keepends=True)[: int(form[1])]) if form else None


def _same_path(words: Sequence[Word], span: Span) -> Word | None:
    paths = _operands(words)
    anchored = len(paths) == 1 and (type(pieces_of(paths[0])[0]) is ScriptPath or paths[0].text.startswith("<?PATH>/"))
    return join([paths[0], computed("\n", span)]) if anchored else None


def _looked_up(words: Sequence[Word], span: Span) -> Word | None:
    """What `which NAME` prints: the name in an unknown folder. It is taken to find the program."""
    names = _operands(words)
    if len(names) != 1 or not names[0].known or any(word.text in ("-t", "-V", "-a") for word in words):
        return None
    return join([Word(f"<?PATH>/{names[0].text}", names[0].span, known=False, literal=False), computed("\n", span)])


PRINTERS: dict[str, Printer] = {
    "echo": echo,
    "printf": printf,
    "dirname": dirname,
    "basename": basename,
    "realpath": _same_path,
    "readlink": _same_path,
    **dict.fromkeys(("which", "command", "type"), _looked_up),
}
FILTERS: dict[str, Filter] = {"seq": _seq, "sort": _sort, "paste": _paste, "tr": _tr, "cut": _cut, "head": _head}


def printed(program: str, words: Sequence[Word], stdin: Word | None, span: Span) -> Word | None:
    if program in PRINTERS:
        return PRINTERS[program](words, span)
    if program == "cat" and not _operands(words):
        return stdin
    stdin = NOTHING if program == "seq" else stdin
    if program not in FILTERS or stdin is None or any(word.maybe for word in words):
        return None
    return lift(program, span, lambda text, *arguments: FILTERS[program](list(arguments), text), stdin, *words)
