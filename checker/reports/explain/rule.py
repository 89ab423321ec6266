"""One rule: its reason, examples and remedy, and how to waive it."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import unified_diff

from checker.config.policy import CONFIG
from checker.config.rules import Example, Rule
from checker.linter.waivers.read import NEVER_WAIVED
from checker.reports.explain.page import Block, Code, Heading, Page, Paragraph
from checker.reports.rules import language_of, level, own_file, prose


def rule_page(rule: Rule) -> Page:
    file = rule.file
    blocks: list[Block] = [Heading(f"`{rule.id}` ({level(rule)})", 1)]
    blocks += _paragraphs(f"{file.summary}\n\n{file.rationale}")
    if own := own_file(rule):
        blocks.append(Paragraph(f"It is this repository's own, from `{own}`."))
    shown: dict[str, str] = {}
    for title, examples in (("Fails", rule.examples.failing), ("Passes", rule.examples.passing)):
        for example in examples:
            blocks += [Heading(f"{title}: {example.note}" if example.note else title), *_example(example, shown)]
    if file.remedy:
        blocks += [Heading("Remedy"), *_paragraphs(file.remedy)]
    comment = f"# policy: allow {rule.id} -- REASON"
    blocks += [Heading("Waiving"), *_waiving(rule, comment)]
    data = {
        "rule": rule.id,
        "severity": level(rule),
        **prose(rule),
        "examples": rule.examples.model_dump(),
        "waiver": None if rule.id in NEVER_WAIVED else comment,
    }
    return Page(blocks, data)


def _paragraphs(text: str) -> list[Block]:
    return [Paragraph(" ".join(paragraph.split())) for paragraph in text.split("\n\n")]


def _example(example: Example, shown: dict[str, str]) -> Iterator[Block]:
    """A file that an earlier example had is left out, and so is what a change leaves alone."""
    for path, text in example.files.items() if example.change is None else ():
        if shown.get(path) != text or len(example.files) == 1:
            yield Code([f"# {path}", *text.splitlines()], language_of(path))
        shown[path] = text
    for path, after in (example.change or {}).items():
        lines = list(unified_diff(example.files.get(path, "").splitlines(), (after or "").splitlines(), lineterm=""))
        title = f"# {path} is deleted" if after is None else f"# {path}"
        yield Code([title, *(line for line in lines[2:] if line[:2] != "@@")], "diff")
    if example.message:
        yield Code([f"# commit message: {example.message}"])
    if example.merged:
        yield Code(["# with --merged"])


def _waiving(rule: Rule, comment: str) -> Iterator[Block]:
    if rule.id in NEVER_WAIVED:
        yield Paragraph("This rule cannot be waived.")
        return
    yield Paragraph(
        "On the line, or above it. Before `--`, `until=YYYY-MM-DD` or `while=ENGINE==VERSION` makes it end."
    )
    yield Code([comment], "bash")
    yield Paragraph(f"Or in `{CONFIG}`, for some `paths` or `configs`:")
    yield Code(["waivers:", f"  - rule: {rule.id}", "    paths: [PATH]", "    reason: REASON"], "yaml")
