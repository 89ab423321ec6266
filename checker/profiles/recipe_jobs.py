"""The jobs of a row that runs a recipe: choosing the variant that serves each point."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable, Iterator, Sequence

from checker.core.facts import Job, Launch, Point, ReadFault, Related, Skipped
from checker.core.nodes import Node
from checker.core.source import Source
from checker.core.spelling import near_miss
from checker.core.yaml import read_yaml
from checker.profiles.binding import bound, inputs_at, locate, missing
from checker.profiles.launcher import owned_keys, unknown_placeholders, with_versions
from checker.profiles.layout import Layout
from checker.profiles.targets import Reference, Target
from checker.profiles.variant_choice import choose
from checker.readers.recipes.command_lines import launches_of
from checker.readers.recipes.format import SETUP_SCRIPT, is_recipe, own_container
from checker.readers.recipes.variants import SelectorError, Variant, selected
from checker.repo.diff import Diff
from checker.repo.tree import SUBMODULE


def recipe_jobs(layout: Layout, target: Target, points: Sequence[Point], source: Source) -> Iterator[Job]:
    run, main, key, tree = target.run, target.main, target.row.point.config.key, layout.tree
    assert run is not None and main is not None
    beneath = tuple(tree.find_all(target.beneath))
    further = [found for reference in target.also for found in _further(layout, target, reference, beneath)]
    faults = [found for found in further if isinstance(found, ReadFault)]
    unmeasured = [found for found in further if isinstance(found, Variant)]
    files = frozenset(file.path for file in (source, *beneath)) | {variant.span.path for variant in unmeasured}
    root, variants, skipped = read_yaml(source).root, [], []
    if root and not is_recipe(root):
        skipped.append(Skipped(source.path, "a config runs it, and it is not an srt-slurm recipe"))
    elif root:
        faults += owned_keys(run.launcher, target.row.point, source)
        try:
            variants = selected(source, main.selector, beneath)
        except SelectorError as error:
            faults.append(_bad_selector(main, key, error, source))
    if len(variants) > 1 and not run.match:
        if run.binds_image:
            faults.append(_several(main, key, variants))
        else:
            skipped.append(Skipped(source.path, f"`{key}` runs several of its variants at once"))
        variants = []
    blank = Job(
        target.row.point, source.path, files=files, complete=False, faults=tuple(faults), skipped=tuple(skipped)
    )
    for point in points:
        job = blank._replace(point=point, inputs=inputs_at(target, point))
        for variant in unmeasured:
            other = _with_variant(layout, target, job._replace(path=variant.span.path), variant)
            launches = tuple(launch._replace(unmeasured=variant.name) for launch in other.launches)
            job = job._replace(unmeasured=job.unmeasured + launches, faults=other.faults)
        chosen = choose(layout, target, job, source, beneath) if run.match and variants else next(iter(variants), None)
        if isinstance(chosen, Variant):
            yield _with_variant(layout, target, job, chosen)
        else:
            yield job._replace(faults=(*job.faults, chosen)) if chosen else job


def _bad_selector(reference: Reference, key: str, error: SelectorError, source: Source) -> ReadFault:
    message = (
        f"`{key}` selects `{reference.selector}` of {source.path}, {error}"
        if reference.selector
        else f"`{key}` runs {source.path}, {error}"
    )
    return ReadFault(
        "no-variant", reference.span, f"{key} {reference.selector}", message, (Related(error.span, "the recipe"),)
    )


def _several(reference: Reference, key: str, variants: Sequence[Variant]) -> ReadFault:
    message = f"`{key}` must run one of the {len(variants)} variants of {reference.written}"
    message += f"; add a selector such as `:{variants[0].name}`"
    return ReadFault("no-variant", reference.span, f"{key} {reference.written}", message)


def _further(
    layout: Layout, target: Target, reference: Reference, beneath: tuple[Source, ...]
) -> Iterator[Variant | ReadFault]:
    """The variant of a recipe that a row runs besides its own, and what is wrong with the reference to it."""
    assert target.run is not None
    key, source = target.row.point.config.key, layout.tree.find(locate(layout, reference) or "")
    if source is None and not reference.external:
        yield missing(layout, reference, key)
    elif source and read_yaml(source).root:
        yield from owned_keys(target.run.launcher, target.row.point, source)
        try:
            variants = selected(source, reference.selector, beneath)
        except SelectorError as error:
            yield _bad_selector(reference, key, error, source)
        else:
            yield from [_several(reference, key, variants)] if variants[1:] and target.run.binds_image else variants


def _with_variant(layout: Layout, target: Target, job: Job, variant: Variant) -> Job:
    run = target.run
    assert run is not None and job.path is not None
    setup = variant.node.get(SETUP_SCRIPT)
    scripts = set(filter(None, map(layout.tree.resolve, _setup_paths(layout, run.setup, setup))))
    faults = [*job.faults, *unknown_placeholders(layout, run.launcher, job.point, variant.node)]
    if setup and setup.text and not scripts and run.binds_image:
        faults += _misspelt_setup(layout, run.setup, setup)
    launches = tuple(_bound(layout, launch, job, variant, run.binds_image) for launch in launches_of(variant))
    skipped = job.skipped if launches else (*job.skipped, Skipped(job.path, "it starts no known engine"))
    job = job._replace(launches=launches, recipe=variant.node, files=job.files | scripts, complete=True)
    job = job._replace(faults=tuple(faults), skipped=skipped)
    return with_versions(run.launcher, job, layout.tree.find_all(scripts))


def _bound(layout: Layout, launch: Launch, job: Job, variant: Variant, binds_image: bool) -> Launch:
    """A role's own container outranks the config's image."""
    assert job.path is not None
    found = bound(layout, launch._replace(image=None) if binds_image else launch, job.point, job.path)
    return found._replace(image=launch.image) if own_container(variant.node, launch.role) else found


def _setup_paths(layout: Layout, folders: Sequence[str], setup: Node | None) -> list[str]:
    return [posixpath.join(layout.root + folder, setup.text) for folder in folders] if setup and setup.text else []


def deleted_setups(layout: Layout, jobs: Iterable[Job], diff: Diff) -> Iterator[ReadFault]:
    """Setup scripts that a change takes away. Without a base they seem to be scripts that come with srt-slurm."""
    runs, removed = layout.profile.runs.values(), diff.removed
    folders = list(dict.fromkeys(folder for run in runs for folder in run.setup))
    # It may have moved into srt-slurm, unless the repository pins that and leaves the pin alone.
    certain = any(run.binds_image for run in runs) and SUBMODULE not in map(layout.tree.kinds.get, diff.changed)
    for setup in dict.fromkeys(job.recipe.get(SETUP_SCRIPT) for job in jobs if job.recipe):
        paths = _setup_paths(layout, folders, setup)
        if setup and not removed.isdisjoint(paths) and not any(map(layout.tree.resolve, paths)):
            message = f"this change takes away {min(removed.intersection(paths))}, which this recipe still runs"
            yield ReadFault("missing-file", setup.span, f"deleted {setup.text}", message, certain=certain)


def _misspelt_setup(layout: Layout, folders: Sequence[str], setup: Node) -> Iterator[ReadFault]:
    """Only a near miss is reported, since any other name may be a script that comes with srt-slurm."""
    starts = tuple(layout.root + folder for folder in folders)
    name = setup.text or ""
    if meant := near_miss(name, [posixpath.basename(path) for path in layout.tree.paths if path.startswith(starts)]):
        message = f"the setup script `{name}` is not in the repository; did you mean `{meant}`?"
        yield ReadFault("missing-file", setup.span, name, message, certain=False)
