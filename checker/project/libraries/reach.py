"""The files whose runs can meet an edit of a shared script.

A run follows a library's function only where that can bear on a launch, as shell/evaluate/calls.py decides. The same
is told here from the text, erring towards following.
"""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from checker.config.vocabulary import load_vocabulary
from checker.core.facts import FileFacts, Word
from checker.core.source import Source
from checker.engines.catalog import catalogs
from checker.engines.launchers import launchers
from checker.project.libraries.edit import LibraryEdit
from checker.project.libraries.scripts import Scripts, code_of, functions_in
from checker.project.snapshot import Snapshot
from checker.readers.registry import is_script
from checker.shell.evaluate.call_sites import ANYWHERE, Site, program_of
from checker.shell.evaluate.programs import SILENT
from checker.shell.syntax.parser import parse
from checker.shell.syntax.tree import Block
from checker.shell.syntax.walk import nodes_in

_EXPORTS_ALL = re.compile(r"allexport|set(?<!\wset) +-[A-Za-z]*a")
# As in `setup_$ENGINE` or `"$ENGINE"_setup`.
_BUILT_NAME = re.compile(r'(?<![\w$/.{:-])(\w[\w:-]*[_:-])"?\$|[}"]([_:-][\w:-]+)(?![\w./:-])')


class Reach(NamedTuple):
    users: set[str]
    functions: frozenset[str]  # those of the library whose commands may differ


def library_reach(base: Snapshot, head: Snapshot, path: str) -> Reach | None:
    """None if the path is no shared script that is edited in place, or if any file that sources it may be reached."""
    if not (head.is_shared(path) and all(side.tree.resolve(path) == path for side in (base, head))):
        return None
    before, after = base.tree.find(path), head.tree.find(path)
    if not (before and after and is_script(head.tree, path)):
        return None
    edit = LibraryEdit(before, after, launchers(head.tree).needles)
    if not edit.is_confined or ((edit.rewritten or edit.statements) and _is_judged_by_its_users(base, head, path)):
        return None
    if not (edit.affected or edit.changes_top_level):
        return Reach(set(), frozenset())
    users = _Users(Scripts(head, edit.new), edit)
    if users.may_use_variables() or users.may_read_output() or _builds_a_name(after, edit.affected):
        return None
    return Reach({user.path for user in users.scripts.sources if users.meets(user)}, edit.involved)


def _is_judged_by_its_users(base: Snapshot, head: Snapshot, path: str) -> bool:
    """Whether a rule may need the images of the configs, to judge a command or a variable that the edit changes."""
    rules = (rule for rule in head.rules.values() if rule.enabled)
    if any(rule.file.when or (not rule.is_shipped and "image" in rule.source.text) for rule in rules):
        return True
    known = catalogs(head.policy.tree)
    prefixes = (prefix for catalog in known.values() for prefix in catalog.prefixes)
    signs = ("install", "patch", "apply", *known, *prefixes, *load_vocabulary(head.policy.tree).source_folders)
    before, after = (Counter(_texts(side.facts(path))) for side in (base, head))
    differing = (after - before) | (before - after)
    return head.facts(path).broken or any(sign in text for text in differing for sign in signs)


def _texts(facts: FileFacts) -> Iterator[str]:
    yield from (f"{setting.name}={setting.value.text}" for setting in facts.settings)
    for command in facts.commands:
        if command.program not in SILENT or command.redirects:
            targets = (redirect.target for redirect in command.redirects)
            yield " ".join(word.text for word in (*command.words, *targets, command.directory) if word)
            yield from command.stdin.text.split("\n") if command.stdin else ()


class _Users:
    """Tells which scripts meet an edit."""

    def __init__(self, scripts: Scripts, edit: LibraryEdit) -> None:
        self.scripts, self.edit = scripts, edit
        self._name = posixpath.basename(edit.new.source.path)
        self._naming = [user for user in scripts.sources if self._name in user.text]
        self._affected, self._dropped = _any_word(edit.affected), _any_word(edit.dropped)

    def may_use_variables(self) -> bool:
        """Whether a variable that the top level sets may be one that is given, exported or read elsewhere."""
        if not self.edit.variables:
            return False
        for source in (self.edit.new.source, *self._naming):
            if _EXPORTS_ALL.search(source.text):
                return True
            if "${!" in source.text and _builds_a_name(source, self.edit.variables):
                return True
        names = _any_word(self.edit.variables)
        texts = (self.scripts.given, *(user.text for user in self.scripts.sources))
        return any(names.search(text) for text in texts if any(name in text for name in self.edit.variables))

    def may_read_output(self) -> bool:
        """Whether the top level prints something else, and a script runs the library where others source it."""
        running = rf"\b(?:ba)?sh [^\n;&|]*{re.escape(self._name)}|\$\(\s*\S*{re.escape(self._name)}"
        return self.edit.changes_top_level and any(re.search(running, code_of(user)) for user in self._naming)

    def meets(self, user: Source) -> bool:
        if not is_script(self.scripts.side.tree, user.path):
            return self._name in user.text and bool(self._affected.search(user.text))
        if not self.edit.affected or self.scripts.is_idle(user):
            return False
        if _builds_a_name(user, self.edit.affected) or self._dropped.search(user.text):
            return True
        if not any(function in user.text for function in self.edit.affected):
            return False
        # A runner follows other functions than a script does.
        if parse(user).broken or self.scripts.is_of_runners(user):
            return bool(self._affected.search(code_of(user)))
        return self._calls_into_edit(user)

    def _calls_into_edit(self, user: Source) -> bool:
        start, expanded = self.scripts.start(user)
        own = functions_in(user)
        names, is_helper = _any_word(self.edit.affected | own.keys()), self.scripts.is_helper(user)
        # Other files may call its functions: the library itself, or a script that sources this one.
        is_sourced = bool(own) and self.scripts.is_sourced(user)
        offered = [function for function in own.values() if is_sourced or function.name in self.edit.new.calls]
        can_launch = start.early or bool(offered) or self.scripts.leads_to_engine(user)
        pending = [(parse(user).body, start), *(((function.body,), ANYWHERE) for function in offered)]
        seen = set[tuple[str, Site]]()
        while pending:
            for name, site in set(self._calls(*pending.pop(), names, user)) - seen:
                seen.add((name, site))
                if name in own:
                    pending.append(((own[name].body,), site))
                if name not in self.edit.affected:
                    continue
                if self._shows_unfollowed(name, user) or self._calls_out(name, user):
                    return True
                counts = not is_helper or (can_launch and site.early) or self.edit.new.effects(name).launches
                if counts and self._is_followed(name, site, expanded):
                    if name in (self.edit.reworded if site.captured else self.edit.rewritten):
                        return True
                    pending.append(((self.edit.new.functions[name].body,), site))
        return False

    def _calls(self, body: Block, start: Site, names: re.Pattern[str], user: Source) -> Iterator[tuple[str, Site]]:
        """The calls of some functions. One that is named in another way may be called anywhere."""
        explained = set[int]()
        for command, site in self.scripts.walk(user).block(body, start):
            name = program_of(command)
            if name == "trap" or (name in SILENT and not site.captured):
                explained.update(map(id, nodes_in(command.words)))
            elif names.fullmatch(name):
                explained.add(id(command.words[0]))
                # A function that is given the name of a variable is followed if a runner keeps that variable back.
                checks = any(getattr(word, "text", "").isupper() for word in command.words[1:])
                yield name, site._replace(tested=True) if checks and site.early else site
        words = (node.text for node in nodes_in(body) if type(node) is Word and id(node) not in explained)
        yield from ((name, ANYWHERE) for name in names.findall(" ".join(words)))

    def _shows_unfollowed(self, name: str, user: Source) -> bool:
        """Whether the edit shows to a script that calls a function, even if the run does not follow the call."""
        read_or_not = self._reads_differing(name)
        return read_or_not is None or any(f"{variable}=" in user.text for variable in read_or_not)

    def _calls_out(self, name: str, user: Source) -> bool:
        """Whether a function leads to an edit of more than logs, and to a function of another file."""
        callees = self.edit.callees(name)
        if self.edit.rewritten.isdisjoint({name, *callees}):
            return False
        return not (callees.isdisjoint(functions_in(user)) and callees.isdisjoint(self.scripts.offered))

    @cache
    def _reads_differing(self, name: str) -> frozenset[str] | None:
        """The variables that a function reads on one side only. None if it differs for every caller."""
        old, new = self.edit.old, self.edit.new
        if old.face(name) != new.face(name):
            return None
        before, after = old.effects(name).reads, new.effects(name).reads
        return None if any(_any_word({lost}).search(self.scripts.given) for lost in before - after) else before ^ after

    def _is_followed(self, name: str, site: Site, expanded: frozenset[str]) -> bool:
        effects = self.edit.new.effects(name)
        matters = site.early and (effects.exports or not expanded.isdisjoint(effects.assigns))
        return site.tested or site.captured or effects.launches or matters


def _builds_a_name(script: Source, names: Iterable[str]) -> bool:
    """Whether a script may put one of some names together from a variable and text."""
    parts = set(_BUILT_NAME.findall(script.text))
    return any(name.startswith(start) and name.endswith(end) for name in names for start, end in parts)


def _any_word(names: Iterable[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, sorted(names))) or '(?!)'})(?![\w-])")
