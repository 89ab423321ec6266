"""A page, and its three forms. Whatever a block holds is shown as text, never obeyed."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from checker.reports.escape import fenced, markdown, plain
from checker.reports.text import styled

_WIDTH = 120
_MARKS = {"+": "green", "-": "red", "~": "yellow"}


class Heading(NamedTuple):
    text: str
    level: int = 2
    colour: str | None = None


class Paragraph(NamedTuple):
    text: str


class Bullets(NamedTuple):
    items: Sequence[str]


class Code(NamedTuple):
    lines: Sequence[str]
    language: str = "text"


class Table(NamedTuple):
    rows: Sequence[Sequence[str]]
    titles: Sequence[str]


Block = Heading | Paragraph | Bullets | Code | Table


class Page(NamedTuple):
    blocks: Sequence[Block]
    data: dict[str, Any]  # the same, uncut, for programs


def capped(items: Sequence[str], most: int) -> list[str]:
    if len(items) <= most:
        return list(items)
    return [*items[: most - 1], f"and {len(items) - most + 1} more, which `--format json` lists"]


def section(title: str, items: Sequence[str], most: int = 20) -> list[Block]:
    return [Heading(title), Bullets(capped(items, most))] if items else []


def aligned(rows: Sequence[tuple[str, str]], widest: int = 60) -> list[str]:
    """Two columns. A cell wider than `widest` pushes only its own row."""
    width = max((len(left) for left, right in rows if right and len(left) <= widest), default=0)
    return [f"{left:{width}}  {right}".rstrip() for left, right in rows]


def render(page: Page, form: str) -> str:
    if form == "json":
        return json.dumps({"version": 1, **page.data}, indent=2, default=vars)
    blocks = [block for block in page.blocks if block[0]]
    if form == "markdown":
        return "\n\n".join("\n".join(_as_markdown(block)) for block in blocks)
    lines: list[str] = []
    for earlier, block in zip([None, *blocks], blocks, strict=False):
        if earlier and (
            isinstance(block, Heading) or (isinstance(block, Paragraph) and not isinstance(earlier, Heading))
        ):
            lines.append("")
        lines += _as_text(block)
    return "\n".join(lines)


def _as_markdown(block: Block) -> Iterator[str]:
    if isinstance(block, Heading):
        yield f"{'#' * (block.level + 1)} {markdown(block.text)}"
    elif isinstance(block, Paragraph):
        yield markdown(block.text)
    elif isinstance(block, Bullets):
        yield from (f"- {markdown(item)}" for item in block.items)
    elif isinstance(block, Table):
        titles, *rows = ([markdown(cell).replace("|", "\\|") for cell in row] for row in (block.titles, *block.rows))
        yield from (f"| {' | '.join(cells)} |" for cells in (titles, ["---"] * len(titles), *rows))
    else:
        yield from fenced([plain(line) for line in block.lines], block.language)


def wrapped(text: str, width: int, first: str = "", rest: str = "") -> list[str]:
    """Breaks only at blanks, so that a flag stays whole. `first` and `rest` go before the lines."""
    return textwrap.wrap(
        text, width, initial_indent=first, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False
    )


def _prose(text: str, first: str = "", rest: str = "") -> list[str]:
    # A break may bring `::` to the start of a line.
    return [plain(line) for line in wrapped(plain(text), _WIDTH, first, rest)]


def _as_text(block: Block) -> Iterator[str]:
    if isinstance(block, Heading):
        yield from (styled(line, block.colour) for line in _prose(block.text.replace("`", ""), rest="  "))
    elif isinstance(block, Paragraph):
        yield from _prose(block.text)
    elif isinstance(block, Bullets):
        yield from (line for item in block.items for line in _prose(item, "  * ", "    "))
    elif isinstance(block, Table):
        rows = [[plain(cell) for cell in row] for row in (block.titles, *block.rows)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        yield from (f"  {'  '.join(map(str.ljust, row, widths))}".rstrip() for row in rows)
    else:
        for line in block.lines:
            colour = _MARKS.get(line[:1]) if block.language == "diff" else None
            yield styled(f"  {plain(line)}".rstrip(), colour, bold=False)
