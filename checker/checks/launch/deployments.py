"""The servers that run together, with what is known around them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import islice

from checker.checks.findings import Fault
from checker.checks.launch.tables import EngineLaunch, engine_launch
from checker.core.facts import Command, FileFacts, Job, Launch, Related
from checker.core.nodes import Node
from checker.core.source import Span
from checker.core.structs import Struct
from checker.engines.options import Option
from checker.engines.parsed import Parsed, parsed
from checker.project.snapshot import Snapshot
from checker.readers.recipes.command_lines import launches_of
from checker.readers.recipes.facts import holds_recipe
from checker.readers.recipes.variants import selected


class Deployment(Struct, eq=False, order=False, dict=True):
    """The servers of one benchmark point, of one variant of a recipe, or of any other file."""

    servers: tuple[Parsed, ...]
    commands: Sequence[Command]
    recipe: Node | None = None
    job: Job | None = None

    @cached_property
    def commands_at(self) -> dict[Span, list[Command]]:
        found: dict[Span, list[Command]] = {}
        for command in self.commands:
            found.setdefault(command.span, []).append(command)
        return found


@cache
def deployments(side: Snapshot) -> list[Deployment]:
    # The points of a row often share their launches' words, and then one stands for all.
    jobs = {
        (job.point.config.key, job.point.row, *(id(launch.argv) for launch in job.launches)): job for job in side.jobs
    }
    found = [Deployment(_servers(side, job.launches), job.commands, job.recipe, job) for job in jobs.values()]
    return found + [deployment for facts in side.files() if facts.launches for deployment in _of_file(side, facts)]


def _of_file(side: Snapshot, facts: FileFacts) -> Iterator[Deployment]:
    source, servers = side.tree.source(facts.path), _servers(side, facts.launches)
    if holds_recipe(source):
        remaining = iter(servers)
        for variant in selected(source, "", ()):
            yield Deployment(tuple(islice(remaining, len(launches_of(variant)))), facts.commands, variant.node)
    else:
        yield Deployment(servers, facts.commands)


def _servers(side: Snapshot, launches: Sequence[Launch]) -> tuple[Parsed, ...]:
    return tuple(parsed(launch, side.policy.tree) for launch in launches)


@cache
def servers(side: Snapshot) -> list[tuple[Deployment, Parsed, EngineLaunch]]:
    """Each server, with its deployment and its engine's data."""
    return [
        (deployment, server, engine_launch(server.launch.engine, side.policy.tree))
        for deployment in deployments(side)
        for server in deployment.servers
    ]


def is_known(option: Option) -> bool:
    """Whether its value is the same on every branch. It may still rest on a variable's default."""
    return all(word.known and not word.maybe for use in option.uses for word in (use.word, *use.values))


def as_written(option: Option) -> str:
    use = option.uses[-1]
    flag = ".".join(filter(None, (use.match.written, use.match.key)))
    return f"`{' '.join((flag, *(word.text for word in use.values)))}`"


def server_name(launch: Launch) -> str:
    return "the server" if launch.role == "agg" else f"the {launch.role} server"


def fault(launch: Launch, span: Span, subject: str, message: str, certain: bool, *related: Related) -> Fault:
    """A fault of a launch that may not run at all is never certain."""
    certain = certain and not (launch.maybe or launch.assumed)
    return Fault(span, subject, {"message": message}, related, launch, None if certain else "warning")
