"""The shape of an srt-slurm recipe."""

from __future__ import annotations

from checker.readers.yaml import Node


def is_recipe(root: Node) -> bool:
    return False
