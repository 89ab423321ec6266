"""Container images, as patterns see them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import ClassVar

from checker.facts import Config, Word
from checker.matching.values import Fact, Fields, Value

AROUND = "command"
_HUB = ("", "docker.io", "index.docker.io", "registry-1.docker.io", "registry.hub.docker.com")
_FILE = r"[/~]|\.\.?/|(?:file|oci|oci-archive|docker-archive|docker-daemon|dockerd):|.*\.(?:sqsh|sqfs|sif|tar)$"
_THIS_MACHINE = r"(?:localhost|127\.0\.0\.1|0\.0\.0\.0)(?::\d+)?"


class ImageFact(Fact):
    """A part that is not known reads as absent."""

    FIELDS: ClassVar[Fields] = dict.fromkeys(
        ("name", "registry", "publisher", "repository", "tag", "digest", "kind", "use", "engine", "path")
    )

    def __init__(self, word: Word, use: str, engines: Iterable[str] = (), about: Config | None = None) -> None:
        self.span, self.shown, self.about = word.span, word.text, about
        self.use = use
        self.engine = sorted(set(engines))
        # The image around a command is not what a finding about that command points at.
        self._place = None if use == AROUND else word.span
        rest, _, digest = word.text.removeprefix("docker://").replace("#", "/").partition("@")
        name, tag = re.split(r":(?!.*/)|$", rest, maxsplit=1)
        host, slash, below = name.partition("/")
        registry, name = (host, below) if slash and re.search(r"[.:]|^localhost$", host) else ("", name)
        is_file = bool(re.match(_FILE, word.text))
        local = "loopback" if re.fullmatch(_THIS_MACHINE, registry) else "registry"
        self.kind = "file" if is_file else None if word.text.startswith("<?") else local
        registry, owner = "" if registry in _HUB else registry, name.rpartition("/")[0].partition("/")[0]
        publisher = "/".join(filter(None, (registry, owner))) or "library"
        self.name = Value(word.text, self._place, word.known)
        self.repository = self._part(name)
        self.registry = self._part(registry or "docker.io") if self.kind and not is_file else None
        self.publisher = self._part(publisher) if self.registry else None
        self.tag, self.digest = self._part(tag), self._part(digest)

    def _part(self, text: str) -> Value | None:
        return Value(text, self._place, shown=self.shown) if text and "<?" not in text else None


def is_image(word: Word | None) -> bool:
    """A launch's image may instead be a requirement."""
    return word is not None and bool(word.text) and not ("=" in word.text and re.search(r"[=~!]=|[\w\]]>=", word.text))
