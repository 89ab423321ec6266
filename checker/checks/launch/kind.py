"""The `launch` kind, which judges a launch as a whole."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Literal

from checker.checks.findings import Fault
from checker.checks.launch import clients, containers, gpus, images, offloading, peers, placing, workload
from checker.config.loading import Model
from checker.config.rules import Rule
from checker.project.snapshot import Snapshot

Code = Literal[
    "gpus",
    "node",
    "context",
    "precision",
    "peers",
    "image",
    "placing",
    "client",
    "offloading",
    "entry-point",
    "unexpanded",
    "shared-memory",
    "probe",
    "service",
]
_CHECKS: dict[Code, Callable[[Snapshot], Iterator[Fault]]] = {
    "gpus": gpus.beyond_allotment,
    "node": gpus.beyond_node,
    "context": workload.short_contexts,
    "precision": workload.other_precisions,
    "peers": peers.disagreements,
    "image": images.misfits,
    "placing": placing.misplaced,
    "client": clients.mismatches,
    "offloading": offloading.disagreements,
    "entry-point": containers.repeated_entry_points,
    "unexpanded": containers.unexpanded_variables,
    "shared-memory": containers.small_shared_memories,
    "probe": containers.stray_probes,
    "service": containers.clashing_services,
}


class Params(Model):
    """Reports one sort of fault in a launch as a whole. `{message}` says what happens, and what to write."""

    fault: Code


def check(rule: Rule, params: Params, side: Snapshot) -> Iterator[Fault]:
    return _CHECKS[params.fault](side)
