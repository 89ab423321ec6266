"""The git commands that reading a repository needs."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path

from checker.core import limits
from checker.core.errors import LimitError, MissingContentError, UsageError

_AT_ONCE = 60  # requests that fit the smallest pipe, so that writing them cannot wait for git's answers to be read
# What git tells a hook about the repository that runs it.
_OF_THE_HOOK = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


def _start(directory: Path, words: tuple[str, ...], stderr: int, foreign: bool) -> subprocess.Popen[bytes]:
    # Under `git commit -a`, GIT_INDEX_FILE names the index to judge, so the environment is passed on.
    inherited = {name: value for name, value in os.environ.items() if not (foreign and name in _OF_THE_HOOK)}
    environment = {**inherited, "GIT_OPTIONAL_LOCKS": "0", "LC_ALL": "C"}
    command = ["git", "-c", "core.fsmonitor=false", *words]
    pipe = subprocess.PIPE
    return subprocess.Popen(command, cwd=directory, env=environment, stdin=pipe, stdout=pipe, stderr=stderr)


class Git:
    def __init__(self, root: Path, foreign: bool = False) -> None:
        """A `foreign` repository is not the one that is checked, so a hook's variables must not lead git away."""
        self.root = root
        self._foreign = foreign
        self._ahead: dict[str, bytes] = {}
        self._missing: set[str] = set()

    @classmethod
    def discover(cls, directory: Path) -> Git | None:
        """The repository that holds a directory. A directory that git ignores is not part of one."""
        here = cls(directory)
        try:
            status, output, error = here._run("rev-parse", "--show-toplevel")
        except FileNotFoundError:
            return None
        if status == 0:
            root = Path(output.removesuffix("\n"))
            ignored = root != directory and here.ask("check-ignore", "-q", ".") is not None
            return None if ignored else cls(root)
        if "dubious ownership" in error:
            raise UsageError(f"git refuses {directory}, which another user owns: add it to git's safe.directory")
        return here if here.ask("rev-parse", "--is-bare-repository") == "true" else None

    def _run(self, *words: str, stdin: str = "") -> tuple[int, str, str]:
        with _start(self.root, words, subprocess.PIPE, self._foreign) as process:
            output, error = process.communicate(os.fsencode(stdin))
        return process.returncode, os.fsdecode(output), error.decode(errors="replace")

    def run(self, *words: str, stdin: str = "") -> str:
        status, output, error = self._run(*words, stdin=stdin)
        if status:
            raise UsageError(f"git {words[0]} failed: {next(iter(error.splitlines()), 'no reason given')}")
        return output

    def ask(self, *words: str) -> str | None:
        """The output of a command that may fail, or None."""
        status, output, _ = self._run(*words)
        return None if status else output.strip()

    def records(self, *words: str, stdin: str = "") -> list[str]:
        return self.run(*words, stdin=stdin).split("\0")[:-1]

    def index_entries(self) -> Iterator[tuple[str, str, str]]:
        """The mode, object id and path of each file in the index."""
        records = (record.partition("\t") for record in self.records("ls-files", "--stage", "-z"))
        return ((head[:6], head[7:-2], path) for head, _, path in records)

    @cached_property
    def checked_out(self) -> dict[str, str]:
        """The object id of each file that is on the disk as it is in the index."""
        edited = set(self.records("diff-files", "--name-only", "-z", "--ignore-submodules"))
        return {path: object_id for _, object_id, path in self.index_entries() if path not in edited}

    @cache
    def files_without(self, needles: frozenset[str], endings: frozenset[str]) -> set[str]:
        """The tracked files with some endings that hold none of some strings, as they are on the disk.

        Git passes over what it takes for binary, such as UTF-16, and what is not checked out.
        """
        command = ("grep", "--threads=1", "--no-color", "--no-recurse-submodules", "-LIzF", "-f", "-")
        status, output, _ = self._run(*command, "--", *(f"*.{end}" for end in endings), stdin="\n".join(needles))
        return set() if status else set(output.split("\0")[:-1])

    def left_out(self) -> set[str]:
        """The files that a sparse checkout keeps off the disk."""
        skipped = (record[2:] for record in self.records("ls-files", "-z", "-t") if record[0] == "S")
        return {path for path in skipped if not os.path.lexists(self.root / path)}

    def find_commit(self, revision: str) -> str | None:
        return self.ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def commit(self, revision: str) -> str:
        if found := self.find_commit(revision):
            return found
        raise UsageError(f"{revision!r} is not a commit of this repository{self._shallow_advice()}")

    def merge_base(self, base: str, head: str) -> str:
        if found := self.ask("merge-base", self.commit(base), self.commit(head)):
            return found
        raise UsageError(f"{base!r} and {head!r} have no common commit{self._shallow_advice()}")

    def is_shallow(self) -> bool:
        return self.ask("rev-parse", "--is-shallow-repository") == "true"

    def _shallow_advice(self) -> str:
        if not self.is_shallow():
            return ""
        return "; the clone is shallow, so run `git fetch --unshallow` or give actions/checkout `fetch-depth: 0`"

    @cached_property
    def _batch(self) -> subprocess.Popen[bytes]:
        return _start(self.root, ("cat-file", "--batch"), subprocess.DEVNULL, self._foreign)

    def blob(self, object_id: str) -> bytes:
        if object_id in self._ahead:
            return self._ahead.pop(object_id)
        if object_id in self._missing:
            raise MissingContentError(MissingContentError.REASON)
        self._request([object_id])
        return self._answer(object_id)

    def read_ahead(self, object_ids: Sequence[str]) -> None:
        """Fetches blobs in batches, which is faster than singly. One that fails raises when `blob` asks for it."""
        object_ids = [object_id for object_id in object_ids if object_id not in self._missing]
        for start in range(0, len(object_ids), _AT_ONCE):
            self._request(some := object_ids[start : start + _AT_ONCE])
            with suppress(MissingContentError, LimitError):
                for object_id in some:
                    self._ahead[object_id] = self._answer(object_id)

    def _request(self, object_ids: Sequence[str]) -> None:
        requests = self._batch.stdin
        assert requests
        requests.write("".join(f"{object_id}\n" for object_id in object_ids).encode())
        requests.flush()

    def _answer(self, object_id: str) -> bytes:
        answers = self._batch.stdout
        assert answers
        header = answers.readline().split()
        if len(header) != 3:
            self.close()
            self._missing.add(object_id)
            raise MissingContentError(MissingContentError.REASON)
        size = int(header[2])
        if size > limits.FILE_BYTES:
            self.close()
            raise too_large(size)
        data = answers.read(size)
        answers.read(1)
        return data

    def close(self) -> None:
        if batch := self.__dict__.pop("_batch", None):
            with batch:
                batch.kill()


def too_large(size: int) -> LimitError:
    return LimitError(f"the file has {size:,} bytes, and the limit is {limits.FILE_BYTES:,}")
