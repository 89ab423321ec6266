"""The checks behind the `agreement` kind."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise, product

from checker.checks.agreement.recipe_claims import recipe_disagreements
from checker.checks.findings import Fault
from checker.config.profile import Points
from checker.config.settings import Severity
from checker.core.facts import Command, Job, Related, Skipped, Word
from checker.engines.parsed import parsed
from checker.engines.topology import measures
from checker.profiles.claims import SPECULATES, ClaimFault, claim_of, disagreements, is_on, stated_at
from checker.project.snapshot import Snapshot
from checker.repo.tree import Tree
from checker.shell.syntax.parser import parse

_CHECKPOINT = re.compile(r"[A-Za-z0-9][\w.-]*+/[\w.-]++").fullmatch


@cache
def _disagreements(side: Snapshot) -> list[tuple[Job, ClaimFault]]:
    if side.layout is None:
        return []
    names, tree, found = side.layout.profile.points, side.policy.tree, []
    for job in side.jobs:
        # With several servers in one role, the row describes none of them alone.
        if len({launch.role for launch in job.launches}) == len(job.launches):
            own = (*disagreements(names, job.point, job.launches, job.recipe, tree), *_model(names, job, tree))
            found += [(job, fault) for fault in (*own, *recipe_disagreements(names, job, tree))]
    return found


def _speculates(side: Snapshot, job: Job) -> bool:
    found = (measures(launch, side.policy.tree).get(SPECULATES) for launch in job.launches)
    return any(measure and measure.value for measure in found)


def _model(names: Points, job: Job, tree: Tree) -> Iterator[ClaimFault]:
    """Reports a launch of another hub checkpoint. A path or an alias is let pass, as it may be the same weights."""
    claimed = job.point.fields.get(names.model)
    served: list[Word] = []
    for server in (parsed(launch, tree) for launch in job.launches):
        alias = server.options.get(*server.engine.served_name)
        served += filter(None, (server.served, *(alias.uses[-1].values if alias else ())))
    if repository := stated_at(job.recipe, names.recipe.model):
        served.append(repository.word)
    checkpoints = [word for word in served if word.certain and _CHECKPOINT(word.text)]
    if (
        isinstance(claimed, str)
        and _CHECKPOINT(claimed)
        and all(word.text.lower() != claimed.lower() for word in checkpoints)
    ):
        for word in checkpoints[:1]:
            yield ClaimFault(
                "model", *claim_of(job.point, "", names.model), f"`{word.text}`", word.span, sure=bool(job.recipe)
            )


def _replaced_by_runner(side: Snapshot, job: Job, fault: ClaimFault) -> str | None:
    """The recipe's key that the fault is about, if what is written there may not be what runs."""
    if job.recipe is None or side.layout is None:
        return None
    targets = (target for target in side.layout.targets(job.point.config.key) if target.row.point.row is job.point.row)
    replaced = {key for target in targets for key in side.layout.dispatcher.replaced_keys(target)}
    for node in job.recipe.walk():
        for key in replaced & node.entries.keys():
            value = node.entries[key]
            if not value.entries and any(map(fault.place.starts_in, (node.keys[key].span, value.span))):
                return key
    return None


def _is_unread(side: Snapshot, job: Job, variable: str) -> bool:
    source = side.tree.find(job.path or "")
    return job.complete and source is not None and variable not in job.reads | parse(source).expanded


def mismatches(
    side: Snapshot, wanted: Sequence[str], mild: Sequence[str], mild_in_scripts: Sequence[str]
) -> Iterator[Fault | Skipped]:
    speculating = {
        job.point.config.key for job, fault in _disagreements(side) if fault.measure == SPECULATES and not fault.given
    }
    speculating = {key for key in speculating if any(_speculates(side, job) for job in side.jobs_of(key))}
    for job, fault in _disagreements(side):
        key = job.point.config.key
        if fault.measure not in wanted or (job.recipe is None and not fault.given and fault.measure != SPECULATES):
            continue  # a script that leaves a size to the engine is for `inputs` to judge
        if fault.measure == SPECULATES and not fault.given and job.recipe is None and key in speculating:
            continue  # some points of a speculating config are better off without it
        if replaced := _replaced_by_runner(side, job, fault):
            yield Skipped(
                job.path or "", f"a runner may replace its `{replaced}`, so that is not compared with the row"
            )
            continue
        milder = (*mild, *(() if job.recipe else mild_in_scripts))
        sure = fault.sure and fault.measure not in milder and all(not launch.assumed for launch in job.launches)
        values = {"config": key, "claimed": fault.claimed, "found": fault.found, "path": job.path}
        related = (Related(fault.place, f"{job.path.rpartition('/')[2] if job.path else ''} has {fault.found}"),)
        yield Fault(
            fault.claim, f"{key} {fault.claimed} {fault.found}", values, related, job, None if sure else "warning"
        )


def unused_inputs(side: Snapshot, inputs: Mapping[str, str]) -> Iterator[Fault]:
    for job, fault in _disagreements(side):
        variable = inputs.get(fault.measure)
        if variable and job.recipe is None and not fault.given:
            key, unread = job.point.config.key, _is_unread(side, job, variable)
            how = f"never reads `{variable}`" if unread else f"does not pass `{variable}` on"
            values = {"config": key, "claimed": fault.claimed, "path": job.path, "how": how, "found": fault.found}
            yield Fault(fault.claim, f"{key} {fault.claimed}", values, (Related(fault.place, "the launch"),), job)


def misnamed(side: Snapshot, endings: Mapping[str, str]) -> Iterator[Fault]:
    """Reports a key that promises what neither its rows nor their launches have."""
    for key, (ending, measure) in product(side.keys, endings.items()):
        jobs = side.jobs_of(key) if key.endswith(ending) else ()
        field = side.layout.profile.points.claims.get(measure) if side.layout else None
        if not (jobs and field) or any(is_on(job.point.fields.get(field) or False) for job in jobs):
            continue
        found = [measures(launch, side.policy.tree).get(measure) for job in jobs for launch in job.launches]
        if not any(size and is_on(size.value) for size in found):
            span, claimed = side.configs[key].span, f"`{ending}` in its name"
            values = {"config": key, "claimed": claimed, "path": span.path, "found": f"no row with `{field}` for it"}
            yield Fault(span, f"{key} {claimed}", values, about=side.configs[key], cap="warning")


def switched_off(side: Snapshot, keys: Sequence[str], unless: Sequence[str]) -> Iterator[Fault]:
    for job in side.jobs if keys else ():
        switch = next(filter(None, (stated_at(job.recipe, dotted) for dotted in keys)), None)
        is_excused = any(stated_at(job.recipe, dotted) for dotted in unless)
        if switch and (switch.text or "").lower() == "false" and not is_excused and _speculates(side, job):
            yield Fault(switch.span, "template", {"how": "the recipe switches the chat template off"}, about=job)


def untemplated(side: Snapshot, clients: Sequence[str], flags: Sequence[str]) -> Iterator[Fault]:
    for job in (job for job in side.jobs if _speculates(side, job)):
        for command in _calls(job, tuple(clients)):
            span, words = command.span, command.words
            if not any(text in flags for word in words for text in (word.text, *word.choices)):
                hidden = any(word.text[:2] == "<?" and before.text[:2] != "--" for before, word in pairwise(words))
                how = f"`{command.program}` has no `{flags[0]}`"
                place = span._replace(end=span.start + len(words[0].text))
                cap: Severity | None = "warning" if hidden or command.assumed else None
                yield Fault(place, "template", {"how": how}, about=job, cap=cap)


def _calls(job: Job, programs: tuple[str, ...]) -> Iterator[Command]:
    for command in job.commands:
        for word in command.words[:2] if command.span.path == job.path else ():
            if word.text.endswith(programs) and word.text.rpartition("/")[2] in programs:
                yield command
                break
