"""Running a release's rewrites and refusals on what is known of a launch.

A value is the tuple of everything that it may be, and a condition is True, False or None for "cannot be told".
"""

from __future__ import annotations

import itertools
import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Set
from enum import Enum
from typing import Any

from checker.engines.refusals.data import Refusal, Rewrite, Startup
from checker.engines.refusals.operations import ERRORS, OPERATIONS
from checker.engines.refusals.terms import NONE, Term, parse

Possible = tuple[Any, ...]
_MOST_VALUES = 64
_MOST_COMBINATIONS = 512
_LONGEST = 1 << 16  # the most characters, items or bits that a value grows to


class Vague(Enum):
    """A value that is not known."""

    ANY = "anything"
    SOME = "not None"
    TRUE = "one that counts as true"
    FALSE = "one that counts as false"


ANYTHING: Possible = (Vague.ANY,)
_OF_TRUTH: dict[bool | None, Possible] = {True: (True,), False: (False,), None: (True, False)}


def truth_of(values: Possible) -> bool | None:
    if len(values) == 1:
        return _truth(values[0])
    truths = set(map(_truth, values))
    return truths.pop() if len(truths) == 1 else None


def _truth(value: Any) -> bool | None:
    if type(value) is Vague:
        return True if value is Vague.TRUE else False if value is Vague.FALSE else None
    return bool(value)


def joined(values: Iterable[Any]) -> Possible:
    typed: list[tuple[type, Any]] = []
    for value in values:
        if (type(value), value) not in typed:
            typed.append((type(value), value))
    found = [value for _, value in typed]
    return tuple(found) if 0 < len(found) <= _MOST_VALUES and Vague.ANY not in found else ANYTHING


class Evaluation:
    """Works out only what is asked for, and each option's value after each rewrite only once.

    `given` tells whether the launch writes an option. With `by_name`, options take their values from there.
    """

    def __init__(
        self,
        startup: Startup,
        read: Callable[[str], Possible],
        given: Callable[[str], bool | None],
        by_name: Evaluation | None = None,
    ) -> None:
        self.startup = startup
        self._read = read
        self._given = given
        self._by_name = by_name
        # Each result is kept with the inputs that it rests on, which are the bits of a number.
        self._inputs: dict[str, tuple[int, Possible, bool | None]] = {}  # its bit, its value and whether it is given
        self._history: dict[str, list[tuple[Possible, int]]] = {}  # what a name holds at first and after each rewrite
        self._tests: dict[int, tuple[bool | None, int]] = {}  # by step: whether it happens, or refuses
        self._used = 0

    def move_to(
        self, read: Callable[[str], Possible], given: Callable[[str], bool | None], differing: Set[str] | None = None
    ) -> None:
        """Goes on to another launch, and keeps what that leaves as it is. Those of one sweep differ in little.

        `differing` holds every name for which the two may differ, if the caller knows them.
        """
        self._read, self._given, changed = read, given, 0
        for name in self._inputs if differing is None else self._inputs.keys() & differing:
            bit, values, is_given = self._inputs[name]
            now = bit, read(name), given(name)
            if (now[1] is not values and repr(now[1]) != repr(values)) or now[2] != is_given:
                self._inputs[name] = now
                changed |= bit
        if changed:
            self._tests = {at: result for at, result in self._tests.items() if not result[1] & changed}
            for history in self._history.values():
                while history and history[-1][1] & changed:
                    history.pop()

    def refusals(self) -> Iterator[Refusal]:
        """Those that are certain, in order."""
        for refusal in self.startup.refusals:
            known = self._tests.get(refusal.at)
            if known[0] if known else self.refuses(refusal):
                yield refusal

    def refuses(self, refusal: Refusal) -> bool:
        """Whether it is certain. One part that is not true rules it out, so the answer rests on that part alone."""
        if refusal.at not in self._tests:
            used, is_met = 0, True
            for part in _conjuncts(refusal.when, refusal.test):
                self._used = 0
                if not self.holds(part, refusal.at):
                    used, is_met = self._used, False
                    break
                used |= self._used
            self._tests[refusal.at] = is_met, used
        return bool(self._tests[refusal.at][0])

    def happens(self, name: str, rewrite: Rewrite) -> bool | None:
        if self._by_name and name[0] != "_":
            return self._by_name.happens(name, rewrite)
        if rewrite.when is None:
            return True
        if rewrite.at not in self._tests:
            outer, self._used = self._used, 0
            self._tests[rewrite.at] = self.holds(parse(rewrite.when), rewrite.at), self._used
            self._used = outer
        result, used = self._tests[rewrite.at]
        self._used |= used
        return result

    def _input(self, name: str) -> tuple[int, Possible, bool | None]:
        if name not in self._inputs:
            self._inputs[name] = 1 << len(self._inputs), self._read(name), self._given(name)
        return self._inputs[name]

    def value_of(self, name: str, at: int) -> Possible:
        """What an option or variable holds just before a step."""
        if self._by_name and name[0] != "_" and "." not in name:
            return self._by_name.value_of(name, at)
        history, rewrites = self._history.setdefault(name, []), self.startup.rewrites.get(name, ())
        if not history:
            bit, values, _ = self._input(name)
            history.append((values, bit))
        count, outer = bisect_left(rewrites, (at,)), self._used
        while len(history) <= count:
            rewrite = rewrites[len(history) - 1]
            values, self._used = history[-1]
            if (happens := self.happens(name, rewrite)) is not False:
                new = self.value(parse(rewrite.value), rewrite.at)
                values = new if happens else joined((*values, *new))
            history.append((values, self._used))
        values, used = history[count]
        self._used = outer | used
        return values

    def holds(self, condition: Term, at: int) -> bool | None:
        op = condition.op
        if op in ("and", "or"):
            decisive = op == "or"
            result: bool | None = not decisive
            outer = every = self._used
            for part in condition.args:
                self._used = outer  # a part that decides the whole is all that the whole rests on
                found = self.holds(part, at)
                if found is decisive:
                    return decisive
                if found is None:
                    result = None
                every |= self._used
            self._used = every
            return result
        if op == "not":
            found = self.holds(condition.args[0], at)
            return None if found is None else not found
        return truth_of(self.value(condition, at))

    def value(self, whole: Term, at: int) -> Possible:
        op, args = whole.op, whole.args
        if op == "name":
            return self.value_of(whole.value, at)
        if op == "const":
            return (whole.value,)
        if op in ("not", "bool"):
            return _OF_TRUTH[self.holds(whole if op == "not" else args[0], at)]
        if op in OPERATIONS:
            results, _ = self._results(whole, at)
            # A value on which the operation raises either cannot occur or stops the engine too.
            return (results[0],) if len(results) == 1 else joined(results)
        if op in ("and", "or"):
            return self._first_decisive(args, op == "or", at)
        if op == "if":
            test = self.holds(args[0], at)
            if test is None:
                return joined((*self.value(args[1], at), *self.value(args[2], at)))
            return self.value(args[1 if test else 2], at)
        if op == "written":
            return self.value(args[0], 0)
        if op == "given":
            bit, _, is_given = self._input(args[0].value)
            self._used |= bit
            return _OF_TRUTH[is_given]
        if op == "fails" and args[0].op in OPERATIONS:
            results, failed = self._results(args[0], at)
            return _OF_TRUTH[None if Vague.ANY in results or (failed and results) else failed]
        return ANYTHING

    def _first_decisive(self, parts: tuple[Term, ...], decisive: bool, at: int) -> Possible:
        found: list[Any] = []
        for part in parts[:-1]:
            values = self.value(part, at)
            truths = [_truth(value) for value in values]
            for value, truth in zip(values, truths, strict=True):
                if truth is None or truth is decisive:
                    found.append(value if truth is decisive else Vague.TRUE if decisive else Vague.FALSE)
            if all(truth is decisive for truth in truths):
                return joined(found)
        last = self.value(parts[-1], at)
        return joined((*found, *last)) if found else last

    def _results(self, whole: Term, at: int) -> tuple[list[Any], bool]:
        """What an operation gives for each combination of its operands' values, and whether it raises on some."""
        operation = OPERATIONS[whole.op]
        operands = [(arg.value,) if arg.op == "const" else self.value(arg, at) for arg in whole.args]
        if math.prod(map(len, operands)) > _MOST_COMBINATIONS:
            return [Vague.ANY], False
        results, failed = [], False
        for values in itertools.product(*operands):
            if Vague in map(type, values):
                told = whole.op in ("is", "is not") and whole.args[1] is NONE and values[0] in (Vague.SOME, Vague.TRUE)
                results.append(whole.op == "is not" if told else Vague.ANY)
                continue
            try:
                results.append(_bounded(operation(*values)))
            except ERRORS:
                failed = True
        return results, failed


def _conjuncts(*conditions: str | None) -> Iterator[Term]:
    """Most conditions fail on their first part, so the rest is read only if it is asked for."""
    for text in filter(None, conditions):
        yield parse(text, True)
        if "and" in text and (condition := parse(text)).op == "and":
            yield from condition.args[1:]


def _bounded(value: Any) -> Any:
    size = value.bit_length() if type(value) is int else len(value) if type(value) in (str, tuple) else 0
    return value if size <= _LONGEST else Vague.ANY
