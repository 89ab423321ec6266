"""Any mapping with an image that is no Compose service and in no pod: a CI job, a chart's values, a custom resource."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import filterfalse

from checker.core.facts import FileFacts, Setting, Word
from checker.core.nodes import Node
from checker.core.source import Source, Text
from checker.engines.launchers import launchers
from checker.readers.container import Start, start_facts
from checker.readers.containers.fields import Fields, image_nodes, items_of, templates
from checker.readers.containers.kubernetes import Resources, Surroundings, expanded
from checker.readers.containers.pods import is_schema, pod_containers
from checker.readers.embedded import combined, script_facts
from checker.readers.gpus import of_container
from checker.readers.interpolation import interpolated
from checker.repo.tree import Tree
from checker.shell.evaluate.mounts import mount
from checker.shell.values import join

_ENVIRONMENTS = ("variables", "environment", "env", "envs")
_SCRIPTS = ("before_script", "script", "commands", "run")


def image_of(source: Source, node: Node, tree: Tree) -> Word | None:
    """The image that a mapping names, under `image` or as a `repository` and a `tag`."""
    return _fields(source, tree, {}).image(node)


def read_mappings(source: Source, documents: Sequence[Node], tree: Tree) -> Iterator[FileFacts]:
    around = Surroundings(source, tree, Resources(documents))
    for root in filterfalse(is_schema, documents):
        in_pods = {container for container, _ in pod_containers(root)}
        for node in root.mappings():
            if node not in in_pods and ("build" in node.entries or image_nodes(node)):
                yield combined(source.path, _parts(source, node, tree, around))


def _fields(source: Source, tree: Tree, env: dict[str, Setting]) -> Fields:
    """It is not known what fills in a variable, so it may be the file's own tool, Kubernetes or a script's shell."""

    def expand(text: Text, is_script: bool) -> Word:
        if is_script or "$(" in text.text:
            return expanded(text, is_script, env, in_pod=False)
        return interpolated(text, {}, templates(is_script))

    return Fields(source, tree, expand)


def _parts(source: Source, node: Node, tree: Tree, around: Surroundings) -> Iterator[FileFacts]:
    env: dict[str, Setting] = {}
    fields = _fields(source, tree, env)
    image = None if "build" in node.entries else fields.image(node)
    for block in filter(None, map(node.get, _ENVIRONMENTS)):
        for setting in fields.settings(block):
            env[setting.name] = setting
    yield FileFacts(source.path, settings=tuple(env.values()), images=(image,) if image else ())
    blocks = filter(None, map(node.get, _SCRIPTS))
    scripts = [item for block in blocks for item in block.items or [block] if item.text]
    words: list[Word] = []
    for key in ("entrypoint", "command", "args"):
        words += fields.words(node.get(key), words)
    if scripts and image:
        lines = [part for item in scripts for part in (fields.value(item, True), Word("\n", item.span))]
        yield script_facts(join(lines), tree, env, image)
    elif words or "args" in node.entries:
        start = Start(
            words,
            next((node.keys[key] for key in ("command", "args", "image") if key in node.keys), node).span,
            env,
            image,
            _replaces_entry_point(node, words, tree),
            mounts=[found for item in items_of(node, "volumes") for found in mount(fields.value(item).text)],
            inline=around.files,
            gpus=of_container(node, env),
        )
        yield start_facts(start, tree)


def _replaces_entry_point(node: Node, words: Sequence[Word], tree: Tree) -> bool:
    """`command` alone may do so, as in a pod, or follow it, as in Compose. Its first word tells which."""
    if node.value("entrypoint") is not None:
        return True
    if not (words and node.value("command")):
        return False
    return "args" in node.entries or (words[0].known and not launchers(tree).is_argument(words[0]))
