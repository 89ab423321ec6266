"""The files of one release, in a wheel or a source folder."""

from __future__ import annotations

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from checker.core.errors import UsageError
from checker.engines.records import VERSION

_CHUNK = 1 << 24
_OVERLAP = 256
# Reproducible builds stamp their members with a fixed day, none later than this.
_FIXED_STAMP = (2020, 2, 2)


class Package:
    """Paths start at the import package, as in `sglang/srt/environ.py`."""

    def __init__(self, name: str, location: Path) -> None:
        self.name = name
        self.location = location
        self._wheel: zipfile.ZipFile | None = None
        if location.is_dir():
            self._root = _root_of(name, location)
            files = (file for file in (self._root / name).rglob("*") if file.is_file() and not file.is_symlink())
            paths = [file.relative_to(self._root).as_posix() for file in files if "__pycache__" not in file.parts]
        else:
            try:
                self._wheel = zipfile.ZipFile(location)
            except (OSError, zipfile.BadZipFile) as error:
                raise UsageError(f"{location} is neither a folder nor a wheel: {error}") from error
            paths = [path for path in self._wheel.namelist() if path.startswith(f"{name}/") and path[-1] != "/"]
        if not paths:
            raise UsageError(f"{location} holds no package named `{name}`")
        self.paths = dict.fromkeys(sorted(paths))

    def close(self) -> None:
        if self._wheel:
            self._wheel.close()

    @property
    def version(self) -> str | None:
        """What a wheel's name says, without a local part such as `+cu130`."""
        named = re.match(rf"\w+-({VERSION})[-+]", self.location.name) if self._wheel else None
        return named[1] if named else None

    @property
    def date(self) -> str | None:
        """The day on which a wheel was built."""
        day = max(member.date_time[:3] for member in self._wheel.infolist()) if self._wheel else _FIXED_STAMP
        return "{}-{:02}-{:02}".format(*day) if day > _FIXED_STAMP else None

    def pinned(self, distribution: str) -> str | None:
        """The release of another distribution that the metadata of a wheel, or of an unpacked one, asks for."""
        if self._wheel:
            paths = [path for path in self._wheel.namelist() if path.endswith(".dist-info/METADATA")]
        else:
            paths = [file.relative_to(self._root).as_posix() for file in self._root.glob("*.dist-info/METADATA")]
        requirement = rf"(?m)^Requires-Dist: {re.escape(distribution)}(?:\[.*\])?==({VERSION})"
        return next((version for path in paths for version in re.findall(requirement, self.text(path))), None)

    def module_path(self, dotted: str) -> str | None:
        stem = dotted.replace(".", "/")
        return next((path for path in (f"{stem}/__init__.py", f"{stem}.py") if path in self.paths), None)

    def text(self, path: str) -> str:
        return b"".join(self._blocks(path)).decode("utf-8-sig", "replace")

    def chunks(self, path: str) -> Iterator[bytes]:
        """A large file in pieces, each cut after a byte that no name holds."""
        rest = b""
        for block in self._blocks(path):
            data = rest + block
            tail = re.search(rb'[\w"]*\Z', data[-_OVERLAP:])
            rest = tail[0] if tail else b""
            yield data[: len(data) - len(rest)]
        yield rest

    def _blocks(self, path: str) -> Iterator[bytes]:
        try:
            with self._open(path) as file:
                while block := file.read(_CHUNK):
                    yield block
        except (OSError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise UsageError(f"cannot read {path} in {self.location}: {error}") from error

    def _open(self, path: str) -> IO[bytes]:
        return self._wheel.open(path) if self._wheel else (self._root / path).open("rb")


def imported_from(path: str, dots: int, module: str | None) -> str:
    """The whole name of the module in a file's `from ..module import`."""
    parents = path.split("/")[:-dots] if dots else []
    return ".".join(filter(None, [*parents, module]))


def _root_of(name: str, folder: Path) -> Path:
    """The folder may be a checkout, or the import package itself."""
    for root in (folder, folder / "python", folder / "src"):
        if (root / name / "__init__.py").is_file():
            return root
    folder = folder.resolve()
    return folder.parent if folder.name == name and (folder / "__init__.py").is_file() else folder
