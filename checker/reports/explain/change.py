"""The page that a reviewer reads in place of the diff."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from checker.checks.findings import SEVERITIES, Finding, Report
from checker.checks.pins.moves import moves
from checker.config.policy import CONFIG, Policy
from checker.core.errors import UsageError
from checker.core.wording import WAIVER_MARK, count, listing
from checker.linter.policy_edits import policy_edits
from checker.linter.waivers.read import Waiver, config_waivers, inline_waivers
from checker.project.change import Change
from checker.project.difference.arrivals import Arrivals
from checker.project.difference.compare import differences
from checker.reports.explain import configs
from checker.reports.explain.configs import Account
from checker.reports.explain.edits import diff_lines
from checker.reports.explain.limits import bearing_on, is_unjudged, other_edits
from checker.reports.explain.page import Block, Bullets, Code, Heading, Page, Paragraph, capped, render, section
from checker.reports.explain.parts import cut, finding_data, finding_lines, folded_finding_lines, skipped_lines, where
from checker.reports.explain.topology import table

COMMENT_SIZE = 60_000  # GitHub takes 65,536 characters
_SHORT_PAGE = 100  # lines; a longer page puts several edits on a line
_ONE_LINE = 110
_LONGEST_DETAIL = 24  # lines
_POLICY_EDIT = "policy/changed"


class Room(NamedTuple):
    sections: int
    lines: int  # of one config
    items: int  # of one list
    packed: bool = True


_ROOMS = (
    Room(100, 400, 20, packed=False),
    Room(100, 400, 20),
    Room(100, 80, 20),
    Room(100, 24, 20),
    Room(100, 6, 12),
    Room(40, 4, 8),
    Room(10, 3, 3),
    Room(2, 2, 2),
)


def change_page(report: Report, only: str | None = None, strict: bool = False) -> Page:
    """`report` is that of a change. With `only`, the configs that are shown are narrowed to one."""
    change = report.change
    assert change is not None
    found = [difference for difference in configs.changed_configs(change) if only in (None, difference.key)]
    finder = Arrivals(change)
    arrivals = {difference.key: finder.of(difference) for difference in found}
    accounts = {difference.key: configs.account(change, difference, arrivals[difference.key]) for difference in found}
    findings = [
        finding
        for finding in report.findings
        if finding.rule.id != _POLICY_EDIT and (not only or only in finding.configs)
    ]
    pins, waivers, edits = _pins(change), _waivers(change), [fault.message for fault in policy_edits(change)]
    uncompared = [gap for difference in differences(change) for gap in difference.skipped]
    skipped = [*report.not_checked, *uncompared]
    bearing = [*bearing_on(change, accounts, report.not_checked), *uncompared]
    gone = report.find_fixed()
    unjudged = [finding for finding in gone if is_unjudged(change, finding)]
    fixed = [finding for finding in gone if finding not in unjudged]
    files = [] if only else other_edits(change, found, [delta for difference in found for delta in difference.deltas])
    lists = {
        "Pins moved": [
            f"`{name}`: from `{old}` to `{new}` in {listing(f'`{place}`' for place in at)}"
            for (name, old, new), at in pins.items()
        ],
        "Findings fixed": folded_finding_lines(change.base, fixed),
        "Findings that the new image hides, since its release is not known": folded_finding_lines(
            change.base, unjudged
        ),
        "Waivers added": [
            f"`{waiver.terms.rule}` at `{where(change.head, waiver.span)}`: {cut(waiver.terms.reason)}"
            for waiver in waivers
        ],
        "Waived": finding_lines(change.head, report.waived),
        "Edits to `.policy/`": [cut(edit.removeprefix("this change ")) for edit in edits],
        "Edits to read in the diff": [f"`{edit.path}`: +{edit.added} -{edit.removed}" for edit in files],
        "Not checked": skipped_lines(bearing, change.head.configs),
    }
    data = {
        "verdict": "fail" if report.fails(strict) else "pass",
        "base": change.history.base if change.history else None,
        "head": change.history.head if change.history else None,
        "findings": finding_data(change.head, findings),
        "configs": [
            configs.as_data(change, difference, arrivals[difference.key], accounts[difference.key])
            for difference in found
        ],
        "pins": [{"name": name, "before": old, "after": new, "places": at} for (name, old, new), at in pins.items()],
        "fixed": finding_data(change.base, fixed),
        "unjudged": finding_data(change.base, unjudged),
        "waivers": [
            {"rule": waiver.terms.rule, "reason": waiver.terms.reason, "place": where(change.head, waiver.span)}
            for waiver in waivers
        ],
        "waived": finding_data(change.head, report.waived),
        "policy_edits": edits,
        "other_edits": [edit._asdict() for edit in files],
        "not_checked": [gap._asdict() | {"bears_on_change": gap in bearing} for gap in dict.fromkeys(skipped)],
    }
    for room in _ROOMS:
        blocks = [
            *_verdict(report, accounts, len(files), strict),
            *_findings(change, findings, room),
            *_configs(accounts, room),
        ]
        blocks += (block for title, items in lists.items() for block in section(title, items, room.items))
        text = render(Page(blocks, data), "markdown")
        if len(text.encode(errors="replace")) <= COMMENT_SIZE and (room.packed or text.count("\n") < _SHORT_PAGE):
            break
    return Page(blocks, data)


def _verdict(report: Report, accounts: Mapping[str, Account], unread: int, strict: bool) -> Iterator[Block]:
    fails = report.fails(strict)
    counts = [count(report.count(severity), severity) for severity in SEVERITIES if report.count(severity)]
    title = f"{'Fails' if fails else 'Passes'}: {', '.join(counts) or 'no new findings'}"
    yield Heading(title, 1, "red" if fails else "green")
    statuses = [account.status for account in accounts.values()]
    tally = [f"{statuses.count(status)} {status}" for status in ("changed", "new", "removed") if status in statuses]
    reach = f"Configs: {', '.join(tally)}." if tally else "No difference was found in what any config runs."
    if unread:
        reach += f" Edited files to read in the diff: {unread}."
    old = f" Findings that the base has too, and that are not shown: {len(report.old)}." if report.old else ""
    yield Paragraph(reach + old)


def _findings(change: Change, findings: Sequence[Finding], room: Room) -> Iterator[Block]:
    yield from section("Findings", folded_finding_lines(change.head, findings), room.items)
    details = [finding.detail.splitlines() for finding in findings if finding.detail and finding.severity == "error"]
    if len(details) == 1 and len(details[0]) <= min(room.lines, _LONGEST_DETAIL):
        yield Code([cut(line) for line in details[0]])


def _configs(accounts: Mapping[str, Account], room: Room) -> Iterator[Block]:
    alike = defaultdict(list)
    for key, account in accounts.items():
        if account.status != "removed":
            alike[account].append(f"`{key}`")
    ordered = sorted(alike.items(), key=lambda pair: not pair[0].changelog.startswith(("no entry", "not covered")))
    for account, keys in ordered[: room.sections]:
        yield Heading(listing(keys, max(room.items // 2, 2)) + (" (new)" if account.status == "new" else ""))
        yield table(account.topology[: room.lines])
        yield Code(capped(diff_lines(account.passages, room.packed), room.lines), "diff")
        notes = {"Release": "; ".join(account.release), "Cookbook": account.cookbook, "Changelog": account.changelog}
        said = [f"{name}: {text}" for name, text in notes.items() if text]
        yield Bullets([". ".join(said)] if 0 < sum(map(len, said)) <= _ONE_LINE else said)
    if rest := [key for _, keys in ordered[room.sections :] for key in keys]:
        yield Heading(count(len(rest), "more config"))
        yield Paragraph(f"{listing(rest, room.items * 10)}. `policy explain KEY --base REV` shows each.")
    if removed := [f"`{key}`" for key, account in accounts.items() if account.status == "removed"]:
        yield Heading("Configs removed")
        yield Paragraph(listing(removed, room.items))


def _pins(change: Change) -> dict[tuple[str, str, str], list[str]]:
    places = defaultdict(list)
    for move in moves(change):
        old, new = (pin.value.written for pin in (move.old, move.new))
        places[move.new.label, old, new].append(where(change.head, move.new.span))
    return {move: list(dict.fromkeys(at)) for move, at in places.items()}


def _waivers(change: Change) -> list[Waiver]:
    rules, added = change.head.rules, []
    for path in sorted(change.changed):
        before, after = change.base.tree.find(change.old_path(path)), change.head.tree.find(path)
        if path == CONFIG:
            now = list(config_waivers(change.head.policy.head, rules))
            try:
                was = list(config_waivers(Policy(change.base.tree), rules))
            except UsageError:
                was = []
        elif after and WAIVER_MARK in after.text and not change.head.is_excluded(path) and not path.endswith(".md"):
            was, now = (list(inline_waivers(source, rules)) if source else [] for source in (before, after))
        else:
            continue
        known = [waiver.terms for waiver in was if isinstance(waiver, Waiver)]
        for waiver in now:
            if isinstance(waiver, Waiver) and waiver.terms in known:
                known.remove(waiver.terms)
            elif isinstance(waiver, Waiver):
                added.append(waiver)
    return added
