"""A profile's file, laid over the profiles that it extends."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from functools import cache, cached_property
from pathlib import PurePosixPath
from typing import Any

from checker.config import loading
from checker.config.profile import Profile
from checker.config.tables import shipped_files
from checker.core.globs import matcher
from checker.core.merge import merged
from checker.core.source import Source
from checker.core.wording import did_you_mean
from checker.core.yaml import YAML
from checker.profiles.inputs import Inputs
from checker.profiles.routes import RouteStore
from checker.profiles.targets import Target
from checker.repo.tree import Tree


class ProfileFile:
    def __init__(self, source: Source, known: Mapping[str, ProfileFile]) -> None:
        self.name = PurePosixPath(source.path).stem
        self.source = source
        self.node = loading.document(source)
        self._known = known
        self._targets: dict[Hashable, dict[str, list[Target]]] = {}
        self._routes: dict[Hashable, RouteStore] = {}

    @cached_property
    def chain(self) -> list[ProfileFile]:
        """This profile, then those that it extends."""
        chain = [self]
        while chain[-1].node and (extends := chain[-1].node.get("extends")) and extends.data is not None:
            name, last = str(extends.data), chain[-1]
            parent = shipped_profiles().get(name) if name == last.name else last._known.get(name)
            if parent is None:
                loading.fail(
                    last.source, extends.start, f"there is no profile `{name}`{did_you_mean(name, last._known)}"
                )
            if parent in chain:
                loading.fail(last.source, extends.start, f"`{name}` extends itself")
            chain.append(parent)
        return chain

    @cached_property
    def data(self) -> Any:
        own = self.node.data if self.node else None
        under = self.chain[1].data if self.chain[1:] else _defaults()
        data = merged(under, {} if own is None else own)
        if isinstance(data, dict) and isinstance(runs := data.get("runs"), dict) and under.get("runs"):
            added = {name: run for name, run in runs.items() if name not in under["runs"]}
            data["runs"] = added | runs  # the first run that fits counts, so a profile's own come first
        if isinstance(own, dict) and isinstance(own.get("derive"), str):
            data["derive"] = f"{under.get('derive', '')}\n{own['derive']}"
        return data

    @cached_property
    def profile(self) -> Profile:
        return loading.build(Profile, self.data, self.source, self.node)

    @cached_property
    def inputs(self) -> Inputs:
        return Inputs(self.profile, self.name)

    def target_store(self, root: str, master: Source, runners: list[Source]) -> dict[str, list[Target]]:
        """Where the targets of a master's configs are kept, so that a base and a head with these files share them."""
        return self._targets.setdefault((root, master, *runners), {})

    def route_store(self, root: str, paths: list[str], links: Mapping[str, str | None]) -> RouteStore:
        """Where the routes of runners are kept, so that a base and a head with the same paths share them."""
        return self._routes.setdefault((root, *paths, *sorted(links.items())), {})

    def root_in(self, tree: Tree, forced: bool) -> str | None:
        """The first of the profile's roots that holds a master config and, unless `forced`, each path of `detect`."""
        for folder in self.data.get("roots", [""]):
            root = f"{folder.rstrip('/')}/" if folder.strip("./") else ""
            marks = () if forced else self.data.get("detect", ())
            found = all(
                root + mark.rstrip("/") in (tree.directories if mark[-1:] == "/" else tree.kinds) for mark in marks
            )
            if found and paths_matching(tree, root, tuple(self.data.get("files", {}).get("masters", ()))):
                return root
        return None


def _defaults() -> Any:
    (source,) = shipped_files("profile-defaults.yaml")
    root = loading.document(source)
    return root.data if root else {}


def paths_matching(tree: Tree, root: str, patterns: tuple[str, ...]) -> list[str]:
    if not any(char in pattern for pattern in patterns for char in "*?[!"):
        return [path for pattern in patterns if tree.resolve(path := root + pattern.lstrip("/")) == path]
    matches = matcher(patterns)
    return [path for path in tree.paths if path.startswith(root) and path.endswith(YAML) and matches(path[len(root) :])]


@cache
def shipped_profiles() -> Mapping[str, ProfileFile]:
    known: dict[str, ProfileFile] = {}
    for source in shipped_files("profiles/"):
        file = ProfileFile(source, known)
        known[file.name] = file
    return known
