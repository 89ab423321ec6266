"""Line ends as git stores them, where `core.autocrlf` or `.gitattributes` makes them differ from those on disk."""

from __future__ import annotations

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import cached_property

from checker.repo.git import Git

_NOT_TEXT = re.compile(rb"\0|\r(?!\n)")  # what makes git take a file to be binary


def _has_crlf(data: bytes) -> bool:
    return b"\r" in data and b"\r\n" in data  # one byte is found many times faster than two


class LineEnds:
    """Answers for the given paths. Git is asked only once a file with CRLF is met."""

    def __init__(self, git: Git, paths: Iterable[str]) -> None:
        self._git = git
        self._paths = paths

    def stored(self, path: str, data: bytes) -> bytes:
        """What `git add` would store for a working file with this content."""
        return data.replace(b"\r\n", b"\n") if _has_crlf(data) and self._is_converted(path, data) else data

    def restored(self, path: str, old: bytes, new: bytes) -> bytes:
        """`new`, an edit of the stored form of `old`, with the line ends that `old` has on disk."""
        stored = self.stored(path, old)
        if stored == old:
            return new
        if old.count(b"\r\n") == old.count(b"\n"):
            return re.sub(rb"\r?\n", b"\r\n", new)
        on_disk, lines = old.split(b"\n"), new.split(b"\n")
        for _, start, end, new_start, new_end in SequenceMatcher(None, stored.split(b"\n"), lines).get_opcodes():
            for index in range(new_start, min(new_end, len(lines) - 1)):
                if on_disk[min(start + index - new_start, max(end - 1, 0))].endswith(b"\r"):
                    lines[index] += b"\r"
        return b"\n".join(lines)

    def _is_converted(self, path: str, data: bytes) -> bool:
        text, eol = (self._attributes.get((path, name), "unspecified") for name in ("text", "eol"))
        if text == "unset":
            return False
        if text == "set" or (text != "auto" and eol in ("lf", "crlf")):
            return True
        if (text != "auto" and not self._autocrlf) or _NOT_TEXT.search(data):
            return False
        # Left to itself, git keeps the CRLF of a file that was committed with it.
        return path not in self._index or b"\r\n" not in self._git.blob(self._index[path])

    @cached_property
    def _attributes(self) -> dict[tuple[str, str], str]:
        paths = "".join(f"{path}\0" for path in self._paths)
        fields = self._git.records("check-attr", "-z", "--stdin", "text", "eol", stdin=paths)
        return dict(zip(zip(fields[::3], fields[1::3], strict=True), fields[2::3], strict=True))

    @cached_property
    def _autocrlf(self) -> bool:
        return self._git.ask("config", "--type=bool-or-str", "core.autocrlf") in ("true", "input")

    @cached_property
    def _index(self) -> dict[str, str]:
        return {path: object_id for _, object_id, path in self._git.index_entries()}
