"""A file or one of its lines: why it is flagged or is not, and which configs it reaches."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from checker.checks.findings import Finding, Report
from checker.config.policy import FOLDER
from checker.core.errors import LimitError, UnreadableError, UsageError
from checker.core.facts import Job, Launch, Word
from checker.core.hiding import hidden_line
from checker.core.source import Source, Span
from checker.core.wording import count, listing
from checker.engines.parsed import parsed
from checker.linter.run import check_tree
from checker.project.snapshot import Scope, Snapshot
from checker.readers.registry import is_readable
from checker.reports.explain import parts
from checker.reports.explain.page import Block, Bullets, Code, Heading, Page, Paragraph, section
from checker.shell.values import pieces_of


def place_page(whole: Snapshot, path: str, line: int | None, compared: Report | None = None) -> Page:
    """`compared` is the report of a change, which tells new findings from old."""
    try:
        source = whole.tree.source(path)
    except (UnreadableError, LimitError) as error:
        raise UsageError(f"cannot read {path}: {error}") from error
    span = _extent(source, line)
    side = _narrowed(whole, span)
    report = check_tree(side, list(side.rules.values()))
    of_change = (
        [finding for finding in (*compared.findings, *compared.waived) if _is_at(finding, span)] if compared else []
    )
    new = {(finding.rule.id, finding.span) for finding in of_change}
    here = [
        finding
        for finding in (*report.findings, *report.waived)
        if _is_at(finding, span) and (finding.rule.id, finding.span) not in new
    ]
    findings, off = (
        [*of_change, *(finding for finding in here if finding.rule.enabled)],
        [finding for finding in here if not finding.rule.enabled],
    )
    jobs = [job for job in side.jobs if _reaches(job, span, line is None)]
    reasons = [] if findings else list(_why_not(side, source, line, span, jobs))
    reasons += (f"`{finding.rule.id}` is off, and would say: {parts.cut(finding.message)}" for finding in off)
    if compared and len(findings) > len(of_change):
        old = listing(f"`{finding.rule.id}`" for finding in findings[len(of_change) :])
        reasons.append(f"Not new in this change, and so not reported for it: {old}")
    skipped = [gap for gap in report.not_checked if gap.path == path]
    live = [finding for finding in findings if not finding.reason]
    verdict = f"has {count(len(live), 'finding')}" if live else "is waived" if findings else "is not flagged"
    place = f"{path}:{line}" if line else path
    blocks: list[Block] = [Heading(f"`{place}` {verdict}", 1)]
    blocks += [
        Code([parts.cut(hidden_line(source, line))] if line else []),
        Bullets([*parts.finding_lines(side, findings), *reasons]),
    ]
    for rule in dict.fromkeys(finding.rule for finding in live) if line else ():
        blocks += [
            Heading(f"Why `{rule.id}`"),
            *(Paragraph(" ".join(text.split())) for text in (rule.file.rationale, rule.file.remedy)),
        ]
    reached = _reached(side, jobs)
    blocks += section(
        f"It reaches {count(len(reached), 'config')}", [f"`{key}`: {text}" for key, text in reached.items()]
    )
    blocks += section("Not checked", parts.skipped_lines(skipped))
    data = {
        "path": path,
        "line": line,
        "flagged": bool(live),
        "findings": parts.finding_data(side, findings),
        "reasons": reasons,
        "configs": list(reached),
        "not_checked": [gap._asdict() for gap in skipped],
    }
    return Page(blocks, data)


def _extent(source: Source, line: int | None) -> Span:
    if line is None:
        return source.span(0, len(source.text) + 1)
    last = len(source.line_starts) - source.text.endswith("\n")
    if not 1 <= line <= last:
        raise UsageError(f"{source.path} has {count(last, 'line')}, so there is no line {line}")
    return source.span(source.line_starts[line - 1], source.line_starts[line - 1] + len(source.line(line)) + 1)


def _narrowed(whole: Snapshot, span: Span) -> Snapshot:
    layout, role = whole.layout, whole.role(span.path)
    if layout is None:
        return whole.around(span.path)
    if role == "changelog":  # its rules read it whole only when nothing is narrowed
        return whole
    keys = layout.keys_using([span.path])
    if role == "master":
        keys = {
            key for key, config in whole.configs.items() if _overlap(config.span._replace(end=config.node.end), span)
        }
    elif not keys and is_readable(whole.tree, span.path) and span.path.startswith(whole.root):
        keys = {key for key in whole.configs if any(span.path in job.files for job in whole.jobs_of(key))}
    return whole.narrowed(Scope(frozenset({span.path, *layout.files_of(keys)}), frozenset(keys)))


def _overlap(span: Span, other: Span) -> bool:
    return span.path == other.path and span.start < other.end and other.start < max(span.end, span.start + 1)


def _is_at(finding: Finding, span: Span) -> bool:
    return any(place.starts_in(span) for place in finding.spans)


def _spans(job: Job) -> Iterator[Span]:
    point = job.point
    yield from (point.config.span, *(node.span for node in point.nodes.values()))
    if job.recipe:
        for node in job.recipe.walk():
            yield from (key.span for key in node.keys.values())
            yield from [node.span] if node.text is not None else ()
    for command in job.commands:
        yield from (command.span, *_pieces((*command.words, command.stdin)))
    for env in {id(command.env): command.env for command in job.commands}.values():
        yield from (span for setting in env.values() for span in (setting.span, *_pieces([setting.value])))
    yield from _pieces(word for launch in job.every_launch for word in launch.argv)


def _pieces(words: Iterable[Word | None]) -> Iterator[Span]:
    return (piece.span for word in words if word for piece in (word, *pieces_of(word)))


def _reaches(job: Job, span: Span, whole_file: bool) -> bool:
    if whole_file:
        return span.path in job.files or span.path == job.point.config.span.path
    return any(_overlap(place, span) for place in _spans(job))


def _reached(side: Snapshot, jobs: Sequence[Job]) -> dict[str, str]:
    points = defaultdict(list)
    for job in jobs:
        points[job.point.config.key].append(job.point)
    which = {key: parts.which_points(some, [job.point for job in side.jobs_of(key)]) for key, some in points.items()}
    return {key: text or f"every point ({len(points[key])})" for key, text in which.items()}


def _why_not(side: Snapshot, source: Source, line: int | None, span: Span, jobs: Sequence[Job]) -> Iterator[str]:
    path, text = source.path, source.line(line).strip() if line else "-"
    if not side.is_checked(path):
        retired = side.layout is not None and side.layout.is_retired(path)
        cause = (
            "the profile says that nothing there runs"
            if retired
            else "it is part of the policy"
            if path.startswith(FOLDER)
            else "the config excludes it"
        )
        yield f"No rule reports on this file: {cause}."
        return
    if not text or text.startswith("#"):
        yield "The line is a comment." if text else "The line is empty."
        return
    if not is_readable(side.tree, path):
        yield "No command or setting is read from a file of this type; at most its pins are compared."
        return
    facts = side.facts(path)
    if facts.broken:
        yield "The file cannot be parsed, so the rest of it was not checked."
    launches = [*(launch for job in jobs for launch in job.every_launch), *facts.launches]
    yield from dict.fromkeys(_standings(side, launches, span)) if line else ()
    users = {job.point.config.key for job in side.jobs if path in job.files}
    if users and not jobs:
        yield (
            f"No point of {listing(f'`{key}`' for key in sorted(users))} has a command or value from this line: "
            "it is a condition, a step towards a value, or on a branch that none takes."
        )
    elif side.layout and not jobs and not side.role(path):
        yield "No config runs this file."
    left_out = [
        f"`{rule.id}`"
        for rule in side.rules.values()
        if rule.enabled and not rule.covers(path) and (rule.paths, rule.exclude) != (rule.file.paths, rule.file.exclude)
    ]
    if left_out:
        yield f"The config keeps {listing(left_out)} from reporting in this file."
    yield "No rule finds fault with it."


def _standings(side: Snapshot, launches: Sequence[Launch], span: Span) -> Iterator[str]:
    for launch in launches:
        uses = parsed(launch, side.policy.tree).options.uses
        here = (use for use in uses if any(_overlap(word.span, span) for word in (use.word, *use.following)))
        names = [use.word.text.partition("=")[0] for use in here]
        names += (name for name, setting in launch.env.items() if _overlap(setting.span, span))
        for name in names:
            if found := parts.standing(side, launch, name):
                yield f"`{name}` {found[1]}."
            elif parts.edition_of(side, launch) is None:
                yield f"`{name}` goes to {parts.release_name(side, launch)}, so little can be said against it."
