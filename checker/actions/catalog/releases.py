"""Adding whole releases to a catalog file, from wheels, folders or git tags."""

from __future__ import annotations

import re
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from checker.actions.catalog import index, store
from checker.actions.catalog.build import EXTRACTORS
from checker.actions.catalog.extracted import Extracted
from checker.actions.catalog.hints import hints_of
from checker.actions.catalog.losses import NOT_ADDED, lost_checks, refuse_if_thin
from checker.actions.catalog.package import Package
from checker.actions.catalog.upstream import Upstream
from checker.core.errors import UnreadableError, UsageError
from checker.core.source import Source
from checker.core.wording import count, listing
from checker.engines.catalog import CATALOG, SHIPPED, read_catalog, shipped_path
from checker.engines.records import VERSION, Facts, version_key


class Opened(NamedTuple):
    version: str
    package: Package
    published: Facts


def catalog_in(folder: Path, engine: str) -> Path:
    """The shipped catalogs lie in a folder for each engine, and a repository's own lie side by side."""
    shipped_form = folder / shipped_path(engine)
    return shipped_form if shipped_form.is_file() or folder.resolve() == SHIPPED else folder / f"{engine}{CATALOG}"


def read_stored(file: Path, engine: str) -> Facts:
    try:
        return read_catalog(Source.decode(str(file), file.read_bytes()), trusted=file.is_relative_to(SHIPPED))
    except FileNotFoundError:
        return store.empty(engine)
    except (OSError, UnreadableError) as error:
        raise UsageError(f"cannot read {file}: {error}") from error


def lacking(engine: str, upstream: Upstream | None, known: list[Facts]) -> list[str]:
    """The published releases that are not known, and are newer than the first that is."""
    have = {version_key(version) for stored in known for version in stored["releases"]}
    if upstream:
        published = sorted((tag for tag in upstream.tags if re.fullmatch(VERSION, tag)), key=version_key)
    else:
        published = index.published(EXTRACTORS[engine].distribution or engine)
    first = min(have, default=())
    return [version for version in published if version_key(version) not in have and version_key(version) > first]


@contextmanager
def opened(engine: str, version: str | None, origin: Path | Upstream | None) -> Iterator[Opened]:
    """With no origin, pip gets the wheel."""
    distribution, name, _ = EXTRACTORS[engine]
    tagged: Facts = {}
    with tempfile.TemporaryDirectory(prefix="policy-") as scratch:
        if isinstance(origin, Upstream):
            if version not in origin.tags:
                raise UsageError(f"{origin} has no tag for {version}")
            location, date = origin.checked_out(origin.tags[version])
            tagged = {"date": date, "source": origin.tags[version]}
        else:
            location = origin or index.download(distribution or engine, version or "", Path(scratch))
        with closing(Package(name, location)) as package:
            version = version or package.version
            if version is None:
                raise UsageError(f"{origin} does not say which release it is; name one, as in `build {engine} 1.2.3`")
            yield Opened(version, package, tagged or {"date": package.date, "source": location.resolve().name})


def refuse_if_misread(engine: str, version: str, extracted: Extracted, known: list[Facts]) -> None:
    """Compares a release with the one before it."""
    holders = {release: stored for stored in known for release in stored["releases"]}
    earlier = [release for release in holders if version_key(release) <= version_key(version)]
    if not earlier:
        return
    neighbour = max(earlier, key=version_key)
    before = store.release_in(holders[neighbour], neighbour)
    refuse_if_thin(extracted, version, before, neighbour)
    relaxed = hints_of(engine).relaxed.get(version, ())
    if lost := [check for check in lost_checks(before, extracted) if check not in relaxed]:
        raise UsageError(
            f"{version} would lose {count(len(lost), 'check')} that {neighbour} has "
            f"({listing((f'`{check}`' for check in lost), 20)}), because the engine gave them up or declares them "
            f"in a way that is not known; {NOT_ADDED}"
        )
