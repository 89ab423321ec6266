"""Which release an image or a requirement holds, and which releases to judge it by."""

from __future__ import annotations

import re
from collections.abc import Mapping
from functools import cache
from typing import Literal

from checker.core.image import Image
from checker.core.structs import Struct
from checker.engines.catalog import Catalog, Edition, catalogs
from checker.engines.commits import commit_named
from checker.engines.records import VERSION, version_key

# A snapshot of the main branch holds things that first ship up to this many releases later.
LOOKAHEAD = 2
_REQUIREMENT = r"([\w.-]+)\s*(?:\[[^\]]*\])?\s*(===?|[<>~!]=?|@(?!sha256:))\s*v?([^\s;]*)"
_FLOATING = r"(?:(?:latest|dev|nightly|main|stable)(?:-(?:cu|cuda|rocm)[\d.]*|-runtime|-x86_64|-a(?:rm|md|arch)64)*)?"
_BARE_SYSTEMS = ("python", "ubuntu", "debian", "cuda", "pytorch")
_COMMIT = re.compile(r"(?<![0-9a-z])g?([0-9a-f]{7,40})(?![0-9a-z])")


class Release(Struct):
    engine: str | None = None
    version: str | None = None  # the release that the tag names; a dated tag names the one that it was built after
    exact: bool = False  # it is that release and no more, whether the catalog has it or not
    date: str | None = None  # the day in a dated or nightly tag


def release_of(text: str, known: Mapping[str, Catalog] | None = None) -> Release:
    """Reads an image, or a requirement such as `sglang==0.5.12`. `known` is `catalogs(tree)`, for a user's own."""
    found = [_release(catalog, text.strip()) for catalog in (known or catalogs()).values()]
    return max(found, key=lambda release: (release.exact, bool(release.version), bool(release.engine)))


@cache
def _release(catalog: Catalog, text: str) -> Release:
    if requirement := re.match(_REQUIREMENT, text):
        name, operator, version = requirement.groups()
        if name.lower() != catalog.name:
            return Release()
        pinned = re.fullmatch(rf"({VERSION})(?:\+([\w.]+))?", version) if operator in ("==", "===") else None
        if not pinned:
            return Release(catalog.name)
        return Release(catalog.name, pinned[1], _is_build(catalog, pinned[2] or ""))
    image = Image.parse(text)
    if any(map(image.is_from, catalog.overlay.images)):
        return _official(catalog, image.tag)
    names = (catalog.name, *catalog.overlay.other_names)
    if not any(name in text.lower() for name in names):
        return Release()
    return Release(catalog.name, _guessed(catalog, image, image.tag or text), False, _date(image.tag))


def _official(catalog: Catalog, tag: str) -> Release:
    named = re.fullmatch(rf"(?:v?|.*_{re.escape(catalog.name)})({VERSION})(.*)", tag)
    if not named or "<?" in tag:
        return Release(catalog.name, None, False, _date(tag))
    exact = named[2][:1] in ("", "-") and _is_build(catalog, named[2])
    return Release(catalog.name, named[1], exact, _date(named[2]))


def _is_build(catalog: Catalog, suffix: str) -> bool:
    patterns = "|".join(catalog.overlay.build_suffixes)
    return all(re.fullmatch(patterns, part) for part in suffix.split("-") if part)


def _guessed(catalog: Catalog, image: Image, tag: str) -> str | None:
    """Another maker's tag may hold its own version, so it counts only where the engine's name leads up to it."""
    overlay, last = catalog.overlay, _last_part(image.path)
    wrappers = (name for entry in overlay.entries.values() for name in entry.images)
    names = {catalog.name, *overlay.other_names, *map(_last_part, overlay.images)}
    named = re.search(rf"{re.escape(catalog.name)}[-_+]?v?({VERSION})", f"{tag} {last}")
    is_rebuild = not named and last not in names
    if not named and any(name in last for name in names):
        if last in map(_last_part, wrappers) or any(map(image.is_from, overlay.own_versions)):
            return None
        named = re.search(rf"(?:^v?|[-_]v)({VERSION})", tag)
    if named is None or not catalog.editions:
        return None
    # Projects number their own images 0.1.0 and 1.0.0 far more often than they rebuild such a release.
    key = version_key(named[1])
    if catalog.edition(named[1]):
        return None if is_rebuild and re.match(r"\d+\.0\.", named[1]) else named[1]
    return named[1] if not is_rebuild and version_key("0.2") <= key < min(map(version_key, catalog.editions)) else None


def _last_part(repository: str) -> str:
    return repository.lower().rpartition("/")[2]


def names_plugin(catalog: Catalog, text: str) -> bool:
    """Whether an image or a requirement is that of a platform's plugin."""
    return not set(catalog.overlay.plugins).isdisjoint(re.findall(r"[a-z]+", text.lower()))


def _floats(text: str) -> bool:
    """Whether it gets whichever release is newest: by its tag, or since the engine is installed with no version."""
    image = Image.parse(text)
    if "<?" in text or image.digest or image.is_file or re.match(_REQUIREMENT, text):
        return False
    return re.fullmatch(_FLOATING, image.tag) is not None or _last_part(image.path) in _BARE_SYSTEMS


def _date(tag: str) -> str | None:
    found = re.search(r"(?<![0-9a-f])(20\d\d)-?(0[1-9]|1[0-2])-?([0-2]\d|3[01])(?:\d{4}|\d{6})?(?![0-9a-f])", tag)
    return "-".join(found.groups()) if found else None


class Window(Struct):
    """The releases that a launch may behave like, oldest first. Only what holds in all of them is reported."""

    catalog: Catalog
    editions: tuple[Edition, ...]
    exact: bool = False
    closed: bool = False  # it can hold nothing that these releases lack
    doubt: str = ""  # why it is not exact
    unknown: bool = False  # the image says nothing of its release
    nightly: bool = False  # the image is a build of the engine's that is no release, and has not been synced
    floating: bool = False  # it is `unknown`, and likely to be the newest release
    plugin: bool = False  # a platform's plugin adds flags and variables to the engine's


class Revision(Struct):
    """A point in an engine's history that an image names."""

    kind: Literal["commit", "tag", "day"]
    name: str
    exact: bool = False  # the image holds that and no more


@cache
def window_of(catalog: Catalog, image: str | None) -> Window:
    image = (image or "").strip()
    for revision in revisions_of(catalog, image):
        if commit := commit_named(catalog, revision.name):
            if commit.is_stale:
                doubt = f"{commit} was synced with another catalog, so run `policy catalog sync`"
            else:
                doubt = "" if revision.exact else f"`{image}` is a build near {commit}"
            return Window(catalog, (commit,), exact=not doubt, closed=True, doubt=doubt)
    window = _of_releases(catalog, image)
    return window._replace(plugin=True, nightly=False) if not window.exact and names_plugin(catalog, image) else window


@cache
def revisions_of(catalog: Catalog, image: str) -> tuple[Revision, ...]:
    """What would judge an image better than the catalog's releases do, the best first."""
    window, release = _of_releases(catalog, image), _wrapped(catalog, image) or _release(catalog, image)
    if window.exact or not window.editions or "<?" in image:
        return ()
    if release.exact and release.version:
        return (Revision("tag", release.version, True),)
    tag = image if re.match(_REQUIREMENT, image) else Image.parse(image).tag
    commits = (found for found in _COMMIT.finditer(tag) if not _date(found[1]))
    revisions = [Revision("commit", found[1], _is_build(catalog, tag[found.end() :])) for found in commits][::-1]
    if candidate := release.version and re.search(rf"({re.escape(release.version)})-?(rc\d+)(.*)", tag):
        revisions.append(Revision("tag", candidate[1] + candidate[2], _is_build(catalog, candidate[3])))
    if release.date and not window.closed:
        revisions.append(Revision("day", release.date))
    return tuple(revisions)


def _of_releases(catalog: Catalog, image: str) -> Window:
    release, editions = _wrapped(catalog, image) or _release(catalog, image), tuple(catalog.editions.values())
    if release.exact and release.version and (edition := catalog.edition(release.version)):
        return Window(catalog, (edition,), exact=True, closed=True)
    if not editions or not (release.version or release.date):
        doubt = (
            f"`{image}` names no {catalog.title} release" if image else f"no image names the {catalog.title} release"
        )
        oldest = version_key(catalog.overlay.assumed_since or "0.0")
        recent = tuple(edition for edition in editions if version_key(edition.version) >= oldest)
        nightly = bool(release.engine and Image.parse(image).tag)
        unknown = len(recent) > 1
        if not image and catalog.is_checked_out:
            return Window(catalog, recent, doubt=f"it runs the repository's own {catalog.title}", unknown=unknown)
        floating = unknown and _floats(image)
        return Window(catalog, recent, doubt=doubt, unknown=unknown, nightly=nightly, floating=floating)
    reached = [_has_reached(release, edition) for edition in editions]
    if not any(reached):
        return Window(catalog, (), doubt=f"`{image}` is older than {editions[0]}, the first release in the catalog")
    last = max(index for index, yes in enumerate(reached) if yes)
    if release.exact:
        doubt = f"{catalog.title} {release.version} is not in the catalog"
        return Window(catalog, editions[last : last + 2], closed=last + 1 < len(editions), doubt=doubt)
    base = catalog.edition(release.version) if release.version else None
    first = editions.index(base) if base else last
    first -= bool(first and base and re.search(rf"{re.escape(base.version)}[.-]?(rc|dev|a|b)\d", image))
    later = [index for index in range(last + 1, len(editions)) if ".post" not in editions[index].version]
    end = later[LOOKAHEAD - 1] + 1 if len(later) >= LOOKAHEAD else None
    doubt = f"`{image}` is a build near {editions[last]}, not a release"
    return Window(catalog, editions[first:end], closed=end is not None, doubt=doubt, nightly=True)


def _wrapped(catalog: Catalog, text: str) -> Release | None:
    """The release inside an image whose tag is a wrapper's own release, or a month."""
    image = Image.parse(text)
    named = re.fullmatch(rf"({VERSION})(?:-cuda\d+|-efa|-amd64|-arm64)*", image.tag)
    for name, entry in catalog.overlay.entries.items():
        if named and _last_part(image.path) in map(_last_part, entry.images):
            edition = catalog.wrapper(name).edition(named[1])
            pin = edition.trait("engine") if edition else None
            return Release(catalog.name, pin, exact=any(map(image.is_from, entry.images))) if pin else None
    month = re.match(r"(\d\d)\.(0[1-9]|1[0-2])(?!\d)", image.tag)
    for repository, stated in catalog.overlay.monthly.items():
        # The maker patches these builds, and at times states an older release than it ships.
        if month and image.is_from(repository) and (past := [listed for listed in stated if listed <= month[0]]):
            return Release(catalog.name, stated[max(past)], date=f"20{month[1]}-{month[2]}-01")
    return None


def _has_reached(release: Release, edition: Edition) -> bool:
    if release.version and version_key(edition.version) <= version_key(release.version):
        return True
    return bool(release.date and edition.date and edition.date <= release.date)
