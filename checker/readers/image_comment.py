"""The comment with which a file names its own image."""

from __future__ import annotations

import re
from bisect import bisect_left
from functools import lru_cache

from checker.core.facts import Word
from checker.core.source import Source, Span, Text

_IMAGE_COMMENT = re.compile(r"#[ \t]*policy:[ \t]*image[ \t]*=[ \t]*(\S+)")


def image_comment(text: Text, before: Span | None = None) -> Word | None:
    """From `# policy: image=NAME`: the nearest one above a place, or else the first."""
    found = _image_comments(text)
    above = bisect_left(found, before.start, key=lambda word: word.span.start) if before else 0
    return found[max(above - 1, 0)] if found else None


@lru_cache(maxsize=16)
def _image_comments(text: Text) -> list[Word]:
    if "policy:" not in (text.searchable if isinstance(text, Source) else text.text):
        return []
    return [Word(match[1], text.span(*match.span(1))) for match in _IMAGE_COMMENT.finditer(text.text)]
