"""What a benchmark client is given twice, and JSON that it cannot read."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence

from checker.checks.findings import Fault
from checker.checks.launch.clients import arguments_of, client_of
from checker.checks.launch.tables import Client, tables
from checker.core.facts import Command, Related, Word
from checker.core.source import Source
from checker.engines.arguments import split
from checker.project.snapshot import Snapshot
from checker.shell.syntax.parser import parse
from checker.shell.syntax.tree import Assignment, Block, Function, Group, If, Literal, Parameter, Simple, Template
from checker.shell.syntax.walk import nodes_in

# An addition that holds a flag, or that may go on in the next line.
_APPENDS_FLAG = re.compile(r"""(?m)\+=(?:.*--|.*\\$|\([^)\n]*$|"[^"\n]*$|'[^'\n]*$)""").search


def misgiven(side: Snapshot) -> Iterator[Fault]:
    clients = tables(side.policy.tree).clients
    for facts in side.files():
        for command in facts.commands:
            if client := client_of(command, side.policy.tree):
                yield from _repeated(client, [item.word for item in split(command.words)[1] if not item.word.maybe])
                yield from _malformed(client, command)
        source = side.tree.find(facts.path) if facts.commands and not facts.documents else None
        if source and facts.path.endswith(".sh") and _APPENDS_FLAG(source.searchable):
            yield from _repeated_in_strings(source, list(clients.values()))


def _repeated(client: Client, flags: Sequence[Word]) -> Iterator[Fault]:
    """Some clients refuse a repeated flag and others keep the last, so it is never an error."""
    seen: dict[str, Word] = {}
    for word in flags:
        flag = word.text.partition("=")[0]
        first = seen.setdefault(flag, word)
        if first.span != word.span and flag.startswith("--") and "<?" not in flag and flag not in client.repeats:
            message = f"the benchmark client is given `{flag}` twice; keep the one that is meant"
            yield Fault(word.span, flag, {"message": message}, (Related(first.span, "the first"),), cap="warning")


def _malformed(client: Client, command: Command) -> Iterator[Fault]:
    for flag, value in arguments_of(command):
        if flag in client.json_flags and value.known and value.text.lstrip("'\"").startswith("{"):
            try:
                json.loads(value.text)
            except (ValueError, RecursionError) as error:
                cause = getattr(error, "msg", "it nests too deeply")
                message = f"the benchmark client gets `{value.text[:80]}` for `{flag}`, which is not JSON ({cause})"
                yield Fault(value.span, flag, {"message": message}, cap=None if value.certain else "warning")


def _repeated_in_strings(source: Source, clients: Sequence[Client]) -> Iterator[Fault]:
    """A function may build a client's command in a variable, for another file to run."""
    for function in parse(source).body:
        body = function.body.body if type(function) is Function and type(function.body) is Group else ()
        for index, statement in enumerate(body):
            for start in statement.assignments if type(statement) is Simple and not statement.words else ():
                head = " ".join(_texts(start)) if not start.append else ""
                if client := next((client for client in clients if re.search(client.command, head)), None):
                    always, sometimes = _appended(start.name, body[index + 1 :])
                    for extra in sometimes or [[]]:
                        flags = sorted((*_flags(start), *always, *extra), key=lambda word: word.span.start)
                        yield from _repeated(client, flags)


def _appended(name: str, block: Block) -> tuple[list[Word], list[list[Word]]]:
    """The flags that are added to a variable on every path, and those of each addition on some path."""
    always: list[Word] = []
    sometimes: list[list[Word]] = []
    for statement in block:
        found = [node for node in nodes_in(statement) if type(node) is Assignment and node.name == name]
        if not all(node.append for node in found):
            break
        if type(statement) is Simple:
            always += [word for node in found for word in _flags(node)]
        elif type(statement) is If:
            sometimes += map(_flags, found)
    return always, sometimes


def _texts(assignment: Assignment) -> Iterator[str]:
    """The words of a value, with a variable written as an unknown part."""
    for token in assignment.value if isinstance(assignment.value, list) else [assignment.value]:
        if isinstance(token, Word):
            yield token.text
        elif type(token) is Template:
            yield "".join(
                part.value.text if type(part) is Literal else f"<?{part.name if type(part) is Parameter else ''}>"
                for part in token.parts
            )


def _flags(assignment: Assignment) -> list[Word]:
    return [
        Word(found[0], word.span._replace(start=min(word.span.start + found.start(), word.span.end)))
        for word in nodes_in(assignment.value if not isinstance(assignment.value, list) else tuple(assignment.value))
        if isinstance(word, Word)
        for found in re.finditer(r"(?<!\S)--[\w-]+(?=[\s=]|$)", word.text)
    ]
