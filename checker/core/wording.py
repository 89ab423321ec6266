"""Small pieces of English that messages share."""

from __future__ import annotations

from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cache

WAIVER_MARK = "policy: allow"


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """`; did you mean ...?`, or nothing when no name is close."""
    near = (name for name in known if len(word) < 2 * len(name))  # a longer word is like none, and slow to compare
    likeness, name = max(((_likeness(word, name), name) for name in near), default=(0, ""))
    return f"; did you mean `{name}`?" if likeness else ""


@cache
def _likeness(word: str, name: str) -> float:
    """How alike two names are, or 0 unless they are close.

    It is cached, since each release of an engine offers nearly the same names.
    """
    pair = SequenceMatcher(None, name, word)
    close = all(ratio() >= 0.7 for ratio in (pair.real_quick_ratio, pair.quick_ratio, pair.ratio))
    return pair.ratio() if close else 0


def count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 3]}..."


def listing(items: Iterable[str], most: int = 4) -> str:
    """`a, b and c`, or `a, b and 7 more`."""
    words = list(items)
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
