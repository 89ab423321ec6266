"""The stored formats under `engines/`: the generated catalog, and the overlay that is written beside it."""

import re
from functools import cache
from typing import Any, Literal

from checker.config.loading import Model, check_expression

VERSION = r"\d{1,20}(?:\.\d{1,20}){1,3}(?:\.post\d{1,20})?"
Status = Literal["deprecated", "ignored", "removed"]
Scope = Literal["engine", "server", "command", "diffusion"]
Facts = dict[str, Any]
TABLES = ("traits", "flags", "variables", "schemas")
_KEYWORDS: dict[str, Any] = {
    **dict.fromkeys(("anyOf", "oneOf", "enum", "required", "x-unless"), list),
    **dict.fromkeys(("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"), int | float),
    **dict.fromkeys(("$ref", "x-also", "x-models", "x-needs", "x-text"), str),
    "type": str | list,
    "properties": dict,
}


@cache
def version_key(version: str) -> tuple[int, ...]:
    """Orders `0.5.8`, `0.5.8.post1` and `0.5.10`. Equal for `0.11` and `0.11.0`."""
    numbers, _, post = version.partition(".post")
    return (*map(int, [*numbers.split("."), "0", "0", "0"][:4]), int(post) if post else -1)


def stands_for(loose: str, name: str) -> bool:
    """Whether a family written `NAME_*`, or a run of letters found in a binary, may be this variable."""
    if loose[-1] == "*":
        return name.startswith(loose[:-1])
    return loose.startswith(name) and loose[len(name) : len(name) + 1] != "_"


def plain_dest(name: str) -> str:
    """Where argparse puts a flag's value unless it is told otherwise."""
    return name.lstrip("-").replace("-", "_")


def check_versions(*versions: str | None) -> None:
    for version in versions:
        if version is not None and not re.fullmatch(VERSION, version):
            raise ValueError(f"`{version}` is not a release such as 0.5.12 or 0.5.8.post1")


def check_schema(schema: Any) -> None:
    """Refuses a JSON Schema in which a keyword that we read has a value of the wrong kind."""
    if not isinstance(schema, dict):
        raise ValueError(f"a schema is a mapping, and `{schema}` is not")
    for keyword, kinds in _KEYWORDS.items():
        if keyword in schema and not isinstance(schema[keyword], kinds):
            raise ValueError(f"`{keyword}` of a schema cannot be `{schema[keyword]}`")
    texts = (schema[keyword] for keyword in ("type", "required", "x-unless") if keyword in schema)
    if not all(isinstance(text, str) for listed in texts for text in listed):
        raise ValueError("`type`, `required` and `x-unless` of a schema list only strings")
    check_expression(schema.get("x-also", ""))
    check_expression(schema.get("x-models", ""))
    single = (schema[keyword] for keyword in ("items", "additionalProperties") if isinstance(schema.get(keyword), dict))
    for part in (*single, *schema.get("anyOf", ()), *schema.get("oneOf", ()), *schema.get("properties", {}).values()):
        check_schema(part)


class Flag(Model):
    """One option of one release."""

    aliases: tuple[str, ...] = ()
    negations: tuple[str, ...] = ()
    """Spellings that switch it off."""
    sets: str | None = None
    """The option whose value it writes, when that is another."""
    takes: int | Literal["?", "*", "+"] = 1
    """How many values follow it."""
    type: Literal["int", "float", "json", "json-or-text", "size", "size-or-auto"] | None = None
    nullable: bool = False
    """`None` and the empty string are accepted whatever the type."""
    choices: tuple[str, ...] = ()
    fold: bool = False
    """Case, and `-` against `_`, do not matter among the choices."""
    keys: tuple[str, ...] = ()
    """The keys that its JSON value may have, when any other is refused. `fits` can say more."""
    fits: dict[str, Any] = {}
    """A JSON Schema that its value must fit, as pydantic reads it."""
    eager: bool = False
    """Every use must fit, and not only the one that takes effect."""
    plugged: tuple[str, ...] = ()
    """Names that a plugin registers, which are taken wherever its value holds a name."""
    dest: str | None = None
    """The attribute that the parser puts its value in, when that is not its name."""
    initial: str | None = None
    """Its declared default as JSON, unless that is computed."""
    default: Literal["on", "auto"] | None = None
    """What a switch is when it is not given, if that is not off."""
    repeats: bool = False
    """Each use adds to the last."""
    scope: Scope = "engine"
    """Which parser has it: the engine's, the API server's, the `serve` command's or the diffusion runtime's."""
    status: Status | None = None
    """`deprecated` still works, `ignored` has no effect, and `removed` stops startup."""
    raises: bool = False
    """The parser takes a removed flag, and its action then fails with a traceback whatever the value."""
    successor: str | None = None
    """The flags to write instead."""
    same: bool = False
    """The successor means exactly the same."""
    renamed: dict[str, str] = {}
    """Deprecated values, each with the value that it is turned into."""
    refused: dict[str, str] = {}
    """Removed values, each with the value to write instead."""
    note: str | None = None


class Variable(Model):
    """One environment variable of one release."""

    type: Literal["int", "float", "json", "bool", "choice"] | None = None
    choices: tuple[str, ...] = ()
    fold: bool = False
    """Case does not matter among the choices."""
    invalid: Literal["fatal", "raises", "default", "false"] | None = None
    """What any other value does: it stops startup, raises when it is read, gives the default or counts as false."""
    nullable: bool = False
    """An empty value is accepted whatever the type."""
    declared: bool = False
    """It is in the engine's registry of variables."""
    read: bool = True
    compiled: bool = False
    """Found in a binary, where the text that follows may have run into the name."""
    status: Status | None = None
    successor: str | None = None
    """A variable, or flags."""
    forward: Literal["overwrites", "fallback", "converted"] | None = None
    """How its value reaches the successor: over the successor's own, only when that is unset, or changed."""
    conversion: Literal["as-is", "thousandth", "opposite"] | None = None
    """How to write its value for a successor that is a flag, or that takes another unit or the opposite sense."""
    harmless: tuple[str, ...] = ()
    """Values with which a removed variable only draws a warning."""
    note: str | None = None


class Published(Model):
    date: str | None = None
    source: str | None = None
    """The wheel or folder that was read."""


class CatalogFile(Model):
    """Each name maps the releases in which it changed to its facts from then on; null says that it is gone."""

    version: Literal[1, 2]
    engine: str
    releases: dict[str, Published]
    traits: dict[str, dict[str, str | None]]
    flags: dict[str, dict[str, Flag | None]]
    variables: dict[str, dict[str, Variable | None]]
    schemas: dict[str, dict[str, Facts | None]] = {}
    """The classes that `fits` refers to, since version 2."""

    def model_post_init(self, context: object, /) -> None:
        check_versions(*self.releases)
        for table in (self.traits, self.flags, self.variables, self.schemas):
            for name, changes in table.items():
                if stray := changes.keys() - self.releases.keys():
                    raise ValueError(f"`{name}` changes in {min(stray)}, which is not listed under `releases`")
                if list(changes) != sorted(changes, key=version_key):
                    raise ValueError(f"the changes of `{name}` are not in the order of their releases")
        fits = (flag.fits for changes in self.flags.values() for flag in changes.values() if flag)
        for schema in (*fits, *(schema for changes in self.schemas.values() for schema in changes.values() if schema)):
            check_schema(schema)


class Amendment(Model):
    names: tuple[str, ...]
    since: str | None = None
    until: str | None = None
    """The last release that it holds for."""
    evidence: str

    def model_post_init(self, context: object, /) -> None:
        check_versions(self.since, self.until)

    def covers(self, version: str) -> bool:
        key = version_key(version)
        return version_key(self.since or version) <= key <= version_key(self.until or version)


class FlagAmendment(Amendment, Flag):
    """Facts to lay over those of a flag that the release has."""

    add: bool = False
    """Also add the flag where the release lacks it, for a fork or a plugin."""

    def model_post_init(self, context: object, /) -> None:
        super().model_post_init(context)
        check_schema(self.fits)


class VariableAmendment(Amendment, Variable):
    """Facts to lay over those of a variable that the release has."""

    read: bool | None = None  # type: ignore[assignment]
    add: bool = False
    """Also add the variable where the release lacks it, for one that another package reads."""


def stated(record: Flag | Variable, kind: type[Flag | Variable]) -> Facts:
    """The fields of `kind` in which the record differs from its own class's defaults."""
    fields = type(record).model_fields
    return {name: value for name, value in record if name in kind.model_fields and value != fields[name].default}


class Entry(Model):
    """One way to start the engine."""

    scopes: tuple[Scope, ...] = ("engine", "server")
    positional: bool = False
    """It takes the model as a word of its own."""
    wrapper: str | None = None
    """The name of the program around the engine."""
    images: tuple[str, ...] = ()
    """Repositories whose version tags are the wrapper's releases, each with the engine's release that it pins."""
    flags: tuple[str, ...] = ()
    """The wrapper's own flags, besides those in the catalog of the entry's name. One may hold `*`."""
    evidence: str | None = None


class Overlay(Model):
    """What cannot be read from a release's source."""

    version: Literal[1]
    title: str | None = None
    prefix: str | None = None
    """What the names of its variables start with."""
    old_prefix: str | None = None
    assumed_since: str | None = None
    """The oldest release that an image which names none is taken to be like."""
    images: tuple[str, ...] = ()
    """Repositories whose version tags are builds of a release, on any registry."""
    other_names: tuple[str, ...] = ()
    """Words besides the engine's name that mark an image as holding it."""
    plugins: tuple[str, ...] = ()
    """Words that mark an image or a package as a platform's plugin, which has flags and variables of its own."""
    own_versions: tuple[str, ...] = ()
    """Repositories that are named after the engine, and whose tags hold their own project's version."""
    monthly: dict[str, dict[str, str]] = {}
    """Repositories with tags such as `26.03-py3`, each with the release that its maker states for a month."""
    build_suffixes: tuple[str, ...] = ()
    """Patterns for the parts of a tag that choose a platform and leave the release as it is."""
    flexible: bool = False
    """Its parser takes `_` for `-`, dotted keys and `-O3`."""
    foreign: tuple[str, ...] = ()
    """Arguments, and variables as `NAME=value`, that hand the command line to another parser."""
    entries: dict[str, Entry] = {}
    flags: tuple[FlagAmendment, ...] = ()
    variables: tuple[VariableAmendment, ...] = ()
