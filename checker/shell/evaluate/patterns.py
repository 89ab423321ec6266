"""Shell patterns, regular expressions and brace expansion."""

from __future__ import annotations

import itertools
import re
import warnings
from collections.abc import Iterator, Sequence
from functools import lru_cache

from checker.core.budget import spend
from checker.shell import limits
from checker.shell.syntax.tree import Literal, Part
from checker.shell.values import computed, portion

_CLASSES = {
    "alpha": "a-zA-Z",
    "digit": "0-9",
    "alnum": "a-zA-Z0-9",
    "upper": "A-Z",
    "lower": "a-z",
    "space": r"\s",
    "blank": r" \t",
    "xdigit": "0-9a-fA-F",
    "punct": r"!-/:-@\[-`{-~",
    "word": r"\w",
    "print": " -~",
}
_BRACKET = r"\[[!^]?+\]?+(?>(?:\[:\w+:\]|\\.|[^\]])*)\]"
_GLOB = re.compile(rf"(?s)\\.|[?*+@!]\(|{_BRACKET}|\*+(?!\()|.")
_LITERAL = re.compile(r"(?:[\w./:=,-]++|\\[^\\])*").fullmatch
_REPEATED_GROUP = re.compile(r"[*+}]\)+[*+{]")
_RANGE = re.compile(r"(-?\d{1,18}|[a-zA-Z])\.\.(-?\d{1,18}|[a-zA-Z])(?:\.\.-?(\d{1,18}))?")
_READING = 25  # the work of one word that braces give
_WILDCARDS = 6  # with more, a failing match can take too long


def _classes(text: str) -> str:
    return re.sub(r"\[:(\w+):\]", lambda match: _CLASSES.get(match[1], ""), text)


@lru_cache(maxsize=2048)
def regex(text: str) -> re.Pattern[str] | None:
    """Compiles a regular expression. None if it is invalid, or could take exponential time."""
    if _REPEATED_GROUP.search(text) or len(re.findall(r"(?<!\\)\.[*+]", text)) > _WILDCARDS:
        return None
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return re.compile(re.sub(r"(?<!\\)\$(?=$|[)|])", r"\\Z", _classes(text)), re.DOTALL)
    except (re.error, RecursionError, OverflowError):
        return None


@lru_cache(maxsize=2048)
def glob(pattern: str) -> re.Pattern[str] | None:
    """A backslash makes the next character ordinary."""
    out, groups = [], []
    for token in _GLOB.findall(pattern):
        if token == "!(":
            return None
        if len(token) == 2 and token[1] == "(" and token[0] != "\\":
            groups.append(token[0].strip("@"))
            out.append("(?:")
        elif groups and token in "|)":
            out.append(token if token == "|" else ")" + groups.pop())
        elif token[0] == "[" and len(token) > 2:
            out.append("[^" + token[2:] if token[1] == "!" else token)
        else:
            out.append(".*" if token[0] == "*" else "." if token == "?" else re.escape(token[-1]))
    return regex("".join(out))


@lru_cache(maxsize=2048)
def escaped(text: str) -> str:
    return re.sub(r"[^\w ]", r"\\\g<0>", text)


def matches(text: str, pattern: str) -> bool | None:
    if _LITERAL(pattern):  # compiling it would take a hundred times as long
        return text == pattern.replace("\\", "")
    compiled = glob(pattern)
    return None if compiled is None or len(text) > limits.MATCHED else compiled.fullmatch(text) is not None


def trimmed(text: str, pattern: str, operator: str) -> tuple[int, int] | None:
    """What `${text#pattern}` and its three siblings leave."""
    compiled, size = glob(pattern), len(text)
    if compiled is None or size > limits.MATCHED:
        return None
    for cut in range(size + 1) if operator in ("#", "%%") else range(size, -1, -1):
        if compiled.fullmatch(text, 0, cut) if operator[0] == "#" else compiled.fullmatch(text, cut):
            return (cut, size) if operator[0] == "#" else (0, cut)
    return 0, size


def replaced(operator: str, text: str, pattern: str, new: str) -> str | None:
    compiled = glob(pattern)
    if compiled is None or len(text) > limits.MATCHED or "&" in new:  # from bash 5.2 on, `&` is the match
        return None
    if operator in ("/#", "/%"):
        anchored = regex(rf"\A(?:{compiled.pattern})" if operator == "/#" else rf"(?:{compiled.pattern})\Z")
        return anchored.sub(lambda _: new, text, 1) if anchored else None
    if not pattern:
        return text
    return compiled.sub(lambda match: new if match[0] or not text else "", text, int(operator == "/"))


def braces(parts: Sequence[Part]) -> list[Sequence[Part]]:
    """Expands braces, so that `a{b,c}` gives `ab` and `ac`."""
    atoms: list[Part] = []
    for part in parts:
        if type(part) is Literal and not part.quoted:
            runs = re.finditer(r"[{},]|[^{},]+", part.value.text)
            atoms += (Literal(portion(part.value, *run.span()), False) for run in runs)
        else:
            atoms.append(part)
    found: list[Sequence[Part]] = []
    pending = [atoms]
    while pending:
        current = pending.pop()
        expanded = list(_first_brace(current))
        pending += expanded[::-1]
        if not expanded:
            found.append(current)
    return found if len(found) > 1 or len(found[0]) != len(atoms) else [parts]


def _first_brace(atoms: list[Part]) -> Iterator[list[Part]]:
    texts = [atom.value.text if type(atom) is Literal and not atom.quoted else "" for atom in atoms]
    opened: list[list[int]] = []
    groups = []
    for index, text in enumerate(texts):
        if text == "{":
            opened.append([index])
        elif opened and text == ",":
            opened[-1].append(index)
        elif opened and text == "}":
            groups.append([*opened.pop(), index])
    for edges in sorted(groups):
        inner = atoms[edges[0] + 1]
        middles: list[list[Part]] = []
        if len(edges) > 2:
            middles = [atoms[a + 1 : b] for a, b in itertools.pairwise(edges)]
        elif edges[1] - edges[0] == 2 and type(inner) is Literal:
            middles = [[Literal(computed(item, inner.value.span), False)] for item in _sequence(texts[edges[0] + 1])]
        if middles:
            spend(len(middles) * (4 * len(atoms) + _READING))
            before, after = atoms[: edges[0]], atoms[edges[-1] + 1 :]
            yield from ([*before, *middle, *after] for middle in middles)
            return


def _sequence(text: str) -> list[str]:
    found = _RANGE.fullmatch(text)
    if not found or found[1].isalpha() != found[2].isalpha():
        return []
    letters = found[1].isalpha()
    first, last = (ord(end) if letters else int(end) for end in found.group(1, 2))
    direction = 1 if first <= last else -1
    numbers = range(first, last + direction, direction * (int(found[3] or 1) or 1))
    spend((abs(last - first) // abs(numbers.step) + 1) * _READING)
    padded = any(re.match(r"-?0\d", end) for end in found.group(1, 2))
    width = max(len(found[1]), len(found[2])) if padded else 0
    return [chr(number) if letters else str(number).zfill(width) for number in numbers]
