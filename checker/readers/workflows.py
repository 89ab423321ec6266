"""The `run:` steps of GitHub workflows and composite actions."""

from __future__ import annotations

import re
from collections.abc import Iterator

from checker.core.facts import FileFacts, Setting, Word
from checker.core.nodes import Node
from checker.core.source import Source, Span
from checker.readers.embedded import EXPRESSION, Env, filled, script_facts, variable
from checker.repo.tree import Tree


def read_workflow(source: Source, root: Node, tree: Tree) -> Iterator[FileFacts]:
    jobs, runs = root.get("jobs"), root.get("runs")
    for job in (*(jobs.entries.values() if jobs else ()), *filter(None, [runs])):
        if steps := job.get("steps"):
            container, env = job.get("container"), dict[str, Setting]()
            for holder in filter(None, (root, container, job)):
                env |= _environment(source, holder, env)
            name = container and (container.get("image") or container)
            image = _value(source, name, env) if name and name.text else None
            yield FileFacts(source.path, settings=tuple(env.values()), images=(image,) if image else ())
            for step in steps.items:
                own, run = _environment(source, step, env), step.get("run")
                yield FileFacts(source.path, settings=tuple(own.values()))
                if run and run.text and _is_bash(step, job, root):
                    yield script_facts(_value(source, run, env | own), tree, env | own, image)


def _is_bash(step: Node, job: Node, root: Node) -> bool:
    shell = step.value("shell") or job.value("defaults", "run", "shell") or root.value("defaults", "run", "shell")
    if shell:
        return bool(re.match(r"(?:\S*/)?(?:ba)?sh\b", str(shell)))
    return "windows" not in f"{job.value('runs-on')} {job.value('strategy')}".lower()


def _value(source: Source, node: Node, env: Env) -> Word:
    def fill(hole: re.Match[str], span: Span) -> Word:
        return variable(hole, span, {f"env.{name}": setting.value for name, setting in env.items()})

    return filled(node.embedded(source), EXPRESSION, fill)


def _environment(source: Source, holder: Node, outer: Env) -> dict[str, Setting]:
    block = holder.get("env")
    return {
        name: Setting(name, _value(source, node, outer), block.keys[name].inside)
        for name, node in (block.entries.items() if block else ())
        if block and node.text is not None
    }
