"""An image against the engine that is started in it, and the GPUs that it runs on."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from checker.checks.findings import Fault
from checker.checks.launch.deployments import Deployment, deployments
from checker.checks.launch.tables import Build, Tables, tables
from checker.checks.launch.workload import claimed
from checker.core.facts import Launch, Related, Word
from checker.core.image import Image
from checker.core.source import Span
from checker.engines.engine import engines
from checker.engines.hardware import gpus_of, hardware
from checker.engines.records import VERSION, version_key
from checker.project.snapshot import Snapshot
from checker.repo.tree import Tree


def misfits(side: Snapshot) -> Iterator[Fault]:
    for deployment in deployments(side):
        yield from _of_config(side, deployment)
        for launch in (server.launch for server in deployment.servers):
            if launch.image and launch.image.known:
                runs = not (launch.maybe or launch.assumed) and launch.image.certain
                for found in (*_other_engine(side, deployment, launch, launch.image), *_on_gpu(side, launch)):
                    yield found._replace(about=launch, cap=found.cap if runs else "warning")


def _of_config(side: Snapshot, deployment: Deployment) -> Iterator[Fault]:
    """What a config says of itself, which holds also where its launches cannot be seen."""
    job, known = deployment.job, tables(side.policy.tree)
    image = job.point.config.image if job else None
    if not (job and image and side.layout):
        return
    runner = job.point.nodes.get(side.layout.profile.points.runner)
    if runner and runner.text and not job.launches:
        yield from (found._replace(about=job) for found in _other_gpu(side, image, runner.text, runner.span))
    framework, build = claimed(side, deployment, "framework"), _build(image.text, known)
    if framework and build:
        words = {known.frameworks.get(word, word) for word in (framework.text or "").split("-")}
        named = words & engines(side.policy.tree).keys()
        if len(named) == 1 and not _may_hold(image, build, engine := named.pop()):
            message = (
                f"`{image.text}` holds {build.engine}, but the framework is `{framework.text}`; correct one of them"
            )
            yield _fault(image, engine, message, False, Related(framework.span, "the framework"))._replace(about=job)


def _fault(image: Word, subject: str, message: str, certain: bool, *related: Related) -> Fault:
    return Fault(
        image.span, f"{image.text} {subject}", {"message": message}, related, cap=None if certain else "warning"
    )


def _build(image: str, known: Tables) -> Build | None:
    repository = _repository(image, tuple(known.images))
    return known.images[repository] if repository else None


@cache
def _repository(image: str, known: tuple[str, ...]) -> str | None:
    return next(filter(Image.parse(image).is_from, known), None)


def vendor_of_image(image: Word | None, tree: Tree) -> str | None:
    """Only an engine's own images are told, since another's name may hold any word."""
    build = _build(image.text, tables(tree)) if image and image.known else None
    if not (image and build):
        return None
    name = Image.parse(image.text)
    return hardware(tree).vendor_in(f"{name.path}:{name.tag}") or build.vendor


def _may_hold(image: Word, build: Build, engine: str) -> bool:
    return engine == build.engine or engine in image.text.lower()


def _other_engine(side: Snapshot, deployment: Deployment, launch: Launch, image: Word) -> Iterator[Fault]:
    tree, job = side.policy.tree, deployment.job
    build = _build(image.text, tables(tree))
    if build is None or _may_hold(image, build, launch.engine):
        return
    # An image that a comment names for a file with two engines is meant for only one of them.
    is_for_another = any(server.launch.engine == build.engine for server in deployment.servers)
    installs = any(word.text == "install" for command in deployment.commands for word in command.words[1:5])
    if installs or (is_for_another and job is None):
        return
    has_setup = deployment.recipe is not None and deployment.recipe.get("setup_script") is not None
    vendor = hardware(tree).vendors.get(vendor_of_image(image, tree) or "")
    certain = bool(job and job.complete and vendor and not vendor.mixes_engines) and not has_setup
    message = (
        f"`{image.text}` holds {build.engine}, so `{launch.entry}` will not be found in it; "
        f"use an image of {launch.engine}"
    )
    yield _fault(image, launch.engine, message, certain, Related(launch.span, f"{launch.engine} is started here"))


def _on_gpu(side: Snapshot, launch: Launch) -> Iterator[Fault]:
    if launch.image and launch.hardware:
        runner = launch.point.nodes.get(side.layout.profile.points.runner) if launch.point and side.layout else None
        yield from _other_gpu(side, launch.image, launch.hardware, runner.span if runner else launch.span)


@cache
def _gpu(label: str, tree: Tree) -> tuple[str | None, frozenset[str]]:
    """The GPU that a label names, if it names just one, and the groups that it is in."""
    named = set(gpus_of(tree).named_in(label))
    if len(named) == 1:
        return min(named), frozenset(hardware(tree).gpus[min(named)].groups)
    return None, frozenset(() if named else re.findall(r"^[a-z]+(?=[-_ ])", label.lower()))


def _other_gpu(side: Snapshot, image: Word, label: str, place: Span) -> Iterator[Fault]:
    tree = side.policy.tree
    known, vendor = hardware(tree), vendor_of_image(image, tree)
    if vendor is None or vendor not in known.vendors:
        return
    gpu, groups = _gpu(label, tree)
    related = Related(place, f"it runs on `{label}`")
    if vendor not in groups:
        for actual in sorted(groups & known.vendors.keys()):
            message = (
                f"`{image.text}` is built for {known.vendors[vendor].title} GPUs, so it finds none on `{label}`; "
                f"use a build for {known.vendors[actual].title}"
            )
            yield _fault(image, label, message, True, related)
    elif gpu and (needs := known.gpus[gpu].cuda) and (cuda := _cuda(image.text, tables(tree))):
        wanted = needs.full or needs.least
        if version_key(cuda) < version_key(wanted):
            is_fatal = version_key(cuda) < version_key(needs.least)
            message = (
                f"`{image.text}` is built with CUDA {cuda}, which lacks {'the' if is_fatal else 'some'} kernels for "
                f"{gpu.upper()}; use a build with CUDA {wanted} or later"
            )
            yield _fault(image, label, message, is_fatal, related)


def _cuda(image: str, known: Tables) -> str | None:
    """The CUDA version that a tag names, or else the one that its release is built with."""
    tag, build = Image.parse(image).tag, _build(image, known)
    if named := re.search(r"(?:^|[-_])cu(?:da)?(1\d)\.?(\d)(?!\d)", tag):
        return f"{named[1]}.{named[2]}"
    release = re.fullmatch(rf"v({VERSION})(?:-(?:ubuntu\d+|x86_64|aarch64|amd64|arm64|runtime))*", tag)
    if not (release and build):
        return None
    reached = [since for since in build.cuda if version_key(since) <= version_key(release[1])]
    return build.cuda[max(reached, key=version_key)] if reached else None
