"""Text from a checked repository stays text: in a terminal, a CI log or Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from checker.core.secrets import redact

# Controls but the tab, marks that reorder or hide text, line separators, lone surrogates and invisible tag letters.
_INVISIBLE = (
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff\U000e0000-\U000e007f]"
)
_MARKUP = r"[\\*_\[\]<>&~#!]"
# GitHub finds mentions, issue numbers, addresses, emoji and formulas after it has removed backslashes.
_ACTED_ON = r"(?i)[@`$]|#\d|gh-\d|://|www\.|:[\w+-]+:"
_NAMES = {"\n": "\\n", "\r": "\\r"}


def _spelled(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 0xDC80 <= code <= 0xDCFF:  # how Source keeps a byte that is not UTF-8
        code -= 0xDC00
    return _NAMES.get(match[0]) or (
        f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"
    )


def visible(text: str) -> str:
    """The text as one line, with control and invisible characters spelled out.

    Credentials are hidden first, since escaping or wrapping the text would part them from their names.
    """
    text = redact(text)
    return text if text.isprintable() else re.sub(_INVISIBLE, _spelled, text)


def plain(text: str) -> str:
    """`visible`, and safe in a CI log: runners obey `::name::` at the start of a line and `##[name]` anywhere."""
    text = visible(text)
    if text.lstrip().startswith("::"):
        text = text.replace("::", ":\\x3a", 1)
    return re.sub(r"(?<=#)#(?=(?:vso)?\[)", _spelled, text) if "##" in text else text


def code_span(text: str) -> str:
    """Markdown that shows the text as it is. GitHub makes no link or mention inside one."""
    text = plain(text) or " "
    fence = "`" * (_longest_backticks(text) + 1)
    padding = " " if text.strip() and (text[0] in "` " or text[-1] in "` ") else ""
    return f"{fence}{padding}{text}{padding}{fence}"


def _longest_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def fenced(lines: Sequence[str], language: str) -> list[str]:
    """A block of Markdown that no run of backticks in the lines can close."""
    fence = "`" * max(3, _longest_backticks("\n".join(lines)) + 1)
    return [fence + language, *lines, fence]


def markdown(text: str) -> str:
    """A sentence in which only `code` is markup."""
    pieces: list[tuple[bool, str]] = []
    for is_code, piece in _pieces(plain(text).strip()):
        if pieces and pieces[-1][0] == is_code:  # two code spans that touch would be read as one longer fence
            piece = pieces.pop()[1] + piece
        pieces.append((is_code, piece))
    written = "".join(code_span(piece) if is_code else re.sub(_MARKUP, r"\\\g<0>", piece) for is_code, piece in pieces)
    return re.sub(r"^(\d*)([-+=]|(?<=\d)[.)])", r"\1\\\2", written)


def _pieces(text: str) -> Iterator[tuple[bool, str]]:
    for index, part in enumerate(re.split("`([^`]+)`", text)):
        if index % 2:
            yield True, part
        else:
            yield from ((bool(re.search(_ACTED_ON, word)), word) for word in re.findall(r"\s+|\S+", part))
