"""What is said of a refusal that a launch meets, and where."""

from __future__ import annotations

import json
from functools import cache
from typing import Any, NamedTuple

from checker.core.facts import Related, Word
from checker.core.source import Span
from checker.core.structs import Struct
from checker.core.wording import listing
from checker.engines.refusals.causes import Causes
from checker.engines.refusals.data import Refusal, Startup
from checker.engines.refusals.evaluation import Evaluation, Possible
from checker.engines.refusals.inputs import Inputs, is_variable
from checker.engines.refusals.terms import Term, parse
from checker.engines.refusals.wording import LONGEST, Wording, shown

_MOST_NAMED = 8
_MOST_DEFAULTS = 2  # more of them hide what the launch wrote
_MOST_CHANGES = 2
_OTHERWISE = "it does not take this, so change or remove what is named"


class Refused(Struct):
    span: Span
    subject: str
    message: str
    related: tuple[Related, ...]
    evidence: str
    certain: bool  # it rests on no assumed word, and no unread word could lift it
    is_conflict: bool  # it rests on several flags, and its own test on none that is left out


class Place(NamedTuple):
    """Where a launch writes an option or a variable."""

    span: Span
    text: str
    words: tuple[Word, ...]


def described(inputs: Inputs, facts: dict[str, Possible], evaluation: Evaluation, refusal: Refusal) -> Refused | None:
    """None if nothing that the launch writes is a cause, or if a word that was not read may well be the remedy."""
    causes = Causes(evaluation, inputs.bare().evaluation(facts), refusal)
    places = {name: place for name in causes.inputs if (place := _place(inputs, name, causes.keys))}
    left_out = [name for name in causes.tested if name not in places and inputs.flag(name)]
    if not places or (left_out and not inputs.options.complete):
        return None
    wording = Wording(inputs, evaluation, causes)
    parts = [f"`{place.text}`" for place in places.values()]
    defaults = {name: value for name in left_out if type(value := inputs.read(name)[0]) in (str, int, float)}
    if len(defaults) <= _MOST_DEFAULTS:
        parts += [f"the default `{wording.name(name)} {value}`" for name, value in defaults.items()]
    why = refusal.message or _worded(inputs.startup).get(parse(refusal.test)) or wording.remedy(refusal) or _OTHERWISE
    if changes := _changes(inputs, evaluation, causes, wording, refusal):
        why = f"it first sets {listing(changes)}, and then {why}"
    outcome = "passes its own checks and then fails" if refusal.later else "stops at startup"
    first, *others = places.values()
    return Refused(
        first.span,
        " ".join(sorted(inputs.flag(name) or name for name in places)),
        f"{inputs.edition} {outcome} on {listing(parts, _MOST_NAMED)}: {why}",
        tuple(Related(place.span, f"`{place.text}` is set here") for place in others if place.span != first.span),
        refusal.evidence,
        inputs.options.complete and not any(word.assumed for place in places.values() for word in place.words),
        len(places) > 1 and not left_out and not any(map(is_variable, places)),
    )


@cache
def _worded(startup: Startup) -> dict[Term, str]:
    return {parse(test): wording.message for wording in startup.written.wordings for test in wording.refuse}


def _place(inputs: Inputs, name: str, keys: set[str]) -> Place | None:
    if is_variable(name) and (setting := inputs.env.get(name)):
        return Place(setting.span, f"{name}={_short(setting.value)}", (setting.value,))
    if option := inputs.option(name):
        use = option.uses[-1]
        flag, values = use.match.written, list(map(_short, use.values))
        if isinstance(option.value, dict) and option.certain and (use.match.key or values == ["..."]):
            flag, values = flag.partition(".")[0], [_excerpt(option.value, keys)]
        return Place(use.word.span, " ".join([flag, *values]), (use.word, *use.values))
    return None


def _excerpt(value: Any, keys: set[str]) -> str:
    """A JSON value with only some of its keys."""
    if not isinstance(value, dict):
        return text if len(text := json.dumps(value, separators=(",", ":"))) <= LONGEST else "..."
    members = [f'"{key}":{_excerpt(member, keys)}' for key, member in value.items() if key in keys]
    return "{" + ",".join([*members, "..."] if len(members) < len(value) else members) + "}"


def _short(word: Word) -> str:
    return word.text if word.known and len(word.text) <= LONGEST else "..."


def _changes(inputs: Inputs, evaluation: Evaluation, causes: Causes, wording: Wording, refusal: Refusal) -> list[str]:
    """The rewritten options that the refusal's own test reads, without which the message would seem to be wrong."""
    changes = []
    for name in causes.changed:
        flag, before, after = wording.name(name), inputs.read(name), evaluation.value_of(name, refusal.at)
        stays_off = before == (None,) and after[0] in (False, "none")
        if flag and len(after) == 1 and isinstance(after[0], str | int | float) and after != before and not stays_off:
            changes.append(f"`{flag}` to {shown(after[0])}")
    return changes[:_MOST_CHANGES]
