"""The facts of one file, read in the light of the profile and the config."""

from __future__ import annotations

from collections.abc import Collection

from checker.config.policy import Policy
from checker.core.budget import budget
from checker.core.errors import LimitError, UnreadableError
from checker.core.facts import FileFacts, ReadFault, Word
from checker.core.globs import matcher
from checker.core.source import Source, Span
from checker.core.yaml import YAML, read_yaml
from checker.profiles.layout import Layout
from checker.readers.built_images import with_copying_image
from checker.readers.image_comment import image_comment
from checker.readers.registry import read_file
from checker.readers.requirements import with_requirements
from checker.readers.scalars import ambiguous_scalars
from checker.repo.tree import Tree
from checker.shell.evaluate.call_sites import commands_in
from checker.shell.syntax.parser import parse
from checker.shell.syntax.tree import Function


def read_facts(tree: Tree, policy: Policy, layout: Layout | None, path: str) -> FileFacts:
    """A file that cannot be read gives a fault in place of its facts."""
    try:
        facts = _read(tree, policy, layout, tree.load(path))
        if facts != FileFacts(path):
            tree.source(path)  # its text can reach the output
        return facts
    except UnreadableError as error:
        code = "yaml-invalid" if path.endswith(YAML) else "shell-syntax"
        fault = ReadFault(code, Span(path), "file", f"it cannot be read: {error}")
    except LimitError as error:
        fault = ReadFault("limit", Span(path), "file", str(error))
    except RecursionError:
        fault = ReadFault("limit", Span(path), "file", "the file is nested too deeply to be read")
    return FileFacts(path, faults=(fault,), broken=True)


def _read(tree: Tree, policy: Policy, layout: Layout | None, source: Source) -> FileFacts:
    path = source.path
    role = layout.roles.get(path) if layout else None
    standalone = not (layout and layout.runs(path))
    if role and path.endswith(YAML):
        parsed = read_yaml(source)
        faults = (*parsed.faults, *ambiguous_scalars(source, parsed.root if role == "master" else None))
        if role == "master" and not (parsed.documents or parsed.broken):
            faults += (ReadFault("yaml-invalid", Span(path), "empty", "this master config is empty", certain=False),)
        return FileFacts(path, documents=parsed.documents, faults=faults, broken=parsed.broken)
    return _facts(tree, policy, source, standalone)


@budget()
def _facts(tree: Tree, policy: Policy, source: Source, standalone: bool) -> FileFacts:
    path, facts = source.path, read_file(source, tree, standalone)
    image = image_comment(source) or _configured_image(policy, path) if facts.launches or facts.settings else None
    if image:
        launches = tuple(launch._replace(image=launch.image or image) for launch in facts.launches)
        facts = facts._replace(launches=launches, images=facts.images or (image,))
    return with_requirements(with_copying_image(facts, tree), tree) if standalone else facts


def with_functions(facts: FileFacts, script: Source, names: Collection[str]) -> FileFacts:
    """A script's facts with only the commands of its top level and of some functions."""
    others = (node for node in parse(script).body if type(node) is Function and node.name not in names)
    left_out = {command.span for function in others for command in commands_in(function)}
    return facts._replace(commands=tuple(command for command in facts.commands if command.span not in left_out))


def _configured_image(policy: Policy, path: str) -> Word | None:
    for pattern in policy.settings.images:
        if matcher((pattern,))(path) and (node := policy.config_node("images", pattern)):
            return node.word
    return None
