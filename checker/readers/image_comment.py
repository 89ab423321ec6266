"""The comment with which a file names its own image."""

from __future__ import annotations

import re

from checker.core.facts import Word
from checker.core.source import Source, Span, Text

_IMAGE_COMMENT = re.compile(r"#[ \t]*policy:[ \t]*image[ \t]*=[ \t]*(\S+)")


def image_comment(text: Text, before: Span | None = None) -> Word | None:
    """From `# policy: image=NAME`: the nearest one above a place, or else the first."""
    if "policy:" not in (text.searchable if isinstance(text, Source) else text.text):
        return None
    found = [Word(match[1], text.span(*match.span(1))) for match in _IMAGE_COMMENT.finditer(text.text)]
    above = [word for word in found if before and word.span.start < before.start]
    return above[-1] if above else found[0] if found else None
