"""Which variant of a recipe serves a point."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import cache
from itertools import chain

from checker.core.facts import Job, ReadFault, Related
from checker.core.source import Source
from checker.profiles.claims import disagreements
from checker.profiles.inputs import render, text_of
from checker.profiles.layout import Layout
from checker.profiles.points import CONCURRENCY
from checker.profiles.targets import Target
from checker.readers.recipes.command_lines import launches_of
from checker.readers.recipes.variants import Variant, selected


def _stated(variant: Variant, name: str) -> str | None:
    """What a variant gives a variable of its benchmark."""
    written = variant.node.value("benchmark", "env", name)
    return None if written is None else text_of(written)


@cache
def _by_value(source: Source, selector: str, beneath: tuple[Source, ...], name: str) -> dict[str | None, list[int]]:
    """The positions of the selected variants, by what they give a variable."""
    found = defaultdict(list)
    for position, variant in enumerate(selected(source, selector, beneath)):
        found[_stated(variant, name)].append(position)
    return found


@cache
def _fewest_differences(layout: Layout, source: Source, selector: str, beneath: tuple[Source, ...]) -> dict[str, int]:
    """By what a row claims: the fewest of its claims that some variant differs from. `choose` fills it in."""
    return {}


def _rendered(templates: Mapping[str, str], job: Job) -> dict[str, str]:
    return {name: render(template, job.point.fields, job.inputs) for name, template in templates.items()}


def _unequal(variant: Variant, wanted: Mapping[str, str]) -> list[str]:
    return [f"{name} {_stated(variant, name)}" for name in wanted if _stated(variant, name) not in (None, wanted[name])]


def choose(
    layout: Layout, target: Target, job: Job, source: Source, beneath: tuple[Source, ...]
) -> Variant | ReadFault:
    """The one variant that agrees with a point, or else why there is not exactly one."""
    run, main, point = target.run, target.main, job.point
    assert run is not None and main is not None
    variants = selected(source, main.selector, beneath)
    wanted, liked = _rendered(run.match, job), _rendered(run.prefer, job)

    def unlike_row(variant: Variant) -> list[str]:
        if len(variants) == 1:  # a lone variant is taken, and its differences are reported as mismatches
            return []
        found = disagreements(layout.profile.points, point, launches_of(variant), variant.node, layout.tree)
        return [fault.found for fault in found]

    def faults(variant: Variant) -> list[str]:
        return _unequal(variant, wanted) + unlike_row(variant)

    indexes = {name: _by_value(source, main.selector, beneath, name) for name in wanted}
    halves = [(index.get(None, []), index.get(wanted[name], [])) for name, index in indexes.items()]
    silent, equal = min(halves, key=lambda half: len(half[0]) + len(half[1]))
    near = [variants[position] for position in sorted(silent + equal)]
    fitting = [variant for variant in near if not (_unequal(variant, wanted) or unlike_row(variant))]
    preferred = [variant for variant in fitting if not _unequal(variant, liked)] or fitting
    if len(preferred) == 1:
        return preferred[0]
    key, number = point.config.key, point.fields[CONCURRENCY]
    where, subject = f"`{key}` at concurrency {number}", f"{key} {main.written} {number}"
    span = point.nodes[CONCURRENCY].span
    if fitting:
        names = ", ".join(f"`{variant.name}`" for variant in preferred)
        sure = len({tuple(_unequal(variant, liked)) for variant in preferred}) == 1
        message = f"{len(preferred)} variants of {job.path} serve {where}, and exactly one must: {names}"
        related = tuple(Related(variant.span, variant.name) for variant in preferred)
        return ReadFault("no-variant", span, subject, message, related, sure)
    claimed = (*layout.profile.points.claims.values(), *layout.profile.points.roles)
    claims = repr([point.fields.get(name) for name in claimed])
    fewest = _fewest_differences(layout, source, main.selector, beneath)
    if claims not in fewest:
        fewest[claims] = min(len(unlike_row(variant)) for variant in variants)
    if fewest[claims]:  # one fault, whatever the concurrency
        where, subject, span = f"this row of `{key}`", f"{key} {main.written}", point.row.span
    # A variant that is not near differs in a variable too, so the search can end at the first that does only that.
    best = chain(
        (variant for variant in near if len(faults(variant)) == fewest[claims]),
        (variant for variant in variants if len(faults(variant)) == fewest[claims] + 1),
    )
    nearest = next(best, None) or min(variants, key=lambda variant: len(faults(variant)))
    message = (
        f"no variant of {job.path} serves {where}; the nearest, `{nearest.name}`, has {' and '.join(faults(nearest))}"
    )
    return ReadFault("no-variant", span, subject, message, (Related(nearest.span, "the nearest variant"),))
