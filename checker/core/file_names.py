"""Looks for many file names in many texts."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable


class FileNames:
    """Names grouped by their endings, so that one search rules out all that end alike, as in `.py`."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = set(names)
        self._lengths: dict[str, set[int]] = defaultdict(set)
        for name in self._names:
            self._lengths[name[max(name.rfind("."), 0) :]].add(len(name))

    def held_by(self, text: str) -> set[str]:
        found = set()
        for end, lengths in self._lengths.items():
            at = -1
            while (at := text.find(end, at + 1)) >= 0:
                stop = at + len(end)
                found.update(self._names.intersection([text[stop - length : stop] for length in lengths]))
        return found
