"""A cheap test of a Python file's text. libcst takes about a second for a long file, so most must be ruled out."""

from __future__ import annotations

import re

from checker.matching.vocabulary import load_vocabulary
from checker.readers.launchers import needles
from checker.repo.tree import Tree

_STARTERS = ("subprocess", "os.system", "os.exec", "os.popen")


def may_launch(text: str, tree: Tree) -> bool:
    vocabulary, starts = tree.memo(load_vocabulary), any(word in text for word in _STARTERS)
    return (
        any(_sets(text, re.escape(prefix)) for prefix in vocabulary.python_variables if prefix in text)
        or any(_names_engine(text, entry, starts) for entry in needles() if entry.partition(" ")[0] in text)
        or (starts and any(_runs(text, re.escape(name)) for name in vocabulary.python_programs if name in text))
    )


def _sets(text: str, prefix: str) -> bool:
    as_key = rf"""{prefix}(?<=["']{prefix})\w*["']\s*(?:\]\s*=(?!=)|:)"""
    as_keyword = rf"""{prefix}(?<=[(,\s]{prefix})\w*=(?:["']|str\()"""
    by_call = rf"""(?:setdefault|putenv)\(\s*["']{prefix}"""
    return "env" in text.lower() and any(re.search(pattern, text) for pattern in (as_key, as_keyword, by_call))


def _names_engine(text: str, entry: str, starts: bool) -> bool:
    """As items of a list, or inside a string of a file that starts programs."""
    as_items = r"""["'],\s*["']""".join(map(re.escape, entry.split())) + r"""[^\s"']*["']\s*[,\]]"""
    return (starts and entry in text) or bool(re.search(as_items, text))


def _runs(text: str, name: str) -> bool:
    as_item = rf"""{name}(?<=["']{name})3?["'],"""
    in_string = rf"""(?:system|run|call|open|output)\(\s*f?["'][^\n]*\b{name}3? """
    return any(re.search(pattern, text) for pattern in (as_item, in_string))
