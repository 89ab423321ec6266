"""The resources that a kustomization builds, as far as they bear on containers."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, reduce

from checker.core.budget import spend
from checker.core.nodes import Map, Node, Scalar, Seq
from checker.core.source import Source
from checker.core.yaml import read_yaml
from checker.readers.containers.fields import items_of, text_of
from checker.readers.containers.patches import PatchError, merged, operated, with_entries
from checker.readers.containers.pods import WORKLOADS, is_schema
from checker.readers.dotenv import read_dotenv
from checker.readers.engine_config import placed
from checker.repo.tree import Tree

_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_PATCHES = ("patchesStrategicMerge", "patches", "patchesJson6902")
_NOT_APPLIED = ("replacements", "transformers")
_ENTRY, _RESOURCE = 500, 20  # the work of entering a kustomization, and of one step on one resource
_OF_LAUNCH = re.compile(r"(?i)image|command|args|env|\bdata\b|patch|volume|prefix|suffix")


@dataclass(eq=False)
class Build:
    resources: list[Node] = field(default_factory=list)
    complete: bool = True  # False when a step that may change a container could not be applied


def builds_with(tree: Tree, source: Source) -> list[Build]:
    """The builds that a file is part of. Raises LimitError."""
    tops = tops_by_file(tree).get(source.path, ())
    return [_build(tree, top) for top in tops] if tops and tree.find(source.path) is source else []


@cache
def tops_by_file(tree: Tree) -> dict[str, list[str]]:
    """For each file, the kustomizations that lead to it and that no other one includes."""
    sources = tree.find_all(path for path in tree.paths if path.endswith(_NAMES) and posixpath.basename(path) in _NAMES)
    named = {source.path: set(_named_files(tree, source)) for source in sources}
    included = {path for paths in named.values() for path in paths}
    tops: dict[str, list[str]] = {}
    for top in sorted(named.keys() - included):
        pending, reached = [top], {top}
        while pending:
            tops.setdefault(path := pending.pop(), []).append(top)
            pending += (fresh := named.get(path, set()) - reached)
            reached |= fresh
    return tops


def _named_files(tree: Tree, kustomization: Source) -> Iterator[str]:
    root = read_yaml(kustomization).root
    names = [item for key in ("resources", "bases", "components") for item in items_of(root, key)]
    names += [item.get("path") or item for key in (*_PATCHES, *_NOT_APPLIED) for item in items_of(root, key)]
    names += [item for generator in items_of(root, "configMapGenerator") for item in items_of(generator, "envs")]
    return filter(None, (_file(tree, name) for name in names))


def _file(tree: Tree, name: Node) -> str | None:
    """The file that an entry names, which for a folder is its kustomization."""
    path = posixpath.join(posixpath.dirname(name.path), text_of(name))
    paths = (path, *(posixpath.join(path, own) for own in _NAMES))
    return next(filter(None, map(tree.resolve, paths)), None) if text_of(name) else None


@cache
def _build(tree: Tree, top: str) -> Build:
    builder = _Builder(tree)
    return Build(builder.build(top, [], ()), builder.complete)


class _Builder:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._former_names: dict[Node | None, set[str]] = {}  # by the node of the name that replaced them
        self.complete = True

    def build(self, path: str, resources: list[Node], within: tuple[str, ...]) -> list[Node]:
        """A component changes the `resources` that it is given."""
        spend(_ENTRY)
        source = self._tree.needed(path)
        root = read_yaml(source).root if source else None
        if source is None or root is None or path in within:
            self.complete = False
            return resources
        within = (*within, path)
        for file in self._files(root, "resources", "bases"):
            is_folder = posixpath.basename(file) in _NAMES
            resources = [*resources, *(self.build(file, [], within) if is_folder else self._documents(file))]
        for generator in items_of(root, "configMapGenerator"):
            resources = self._generated(resources, generator)
        for file in self._files(root, "components"):
            resources = self.build(file, resources, within)
        entries = [item for key in _PATCHES for item in items_of(root, key)]
        resources = self._with_patches(resources, source, entries) if entries else resources
        steps = 1 + len(items_of(root, "images")) + len(items_of(root, "configMapGenerator"))
        spend(steps * len(resources) * _RESOURCE)
        for image in items_of(root, "images"):
            resources = [_with_image(resource, image) for resource in resources]
        not_applied = (item for key in _NOT_APPLIED for item in items_of(root, key))
        self.complete = self.complete and not any(map(self._may_change_launch, not_applied))
        return [self._renamed(resource, root) for resource in resources]

    def _may_change_launch(self, step: Node) -> bool:
        """Goes by the words of a replacement or a transformer, which is written in place or in a file."""
        file = _file(self._tree, step.get("path") or step)
        if step.text and (file is None or posixpath.basename(file) in _NAMES):
            return True
        roots = self._documents(file) if file else [] if step.get("path") else [step]
        return not roots or any(_OF_LAUNCH.search(str(root.data)) for root in roots)

    def _files(self, root: Node, *keys: str) -> Iterator[str]:
        """One that is remote or missing is left out. It changes nothing, unless it is a component."""
        for key in keys:
            for item in items_of(root, key):
                if file := _file(self._tree, item):
                    yield file
                elif key == "components":
                    self.complete = False

    def _documents(self, path: str) -> Sequence[Node]:
        source = self._tree.needed(path)
        return [root for root in read_yaml(source).documents if not is_schema(root)] if source else ()

    def _patches(self, kustomization: Source, entry: Node) -> Sequence[Node]:
        if file := _file(self._tree, entry.get("path") or entry):
            patches = self._documents(file)
        else:
            text = (entry.get("patch") or entry).embedded(kustomization)
            patches = [placed(root, text) for root in read_yaml(Source(text.path, text.text)).documents]
        self.complete = self.complete and any(patch.entries or patch.items for patch in patches)
        return [patch for patch in patches if patch.entries or patch.items]

    def _with_patches(self, resources: list[Node], kustomization: Source, entries: Sequence[Node]) -> list[Node]:
        """A patch that gives a plain name is tried only on the resources that have borne it."""
        current, by_name = dict(enumerate(resources)), defaultdict[str, set[int]](set)

        def note_names(position: int) -> None:
            for name in self._names(current[position]):
                by_name[name].add(position)

        for position in current:
            note_names(position)
        for entry in entries:
            target = entry.get("target")
            for patch in self._patches(kustomization, entry):
                name = text_of(target, "name") if target else text_of(patch, "metadata", "name")
                for position in list(by_name[name] if re.fullmatch(r"[\w-]+", name) else current):
                    spend(_RESOURCE)
                    if position in current and (patched := self._patched(current[position], patch, target)):
                        current[position] = patched
                        note_names(position)
                    else:
                        current.pop(position, None)
        return list(current.values())

    def _patched(self, resource: Node, patch: Node, target: Node | None) -> Node | None:
        if not self._is_target(resource, patch, target):
            return resource
        if patch.entries:
            result = merged(resource, patch, by_key=text_of(resource, "kind") in WORKLOADS - {"LeaderWorkerSet"})
            if result and (name := resource.get("metadata", "name")):  # a patch with a target may bear any name
                return with_entries(_with_name(result, name), {"kind": resource.get("kind")}, {})
            return result
        try:
            return reduce(operated, patch.items, resource)
        except PatchError:
            self.complete = False
            return resource

    def _is_target(self, resource: Node, patch: Node, target: Node | None) -> bool:
        kind, names = text_of(resource, "kind"), self._names(resource)
        if target is None:
            return kind == text_of(patch, "kind") and text_of(patch, "metadata", "name") in names
        namespaces = {text_of(target, "namespace"), text_of(resource, "metadata", "namespace")} - {""}
        if len(namespaces) > 1 or not (self._matches(target, "kind", {kind}) and self._matches(target, "name", names)):
            return False
        selectors = (("labelSelector", "labels"), ("annotationSelector", "annotations"))
        if all(_selects(text_of(target, key), resource.get("metadata", block)) for key, block in selectors):
            return True
        self.complete = False  # a kustomization may have added the label, or the selector may be of another form
        return False

    def _matches(self, target: Node, key: str, texts: set[str]) -> bool:
        """Only plain alternatives and `.*` are followed, since another pattern could take any time."""
        pattern = (text_of(target, key) or ".*").removeprefix("^").removesuffix("$").removeprefix("(").removesuffix(")")
        if not re.fullmatch(r"(?:[\w.|-]|\.\*)*", pattern) or pattern.count("*") > 4:
            self.complete = False
            return False
        return any(re.fullmatch(pattern, text) for text in texts)

    def _names(self, resource: Node) -> set[str]:
        name = resource.get("metadata", "name")
        return {text_of(name), *self._former_names.get(name, ())}

    def _renamed(self, resource: Node, kustomization: Node) -> Node:
        """A ConfigMap keeps its name, since Kustomize renames the references to it too."""
        name, before, after = (
            resource.get("metadata", "name"),
            *(text_of(kustomization, key) for key in ("namePrefix", "nameSuffix")),
        )
        if not (name and (before or after)) or text_of(resource, "kind") == "ConfigMap":
            return resource
        new = _scalar(name, f"{before}{name.text}{after}")
        self._former_names[new] = self._names(resource)
        return _with_name(resource, new)

    def _generated(self, resources: list[Node], generator: Node) -> list[Node]:
        """Adds the ConfigMap of a generator's `envs` and `literals`, in place of any that it merges or replaces."""
        name = generator.get("name")
        if name is None:
            return resources
        earlier = [
            found for found in resources if text_of(found, "kind") == "ConfigMap" and name.text in self._names(found)
        ]
        data = earlier[0].get("data") if earlier and text_of(generator, "behavior") == "merge" else None
        pairs = list(self._generated_pairs(generator))
        empty = Map(generator.path, generator.start, generator.end)
        data = with_entries(
            data or empty, {key.text: value for key, value in pairs}, {key.text: key for key, _ in pairs}
        )
        made = _with_name(with_entries(empty, {"kind": _scalar(name, "ConfigMap"), "data": data}, {}), name)
        return [*(found for found in resources if found not in earlier), made]

    def _generated_pairs(self, generator: Node) -> Iterator[tuple[Scalar, Scalar]]:
        for source in self._tree.find_all(self._files(generator, "envs")):
            for setting in read_dotenv(source):
                key, value = setting.span, setting.value.span
                yield (
                    Scalar(key.path, key.start, key.end, setting.name),
                    Scalar(value.path, value.start, value.end, setting.value.text),
                )
        for item in items_of(generator, "literals"):
            name, _, text = text_of(item).partition("=")
            path, start, end = item.path, item.inside.start, item.inside.end
            yield (
                Scalar(path, start, start + len(name), name),
                Scalar(path, min(start + len(name) + 1, end), end, text.strip("'\"")),
            )


def _selects(selector: str, labels: Node | None) -> bool:
    terms = (re.split("==?", term, maxsplit=1) for term in selector.replace(" ", "").split(",") if term)
    return all(labels and term[0] in labels.entries and term[1:] in ([], [text_of(labels, term[0])]) for term in terms)


def _scalar(place: Node, text: str) -> Scalar:
    return Scalar(place.path, place.start, place.end, text, place.style)


def _with_name(resource: Node, name: Node) -> Node:
    metadata = resource.get("metadata") or Map(name.path, name.start, name.end)
    return with_entries(resource, {"metadata": with_entries(metadata, {"name": name}, {})}, {})


def _with_image(node: Node, change: Node) -> Node:
    """Applies one entry of `images` to each `image` below a node. What it does not change stays the same node."""
    spend(5)
    if node.items:
        items = [_with_image(item, change) for item in node.items]
        return node if items == list(node.items) else Seq(node.path, node.start, node.end, items=items)
    entries = {
        key: _new_image(value, change) if key == "image" and value.text else _with_image(value, change)
        for key, value in node.entries.items()
    }
    return node if entries == dict(node.entries) else with_entries(node, entries, {})


def _new_image(image: Node, change: Node) -> Node:
    name, version = re.split(r"(?=@|:[^/]*$)|$", text_of(image), maxsplit=1)
    place = change.get("newTag") or change.get("digest") or change.get("newName")
    if place is None or text_of(change, "name") not in (name, image.text):
        return image
    tag, digest = text_of(change, "newTag"), text_of(change, "digest")
    if tag or digest:
        version = (f":{tag}" if tag else "") + (f"@{digest}" if digest else "")
    return _scalar(place, (text_of(change, "newName") or name) + version)
