"""YAML with places and raw scalars. Values are typed as PyYAML types them, since that is what recipes are read with."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from sys import intern
from typing import Any

import msgspec
import yaml

from checker import limits
from checker.errors import LimitError
from checker.facts import EMPTY, Problem, Related, Word
from checker.source import Embedded, Source, Span
from checker.structs import Struct

YAML = (".yaml", ".yml")
_Loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_TYPER = yaml.SafeLoader("")
_TYPED_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("null", "bool", "int", "float")}


class Node(msgspec.Struct, eq=False, gc=False, repr_omit_defaults=True):
    """A YAML node. Each accessor answers for every kind of node, so wrong shapes read as absent."""

    path: str
    start: int
    end: int
    text: str | None = None  # a scalar as written, without its quotes
    style: str = ""  # a scalar's quote, `|` or `>`; empty when it is plain
    items: Sequence[Node] = ()
    entries: Mapping[str, Node] = EMPTY  # with `<<` merged in; the last of a repeated key wins
    keys: Mapping[str, Node] = EMPTY

    @property
    def span(self) -> Span:
        return Span(self.path, self.start, self.end)

    @property
    def data(self) -> Any:
        """Plain Python values. Keys are always strings, and so are dates."""
        raise NotImplementedError

    def get(self, *keys: str) -> Node | None:
        node: Node | None = self
        for key in keys:
            if node is None:
                break
            node = node.entries.get(key)
        return node

    def value(self, *keys: str) -> Any:
        node = self.get(*keys)
        return None if node is None else node.data

    @property
    def word(self) -> Word:
        """A scalar's text, placed inside its quotes."""
        quote = 1 if self.style in ("'", '"') else 0
        return Word(self.text or "", Span(self.path, self.start + quote, self.end - quote))

    def embedded(self, source: Source) -> Embedded:
        """A scalar's text, for a reader of what it holds."""
        start = self.start
        if self.style in ("|", ">"):  # a comment may follow the indicator
            start = max(source.text.find("\n", start, self.end), start)
        return Embedded(self.text or "", source, start + bool(self.style), self.end)

    def mappings(self) -> Iterator[Node]:
        """Those of `walk` that have entries."""
        seen, pending = set(), [self]
        while pending:
            node = pending.pop()
            if node not in seen:
                seen.add(node)
                if node.entries:
                    yield node
                pending += [one for one in node.items or node.entries.values() if one.text is None][::-1]

    def walk(self) -> Iterator[Node]:
        """This node and all below it. A node that aliases reach several times comes once."""
        seen, pending = set(), [self]
        while pending:
            node = pending.pop()
            if id(node) not in seen:
                seen.add(id(node))
                yield node
                if node.text is None:
                    pending += reversed(node.items or list(node.entries.values()))


class Scalar(Node):
    text: str = ""

    @property
    def data(self) -> Any:
        return self.text if self.style else _typed(self.text)


class Seq(Node):
    @property
    def data(self) -> Any:
        return [item.data for item in self.items]


class Map(Node):
    @property
    def data(self) -> Any:
        return {key: node.data for key, node in self.entries.items()}


@lru_cache(maxsize=1 << 15)
def _typed(text: str) -> Any:
    tag = _TYPER.resolve(yaml.ScalarNode, text, (True, False))  # type: ignore[no-untyped-call]
    if tag not in _TYPED_TAGS:
        return text
    try:
        return _TYPER.yaml_constructors[tag](_TYPER, yaml.ScalarNode(tag, text))
    except ValueError:
        return text


class YamlFile(Struct):
    documents: tuple[Node, ...]
    problems: tuple[Problem, ...]  # codes: yaml-invalid, yaml-duplicate-key, limit
    broken: bool = False

    @property
    def root(self) -> Node | None:
        return self.documents[0] if self.documents else None


def read_yaml(source: Source) -> YamlFile:
    """Never raises: what is wrong with the file is in `problems`."""
    return source.memo(_read)


def _read(source: Source) -> YamlFile:
    problems: list[Problem] = []
    try:
        return YamlFile(tuple(_compose(source, problems)), tuple(problems))
    except LimitError as error:
        problem = Problem("limit", Span(source.path), "yaml", str(error))
    except (yaml.YAMLError, UnicodeEncodeError) as error:
        problem = _invalid(source, error)
    return YamlFile((), (problem,), broken=True)


def _invalid(source: Source, error: Exception) -> Problem:
    if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark:
        at, related = min(error.problem_mark.index, len(source.text)), []
        if error.context and error.context_mark and error.context_mark.index != at:
            begun = min(error.context_mark.index, len(source.text))
            related.append(Related(source.span(begun, begun + 1), error.context))
        message = " ".join(filter(None, (error.problem, error.context)))
        code = "limit" if "nesting depth" in message else "yaml-invalid"
        return Problem(code, source.span(at, at + 1), "syntax", message, tuple(related))
    found = re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]", source.text)
    at, char = (found.start(), ord(found[0])) if found else (0, 0)
    message = f"byte 0x{char & 0xFF:02X} is not UTF-8" if 0xDC80 <= char <= 0xDCFF else f"U+{char:04X} is not allowed"
    return Problem("yaml-invalid", source.span(at, at + 1), "encoding", message)


def _compose(source: Source, problems: list[Problem]) -> Iterator[Node]:
    """Build nodes from parser events without recursion, because the C composer overflows its stack on deep input."""
    path, next_event = source.path, _Loader(source.text).get_event
    anchors: dict[str, tuple[Node, int, int]] = {}  # with the node's size and height, aliases expanded
    stack: list[tuple[list[Node], Any, int, int]] = []
    children: list[Node] = []
    count = deepest = 0
    scalar_event = yaml.ScalarEvent
    while event := next_event():
        kind = type(event)
        if kind is scalar_event:
            scalar = Scalar(path, event.start_mark.index, event.end_mark.index, intern(event.value), event.style or "")
            if event.anchor or event.tag:
                scalar.style = scalar.style or ("!" if event.tag and event.tag not in _TYPED_TAGS else "")
                _skip_properties(scalar, source.text)
                if event.anchor:
                    anchors[event.anchor] = (scalar, 1, 0)
            children.append(scalar)
            count += 1
            continue
        if kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            stack.append((children, event, count, deepest))
            children, deepest = [], len(stack)
            count += 1
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            outer, opening, count_before, deepest_before = stack.pop()
            start = opening.start_mark.index
            end = event.end_mark.index if opening.flow_style or not children else max(children[-1].end, start)
            if kind is yaml.SequenceEndEvent:
                node: Node = Seq(path, start, end, items=children)
            else:
                node = _mapping(path, start, end, children, problems)
            if opening.anchor:
                anchors[opening.anchor] = (node, count - count_before, deepest - len(stack))
            children, deepest = outer, max(deepest, deepest_before)
            children.append(node)
        elif kind is yaml.AliasEvent:
            if event.anchor not in anchors:
                complaint = f"alias *{event.anchor} has no complete anchor before it"
                raise yaml.MarkedYAMLError(problem=complaint, problem_mark=event.start_mark)
            node, size, height = anchors[event.anchor]
            children.append(node)
            count, deepest = count + size, max(deepest, len(stack) + height)
        elif kind is yaml.DocumentEndEvent:
            anchors.clear()
            yield children.pop()
        if deepest > limits.YAML_DEPTH:
            raise LimitError(f"YAML is nested more than {limits.YAML_DEPTH} levels deep")
        if count > limits.YAML_NODES:
            raise LimitError(f"YAML has more than {limits.YAML_NODES:,} nodes once its aliases are expanded")


def _skip_properties(node: Node, text: str) -> None:
    """Start a scalar after its anchor and tag, so that an edit of the value keeps them."""
    if found := re.compile(r"(?:[&!]\S*\s+)+").match(text, node.start, node.end):
        node.start = found.end()


def _mapping(path: str, start: int, end: int, children: list[Node], problems: list[Problem]) -> Map:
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
            problems.append(_duplicate(name, key, value, keys[name], entries[name]))
        entries[name] = value
        keys[name] = key
    for other in merged:
        if not isinstance(other, Map):
            problems.append(Problem("yaml-invalid", other.span, "merge", "`<<` takes a mapping or a list of mappings"))
        for name, value in other.entries.items():
            if name not in entries:
                entries[name], keys[name] = value, other.keys[name]
    return Map(path, start, end, entries=entries, keys=keys)


def _duplicate(name: str, key: Node, value: Node, first_key: Node, first: Node) -> Problem:
    if first.data == value.data:
        effect = "with the same value"
    elif first.text is None or value.text is None:
        effect = "so the first block is silently dropped"
    else:
        effect = f"so `{_short(value.text)}` silently replaces `{_short(first.text)}`"
    related = (Related(first_key.span, "first set here"),)
    return Problem("yaml-duplicate-key", key.span, name, f"`{name}` is set twice, {effect}", related)


def _short(text: str) -> str:
    return text if len(text) <= 60 else f"{text[:57]}..."
