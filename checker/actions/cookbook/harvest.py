"""What an importer is asked for, and what it has found so far."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from checker.checks.cookbook.invocation import Invocation
from checker.checks.cookbook.lock import Addition, Entry, Reference
from checker.checks.cookbook.names import Checkpoints
from checker.checks.cookbook.tables import load_gpus, load_tables
from checker.core.errors import LimitError, UnreadableError
from checker.repo.tree import Tree


class Location(NamedTuple):
    place: str  # a folder or a git URL
    revision: str | None = None


class Harvest:
    def __init__(self, engine: str, tree: Tree | None, models: Iterable[str] | None) -> None:
        self.engine = engine
        self.gpus = load_gpus(tree)
        self.checkpoints = Checkpoints(load_tables(tree))
        self.families = None if models is None else {self.checkpoints.family(model) for model in models}
        self.references: list[Reference] = []
        self.additions: list[Addition] = []
        self.unsupported: list[Entry] = []
        self.unread: dict[str, str] = {}
        self.unknown_keys: dict[str, list[str]] = {}  # each with the files that use it
        self.pages = 0  # those that were read, whichever models they are about
        self.source = engine  # the key of the source that is being read

    def wants(self, model: str | None) -> bool:
        if not model or "<" in model:
            return False
        return self.families is None or self.checkpoints.family(model) in self.families

    def may_want(self, text: str) -> bool:
        """Whether a file may be about a wanted model. Only the start of a name is sought, as code builds the rest."""
        lowered = text.lower()
        return self.families is None or any(family.partition("-")[0] in lowered for family in self.families)

    def about(self, model: str, hardware: Iterable[str], page: str) -> dict[str, Any]:
        """The fields that every kind of entry has."""
        gpus = tuple(sorted(self.gpus.expand(hardware)))
        return {"engine": self.engine, "model": model, "hardware": gpus, "source": self.source, "page": page}

    def add(self, command: Invocation, hardware: Iterable[str], page: str, **fields: Any) -> None:
        if command.model and self.wants(command.model):
            about = self.about(command.model, hardware, page)
            self.references.append(Reference(**about, command=command.text, **fields))

    @contextmanager
    def reading(self, path: str) -> Iterator[None]:
        """Records a file as unread if its shape is not the expected one, so that the import goes on without it."""
        try:
            yield
        except (UnreadableError, LimitError) as error:
            self.unread[path] = str(error)
        except (AttributeError, LookupError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
            self.unread[path] = f"it is in an unknown form ({type(error).__name__}: {error})"


def selector_text(choices: dict[str, Any]) -> str:
    values = {name: "+".join(map(str, value)) if isinstance(value, list) else value for name, value in choices.items()}
    return " ".join(f"{name}={value}" for name, value in values.items())
