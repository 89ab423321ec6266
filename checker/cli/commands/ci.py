"""`policy ci`."""

from __future__ import annotations

import os
from pathlib import Path

import click

from checker.actions.ci.required import check_target
from checker.actions.ci.target import find_target
from checker.checks.findings import Report
from checker.cli.commands.check import show
from checker.cli.output import write_report
from checker.core.wording import count
from checker.project.workspace import Workspace
from checker.reports.explain.change import change_page
from checker.reports.explain.page import render
from checker.reports.formats import rendered

_OUTPUT = click.Path(dir_okay=False, path_type=Path)


@click.command("ci")
@click.option("--base", metavar="REV", help="Compare with this, in place of the base that the CI service gives.")
@click.option("--strict", is_flag=True, help="Also fail on warnings and on anything not checked.")
@click.option("--sarif", type=_OUTPUT, help="Also write the findings to this file, as SARIF.")
@click.option(
    "--summary", type=_OUTPUT, envvar="GITHUB_STEP_SUMMARY", help="Add the explanation to this Markdown file."
)
@click.pass_obj
def command(workspace: Workspace, base: str | None, strict: bool, sarif: Path | None, summary: Path | None) -> int:
    """Check the change that a GitHub Actions, GitLab or Buildkite job is for.

    The change is judged by the policy of its base, so it cannot switch its own check off.
    """
    target = find_target(workspace.need_git("`policy ci`"), base)
    if target.closed:
        click.echo("The pull request is closed, so there is nothing to check.")
        return 0
    report = check_target(workspace, target)
    show(report, "github" if os.environ.get("GITHUB_ACTIONS") else "text")
    if sarif:
        write_report(sarif, rendered(report, "sarif"))
    if summary:
        write_report(summary, _explanation(report, strict), append=True)
    return int(report.fails(strict))


def _explanation(report: Report, strict: bool) -> str:
    if report.change:
        return render(change_page(report, None, strict), "markdown")
    counts = f"{count(report.count('error'), 'error')} and {count(report.count('warning'), 'warning')}"
    return f"There is no base to compare with, so the whole tree was checked. It has {counts}, which the log lists."
