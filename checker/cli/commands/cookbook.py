"""`policy cookbook sync`."""

from __future__ import annotations

from collections.abc import Iterator

import click

from checker.actions.cookbook.harvest import Location
from checker.actions.cookbook.sync import COOKBOOKS, Request, models_used, synced
from checker.actions.fetching import is_url
from checker.checks.cookbook.lock import Lock, engine_of, lock_text, read_lock
from checker.checks.cookbook.verdict import LOCK, LOCK_PATH
from checker.config.policy import Policy
from checker.core.errors import UsageError
from checker.core.wording import count, listing
from checker.project.workspace import Workspace
from checker.repo.writing import write_all
from checker.reports.escape import plain


@click.group("cookbook")
def command() -> None:
    """Keep the reference commands that launches are compared with."""


@command.command("sync")
@click.option(
    "--vllm",
    multiple=True,
    metavar="DIR|URL",
    help="A copy of vllm-project/recipes. Repeat it to add a copy of vLLM, which holds the models; a later one wins.",
)
@click.option("--sglang", metavar="DIR|URL", help="A copy of sgl-project/sglang.")
@click.option("--vllm-revision", metavar="REV", help="The branch, tag or commit of the vLLM recipes to read.")
@click.option("--sglang-revision", metavar="REV", help="The branch, tag or commit of SGLang to read.")
@click.option("--model", "more", multiple=True, metavar="ID", help="Also import this model. May be repeated.")
@click.option("--all-models", is_flag=True, help="Import every model, not only those that this repository launches.")
@click.option("--allow-fewer", is_flag=True, help="Accept an import that is empty, or far smaller than the lock.")
@click.pass_obj
def sync(
    workspace: Workspace,
    vllm: tuple[str, ...],
    sglang: str | None,
    vllm_revision: str | None,
    sglang_revision: str | None,
    more: tuple[str, ...],
    all_models: bool,
    allow_fewer: bool,
) -> int:
    """Write .policy/cookbook.lock.json from the vLLM recipes and the SGLang cookbook.

    With no source it fetches both from GitHub. With one, the other's commands stay as they are in the lock.
    """
    given = {"vllm": (vllm, vllm_revision), "sglang": (() if sglang is None else (sglang,), sglang_revision)}
    if any("" in (*typed, revision) for typed, revision in given.values()):
        raise UsageError("a source or a revision is empty; leave the option out to use the upstream repository")
    given = {engine: pair for engine, pair in given.items() if any(pair)} or given
    side = workspace.snapshot()
    lock = _old_lock(side.policy, len(given) == len(COOKBOOKS))
    used = None if all_models else models_used(side.launches)
    for engine, (typed, revision) in given.items():
        places = [place if is_url(place) else str(workspace.directory / place) for place in typed]
        first, *further = places or [COOKBOOKS[engine].url]
        sources = (Location(first, revision), *map(Location, further))
        models = None if used is None else tuple(sorted({*used[engine], *more}))
        lock = synced(lock, Request(engine, sources, models, allow_fewer), side.policy.tree)
    write_all(workspace.root, {LOCK_PATH: lock_text(lock).encode()})
    for engine in given:
        click.echo("\n".join(_summary(lock, engine)))
    click.echo(f"Wrote {LOCK_PATH}")
    return 0


def _old_lock(policy: Policy, replaced_whole: bool) -> Lock:
    try:
        source = policy.file(LOCK)
        return read_lock(source) if source else Lock()
    except UsageError:
        # A full sync is how a lock with a merge conflict is mended.
        if replaced_whole:
            return Lock()
        raise


def _counted(lock: Lock, key: str) -> str:
    origin = lock.sources[key]
    found = [reference for reference in lock.references if reference.source == key]
    state = f"{origin.date}, with uncommitted changes" if origin.modified else origin.date
    at = f" at {origin.commit[:9]} ({state})" if origin.commit else ""
    models = {reference.model for reference in found}
    return f"{key}{at}: {count(len(found), 'command')} for {count(len(models), 'checkpoint')}"


def _summary(lock: Lock, engine: str) -> Iterator[str]:
    origin = lock.sources[engine]
    yield from (_counted(lock, key) for key in lock.sources if engine_of(key) == engine)
    for key, paths in origin.unknown_keys.items():
        yield plain(f"  the key `{key}` is unknown, and was left out of {listing(paths, 3)}")
    if origin.models == ():
        yield f"  no {engine} launch here names its model; --model and --all-models import more"
    if origin.unread:
        yield f"  {count(len(origin.unread), 'file')} not imported:"
        yield from (f"    {plain(path)}: {plain(reason)}" for path, reason in origin.unread.items())
