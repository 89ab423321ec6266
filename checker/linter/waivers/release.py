"""Whether the image has moved on from what a waiver's `while` names."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from checker.core.facts import Launch
from checker.core.image import Image
from checker.engines.parsed import parsed
from checker.repo.tree import Tree

if TYPE_CHECKING:
    from packaging.requirements import Requirement


def _requirement(condition: str) -> Requirement | None:
    from packaging.requirements import InvalidRequirement, Requirement  # slow to import

    try:
        requirement = Requirement(condition)
    except InvalidRequirement:
        return None
    return requirement if requirement.specifier else None


def is_condition(condition: str) -> bool:
    return _requirement(condition) is not None or re.fullmatch(r"[\w./#:@-]+:[\w.-]+", condition) is not None


def still_holds(condition: str, launch: Launch, tree: Tree) -> bool | None:
    """None when the launch's image does not say."""
    if launch.image is None or not launch.image.known:
        return None
    requirement = _requirement(condition)
    if requirement is None:
        return Image.parse(launch.image.text) == Image.parse(condition)
    if requirement.name.lower() != launch.engine:
        return None
    release = parsed(launch, tree).release
    if release.version is None:
        return False if all(part.operator == "==" for part in requirement.specifier) else None
    return requirement.specifier.contains(str(release.version), prereleases=True)
