"""The jobs of a row that runs a script."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from checker.core.errors import LimitError
from checker.core.facts import Job, Point, ReadFault, Related, Skipped, Word
from checker.core.source import Source, Span
from checker.engines.launchers import launchers
from checker.profiles.binding import bound, locate
from checker.profiles.dispatch import given_by, with_inputs
from checker.profiles.layout import Layout
from checker.profiles.routes import Call
from checker.profiles.runner_faults import is_certain
from checker.profiles.targets import Target
from checker.readers.script import launches_in
from checker.shell import limits
from checker.shell.evaluate.evaluator import evaluate
from checker.shell.evaluate.machine import Context, Trace
from checker.shell.syntax.parser import parse


def script_jobs(layout: Layout, target: Target, points: Sequence[Point], source: Source) -> Iterator[Job]:
    blank = Job(target.row.point, source.path, files=_brought(layout, target.brings) | {source.path}, complete=False)
    way = layout.dispatcher.chosen(target)
    call, dropped = way.call if way else None, None
    refused = _past_limit(layout)
    for point in points:
        job = blank._replace(point=point, inputs=target.variables.at(point))
        try:
            if not (source in refused or parse(source).broken):
                dropped = tuple(_dropped_inputs(layout, target, job)) if dropped is None else dropped
                job = _evaluated(layout, target, job._replace(faults=dropped), source, call)
        except LimitError as error:
            refused[source] = ReadFault("limit", Span(source.path), "file", str(error))
        yield job._replace(faults=(refused[source],)) if source in refused else job


@cache
def _past_limit(layout: Layout) -> dict[Source, ReadFault]:
    """The scripts that have gone past a limit for some point. They are not tried again for each of the others."""
    return {}


@cache
def _brought(layout: Layout, starts: tuple[str, ...]) -> frozenset[str]:
    paths = [path for path in layout.tree.paths if path.startswith(starts)] if starts else []
    return frozenset(path for path in paths if not path.endswith(".md") and not layout.is_retired(path))


def _context(layout: Layout, target: Target, inputs: Mapping[str, Word], call: Call | None) -> Context:
    """What a script starts with, when a runner calls it for a point that has these inputs."""
    known, is_from_host = launchers(layout.tree), layout.dispatcher.is_from_host
    reach = 0 if target.brings else limits.REACH
    context = Context(layout.tree, inputs, is_from_host, layout.root, known.needles, known.is_launch, reach=reach)
    if call is None:
        return context
    passed = call.passed or frozenset()  # a name that is passed on may be set by something that the profile leaves out
    return context._replace(
        host=lambda name: name in passed or is_from_host(name),
        inputs=given_by(call, inputs, is_from_host),
        arguments=tuple(with_inputs(word, inputs) for word in call.arguments),
        withheld=frozenset(name for name, word in inputs.items() if word.text and call.withholds(name)),
    )


def _trace(layout: Layout, source: Source, context: Context, call: Call | None) -> Trace:
    return evaluate(source, context, memory=layout.memory(source.path, (context.withheld, call and call.passed)))


def _serves(trace: Trace, context: Context) -> bool:
    return any(map(context.is_launch or bool, trace.commands))


def _fails(trace: Trace, whole: Trace, context: Context) -> bool:
    """Whether a run stops short of where the `whole` one gets, which has every variable."""
    return not _serves(trace, context) and (_serves(whole, context) or bool(trace.refusal and not whole.refusal))


def _dropped_inputs(layout: Layout, target: Target, job: Job) -> Iterator[ReadFault]:
    """Reports each runner that keeps a variable from a script which exits for the want of it."""
    ways, config = layout.dispatcher.ways(target), job.point.config
    for way in ways:
        call, source = way.call, layout.tree.find(way.call.path) if way.call else None
        if call is None or source is None or (call.passed is None and not call.removed) or parse(source).broken:
            continue
        context = _context(layout, target, job.inputs, call)
        trace = _trace(layout, source, context, call)
        if _serves(trace, context):
            continue
        whole = _trace(layout, source, context._replace(withheld=frozenset()), call)
        names_read = sorted(context.withheld & trace.reads) if _fails(trace, whole, context) else []
        alone = {name: evaluate(source, context._replace(withheld=frozenset({name}))) for name in names_read}
        if required := [name for name, probe in alone.items() if _fails(probe, whole, context)]:
            names, them = " and ".join(f"`{name}`" for name in required), "them" if required[1:] else "it"
            message = f"{way.pool.path} does not pass {names} on to {source.path}, which exits without {them}"
            exits = [Related(trace.refusal, "it exits here")] if trace.refusal else []
            related = (Related(config.span, "the config"), *exits)
            subject = f"{source.path} {' '.join(required)}"
            yield ReadFault("dropped-input", call.span, subject, message, related, is_certain(way, ways))


def _is_guess(layout: Layout, target: Target, call: Call | None) -> bool:
    """Whether it is only assumed that the row runs its script, though it has runners that could say otherwise."""
    if call is None:
        return any(way.pool.script and not way.fails for way in layout.dispatcher.ways(target))
    return not call.certain and call.path != (locate(layout, target.main) if target.main else None)


def _evaluated(layout: Layout, target: Target, job: Job, source: Source, call: Call | None) -> Job:
    path, point, context = source.path, job.point, _context(layout, target, job.inputs, call)
    trace = _trace(layout, source, context, call)
    if job.faults and context.withheld and not _serves(trace, context):  # that is reported, so the rest is judged
        context = context._replace(withheld=frozenset())
        trace = _trace(layout, source, context, call)
    launches = tuple(bound(layout, launch, point, path) for launch in launches_in(trace, source, layout.tree))
    if _is_guess(layout, target, call):
        launches = tuple(launch._replace(assumed=True) for launch in launches)
    if trace.refusal and not launches:
        message = f"{path} exits with an error for this row of `{point.config.key}`, before it starts a server"
        related = (Related(trace.refusal, "it exits here"),)
        trace.faults.append(ReadFault("refused", point.row.span, f"{point.config.key} {path}", message, related))
    elif not launches:
        unseen = target.brings or not trace.complete
        why = "starts its servers in a way that cannot be followed" if unseen else "starts no known engine"
        trace.skipped.append(Skipped(path, f"for `{point.config.key}` it {why}"))
    inputs = context.inputs
    if context.withheld:
        inputs = {name: word for name, word in inputs.items() if name not in context.withheld}
    return job._replace(
        inputs=inputs,
        launches=launches,
        commands=tuple(trace.commands),
        files=job.files | trace.files,
        reads=frozenset(name for name in (*trace.reads, *trace.read_unseen) if name in inputs),
        complete=trace.complete and not target.brings,
        faults=(*job.faults, *trace.faults),
        skipped=tuple(trace.skipped),
    )
