"""The scripts around a library: where each starts a server, and where others run or source it."""

from __future__ import annotations

import posixpath
import re
from fnmatch import fnmatchcase
from functools import cache, cached_property
from itertools import takewhile

from checker.core.facts import Word
from checker.core.file_names import FileNames
from checker.core.python_command import may_be_python
from checker.core.source import Source
from checker.engines.launchers import launchers
from checker.project.libraries.edit import Library
from checker.project.references import possible_users, read_names
from checker.project.snapshot import Snapshot
from checker.readers.registry import is_script
from checker.shell import limits
from checker.shell.evaluate.call_sites import ANYWHERE, Site, Walk, commands_in, program_of
from checker.shell.evaluate.children import SCRIPT_ENDINGS, leads_to_engine
from checker.shell.evaluate.programs import SILENT
from checker.shell.evaluate.wrappers import PROGRAMS, SHELLS
from checker.shell.syntax.parser import parse
from checker.shell.syntax.tree import Function, Simple
from checker.shell.syntax.walk import nodes_in

_RUNNING_OTHERS = frozenset({*PROGRAMS, *SHELLS, "source", ".", "eval", "exec", "sbatch"})


class Scripts:
    def __init__(self, side: Snapshot, library: Library) -> None:
        assert side.layout
        self.side, self.layout, self._library = side, side.layout, library
        self._needles = launchers(side.tree).needles
        self._starters = {needle.partition(" ")[0] for needle in self._needles}
        paths = (path for path in possible_users(side) if path != library.source.path and not path.endswith(".py"))
        self.sources = side.tree.to_search(paths)  # with the files that may have a script inside
        self._names = FileNames(posixpath.basename(user.path) for user in self.sources if self._is_script(user))

    def _is_script(self, user: Source) -> bool:
        return is_script(self.side.tree, user.path)

    @cached_property
    def given(self) -> str:
        """Text that has the name of each variable that a config may give its script."""
        profile, masters = self.layout.profile, self.layout.sources("master")
        return " ".join([*profile.inputs, profile.derive, *(master.text for master in masters)])

    def is_idle(self, user: Source) -> bool:
        return self.layout.is_retired(user.path) and posixpath.basename(user.path) not in self._in_use

    @cached_property
    def _in_use(self) -> set[str]:
        """The names of the scripts that a config or a script which is not retired has in its text."""
        return self._names.held_by(self.given).union(*(held for _, held, _ in self._scripts))

    def is_of_runners(self, user: Source) -> bool:
        runner = self.layout.profile.runners.script
        folder = posixpath.dirname(self.layout.root + runner)
        return bool(runner) and self.side.is_shared(user.path) and user.path.startswith(folder)

    def is_helper(self, user: Source) -> bool:
        """Whether configs only bring a script in. Nothing of it is compared but the servers that it starts."""
        folders = (self.layout.root + start for run in self.layout.profile.runs.values() for start in run.brings)
        return self.side.is_shared(user.path) or user.path.startswith(tuple(folders))

    def leads_to_engine(self, user: Source) -> bool:
        return leads_to_engine(self.side.tree, user, self._needles, limits.REACH)

    def is_sourced(self, user: Source) -> bool:
        return user in self._sourced

    @cached_property
    def _sourced(self) -> list[Source]:
        patterns = set[str]().union(*(patterns for _, _, patterns in self._scripts))
        scripts = filter(self._is_script, self.sources)
        return [script for script in scripts if _fits(posixpath.basename(script.path), patterns)]

    @cached_property
    def offered(self) -> set[str]:
        """The functions that other sourced scripts define, of which the library's own text tells nothing."""
        return {name for script in self._sourced for name in functions_in(script)} - self._library.functions.keys()

    @cached_property
    def _launchers(self) -> set[str]:
        """Those of `offered` whose script leads to an engine."""
        return {name for script in filter(self.leads_to_engine, self._sourced) for name in functions_in(script)}

    @cache
    def walk(self, user: Source) -> Walk:
        launching = set[str]()

        def may_launch(command: Simple) -> bool:
            return program_of(command) in launching or self._may_launch(command)

        bodies = [(node.name, commands_in(node)) for node in nodes_in(parse(user).body) if type(node) is Function]
        while more := {name for name, body in bodies if name not in launching and any(map(may_launch, body))}:
            launching |= more
        names_engine = any(needle in user.text for needle in self._needles)
        return Walk(may_launch, loops=names_engine and not self.is_helper(user))

    def _may_launch(self, command: Simple) -> bool:
        program = posixpath.basename(program_of(command))
        written = " ".join(getattr(word, "text", "") for word in command.words)
        if program not in SILENT and any(needle in written for needle in self._needles):
            return True
        if may_be_python(program):
            # Its options come first, and a word that is not written out may be `-m`.
            options = (getattr(word, "text", "-m") for word in command.words[1:])
            return "-m" in takewhile(lambda option: option.startswith("-"), options)
        if program in self._library.functions:
            return self._library.effects(program).launches or not self.offered.isdisjoint(
                self._library.callees(program)
            )
        is_runner = program in _RUNNING_OTHERS or program.endswith(SCRIPT_ENDINGS)
        return bool(command.words) and (
            not program or is_runner or program in self._starters or program in self._launchers
        )

    def start(self, user: Source) -> tuple[Site, frozenset[str]]:
        """What surrounds a script where others run or source it, and the variables that any of them reads."""
        scripts, sites = [user], [Site()]
        for script in scripts:  # it grows
            for bringer, site in self._brought_at(posixpath.basename(script.path)):
                sites.append(site)
                if bringer not in scripts:
                    scripts.append(bringer)
        expanded = frozenset().union(*(parse(script).expanded for script in scripts))
        return Site(*map(any, zip(*sites, strict=True))), expanded

    @cache
    def _brought_at(self, name: str) -> list[tuple[Source, Site]]:
        """Where scripts run or source a file of some name. Only one that is sourced can set up a later launch."""
        found = []
        for script, held, patterns in self._scripts:
            is_sourced = _fits(name, patterns)
            commands = self.walk(script).block(parse(script).body, Site()) if name in held else ()
            sites = [
                site._replace(early=site.early and is_sourced) for command, site in commands if _runs(command, name)
            ]
            found += [(script, site) for site in sites or [ANYWHERE] * is_sourced]
        return found

    @cached_property
    def _scripts(self) -> list[tuple[Source, set[str], set[str]]]:
        """Each script that is not retired, with the scripts that its code names and patterns for those it sources."""
        live = (user for user in self.sources if not self.layout.is_retired(user.path))
        scripts, tree = filter(self._is_script, live), self.side.tree
        return [(script, self._names.held_by(code_of(script)), read_names(tree, script)) for script in scripts]


def functions_in(script: Source) -> dict[str, Function]:
    return {node.name: node for node in parse(script).body if type(node) is Function}


def code_of(script: Source) -> str:
    return re.sub(r"\n[ \t]*#.*", "", script.text)


def _runs(command: Simple, name: str) -> bool:
    words = (node.text for node in nodes_in(command.words) if type(node) is Word)
    return any(f"/{text}".endswith(f"/{name}") for text in words)


def _fits(name: str, patterns: set[str]) -> bool:
    return name in patterns or any(fnmatchcase(name, pattern) for pattern in patterns if "*" in pattern)
