"""Finds the credentials in a text, by the names and shapes in policy/secrets.yaml."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import Any, Literal, NamedTuple

import yaml

from checker.core.shipped import POLICY
from checker.core.structs import Struct

SHORTEST = 16  # characters of a generated key
_LONGEST = 8192  # characters of a value, so that a long line is not searched to its end for each name
_PLACEHOLDER = r"(?i)example|dummy|fake|your|sample|placeholder|redacted|changeme|test|xxxx|1234567|abcdef|0000000"

_QUOTED = r"""'[^'\n]*'|"(?:\\.|[^"\\\n])*"|\\"[^"\n]*?\\\""""
_EXPANSION = r"\$?\{\{[^\n{}]*\}\}|\$\{[^\n{}]*\}|\$\([^\n()]*\)"
# A quote that is never closed opens a value that was cut short. A word ends where `,NAME=` starts the next setting.
_WORD = rf"""(?:['"](?=\w[^'"\n]*$))?(?:{_QUOTED}|{_EXPANSION}|\\[^\r\n]|(?!,\w+=|&&)[^\s'"`\\])+"""
_GAP = r"(?:[^\n]|(?<=\\)\n|(?<=\\\r)\n){0,1000}?[ \t]"
_BLANK = r"(?:[ \t]|\\\r?\n)"
# What can stand between a name and its value, and how far the value then goes.
_ASSIGNED = rf"""(?:\\?["'])?\]?(?::[ ]?str)?(?:[ \t]+[:?]?=[ \t]+|[?+]?=)(?!=)({_WORD})"""
_DEFAULT = r":[-=]([^\n}]+)"
_MAPPED = rf"""(?:\\?["'][ \t]*:[ \t]*|:[ \t]+)(?:(?i:bearer|basic|token)[ ]+)?({_QUOTED}|{_EXPANSION}|%s)"""
_TO_LINE_END, _TO_WORD_END = r"[^\s#](?:(?![ \t]#)[^\r\n])*", r"""[^\s,}\]`'"]+"""
_BLOCK = r":[ \t]*(?:[|>][-+]?[ \t]*\r?\n%s +|\r?\n *- +(?![\w-]+:\s))([^\r\n]+)"
_NEXT_ARGUMENT = rf"""["'],\s*({_QUOTED})"""
_NEXT_ITEM = rf"""["']?,\s*(?!["']?-)({_QUOTED}|[^\s,\]`'"]+(?=\s*[,\]]))"""
_NEXT_LINE = r"""["']?[ \t]*\r?\n[ \t]*%s[ \t]+(?!["']?-)([^\r\n]+)"""
_NEXT_WORD = rf"{_BLANK}+(?![-#|;&(<>\[]|\d>|\.\.\.)({_WORD})"

_REFERENCE = rf"{_EXPANSION}|\$(?:[A-Z_][A-Z\d_]*|[\d@*])(?!\w)|<\??[^<>]+>|\{{[a-z_.]+\}}"
_NO_VALUE = r"""(?x)
    [\w-]{0,11}?(?:\\?\*){3} | \*+$                                     # hidden already
  | \$\( | [|>][-+]?$ | [\[{(]+$                                        # the value is elsewhere
  | (?:args|self|os|config|settings)\.[a-z_]                            # code
  | [fr]["'] | (?:str|int|Any)\b(?![\w-]) | default=                    # more code
  | [\w./-]+\.[a-z]+:\d+$                                               # a place in a file
"""

Strength = Literal["always", "usually"]


class IssuedToken(Struct):
    """A token of a known issuer, at `start` to `end`. What comes before `hidden` is only the issuer's prefix."""

    what: str
    start: int
    hidden: int
    end: int
    may_be_sample: bool = False  # anyone's server may take a key of this shape, and no issuer is named beside it


class Credential(NamedTuple):
    """The characters of a text that must not be shown."""

    start: int
    end: int
    strength: Strength = "always"


@cache
def _table() -> dict[str, Any]:
    table: dict[str, Any] = yaml.load((POLICY / "secrets.yaml").read_bytes(), yaml.CSafeLoader)
    return table


@cache
def _signs() -> set[str]:
    return {shape["sign"] for shape in _table()["places"]}


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.MULTILINE)


def _shaped_like_tokens(text: str) -> Iterator[IssuedToken]:
    issued = _table()["issued"]
    if any(sign[0] in text and _compiled(sign).search(text) for sign in issued["signs"]):
        for token in issued["tokens"]:
            for match in _compiled(f"({token['prefix']}){token['rest']}").finditer(text):
                start = match.start()
                if not text[start - 1 : start].isalnum():
                    before = text[max(start - _LONGEST, 0) : start].rpartition("\n")[2].lower()
                    unnamed = "issuers" in token and not _compiled(token["issuers"]).search(before)
                    yield IssuedToken(token["what"], start, match.end(1), match.end(), unnamed)


def issued_tokens(text: str) -> Iterator[IssuedToken]:
    """Tokens that have the shape of a known issuer's and are not plainly made up."""
    return (token for token in _shaped_like_tokens(text) if looks_random(text[token.hidden : token.end]))


def looks_random(value: str) -> bool:
    """Whether a value could have come from a generator of keys, and not from someone's keyboard."""
    if len(value) < SHORTEST or len(set(value)) < 10 or _compiled(_PLACEHOLDER).search(value):
        return False
    if sum(abs(ord(left) - ord(right)) == 1 for left, right in pairwise(value)) > len(value) * 2 / 3:
        return False  # it follows the alphabet
    return len(_compiled(r"[A-Z]+|[a-z]+|\d+").findall(value)) >= len(value) / 3.5 or value.isupper()


@cache
def _strength(name: str) -> Strength | None:
    words = " ".join(_compiled(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+").findall(name)).lower()

    def fits(kind: str) -> bool:
        return bool(_compiled(f"(?x){_table()['names'][kind]}").search(words))

    if fits("always"):
        return None if fits("never") else "always"
    if name in _table()["names"]["exactly"]:
        return "usually"
    return "usually" if fits("usually") and not fits("never") and not fits("other_meaning") else None


def is_secret_name(name: str) -> bool:
    """Whether a variable, key or flag holds a credential: `HF_TOKEN` does, and `COST_PER_TOKEN` does not."""
    return _strength(name) is not None


def _is_literal(value: str, strength: Strength) -> bool:
    """Whether a value is itself the credential, and not a reference to one, a path or a stand-in."""
    values = _table()["values"]
    if value.lower() in values["stand_ins"] or (strength == "usually" and value.lower() in values["switches"]):
        return False
    if _compiled(_NO_VALUE).match(value) or (_compiled(r"[~.]?/[\w./-]*").fullmatch(value) and not looks_random(value)):
        return False
    rest = _compiled(_REFERENCE).sub("", value)
    return bool(rest.strip()) if rest == value else any(map(str.isalnum, rest)) and not rest.startswith("/")


def _credential(text: str, start: int, end: int, strength: Strength = "always") -> Iterator[Credential]:
    """The credential in a value as it is written, without its quotes and the punctuation that follows it."""
    written = text[start:end].rstrip()
    if quoted := _compiled(r"""(\\?["'])(.*)\1[,;)\]}]*""").fullmatch(written):
        start, value = start + quoted.start(2), quoted[2]
    else:
        value = written.rstrip(",;")
    expands = not written.startswith("'")
    if default := _compiled(r"\$\{\w+:?[-=](.+)\}").fullmatch(value):
        yield from _credential(text, start + default.start(1), start + default.end(1), strength)
    elif _is_literal(value, strength) and not (expands and _compiled(r"\$[a-z_]+").fullmatch(value)):
        yield Credential(start, start + len(value), strength)


def _quoted_in_sentence(text: str, start: int) -> Iterator[tuple[int, int]]:
    """What a message quotes after it has named a credential, unless that is another name or a path."""
    sentence = _compiled(r"(?:`[^`\n]*`|(?!\. )[^`\n])*").match(text, start, start + _LONGEST)
    for quote in _compiled("`([^`]*)`").finditer(text, start, sentence.end() if sentence else start):
        if not _compiled(r"--[a-z_-]+|[A-Z]+_[A-Z_]+|policy .*|[a-z_.-]+/[\w./:-]+").fullmatch(quote[1]):
            yield quote.span(1)


def _values_after(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Where the values of the name at `start` to `end` are written."""
    name, before = text[start:end], text[max(start - 80, 0) : start].rpartition("\n")[2]
    if before.endswith(("$", "/", "<?")):
        return
    if before.endswith("`") and text.startswith("`", end):
        yield from _quoted_in_sentence(text, end + 1)
    forms = [_ASSIGNED]
    if before.endswith("${"):
        forms = [_DEFAULT]
    elif before.endswith(("'", '"')) and text.startswith("=", end) and not before[-2:-1].strip(" [(,"):
        forms.insert(0, rf"""=(?!["'`])([^\n{before[-1]}]+){before[-1]}""")
    if _compiled(r"[ \t]*(?:- +)?").fullmatch(before):
        forms += [_BLOCK % before.replace("-", " "), _MAPPED % _TO_LINE_END]
    elif not name.isalpha() or name.isupper() or before.rstrip().endswith(("'", '"', "`", "{", ",", "-H")):
        forms.append(_MAPPED % _TO_WORD_END)
    if name.startswith("--"):
        forms += [_NEXT_ITEM, _NEXT_LINE % "-", _NEXT_WORD]
    elif before.endswith(("ENV ", "setenv ")):
        forms.append(_NEXT_WORD)
    elif _compiled(r"""(?:env|environ\.get|setdefault)\(["']$""").search(before):
        forms.append(_NEXT_ARGUMENT)
    elif "name:" in before:
        forms.append(_NEXT_LINE % "value:")
    while match := next(filter(None, (_compiled(form).match(text, end, end + _LONGEST) for form in forms)), None):
        is_code = name[0].islower() and _compiled(rf"[A-Za-z_][\w.]*[(\[]|{re.escape(name)}[,)]").match(match[1])
        if is_code or match[1] in _table()["values"]["prose"]:
            return
        yield match.span(1)
        if name not in _table()["names"]["several"]:
            return
        forms, end = [_NEXT_LINE % "-"], match.end()
        if name.startswith("--"):
            forms += [_NEXT_ITEM, _NEXT_WORD]
        if match[1].endswith(","):
            end -= 1
        elif match[1].endswith((";", ")")):
            return


def _names(lower: str) -> set[tuple[int, int]]:
    """Where the names are that hold one of the table's stems."""
    places = set()
    for stem in _table()["names"]["stems"]:
        for match in _compiled(rf"{stem}(?![a-z])[\w-]{{0,80}}").finditer(lower):
            lead = _compiled(r"[\w.-]*").match(lower[max(match.start() - 80, 0) : match.start()][::-1])
            places.add((match.start() - (lead.end() if lead else 0), match.end()))
    return places


def credentials(text: str) -> Iterator[Credential]:
    """Whatever may be a credential, by its shape, its name or its place in a command. They can overlap."""
    tokens = list(_shaped_like_tokens(text))
    yield from (Credential(token.hidden, token.end) for token in tokens)
    issued = {(token.start, token.end) for token in tokens}
    lower = text.encode("ascii", "replace").lower().decode()  # as long as the text, which `str.lower` is not
    found: list[Credential] = []
    for start, end in sorted(_names(lower)):
        is_in_value = found and found[-1].start <= start < found[-1].end
        if not is_in_value and (strength := _strength(text[start:end])):
            for place in _values_after(text, start, end):
                found += _credential(text, *place, strength)
    signs = {sign for sign in _signs() if sign in lower}
    for shape in _table()["places"] if signs else ():
        if shape["sign"] in signs:
            for match in _compiled(shape["pattern"].replace("GAP", _GAP).replace("WORD", _WORD)).finditer(text):
                found += _credential(text, *match.span(1))
    yield from (credential for credential in found if credential[:2] not in issued)


def stars(text: str) -> str:
    return _compiled(r"[^\r\n]").sub("*", text)


def _starred(text: str, places: Iterable[Credential]) -> str:
    pieces, cursor = [], 0
    for start, end, _ in sorted(places):
        if end > cursor:
            pieces += [text[cursor:start], stars(text[max(start, cursor) : end])]
            cursor = end
    return "".join([*pieces, text[cursor:]])


@cache
def redact(text: str) -> str:
    """The text with its credentials starred out. Its length and lines are kept, so columns still fit."""
    return _starred(text, credentials(text))


@cache
def redact_value(name: str, value: str) -> str:
    """Like `redact`, for a value that is shown apart from its variable or flag."""
    strength = _strength(name)
    if strength is None or any(token.end - token.start == len(value) for token in _shaped_like_tokens(value)):
        return redact(value)
    return _starred(value, _credential(value, 0, len(value), strength))


@cache
def _without_syntax(word: str) -> str:
    """The word with a filler for each character that would end it or quote it in a command."""
    return _compiled(r"""[\s'"`\\;,]|(?<=&)&|^[#|&(\[]""").sub("\0", word)


def redact_words(words: Sequence[str]) -> list[str]:
    """Like `redact`, for a command line, in which a value can follow its flag as another word."""
    line = redact(" ".join(map(_without_syntax, words)))
    if "*" not in line:
        return list(map(redact, words))
    shown, start = [], 0
    for word in words:
        in_line, alone = line[start : start + len(word)], redact(word)
        if "*" in in_line:
            alone = "".join("*" if mark == "*" else char for mark, char in zip(in_line, alone, strict=True))
        shown.append(alone)
        start += len(word) + 1
    return shown
