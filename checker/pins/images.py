"""Container image references."""

from __future__ import annotations

import re
from typing import NamedTuple


class Image(NamedTuple):
    repository: str  # without the registry
    tag: str
    digest: str


def parse_image(text: str) -> Image:
    """Reads `registry/path:tag@digest`, and the `registry#path:tag` of enroot."""
    rest, _, digest = text.removeprefix("docker://").partition("@")
    rest = re.sub(r"^(?:(?:[^/#]*[.:][^/#]*|localhost)[/#])+", "", rest)
    repository, _, tag = rest.partition(":")
    return Image(repository, tag, digest)
