"""`policy pins`, `policy pins declare` and `policy pins set`."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import Any

import click

from checker.actions.pins.declare import places_of, with_places
from checker.actions.pins.left import left_alone
from checker.actions.pins.rewrite import checksum_edits, copies_to_move, edits_for, typed_value
from checker.checks.pins.copies import Copies, all_copies, group_named
from checker.checks.pins.index import index_of
from checker.checks.pins.pin import Pin
from checker.config.policy import CONFIG
from checker.core.errors import UsageError
from checker.core.wording import count
from checker.project.snapshot import Snapshot
from checker.project.workspace import Workspace
from checker.repo.writing import edited, write_all
from checker.reports.escape import plain


@click.group("pins", invoke_without_command=True)
@click.option("--all", "everything", is_flag=True, help="Also list the pins that are written only once.")
@click.option("--head", metavar="REV", help="Read this commit in place of the working tree.")
@click.option("--format", "form", type=click.Choice(["text", "json"]), default=None)
@click.pass_context
def command(context: click.Context, everything: bool, head: str | None, form: str | None) -> None:
    """List each pin that is written in several places."""
    if context.invoked_subcommand:
        if everything or head is not None or form:
            raise UsageError(f"--all, --head and --format do not apply to `policy pins {context.invoked_subcommand}`")
        return
    side = context.obj.snapshot(head)
    groups = [group for group in all_copies(side) if everything or group.declared or _is_repeated(group, side)]
    if form == "json":
        click.echo(json.dumps({"version": 1, "pins": [_as_json(group, side) for group in groups]}, indent=2))
    else:
        blocks = ("\n".join(map(plain, _lines(group, side))) for group in groups)
        click.echo("\n\n".join(blocks) or ("No pins." if everything else "No pin is written in more than one place."))


@command.command("declare")
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option("--source", metavar="FILE", help="The file whose value the others must have. It takes one NAME.")
@click.pass_obj
def declare(workspace: Workspace, names: tuple[str, ...], source: str | None) -> None:
    """Record groups in the config, so that their copies must always agree.

    With no NAME it records every pin that is in several files and whose copies agree now.
    """
    if source is not None and len(names) != 1:
        raise UsageError("--source is about one group, so give exactly one NAME")
    side = workspace.snapshot()
    groups = all_copies(side)
    chosen = [group_named(name, groups, side) for name in names] or [
        group for group in groups if not group.declared and len({pin.path for pin in group.pins}) > 1
    ]
    added, notes = {}, []
    for group in chosen:
        if source is not None:
            group = _with_source(group, workspace.relative(source))
        if not names and not group.agrees:
            notes.append(f"{group.name}: left out, since its copies differ; name it to declare it all the same")
        elif pins := group.others if group.declared else group.pins:
            allowed = {pin.span for pin in (*group.pins, *group.others)}
            places = added[group.name] = places_of(group.name, pins, index_of(side), allowed)
            notes.append(f"{group.name}: {count(len(places), 'place')} declared; the source is {group.pins[0].path}")
    if added:
        write_all(workspace.root, {CONFIG: with_places(side.policy.config_source, added)})
    click.echo("\n".join(map(plain, (*notes, f"Wrote {CONFIG}" if added else "Nothing new to declare."))))


@command.command("set")
@click.argument("name")
@click.argument("value")
@click.option("--from", "old", metavar="VALUE", help="Change only the copies that have this value now.")
@click.option("--checksum", "checksums", metavar="SUM", multiple=True, help="The checksum of the new download.")
@click.option("--dry-run", is_flag=True, help="Say what would change, and write nothing.")
@click.pass_obj
def set_(
    workspace: Workspace, name: str, value: str, old: str | None, checksums: tuple[str, ...], dry_run: bool
) -> None:
    """Give a new value to the copies of a pin that agree with its source, and name the rest."""
    new, side = typed_value(value), workspace.snapshot()
    before, index = None if old is None else typed_value(old), index_of(side)
    group = group_named(name, all_copies(side), side, before or new)
    changes = edits_for(group._replace(pins=tuple(copies_to_move(group, before))), new, side)
    moved = [pin for pin, _ in changes]
    edits = [edit for _, edit in changes] + checksum_edits(moved, checksums, index)
    files = edited(side.tree, edits)
    if not dry_run:
        write_all(workspace.root, files)
    lines = [(span, f"{side.tree.source(span.path).text[span.start : span.end]} -> {text}") for span, text in edits]
    for span, line in (*lines, *left_alone(group, moved, new, index)):
        click.echo(plain(f"{span.path}:{side.place(span).line}: {line}"))
    done = f"{'Would change' if dry_run else 'Changed'} {count(len(edits), 'place')} in {count(len(files), 'file')}."
    click.echo(done if edits else plain(f"{group.name} is {value} already."))


def _is_repeated(group: Copies, side: Snapshot) -> bool:
    return len({_where(pin, side) for pin in group.pins}) > 1


def _with_source(group: Copies, path: str) -> Copies:
    if group.declared:
        raise UsageError(f"`{group.name}` is declared already; its source is the first place in {CONFIG}")
    if not any(pin.path == path for pin in group.pins):
        raise UsageError(f"{path} does not pin `{group.name}`; `policy pins` lists the files that do")
    return group._replace(pins=tuple(sorted(group.pins, key=lambda pin: pin.path != path)))


def _where(pin: Pin, side: Snapshot) -> str:
    return f"{pin.path}:{side.place(pin.span).line}"


def _lines(group: Copies, side: Snapshot) -> Iterator[str]:
    declared, differing = ", declared" if group.declared else "", "" if group.agrees else ", they differ"
    yield f"{group.name}: {count(len(group.pins), 'place')}{declared}{differing}"
    rows = [(pin, "(differs)" if group.differs(pin) else "") for pin in group.pins]
    rows += [(pin, "(not declared)") for pin in group.others]
    table = [(_where(pin, side), pin.key, pin.value.written, note) for pin, note in rows]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()
    yield from (f"  {gone.place}: {gone.why}" for gone in group.missing)


def _as_json(group: Copies, side: Snapshot) -> dict[str, Any]:
    def place(pin: Pin) -> dict[str, Any]:
        at = side.place(pin.span)
        return {"path": at.path, "line": at.line, "column": at.column, "key": pin.key, "value": pin.value.written}

    return {
        "name": group.name,
        "declared": group.declared,
        "agrees": group.agrees,
        "places": [place(pin) for pin in group.pins],
        "undeclared": [place(pin) for pin in group.others],
        "missing": [{"path": gone.place, "reason": gone.why} for gone in group.missing],
    }
