"""The facts of a Dockerfile: what each stage runs while it is built, and what its container starts."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache

from checker.core.facts import Container, FileFacts, Launch, Word
from checker.core.source import Source
from checker.engines.parsed import parsed
from checker.readers.container import Start, start_facts
from checker.readers.embedded import combined, command_facts, script_facts
from checker.readers.stages import Run, Stage, default_stages, exec_form, unexpanded
from checker.repo.tree import Tree
from checker.shell.values import join, unknown


def read_dockerfile(source: Source, tree: Tree, _standalone: bool) -> FileFacts:
    return combined(source.path, (part for stage in default_stages(source) for part in _parts(stage, tree)))


@cache
def build_facts(stage: Stage, tree: Tree) -> FileFacts:
    """Those of a stage's own `RUN` lines."""
    return combined(stage.path, (part for run in stage.runs for part in _run(run, stage.image, tree)))


def _parts(stage: Stage, tree: Tree) -> Iterator[FileFacts]:
    is_named = stage.image and stage.parent is None and stage.image.text != "scratch"
    yield FileFacts(
        stage.path, settings=tuple(stage.settings), images=(stage.image,) if stage.image and is_named else ()
    )
    yield build_facts(stage, tree)
    if stage.started_at and stage.has_sh:
        words, has_own = [*(stage.entry_point or ()), *(stage.command or ())], stage.entry_point is not None
        container = Container("dockerfile", None if has_own else stage.image)
        start = Start(words, stage.started_at, stage.env, stage.image, has_own, container, stage.copies)
        facts = start_facts(start._replace(folder=stage.folder), tree)
        if stage.command is None and any(_awaits_value(launch, words[-1:], tree) for launch in facts.launches):
            given = [*words, unknown("argument", stage.started_at)]
            facts = start_facts(start._replace(words=given, folder=stage.folder), tree)
        yield facts


def _awaits_value(launch: Launch, last: list[Word], tree: Tree) -> bool:
    """Whether an entry point ends in a flag whose value is to be given when the container is started."""
    uses = parsed(launch, tree).options.uses[-1:]
    return any([use.word] == last and not use.values and use.flag and use.flag.takes != 0 for use in uses)


def _run(run: Run, image: Word | None, tree: Tree) -> Iterator[FileFacts]:
    instruction = run.instruction
    if (words := exec_form(instruction.body)) is not None:
        yield command_facts(words, instruction.span, tree, run.env, image)
    elif run.has_sh:
        alone = instruction.heredocs and re.fullmatch(r"<<-?\s*\S+\s*", instruction.body.text)
        script = unexpanded(instruction.heredocs[0].body if alone else instruction.script)
        if run.folder != "/" and re.fullmatch(r"[\w/.-]+", run.folder) and not script.text.startswith("#!"):
            script = join([Word(f"cd {run.folder}\n", instruction.span), script], script.span)
        yield script_facts(script, tree, run.env, image)
