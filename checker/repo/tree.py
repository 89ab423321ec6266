"""One interface to a working tree, the index, a commit or files held in memory."""

from __future__ import annotations

import io
import os
import posixpath
import stat
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from checker.core import limits
from checker.core.errors import LimitError, MissingContentError, UnreadableError
from checker.core.source import Source
from checker.repo.git import Git, too_large
from checker.repo.line_ends import LineEnds

FILE, LINK, SUBMODULE = "file", "link", "submodule"
_KINDS = {"120000": LINK, "160000": SUBMODULE}
_NEVER_SOURCE = {".git", "node_modules", "__pycache__"}
_WORTH_A_SEARCH, _MOST_NEEDLES = 100, 50  # files and strings for which git searches faster than we do
_USUAL_ENDING = 20  # files


class Sources:
    """The files opened so far. Trees share it, so that a file in both is parsed once."""

    def __init__(self) -> None:
        self.versions: dict[Hashable, list[Source]] = {}  # by path, or by path and blob
        self.read: set[Source] = set()  # all but those that were only searched, whose text reaches no output


class Tree:
    """Files by their path from the root, written with `/`. Nothing outside the root can be reached through it."""

    def __init__(self, kinds: Mapping[str, str], sources: Sources | None = None) -> None:
        self.kinds = kinds
        self.sources = sources or Sources()
        self.missing: set[str] = set()  # files that were asked for, and whose content git cannot supply
        self.governed_by: Tree | None = None  # the other side of a change, if its .policy/ applies to this one
        self._opened: dict[str, Source] = {}

    def content(self, path: str) -> bytes:
        """The bytes of a key of `kinds`; for a link, its target."""
        raise NotImplementedError

    def _blob(self, git: Git, path: str, object_id: str) -> bytes:
        try:
            return git.blob(object_id)
        except MissingContentError:
            self.missing.add(path)
            raise

    @cached_property
    def paths(self) -> list[str]:
        """Regular files, sorted. A link is reached through `resolve`, so no file is seen twice."""
        return sorted(path for path, kind in self.kinds.items() if kind == FILE)

    @cached_property
    def by_name(self) -> Mapping[str, list[str]]:
        """The `paths` that end in each file name."""
        found: dict[str, list[str]] = {}
        for path in self.paths:
            found.setdefault(path.rpartition("/")[2], []).append(path)
        return found

    @cached_property
    def directories(self) -> frozenset[str]:
        found = {""}
        for path in self.kinds:
            while (path := path.rpartition("/")[0]) not in found:
                found.add(path)
        return frozenset(found)

    def below(self, folder: str, endings: tuple[str, ...]) -> list[str]:
        """The `paths` at any depth in a folder, which ends in `/`, that have one of some endings."""
        return [path for path in self.paths if path.startswith(folder) and path.endswith(endings)]

    def follow(self, path: str) -> str | None:
        """A path without `..` and links, whether it exists or not. None when it leaves the tree."""
        kind, (folder, _, name) = self.kinds.get(path), path.rpartition("/")
        if kind == FILE or (kind is None and folder and folder in self.directories and name not in ("", ".", "..")):
            return path
        pending, reached, hops = path.split("/")[::-1], "", 0
        if path.startswith("/"):
            return None
        while pending:
            part = pending.pop()
            if part == "..":
                if not reached:
                    return None
                reached = posixpath.dirname(reached)
            elif part not in ("", "."):
                step = f"{reached}/{part}" if reached else part
                kind = self.kinds.get(step)
                if kind == SUBMODULE:
                    return None
                if kind != LINK:
                    reached = step
                    continue
                hops += 1
                try:
                    target = os.fsdecode(self.content(step))
                except MissingContentError:
                    return None
                if target.startswith("/") or hops > limits.SYMLINK_HOPS:
                    return None
                pending += target.split("/")[::-1]
        return reached

    def resolve(self, path: str) -> str | None:
        """The regular file that a path leads to, or None."""
        reached = self.follow(path)
        return reached if reached is not None and self.kinds.get(reached) == FILE else None

    def source(self, path: str) -> Source:
        """Raises UnreadableError or LimitError."""
        source = self.load(path)
        self.sources.read.add(source)
        return source

    def load(self, path: str) -> Source:
        """Like `source`, for a caller that shows nothing from the file, so that its credentials are not sought."""
        if path not in self._opened:
            real = self.resolve(path)
            if real is None:
                raise UnreadableError("there is no such file in the repository")
            self._opened[path] = self._open(real)
        return self._opened[path]

    def _open(self, path: str) -> Source:
        new, versions = Source.decode(path, self.content(path)), self.sources.versions.setdefault(path, [])
        for known in versions:
            if (known.block or known.text) == (new.block or new.text) and known.bom == new.bom:
                return known
        versions.append(new)
        return new

    def find(self, path: str) -> Source | None:
        """Like `source`, for callers that leave it to the file's own reader to report why it cannot be read."""
        try:
            return self.source(path)
        except (UnreadableError, LimitError):
            return None

    def glance(self, path: str) -> Source | None:
        """Like `find`, but by `load`."""
        return next(iter(self.to_search([path])), None)

    def needed(self, path: str) -> Source | None:
        """Like `find`, for a file that has no reader of its own to say that it is too large. Raises LimitError."""
        try:
            return self.source(path)
        except UnreadableError:
            return None
        except LimitError as error:
            raise LimitError(f"it needs {path}, and {error}") from error

    def find_all(self, paths: Iterable[str]) -> list[Source]:
        """The sources of those of the paths that can be read."""
        sources = self.to_search(paths)
        self.sources.read.update(sources)
        return sources

    def to_search(self, paths: Iterable[str]) -> list[Source]:
        """Like `find_all`, but by `load`."""
        sources = []
        for path in paths:
            with suppress(UnreadableError, LimitError):
                sources.append(self.load(path))
        return sources

    def skim(self, paths: Iterable[str]) -> Iterator[Source]:
        """Like `to_search`, for files that may be large and are needed only briefly. It keeps none that it opens."""
        for path in filter(None, map(self.resolve, paths)):
            with suppress(UnreadableError, LimitError):
                yield self._opened.get(path) or Source.decode(path, self.content(path))

    def may_hold(self, paths: Iterable[str], needles: Iterable[str]) -> list[str]:
        """The paths, less any that can be told without reading to hold none of some strings."""
        paths, needles = list(paths), frozenset(needles)
        unread = Counter(path.rpartition(".")[2] for path in paths if path not in self._opened)
        endings = frozenset(ending for ending, count in unread.items() if count > _USUAL_ENDING and ending.isalnum())
        is_worth = sum(unread[ending] for ending in endings) > _WORTH_A_SEARCH and 0 < len(needles) <= _MOST_NEEDLES
        is_worth = is_worth and all(map(str.isascii, needles))
        without = self._without(needles, endings) if is_worth else set()
        return [path for path in paths if path not in without]

    def _without(self, needles: frozenset[str], endings: frozenset[str]) -> set[str]:
        return set()


class GitTree(Tree):
    """A commit or the index."""

    def __init__(self, git: Git, entries: Iterable[tuple[str, str, str]], sources: Sources | None) -> None:
        self._git = git
        self.objects: dict[str, str] = {}
        kinds = {}
        for mode, object_id, path in entries:
            kinds[path] = _KINDS.get(mode, FILE)
            self.objects[path] = object_id
        super().__init__(kinds, sources)

    @classmethod
    def of_commit(cls, git: Git, commit: str, sources: Sources | None = None) -> GitTree:
        records = (record.partition("\t") for record in git.records("ls-tree", "-r", "-z", "--full-tree", commit))
        return cls(git, ((head[:6], head.rpartition(" ")[2], path) for head, _, path in records), sources)

    @classmethod
    def of_index(cls, git: Git, sources: Sources | None = None) -> GitTree:
        return cls(git, git.index_entries(), sources)

    def content(self, path: str) -> bytes:
        return self._blob(self._git, path, self.objects[path])

    def _open(self, path: str) -> Source:
        key = (path, self.objects[path])
        if key not in self.sources.versions:
            self.sources.versions[key] = [super()._open(path)]
        return self.sources.versions[key][0]

    def to_search(self, paths: Iterable[str]) -> list[Source]:
        paths, objects, opened = list(paths), self.objects, self.sources.versions
        files = (path for path in paths if self.kinds.get(path) == FILE)
        self._git.read_ahead([objects[path] for path in files if (path, objects[path]) not in opened])
        return super().to_search(paths)

    def _without(self, needles: frozenset[str], endings: frozenset[str]) -> set[str]:
        """A copy on the disk answers for its blob, since searching that is several times quicker than unpacking."""
        lacking = self._git.files_without(needles, endings)
        return {path for path in lacking if self.objects.get(path, "") == self._git.checked_out.get(path)}


class WorkTree(Tree):
    """Files on disk: those that git tracks or would offer to add, or every file of a plain folder.

    Their line ends are those that git would store.
    """

    def __init__(self, root: Path, git: Git | None = None, sources: Sources | None = None) -> None:
        self.root = root.resolve()
        self._git = git
        self._not_checked_out: dict[str, str] = {}
        kinds = {}
        prefix = f"{self.root}/"
        for path in self._list_git(git) if git else self._walk():
            try:
                mode = os.lstat(prefix + path).st_mode
            except OSError:
                continue
            if stat.S_ISDIR(mode):
                kinds[path.rstrip("/")] = SUBMODULE
            elif stat.S_ISLNK(mode) or stat.S_ISREG(mode):
                kinds[path] = LINK if stat.S_ISLNK(mode) else FILE
        if git and self._not_checked_out:
            index = GitTree.of_index(git)
            self._not_checked_out = {path: index.objects[path] for path in self._not_checked_out if path not in kinds}
            kinds |= {path: index.kinds[path] for path in self._not_checked_out}
        self._line_ends = LineEnds(git, kinds) if git else None
        super().__init__(kinds, sources)

    def _list_git(self, git: Git) -> Iterable[str]:
        for record in git.records("ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"):
            if record[0] == "S":  # left out by a sparse checkout, so it is read from the index
                self._not_checked_out[record[2:]] = ""
            yield record[2:]

    def _without(self, needles: frozenset[str], endings: frozenset[str]) -> set[str]:
        return self._git.files_without(needles, endings) if self._git else set()

    def _walk(self) -> Iterable[str]:
        for directory, folders, files in os.walk(self.root):
            here = Path(directory)
            wanted = (name for name in folders if name not in _NEVER_SOURCE)
            folders[:] = [name for name in wanted if not os.path.lexists(here / name / "pyvenv.cfg")]
            for name in (*files, *(name for name in folders if (here / name).is_symlink())):
                yield (here / name).relative_to(self.root).as_posix()

    def content(self, path: str) -> bytes:
        if self._git and path in self._not_checked_out:
            return self._blob(self._git, path, self._not_checked_out[path])
        file = f"{self.root}/{path}"
        try:
            if not self._is_inside(path.rpartition("/")[0]):
                raise UnreadableError("its folder is a link that leaves the repository")
            if self.kinds[path] == LINK:
                return os.fsencode(Path(file).readlink())
            with io.FileIO(file) as stream:
                if (size := os.fstat(stream.fileno()).st_size) > limits.FILE_BYTES:
                    raise too_large(size)
                data = stream.readall()
        except OSError as error:
            raise UnreadableError(str(error.strerror).lower()) from error
        return self._line_ends.stored(path, data) if self._line_ends else data

    @cache
    def _is_inside(self, directory: str) -> bool:
        folder = self.root / directory
        if not directory or folder.is_symlink() or not self._is_inside(posixpath.dirname(directory)):
            return folder.resolve().is_relative_to(self.root)
        return True


class MemoryTree(Tree):
    """Files given as text or bytes, laid over another tree if there is one. None deletes a file."""

    def __init__(self, files: Mapping[str, str | bytes | None], under: Tree | None = None) -> None:
        self._files = {
            path: data.encode(errors="surrogateescape") if isinstance(data, str) else data
            for path, data in files.items()
            if data is not None
        }
        self._under = under
        kept = {path: kind for path, kind in under.kinds.items() if path not in files} if under else {}
        super().__init__(kept | dict.fromkeys(self._files, FILE), under.sources if under else None)
        if under:
            self.missing, self.governed_by = under.missing, under.governed_by

    def content(self, path: str) -> bytes:
        if path not in self._files and self._under:
            return self._under.content(path)
        if len(data := self._files[path]) > limits.FILE_BYTES:
            raise too_large(len(data))
        return data
