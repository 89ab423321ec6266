"""Chooses the reader for a file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from checker.facts import FileFacts
from checker.readers.yaml import read_yaml

if TYPE_CHECKING:
    from checker.repo.tree import Tree
    from checker.source import Source

SCRIPTS = (".sh", ".bash", ".slurm", ".sbatch")


def is_readable(path: str) -> bool:
    """Whether a file of this name may hold facts."""
    return path.endswith((".yaml", ".yml", *SCRIPTS))


def read_file(source: Source, tree: Tree, standalone: bool) -> FileFacts:
    """`standalone` says that no config runs the file; only then are its launches worked out."""
    if source.path.endswith(SCRIPTS):
        from checker.readers.script import read_script

        return read_script(source, tree, standalone)
    parsed = read_yaml(source)
    return FileFacts(source.path, documents=parsed.documents, problems=parsed.problems, broken=parsed.broken)
