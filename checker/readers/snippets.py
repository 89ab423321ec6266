"""Commands that a text shows or hands to an unknown tool: a code block, or a string in a project's own format.

Nothing says for sure how such a command is run, so only its launches are kept.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Mapping
from functools import cache

from checker.core.enclosed import enclosed
from checker.core.facts import EMPTY, FileFacts, Launch, Setting, Word
from checker.core.source import Source, Text
from checker.engines.catalog import catalogs
from checker.engines.launchers import launchers
from checker.engines.release import release_of
from checker.readers.embedded import TEMPLATE, filled, script_facts
from checker.readers.pieces import Joined, piece
from checker.repo.tree import Tree
from checker.shell.values import label, unknown

_PROMPT = re.compile(r"[ \t]*(?:\([\w.-]+\) ?)?(?:[\w.-]+@[\w.-]+:\S*[$#]|[$%])[ \t]+")
_CONTINUED_PROMPT = re.compile(r"(?:[ \t]*>[ \t])?")
_STANDS_FOR = (
    "YOUR|MODEL|PATH|DIR|NAME|PORT|HOST|ADDR|ADDRESS|IP|RANK|SIZE|NUM|COUNT|LEN|LENGTH|VALUE|PARSER|TP|DP|PP|EP"
)
_PLACEHOLDER = "|".join(
    [
        TEMPLATE,
        enclosed("{%", "%}"),
        r"(?<!<)<(?![<(\s])[^<>\n]{1,80}(?<![\s&])(?<!\s\d)>|<\w+>",  # <your model>
        r"(?<![$\w])\{[A-Za-z_][\w.-]*\}",  # {port}
        r"(?<=\s)\[(?:--?)?[A-Za-z.][^\[\]\n]{0,80}\](?!\S)",  # [options]
        r"\.\.\.+|\u2026",
        rf"(?<=[\w-][ =])(?:[A-Z]|[xX]{{2,}}|(?:[A-Z]+_)*(?:{_STANDS_FOR})(?:_[A-Z]+)*)(?=\s|\Z)",  # --port PORT
    ]
)
_RELEASE_NAME = re.compile(r"(?<![\w./-])(?:[\w.-]+(?:/[\w.-]+)+:[\w][\w.-]*|[\w-]+(?:\[[\w, -]*\])?==[\w.+]+)(?<!\.)")
_TAGGED = re.compile(r"/[\w.-]+:\w").search  # far faster, and passed by each line that names an image


def mentions_engine(text: str, tree: Tree) -> bool:
    """A quick test that every text which starts an engine passes."""
    known = launchers(tree)
    names = (*(entry.partition(" ")[0] for entry in known.entries), *(name.rpartition("/")[2] for name in known.images))
    return any(name in text for name in names)


def snippet_facts(text: Text, tree: Tree, env: Mapping[str, Setting] = EMPTY) -> FileFacts:
    """Prompts, and the output between them, are left out. A placeholder is an unknown value."""
    if not mentions_engine(text.text, tree):
        return FileFacts(text.path)
    script = filled(_typed(text), _PLACEHOLDER, lambda hole, span: unknown(label(hole[0].strip("<>{}[]$% ")), span))
    facts = script_facts(script, tree, env, None)
    faults = tuple(fault for fault in facts.faults if fault.code == "shell-broken-continuation" and facts.launches)
    return only_launches(facts)._replace(faults=tuple(fault._replace(certain=False) for fault in faults))


def only_launches(facts: FileFacts) -> FileFacts:
    return FileFacts(facts.path, launches=facts.launches)


def _typed(text: Text) -> Text:
    """What was typed in a transcript of a terminal. A text with no prompt is typed whole."""
    pieces, continued = [], False
    for line in re.finditer(r".*\n|.+", text.text):
        if prompt := (_CONTINUED_PROMPT if continued else _PROMPT).match(text.text, *line.span()):
            pieces.append(piece(text, prompt.end(), line.end()))
            typed = "".join(part for part, _ in pieces[-50:])
            continued = line[0].rstrip().endswith("\\") or typed.count("'") % 2 == 1
    return Joined(text.path, pieces) if pieces else text


def with_named_releases(facts: FileFacts, source: Source, tree: Tree) -> FileFacts:
    """A launch with no image gets the image or requirement that its file names last before it, or the only one."""

    def image_of(launch: Launch) -> Word | None:
        named = _named_releases(source, tree).get(launch.engine, [])
        if above := bisect_left(named, launch.span.start, key=lambda word: word.span.start):
            return named[above - 1]
        return named[0] if named and all(word.text == named[0].text for word in named) else None

    launches = (launch if launch.image else launch._replace(image=image_of(launch)) for launch in facts.launches)
    return facts._replace(launches=tuple(launches))


@cache
def _named_releases(source: Source, tree: Tree) -> dict[str, list[Word]]:
    """The images and requirements that a file names, by engine."""
    found: dict[str, list[Word]] = {}
    lines = (line for line in re.finditer(".+", source.text) if "==" in line[0] or _TAGGED(line[0]))
    for name in (name for line in lines for name in _RELEASE_NAME.finditer(source.text, *line.span())):
        if engine := release_of(name[0], catalogs(tree)).engine:
            found.setdefault(engine, []).append(Word(name[0], source.span(*name.span())))
    return found
