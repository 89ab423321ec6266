"""`policy check`."""

from __future__ import annotations

import sys
from collections.abc import Sequence, Set
from datetime import datetime

import click

from checker.checks.findings import Report
from checker.cli.output import print_patch
from checker.config.rules import Rule
from checker.core import limits
from checker.core.errors import UsageError
from checker.core.wording import did_you_mean
from checker.linter import fixing
from checker.linter.baseline import without_baseline
from checker.linter.narrowing import narrowed, of_rules, with_fixes_of, without_fixes_in
from checker.linter.run import check_change, check_tree
from checker.linter.selection import selected
from checker.project.accounting import unknown_forms
from checker.project.piped import Piped
from checker.project.snapshot import Snapshot
from checker.project.workspace import Workspace
from checker.repo.patches import patch
from checker.reports import statistics, text
from checker.reports.formats import FORMATS, rendered


@click.command("check")
@click.argument("paths", nargs=-1)
@click.option("--base", metavar="REV", help="Report only what is new since the merge base with REV.")
@click.option("--head", metavar="REV", help="Check this commit in place of the working tree.")
@click.option("--staged", is_flag=True, help="Check the index against HEAD.")
@click.option("--image", help="With `-`: the image or requirement that the command runs in.")
@click.option("--merged", is_flag=True, help="The change is on the main branch, so placeholder links are errors.")
@click.option("--strict", is_flag=True, help="Also fail on warnings and on anything not checked.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes, then check again.")
@click.option("--diff", is_flag=True, help="Print the safe fixes as a patch, and write nothing.")
@click.option(
    "--select", metavar="RULES", multiple=True, help="Report only these rules or families, as `flag,pin/drift`."
)
@click.option("--ignore", metavar="RULES", multiple=True, help="Do not report these rules or families.")
@click.option("--statistics", "counts", is_flag=True, help="Print only the number of findings for each rule.")
@click.option("--all", "unfolded", is_flag=True, help="Print every finding, however long the report is.")
@click.option("--no-baseline", is_flag=True, help="Also report the findings that the baseline holds.")
@click.option("--format", "form", type=click.Choice(FORMATS), default="text")
@click.option(
    "--config-from",
    type=click.Choice(["head", "base"]),
    default="head",
    help="The side whose severities, exclusions and rules apply.",
)
@click.option("--today", type=click.DateTime(["%Y-%m-%d"]), metavar="DATE", help="The date that waivers end by.")
@click.pass_obj
def command(
    workspace: Workspace,
    paths: tuple[str, ...],
    base: str | None,
    head: str | None,
    staged: bool,
    image: str | None,
    merged: bool,
    strict: bool,
    fix: bool,
    diff: bool,
    select: tuple[str, ...],
    ignore: tuple[str, ...],
    counts: bool,
    unfolded: bool,
    no_baseline: bool,
    form: str,
    config_from: str,
    today: datetime | None,
) -> int:
    """Check the repository, or what a change brings to it.

    PATHS narrow what is reported, never what is read. `-` checks a command, script or manifest from standard
    input instead, and needs no repository.
    """
    workspace.today = today.date() if today else None
    compared = staged or base is not None
    if "-" in paths and (len(paths) > 1 or compared or head is not None or fix or diff):
        raise UsageError("`-` checks only standard input, so it goes with no other path, revision or fix")
    if image is not None and "-" not in paths:
        raise UsageError("--image goes with `-`; a file names its image with `# policy: image=NAME`")
    if staged and head is not None:
        raise UsageError("--staged and --head name different things to check; give one")
    if fix and not diff and (staged or head is not None):
        raise UsageError("--fix edits the working tree, so it cannot be used with --staged or --head; try --diff")
    if config_from == "base" and not compared:
        raise UsageError("--config-from base needs --base or --staged")
    if counts and form not in ("text", "json"):
        raise UsageError("--statistics prints text or JSON")

    if "-" in paths:
        report, paths = _check_input(workspace, image, select), ()
    elif compared:
        change = workspace.change(base, head, staged=staged, merged=merged, config_from=config_from)
        report = check_change(change, _to_run(change.head, select))
    else:
        side = workspace.snapshot(head, merged=merged)
        report = check_tree(side, _to_run(side, select))
    wanted = [_known_path(workspace, report, path) for path in paths]
    chosen = {rule.id for rule in selected(report.side.rules, select, ignore)}
    if fix or diff:
        fixes = _safe_fixes(workspace, report, wanted, chosen, in_checkout=head is None)
        if diff:
            print_patch(patch(report.side.tree, fixes.files))
        else:
            click.echo(fixing.write(workspace.root, fixes), err=True)
            report = fixes.report
    report = _with_unread(of_rules(narrowed(report, wanted), chosen), wanted)
    if not (compared or no_baseline):
        report = without_baseline(report)
    if diff:
        return int(report.fails(strict))
    if counts:
        lines = [*statistics.table(report.findings), text.summary(report)]
        click.echo(statistics.as_json(report.findings) if form == "json" else "\n".join(lines))
    elif form == "text":
        click.echo(text.render(report, fold=not (unfolded or select)))
    else:
        show(report, form)
    return int(report.fails(strict))


def _to_run(side: Snapshot, select: Sequence[str]) -> list[Rule]:
    """Rules that are not reported still run, since a fix must not break them and a waiver may name them."""
    asked = selected(side.rules, select)
    return [rule for rule in side.rules.values() if rule.enabled or rule in asked]


def _safe_fixes(
    workspace: Workspace, report: Report, paths: Sequence[str], rules: Set[str], in_checkout: bool
) -> fixing.Fixes:
    left_out = workspace.git.left_out() if workspace.git and in_checkout else set()
    if any(edit.span.path in left_out for finding in narrowed(report, paths).findings for edit in finding.fix):
        click.echo("Fixes that need a file outside the sparse checkout are left out.", err=True)

    def writable(whole: Report) -> Report:
        return with_fixes_of(without_fixes_in(narrowed(whole, paths), left_out), rules)

    return fixing.safe_fixes(writable(report), writable)


def show(report: Report, form: str) -> None:
    click.echo(rendered(report, form).rstrip("\n"))


def _check_input(workspace: Workspace, image: str | None, select: Sequence[str]) -> Report:
    """There is no cookbook to compare with, and no file to mend."""
    data = sys.stdin.buffer.read(limits.FILE_BYTES + 1) if sys.stdin else b""
    if len(data) > limits.FILE_BYTES:
        raise UsageError(f"standard input is over the limit of {limits.FILE_BYTES >> 20} MiB")
    side = Piped(data, image, workspace.today)
    rules = [rule for rule in _to_run(side, select) if rule.kind_name != "matches-reference"]
    return without_fixes_in(check_tree(side, rules), set(side.tree.paths))


def _with_unread(report: Report, named: Sequence[str]) -> Report:
    """A file that was asked for by name does not pass in silence when nothing reads it."""
    listed = {skipped.path for skipped in report.not_checked}
    unread = unknown_forms(report.side, set(named) - listed)
    return report._replace(not_checked=tuple(sorted((*report.not_checked, *unread))))


def _known_path(workspace: Workspace, report: Report, typed: str) -> str:
    path, tree = workspace.relative(typed), report.side.tree
    removed = report.change.removed if report.change else frozenset()
    if path in tree.kinds or path in tree.directories or any(f"{old}/".startswith(f"{path}/") for old in removed):
        return tree.follow(path) or path
    if reached := tree.resolve(path):
        return reached
    raise UsageError(f"{typed} is not among the files checked{did_you_mean(path, tree.kinds)}")
