"""Chooses the profile that describes a tree."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from checker.layout.layout import Layout
    from checker.policy import Policy
    from checker.repo.tree import Tree


def detect(tree: Tree, policy: Policy) -> Layout | None:
    return None
