"""The rewrites and refusals that were met, and their form as the steps that are stored."""

from __future__ import annotations

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from checker.actions.catalog.lifter.logic import Path, all_of, can_be_certain
from checker.engines.refusals.terms import FALSE, TRUE, UNKNOWN, Term, name, render, term

StoredStep = dict[str, Any]
_SUGGESTED = (name("model.architecture"), name("model.type"))
_SHORT = 12  # a part that is used twice is given a name if it has more leaves than this
_SHORT_FIELD = 3  # and so is the value of a record's field, if it has more than this


class Met(NamedTuple):
    when: Term
    value: Term  # what is written, or for a refusal its own test
    place: str
    result: Term | None  # what reading the option gives after this write; None for a refusal
    raises: str | None = None  # the words of the engine's by which a wording knows this refusal


class Program:
    """A read of an option is a leaf of its own after each write, so a term keeps its meaning wherever it is used."""

    def __init__(self, assumed: Mapping[str, Term], worded: Sequence[str] = ()) -> None:
        self._assumed = assumed
        self._worded = worded
        self.met: list[Met] = []
        self.defaults: dict[str, Term] = {}  # of the engine's own fields, for those that no flag sets
        self._refused: dict[Term, list[set[Term]]] = defaultdict(list)  # each refusal's conditions, by its last
        self._origins: Counter[str] = Counter()  # how often each origin of a part, and each name for one, was used
        self._lost: set[Term] = set()  # reads that are unknown for every launch
        self._versions: dict[str, list[Term]] = defaultdict(list)

    def read(self, option: str) -> Term:
        versions = self._versions[option]
        return self._assumed.get(option) or (versions[-1] if versions else name(option))

    def snapshot(self) -> dict[str, Term]:
        return {option: versions[-1] for option, versions in self._versions.items() if versions}

    def as_of(self, snapshot: Mapping[str, Term], option: str) -> Term:
        return self._assumed.get(option) or snapshot.get(option) or name(option)

    def write(self, option: str, value: Term, when: Term, place: str) -> None:
        if value is UNKNOWN and self.read(option) in self._lost:
            return
        if when is not FALSE and option not in self._assumed and value is not self.read(option):
            self._versions[option].append(Term("name", value=option))
            self.met.append(Met(when, value, place, self.read(option)))
            if value is UNKNOWN and when in (TRUE, UNKNOWN):
                self._lost.add(self.read(option))

    def part(self, origin: str, value: Term) -> Term:
        """A leaf that stands for a long value. It is named for where it comes from, so that releases share it."""
        if value.op == "const" or _size(value) <= _SHORT_FIELD:
            return value
        self._origins[origin] += 1
        stem = f"_p{_digest(f'{origin} {self._origins[origin]}')}"
        label = Term("name", value=stem + "x" * self._origins[stem])
        self._origins[stem] += 1
        self.met.append(Met(TRUE, value, "", label))
        return label

    def refuse(self, path: Path, test: Term, place: str, said: str = "") -> None:
        whole = all_of(path)
        parts = whole.args if whole.op == "and" else (whole,)
        if can_be_certain(whole) and not any(map(_tests_model, parts)):
            own = [part for part in parts if part is test or (test.op == "and" and part in test.args)] or parts[-1:]
            # An earlier refusal that needs only some of these conditions has stopped the engine already.
            if not any(earlier <= set(parts) for part in parts for earlier in self._refused[part]):
                if not whole.vague:
                    self._refused[parts[-1]].append(set(parts))
                raises = next((text for text in self._worded if text in said), None)
                when = all_of(part for part in parts if part not in own)
                self.met.append(Met(when, all_of(own), place, None, raises))

    def steps(self, kept: Iterable[str] = ()) -> list[StoredStep]:
        """Without the writes that neither a refusal nor one of the `kept` options depends on."""
        needed = {self.read(option) for option in kept}
        uses: Counter[Term] = Counter()
        live: list[Met] = []
        for met in reversed(list(dict.fromkeys(self.met))):
            if met.result is None or met.result in needed or uses[met.result]:
                live.append(met)
                _count(uses, met.when)
                _count(uses, met.value)
                if met.result is not None and met.when is not TRUE:
                    needed.add(self._before(met.result))
        read = [option for option in sorted(self.defaults) if uses[name(option)] or name(option) in needed]
        defaults = [{"default": {option: render(self.defaults[option])}} for option in read]
        return [*defaults, *_Writer(uses).steps(live[::-1])]

    def _before(self, version: Term) -> Term:
        versions = self._versions[version.value]
        at = versions.index(version)
        return versions[at - 1] if at else name(version.value)


def _tests_model(condition: Term) -> bool:
    """What only a model's name suggests never makes a refusal certain."""
    if condition.op in ("or", "and"):
        return (all if condition.op == "or" else any)(map(_tests_model, condition.args))
    return any(part in _SUGGESTED or (part.op in ("if", ",") and _tests_model(part)) for part in condition.args)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:4]


def _count(uses: Counter[Term], whole: Term) -> None:
    pending = [whole]
    while pending:
        part = pending.pop()
        uses[part] += 1
        if uses[part] == 1:
            pending.extend(part.args)


class _Writer:
    """Names the long parts that several steps share, and the values that are read after they were replaced."""

    def __init__(self, uses: Counter[Term]) -> None:
        self._uses = uses
        self._written: list[StoredStep] = []
        self._labels: dict[Term, Term] = {}
        self._taken: set[str] = set()
        self._current: dict[str, Term] = {}
        self._replaced_at: dict[Term, tuple[int, str]] = {}
        self._saved: dict[int, list[StoredStep]] = defaultdict(list)

    def steps(self, live: list[Met]) -> Iterator[StoredStep]:
        for met in live:
            when = {} if met.when is TRUE else {"when": render(self._shortened(met.when))}
            value = render(self._shortened(met.value))
            if met.result is None:
                raises = {"raises": met.raises} if met.raises else {}
                self._written.append({"refuse": value, **when, "evidence": met.place, **raises})
                continue
            option = met.result.value
            self._replaced_at[self._current.get(option) or name(option)] = len(self._written), met.place
            self._current[option] = met.result
            self._written.append({"set": {option: value}, **when})
        for position, step in enumerate(self._written):
            yield from self._saved[position]
            yield step

    def _shortened(self, whole: Term) -> Term:
        if whole in self._labels:
            return self._labels[whole]
        if whole in self._replaced_at:
            position, place = self._replaced_at[whole]
            label = self._label(whole, f"_{whole.value}", place)
            self._saved[position].append({"set": {label.value: whole.value}})
            return label
        if not whole.args:
            return name(whole.value) if whole.op == "name" else whole
        short = term(whole.op, *map(self._shortened, whole.args))
        if self._uses[whole] < 2 or _size(short) <= _SHORT:
            return short
        text = render(short)
        label = self._label(whole, "", text)
        self._written.append({"set": {label.value: text}})
        return label

    def _label(self, whole: Term, stem: str, content: str) -> Term:
        """Named for its content, so that releases which agree share the step."""
        label = f"{stem}_{_digest(content)}"
        while label in self._taken:
            label += "x"
        self._taken.add(label)
        self._labels[whole] = name(label)
        return name(label)


@cache
def _size(whole: Term) -> int:
    if isinstance(whole.value, tuple | frozenset):
        return len(whole.value)
    return sum(map(_size, whole.args)) or 1
