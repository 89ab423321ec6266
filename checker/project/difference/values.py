"""Named values of one side, and how two sets of them differ."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from checker.core.facts import Word
from checker.core.nodes import Node
from checker.core.source import Span
from checker.core.structs import Struct
from checker.project.difference.facts import Delta, Part
from checker.shell.values import UNKNOWN_PART

_DECIMAL = re.compile(r"-?\d+\.\d+")


class Value(Struct):
    text: str  # as it is shown
    meaning: str  # as it is compared
    span: Span
    sure: bool = True  # it is there on every branch, and it bears on the measurement
    value_span: Span | None = None  # where the value was written, if that is apart from its name


def of_words(words: Sequence[Word], span: Span, sure: bool = True) -> Value:
    text = " ".join(word.text for word in words)
    meaning = " ".join(map(meaning_of, words))
    return Value(text, meaning, span, sure and not any(word.maybe for word in words), words[0].span if words else None)


def meaning_of(word: Word) -> str:
    """A word's text for comparison. Unknown parts lose their variables' names, which are not part of what runs."""
    if word.known:
        return word.text
    return f"<?{'|'.join(sorted(word.choices))}>" if word.choices else UNKNOWN_PART.sub("<?>", word.text)


def as_parsed(text: str) -> str:
    """One spelling for texts that a parser of numbers or JSON reads alike."""
    if _DECIMAL.fullmatch(text):
        return text.rstrip("0").removesuffix(".")
    if text[:1] in ("{", "["):
        try:
            return json.dumps(json.loads(text), sort_keys=True)
        except (ValueError, RecursionError):
            pass
    return text


def shown(data: Any) -> str:
    return data if isinstance(data, str) else json.dumps(data, ensure_ascii=False, default=str)


def leaves(node: Node, name: str = "") -> Iterator[tuple[str, Node]]:
    """Each value that holds no mapping, under its keys joined with dots."""
    if not _holds_mapping(node):
        found = [(name, node)]
    else:
        found = [(f"{name}.{steps}" if name else steps, inner) for steps, _, inner in node.routes(_holds_mapping)]
    return ((steps, leaf) for steps, leaf in found if not _holds_mapping(leaf) and leaf.data not in (None, {}))


def _holds_mapping(node: Node) -> bool:
    return bool(node.entries) or any(item.entries for item in node.items)


def of_node(node: Node, sure: bool = True) -> Value:
    text = shown(node.data)
    return Value(text, as_parsed(UNKNOWN_PART.sub("<?>", text)), node.span, sure)


def deltas(
    part: Part, role: str, before: Mapping[str, Value], after: Mapping[str, Value], where: Span
) -> Iterator[Delta]:
    """The differences between two sets of named values. A value that is gone is placed at `where`, in the head."""
    for name, new in after.items():
        old = before.get(name)
        if old is None:
            yield Delta(part, role, name, None, new.text, new.span, new.sure)
        elif old.meaning != new.meaning:
            # A value that became unknown, or known, may be what it was.
            comparable = old.meaning.count("<?") == new.meaning.count("<?") and _choices(old) == _choices(new)
            span = new.value_span if new.value_span and new.value_span.end else new.span
            yield Delta(part, role, name, old.text, new.text, span, old.sure and new.sure and comparable)
    for name, old in before.items():
        if name not in after:
            yield Delta(part, role, name, old.text, None, where, old.sure)


def _choices(value: Value) -> list[str]:
    return UNKNOWN_PART.findall(value.meaning)


def doubted(found: Iterator[Delta] | Sequence[Delta]) -> list[Delta]:
    return [delta._replace(certain=False) for delta in found]
