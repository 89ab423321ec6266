"""One config: what its points launch, and where each value comes from."""

from __future__ import annotations

import posixpath
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from checker.checks.cookbook.verdict import verdict_for
from checker.core.facts import Launch, Point
from checker.core.secrets import redact_value
from checker.core.source import Span
from checker.core.wording import count
from checker.engines.parsed import parsed
from checker.linter.run import check_tree
from checker.project.difference.wording import concurrencies
from checker.project.snapshot import Scope, Snapshot
from checker.reports.explain import parts
from checker.reports.explain.page import Block, Bullets, Code, Heading, Page, Paragraph, aligned, capped, section
from checker.reports.launch_list import as_json, point_label, quoted
from checker.shell.values import pieces_of

_MOST_COMMANDS = 6
_MOST_REFERENCES = 2


class Line(NamedTuple):
    """A variable, the entry or a flag of one launch."""

    name: str
    value: str
    origin: Span


def config_page(whole: Snapshot, key: str) -> Page:
    assert whole.layout is not None
    config, jobs = whole.configs[key], whole.jobs_of(key)
    side = whole.narrowed(Scope(frozenset({config.span.path, *whole.layout.files_of([key])}), frozenset({key})))
    report = check_tree(side)

    def concerns(configs: Sequence[str], span: Span) -> bool:
        if configs:
            return key in configs
        if span.path == config.span.path:
            return config.span.start <= span.start < config.node.end
        return any(span.path in job.files for job in jobs)

    findings = [finding for finding in (*report.findings, *report.waived) if concerns(finding.configs, finding.span)]
    launches = [launch for job in jobs for launch in job.every_launch]
    about = [f"{count(len(jobs), 'point')}, defined at `{parts.where(side, config.span)}`"]
    if config.image:
        release = f" ({parts.release_name(side, launches[0])})" if launches else ""
        about.append(f"image `{config.image.text}`{release}")
    blocks: list[Block] = [
        Heading(f"`{key}`", 1),
        Bullets(about),
        *section("Points", _rows([job.point for job in jobs])),
    ]
    commands = defaultdict(list)
    for launch in launches:
        commands[launch.path, launch.role, launch.entry, launch.unmeasured].append(launch)
    for (path, role, _, unmeasured), group in list(commands.items())[:_MOST_COMMANDS]:
        title = f"`{path}`" if role == "agg" else f"`{path}`, {role}"
        if unmeasured:
            title += f", `{unmeasured}` (not measured)"
        blocks += [Heading(title), Code(_folded(side, group), "bash")]
        blocks += _cookbook(side, group)
    if len(commands) > _MOST_COMMANDS:
        blocks.append(Paragraph(f"`policy launches {key}` prints these and {len(commands) - _MOST_COMMANDS} more."))
    unlaunched = dict.fromkeys(f"`{job.path}`" for job in jobs if job.path and not job.launches)
    blocks += section("Also runs, with no launch that can be worked out", list(unlaunched))
    blocks += section("Findings", parts.finding_lines(side, findings)) or [Heading("Findings"), Paragraph("None.")]
    blocks += section("Not checked", parts.skipped_lines(report.not_checked))
    data = {
        "config": key,
        "path": config.span.path,
        "line": side.place(config.span).line,
        "launches": [_as_data(side, launch) for launch in launches],
        "findings": parts.finding_data(side, findings),
        "not_checked": [skipped._asdict() for skipped in report.not_checked],
    }
    return Page(blocks, data)


def _rows(points: Sequence[Point]) -> list[str]:
    rows = defaultdict(list)
    for point in points:
        rows[" ".join(word for word in point_label(point).split(" ") if not word.startswith("conc="))].append(point)
    return [f"`{label}` at {concurrencies(members)}" for label, members in rows.items()]


def _lines(side: Snapshot, launch: Launch) -> Iterator[Line]:
    for name, setting in launch.env.items():
        yield Line(f"{name}=", redact_value(name, quoted(setting.value)), _origin(setting.value.span, setting.span))
    leading, items = parsed(launch, side.policy.tree).options.dialect.split(launch.argv)
    yield Line(
        f"{launch.entry} ",
        " ".join(map(quoted, leading)),
        _origin(leading[0].span, launch.span) if leading else launch.span,
    )
    for word, values in items:
        name, equals, inline = word.text.partition("=")
        texts = [quoted(value) for value in values]
        text = redact_value(name, " ".join([inline, *texts] if equals else texts))
        yield Line(f"  {name} ", text, _origin((values[0] if values else pieces_of(word)[-1]).span, word.span))


def _origin(value: Span, name: Span) -> Span:
    return value if value.end else name


def _folded(side: Snapshot, launches: Sequence[Launch]) -> list[str]:
    """One command for all of the points, with the values that a flag takes among them."""
    found: dict[str, list[tuple[Line, Point]]] = defaultdict(list)
    for launch in launches:
        for line in {line.name: line for line in _lines(side, launch)}.values():
            found[line.name] += [(line, launch.point)] if launch.point else []
    points, rows = [launch.point for launch in launches if launch.point], []
    for name, members in sorted(found.items(), key=lambda pair: (pair[0][-1] != "=", pair[0][0] == " ")):
        values = list(dict.fromkeys(line.value for line, _ in members))
        shown = (
            " | ".join(values)
            if len(values) <= 4 and sum(map(len, values)) < 80
            else " ... ".join(values[:: max(len(values) - 1, 1)])
        )
        only = parts.which_points([point for _, point in members], points)
        notes = [
            _places(side, [line.origin for line, _ in members]),
            _decided_by(members) if len(values) > 1 else "",
            only and f"only {only}",
        ]
        rows.append((parts.cut(name + shown, 200).rstrip(), f"# {', '.join(filter(None, notes))}"))
    return aligned(rows)


def _places(side: Snapshot, spans: Sequence[Span]) -> str:
    lines = defaultdict(list)
    for span in dict.fromkeys(spans):
        lines[posixpath.basename(span.path)].append(side.place(span).line)
    numbers = {name: [str(number) for number in sorted(set(found))] for name, found in lines.items()}
    return " ".join(f"{name}:{','.join(found[:3])}{',...' if found[3:] else ''}" for name, found in numbers.items())


def _decided_by(members: Sequence[tuple[Line, Point]]) -> str:
    """The field with the fewest values that settles the value, if one does."""
    rows = [(parts.fields_of(point), line.value) for line, point in members]
    sizes = {name: len({fields.get(name) for fields, _ in rows}) for name in rows[0][0]}
    for name in sorted(sizes, key=lambda name: sizes[name]):
        if len({(fields.get(name), value) for fields, value in rows}) == sizes[name]:
            return f"by {name}"
    return "by point"


def _cookbook(side: Snapshot, launches: Sequence[Launch]) -> Iterator[Block]:
    if line := parts.cookbook_line(side, launches):
        yield Bullets([f"Cookbook: {line}"])
    cited = defaultdict(list)
    for launch in launches:
        if (reference := verdict_for(side, launch).reference) and launch.point:
            cited[reference].append(launch.point)
    points = [launch.point for launch in launches if launch.point]
    for reference, members in list(cited.items())[:_MOST_REFERENCES]:
        only = parts.which_points(members, points)
        yield Paragraph(f"The cookbook's command{f' for {only}' if only else ''}, from `{reference.page}`:")
        yield Code(capped(reference.command.replace(" --", "\n  --").split("\n"), 40), "bash")


def _as_data(side: Snapshot, launch: Launch) -> dict[str, Any]:
    data = as_json(side, launch)
    reference = verdict_for(side, launch).reference
    return data | {
        "origins": {line.name.strip(" ="): parts.where(side, line.origin) for line in _lines(side, launch)},
        "cookbook": data["cookbook"] | {"command": reference.command if reference else None},
    }
