"""An engine whose source is not read: the names that its makers list, and the schemas that users' containers print."""

import re
from functools import cache
from typing import Literal

from checker.config import loading, tables
from checker.config.loading import Model
from checker.core.image import Image
from checker.core.structs import Struct
from checker.engines.records import Facts, check_schema, check_versions, version_key
from checker.repo.tree import Tree

RELEASE = r"(\d{1,20}(?:\.\d{1,20}){1,3})(?:rc\d{1,20})?(?:\.post\d{1,20})?"


class Program(Model):
    """The flags of one entry point, each in every spelling. It takes no other spelling and no prefix."""

    other_subcommands: tuple[str, ...] = ()
    """First words with which it does not start this server."""
    switches: tuple[str, ...] = ()
    integers: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()

    @property
    def flags(self) -> tuple[str, ...]:
        return (*self.switches, *self.integers, *self.numbers, *self.texts)


class Retired(Model):
    since: str
    advice: str

    def model_post_init(self, context: object, /) -> None:
        check_versions(self.since)


class Reference(Model):
    """What the releases of an engine take between them."""

    version: Literal[1]
    title: str = ""
    since: str = "0.0"
    """An older release is not judged by these lists."""
    images: tuple[str, ...] = ()
    """Repositories whose tags are releases, on any registry."""
    programs: dict[str, Program] = {}
    """By entry point."""
    only_with: dict[str, str] = {}
    """With another value for one of these options, the file of options has other keys and is not judged."""
    keys: tuple[str, ...] = ()
    """The top-level keys of the file of options."""
    consumed: tuple[str, ...] = ()
    """Keys that are taken out, at any depth, before the engine's models see the file."""
    retired: dict[str, Retired] = {}
    """Top-level keys that only older releases take."""

    def model_post_init(self, context: object, /) -> None:
        check_versions(self.since)


class SchemaFile(Model):
    """The JSON Schema of one release's file of options."""

    version: Literal[1]
    options: Facts

    def model_post_init(self, context: object, /) -> None:
        definitions = self.options.get("$defs", {})
        if not isinstance(definitions, dict):
            raise ValueError("`$defs` of a schema is a mapping")
        for schema in (self.options, *definitions.values()):
            check_schema(schema)


class Standard(Struct):
    """What one launch is judged by."""

    reference: Reference
    release: str | None  # as its image names it
    schema: Facts | None  # that release's own

    @property
    def title(self) -> str:
        return f"{self.reference.title} {self.release or ''}".strip()

    def is_before(self, version: str) -> bool:
        number = re.match(RELEASE, self.release or "")
        return bool(number and version_key(number[1]) < version_key(version))

    @property
    def judged(self) -> Literal["exact", "approximate", "none"]:
        return "exact" if self.schema else "none" if self.is_before(self.reference.since) else "approximate"


def schema_path(engine: str, release: str) -> str:
    """Within the folder of engines."""
    return f"{engine}/schemas/{release}.json"


@cache
def reference_of(engine: str, tree: Tree | None) -> Reference | None:
    name = f"engines/{engine}/reference.yaml"
    return tables.table(Reference, name, tree) if tables.layers(Reference, name, tree) else None


@cache
def standard_of(engine: str, image: str | None, tree: Tree | None) -> Standard | None:
    reference, parts = reference_of(engine, tree), Image.parse((image or "").strip())
    if reference is None:
        return None
    if not (any(map(parts.is_from, reference.images)) and re.fullmatch(RELEASE, parts.tag)):
        return Standard(reference, None, None)
    for source in tables.own_files(f"engines/{schema_path(engine, parts.tag)}", tree):
        return Standard(reference, parts.tag, loading.build(SchemaFile, loading.json_of(source), source).options)
    return Standard(reference, parts.tag, None)
