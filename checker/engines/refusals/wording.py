"""Putting a refusal's condition into words, for those that have no message of their own."""

from __future__ import annotations

import json
from typing import Any, NamedTuple

from checker.core.wording import shortened
from checker.engines.refusals.causes import Causes, key_of
from checker.engines.refusals.data import Refusal
from checker.engines.refusals.evaluation import Evaluation, Vague
from checker.engines.refusals.inputs import Inputs, is_variable
from checker.engines.refusals.terms import NONE, Term, const, parse, term

# What a comparison says when it is needed not to hold, and when it is needed to.
_COMPARISONS = {
    "==": ("be other than", "be"),
    "is": ("be other than", "be"),
    "in": ("be other than", "be"),
    "<": ("be at least", "be below"),
    "<=": ("be above", "be at most"),
}
_OPPOSITES = {"!=": "==", "is not": "is", ">=": "<", ">": "<=", "not in": "in"}
_SIGNS = {"+": "+", "-": "-", "*": "*", "/": "/", "//": "/"}
_TRANSPARENT = ("bool", "int", "float", "str", "list", "set", "sorted", "json", ".lower", ".upper", ".strip", ".keys")
_TYPES = {"dict": "a JSON object", "list": "a list", "str": "a text", "int": "an integer", "float": "a number"}
_LEFT_OUT, _GIVEN = "be left out", "be given"
_MOST_WAYS = 3
LONGEST = 60


class Way(NamedTuple):
    """A change that helps to lift a refusal."""

    subject: str
    need: str

    @property
    def holder(self) -> str:
        """The option itself, where the subject is one of its keys."""
        return self.subject.rpartition(" in ")[2]


def _any_of(words: list[str]) -> str:
    return " or ".join(filter(None, (", ".join(words[:-1]), words[-1])))


def shown(value: Any) -> str:
    if isinstance(value, bool) or value is None:
        return {True: "on", False: "off", None: "unset"}[value]
    if isinstance(value, tuple | frozenset):
        items = sorted(value, key=str) if isinstance(value, frozenset) else value
        return _any_of([shown(item) for item in items]) if items else "empty"
    text = json.dumps(value, default=str) if isinstance(value, dict) else str(value)
    return text if isinstance(value, int | float) else f"`{shortened(text, LONGEST)}`"


class Wording:
    def __init__(self, inputs: Inputs, evaluation: Evaluation, causes: Causes) -> None:
        self._inputs = inputs
        self._evaluation = evaluation
        self._causes = causes

    def name(self, name: str) -> str | None:
        """As the launch writes it."""
        if option := self._inputs.option(name):
            return option.uses[-1].match.written.partition(".")[0]
        return name if is_variable(name) else self._inputs.flag(name)

    def remedy(self, refusal: Refusal) -> str | None:
        ways = self._ways(parse(refusal.test), refusal.at, False)
        if refusal.when and all(way.need == _LEFT_OUT for way in ways):
            nearest = self._causes.conjuncts(parse(refusal.when), refusal.at)[-1]
            ways += [way for way in self._ways(*nearest, False) if way.need in (_GIVEN, _LEFT_OUT)]
        written = {f"`{self.name(name)}`" for name in self._causes.inputs if self._inputs.given(name)}
        changeable = {way.subject for way in ways if way.need != _LEFT_OUT}
        changeable |= {way.holder for way in ways if way.holder != way.subject}
        removable = {way.subject for way in ways if way.holder in written} - changeable
        ways = [way for way in ways if way.need != _LEFT_OUT or way.subject in removable]
        phrases = [f"{way.subject} to {way.need}" for way in dict.fromkeys(ways)][:_MOST_WAYS]
        return f"it needs {', or '.join(phrases)}" if phrases else None

    def _ways(self, part: Term, at: int, wanted: bool) -> list[Way]:
        """The changes that each help to give a condition the wanted truth, which it now lacks."""
        part, at = self._causes.expanded(part, at)
        if part.op in ("not", "bool"):
            return self._ways(part.args[0], at, wanted is (part.op == "bool"))
        if variable := self._switch(part, at):
            return [Way(f"`{variable}`", "be on" if wanted is (part.op != "not in") else "be off")]
        if part.op in ("and", "or", "if"):
            operands = self._causes.deciding(part, at)[: 1 if part.op == "if" else None]
            return [way for operand in operands for way in self._ways(operand, at, wanted)]
        if part.op in _OPPOSITES:
            return self._comparison(_OPPOSITES[part.op], part.args, at, not wanted)
        if part.op in _COMPARISONS:
            return self._comparison(part.op, part.args, at, wanted)
        if part.op == "%":
            return self._comparison("==", (part, const(0)), at, not wanted)
        if part.op == "fails" and part.args[0].op in ("int", "float", "json"):
            return self._way(part.args[0].args[0], at, f"be {_TYPES.get(part.args[0].op, 'JSON')}")
        if part.op == "isinstance" and wanted:
            return self._way(part.args[0], at, f"be {_TYPES.get(part.args[1].value, part.args[1].value)}")
        if part.op == "name" and (option := self._inputs.option(part.value)) and option.uses[-1].match.negated:
            wanted = not wanted
        is_setting = part.op == "name" or key_of(part) is not None
        return self._way(part, at, _GIVEN if wanted else _LEFT_OUT) if is_setting else []

    def _way(self, subject: Term, at: int, need: str) -> list[Way]:
        noun = self._noun(subject, at)
        names_something = noun and ("`-" in noun or noun.strip("`") in self._causes.inputs)
        return [Way(noun, need)] if noun and names_something else []

    def _switch(self, part: Term, at: int) -> str | None:
        """The variable that a term such as `X.lower() in ('1', 'true')` reads."""
        if part.op not in ("in", "not in") or part.args[0].op != ".lower" or "'true'" not in repr(part.args[1]):
            return None
        text, at = self._causes.expanded(part.args[0].args[0], at)
        text, _ = self._causes.expanded(text.args[2] if text.op == "if" else text, at)
        return text.value if text.op == "name" and is_variable(text.value) else None

    def _comparison(self, op: str, sides: tuple[Term, ...], at: int, wanted: bool) -> list[Way]:
        left, left_at = self._causes.expanded(sides[0], at)
        right, _ = self._causes.expanded(sides[1], at)
        if left.op == "%" and right is const(0) and op == "==" and wanted:
            divisor = self._noun(left.args[1], left_at)
            return self._way(left.args[0], left_at, f"be a multiple of {divisor}") if divisor else []
        if op == "in" and isinstance(left.value, str) and left.op == "const" and self._is_object(sides[1], at):
            return self._way(term("[]", sides[1], left), at, _GIVEN if wanted else _LEFT_OUT)
        if right is NONE and op in ("is", "=="):
            return self._way(sides[0], at, _LEFT_OUT if wanted else _GIVEN)
        first, second = self._noun(sides[0], at), self._noun(sides[1], at)
        if not first or not second:
            return []
        if op == "in" and right.op not in ("const", ",", "set"):
            return self._way(sides[1], at, f"{'hold' if wanted else 'be without'} {first}")
        if left.op == "const" and op in ("<", "<="):
            return self._way(sides[1], at, f"{_COMPARISONS['<=' if op == '<' else '<'][not wanted]} {first}")
        return self._way(sides[0], at, f"{_COMPARISONS[op][wanted]} {second}")

    def _noun(self, part: Term, at: int) -> str | None:
        part, at = self._causes.expanded(part, at)
        if part.op == "const":
            return shown(part.value)
        if part.op == "name":
            return f"`{name}`" if (name := self.name(part.value)) else self._value(part, at)
        if part.op in _TRANSPARENT:
            return self._noun(part.args[0], at)
        if part.op in ("if", "or"):
            taken = self._causes.deciding(part, at)[0]
            is_default = part.op == "if" and taken is part.args[2] and taken.op == "const" and key_of(part.args[1])
            return self._noun(part.args[1] if is_default else taken, at)
        if key := key_of(part):
            return f"`{key}` in {holder}" if (holder := self._holder(part, at)) else None
        if part.op == "[]" and isinstance(part.args[1].value, int) and (item := self._value(part, at)):
            return f"{item} in {holder}" if (holder := self._holder(part, at)) else item
        nouns = [noun for operand in part.args if (noun := self._noun(operand, at))]
        if len(nouns) < len(part.args):
            return self._value(part, at)
        if part.op in _SIGNS:
            nested = self._causes.expanded(part.args[1], at)[0].op in _SIGNS
            left = f"({nouns[0]})" if part.op in "*//" and (" + " in nouns[0] or " - " in nouns[0]) else nouns[0]
            return f"{left} {_SIGNS[part.op]} {f'({nouns[1]})' if nested else nouns[1]}"
        if part.op == "len":
            return f"the length of {nouns[0]}"
        if part.op in ("[]", ".get"):
            return f"{nouns[1]} in {self._holder(part, at)}"
        return _any_of(nouns) if part.op == "," else self._value(part, at)

    def _is_object(self, part: Term, at: int) -> bool:
        return all(isinstance(value, dict) for value in self._evaluation.value(part, at))

    def _holder(self, part: Term, at: int) -> str | None:
        """The option that an item, or an item of an item, is taken from."""
        part, at = self._causes.expanded(part, at)
        return self._holder(part.args[0], at) if part.args else self._noun(part, at)

    def _value(self, part: Term, at: int) -> str | None:
        """For an expression that has no name, what it comes to."""
        values = self._evaluation.value(part, at)
        return shown(values[0]) if len(values) == 1 and not isinstance(values[0], Vague | bool) else None
