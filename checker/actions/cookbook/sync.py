"""Building a new lock from the cookbooks."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack

from checker.actions.cookbook import sglang, vllm, vllm_site
from checker.actions.cookbook.harvest import Harvest, Location
from checker.actions.cookbook.sources import opened
from checker.checks.cookbook.lock import Lock, Origin, Reference, engine_of, source_key
from checker.core.errors import UsageError
from checker.core.facts import Launch
from checker.core.structs import Struct
from checker.core.wording import count, listing
from checker.engines.parsed import parsed
from checker.repo.tree import Tree


class Cookbook(Struct):
    url: str
    sparse: tuple[str, ...]
    read: Callable[[Mapping[str, Tree], Harvest], None]
    further: Callable[[Tree], Iterable[Location]] | None = None  # the sources that the first one points to


COOKBOOKS = {
    "vllm": Cookbook(
        "https://github.com/vllm-project/recipes", vllm_site.SPARSE, vllm.import_vllm, vllm_site.model_sources
    ),
    "sglang": Cookbook("https://github.com/sgl-project/sglang", sglang.SPARSE, sglang.import_sglang),
}


class Request(Struct):
    engine: str
    sources: tuple[Location, ...]
    models: tuple[str, ...] | None  # None for all
    allow_fewer: bool = False


def models_used(launches: Iterable[Launch]) -> Mapping[str, set[str]]:
    """For each engine, the models that these launches serve."""
    found: dict[str, set[str]] = {engine: set() for engine in COOKBOOKS}
    for launch in launches:
        model = parsed(launch, None).model
        if model and "<?" not in model and launch.engine in found:
            found[launch.engine].add(model)
    return found


def synced(old: Lock, request: Request, tree: Tree) -> Lock:
    """The lock with one engine's cookbook imported afresh. What came from elsewhere stays."""
    engine = request.engine
    harvest = Harvest(engine, tree, request.models)
    origins = _import(request, harvest)
    if not request.allow_fewer:
        _refuse_losses(old, request, harvest)
    notes = {
        "models": request.models,
        "unread": dict(sorted(harvest.unread.items())),
        "unknown_keys": {key: tuple(sorted(paths)) for key, paths in sorted(harvest.unknown_keys.items())},
    }
    origins[engine] = origins[engine].model_copy(update=notes)
    return Lock(
        sources={key: origin for key, origin in old.sources.items() if engine_of(key) != engine} | origins,
        references=(*(entry for entry in old.references if engine_of(entry.source) != engine), *harvest.references),
        additions=(*(entry for entry in old.additions if engine_of(entry.source) != engine), *harvest.additions),
        unsupported=(*(entry for entry in old.unsupported if engine_of(entry.source) != engine), *harvest.unsupported),
    )


def _import(request: Request, harvest: Harvest) -> dict[str, Origin]:
    """Reads the request's sources or, if it has only one, that and those which it points to."""
    cookbook = COOKBOOKS[request.engine]
    with ExitStack() as stack:
        copies = [stack.enter_context(opened(*source, cookbook.sparse)) for source in request.sources]
        for source in cookbook.further(copies[0][0]) if cookbook.further and len(copies) == 1 else ():
            try:
                copies.append(stack.enter_context(opened(*source, cookbook.sparse)))
            except UsageError as error:
                advice = f"the cookbook's models are there, so name a copy of it in a second --{request.engine}"
                raise UsageError(f"{error}; {advice}") from error
        keyed = {source_key(request.engine, index): copy for index, copy in enumerate(copies)}
        cookbook.read({key: tree for key, (tree, _) in keyed.items()}, harvest)
    return {key: origin for key, (_, origin) in keyed.items()}


def _refuse_losses(old: Lock, request: Request, harvest: Harvest) -> None:
    """A cookbook that has moved or changed its form reads as one with few commands, or none."""
    engine, found = request.engine, _distinct(harvest.references)
    had = _distinct(
        entry for entry in old.references if engine_of(entry.source) == engine and harvest.wants(entry.model)
    )
    if found * 2 < had:
        complaint = f"gave {count(found, 'command')} for the models of which the lock has {had}"
    elif not found and (request.models is None or (request.models and not harvest.pages)):
        complaint = "gave no command" + (f" for {listing(request.models)}" if request.models else "")
    else:
        return
    why = "".join(f" ({path}: {reason})" for path, reason in list(harvest.unread.items())[:1])
    raise UsageError(f"--{engine} {complaint}{why}, so nothing was written; add --allow-fewer if that is right")


def _distinct(references: Iterable[Reference]) -> int:
    return len({(entry.command, entry.hardware, entry.selector) for entry in references})
