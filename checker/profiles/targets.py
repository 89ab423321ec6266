"""Which script or recipe a row runs."""

from __future__ import annotations

import posixpath
from collections.abc import Mapping
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import Any

from checker.config.profile import Profile, Run
from checker.core.facts import Word
from checker.core.source import Span
from checker.core.structs import Struct
from checker.profiles.inputs import Variables, first_name, render, text_named, text_of
from checker.profiles.points import Row, node_at


class Reference(Struct):
    """The files that a template may mean, in order."""

    paths: tuple[str, ...]
    selector: str
    span: Span
    written: str
    external: bool


class Target(Struct, eq=False, order=False):
    """A row with all that can be told about it without looking at other files."""

    row: Row
    variables: Variables
    run: Run | None
    main: Reference | None
    also: tuple[Reference, ...]
    beneath: tuple[str, ...]
    brings: tuple[str, ...]


@lru_cache(maxsize=1 << 12, typed=True)
def is_among(text: str, *wanted: object) -> bool:
    return any(fnmatchcase(text, pattern) if text else not pattern for pattern in map(text_of, wanted))


def patterns(wanted: object) -> tuple[object, ...]:
    """A run's `when` gives one pattern or a list."""
    return wanted if isinstance(wanted, tuple) else (wanted,)


def _fits(run: Run, fields: Mapping[str, Any], variables: Mapping[str, Word]) -> bool:
    return all(is_among(text_named(name, fields, variables), *patterns(wanted)) for name, wanted in run.when.items())


def target_of(row: Row, variables: Variables, profile: Profile, root: str) -> Target:
    point = row.point
    run = next((run for run in profile.runs.values() if _fits(run, point.fields, variables)), None)
    if run is None:
        return Target(row, variables, None, None, (), (), ())

    def paths(templates: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(root + text for template in templates if (text := render(template, point.fields, variables)))

    def reference(templates: tuple[str, ...]) -> Reference | None:
        name = first_name("{" + templates[0].rpartition("{")[2]) if run.recipe else ""
        place = variables.get(name) or node_at(point, name)
        if run.recipe and name and not (place and place.text):
            return None
        texts = [render(template, point.fields, variables).partition(":") for template in templates]
        written, _, selector = texts[0]
        moved = [
            render(folder, point.fields, variables) + text.removeprefix(start)
            for text, _, _ in texts
            for start, folder in run.folders.items()
            if text.startswith(start)
        ]
        found = dict.fromkeys(posixpath.normpath(root + path) for path in moved or [text[0] for text in texts])
        return Reference(
            tuple(found),
            selector,
            place.span if place else point.config.span,
            written,
            written.startswith(run.external),
        )

    main = reference(run.script or run.recipe) if run.script or run.recipe else None
    also = tuple(filter(None, (reference((template,)) for template in run.also)))
    return Target(row, variables, run, main, also, paths(run.beneath), paths(run.brings))
