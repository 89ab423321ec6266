"""Commands that lie inside a file of another format, as a shell script or as a list of words."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, islice

from msgspec.structs import replace

from checker.core.budget import spend
from checker.core.enclosed import enclosed
from checker.core.facts import Command, Container, FileFacts, Setting, Skipped, Word
from checker.core.source import Span, Text
from checker.engines.launchers import launchers
from checker.readers.prefixes import guessed_commands
from checker.readers.script import read_script
from checker.readers.server import launch_of
from checker.repo.tree import Tree
from checker.shell.evaluate.wrappers import SHELLS, unwrap
from checker.shell.syntax.texts import Spliced, value_at
from checker.shell.values import assume, join, label, pieces_of, plain, portions_of, unknown

Env = Mapping[str, Setting]
Filler = Callable[[re.Match[str], Span], Word]
_FIELD = r"\$\{\w+(?:\.\w+)+\}"  # as in `${model.name}`, which no shell takes
EXPRESSION, BRACES = enclosed("${{", "}}"), enclosed("{{", "}}")
TEMPLATE = f"{EXPRESSION}|{BRACES}|{_FIELD}"
_WORD = r"""(?:[^\s'"\\<]|<\?[^<>\s]*>|<|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+"""


class _Script(Spliced):
    """Parsed once, however often it is evaluated."""


def filled(text: Text, holes: str, fill: Filler) -> Word:
    """A text as one value, with each part that is filled in before it is used replaced by what `fill` gives."""
    spend(len(text.text) // 16)
    parts, at = [], 0
    for hole in re.finditer(holes, text.text, re.DOTALL):
        parts += [value_at(text, at, hole.start()), fill(hole, text.span(*hole.span()))._replace(literal=False)]
        at = hole.end()
    return join([*parts, value_at(text, at, len(text.text))], text.span(0, len(text.text)))


def variable(hole: re.Match[str], span: Span, values: Mapping[str, Word]) -> Word:
    """What a template or a variable stands for. As in a script, a name with a default is assumed unset."""
    parts = hole.groupdict()
    name = parts.get("braced") or parts.get("bare") or label(hole[0].strip("${}() "))
    operator, default = (parts.get("operator") or "").lstrip(":"), parts.get("default") or ""
    if name in values and operator != "+":
        return plain(values[name])
    if operator in ("-", "=") and "$" not in default:
        start = span.end - 1 - len(default)
        return assume(Word(default, span._replace(start=start, end=span.end - 1) if start > span.start else span))
    return unknown(name, span)


def split(value: Word, end: int | None = None, continues: bool = True) -> list[Word]:
    """The words of a command line that is split as a shell would, and is not otherwise read by one.

    Unless it `continues` after a backslash at the end of a line, that line end is a word.
    """
    words = []
    if len(pieces_of(value)) > 1:
        value = replace(value, assumed=False)  # a default casts doubt only on the word that it goes into
    portion = portions_of(value)
    for word in re.finditer(_WORD, value.text[:end], re.DOTALL):
        if continues and not word[0].strip("\\\r\n"):
            continue
        parts = []
        for run in re.finditer(r"""'([^']*)'|"((?:[^"\\]|\\.)*)"|\\(.)|([^'"\\]+)""", word[0], re.DOTALL):
            start, stop = (word.start() + edge for edge in run.span(run.lastindex or 0))
            escapes = re.compile(r'\\["\\]').finditer(value.text, start, stop) if run.lastindex == 2 else ()
            for escape in escapes:
                parts.append(portion(start, escape.start()))
                start = escape.start() + 1
            parts.append(portion(start, stop))
        words.append(join(parts))
    return words


def script_facts(script: Word, tree: Tree, env: Env, image: Word | None, arguments: Sequence[Word] = ()) -> FileFacts:
    """A script that cannot be parsed does not make its file unreadable."""
    path = script.span.path
    if re.match(r"#!(?!.*\b(?:ba|da|a)?sh\b)", script.text):
        return FileFacts(path)
    spend(len(script.text))
    facts = read_script(_Script(pieces_of(script), script.span), tree, True, env, image, tuple(arguments))
    faults = [fault for fault in facts.faults if fault.code != "missing-source"]
    unparsed = Skipped(path, "a script in it cannot be parsed, so its commands were not checked")
    if not script.known:  # what is filled in may mend it
        faults = [fault._replace(certain=False) for fault in faults]
    return facts._replace(
        commands=tuple(command if command.image else command._replace(image=image) for command in facts.commands),
        faults=tuple(faults),
        skipped=(*facts.skipped, unparsed) if facts.broken else facts.skipped,
        broken=False,
    )


def inline_script(words: Sequence[Word]) -> int | None:
    """The index of the script in `bash -c SCRIPT`."""
    shell = next((at for at, word in enumerate(words) if word.text.rpartition("/")[2] in (*SHELLS, "ash")), len(words))
    inline = False
    for index in range(shell + 1, len(words)):
        if re.fullmatch(r"[-+][-\w]+", words[index].text):
            inline = inline or bool(re.fullmatch(r"-\w*c\w*", words[index].text))
        elif not re.fullmatch(r"[-+]\w*o", words[index - 1].text):
            return index if inline else None
    return None


def command_facts(
    words: Sequence[Word],
    span: Span,
    tree: Tree,
    env: Env,
    image: Word | None,
    own_entry_point: bool = True,
    container: Container | None = None,
) -> FileFacts:
    """Without its own entry point, the words may be arguments for the image's."""
    inner = unwrap(words)
    env = inner.environment(env)
    own = FileFacts(span.path, settings=inner.settings, images=(inner.image,) if inner.image else ())
    image = inner.image or image
    if (index := inline_script(inner.words)) is not None:  # the word after the script is `$0`
        return combined(span.path, [own, script_facts(inner.words[index], tree, env, image, inner.words[index + 2 :])])
    at_entry_point = inner.at_entry_point if inner.wrappers else not own_entry_point
    command = Command(tuple(inner.words), span, env, inner.wrappers, image, at_entry_point=at_entry_point)
    readings = chain([command], guessed_commands(command, launchers(tree), ()))
    launches = (launch_of(reading, span.path, tree, image=image, container=container) for reading in readings)
    return own._replace(commands=(command,) if words else (), launches=tuple(islice(filter(None, launches), 1)))


def combined(path: str, parts: Iterable[FileFacts]) -> FileFacts:
    parts = list(parts)
    settings = {(setting.span, setting.value.text): setting for part in parts for setting in part.settings}
    return FileFacts(
        path,
        commands=tuple(command for part in parts for command in part.commands),
        settings=tuple(settings.values()),
        launches=tuple(launch for part in parts for launch in part.launches),
        images=tuple(dict.fromkeys(image for part in parts for image in part.images)),
        expanded=frozenset(name for part in parts for name in part.expanded),
        documents=tuple(root for part in parts for root in part.documents),
        faults=tuple(dict.fromkeys(fault for part in parts for fault in part.faults)),
        skipped=tuple(dict.fromkeys(row for part in parts for row in part.skipped)),
    )
