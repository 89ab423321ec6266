"""What a launcher does with a recipe: the keys that it refuses, and the values that it fills in."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase, translate
from functools import cache
from itertools import product

from checker.config.launcher import Launcher, Owned
from checker.core.facts import Job, Point, ReadFault, Related, Setting
from checker.core.nodes import Node
from checker.core.source import Source
from checker.core.wording import did_you_mean, listing
from checker.core.yaml import read_yaml
from checker.profiles.layout import Layout
from checker.profiles.points import SCENARIO, lookup, node_at
from checker.readers.recipes.format import BASE, SETUP_SCRIPT
from checker.readers.recipes.services import preambles, with_service_variable

_REFUSED = "launcher-refuses"


def owned_keys(launcher: Launcher, point: Point, source: Source) -> list[ReadFault]:
    groups = tuple(group for group in launcher.owns.values() if fnmatchcase(point.fields[SCENARIO], group.scenario))
    return _owned_keys(source, groups) if groups else []


@cache
def _owned_keys(source: Source, groups: tuple[Owned, ...]) -> list[ReadFault]:
    root, faults = read_yaml(source).root, []
    assert root is not None
    for name, block in root.entries.items() if BASE in root.entries else [(BASE, root)]:
        for (dotted, key, _), group in product(block.routes(), groups):
            if key and _pattern(group.under, group.names).match(dotted) and (name == BASE or not group.in_variants):
                advice = "set it only in a variant" if group.in_variants else "remove it"
                verb = "refuses" if group.certain else "may refuse"
                message = f"the launcher sets `{dotted}` itself, and {verb} a recipe that has it; {advice}"
                faults.append(ReadFault(_REFUSED, key.span, f"{name} {dotted}", message, certain=group.certain))
    return faults


@cache
def _pattern(under: str, names: tuple[str, ...]) -> re.Pattern[str]:
    return re.compile("|".join(translate(f"{under}.{name}" if under else name) for name in names) or "(?!)")


def unknown_placeholders(layout: Layout, launcher: Launcher, point: Point, recipe: Node) -> Iterator[ReadFault]:
    runner = str(point.fields.get(layout.profile.points.runner))
    for start, dotted in launcher.placeholders.items():
        for node in _holding(recipe, start):
            text, names = node.text or "", _names_offered(layout, runner, dotted)
            name = text.removeprefix(start)
            if not re.fullmatch(r"[\w-]+", name):
                message = f"`{start}NAME` is filled in only as a whole value, so the launcher refuses `{text}`"
                yield ReadFault(_REFUSED, node.inside, text, message)
            elif names is not None and name not in names:
                hint = did_you_mean(name, names) or (f"; it has {listing(names, 8)}" if names else "")
                message = f"the runner `{runner}` has no `{name}` under `{dotted}`, so `{text}` cannot be filled in"
                yield ReadFault(_REFUSED, node.inside, f"{runner} {text}", message + hint)


@cache
def _holding(recipe: Node, text: str) -> list[Node]:
    return [node for node in recipe.walk() if text in (node.text or "")]


@cache
def _names_offered(layout: Layout, runner: str, dotted: str) -> list[str] | None:
    """Those of the runner's record or, if it has none, of any record. None if the runners file has no such names."""
    records = {label: layout.machines.record(label) for label in (runner, *layout.machines.labels)}
    offers = {label: offer for label, record in records.items() if isinstance(offer := lookup(record, dotted), dict)}
    if not offers:
        return None
    chosen = [offers.get(runner, {})] if records[runner] else list(offers.values())
    return sorted({name for offer in chosen for name, value in offer.items() if value is not None})


def with_versions(launcher: Launcher, job: Job, setup: Sequence[Source]) -> Job:
    """Gives each installer that the job runs its component's version, which makes that a part of what is run."""
    recipe, faults = job.recipe, list(job.faults)
    if recipe is None or not launcher.versions:
        return job
    env = {}
    if (script := recipe.get(SETUP_SCRIPT)) and script.text:
        faults += _undeclared(launcher, job.point, script.text, script)
        for variable, version in _versions(launcher, job.point, script.text, setup):
            env[variable] = Setting(variable, version.word, version.inside)
    for index, preamble in preambles(recipe):
        for name in launcher.installers.keys() & map(posixpath.basename, re.findall(r"/[\w./-]+", preamble.text or "")):
            faults += _undeclared(launcher, job.point, name, preamble)
            for variable, version in _versions(launcher, job.point, name, ()):
                recipe = with_service_variable(recipe, index, variable, version)
    launches = tuple(launch._replace(env={**launch.env, **env}) if env else launch for launch in job.launches)
    return job._replace(recipe=recipe, launches=launches, faults=tuple(faults))


def _versions(launcher: Launcher, point: Point, script: str, files: Sequence[Source]) -> Iterator[tuple[str, Node]]:
    installer = launcher.installers.get(script)
    for field, variable in launcher.versions.items():
        is_read = any(re.search(rf"\$\{{?{re.escape(variable)}\b", file.text) for file in files)
        version = node_at(point, f"{field}.{launcher.version_key}")
        if version and version.text and (is_read or (installer and installer.field == field)):
            yield variable, version


def _undeclared(launcher: Launcher, point: Point, script: str, place: Node) -> Iterator[ReadFault]:
    if (installer := launcher.installers.get(script)) is None:
        return
    field, key = installer.field, point.config.key
    name, version = (lookup(point.fields, f"{field}.{part}") for part in (launcher.name_key, launcher.version_key))
    if name != installer.name or version is None:
        wanted = f"`{field}: {{{launcher.name_key}: {installer.name}, {launcher.version_key}: ...}}`"
        message = f"{script} installs {installer.name} at the config's version, so `{key}` needs {wanted}"
        span = node.span if (node := point.nodes.get(field)) else point.row.span
        yield ReadFault(_REFUSED, span, f"{key} {script}", message, (Related(place.span, "the recipe runs it"),))
