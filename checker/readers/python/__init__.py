"""Python files. libcst takes about a second for a long file, so a test of the text rules most of them out."""

from __future__ import annotations

import re
from functools import cache

from checker.config.vocabulary import load_vocabulary
from checker.core.facts import FileFacts
from checker.core.source import Source
from checker.readers.starts import find_starts, is_test
from checker.repo.tree import Tree


def read_python(source: Source, tree: Tree, _standalone: bool) -> FileFacts:
    if not may_matter(source, tree):
        return FileFacts(source.path)
    from checker.readers.python.statements import read_statements  # imports libcst

    return read_statements(source, tree)


@cache
def may_matter(source: Source, tree: Tree) -> bool:
    """Whether the text sets a variable or runs a program that the vocabulary names, or starts an engine."""
    if is_test(source.path):
        return False
    text, vocabulary = source.text, load_vocabulary(tree)
    prefixes_sought = vocabulary.python_variables if source.holds("env", "ENV", "Env") else ()
    found = [prefix for prefix in prefixes_sought if prefix in text]
    prefixes = "|".join(map(re.escape, found))
    as_key = rf"""(?:{prefixes})\w*(?:["']\s*(?:\]\s*=(?!=)|:)|=["']|=str\()"""
    as_argument = (rf"""{call}\(\s*["'](?:{prefixes})""" for call in ("setdefault", "putenv"))
    if found and any(re.search(pattern, text) for pattern in (as_key, *as_argument)):
        return True
    names = "|".join(map(re.escape, vocabulary.python_programs))
    runs = rf"""["'](?:{names})3?["'],|(?:system|run|call|open|output)\(\s*f?["'].{{0,500}}\b(?:{names})3? """
    runs_programs = any(word in text for word in ("subprocess", "os.system", "os.exec", "os.popen"))
    return bool(runs_programs and re.search(runs, text)) or bool(find_starts(source, tree))
