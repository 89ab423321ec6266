"""Hides credentials in finished output, including those that have come apart from their name."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from functools import cache
from typing import Any

from checker.core.blocks import Block
from checker.core.secrets import credentials, is_secret_name, looks_random, redact, redact_value, redact_words, stars
from checker.core.source import Source

_SHORTEST = 7  # characters of a value that is hidden wherever it stands
_CUT_AFTER = 4  # characters of such a value that are sought in front of `...`
# In a JSON object such as {"name": "HF_TOKEN", "value": "..."}, one field names what the others hold.
_NAMING_FIELDS = ("name", "flag", "key")
_VALUE_FIELDS = ("value", "before", "after", "recipe", "reference")


def hide(text: str, sources: Iterable[Source]) -> str:
    """The text without credentials. A JSON document stays valid, since only its values are changed.

    A value that one of `sources` gives as a credential is also hidden where a variable has carried it.
    """
    sources = list(sources)
    unescaped = text.replace("\\", "")
    pieces = {piece for source in sources for piece in (source.block.distinct() if source.block else [source])}
    known = {value for piece in pieces for value in _known_values(piece)}
    present = {value for value in known if value[:_CUT_AFTER] in unescaped or not value[:_CUT_AFTER].isalnum()}
    present |= {value for value in known if not value.isascii()}
    values = [value for value in present if not any(value in source.path for source in sources)]
    hider = _Hider(values)
    try:
        document = json.loads(text) if text.startswith(("{", "[")) else None
    except ValueError:
        document = None
    if document is None:
        return hider.in_text(text)
    hidden = hider.in_data(document)
    return text if hidden == document else json.dumps(hidden, indent=2) + text[len(text.rstrip()) :]


def hidden_line(source: Source, number: int) -> str:
    """A line of a file without credentials, even one whose name is on an earlier line."""
    start = source.line_starts[number - 1]
    return redact(source.text)[start : start + len(source.line(number))]


@cache
def _known_values(piece: Source | Block) -> tuple[str, ...]:
    """The credentials that could not be mistaken for a number, a word or a name in other text.

    None reaches into an inner block, since that starts with a key of its own.
    """
    text = "\n".join(piece.own) if isinstance(piece, Block) else piece.text
    values = set()
    for start, end, strength in credentials(text):
        value = text[start:end]
        if value.isdecimal():
            distinct = _SHORTEST < len(value) < 100 and int(value) % 1000 != 0 and int(value) % 1024 != 0
        elif strength == "usually" and re.search(r"[-_./: {(]", value):  # it may be the name of an image or a config
            distinct = looks_random(value) and not value.islower() and not re.search(r"[./: {(]", value)
        else:
            distinct = len(value) >= _SHORTEST and not re.fullmatch(r"[ A-Za-z][a-z_. -]{0,18}|[A-Z_]+|[\d.]+", value)
        if distinct:
            values.add(value)
    return tuple(values)


def _pattern(value: str) -> str:
    """Matches a value with or without Markdown's escapes, and its start where it was cut short."""
    chars = [re.escape(char) if char.isalnum() else rf"\\?{re.escape(char)}" for char in value]
    starts = (re.escape(value[:length]) for length in range(_CUT_AFTER, min(len(value), 200)))
    return rf"{''.join(chars)}(?![A-Za-z\d])|(?:{'|'.join(starts)})(?=\.\.\.)"


class _Hider:
    def __init__(self, values: Iterable[str]) -> None:
        patterns = "|".join(map(_pattern, sorted(values, key=len, reverse=True)))
        self._known = re.compile(patterns) if patterns else None

    def _without_known(self, text: str) -> str:
        return self._known.sub(lambda match: stars(match[0]), text) if self._known else text

    def in_text(self, text: str) -> str:
        return self._without_known("\n".join(map(redact, text.split("\n"))))

    def in_data(self, data: Any, name: str = "") -> Any:
        """`name` is the key that the data stands under."""
        if isinstance(data, dict):
            subject = next((data[field] for field in _NAMING_FIELDS if isinstance(data.get(field), str)), "")
            return {
                self._without_known(redact(key)): self.in_data(value, subject if key in _VALUE_FIELDS else key)
                for key, value in data.items()
            }
        if isinstance(data, list):
            is_command = all(isinstance(item, str) for item in data)
            return [self.in_data(item, name) for item in (redact_words(data) if is_command else data)]
        if isinstance(data, str):
            return self._without_known(redact_value(name, data))
        if (
            type(data) in (int, float)
            and is_secret_name(name)
            and (shown := redact_value(name, str(data))) != str(data)
        ):
            return shown
        return data
