"""Works out the launches and images that a file takes part in, whether or not they are in scope."""

from __future__ import annotations

from collections import defaultdict
from functools import cache

from checker.checks.engine.mentions import files_naming
from checker.core.facts import Command, FileFacts, Launch, Word
from checker.core.structs import Struct
from checker.engines.catalog import Catalog
from checker.engines.release import release_of
from checker.project.snapshot import Snapshot
from checker.readers.registry import is_readable


class Users(Struct, eq=False, order=False):
    """What runs a file or brings it in."""

    images: dict[tuple[str | None, str | None], Word | None]  # by config key and text; None where none is known
    launches: list[Launch]
    commands: list[tuple[Command, ...]]
    files: set[str]  # the file, and all that its users bring in
    complete: bool  # False when it may also be used in a way that was not worked out


@cache
def users_of(side: Snapshot, catalog: Catalog, path: str) -> Users:
    """The users that this run has read anyway. That is enough to judge a file, and `every_user_of` to change it."""
    complete = side.scope is None or not side.is_shared(path)
    if side.scope and path not in side.scope.paths and complete:
        side = side.around(path)
    users = Users({}, [], [], {path}, complete)
    for job in side.jobs_reaching(path):
        users.launches.extend(launch for launch in job.every_launch if launch.engine == catalog.name)
        users.commands.append(job.commands)
        users.files.update(job.files)
        image = job.point.config.image
        if not job.launches and not (image and _holds_engine(image, catalog) is False):
            users.images[job.point.config.key, image.text if image else None] = image
    for facts, launch in () if users.commands else _standalone(side).get(path, ()):
        _add_launch(users, catalog, facts, launch)
    for launch in users.launches:
        users.images[launch.config, launch.image.text if launch.image else None] = launch.image
    if not users.images and is_readable(side.tree, path):
        _add_images(users, catalog, side.facts(path))
    if not users.images:
        users.images[None, None] = None
    return users


@cache
def every_user_of(side: Snapshot, catalog: Catalog, path: str) -> Users:
    """Adds the files that name this one, in scope or not. One that cannot be followed may run it in its own images."""
    known = users_of(side, catalog, path)
    users = Users(dict(known.images), list(known.launches), list(known.commands), set(known.files), known.complete)
    if is_run_by_config(side, path):
        return users._replace(complete=users.complete and not _is_cut_short(users))
    callers = [
        side.facts(caller) for caller in sorted(files_naming(side.whole, path)) if is_readable(side.tree, caller)
    ]
    for facts in callers:
        users.files.add(facts.path)
        followed = [launch for launch in facts.launches if path in launch.files]
        for launch in followed:
            _add_launch(users, catalog, facts, launch)
        if not followed:
            _add_images(users, catalog, facts)
    for launch in users.launches:
        users.images[launch.config, launch.image.text if launch.image else None] = launch.image
    if _starts_unknown_image(users):
        users.images[None, None] = None
    is_partial = any(side.facts(file).broken for file in users.files if is_readable(side.tree, file))
    return users._replace(complete=users.complete and not (is_partial or _is_cut_short(users)))


def _is_cut_short(users: Users) -> bool:
    return any(launch.partial for launch in users.launches)


def _starts_unknown_image(users: Users) -> bool:
    """Whether a launch is in a container whose tag is worked out at run time, whatever image its file states."""
    launched = {launch.span for launch in users.launches}
    images = (command.image for commands in users.commands for command in commands if command.span in launched)
    return any(image and not image.known and not image.text.startswith("<?") for image in images)


def is_run_by_config(side: Snapshot, path: str) -> bool:
    return side.layout is not None and bool(side.layout.keys_using([path]))


def _add_launch(users: Users, catalog: Catalog, facts: FileFacts, launch: Launch) -> None:
    if launch.engine == catalog.name:
        users.launches.append(launch)
        users.commands.append(facts.commands)
        users.files.update(launch.files, [facts.path])


def _add_images(users: Users, catalog: Catalog, facts: FileFacts) -> None:
    users.images.update({(None, image.text): image for image in facts.images if _holds_engine(image, catalog)})


def _holds_engine(image: Word, catalog: Catalog) -> bool | None:
    """Whether an image holds this engine. None when its name does not say."""
    if release_of(image.text, {catalog.name: catalog}).engine:
        return True
    return False if release_of(image.text).engine else None


@cache
def _standalone(side: Snapshot) -> dict[str, list[tuple[FileFacts, Launch]]]:
    """The launches that no config runs, under each file that has a part in them."""
    found = defaultdict(list)
    for facts in side.files():
        for launch in facts.launches:
            for path in launch.files:
                found[path].append((facts, launch))
    return found
