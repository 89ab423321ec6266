"""Where the containers of a Kubernetes resource are, and what their pod gives them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

from checker.core.facts import Container, Word
from checker.core.nodes import Node
from checker.readers.containers.fields import items_of, text_of

# No operator adds to the pods of these kinds.
WORKLOADS = frozenset("Pod Deployment StatefulSet DaemonSet ReplicaSet Job CronJob LeaderWorkerSet".split())
_PROBES = ("startupProbe", "readinessProbe", "livenessProbe")


def is_schema(resource: Node) -> bool:
    """Whether it only defines a kind. It is then often huge, and starts nothing."""
    return text_of(resource, "kind") == "CustomResourceDefinition"


@cache
def pod_containers(resource: Node) -> list[tuple[Node, Node]]:
    """Each container, with its pod."""
    pods = () if is_schema(resource) else resource.mappings()
    return [
        (container, pod)
        for pod in pods
        for key in ("containers", "initContainers")
        if key in pod.entries
        for container in pod.entries[key].items
        if container.entries
    ]


def is_whole(resource: Node) -> bool:
    """Whether its pods run as they are written. A patch for a Deployment or the like seldom repeats the selector."""
    kind = text_of(resource, "kind")
    needs_selector = kind in ("Deployment", "StatefulSet", "DaemonSet", "ReplicaSet")
    return kind in WORKLOADS and not (needs_selector and resource.get("spec", "selector") is None)


def container_in(pod: Node, node: Node, started_by: Word | None, services: Sequence[Word]) -> Container:
    mounted = {text_of(item, "mountPath").rstrip("/"): text_of(item, "name") for item in items_of(node, "volumeMounts")}
    volumes = (volume for volume in items_of(pod, "volumes") if text_of(volume, "name") == mounted.get("/dev/shm"))
    limit = next((volume.get("emptyDir", "sizeLimit") for volume in volumes), None)
    shares = pod.value("hostIPC") or "/dev" in mounted or ("/dev/shm" in mounted and limit is None)
    return Container(
        "kubernetes",
        started_by,
        own_memory=not shares,
        memory_size=limit.word if limit else None,
        probes=tuple(_probed_ports(node)) if _is_alone(pod) else (),
        services=() if pod.value("enableServiceLinks") is False else tuple(services),
    )


@cache
def _is_alone(pod: Node) -> bool:
    """Whether no other container, and no program of the node, can answer on a port."""
    has_sidecar = any(text_of(item, "restartPolicy") == "Always" for item in items_of(pod, "initContainers"))
    return len(items_of(pod, "containers")) == 1 and not has_sidecar and not pod.value("hostNetwork")


def _probed_ports(container: Node) -> Iterator[Word]:
    named = {text_of(item, "name"): item.get("containerPort") for item in items_of(container, "ports")}
    for action in filter(None, (container.get(probe, way) for probe in _PROBES for way in ("httpGet", "tcpSocket"))):
        written = action.get("port")
        port = named.get(text_of(written)) or written
        if port and text_of(port).isdecimal() and not action.get("host"):
            yield port.word
