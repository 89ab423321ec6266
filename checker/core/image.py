"""The name of a container image, in Docker's spelling or enroot's."""

from __future__ import annotations

import re
from functools import lru_cache

from checker.core.structs import Struct

# A pattern for a repository that has an owner or a registry. A single name could be any word.
REPOSITORY = r"\w[\w.-]{0,99}+(?::\d+)?(?:[/#][\w.-]{1,99}+){1,8}"
_WRITTEN = re.compile(rf"(?:docker://)?(?:{REPOSITORY}(?::[\w.-]+)?|[\w.-]+:[\w.-]+)")
_HUB = ("docker.io", "index.docker.io", "registry-1.docker.io", "registry.hub.docker.com")
_FILE = re.compile(
    r"[/~]|\.\.?/|(?:file|oci|oci-archive|docker-archive|docker-daemon|dockerd):|.*\.(?:sqsh|sqfs|sif|tar)$"
)


class Image(Struct):
    """Two spellings of one image are equal."""

    registry: str  # empty for Docker Hub
    path: str  # below the registry
    tag: str
    digest: str
    is_file: bool = False  # it was imported or saved, and no registry holds it

    @staticmethod
    @lru_cache(maxsize=1 << 10)
    def parse(text: str) -> Image:
        rest, _, digest = text.removeprefix("docker://").replace("#", "/").partition("@")
        name, tag = re.split(r":(?!.*/)|$", rest, maxsplit=1)
        host, slash, below = name.partition("/")
        registry, path = (host, below) if slash and re.search(r"[.:]|^localhost$", host) else ("", name)
        return Image("" if registry in _HUB else registry, path, tag, digest, _FILE.match(text) is not None)

    @staticmethod
    def written(text: str) -> Image | None:
        """The image, if the text is a repository, a tagged name or both, with no variable and no digest."""
        return Image.parse(text) if _WRITTEN.fullmatch(text) else None

    @property
    def name(self) -> str:
        """The last part of the repository."""
        return self.path.rpartition("/")[2]

    @property
    def owner(self) -> str:
        """The part before that, if there is one."""
        return self.repository.rpartition("/")[0].rpartition("/")[2]

    @property
    def repository(self) -> str:
        return f"{self.registry}/{self.path}" if self.registry else self.path

    def is_from(self, repository: str) -> bool:
        """Whether it comes from a repository, or from a mirror of that under any prefix."""
        return f"/{self.repository.lower()}".endswith(f"/{Image.parse(repository).repository.lower()}")

    def __str__(self) -> str:
        tagged = f"{self.repository}:{self.tag}" if self.tag else self.repository
        return f"{tagged}@{self.digest}" if self.digest else tagged
