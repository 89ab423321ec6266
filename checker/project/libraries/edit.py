"""What an edit does to the functions and the top level of a shared script."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Set
from difflib import SequenceMatcher
from functools import cache, cached_property

from checker.core.source import Source
from checker.shell.evaluate.call_sites import is_discarded, log_lines, program_of
from checker.shell.evaluate.machine import FROM_THE_SYSTEM
from checker.shell.evaluate.option_loops import choices_of
from checker.shell.evaluate.summary import Effects, effects_of, summaries_of, summarise
from checker.shell.syntax.canonical import form_of_function
from checker.shell.syntax.parser import parse
from checker.shell.syntax.tree import Declaration, Function, Parameter, Redirection, Simple
from checker.shell.syntax.walk import nodes_in

# These change nothing in the shell, and nothing that two launches are compared by.
_HARMLESS = frozenset({":", "true", "echo", "printf", "mkdir", "sleep", "date", "hostname", "[", "test"})
_OUR_COMMENT = re.compile(r"#[ \t]*policy:.*(?:\s*#.*)*\s*.*")  # with the line that it is about


class Library:
    """One side of the edit. Each statement of the top level is held as a function without a name."""

    def __init__(self, source: Source, needles: tuple[str, ...]) -> None:
        self.source, self._needles = source, needles
        nameless = Function("", Simple((), (), (), source.span(0, 0)), source.span(0, 0))
        self.parts = [node if type(node) is Function else nameless._replace(body=node) for node in parse(source).body]
        self.functions = {part.name: part for part in self.parts if part.name}
        self.definitions: dict[str, list[Function]] = defaultdict(list)
        for part in self.parts:
            self.definitions[part.name].append(part)

    @cached_property
    def top_level(self) -> list[Function]:
        """What may run when the file is sourced: its statements, and the functions that those lead to."""
        names = [""]
        for name in names:  # it grows
            named = {other for part in self.definitions[name] for other in names_in(part)}
            names += sorted((named & self.functions.keys()).difference(names))
        return [part for part in self.parts if part.name in names]

    @cached_property
    def calls(self) -> set[str]:
        return {name for part in self.parts for name in summarise(part).calls}

    @cached_property
    def uses(self) -> set[tuple[str, str]]:
        """Each variable that it reads or sets anywhere, with which of the two it does."""
        summaries = list(map(summarise, self.parts))
        read = {(name, "reads") for summary in summaries for name in summary.reads}
        return read | {(name, "sets") for summary in summaries for name in summary.assigns}

    def effects(self, name: str) -> Effects:
        return effects_of(self.functions[name], self.functions, self._needles)

    def callees(self, name: str) -> set[str]:
        """The programs and functions that a function calls, itself or through others of the library."""
        summaries = summaries_of(self.functions[name], self.functions) if name in self.functions else ()
        return {callee for summary in summaries for callee in summary.calls}

    def face(self, name: str) -> object:
        """What a run takes from a function that it does not follow, apart from the variables that it reads."""
        if name not in self.functions:
            return None
        effects, summaries = self.effects(name), summaries_of(self.functions[name], self.functions)
        overwritten = {variable for summary in summaries for variable in summary.overwrites}
        options = [(choice.pattern, choice.takes, bool(choice.refusal)) for choice in choices_of(self.functions[name])]
        return effects.launches, effects.exports, set(effects.assigns), overwritten, options


class LibraryEdit:
    def __init__(self, before: Source, after: Source, needles: tuple[str, ...]) -> None:
        self.old, self.new = Library(before, needles), Library(after, needles)

    @cached_property
    def statements(self) -> list[Function]:
        """The parts of the top level that one side lacks."""
        old, new = self.old.top_level, self.new.top_level
        edits = SequenceMatcher(None, list(map(_without_logs, old)), list(map(_without_logs, new))).get_opcodes()
        differing = (ranges for tag, *ranges in edits if tag != "equal")
        return [part for start, end, first, last in differing for part in (*old[start:end], *new[first:last])]

    @cached_property
    def changes_top_level(self) -> bool:
        """Whether the top level differs at all, even in what it logs."""
        return list(map(form_of_function, self.old.top_level)) != list(map(form_of_function, self.new.top_level))

    @cached_property
    def variables(self) -> set[str]:
        """Those that the edit sets at the top level."""
        return {name for part in self.statements for name in summarise(part).assigns}

    @cached_property
    def dropped(self) -> set[str]:
        """The variables in upper case that the library no longer reads, or no longer sets."""
        return {name for name, _ in self.old.uses - self.new.uses if name.isupper()}

    @property
    def is_confined(self) -> bool:
        """Whether a script can notice it only by naming one of `variables`, or by calling one of `affected`."""
        before, after = self.old.source, self.new.source
        if parse(before).broken or parse(after).broken or _our_comments(before) != _our_comments(after):
            return False
        if "IFS" in self.variables:  # it bears on words that do not name it
            return False
        others = {*self.old.top_level, *self.new.top_level}.difference(self.statements)
        return all(map(_is_harmless, self.statements)) and not any(self.variables & names_in(part) for part in others)

    @cached_property
    def reworded(self) -> set[str]:
        """The functions that differ at all, or that name one of `variables`."""
        names = self.old.functions.keys() | self.new.functions.keys()
        return {name for name in names if self._differs(name, form_of_function)} | self._naming(self.variables)

    @cached_property
    def rewritten(self) -> set[str]:
        """Those of `reworded` that differ in more than what they log."""
        return {name for name in self.reworded if self._differs(name, _without_logs)} | self._naming(self.variables)

    @cached_property
    def affected(self) -> set[str]:
        """The functions of `reworded`, and those that lead to one."""
        found, fresh = set[str](), self.reworded
        while fresh:
            found |= fresh
            fresh = self._naming(fresh) - found
        return found

    @property
    def involved(self) -> frozenset[str]:
        """The functions of `reworded` with those that they call and, if they do more than log, those that call them."""
        called = {name for edited in self.rewritten for name in self.callees(edited)}
        return frozenset(called | (self.affected if self.rewritten else self.reworded))

    def callees(self, name: str) -> set[str]:
        return self.old.callees(name) | self.new.callees(name)

    def _differs(self, name: str, form: Callable[[Function], Hashable]) -> bool:
        return list(map(form, self.old.definitions[name])) != list(map(form, self.new.definitions[name]))

    def _naming(self, names: Set[str]) -> set[str]:
        parts = (*self.old.parts, *self.new.parts) if names else ()
        return {part.name for part in parts if part.name and not names.isdisjoint(names_in(part))}


def _our_comments(source: Source) -> list[tuple[str, str]]:
    """The waivers and the like, each with its own line."""
    return [(source.line(source.position(found.start())[0]), found[0]) for found in _OUR_COMMENT.finditer(source.text)]


def _without_logs(part: Function) -> Hashable:
    reads = summarise(part).reads
    lines = () if "?" in reads else log_lines(part.body)  # a line in between changes `$?`
    return form_of_function(part, frozenset(line.span for line in lines)), reads


@cache
def names_in(part: Function) -> frozenset[str]:
    """The words that may name a function or a variable."""
    summary = summarise(part)
    return summary.reads.union(summary.assigns, summary.calls, re.findall(r"\w+", summary.words))


def _is_harmless(part: Function) -> bool:
    """Whether a statement does no more than set variables that it does not export."""
    return not part.name and all(map(_is_harmless_node, nodes_in(part.body)))


def _is_harmless_node(node: object) -> bool:
    if type(node) is Simple:
        return not node.words or program_of(node) in _HARMLESS
    if type(node) is Parameter:  # under `set -u`, another may stop the script
        return node.operator in ("-", ":-") or node.name in FROM_THE_SYSTEM
    if type(node) is Declaration:
        return node.keyword == "readonly"
    return is_discarded(node) if type(node) is Redirection else type(node) is not Function
