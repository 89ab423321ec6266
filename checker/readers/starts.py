"""Finds where a text of any form starts an engine, and tells that from a mention in prose, a comment or a message.

This goes by the look of the text alone, so nothing is judged by it. It only says what the readers ought to have found.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from os.path import commonprefix
from typing import NamedTuple
from weakref import WeakKeyDictionary

from checker.core.source import Source
from checker.engines.launchers import Launchers, launchers
from checker.readers.endings import DOCUMENTS, ending
from checker.readers.pieces import thinned
from checker.repo.tree import Tree

_NEAR = 300  # characters of a line that are looked at, on each side of a command's name
_BLOCK = 3000  # characters around an image's name in which its arguments may stand

# What lies between two words of a command: in a line, in a list of strings, or in a YAML list.
_GAP = r"""(?:(?:[ \t]|\\+\r?\s)+|["']?\s*,\s*["']?|["']?[ \t]*\r?\n\s*- +["']?)"""
_MODULE_FLAG = re.compile(rf"-m{_GAP}\Z")
_COMMENT = re.compile(r"""^[\s"']*(?:#|//|/\*|\* |<!--|;|\{\{-? */\*)|\s(?:#|//) """)
_MESSAGE = re.compile(
    r"(?i)(?<![\w/.$-])(?:echo|printf?|println|pkill|pgrep|killall|grep|assert\w*|raise|die|warn|info|log|log_\w+)[ (]"
    r"|\b(?:log|logger|logging|console|fmt|click)\.(?!Sprintf)\w+\("
    r"""|(?<![\w-])(?:name|title|description|help|usage|prog|label|summary)["']?\s*[:=]\s*f?["']?[^"',]*\Z"""
    r"|\b\d\d:\d\d:\d\d\b|[=!]= \[.\Z"  # a line of a log, or a comparison
)
_PROSE_BEFORE = re.compile(
    r"(?i)(?:^|[\s\"'(])(?:an?|the|to|of|in|is|as|by|or|and|for|via|with|from|when|use|uses|like|[a-z]+ing|e\.g\.,?) \Z"
)
_PROSE_AFTER = re.compile(
    r"[.;?!*'\u2019]\B|[`):/]|, [a-z]+ | [(\u2013\u2014]| - |</\w+> "
    r"| [a-z]+(?:[,.]? (?:[A-Za-z]+(?![\w/-]|\.\w)|[(`])|[.,]$)"
)
_ASKS = re.compile(rf"{_GAP}-(?:h|-version)\b|(?:[^\n;&|#]|(?<=\\)\n){{0,{_NEAR}}}?{_GAP}--help\b")
_CALL = re.compile(r"(?:Popen|subprocess\.\w+|os\.system|exec\.Command\w*)\(")
_DOCSTRING = re.compile(r'''(?s)(?:\A|(?<![(,=\[\\])\r?\n)[ \t]*[rR]?("""|\'\'\').*?\1|("""|\'\'\').*?\2''')
_MODEL_OR_FLAG = r"""["']?(?:--[a-z]|\$|[\w.-]*/\w)"""
_DOCKER_RUN = re.compile(rf"(?:docker|podman|nerdctl){_GAP}run\b(?:[^\n]|(?<=[\\,])[ \t\r]*\n)*\Z")
_IMAGE_KEY = re.compile(r"""(?i)(?:image|(repository))["']?\s*[:=]\s*(?:\{\{.*\}\})?\S*\Z""")
_ARGUMENTS = re.compile(
    r"""(?i)(?:args|command)["']?\s*[:=](?:[\s\[|>-]|#[^\n]*\n)*?["']?(?:--\w|\{[{%]|(?!/bin/|/usr/)[\w.-]*/\w)"""
    rf"""|\$\{{?\w*IMAGE\w*\}}?"?{_GAP}--\w"""
)


class Start(NamedTuple):
    offset: int
    by_image: bool  # an image that starts an engine is run, and the command is not written out


_found = WeakKeyDictionary[Source, dict[Launchers, tuple[Start, ...]]]()  # it keeps no file that was only skimmed


def is_test(path: str) -> bool:
    """The commands and variables in a unit test are its data, and are often wrong on purpose."""
    return bool(re.search(r"(?:^|/)test_[^/]*\.py$|_test\.(?:py|go|rs)$|\.(?:test|spec)\.[cm]?[jt]sx?$", path))


def find_starts(source: Source, tree: Tree) -> tuple[Start, ...]:
    """Each command that starts an engine, and each engine's image that is given arguments."""
    known, found = launchers(tree), _found.setdefault(source, {})
    if known not in found:
        found[known] = _starts(source, known)
    return found[known]


@cache
def _first_words(known: Launchers) -> dict[str, re.Pattern[str]]:
    """Patterns for the first words of the commands and the images' names, by the text that those start with."""
    groups = defaultdict(list)
    for name in sorted(known.needles, key=lambda name: len(name.split()[0]), reverse=True):
        groups[re.split(r"\W", name)[0]].append(name)
    return {
        commonprefix(names).partition(" ")[0]: re.compile("|".join(map(_first_word, names)))  # noqa: RUF071
        for names in groups.values()
    }


def _first_word(name: str) -> str:
    """One that another must follow is not the start of a path or a module, as `vllm` most often is."""
    first, _, second = name.partition(" ")
    return re.escape(first) + (r"(?![\w./-])" if second else "")


def _named(text: str, known: Launchers) -> list[str]:
    """The commands and the images' names whose words are all in a text."""
    found = {word for stem, words in _first_words(known).items() if stem in text for word in words.findall(text)}
    names = (name.partition(" ") for name in (sorted(set(known.needles)) if found else ()))
    return [
        first + gap + second
        for first, gap, second in names
        if any(first in word for word in found) and (not second or re.search(rf"{re.escape(second)}(?!\w)", text))
    ]


@cache
def _has_first_word(known: Launchers) -> Callable[[str], bool]:
    words = {name.split()[0] for name in known.needles}
    return lambda text: any(map(text.__contains__, words))


def _starts(source: Source, known: Launchers) -> tuple[Start, ...]:
    named = _named(source.searchable, known)
    entries = [name.split() for name in named if name in known.entries]
    images = [name for name in named if name not in known.entries]  # each by its last name, which a mirror keeps
    if not named or source.holds("\0") or (is_test(source.path) and not _CALL.search(source.searchable)):
        return ()
    read = source if images else thinned(source, _has_first_word(known))  # an image's arguments may be in any block
    # Scripts in JSON and in quoted YAML are escaped. The replacements keep every offset.
    text = read.text.replace("\\\\\\n", " \\\n ").replace("\\n", "\n ").replace('\\"', ' "')
    is_document = ending(source.path) in DOCUMENTS
    starts: list[Start] = []
    for words in entries:
        names = re.finditer(_GAP.join(map(re.escape, words)) + r"(?![\w-]|\.\w)", text)
        starts += [Start(name.start(), by_image=False) for name in names if _is_command(name, is_document)]
    for image in images:
        names = re.finditer(re.escape(image) + r"""(?![\w/.-])[^\s"',]*""", text)
        starts += [Start(name.start(), by_image=True) for name in names if _is_run(name, source.path)]
    starts = [start._replace(offset=read.span(start.offset, start.offset).start) for start in starts]
    if starts and source.path.endswith(".py"):
        docstrings = [range(*string.span()) for string in _DOCSTRING.finditer(source.text) if string[1]]
        return tuple(start for start in starts if not any(start.offset in docstring for docstring in docstrings))
    return tuple(starts)


def _line_before(text: str, offset: int) -> str:
    return text[max(offset - _NEAR, 0) : offset].rpartition("\n")[2]


def _is_command(name: re.Match[str], is_document: bool) -> bool:
    text, (start, end) = name.string, name.span()
    before, after = _line_before(text, start), text[end : end + _NEAR].partition("\n")[0].rstrip()
    if re.search(r"[\w.^-]\Z", before) or _COMMENT.search(before) or _ASKS.match(text, end):
        return False
    is_quoted_whole = after.startswith(('"', "'")) and before.endswith(after[0])
    if "." in name[0].split()[0]:  # a module
        if not (_MODULE_FLAG.search(text, max(start - _NEAR, 0), start) or (is_quoted_whole and after[1:2] == ",")):
            return False
        before = re.sub(r"\S*python\S* (?:-\w+ )*\Z", "", before)
    elif is_quoted_whole and re.fullmatch(r"\w+ \w+", name[0]) and not re.search(r"(?i)cmd|command", before):
        return False  # a label, or a pattern to look for
    # Backticks set off code in prose, but in a program they also quote a string or substitute a command.
    if before.count("`") % 2 and (is_document or not re.search(r"(?:= ?|\w\(|return )`[^`]*\Z", before)):
        return False
    if after.startswith(("',", "']")) and (is_quoted_whole or "'" in name[0]):
        after = ""  # the quote closes an item of a list
    own_command = re.split(r";|&&|\|", before)[-1]
    in_sentence = _PROSE_BEFORE.search(before) and " -" not in own_command  # a wrapper's option may have any value
    return not (_MESSAGE.search(own_command) or in_sentence or _PROSE_AFTER.match(after))


def _is_run(image: re.Match[str], path: str) -> bool:
    """Whether an image is given arguments, on a command line or by the keys around it."""
    text, (start, end) = image.string, image.span()
    before, block_start = _line_before(text, start), max(start - _BLOCK, 0)
    if _COMMENT.search(before) or before.count("`") % 2 or _MESSAGE.search(before):
        return False
    if key := _IMAGE_KEY.search(before):
        is_for_chart = key[1] or "values" in path.rpartition("/")[2]  # whose templates give the arguments
        return bool(is_for_chart or _ARGUMENTS.search(text, block_start, end + _BLOCK))
    run = _DOCKER_RUN.search(text, block_start, start)
    has_arguments = re.compile(rf"""["']?{_GAP}{_MODEL_OR_FLAG}""").match(text, end)
    asks = _ASKS.match(text, end)
    return bool(run and has_arguments and not asks and not re.search(r"--entrypoint\W+\S*sh\b", run[0]))
