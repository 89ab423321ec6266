"""Text from a checked repository stays text: in a terminal, a CI log or Markdown."""

from __future__ import annotations

import re

from checker.secrets import redact

# Controls but the tab, marks that reorder or hide text, line separators, lone surrogates and invisible tag letters.
_INVISIBLE = (
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\xad\u061c\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff\U000e0000-\U000e007f]"
)
_NAMES = {"\n": "\\n", "\r": "\\r"}


def _spelled(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 0xDC80 <= code <= 0xDCFF:  # how Source keeps a byte that is not UTF-8
        code -= 0xDC00
    return _NAMES.get(match[0]) or (
        f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}"
    )


def visible(text: str) -> str:
    """One line with secrets masked, in which every character that would act instead of show is spelled out."""
    text = redact(text)
    return text if text.isprintable() else re.sub(_INVISIBLE, _spelled, text)


def plain(text: str) -> str:
    """`visible`, and safe in a CI log: runners obey `::name::` at the start of a line and `##[name]` anywhere."""
    text = visible(text)
    if text.lstrip().startswith("::"):
        text = text.replace("::", ":\\x3a", 1)
    return re.sub(r"(?<=#)#(?=(?:vso)?\[)", _spelled, text) if "##" in text else text
