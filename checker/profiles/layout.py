"""A tree as its profile describes it: configs, their points, and the files that those run."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import islice
from typing import Any

from checker.core import limits
from checker.core.facts import Config, Point, ReadFault, Related
from checker.core.globs import matcher
from checker.core.nodes import Node
from checker.core.source import Source
from checker.core.wording import did_you_mean
from checker.core.yaml import read_yaml
from checker.profiles.dispatch import Dispatcher, Pool
from checker.profiles.expectation import Expectation
from checker.profiles.inputs import Variables
from checker.profiles.naming import may_build
from checker.profiles.points import Row, rows_of
from checker.profiles.profile_file import ProfileFile, paths_matching
from checker.profiles.runners import Machines
from checker.profiles.targets import Target, target_of
from checker.readers.registry import is_script
from checker.repo.tree import FILE, Tree
from checker.shell.evaluate.replay import Memory

_FEW_FILES = 30


def _names(text: str, path: str) -> bool:
    """Whether a word outside the comments is the end of a path, or ends in it."""
    words = re.findall(r"#.*|[\w./-]+", text) if path.rpartition("/")[2] in text else ()
    ends = (f"/{word.lstrip('./')}" for word in words if word[0] != "#")
    return any(f"/{path}".endswith(end) or end.endswith(f"/{path}") for end in ends)


class Layout:
    def __init__(self, tree: Tree, file: ProfileFile, root: str, trusted: ProfileFile | None) -> None:
        self.tree = tree
        self.file = file
        self.profile = file.profile
        self.root = root
        self.rule_layers = [(trusted.profile.rules, trusted.source)] if trusted else []
        self._retired = trusted.profile.files.retired if trusted else ()
        self._memories: dict[tuple[str, Hashable], Memory] = defaultdict(Memory)
        self._users: dict[str, set[str]] = defaultdict(set)  # for each file and folder, the configs that run it
        self._asked: set[str] = set()  # the files for which that is complete
        files = self.profile.files
        named = {"changelog": files.changelog, "runners": files.runners, "master": files.masters}
        self.roles = {path: role for role, patterns in named.items() for path in paths_matching(tree, root, patterns)}

    def _matches(self, patterns: tuple[str, ...], path: str) -> bool:
        return path.startswith(self.root) and matcher(patterns)(path[len(self.root) :])

    def is_retired(self, path: str) -> bool:
        return self._matches(self._retired, path)

    def is_shared(self, path: str) -> bool:
        return self._matches(self.profile.files.shared, path)

    def sources(self, role: str) -> list[Source]:
        return [source for path, found in self.roles.items() if found == role and (source := self.tree.find(path))]

    def _roots(self, role: str) -> Iterator[Node]:
        return filter(None, (read_yaml(source).root for source in self.sources(role)))

    @cached_property
    def entries(self) -> list[Config]:
        """Every config of the master files, including those whose key is used twice."""
        configs = []
        for root in self._roots("master"):
            for key, node in root.entries.items():
                if node.entries:
                    image = node.get(self.profile.points.image)
                    configs.append(Config(key, root.keys[key].span, node, image.word if image and image.text else None))
        return configs

    @cached_property
    def configs(self) -> dict[str, Config]:
        return {config.key: config for config in self.entries}

    @cached_property
    def machines(self) -> Machines:
        return Machines(self._roots("runners"), self.profile.runners)

    @cached_property
    def names_by_folder(self) -> dict[str, list[str]]:
        names = defaultdict(list)
        for path in self.tree.paths:
            folder, _, name = path.rpartition("/")
            names[folder].append(name)
        return names

    def memory(self, script: str, setting: Hashable) -> Memory:
        """What the evaluator keeps from one point of a script for the next that is started in the same `setting`."""
        return self._memories[script, setting]

    @cached_property
    def dispatcher(self) -> Dispatcher:
        routes = self.file.route_store(self.root, self.tree.paths, self._links)
        return Dispatcher(self.tree, self.profile, self.root, self.machines, self.is_shared, routes)

    def pools(self, key: str) -> tuple[Pool, ...]:
        return self.dispatcher.pools((runner.text or "") if (runner := self._runner(key)) else "")

    @cache
    def called(self, key: str) -> frozenset[str]:
        """The scripts by which a config is judged, of those that its runners call."""
        scripted = (target for target in self.targets(key) if not (target.run and target.run.recipe))
        return frozenset(way.call.path for way in map(self.dispatcher.chosen, scripted) if way and way.call)

    def _runner(self, key: str) -> Node | None:
        node = self.configs[key].node.get(self.profile.points.runner)
        return node if node and node.text else None

    def machine(self, key: str) -> tuple[bool, Mapping[str, Any]]:
        """Whether its runner is known, and that runner's fields."""
        name = (runner.text or "") if (runner := self._runner(key)) else ""
        return not name or self.machines.knows(name), self.machines.record(name)

    def targets(self, key: str) -> list[Target]:
        config = self.configs[key]
        kept = self.file.target_store(self.root, self.tree.source(config.span.path), self._runner_files)
        if key not in kept:
            inputs, machine = self.file.inputs, self.machine(key)[1]
            rows = () if self._is_too_large(key) else self._rows(key)
            kept[key] = [target_of(row, Variables(inputs, row.point, machine), self.profile, self.root) for row in rows]
        return kept[key]

    @cached_property
    def _runner_files(self) -> list[Source]:
        return self.sources("runners")

    def points(self, key: str) -> list[Point]:
        return [] if self._is_too_large(key) else [point for row in self._rows(key) for point in row.points()]

    @cache
    def _rows(self, key: str) -> tuple[Row, ...]:
        return tuple(islice(rows_of(self.configs[key], self.profile.points), limits.POINTS_PER_CONFIG + 1))

    def _is_too_large(self, key: str) -> bool:
        return sum(len(row.concurrencies) or 1 for row in self._rows(key)) > limits.POINTS_PER_CONFIG

    def faults(self, key: str) -> Iterator[ReadFault]:
        config, runner = self.configs[key], self._runner(key)
        if runner and not self.machine(key)[0]:
            name = runner.text or ""
            message = f"`{key}` asks for the runner `{name}`, which the runners file does not list"
            yield ReadFault(
                "unknown-runner", runner.span, f"{key} {name}", message + did_you_mean(name, self.machines.labels)
            )
        if self._is_too_large(key):
            yield ReadFault(
                "limit",
                config.span,
                key,
                f"`{key}` has more than {limits.POINTS_PER_CONFIG:,} points, so none was checked",
            )
        if len(self.entries) != len(self.configs):
            for other in self.entries:
                if other.key == key and other is not config:
                    message = f"the config `{key}` is also defined in {other.span.path}"
                    yield ReadFault(
                        "yaml-duplicate-key", config.span, key, message, (Related(other.span, "the other one"),)
                    )

    def _paths(self, key: str) -> set[str]:
        """Files and folders that the profile expects a config to run, whether they exist or not."""
        found: set[str] = set()
        for target in self.targets(key):
            found.update(
                target.beneath,
                target.brings,
                *[reference.paths for reference in (target.main, *target.also) if reference],
            )
        return found | set(filter(None, map(self.tree.resolve, found)))

    @cached_property
    def _unindexed(self) -> dict[str, str]:
        """The text of each config that is not yet in `_users`."""
        return {key: self.written(config) for key, config in self.configs.items()}

    def _index_for(self, path: str) -> None:
        """Adds to `_users` the configs that may run a file. Once many files were asked about, it adds them all."""
        self._asked.add(path)
        keys = list(self._unindexed)
        if keys and len(self._asked) <= _FEW_FILES and not self._has_other_name(path):
            inputs = self.file.inputs
            expected = Expectation(path[len(self.root) :], self.profile, {*inputs.derivable, *inputs.templates})
            keys = [key for key in keys if expected.may_be_met(self.configs[key], self._unindexed[key])]
        for key in keys:
            del self._unindexed[key]
            for place in self._paths(key):
                self._users[place].add(key)

    @cached_property
    def _links(self) -> dict[str, str | None]:
        """Where each link or submodule leads."""
        return {path: self.tree.follow(path) for path, kind in self.tree.kinds.items() if kind != FILE}

    def _has_other_name(self, path: str) -> bool:
        return any(target == "" or f"{path}/".startswith(f"{target}/") for target in self._links.values())

    def _users_of(self, path: str) -> set[str]:
        if path not in self._asked:
            self._index_for(path)
        places = (path, *(path[: slash.end()] for slash in re.finditer("/", path)))
        return {key for place in places for key in self._users.get(place, ())}

    @cached_property
    def _folders(self) -> tuple[str, ...]:
        """The beginnings of the paths that a config can run."""
        runs = self.profile.runs.values()
        templates = [path for run in runs for path in (*run.script, *run.recipe, *run.also, *run.beneath, *run.brings)]
        starts = {template.partition("{")[0] for template in templates} - {""}
        starts |= {folder.partition("{")[0] for run in runs for folder in run.folders.values()}
        bare = any(
            (run.recipe and not run.folders and run.recipe[0].startswith("{"))
            or (run.script and run.script[0].startswith("{"))
            for run in runs
        )
        return (self.root,) if bare else tuple(self.root + start for start in starts)

    def keys_using(self, paths: Iterable[str]) -> set[str]:
        return {key for path in paths for key in (*self._keys_expecting(path), *self._keys_calling(path))}

    def _keys_expecting(self, path: str) -> set[str]:
        return self._users_of(path) if path.startswith(self._folders) and path not in self.roles else set()

    @cache
    def _keys_calling(self, path: str) -> list[str]:
        """The runners of a config are evaluated only if they could build the script's name."""
        if not self.profile.runners.script or self.is_shared(path) or not is_script(self.tree, path):
            return []
        expecting = self._keys_expecting(path)
        return [
            key
            for key, text in self._lowered.items()
            if key not in expecting
            if any(pool.script and may_build(self.tree, pool.script, path, text) for pool in self.pools(key))
            if path in self.called(key)
        ]

    @cached_property
    def _lowered(self) -> dict[str, str]:
        """The text of each config in lower case, with what its aliases stand for."""
        texts = {key: self.written(config) for key, config in self.configs.items()}
        return {key: (str(self.configs[key].node.data) if "*" in text else text).lower() for key, text in texts.items()}

    def keys_beside(self, paths: Iterable[str]) -> set[str]:
        """Configs whose recipe is missing from these files' folders, which decide whether it counts as external."""
        near = [path for path in paths if path.startswith(self._folders)]
        mains = ((key, target.main) for key in (self.configs if near else ()) for target in self.targets(key))
        return {
            key
            for key, main in mains
            if main and main.external and not any(map(self.tree.resolve, main.paths))
            if any(path.startswith(wanted.rpartition("/")[0] + "/") for wanted in main.paths for path in near)
        }

    def keys_naming(self, paths: Iterable[str]) -> set[str]:
        """Configs that may hand a file's name to their script."""
        masters = [source.text for source in self.sources("master")]
        held = [path for path in paths if any(path.rpartition("/")[2] in text for text in masters)]
        return {
            key
            for path in held
            if path not in self.roles
            for key, config in self.configs.items()
            if _names(self.written(config), path)
        }

    def runs(self, path: str) -> bool:
        """Whether a file gets its variables from configs, so that it means little on its own."""
        if self.is_shared(path):
            return True
        expecting = (key for key in self._keys_expecting(path) if not self._passes_over(key, path))
        return any(expecting) or bool(self._keys_calling(path))

    def _passes_over(self, key: str, path: str) -> bool:
        """Whether a config's runners call other scripts in place of one that the profile expects."""
        is_expected = any(target.main and path in target.main.paths for target in self.targets(key))
        return is_expected and bool(self.called(key)) and path not in self.called(key)

    def files_of(self, keys: Iterable[str]) -> set[str]:
        paths = (path for key in keys if key in self.configs for path in self._paths(key) | self.called(key))
        return {path for path in paths if path in self.tree.kinds}

    def written(self, config: Config) -> str:
        """The text of a config. If it holds `*`, it may use an alias and so mean more than is written there."""
        is_alias = config.node.start < config.span.start
        return "*" if is_alias else self.tree.source(config.span.path).text[config.span.start : config.node.end]
