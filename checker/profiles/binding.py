"""What jobs that run a script share with jobs that run a recipe: finding the file, and applying the config."""

from __future__ import annotations

import posixpath
from functools import partial

from checker.core.facts import Launch, Point, ReadFault
from checker.core.wording import did_you_mean
from checker.profiles.inputs import Deferred
from checker.profiles.layout import Layout
from checker.profiles.targets import Reference, Target


def locate(layout: Layout, reference: Reference) -> str | None:
    return next(filter(None, map(layout.tree.resolve, reference.paths)), None)


def missing(layout: Layout, reference: Reference, key: str) -> ReadFault:
    first, *others = reference.paths
    folder, name = posixpath.split(first)
    hint = "".join(f", nor does {path.removeprefix(f'{folder}/')}" for path in others)
    if name.endswith(".sh"):
        # Its name is built from the config's fields, so it has more likely moved than been misspelt.
        names = map(posixpath.basename, reference.paths)
        moved = min((path for name in names for path in layout.tree.by_name.get(name, ())), default=None)
        hint += f"; there is one at {moved}" if moved else ""
    else:
        hint += did_you_mean(name, layout.names_by_folder.get(folder, ()))
    return ReadFault(
        "missing-file", reference.span, f"{key} {name}", f"`{key}` runs {first}, which does not exist{hint}"
    )


def inputs_at(target: Target, point: Point) -> Deferred:
    return Deferred(partial(target.variables.at, point))


def bound(layout: Layout, launch: Launch, point: Point, path: str) -> Launch:
    """A launch with what its config says about it."""
    names, fields = layout.profile.points, point.fields
    model, runner = fields.get(names.model), fields.get(names.runner)
    return launch._replace(
        point=point,
        path=path,
        image=launch.image if launch.image and launch.image.known else point.config.image,
        model=model if isinstance(model, str) else launch.model,
        hardware=runner if isinstance(runner, str) else launch.hardware,
        multinode=fields.get(names.multinode) is True,
    )
