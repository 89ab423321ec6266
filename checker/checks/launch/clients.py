"""A benchmark client against the servers beside it: the model that it asks for, and the metrics that it reads."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from checker.checks.findings import Fault
from checker.checks.launch.deployments import Deployment, deployments, fault, server_name
from checker.checks.launch.tables import Client, engine_launch, tables
from checker.core.facts import Command, Related, Word
from checker.engines.arguments import split
from checker.engines.parsed import Parsed
from checker.project.snapshot import Snapshot
from checker.repo.tree import Tree


def client_of(command: Command, tree: Tree | None) -> Client | None:
    if len(command.words) < 3:
        return None
    return _client(" ".join([word.text for word in command.words[:4]]), tree)


@cache
def _client(head: str, tree: Tree | None) -> Client | None:
    return next((client for client in tables(tree).clients.values() if re.search(client.command, head)), None)


def arguments_of(command: Command) -> Iterator[tuple[str, Word]]:
    """Each flag that has a value, with the value."""
    for word, values in split(command.words)[1]:
        flag, equals, inline = word.text.partition("=")
        if equals:
            yield flag, word._replace(text=inline)
        elif values:
            yield flag, values[0]._replace(maybe=word.maybe or values[0].maybe)


def mismatches(side: Snapshot) -> Iterator[Fault]:
    for deployment in deployments(side):
        if deployment.servers and not deployment.recipe:
            names = [_names(side, server) for server in deployment.servers]
            if all(names):
                yield from _unserved_models(side, deployment, names)
            yield from _unserved_metrics(side, deployment)


def _unserved_models(side: Snapshot, deployment: Deployment, names: list[tuple[Word, ...]]) -> Iterator[Fault]:
    """`names` has those that each server answers to."""
    tree, server, served = side.policy.tree, deployment.servers[0], {word.text for words in names for word in words}
    for command in deployment.commands:
        if (client := client_of(command, tree)) is None:
            continue
        given = dict(arguments_of(command))
        asked = next((given[flag] for flag in client.model if flag in given), None)
        if not (asked and asked.known and asked.text and _is_aimed_at(side, given, server)):
            continue
        # A word that is not known may be a flag that gives another name.
        if any(word.maybe and not word.known for word in command.words):
            continue
        if asked.text not in served:
            name = names[0][0]
            message = (
                f"the client asks for the model `{asked.text}`, but {server_name(server.launch)} answers only to "
                f"`{name.text}`, so every request fails"
            )
            sure = deployment.job is not None and len(names) == 1 and asked.certain and name.certain
            place = asked.span if asked.span.path == command.span.path else command.span
            related = Related(name.span, "the name that is served")
            yield fault(server.launch, place, f"{asked.text} {name.text}", message, sure and not command.maybe, related)


def _is_aimed_at(side: Snapshot, given: dict[str, Word], server: Parsed) -> bool:
    """Whether nothing says that the client talks to another port or host."""
    port = server.options.get(*engine_launch(server.launch.engine, side.policy.tree).port)
    for flag in tables(side.policy.tree).addresses:
        if (word := given.get(flag)) and word.known:
            host, number = re.findall(r"^(?:\w+://)?(.*?):?(\d*)(?:/.*)?$", word.text, re.DOTALL)[0]
            is_local = host in ("", "localhost") or word.text.split("//")[-1].startswith(("0.0.0.0", "127."))
            if not is_local or (port and number and ":" + number in ":" + word.text and port.value != number):
                return False
    return True


def _names(side: Snapshot, server: Parsed) -> tuple[Word, ...]:
    """All the names that a server answers to. Nothing if it answers to any, or they are not known."""
    data, options = engine_launch(server.launch.engine, side.policy.tree), server.options
    if not data.checks_model or not options.lacks(*data.more_models):
        return ()
    alias = options.get(*server.engine.served_name)
    names = alias.uses[-1].values if alias else (server.served,) if server.served else ()
    return names if all(word.known and not word.maybe for word in names) else ()


def _unserved_metrics(side: Snapshot, deployment: Deployment) -> Iterator[Fault]:
    """The metrics may be those of a router, so this is never certain."""
    readers = tables(side.policy.tree).metric_readers

    @cache
    def first_reader(path: str) -> Command | None:
        own = (command for command in deployment.commands if command.span.path == path)
        return next((command for command in own if _reads_metrics(command, readers)), None)

    for server in deployment.servers:
        switches, launch = engine_launch(server.launch.engine, side.policy.tree).metrics, server.launch
        if not (switches and server.options.lacks(*switches)):
            continue
        if command := first_reader(launch.span.path):
            message = (
                f"`{command.program}` reads the metrics of {server_name(launch)}, which has none without "
                f"`{switches[0]}`"
            )
            place = command.span._replace(end=command.span.start + 1)
            yield fault(launch, launch.span, switches[0], message, False, Related(place, "they are read here"))


def _reads_metrics(command: Command, readers: tuple[str, ...]) -> bool:
    text = " ".join([word.text for word in command.words])
    return any(re.search(reader, text) for reader in readers)
