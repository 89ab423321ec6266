"""The containers of Kubernetes manifests, as Kustomize builds them and the kubelet starts them."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property

from checker.core.facts import FileFacts, Setting, Word
from checker.core.nodes import Node
from checker.core.source import Source, Span, Text
from checker.core.yaml import YAML, read_yaml
from checker.readers.container import Start, start_facts
from checker.readers.containers.fields import Fields, items_of, templates, text_of
from checker.readers.containers.kustomize import Build, builds_with
from checker.readers.containers.pods import container_in, is_whole, pod_containers
from checker.readers.embedded import TEMPLATE, combined, filled, variable
from checker.readers.gpus import gpu_type, of_container
from checker.repo.tree import Tree
from checker.shell.values import assume, plain, unknown

SHARED_KINDS = re.compile(r"(?m)^kind: *\W?(?:ConfigMap|Service)\b")  # what the pods of other files may depend on
_REFERENCE = r"\$\((?P<reference>[A-Za-z_][\w.-]*)\)"
_SHELL_VARIABLE = r"\$\{(?P<braced>\w+)(?:(?P<operator>:?[-=])(?P<default>[^{}]*)|[^{}]*)\}|\$(?P<bare>[A-Za-z_]\w*)"
_RUNNING = frozenset({"command", "args", "env", "envFrom"})


def expanded(text: Text, is_script: bool, env: Mapping[str, Setting], in_pod: bool = True) -> Word:
    """Kubernetes fills in `$(name)` and halves `$$`.

    It leaves `$NAME` as it is. One that the container does not declare is taken to be for a tool such as `envsubst`.
    """

    def fill(hole: re.Match[str], span: Span) -> Word:
        names = hole.groupdict()
        if hole[0] == "$$":
            return Word("$", span)
        if name := names["reference"]:
            if name in env:
                return plain(env[name].value)
            return Word(hole[0], span) if is_script and not name.isupper() else unknown(name, span)
        declared = env.get(names.get("braced") or names.get("bare") or "")
        if in_pod and declared and (declared.value.known or declared.value.span == declared.span):  # or `valueFrom`
            return Word(hole[0], span)
        return variable(hole, span, {})

    holes = [templates(is_script), _REFERENCE]
    if in_pod:
        holes.append(r"\$\$")
    if not is_script:
        holes.append(_SHELL_VARIABLE)
    return filled(text, "|".join(holes), fill)


class _Files(Mapping[str, Word]):
    """Each is read when it is asked for, since a launch needs few of them."""

    def __init__(self, nodes: Mapping[str, Node], fields: Fields) -> None:
        self._nodes, self._fields = nodes, fields

    def __getitem__(self, name: str) -> Word:
        return self._fields.value(self._nodes[name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._nodes)

    def __len__(self) -> int:
        return len(self._nodes)


class Resources:
    """The ConfigMaps and Services of a file, a folder or a build, looked up once for all of its pods."""

    def __init__(self, resources: Sequence[Node]) -> None:
        self._resources = resources

    @cached_property
    def config_maps(self) -> dict[str, list[Node]]:
        by_name: dict[str, list[Node]] = {}
        for resource in _of_kind(self._resources, "ConfigMap"):
            by_name.setdefault(text_of(resource, "metadata", "name"), []).append(resource)
        return by_name

    @cached_property
    def files(self) -> dict[str, Node]:
        blocks = (resource.get("data") for resource in _of_kind(self._resources, "ConfigMap"))
        return {name: node for data in blocks if data for name, node in data.entries.items()}

    @cache
    def services(self, namespace: str) -> tuple[Word, ...]:
        """The names of those that have an address, for which Kubernetes sets variables."""
        return tuple(
            name.word
            for service in _in_namespace(_of_kind(self._resources, "Service"), namespace)
            if (name := service.get("metadata", "name"))
            and text_of(service, "spec", "clusterIP") != "None"
            and text_of(service, "spec", "type") != "ExternalName"
        )


_NONE = Resources(())


class Surroundings:
    """The ConfigMaps and Services that are applied with a pod: those of its build or its file, then of its folder."""

    def __init__(self, source: Source, tree: Tree, own: Resources, is_build: bool = False) -> None:
        self.source, self.tree = source, tree
        self._own, self._is_build = own, is_build
        self._fields = Fields(source, tree, lambda text, _: filled(text, TEMPLATE, _unknown_part))

    @property
    def _beside(self) -> Resources:
        is_alone = self._is_build or not self.source.path.endswith(YAML)
        return _NONE if is_alone else _shared_in(self.tree, posixpath.dirname(self.source.path))

    @property
    def files(self) -> Mapping[str, Word]:
        """The files that its own ConfigMaps hold, by their names."""
        return _Files(self._own.files, self._fields)

    def config_map(self, name: str, user: Node) -> dict[str, Setting]:
        """One from another file of the folder is assumed to be applied too."""
        for resources in (self._own, self._beside):
            named = [*_in_namespace(resources.config_maps.get(name, ()), text_of(user, "metadata", "namespace"))]
            if len(named) == 1 and (data := named[0].get("data")):
                is_assumed = resources is not self._own
                return {found.name: _doubted(found, is_assumed) for found in self._fields.settings(data)}
        return {}

    @cache
    def services(self, namespace: str) -> tuple[Word, ...]:
        return self._own.services(namespace) + self._beside.services(namespace)


def _unknown_part(hole: re.Match[str], span: Span) -> Word:
    return variable(hole, span, {})


def _doubted(setting: Setting, is_assumed: bool) -> Setting:
    if "$" in setting.value.text:  # a tool may fill it in
        return setting._replace(value=unknown(setting.name, setting.value.span))
    return setting._replace(value=assume(setting.value)) if is_assumed else setting


def _of_kind(resources: Iterable[Node], kind: str) -> Iterator[Node]:
    return (resource for resource in resources if text_of(resource, "kind") == kind)


def _in_namespace(resources: Iterable[Node], namespace: str) -> Iterator[Node]:
    """Those that may be in it. An empty namespace may be any."""
    return (found for found in resources if not namespace or text_of(found, "metadata", "namespace") in ("", namespace))


@cache
def manifests_by_folder(tree: Tree) -> dict[str, list[str]]:
    folders: dict[str, list[str]] = {}
    for path in tree.paths:
        if path.endswith(YAML):
            folders.setdefault(posixpath.dirname(path), []).append(path)
    return folders


@cache
def _shared_in(tree: Tree, folder: str) -> Resources:
    """The resources of a folder's files that hold no pod. A file with a pod of its own is another deployment."""
    sources = tree.find_all(manifests_by_folder(tree).get(folder, ()))
    shared = (
        source for source in sources if not source.holds("containers:") and SHARED_KINDS.search(source.searchable)
    )
    return Resources([resource for source in shared for resource in read_yaml(source).documents])


@cache
def _resources_of(build: Build) -> Resources:
    return Resources(build.resources)


def read_manifest(source: Source, documents: Sequence[Node], tree: Tree) -> Iterator[FileFacts]:
    """A container that a kustomization changes is judged as it is built, in the file that has its last command."""
    if not source.holds("ontainers"):
        return
    builds = builds_with(tree, source)
    built: set[Node] = set()
    for build in builds:
        around = Surroundings(source, tree, _resources_of(build), is_build=True)
        for resource, pod, node in _containers_by_file(build).get(source.path, ()):
            built.add(node)
            facts = _container_facts(resource, pod, node, around, is_whole(resource) and build.complete)
            yield facts if build.complete else _assumed(facts)
    around = Surroundings(source, tree, Resources(documents))
    places = {_place(node) for node in built}
    for resource in documents:
        for node, pod in pod_containers(resource):
            if node not in built:
                facts = _container_facts(resource, pod, node, around, is_whole(resource) and not builds)
                is_merged = _place(node) in places or (builds and not node.entries.keys() & {"command", "args"})
                yield facts._replace(launches=()) if is_merged else _assumed(facts) if builds else facts


def _assumed(facts: FileFacts) -> FileFacts:
    return facts._replace(launches=tuple(launch._replace(assumed=True) for launch in facts.launches))


def _place(container: Node) -> Span:
    return next((container.keys[key] for key in ("command", "args", "image") if key in container.keys), container).span


@cache
def _containers_by_file(build: Build) -> dict[str, list[tuple[Node, Node, Node]]]:
    found: dict[str, list[tuple[Node, Node, Node]]] = {}
    for resource in build.resources:
        for node, pod in pod_containers(resource):
            found.setdefault(_place(node).path, []).append((resource, pod, node))
    return found


def _container_facts(resource: Node, pod: Node, node: Node, around: Surroundings, whole: bool) -> FileFacts:
    """`whole` says that nothing else adds to the pod."""
    path, env = around.source.path, dict[str, Setting]()
    fields = Fields(around.source, around.tree, lambda text, is_script: expanded(text, is_script, env))
    image = fields.image(node)
    own = FileFacts(path, images=(image,) if image and image.span.path == path else ())
    if _RUNNING.isdisjoint(node.entries):
        return own
    for setting in _settings(resource, node, fields, around):
        env[setting.name] = setting
    command = fields.words(node.get("command"))
    words = [*command, *fields.words(node.get("args"), command)]
    start = Start(words, _place(node), env, image, bool(command), inline=around.files)
    if whole:
        services = around.services(text_of(resource, "metadata", "namespace"))
        start = start._replace(container=container_in(pod, node, None if command else image, services))
    facts = start_facts(start._replace(gpus=of_container(node, env), hardware=gpu_type(pod)), around.tree)
    settings = tuple(setting for setting in env.values() if setting.span.path == path)
    return combined(path, [own._replace(settings=settings), facts])


def _settings(resource: Node, container: Node, fields: Fields, around: Surroundings) -> Iterator[Setting]:
    """In the kubelet's order, so that each value can use the earlier ones."""
    for item in items_of(container, "envFrom"):
        if name := text_of(item, "configMapRef", "name"):
            for setting in around.config_map(name, resource).values():
                yield setting._replace(name=text_of(item, "prefix") + setting.name)
    references = {
        text_of(item, "name"): item.get("valueFrom", "configMapKeyRef") for item in items_of(container, "env")
    }
    for setting in fields.settings(block) if (block := container.get("env")) else ():
        if reference := references.get(setting.name):
            found = around.config_map(text_of(reference, "name"), resource).get(text_of(reference, "key"))
            yield setting._replace(value=found.value) if found else setting
        else:
            yield setting
