"""Pinned values: telling versions, commit hashes and image tags apart, and comparing them."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Literal

from checker.core.structs import Struct

Kind = Literal["hash", "version", "tag"]

HASH = r"[0-9a-f]{7,40}"
# After a hyphen, `a3` and `b200` name hardware and not a pre-release.
RELEASE = r"\d{1,9}(?:\.\d{1,14}){1,5}(?:(?:[-._]?(?:alpha|beta|rc|RC|post|dev)|\.?[ab])\.?\d{1,14}){0,4}"
# A test that every pinned value passes, for deciding what is worth parsing.
MAY_BE_PINNED = re.compile(r"[0-9a-f](?:(?<=\d)\.\d|[0-9a-f]{6})")

_HASH = re.compile(HASH, re.IGNORECASE)
_NUMBER = r"(?:0|[1-9]\d*)"
_NORMAL = re.compile(rf"({_NUMBER}(?:\.{_NUMBER})*?)(?:\.0)*((?:(?:a|b|rc){_NUMBER})?(?:\.(?:post|dev){_NUMBER})?)")
_VERSION = re.compile(rf"[vV]?({RELEASE})([-+_][\w.+${{}}-]*)?")


class Value(Struct):
    kind: Kind
    text: str  # as written, without a leading `v` and without the suffix
    offset: int = 0  # where that starts in the whole value
    suffix: str = ""  # `+cu130`, `-ubuntu2404`

    @property
    def written(self) -> str:
        return "v" * self.offset + self.text + self.suffix

    @property
    def identity(self) -> tuple[Kind, str]:
        """Equal for values that are the same, and for the rare hashes that differ only after seven digits."""
        if self.kind == "version":
            return self.kind, _canonical(self.text)
        return self.kind, self.text[:7].lower() if self.kind == "hash" else self.text

    def same(self, other: Value) -> bool:
        if self.kind == other.kind == "hash":
            return all(a == b for a, b in zip(self.text.lower(), other.text.lower(), strict=False))
        return self.text == other.text or self.identity == other.identity


def parse_value(text: str) -> Value | None:
    """A commit hash or an exact version."""
    if _HASH.fullmatch(text):
        return Value("hash", text)
    found = _VERSION.fullmatch(text)
    return Value("version", found[1], found.start(1), found[2] or "") if found else None


def any_value(text: str) -> Value:
    """The value of a place that is known to hold a pin, which may also be a branch or any other name."""
    return parse_value(text) or Value("tag", text)


@lru_cache(maxsize=4096)
def _canonical(text: str) -> str:
    """One spelling for each release. PEP 440 takes `1.2`, `1.2.0` and `1.02` for the same."""
    if normal := _NORMAL.fullmatch(text):
        return normal[1] + normal[2]
    from packaging.utils import canonicalize_version  # slow to import

    return canonicalize_version(text).lower()
