"""What is wrong with one flag or variable, and whether that holds for a build that is not exactly a release."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from checker.core.structs import Struct
from checker.core.wording import shortened
from checker.engines.catalog import Edition
from checker.engines.records import Flag, Variable
from checker.engines.release import Window
from checker.engines.values import misfits, schema_of

STOPS = "the server stops at startup"
NO_SUCCESSOR = "no successor is known, and deleting it may change what is served"
TEMPLATE = "{{"  # a value that holds this is filled in before the file runs


class EngineFault(Struct):
    code: str
    message: str
    # `always` in every release, `onward` from this one, or `here` only, as for a name that a later release may bring.
    holds: Literal["always", "onward", "here"] = "onward"
    fatal: bool = False
    mild: bool = False  # it is no more than a warning, whatever its rule
    idle: bool = False  # the server starts, and what was written has no effect
    value: int | None = None  # which of the words after the flag is at fault
    pluggable: bool = False  # it is a name that a plugin could register


def agreed(window: Window, judge: Callable[[Edition], EngineFault | None]) -> EngineFault | None:
    """The fault that every release of the window finds. Outside an exact release it never stops startup for sure."""
    if window.exact:
        return judge(window.editions[0])
    found = []
    for edition in window.editions[-1:] if window.unknown else window.editions:
        fault = judge(edition)
        if fault is None or not _carries_over(fault, window):
            return None
        found.append(fault)
    if not found or (found[0].fatal and not all(fault.fatal for fault in found)):
        return None
    message = found[0].message if found[0].holds == "always" else doubted(found[0].message, window)
    return found[0]._replace(message=message, fatal=False, mild=True)


def _carries_over(fault: EngineFault, window: Window) -> bool:
    """Whether a release's fault says something of a build that is not exactly that release."""
    if window.plugin and (fault.holds == "here" or fault.code == "env-unread"):
        return False
    if fault.holds == "always" or (window.floating and fault.fatal):
        return True
    return not window.unknown and (fault.holds == "onward" or window.closed)


def doubted(message: str, window: Window) -> str:
    """A message, with the reason why it may not hold."""
    return f"{message} ({window.doubt}{', so the newest is assumed' if window.floating else ''})"


def since(edition: Edition, holds: Callable[[Edition], object]) -> Edition:
    """The first of the unbroken run of releases, up to this one, in which something holds."""
    for earlier in edition.earlier:
        if not holds(earlier):
            break
        edition = earlier
    return edition


def dated(verb: str, first: Edition) -> str:
    """Words such as `was deprecated in X`, or `by X` when X is the first release in the catalog."""
    return f"was {verb} {'in' if first.earlier else 'by'} {first}"


def usable(edition: Edition, successor: str | None) -> str | None:
    """A successor, if this release takes every part of it without complaint."""
    return successor if successor and all(_is_taken(edition, word) for word in successor.split()) else None


def _is_taken(edition: Edition, word: str) -> bool:
    name, _, key = word.partition("=")[0].partition(".")
    if not name.startswith("-"):
        variable = edition.variable(name)
        return variable is not None and not variable.status and edition.reads(name)
    flag = edition.spelled(name)
    if flag is None or flag.status:
        return False
    found = misfits({key.partition(".")[0]: None}, schema_of(flag), edition.schema) if key else []
    return not any(misfit.kind == "key" for misfit in found)


def advice(edition: Edition, record: Flag | Variable, otherwise: str) -> str:
    """What the catalog says to do about a retired name. A note about a successor that is gone too is left out."""
    if not record.successor:
        return record.note or otherwise
    successor = living(edition, record.successor)
    return "; ".join(filter(None, (f"use `{successor}` instead", record.note))) if successor else otherwise


def living(edition: Edition, successor: str | None) -> str | None:
    """A successor that this release takes, or else the one that has succeeded it in turn."""
    if not successor or usable(edition, successor):
        return successor or None
    releases = (edition, *edition.earlier)
    forms = (release.spelled(successor) or release.variable(successor) for release in releases)
    return usable(edition, next((form.successor for form in forms if form and form.successor), None))


def shown(text: str) -> str:
    return f"`{shortened(text, 60)}`" if text else "an empty value"
