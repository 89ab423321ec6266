"""A server's parallel sizes against the GPUs that it can have."""

from __future__ import annotations

import re
from collections.abc import Iterator
from math import prod

from checker.checks.findings import Fault
from checker.checks.launch.deployments import Deployment, as_written, fault, is_known, server_name, servers
from checker.checks.launch.images import vendor_of_image
from checker.checks.launch.tables import Ranks, Tables, tables
from checker.core.facts import Allotment, Launch, Related
from checker.core.wording import count, listing
from checker.engines.hardware import hardware
from checker.engines.options import Option, Options
from checker.engines.parsed import Parsed
from checker.project.snapshot import Snapshot
from checker.readers.gpus import listed_gpus
from checker.repo.tree import Tree


def beyond_allotment(side: Snapshot) -> Iterator[Fault]:
    """Servers that need more GPUs than their worker, container or list of devices has."""
    known = tables(side.policy.tree)
    for deployment, server, data in servers(side):
        launch = server.launch
        limits = [launch.gpus, None if deployment.recipe else _visible(launch, side.policy.tree)]
        limit = min(filter(None, limits), default=None)
        found = _shortage(deployment, server, data.ranks, limit) if limit else None
        if found and (deployment.recipe or not _may_be_in_cluster(side, launch, known)):
            yield found


def beyond_node(side: Snapshot) -> Iterator[Fault]:
    """Rows for one node whose server needs more GPUs than the runners file gives that node."""
    layout = side.layout
    if layout is None:
        return
    for deployment, server, data in servers(side):
        launch = server.launch
        runner = launch.point.nodes.get(layout.profile.points.runner) if launch.point else None
        if runner and runner.text and not launch.multinode and (size := layout.machines.most_gpus(runner.text)):
            limit = Allotment(size, runner.span, f"a node of `{runner.text}` has")
            if found := _shortage(deployment, server, data.ranks, limit):
                yield found


def _visible(launch: Launch, tree: Tree) -> Allotment | None:
    """Where several variables list the GPUs, the longest list is taken."""
    known, vendor = hardware(tree), vendor_of_image(launch.image, tree)
    vendors = [known.vendors[vendor]] if vendor in known.vendors else known.vendors.values()
    names = {name for entry in vendors for name in entry.variables if name in launch.env}
    lists = [listed_gpus(launch.env[name].value, f"`{name}` lists") for name in names]
    return max(filter(None, lists), default=None) if all(lists) else None


def _may_be_in_cluster(side: Snapshot, launch: Launch, known: Tables) -> bool:
    texts = (source.text for source in side.tree.find_all(launch.files))
    return launch.multinode or any(re.search(pattern, text) for text in texts for pattern in known.clusters)


def _is_spread(options: Options, ranks: Ranks) -> bool:
    given = ((options.get(name), local) for name, local in ranks.spreading.items())
    return any(option and not (is_known(option) and option.value in local) for option, local in given)


def _size(option: Option | None) -> int:
    """0 for an option that is absent or not known, so that what is counted is the least that the server needs."""
    number = option.number if option and is_known(option) else None
    return number if isinstance(number, int) and number > 0 else 0


def _shortage(deployment: Deployment, server: Parsed, ranks: Ranks, limit: Allotment) -> Fault | None:
    options, launch = server.options, server.launch
    factors = [options.get(*names) for names in ranks.sizes]
    if not options.get(*ranks.replicas_unless):
        factors.append(options.get(*ranks.replicas))
    counted = [option for option in factors if option and _size(option) > 1]
    needed = prod(map(_size, counted))
    # A recipe gives a worker its GPUs on all of its nodes, so spreading it gains nothing.
    if deployment.recipe is None:
        if _is_spread(options, ranks):
            return None
        if (first := options.get(*ranks.first_gpu)) and _size(first):
            needed += _size(first)
            counted.append(first)
    if needed <= limit.count:
        return None
    written = listing(map(as_written, counted))
    message = (
        f"{server_name(launch)} needs {needed} GPUs for {written}, but {limit.source} only "
        f"{count(limit.count, 'GPU')}, so it cannot start; lower the size or give it {needed}"
    )
    stops = deployment.recipe is not None or launch.point is not None or ranks.stops.holds(server.release.version)
    certain = stops and limit.certain and options.complete and all(option.final for option in counted)
    place = Related(limit.span, f"{limit.source} {count(limit.count, 'GPU')}")
    return fault(launch, counted[0].span, f"{launch.role} {needed} {limit.count}", message, certain, place)
