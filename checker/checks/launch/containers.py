"""Well-known traps in the container around a server."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from checker.checks.engine.faults import STOPS, shown
from checker.checks.engine.review import review
from checker.checks.findings import Fault
from checker.checks.launch.deployments import Deployment, as_written, fault, is_known, server_name, servers
from checker.checks.launch.tables import EngineLaunch, tables
from checker.core.facts import Container, Launch, Related, Word
from checker.engines.launchers import launchers
from checker.engines.options import Use
from checker.engines.parsed import Parsed
from checker.project.snapshot import Snapshot

_SIZE = re.compile(r"(?i)(\d{1,20}(?:\.\d+)?) ?([kmgt]?)i?b?")
_MORE_MEMORY = {
    "docker": "give `--ipc=host` or `--shm-size=16g`",
    "compose": "set `ipc: host` or `shm_size: 16g`",
    "kubernetes": "mount an `emptyDir` of several GiB with `medium: Memory` there",
}
_OTHER_ENTRY_POINT = {
    "docker": "replace it with `--entrypoint`",
    "dockerfile": "replace it with `ENTRYPOINT`",
    "compose": "replace it with `entrypoint`",
    "kubernetes": "replace it with `command`",
}


def _contained(side: Snapshot) -> Iterator[tuple[Deployment, Parsed, EngineLaunch, Container]]:
    for deployment, server, data in servers(side):
        if server.launch.container:
            yield deployment, server, data, server.launch.container


def repeated_entry_points(side: Snapshot) -> Iterator[Fault]:
    """Commands that name the server although the image starts it."""
    known = launchers(side.policy.tree)
    for _, server, _, container in _contained(side):
        launch, image = server.launch, container.started_by
        if image and not launch.implied and known.is_own_image(image):
            message = (
                f"`{image.text}` starts `{known.entry_of_image(image)}` itself and takes this whole command for its "
                f"arguments, so {STOPS}; keep only the arguments, or {_OTHER_ENTRY_POINT[container.tool]}"
            )
            # A Dockerfile's command is only a default.
            certain = image.certain and container.tool != "dockerfile" and server.judged == "exact"
            found = fault(launch, launch.span, launch.entry, message, certain, Related(image.span, "the image"))
            yield found._replace(image=image.text, fatal=found.cap is None)


def unexpanded_variables(side: Snapshot) -> Iterator[Fault]:
    """Words in which a variable of the container stays as it is written. A value that is refused has its own rule."""
    for _, server, _, container in _contained(side):
        launch, options = server.launch, server.options
        values: list[tuple[Use | None, Word]] = [(None, word) for word in options.leading]
        values += [(use, word) for use in options.uses if not use.filed for word in use.values]
        for use, word in values:
            names = re.findall(r"\$\{?(\w+)", word.text) if word.known else ()
            name = next((name for name in names if name in launch.env), None)
            if name and not (
                use and any(found.span == use.word.span for found in review(side).faults["flag-invalid-value"])
            ):
                remedy = f"write `$({name})`" if container.tool == "kubernetes" else "let a shell expand it"
                taker = f"`{use.match.written}`" if use else server_name(launch)
                message = f"{taker} gets the text {shown(word.text)}, since nothing expands `${name}`; {remedy}"
                yield fault(launch, word.span, word.text, message, False)


def small_shared_memories(side: Snapshot) -> Iterator[Fault]:
    """A plugin for other hardware may drive all of its devices from one process, so it is left out."""
    most = tables(side.policy.tree).small_shared_memory
    for _, server, data, container in _contained(side):
        if server.window and server.window.plugin:
            continue
        sizes = (server.options.get(*names) for names in data.ranks.sizes)
        option = next((size for size in sizes if size and is_known(size) and (size.number or 0) > 1), None)
        size, launch = container.memory_size, server.launch
        if option and container.own_memory and (size is None or 0 < _mebibytes(size) <= most):
            message = (
                f"the workers of {as_written(option)} talk through /dev/shm, which has only "
                f"{size.text if size else '64 MB'}, so they may fail or hang; {_MORE_MEMORY[container.tool]}"
            )
            related = [Related(size.span, "its size")] if size else []
            yield fault(launch, option.span, "shm", message, False, *related)


def _mebibytes(size: Word) -> float:
    """0 for a size that is not known. The few per cent between MB and MiB do not matter here."""
    found = _SIZE.fullmatch(size.text)
    return float(found[1]) * 1024.0 ** ("kmgt".find(found[2].lower() or "-") - 1) if found else 0


def stray_probes(side: Snapshot) -> Iterator[Fault]:
    for deployment, server, data, container in _contained(side):
        launch, option = server.launch, server.options.get(*data.port)
        is_wrapped = server.catalog is None or server.catalog.entry(launch.entry).wrapper
        if is_wrapped or not server.options.complete or (option and not is_known(option)):
            continue
        port = option.number if option else data.default_port
        for probe in container.probes if port else ():
            if probe.text.lstrip("0") != str(port) and not _is_mentioned(probe.text, deployment, server):
                message = (
                    f"the probe asks port {probe.text}, but {server_name(launch)} listens on {port}, so it never "
                    f"counts as healthy; make them the same"
                )
                related = Related(option.span if option else launch.span, f"it listens on {port}")
                yield fault(launch, probe.span, f"{probe.text} {port}", message, False, related)


def _is_mentioned(port: str, deployment: Deployment, server: Parsed) -> bool:
    """Whether the container gives the port to anything, or starts another server, which may then listen on it."""
    launch = server.launch
    if any(other.launch.container is launch.container for other in deployment.servers if other is not server):
        return True
    neighbours = [
        command for command in deployment.commands if command.image == launch.image and command.span != launch.span
    ]
    words = [*launch.argv, *(word for command in neighbours for word in command.words)]
    return any(re.search(rf"(?<![\d.]){port}(?!\d)", word.text) for word in words)


def clashing_services(side: Snapshot) -> Iterator[Fault]:
    """Services for which Kubernetes sets a variable that the engine reads as a number."""
    by_variable: dict[int, dict[str, list[Word]]] = {}  # the pods of a namespace share one tuple of Services
    for _, server, data, container in _contained(side):
        launch = server.launch
        if id(container.services) not in by_variable:
            by_variable[id(container.services)] = _by_port_variable(container.services)
        for name in data.port_variables:
            for service in by_variable[id(container.services)].get(name, ()):
                if name not in launch.env and not _is_unset(side, launch, name):
                    message = (
                        f"for a Service named `{service.text}`, Kubernetes sets `{name}` to a `tcp://` address in each "
                        f"pod that starts after it, and then {STOPS}; rename it, or set `enableServiceLinks: false`"
                    )
                    yield fault(launch, service.span, name, message, False, Related(launch.span, "the server"))


def _by_port_variable(services: Iterable[Word]) -> dict[str, list[Word]]:
    found: dict[str, list[Word]] = {}
    for service in services:
        found.setdefault(f"{service.text.upper().replace('-', '_')}_PORT", []).append(service)
    return found


def _is_unset(side: Snapshot, launch: Launch, name: str) -> bool:
    texts = (source.text for source in side.tree.find_all(launch.files))
    return any(re.search(rf"(?:unset|-u) [\w ]*\b{name}\b", text) for text in texts)
