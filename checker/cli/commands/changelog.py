"""`policy changelog`."""

from __future__ import annotations

import click

from checker.checks.changelog import append, missing
from checker.checks.changelog.log import log_of, matching
from checker.core.errors import UsageError
from checker.core.hiding import hide
from checker.core.wording import did_you_mean, listing
from checker.project.difference.compare import differences
from checker.project.difference.wording import description
from checker.project.missing_content import require_content
from checker.project.workspace import Workspace
from checker.repo.branches import branch_start
from checker.repo.writing import write_all
from checker.reports.escape import plain


@click.group("changelog")
def command() -> None:
    """Write the changelog."""


@command.command("add")
@click.argument("keys", nargs=-1)
@click.option("--base", metavar="REV", help="Describe what differs from REV. By default, from the main branch.")
@click.option("--message", "-m", "lines", metavar="TEXT", multiple=True, help="A line of your own description.")
@click.option("--pr", "request", metavar="NUMBER|LINK", help="The pull request. By default the link is a placeholder.")
@click.option("--dry-run", is_flag=True, help="Print the entry, and write nothing.")
@click.pass_obj
def add(
    workspace: Workspace,
    keys: tuple[str, ...],
    base: str | None,
    lines: tuple[str, ...],
    request: str | None,
    dry_run: bool,
) -> None:
    """Append an entry for the configs that run differently and have none, or for KEYS."""
    git = workspace.need_git("`policy changelog add`")
    change = workspace.change(branch_start(git) if base is None else base)
    side, log = change.head, log_of(change.head)
    if not append.is_writable(side, log):
        named = log.path(side)
        raise UsageError(
            f"{named} is not a YAML log that an entry can be added to"
            if named
            else "this repository has no changelog that its profile or config names"
        )
    if not all(line.strip() for line in lines):
        raise UsageError("--message is empty")
    for key in keys:
        if not matching(key, side.configs):
            raise UsageError(f"`{key}` is not a config{did_you_mean(key, side.configs)}")
    wanted = {name for key in keys for name in matching(key, side.configs)}
    compared = differences(change)
    require_content(change)
    if keys:
        found = [difference for difference in compared if difference.key in wanted and difference.needs_entry]
    else:
        found = [difference for difference, _ in missing.uncovered(change, log)]
    for skipped in dict.fromkeys(skipped for difference in compared for skipped in difference.skipped):
        click.echo(plain(f"not compared: {skipped.path}: {skipped.reason}"), err=True)
    if not (keys or found):
        click.echo("No config that runs differently lacks an entry, so none was added.")
        return
    unchanged = sorted(wanted - {difference.key for difference in found})
    reruns = [f"Rerun {listing(unchanged)} unchanged"] if unchanged else []
    said = [hide(line, side.tree.sources.read) for line in lines or [*description(found), *reruns]]
    scenarios = [] if unchanged else missing.narrowest_scenarios(change, found)
    names = list(dict.fromkeys(keys)) or [difference.key for difference in found]
    text, files = append.with_entry(side, log, append.Draft(names, said, scenarios), request)
    if not dry_run:
        write_all(workspace.root, files)
        click.echo(plain(f"Added to {min(files)}:"), err=True)
    click.echo("\n".join(map(plain, text.splitlines())))
