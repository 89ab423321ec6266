"""Containers in YAML: Compose services, Kubernetes pods, CI jobs, and any other mapping with an image."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from checker.core.facts import FileFacts
from checker.core.nodes import Node
from checker.core.source import Source
from checker.readers.containers.compose import read_compose
from checker.readers.containers.compose_files import is_compose
from checker.readers.containers.kubernetes import read_manifest
from checker.readers.containers.mappings import image_of, read_mappings
from checker.repo.tree import Tree

__all__ = ["image_of", "read_containers"]


def read_containers(source: Source, documents: Sequence[Node], tree: Tree) -> Iterator[FileFacts]:
    if len(documents) == 1 and is_compose(documents[0]):
        yield from read_compose(source, documents[0], tree)
    elif re.search(r"(?:image|repository|build|ontainers)\W? *:|ontainers/", source.searchable):
        yield from read_manifest(source, documents, tree)
        yield from read_mappings(source, documents, tree)
