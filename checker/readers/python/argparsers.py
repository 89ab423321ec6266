"""The options of a Python program, where its text shows all of them.

Any quoted option counts, wherever it stands. That errs only towards accepting, and spares a slow parse of the file.
"""

from __future__ import annotations

import re
from functools import cache

from checker.core.source import Source

_OPEN = re.compile(
    r"parse_known|parse_intermixed|parents\s*=|REMAINDER|sys\.argv|prefix_chars|add_argument\b(?!_|\(\s*[\"'][\w-]+[\"']\s*[,)])"
    r"|\.parse_args\((?!\)|argv\))|class \w+\([\w.]*ArgumentParser|[\"']-[\w-]*[\"']\s*,\s*(?:f[\"']|\*)"
).search
_PARSERS = re.compile(
    r"\b(\w+)\s*=\s*[\w.]*(?:ArgumentParser|add_subparsers|add_parser|_group)\(|\b(\w+)\.(?:add_argument|parse_args)\("
).findall
_MADE = re.compile(r"(?<![\w.])([\w.]*Parser)\(").findall


@cache
def declared_options(source: Source) -> frozenset[str] | None:
    """None unless the file builds plain argparse parsers by itself, and lets them refuse what they do not know."""
    text = source.text
    made = set(_MADE(text)) if "argparse" in text and ".parse_args(" in text else set()
    if not made or not made <= {"ArgumentParser", "argparse.ArgumentParser"} or _OPEN(text):
        return None
    if _is_shared(text, {first or second for first, second in _PARSERS(text)}):
        return None
    options = {"--help", *re.findall(r"[\"'](--[\w-]+)[\"']", text)}
    if "BooleanOptionalAction" in text or re.search(r"action\s*=\s*[^\"'\s]", text):
        options |= {f"--no-{option[2:]}" for option in options}
    return frozenset(options)


def _is_shared(text: str, parsers: set[str]) -> bool:
    """Whether a parser comes from, or goes to, a function of another file, which may add options."""
    own, names = set(re.findall(r"def (\w+)\(", text)), "|".join(sorted(parsers))
    for found in re.finditer(rf"(?:(?<![\w.])([\w.]+)\(|,)\s*(?:\w+\s*=\s*)?(?:{names})\s*[,).]", text):
        if found[1] not in own:
            return True
    made_by = re.findall(rf"\b(?:{names})\s*=\s*([\w.]+)\(", text)
    return not all(maker in own or re.search(r"ArgumentParser$|\.add_\w+$", maker) for maker in made_by)
