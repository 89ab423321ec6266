"""Records groups of pins in the config."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ruamel.yaml import YAML

from checker.checks.pins.declared import located
from checker.checks.pins.index import Index
from checker.checks.pins.pin import Pin
from checker.config import loading
from checker.config.pin_group import Place
from checker.config.policy import CONFIG
from checker.config.settings import Settings
from checker.core.errors import UsageError
from checker.core.nodes import Node
from checker.core.source import Source, Span

_LONGEST_LEAD = 60


def places_of(name: str, pins: Sequence[Pin], index: Index, allowed: set[Span]) -> list[Place]:
    """The plainest places that hold these pins, and none outside `allowed`."""
    places: list[Place] = []
    covered: set[Span] = set()
    for pin in pins:
        if pin.span in covered:
            continue
        keyed = [Place(path=pin.path, key=pin.key)] if pin.key else []
        for place in (*keyed, Place(path=pin.path), Place(path=pin.path, pattern=_pattern(pin, index))):
            spans = {held.span for held in located(name, place, index)}
            if pin.span in spans and spans <= allowed:
                places.append(place)
                covered |= spans
                break
        else:
            raise UsageError(
                f"{index.where(pin)}: this copy of `{name}` cannot be told from the other pins of its file; "
                f"declare the group by hand in {CONFIG}, with a `pattern`"
            )
    return places


def _pattern(pin: Pin, index: Index) -> str:
    before = index.tree.source(pin.path).text[: pin.span.start - pin.value.offset]
    lead = before.rpartition("\n")[2].lstrip()[-_LONGEST_LEAD:]
    escaped = re.escape(lead).replace("\\ ", " ").replace("\\-", "-") or r"^\s*"
    return escaped + (r"([0-9a-f]{7,40})\b" if pin.value.kind == "hash" else r"([\w.+-]+)")


def with_places(config: Source | None, added: Mapping[str, Sequence[Place]]) -> bytes:
    """The config with more places, each at the end of its group. Text is only inserted, in the file's own style."""
    config = config or Source(CONFIG, "version: 1\n")
    for name, places in added.items():
        stated = [place.model_dump(exclude_none=True) for place in places]
        config = Source(CONFIG, _with_group(config, name, stated), config.encoding, config.bom)
    loading.load(Settings, config)
    return config.encode(config.text)


def _with_group(config: Source, name: str, places: list[dict[str, str]]) -> str:
    """Finds how much of `pins.NAME.places` the file has, and adds the rest to it."""
    root = parent = loading.document(config)
    addition: Any = {"pins": {name: {"places": places}}}
    for key in ("pins", name, "places"):
        if parent is None or (child := parent.get(key)) is None:
            break
        parent, addition = child, addition[key]
    text = config.text
    if parent and text.startswith(("{", "["), parent.start):
        end, comma = (_end(parent, text, inside=True), ", ") if parent.items or parent.entries else (parent.end - 1, "")
        return text[:end] + comma + _flow(addition)[1:-1] + text[end:]
    step, dash = _indentation(config, root)
    if parent is None:
        end, column = len(text), 0
    else:
        end = _end(parent, text, inside=True)
        end, column = end + len(re.split(r"\r?\n", text[end:], maxsplit=1)[0]), config.position(parent.start)[1] - 1
    lines = [" " * column + line for line in _block(addition, step, dash)]
    if parent is root:
        lines.insert(0, "")
    return text[:end] + "".join(config.newline + line for line in lines) + (text[end:] or config.newline)


def _end(node: Node, text: str, inside: bool = False) -> int:
    """Where a node's last value ends, or with `inside` that of its last child. A block's own end is past comments."""
    children = (*node.items, *node.entries.values(), *node.keys.values())
    if not children or (not inside and text.startswith(("{", "["), node.start)):
        return len(text[: node.end].rstrip())
    return max(_end(child, text) for child in children)


def _indentation(config: Source, root: Node | None) -> tuple[int, int]:
    """How far the file indents a mapping, and a list's dashes, from the key above."""
    steps, dashes = [], []
    for mapping in root.mappings() if root else ():
        for key, child in mapping.entries.items():
            (key_line, key_column), (line, column) = map(config.position, (mapping.keys[key].start, child.start))
            if line > key_line and column >= key_column and config.text[child.start : child.start + 1] not in "{[":
                if child.entries:
                    steps.append(column - key_column)
                elif child.items:
                    dashes.append(column - key_column)
    step = next(iter(steps or filter(None, dashes)), 2)
    return step, next(iter(dashes), step)


def _block(data: Any, step: int, dash: int) -> Iterator[str]:
    if isinstance(data, list):
        yield from (f"- {_flow(item)}" for item in data)
        return
    for key, value in data.items():
        yield f"{_flow([key])[1:-1]}:"
        indent = " " * (dash if isinstance(value, list) else step)
        yield from (indent + line for line in _block(value, step, dash))


def _flow(data: object) -> str:
    yaml, dumped = YAML(), io.StringIO()
    yaml.default_flow_style, yaml.width = True, 1 << 16
    yaml.dump(data, dumped)
    return dumped.getvalue().strip()
