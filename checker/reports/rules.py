"""The list of rules, and their reference."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from checker.config.policy import FOLDER
from checker.config.rules import Example, Rule
from checker.reports.escape import fenced, plain

_HEAD = """# Rules

Written by `policy rules --format markdown` from the files in `policy/rules/`. A rule's severity is its highest: a
finding that is not certain is at most a warning. `policy explain RULE` shows all of a rule's examples, and
[Writing rules](writing-rules.md) shows how to add one.
"""
_LANGUAGES = {"sh": "bash", "yaml": "yaml", "yml": "yaml", "py": "python", "json": "json", "cmake": "cmake"}
_LONGEST_EXAMPLE = 14  # lines


def level(rule: Rule) -> str:
    return rule.severity if rule.enabled else "off"


def own_file(rule: Rule) -> str | None:
    return rule.source.path if rule.source.path.startswith(FOLDER) else None


def prose(rule: Rule) -> dict[str, str]:
    file = rule.file
    return {"summary": file.summary.strip(), "rationale": file.rationale.strip(), "remedy": file.remedy.strip()}


def language_of(path: str) -> str:
    return _LANGUAGES.get(path.rpartition(".")[2], "text")


def as_text(rules: Sequence[Rule]) -> str:
    width = max((len(rule.id) for rule in rules), default=0)
    notes = [f" ({path})" if (path := own_file(rule)) else "" for rule in rules]
    return "\n".join(
        plain(f"{rule.id:{width}}  {level(rule):7}  {rule.file.summary.strip()}{note}")
        for rule, note in zip(rules, notes, strict=True)
    )


def as_json(rules: Sequence[Rule]) -> str:
    listed = [
        {"id": rule.id, "severity": level(rule), "kind": rule.kind_name, **prose(rule), "path": own_file(rule)}
        for rule in rules
    ]
    return json.dumps({"version": 1, "rules": listed}, indent=2)


def as_markdown(rules: Sequence[Rule]) -> str:
    lines = [_HEAD, "| Rule | Severity | Finds |", "|---|---|---|"]
    for rule in rules:
        summary = " ".join(rule.file.summary.split()).replace("|", "\\|")
        lines.append(f"| [{rule.id}](#{re.sub('[/.]', '', rule.id)}) | {level(rule)} | {summary} |")
    for family, members in groupby(rules, lambda rule: rule.id.partition("/")[0]):
        lines += ["", f"## {family}/"]
        for rule in members:
            lines += (line for paragraph in _section(rule) for line in ("", paragraph.strip()))
    return "\n".join(map(plain, "\n".join(lines).split("\n")))


def _section(rule: Rule) -> Iterator[str]:
    file = rule.file
    yield f"### {rule.id}"
    yield f"**{level(rule).capitalize()}.** {file.summary}"
    yield from filter(None, (file.rationale, file.remedy and f"**Remedy.** {file.remedy}"))
    for verdict, examples in (("Fails", rule.examples.failing), ("Passes", rule.examples.passing)):
        yield from next(filter(None, (_shown(verdict, example) for example in examples)), ())


def _shown(verdict: str, example: Example) -> list[str]:
    """The paragraphs that show an example. There are none unless it is a single short file."""
    if example.change is not None or len(example.files) != 1:
        return []
    ((path, text),) = example.files.items()
    if text.count("\n") > _LONGEST_EXAMPLE:
        return []
    return [f"{verdict}, in `{path}`:", "\n".join(fenced([text.rstrip()], language_of(path)))]
