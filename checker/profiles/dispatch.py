"""Which runner scripts may start a row, and which script they run for it."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from fnmatch import fnmatchcase
from functools import cache, cached_property

from checker.config.profile import Profile
from checker.core.facts import Word
from checker.core.source import Source, Span
from checker.core.structs import Struct
from checker.engines.launchers import launchers
from checker.profiles.inputs import names_in, render
from checker.profiles.routes import DECIDING, Call, Route, Router, RouteStore
from checker.profiles.runners import Machines
from checker.profiles.targets import Target
from checker.repo.tree import Tree
from checker.shell import limits
from checker.shell.evaluate.children import leads_to_engine
from checker.shell.evaluate.machine import Context, Starter
from checker.shell.values import computed, join, unknown


class Pool(Struct):
    """Machines that start their jobs with one script."""

    name: str
    path: str
    script: Source | None
    listed: bool  # the runners file gives it this config's label


class Way(Struct):
    """What one pool does with a row."""

    pool: Pool
    route: Route
    call: Call | None  # of the row's script

    @property
    def fails(self) -> bool:
        return not self.call.exists if self.call else self.route.refusal is not None

    @property
    def outcome(self) -> object:
        """All that bears on the row, without the places, which move with any edit of the runner."""
        call = self.call
        if call is None:
            written = {name: [text.text for text in texts] for name, texts in self.route.written.items()}
            return self.pool.name, self.pool.listed, self.fails, written, self.route.replaced
        words = [(name, word.text, word.certain) for name, word in (*enumerate(call.arguments), *call.assigned.items())]
        return self.pool.name, self.pool.listed, call.path, call.certain, call.passed, call.removed, words


class Dispatcher:
    """The runners of one tree."""

    def __init__(
        self,
        tree: Tree,
        profile: Profile,
        root: str,
        machines: Machines,
        is_shared: Callable[[str], bool],
        routes: RouteStore,
    ) -> None:
        self._tree, self._profile, self._root, self._machines = tree, profile, root, machines
        starter = Starter(is_shared, profile.runners.submits)
        context = Context(tree, host=self.is_from_host, root=root, needles=DECIDING, starter=starter)
        self._router = Router(context, routes)

    @cache
    def is_from_host(self, name: str) -> bool:
        return any(fnmatchcase(name, pattern) for pattern in self._profile.host)

    @cache
    def pools(self, label: str) -> tuple[Pool, ...]:
        """Those of a label, the largest first. A label that is not listed is taken to name its machines."""
        names = self._profile.runners
        if not (names.script and label):
            return ()
        labels = self._machines.labels
        every = dict.fromkeys(machine for machines in labels.values() for machine in machines)
        listed = labels.get(label) or [name for name in every if label == name]
        start = label.rpartition(":")[2]
        machines = listed or [name for name in every if name.startswith((f"{start}_", f"{start}-"))] or [start]
        pools = []
        for name, _ in Counter(map(self._pool_of, machines)).most_common():
            path = self._root + names.script.replace("{pool}", name)
            script = next(iter(self._tree.to_search([self._tree.resolve(path) or path])), None)
            pools.append(Pool(name, path, script, bool(listed)))
        return tuple(pools)

    def lacks_script(self, pool: Pool) -> bool:
        """Whether a pool has no script, in a repository that starts the jobs of other pools with one."""
        return self._has_scripts and self._tree.resolve(pool.path) is None

    @cached_property
    def _has_scripts(self) -> bool:
        start, _, end = (self._root + self._profile.runners.script).partition("{pool}")
        return any(path.startswith(start) and path.endswith(end) for path in self._tree.paths)

    def _pool_of(self, machine: str) -> str:
        found = re.match(self._profile.runners.pool, machine)
        return found[0] if found else machine

    @cache
    def ways(self, target: Target) -> tuple[Way, ...]:
        """One for each pool that may get the row."""
        label = target.row.point.fields.get(self._profile.points.runner)
        pools = self.pools(label) if isinstance(label, str) else ()
        inputs = self._inputs(target) if any(pool.script for pool in pools) else {}
        routes = [self._router.route(pool.script, inputs) if pool.script else Route() for pool in pools]
        return tuple(Way(pool, route, self._call(target, route)) for pool, route in zip(pools, routes, strict=True))

    def chosen(self, target: Target) -> Way | None:
        """The way by which the row is judged: one that leads to the expected script, or else the first that works."""
        working = [way for way in self.ways(target) if way.call and way.call.exists]
        expected = self._expected(target)
        return next((way for way in working if way.call and way.call.path in expected), next(iter(working), None))

    def replaced_keys(self, target: Target) -> frozenset[str]:
        """The keys whose values a runner may replace in the row's recipe before it runs that."""
        return frozenset(key for way in self.ways(target) for key in way.route.replaced)

    def _expected(self, target: Target) -> set[str]:
        return {self._tree.resolve(path) or path for path in target.main.paths} if target.main else set()

    def _inputs(self, target: Target) -> dict[str, Word]:
        """What differs between a row's points is unknown, as is the name of a recipe, so that rows share routes."""
        point, variables, span = target.row.point, target.variables, target.row.point.config.span
        # A field that the row lacks may have a default that the profile does not know, so its variable is left unbound.
        fields = self._profile.inputs
        inputs = {name: word for name, word in variables.at(point).items() if word.text or name not in fields}
        recipe = [name for template in target.run.recipe for name in names_in(template)] if target.run else []
        from_recipe = [name for name in recipe if name in inputs]
        inputs |= {name: unknown(name, span) for name in (*variables.varying, *from_recipe)}
        for name, template in self._profile.runners.inputs.items():
            inputs[name] = _partly_known(name, render(template, point.fields, variables), span)
        return inputs

    def _call(self, target: Target, route: Route) -> Call | None:
        """A runner may call helpers too. The row's script is the one that is expected, or that starts an engine."""
        if target.run and target.run.recipe:
            return None
        expected, needles = self._expected(target), launchers(self._tree).needles
        folders = {posixpath.dirname(path) for path in expected}

        def starts_engine(call: Call) -> bool:
            source = self._tree.find(call.path)
            return source is not None and leads_to_engine(self._tree, source, needles, limits.REACH)

        tests: Iterable[Callable[[Call], bool]] = (
            lambda call: call.exists and call.path in expected,
            lambda call: call.exists and posixpath.dirname(call.path) in folders and starts_engine(call),
            lambda call: posixpath.dirname(call.path) in folders,
            starts_engine,
            lambda call: not call.exists,
        )
        for test in tests:
            if fitting := list(filter(test, route.calls)):
                alone = len({call.path for call in fitting}) == 1
                return fitting[-1] if alone else fitting[-1]._replace(certain=False)
        return None


def _partly_known(name: str, text: str, span: Span) -> Word:
    start, star, _ = text.partition("*")
    return join([computed(start, span), unknown(name, span)]) if star else computed(text, span)


def given_by(call: Call, inputs: Mapping[str, Word], is_from_host: Callable[[str], bool]) -> dict[str, Word]:
    """A point's variables, with those that the runner sets.

    What the host supplies stays unknown. A runner that replaces a row's value with a path names the machine's copy of
    the same thing, so the row's value is kept.
    """
    given = dict(inputs)
    for name, word in call.assigned.items():
        word = with_inputs(word, inputs)
        own = inputs.get(name)
        if own and own.text and (own.text == word.text or word.text.startswith("/") or not word.known):
            continue
        if not is_from_host(name):
            given[name] = word
    return given


def with_inputs(word: Word, inputs: Mapping[str, Word]) -> Word:
    """The point's own value, for a word that is nothing but a variable which the runner was not told."""
    return word if word.known or word.choices else inputs.get(word.text.removeprefix("<?").removesuffix(">"), word)
