"""Launches as text and as JSON."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from typing import Any

from checker.checks.cookbook.verdict import verdict_for
from checker.core.facts import Launch, Point, Word
from checker.engines.parsed import Parsed, parsed
from checker.project.snapshot import Snapshot
from checker.reports.escape import plain


def release(side: Snapshot, launch: Launch) -> str | None:
    found = parsed(launch, side.policy.tree).release
    return found.version if found.exact else None


def point_fields(point: Point) -> dict[str, Any]:
    """Those that tell the point from the others of its config."""
    return {
        name: value
        for name, value in point.fields.items()
        if point.nodes.get(name, point.row) is not point.config.node.get(name)
    }


def point_label(point: Point) -> str:
    def shown(name: str, value: Any) -> str:
        if isinstance(value, dict):
            return f"{name}({' '.join(shown(*pair) for pair in value.items() if not isinstance(pair[1], list))})"
        return f"{name}={str(value).lower() if isinstance(value, bool) else value}"

    fields = point_fields(point).items()
    return " ".join(shown(name, value) for name, value in fields if name in point.nodes and not isinstance(value, list))


def quoted(word: Word) -> str:
    return word.text if not word.known and " " not in word.text else shlex.quote(word.text)


def command_lines(server: Parsed) -> list[str]:
    """The variables, then the entry, then each flag with its values."""
    launch = server.launch
    leading, items = server.options.dialect.split(launch.argv)
    lines = [f"{name}={quoted(setting.value)}" + _doubt(setting.value) for name, setting in launch.env.items()]
    lines.append(" ".join((launch.entry, *map(quoted, leading))))
    notes = {
        index: f"  # choice {number}, alternative {way} of {len(ways)}"
        for number, ways in enumerate(alternatives(launch.argv), 1)
        for way, indices in enumerate(ways, 1)
        for index in indices
    }
    index = len(leading)
    for word, values in items:
        lines.append("  " + " ".join(map(quoted, (word, *values))) + notes.get(index, _doubt(word)))
        index += 1 + len(values)
    return lines


def _doubt(word: Word) -> str:
    return "  # only if the caller switches it on" if word.dormant else "  # on some branches" if word.maybe else ""


def alternatives(argv: Sequence[Word]) -> list[list[list[int]]]:
    """For each condition that gives one run of words or another, the indices of the words of each run."""
    choices: list[list[list[int]]] = []
    before: Word | None = None
    for index, word in enumerate(argv):
        if not (word.maybe and word.branch):
            before = None
            continue
        if before is None or before.branch[0][0] != word.branch[0][0]:
            choices.append([[]])
        elif any(
            ours[0] == theirs[0] and ours != theirs for ours, theirs in zip(word.branch, before.branch, strict=False)
        ):
            choices[-1].append([])
        choices[-1][-1].append(index)
        before = word
    return [ways for ways in choices if len(ways) > 1]


def as_json(side: Snapshot, launch: Launch) -> dict[str, Any]:
    argv = [word for word in launch.argv if not word.dormant]
    return {
        "config": launch.config,
        "point": point_fields(launch.point) if launch.point else None,
        "role": launch.role,
        "unmeasured": launch.unmeasured or None,
        "path": launch.path,
        "engine": launch.engine,
        "image": launch.image.text if launch.image else None,
        "release": release(side, launch),
        "judged": parsed(launch, side.policy.tree).judged,
        "argv": [word.text for word in argv],
        "maybe": [index for index, word in enumerate(argv) if word.maybe],
        "alternatives": alternatives(argv),
        "dormant": [word.text for word in launch.argv if word.dormant],
        "env": {name: setting.value.text for name, setting in launch.env.items()},
        "cookbook": _cookbook(side, launch),
    }


def _cookbook(side: Snapshot, launch: Launch) -> dict[str, Any]:
    verdict = verdict_for(side, launch)
    major = [{"flag": gap.flag, "recipe": gap.recipe, "reference": gap.reference} for gap in verdict.major]
    page = verdict.reference.page if verdict.reference else None
    return {"verdict": verdict.verdict, "major": major, "page": page, "reason": verdict.reason or None}


def as_text(side: Snapshot, launches: Sequence[Launch]) -> str:
    blocks = []
    for launch in launches:
        place = side.place(launch.span)
        title = f"{launch.config}  {point_label(launch.point)}" if launch.point else launch.path
        if launch.unmeasured:
            title += f"  ({launch.unmeasured}, not measured)"
        version = f" ({launch.engine} {found})" if (found := release(side, launch)) else ""
        facts = (
            f"{launch.role}, {place.path}:{place.line}, {launch.image.text if launch.image else 'no image'}{version}"
        )
        lines = [title, f"  {facts}", *(f"    {line}" for line in command_lines(parsed(launch, side.policy.tree)))]
        blocks.append("\n".join(map(plain, lines)))
    return "\n\n".join(blocks)
