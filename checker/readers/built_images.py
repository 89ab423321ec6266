"""The engine's release in an image that the repository builds."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from functools import cache
from itertools import accumulate

from checker.core.facts import EMPTY, Command, FileFacts, Launch, Word
from checker.core.source import Source, Span
from checker.engines.engine import engines
from checker.readers.container import script_call, script_file
from checker.readers.dockerfile import build_facts
from checker.readers.endings import is_document
from checker.readers.instructions import is_dockerfile
from checker.readers.requirements import with_requirements
from checker.readers.stages import Stage, default_stages
from checker.repo.tree import Tree
from checker.shell.values import assume


def with_built_image(facts: FileFacts, stage: Stage, tree: Tree) -> FileFacts:
    """For launches that run in the image of a stage."""
    launches = (launch._replace(image=_release_in(stage, launch, tree)) for launch in facts.launches)
    return facts._replace(launches=tuple(launches))


def with_copying_image(facts: FileFacts, tree: Tree) -> FileFacts:
    """A launch with no image gets that of the Dockerfiles which copy its file in, if they agree."""
    if all(launch.image for launch in facts.launches) or is_document(facts.path):
        return facts
    holders = _holders(facts.path, tree)

    def image_of(launch: Launch) -> Word | None:
        found = [(image, runs) for stage, runs in holders if (image := _release_in(stage, launch, tree))]
        if len({image.text for image, _ in found}) != 1:
            return None
        return found[0][0] if any(runs for _, runs in found) else assume(found[0][0])

    launches = (launch if launch.image else launch._replace(image=image_of(launch)) for launch in facts.launches)
    return facts._replace(launches=tuple(launches))


@cache
def dockerfiles(tree: Tree) -> list[Source]:
    return tree.find_all(path for path in tree.paths if "file" in path.lower() and is_dockerfile(path))


def copied_releases(dockerfile: Source, tree: Tree) -> set[tuple[str, bool, str, bool]]:
    """What a Dockerfile tells about the files and folders that it copies by name, and the scripts that it starts.

    Each has its path, whether it is started, an engine's release in its stage, and whether that is assumed.
    """
    found = set()
    for stage in default_stages(dockerfile):
        started = _started(stage, tree)
        paths = set(filter(None, (*_named(stage, tree), started)))
        for engine in engines(tree) if paths else ():
            if image := _release_in(stage, Launch(engine, "", (), EMPTY, Span(stage.path), stage.path), tree):
                found |= {(path, path == started, image.text, image.assumed) for path in paths}
    return found


def _holders(path: str, tree: Tree) -> list[tuple[Stage, bool]]:
    """The stages that hold a file, each with whether its container starts that file."""
    by_path, names = _stages_by_path(tree), accumulate(path.split("/"), "{}/{}".format)
    found = {position: stage for name in names for position, stage in by_path.get(name, ())}
    return [(found[position], _started(found[position], tree) == path) for position in sorted(found)]


@cache
def _stages_by_path(tree: Tree) -> dict[str, list[tuple[int, Stage]]]:
    """For each file or folder, the stages that copy or start it, with their positions among all."""
    found: dict[str, list[tuple[int, Stage]]] = {}
    for position, stage in enumerate(stage for source in dockerfiles(tree) for stage in default_stages(source)):
        for path in filter(None, (*_named(stage, tree), _started(stage, tree))):
            found.setdefault(path, []).append((position, stage))
    return found


def _named(stage: Stage, tree: Tree) -> Iterator[str]:
    """The context is taken to be the Dockerfile's folder or else the root. A copy of all of it names nothing."""
    for copied in {posixpath.normpath(copied.lstrip("/")) for copied, _ in stage.copies} - {"."}:
        paths = (tree.follow(posixpath.join(folder, copied)) for folder in (posixpath.dirname(stage.path), ""))
        if found := next((path for path in paths if path in tree.kinds or path in tree.directories), None):
            yield found


def _started(stage: Stage, tree: Tree) -> str | None:
    call = script_call([*(stage.entry_point or ()), *(stage.command or ())])
    source = (
        script_file(call[0].text, stage.folder, stage.copies, posixpath.dirname(stage.path), tree) if call else None
    )
    return source.path if source else None


@cache
def _build_commands(stage: Stage, tree: Tree) -> tuple[Command, ...]:
    """Those of a stage and of the stages that it is built on, in order."""
    line = [stage]
    while parent := line[-1].parent:
        line.append(parent)
    return tuple(command for step in reversed(line) for command in build_facts(step, tree).commands)


def _release_in(stage: Stage, launch: Launch, tree: Tree) -> Word | None:
    """The release that the launch would have as the last line of the stage. None if nothing names the engine."""
    end = len(tree.source(stage.path).text)
    built = _build_commands(stage, tree)
    last = launch._replace(image=stage.image, span=Span(stage.path, end, end), path=stage.path)
    image = with_requirements(FileFacts(stage.path, built, launches=(last,)), tree).launches[0].image
    if image is None or launch.engine not in image.text.lower():
        return None
    # A step that names the engine may install or patch it.
    is_changed = image == stage.image and any(launch.engine in word.text for step in built for word in step.words)
    return assume(image) if is_changed else image
