"""What patterns are matched against: records whose fields hold values, lists of values or other records."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, NamedTuple

from checker.facts import Setting, Word
from checker.readers.yaml import Node
from checker.source import Span

# How well something matches. MAYBE rests on a value that is written but not certain; UNSEEN on one that is out of sight.
NO, UNSEEN, MAYBE, YES = range(4)


class Value(NamedTuple):
    """Text with a place."""

    text: str
    span: Span | None = None
    known: bool = True  # False when the text has a part written <?NAME>
    sure: bool = True  # False when it may not be there at all
    shown: str = ""  # how a message quotes it, if not as its text
    choices: tuple[str, ...] = ()

    @classmethod
    def of(cls, word: Word) -> Value:
        return cls(word.text, word.span, word.known, not (word.maybe or word.assumed), "", word.choices)

    @classmethod
    def of_setting(cls, setting: Setting) -> Value:
        return cls.of(setting.value)._replace(span=setting.span, shown=f"{setting.name}={setting.value.text}")


class Hidden:
    """Stands for whatever could not be read."""


HIDDEN = Hidden()


class OpenMapping(dict[str, Any]):
    """A mapping that may have further keys."""

    def get(self, key: str, default: Any = HIDDEN) -> Any:
        return super().get(key, default)


class Field(NamedTuple):
    about: str
    read: Callable[[Any], Any]
    holds: Any = None  # None for text, ANY_FIELDS for a free mapping, or the name of a record type


ANY_FIELDS = "*"


class Record(Mapping[str, Any]):
    """A mapping whose fields are worked out only when a pattern asks for them."""

    FIELDS: ClassVar[Mapping[str, Field]] = {}

    def __getitem__(self, name: str) -> Any:
        return self.FIELDS[name].read(self)

    def __iter__(self) -> Iterator[str]:
        return iter(self.FIELDS)

    def __len__(self) -> int:
        return len(self.FIELDS)


def plain(value: Any) -> Any:
    """JSON data, without absent fields."""
    if isinstance(value, Value):
        return value.text
    if isinstance(value, Node):
        return value.data
    if isinstance(value, Mapping):
        fields = ((name, plain(inner)) for name, inner in value.items())
        return {name: inner for name, inner in fields if inner is not None}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value if item is not HIDDEN]
    return None if value is HIDDEN else value


def place(value: Any, steps: Sequence[str | int]) -> Span | None:
    """Where the deepest part along a path into `plain(value)` was written."""
    own = value.span if isinstance(value, Value | Node) else None
    if not steps or isinstance(value, Value):
        return own
    step = steps[0]
    if isinstance(value, Node):
        value = value.items or value.entries
    if isinstance(value, Mapping):
        return place(value.get(step), steps[1:]) or own
    if isinstance(value, list | tuple) and isinstance(step, int) and step < len(value):
        return place(value[step], steps[1:]) or own
    return own
