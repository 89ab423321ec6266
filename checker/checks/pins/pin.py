"""A pin: what a reader found, once it has a normalised name and value."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from checker.checks.pins.readers import mentions
from checker.checks.pins.readers.mention import Form, Mention
from checker.checks.pins.readers.text import without_comments
from checker.checks.pins.tables import Tables, words_of
from checker.checks.pins.values import MAY_BE_PINNED, Value, any_value, parse_value
from checker.core.image import Image
from checker.core.source import Source, Span
from checker.core.structs import Struct
from checker.readers.pieces import thinned

_REPOSITORY = re.compile(r"github\.com[/:]([\w-]+)/([\w.-]+?)(?:\.git)?(?![\w.-])")


class Pin(Struct):
    name: str  # normalised; empty when nothing says what is pinned
    key: str  # the variable, key, package or image as written
    form: Form
    value: Value
    span: Span  # of `value.text`
    variant: str = ""  # the hardware line, from the path, the key and the value's suffix
    condition: str = ""  # a requirement's marker, or an image's build
    origin: str = ""  # the owner of the GitHub repository that its file takes the dependency from

    @property
    def path(self) -> str:
        return self.span.path

    @property
    def label(self) -> str:
        return self.key or self.name or "the commit"

    @property
    def owner(self) -> str:
        """An image's organisation."""
        return Image.parse(self.key).owner if self.form == "image" else ""

    def runs_with(self, other: Pin) -> bool:
        """Whether nothing says that the two are for different machines, or of different forks."""
        apart = self.form == other.form and self.condition and other.condition and self.condition != other.condition
        forks = self.origin and other.origin and self.origin != other.origin
        return self.variant == other.variant and not apart and not forks


@cache
def pins_of(source: Source, tables: Tables) -> tuple[Pin, ...]:
    """A file's pins in order. A variable that is used under another name gives a second pin at the same place."""
    if not MAY_BE_PINNED.search(source.searchable):
        return ()
    found = list(mentions(source, tables))
    uses = defaultdict(list)
    for mention in found:
        if variable := re.match(r"v?\$[{(]?(\w+)", mention.text):
            uses[variable[1]].append(mention)
    pins: dict[tuple[Span, str], Pin] = {}
    for mention in found:
        for pin in _pins(mention, uses.get(mention.key, []), tables):
            pins.setdefault((pin.span, pin.name), pin._replace(origin=_origin(pin, source, tables)))
    named = {span for span, name in pins if name}
    return tuple(sorted((pin for pin in pins.values() if pin.name or pin.span not in named), key=lambda pin: pin.span))


def with_origins(pins: Sequence[Pin]) -> list[Pin]:
    """Some pins of one dependency, where one whose file names no repository has that of another with its value."""
    origins = {pin.value.identity: pin.origin for pin in reversed(pins) if pin.origin}
    return [pin._replace(origin=pin.origin or origins.get(pin.value.identity, "")) for pin in pins]


def _origin(pin: Pin, source: Source, tables: Tables) -> str:
    """The owner in the nearest address of a repository with the pin's name. A package or an image has none."""
    if not pin.name or pin.form == "image" or (pin.form == "package" and pin.value.kind == "version"):
        return ""
    addresses = _addresses(source, tables).get(pin.name, [])
    if len({owner for _, owner in addresses}) > 1:
        return min(addresses, key=lambda address: _distance(source, address[0], pin.span.start))[1]
    return addresses[0][1] if addresses else ""


def _distance(source: Source, first: int, second: int) -> tuple[int, bool]:
    """The lines between two offsets. Of two addresses that are as near, the one above counts."""
    return abs(source.position(first)[0] - source.position(second)[0]), first > second


@cache
def _addresses(source: Source, tables: Tables) -> dict[str, list[tuple[int, str]]]:
    """The offset and the owner of each GitHub address in a file, by the name of its repository."""
    addresses = defaultdict(list)
    if source.holds("github.com"):
        read = thinned(source, _REPOSITORY.search)
        for found in _REPOSITORY.finditer(without_comments(read.text)):
            addresses[tables.package_name(found[2])].append((read.span(*found.span()).start, found[1].lower()))
    return addresses


def _pins(mention: Mention, uses: list[Mention], tables: Tables) -> Iterator[Pin]:
    value = _value(mention)
    name, named_by = _name(mention, tables)
    if value is None or (mention.form in ("key", "word") and not _is_pin(mention, value, named_by, bool(uses), tables)):
        return
    used_as = (_name(use, tables)[0] for use in uses if not name or use.form == "package")
    start = mention.span.start + value.offset
    span = Span(mention.span.path, start, start + len(value.text))
    # An image's organisation and a package's name say who made it, not what it runs on.
    variant = tables.variant(span.path, value.suffix, named_by if mention.form in ("key", "part") else "")
    condition = mention.condition
    if mention.form == "image":
        condition = "".join(re.findall(r"(?<![a-z])(?:cu|cuda|rocm)\d+", mention.text)[:1]) or "any"
    for dependency in [dependency for dependency in dict.fromkeys((name, *used_as)) if dependency] or [""]:
        if dependency or value.kind == "hash" or mention.form == "key":
            yield Pin(dependency, mention.key, mention.form, value, span, variant, condition)


def _value(mention: Mention) -> Value | None:
    if mention.form != "image":
        return parse_value(mention.text)
    # Such a tag as `nightly-0abe6a85` is pinned, and `latest` or the port of `host/path:8000` is not.
    value = any_value(mention.text)
    dated = re.search(r"\d\.\d|\d{6}|(?=[a-f]*\d)[0-9a-f]{7}", value.text)
    return value if dated and "$" not in value.text else None


def _name(mention: Mention, tables: Tables) -> tuple[str, str]:
    """The dependency, and the text that names it."""
    if mention.form == "image":
        image = Image.parse(mention.key)
        alias = tables.alias(f"{image.owner}/{image.name}".removeprefix("/"))
        return alias or tables.key_name(image.name) or tables.key_name(mention.key), ""
    if mention.form == "part":
        return tables.key_name(mention.key), "".join(mention.context)
    if mention.form != "key":
        return tables.package_name(mention.key), ""
    named = ((tables.key_name(text), text) for text in (mention.key, *mention.context))
    return next((pair for pair in named if pair[0]), ("", ""))


def _is_pin(mention: Mention, value: Value, named_by: str, used: bool, tables: Tables) -> bool:
    """Whether a value under a key is a pin, and not a ratio, an address, a count or a credential."""
    about = mention.context if mention.form == "word" else (mention.key, named_by)
    if any(word in tables.never for text in about for word in words_of(text)):
        return False
    if value.identity == ("version", "0"):
        return False  # a placeholder
    marked = used or tables.is_marked(mention.key, named_by)
    if value.kind == "hash":
        return len(value.text) == 40 or (marked and (not value.text.isdigit() or len(value.text) == 7))
    if marked or value.offset:
        return True
    return re.match(r"\d+\.\d+\.\w", value.text) is not None and not re.fullmatch(r"\d+(\.\d+){3}", value.text)
