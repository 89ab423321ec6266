"""`policy test`."""

from __future__ import annotations

import click

from checker.cli.commands.rules import selected
from checker.core.wording import count
from checker.linter.examples import failures, support_files
from checker.project.workspace import Workspace
from checker.reports.escape import plain


@click.command("test")
@click.argument("names", nargs=-1, metavar="[RULE]...")
@click.option("--own", is_flag=True, help="Only the rules in .policy/rules/.")
@click.pass_obj
def command(workspace: Workspace, names: tuple[str, ...], own: bool) -> int:
    """Run each rule on its failing and passing examples.

    RULE is an id, a family, or a pattern with `*`.
    """
    side = workspace.snapshot()
    mine, support = side.policy.own_rules, support_files(side.tree)
    rules = [rule for rule in selected(side.rules, names) if rule.id in mine or not own]
    failed = 0
    for rule in rules:
        found = list(failures(rule, support if rule.id in mine else {}))
        failed += bool(found)
        for span, message in found:
            click.echo(plain(f"{span.path}:{rule.source.position(span.start)[0]}: {rule.id}: {message}"))
    examples = sum(len(rule.examples.failing + rule.examples.passing) for rule in rules)
    click.echo(f"{count(len(rules), 'rule')}, {count(examples, 'example')}, {failed} failed")
    return int(failed > 0)
