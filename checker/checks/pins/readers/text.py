"""Pins in command-like text: shell, Dockerfiles, Makefiles, requirements, and such text inside other files.

A pin counts wherever it is written, whether or not that line ever runs, so this reads by pattern and evaluates nothing.
It therefore also reads templates and fragments that no parser accepts.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache

from checker.checks.pins.readers.mention import Form, Mention, repository_name
from checker.checks.pins.values import HASH, MAY_BE_PINNED, RELEASE
from checker.core.image import REPOSITORY
from checker.core.source import Source, Text
from checker.readers.pieces import thinned

_LITERAL = rf"(?:[vV]?{RELEASE}(?:[-+_][\w.+-]{{1,80}})?|(?i:{HASH}))"
_VARIABLE = r"\$[{(]?[A-Za-z_]\w*+[})]?"
_DEFAULT = r"""(?:\$\{\w+:?[-=]["']?){0,3}"""
_END = r"""(?=["'`}\s;),\]\\&|#]|$)"""
_VALUE = rf"(?P<value>{_LITERAL}){_END}"
_USE = rf"{_DEFAULT}(?:v(?=\$))?(?P<value>{_LITERAL}{_END}|{_VARIABLE})"
_NAME = r"[A-Za-z_][\w.-]{0,99}+"
_START = r"(?<![\w.$/{-])"
_TAG = r"(?P<value>[\w$][\w.${}+-]{0,127}+)"

# Where two patterns find one value, the first names it.
_PATTERNS: tuple[tuple[Form, str, str], ...] = (
    (
        "package",
        "==",
        rf"""{_START}(?P<key>{_NAME})(?:\[[\w, -]*\])?(?:===?["']?| *\(?===? *){_USE}"""
        r"""(?: *; *(?P<condition>\(?(?:python|platform|sys|os|implementation)_.{0,200}))?""",
    ),
    ("package", "git+", rf"{_START}(?P<key>{_NAME})(?:\[[\w, -]*\])? *@ *git\+\S{{1,200}}?@{_USE}"),
    ("git", "git+", rf"git\+(?P<key>\S{{1,200}}?)@{_USE}"),
    ("image", "FROM", rf"^\s*FROM\s+(?:--\S+\s+)?(?P<key>[\w.${{}}/-]+(?::\d+/[\w./-]+)?):{_TAG}"),
    (
        "image",
        ":",
        r"(?:(?<![\w./:@$-])|(?<=docker://)|(?<=:-)|(?<=\}/))"
        rf"(?=[a-z0-9])(?P<key>{REPOSITORY}):{_TAG}(?!/)",
    ),
    ("key", "=", rf"""{_START}(?:-D|--)?(?P<key>{_NAME})(?::[A-Z]+)? *[?:]?= *["']?{_DEFAULT}{_VALUE}"""),
    ("key", "${", rf"""\$\{{(?P<key>[A-Za-z_]\w*):?[-=]["']?{_VALUE}"""),
    ("key", "ENV", rf"""^\s*ENV +(?P<key>\w+) +["']?{_VALUE}"""),
    ("url", ".whl", rf"(?<![\w.-])(?P<key>[A-Za-z]\w{{0,99}}+)-(?P<value>{RELEASE})[-+%][\w.%+${{}}-]{{1,200}}\.whl"),
    (
        "url",
        "://",
        r"/(?P<key>[\w.-]{1,99}+)/(?:archive|releases/download|tarball|raw)/(?:refs/tags/)?"
        rf"(?P<value>v?{RELEASE}|{HASH})(?=/|\.tar|\.zip|{_END})",
    ),
    (
        "url",
        "://",
        rf"(?<=/)(?P<key>[A-Za-z][\w-]{{0,60}}?)[-_/](?P<value>v?{RELEASE}|[0-9a-f]{{40}})(?=[/_-]|\.[a-z])",
    ),
)
_FLAG = rf"""(?<!\S)--(?P<key>{_NAME}) +["']?{_VALUE}"""
_CHECKOUT = (
    rf"""\bgit +(?:-C +(?P<key>\S+) +)?(?:checkout|switch|reset|fetch)(?: +[^\s;&|]+){{0,5}}? +["']?(?:tags/)?{_USE}"""
)
_BRANCH = rf"""(?<!\S)(?:-b|--branch|--revision)[ =]+["']?{_USE}"""
_CLONE = r"""git(?<=\bgit) +clone\b(?:[^\n;&|]|(?<=\\)\n|(?<=\\\r)\n){0,400}"""
_ADDRESS = r"""(?:://|git@)[^\s"']+"""
_COMMENT = r"""\\.|'[^'\n]*'|"(?>(?:\\.|[^"\\\n])*)"|(?<!\S)(#.*)"""
_MESSAGE = r"\s*(?:(?:echo|printf)\b[^>|&;]*(?:>&2)?\s*$|message\s*\()"
# A commit that a script only compares with guards something that is meant for that commit. It is not a copy.
_COMPARED = re.compile(r"""(?:[=!]=|=~|\s=|STREQUAL|MATCHES|\bgrep\b[^|;&]*|--is-ancestor.*)\s*["']?$""")
_COMPARING = re.compile(r"""["']?\s+(?:[=!]=|=\s|STREQUAL)""")
_CASE_ARM = re.compile(r"""\s*["']?[0-9a-f]{40}["']?\)""")
_IMAGE_PART = re.compile(
    r"(?<![^/:_-])(?P<key>[a-z]{2,}(?:-[a-z]+)*?)[-_/]?v?(?P<value>\d+\.\d+\.\d+(?:(?:\.?post|rc)\d+)?)(?![^/:_-])"
)
_MAY_USE_VARIABLE = re.compile(r"==|git|FROM|:v?\$|-b").search
_LONGEST_LINE = 10_000


def without_comments(text: str) -> str:
    """The same text, at the same offsets, with spaces in place of `#` comments."""
    return "\n".join([_without_comment(line) if "#" in line else line for line in text.split("\n")])


@lru_cache(maxsize=1 << 13)
def _without_comment(line: str) -> str:
    if len(line) > _LONGEST_LINE:
        return line
    if line.lstrip().startswith("#"):
        return line[: line.index("#")].ljust(len(line))
    return re.sub(_COMMENT, lambda found: " " * len(found[0]) if found[1] else found[0], line)


def _may_tell(text: str) -> bool:
    """Whether a text may hold a pin, or a variable that stands for one."""
    return bool(MAY_BE_PINNED.search(text) or ("$" in text and _MAY_USE_VARIABLE(text)))


def read_text(source: Text) -> Iterator[Mention]:
    source = thinned(source, _may_tell) if isinstance(source, Source) else source
    if not MAY_BE_PINNED.search(source.text):
        return
    text, offset = without_comments(source.text), 0
    clones = list(re.finditer(_CLONE, text)) if "clone" in text else []
    for line in text.split("\n"):
        if len(line) <= _LONGEST_LINE and _is_worth_reading(line):
            taken = set()
            for form, key, found in _matches(line, offset, clones):
                start, end = found.span("value")
                if start not in taken:
                    taken.add(start)
                    condition = re.sub(r"""[\s"',\]\\]""", "", found.groupdict().get("condition") or "")
                    context = (line,) if form == "word" else ()
                    yield Mention(
                        form, key, found["value"], source.span(offset + start, offset + end), context, condition
                    )
                    if form == "image":
                        yield from image_parts(source, offset + found.start("key"), offset + end)
        offset += len(line) + 1


@lru_cache(maxsize=1 << 14)
def _is_worth_reading(line: str) -> bool:
    return _may_tell(line) and not re.match(_MESSAGE, line)


def image_parts(source: Text, start: int, end: int) -> Iterator[Mention]:
    """The versions that an image has besides a tag that is one, as in `acme/1.2.0/base` and `base:os_torch_2.9.1`."""
    image = source.text[start:end]
    for found in _IMAGE_PART.finditer(image):
        span = source.span(start + found.start("value"), start + found.end("value"))
        yield Mention("part", found["key"], found["value"], span, (image,))


@lru_cache(maxsize=1 << 12)
def _self_contained(line: str) -> list[tuple[Form, str, re.Match[str]]]:
    """The matches that no other line bears on."""
    return [
        (form, repository_name(found["key"]) if form == "git" else found["key"], found)
        for form, sign, pattern in _PATTERNS
        if sign in line
        for found in re.finditer(pattern, line)
    ]


def _matches(line: str, offset: int, clones: list[re.Match[str]]) -> Iterator[tuple[Form, str, re.Match[str]]]:
    yield from _self_contained(line)
    if "git" in line:
        for found in re.finditer(_CHECKOUT, line):
            directory = repository_name((found["key"] or "").strip("\"'"))
            named = re.fullmatch(r"\w[\w.-]*", directory)
            yield "git", _cloned(clones, offset + found.start(), directory) or (directory if named else ""), found
    if clones:
        for found in re.finditer(_BRANCH, line):
            if any(clone.start() < offset + found.start() < clone.end() for clone in clones):
                yield "git", _cloned(clones, offset + found.start()), found
    if "--" in line:
        yield from (("key", found["key"], found) for found in re.finditer(_FLAG, line))
    for found in re.finditer(r"""(?<![^\s"'])(?P<value>[0-9a-f]{40})(?![^\s"';)])""", line):
        if not (
            _COMPARED.search(line[: found.start()]) or _COMPARING.match(line, found.end()) or _CASE_ARM.match(line)
        ):
            yield "word", "", found


def _cloned(clones: list[re.Match[str]], offset: int, directory: str = "") -> str:
    """The repository of the last `git clone` that starts before an offset."""
    last = next((clone[0] for clone in reversed(clones) if clone.start() < offset and directory in clone[0]), "")
    address = re.search(_ADDRESS, last)
    name = repository_name(address[0]) if address else ""
    return "" if "$" in name else name
