"""Builds YAML nodes from the events of PyYAML's C parser."""

from __future__ import annotations

import re
from sys import intern
from typing import Any, NamedTuple

import yaml

from checker.core import limits
from checker.core.errors import LimitError
from checker.core.facts import ReadFault, Related
from checker.core.nodes import TYPED_TAGS, Bare, Map, Node, Scalar, Seq
from checker.core.wording import shortened

_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_PROPERTIES = re.compile(r"(?:[&!]\S*\s+)+")
STAND_IN = '! ""'  # holds the place of a node that was built apart


class Measured(NamedTuple):
    """A node with its size and height, aliases expanded."""

    node: Node
    size: int
    height: int


class Insert(NamedTuple):
    value: Measured
    shift: int  # what turns the offsets after its stand-in into those of the file


class Composed(NamedTuple):
    documents: list[Measured]
    faults: list[ReadFault]
    has_anchors: bool


def compose(path: str, text: str, shift: int = 0, inserts: dict[int, Insert] | None = None) -> Composed:
    """Build nodes from parser events without recursion, because the C composer overflows its stack on deep input.

    The text starts at offset `shift` of its file. `inserts` are by the offsets of their stand-ins, and each is removed
    when it is used. Raises YAMLError and LimitError.
    """
    next_event = _Loader(text).get_event
    documents: list[Measured] = []
    faults: list[ReadFault] = []
    anchors: dict[str, Measured] = {}
    has_anchors = False
    stack: list[tuple[list[Node], Any, int, int, int]] = []
    children: list[Node] = []
    count = deepest = end = 0  # `end` is that of the last thing written, which for an alias is not its node's
    scalar_event = yaml.ScalarEvent
    while event := next_event():
        kind = type(event)
        if kind is scalar_event:
            start, end = event.start_mark.index + shift, event.end_mark.index + shift
            value = intern(event.value)
            if end - start == len(value) and not (event.style or event.anchor or event.tag):
                children.append(Bare(path, start, value))
                count += 1
                continue
            scalar = Scalar(path, start, end, value, event.style or "")
            if event.anchor or event.tag:
                if inserts and start - shift in inserts and stack and not stack[-1][1].flow_style:
                    (inner, size, height), shift = inserts.pop(start - shift)
                    children.append(inner)
                    end, count, deepest = inner.end, count + size, max(deepest, len(stack) + height)
                    continue
                scalar.style = scalar.style or ("!" if event.tag and event.tag not in TYPED_TAGS else "")
                # A scalar starts after its anchor and tag, so that an edit of the value keeps them.
                if properties := _PROPERTIES.match(text, start - shift, end - shift):
                    scalar.start = properties.end() + shift
                if event.anchor:
                    anchors[event.anchor] = Measured(scalar, 1, 0)
            children.append(scalar)
            count += 1
            continue
        if kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            stack.append((children, event, event.start_mark.index + shift, count, deepest))
            children, deepest = [], len(stack)
            count += 1
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            outer, opening, start, count_before, deepest_before = stack.pop()
            end = event.end_mark.index + shift if opening.flow_style or not children else max(end, start)
            if kind is yaml.SequenceEndEvent:
                node: Node = Seq(path, start, end, items=children)
            else:
                node = _mapping(path, start, end, children, faults)
            if opening.anchor:
                anchors[opening.anchor] = Measured(node, count - count_before, deepest - len(stack))
            children, deepest = outer, max(deepest, deepest_before)
            children.append(node)
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                complaint = f"alias *{event.anchor} has no complete anchor before it"
                raise yaml.MarkedYAMLError(problem=complaint, problem_mark=event.start_mark)
            node, size, height = anchors[event.anchor]
            children.append(node)
            end = event.end_mark.index + shift
            count, deepest = count + size, max(deepest, len(stack) + height)
        elif kind is yaml.DocumentEndEvent:
            has_anchors = has_anchors or bool(anchors)
            anchors.clear()
            documents.append(Measured(children.pop(), count, deepest))
        if deepest > limits.YAML_DEPTH:
            raise LimitError(f"YAML is nested more than {limits.YAML_DEPTH} levels deep")
        if count > limits.YAML_NODES:
            raise LimitError(f"YAML has more than {limits.YAML_NODES:,} nodes once its aliases are expanded")
    return Composed(documents, faults, has_anchors)


def _mapping(path: str, start: int, end: int, children: list[Node], faults: list[ReadFault]) -> Map:
    entries: dict[str, Node] = {}
    keys: dict[str, Node] = {}
    merged: list[Node] = []
    pairs = iter(children)
    for key, value in zip(pairs, pairs, strict=True):
        name = key.text
        if name is None:
            name = f"<key at {key.start}>"
        elif name == "<<" and not key.style:
            merged[:0] = value.items or (value,)
            continue
        if name in entries:
            faults.append(_duplicate(name, key, value, keys[name], entries[name]))
        entries[name] = value
        keys[name] = key
    for other in merged:
        if not isinstance(other, Map):
            faults.append(ReadFault("yaml-invalid", other.span, "merge", "`<<` takes a mapping or a list of mappings"))
        for name, value in other.entries.items():
            if name not in entries:
                entries[name], keys[name] = value, other.keys[name]
    return Map(path, start, end, entries=entries, keys=keys)


def _duplicate(name: str, key: Node, value: Node, first_key: Node, first: Node) -> ReadFault:
    is_same = first.data == value.data
    if is_same:
        effect = "with the same value"
    elif first.text is None or value.text is None:
        effect = "so the first block is silently dropped"
    else:
        effect = f"so `{shortened(value.text, 60)}` silently replaces `{shortened(first.text, 60)}`"
    related = (Related(first_key.span, "first set here"),)
    return ReadFault("yaml-duplicate-key", key.span, name, f"`{name}` is set twice, {effect}", related, not is_same)
