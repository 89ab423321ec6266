"""The two files of an engine's refusals: the one that is lifted from its source, and the one that is written."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BeforeValidator

from checker.config import loading, tables
from checker.config.loading import Model, Pattern
from checker.core.errors import UsageError
from checker.core.source import Source
from checker.engines.catalog import catalogs
from checker.engines.records import check_versions, version_key
from checker.engines.refusals.terms import FACTS, names_in, parse
from checker.repo.tree import Tree

WRITTEN, LIFTED = "refusals.yaml", "refusals.json"


def _expression(value: object) -> object:
    """YAML reads `64` and `true` for us, and they mean the same as expressions."""
    return repr(value) if value is None or isinstance(value, int | float) else value


def _checked(text: str) -> str:
    parse(text)
    return text


Expression = Annotated[str, BeforeValidator(_expression), AfterValidator(_checked)]


class Site(Model):
    """Code of the engine's. A step that has one holds in the releases in which `catalog build` finds it."""

    file: str
    code: str
    """Text in that file. White space does not count."""

    def __str__(self) -> str:
        return f"{self.file}: {self.code}"


class LiftedStep(Model):
    """A rewrite or a refusal."""

    when: Expression | None = None
    """It happens only if this holds."""
    set: dict[str, Expression] = {}
    """The options or variables that the engine rewrites, each with its new value."""
    refuse: Expression | None = None
    """The engine stops if this holds."""
    evidence: str | None = None
    raises: str | None = None
    """The words by which a wording knows this refusal."""
    default: dict[str, Expression] = {}
    """The value of a setting of the engine's that no flag sets."""
    found: str | None = None
    """A site that the release has."""


class WrittenStep(Model):
    """A rewrite or a refusal."""

    when: Expression | None = None
    """It happens only if this holds."""
    set: dict[str, Expression] = {}
    """The options or variables that the engine rewrites, each with its new value."""
    refuse: Expression | None = None
    """The engine stops if this holds."""
    message: str | None = None
    """Why it stops and what to write. Without one, the condition is put into words."""
    later: bool = False
    """The engine's validation lets it pass, and startup fails afterwards."""
    evidence: str | None = None
    site: Site | None = None
    since: str | None = None
    until: str | None = None
    """The last release that it holds for."""

    def model_post_init(self, context: object, /) -> None:
        check_versions(self.since, self.until)
        if bool(self.set) == (self.refuse is not None):
            raise ValueError("a step has either `set` or `refuse`")
        if not (self.evidence or self.site):
            raise ValueError("a step needs its `evidence`, or a `site`")

    @property
    def names(self) -> frozenset[str]:
        """Those that it reads."""
        texts = filter(None, (self.when, self.refuse, *self.set.values()))
        return frozenset(name for text in texts for name in names_in(parse(text)))


class Wording(Model):
    refuse: tuple[Expression, ...] = ()
    """The conditions of lifted refusals, as they are in refusals.json."""
    raises: tuple[str, ...] = ()
    """Words of the engine's own message. `catalog build` marks each refusal that has them."""
    message: str

    def fits(self, step: Mapping[str, Any]) -> bool:
        return step.get("refuse") in self.refuse or step.get("raises") in self.raises


class WrittenFile(Model):
    """What an engine refuses beyond what is lifted from its source, and what the lifting needs to be told."""

    version: Literal[1]
    steps: tuple[WrittenStep, ...] = ()
    """They run in order, after the lifted ones."""
    wordings: tuple[Wording, ...] = ()
    ignore: tuple[Expression, ...] = ()
    """The conditions of lifted refusals that are not to be reported, as for a build that is patched."""
    unless: Expression | None = None
    """A launch for which this holds is not judged."""
    special_models: Pattern | None = None
    """The names of models that may not be `model.ordinary`, such as those that embed or rank."""
    families: dict[str, Pattern] = {}
    """The first word of some architectures, with the names of models that lack the word and may have one of them."""
    image_variables: dict[str, tuple[Pattern, ...]] = {}
    """By vendor, the variables that an image may set. One that the launch does not set is then unknown."""
    srt_slurm_adds: tuple[str, ...] = ()
    """Options that srt-slurm may give a recipe's server. One that the recipe does not set is then unknown."""
    srt_slurm_replaces: tuple[str, ...] = ()
    """Options that srt-slurm may also replace or remove, which are unknown in every recipe."""
    assumed: dict[str, Expression] = {}
    """For `catalog build`: options that are taken to have these values. `unless` leaves out the other launches."""
    facts: dict[str, Expression] = {}
    """For `catalog build`: what the engine's functions and attributes of these names give."""


class LiftedFile(Model):
    version: Literal[1]
    releases: dict[str, str]
    """The positions of each release's steps, in order, as in `0-41 97 43-60`."""
    steps: tuple[LiftedStep, ...]

    def model_post_init(self, context: object, /) -> None:
        for version, listed in self.releases.items():
            if max(positions(listed), default=-1) >= len(self.steps):
                raise ValueError(f"{version} has a step that is not listed under `steps`")


def positions(listed: str) -> Iterator[int]:
    for run in listed.split():
        if not re.fullmatch(r"\d{1,6}(-\d{1,6})?", run):
            raise ValueError(f"`{run}` is neither a position nor a range of them")
        first, _, last = run.partition("-")
        yield from range(int(first), int(last or first) + 1)


class Rewrite(NamedTuple):
    at: int  # its place among the steps
    when: str | None
    value: str


class Refusal(NamedTuple):
    at: int
    when: str | None
    test: str
    evidence: str
    message: str | None
    later: bool


class Startup:
    """What one release does with its options, in order. Expressions stay texts until a launch needs them."""

    def __init__(self, steps: Sequence[Mapping[str, Any]], written: WrittenFile) -> None:
        self.written = written
        self.defaults: dict[str, str] = {}
        self.rewrites: dict[str, list[Rewrite]] = defaultdict(list)
        self.refusals: list[Refusal] = []
        messages: dict[object, str] = {text: wording.message for wording in written.wordings for text in wording.raises}
        for at, step in enumerate(steps):
            self.defaults.update(step.get("default", ()))
            for name, value in step.get("set", {}).items():
                self.rewrites[name].append(Rewrite(at, step.get("when"), value))
            if step.get("refuse") is not None:
                evidence = step.get("evidence") or step.get("site", {}).get("file", "")
                said = step.get("message") or messages.get(step.get("raises")), step.get("later", False)
                self.refusals.append(Refusal(at, step.get("when"), step["refuse"], evidence, *said))

    @cached_property
    def architectures(self) -> list[str]:
        """The classes of model that some rewrite is meant for."""
        return sorted(set(re.findall(r"'([A-Z]\w+?(?:For[A-Z]\w*|Model|MTP))'", self._text)))

    @cached_property
    def model_types(self) -> list[str]:
        compared = re.findall(r"model\.type [=!a-z ]{2,6} (\(.*?\)|'.*?')", self._text)
        return sorted(set(re.findall(r"'([\w-]+)'", " ".join(compared))))

    @cached_property
    def _text(self) -> str:
        return " ".join(f"{rewrite.when} {rewrite.value}" for listed in self.rewrites.values() for rewrite in listed)


def written_file(engine: str, tree: Tree | None) -> WrittenFile:
    name = f"engines/{engine}/{WRITTEN}"
    return tables.table(WrittenFile, name, tree) if tables.layers(WrittenFile, name, tree) else WrittenFile(version=1)


@cache
def read_lifted(source: Source, trusted: bool) -> dict[str, Any]:
    """The shipped files are validated by the tests, which saves each run the time."""
    stored: dict[str, Any] = loading.json_of(source)
    if not trusted:
        loading.build(LiftedFile, stored, source)
    return stored


def lifted_steps(stored: Mapping[str, Any], version: str) -> list[dict[str, Any]]:
    return [stored["steps"][position] for position in positions(stored["releases"][version])]


def lifted_of(engine: str, version: str, tree: Tree | None) -> list[dict[str, Any]]:
    """A release that the user built replaces the shipped one."""
    name = f"engines/{engine}/{LIFTED}"
    files = [read_lifted(source, False) for source in tables.own_files(name, tree)]
    if not any(version in stored["releases"] for stored in files):
        files = [read_lifted(source, True) for source in tables.shipped_files(name)]
    return next((lifted_steps(stored, version) for stored in files if version in stored["releases"]), [])


def startup_from(lifted: Sequence[Mapping[str, Any]], engine: str, version: str, tree: Tree | None) -> Startup:
    """Lifted steps, and after them the written ones that hold for that release."""
    written = written_file(engine, tree)
    _refuse_strange_names(engine, written, tree)
    found = {step.get("found") for step in lifted}
    added = [step for step in written.steps if _covers(step, version) and (not step.site or str(step.site) in found)]
    return Startup([*lifted, *(step.model_dump(exclude_none=True) for step in added)], written)


def _refuse_strange_names(engine: str, written: WrittenFile, tree: Tree | None) -> None:
    """A mistyped name would be unknown for every launch, and its refusal would never be met."""
    catalog, set_here = catalogs(tree)[engine], {name for step in written.steps for name in step.set if name[:1] == "_"}
    for step in written.steps if tables.own_files(f"engines/{engine}/{WRITTEN}", tree) else ():
        for name in sorted(step.names - set_here - set(FACTS) if not step.site else ()):
            known = name[0].isupper() or f"--{name.replace('_', '-')}" in catalog.owners
            if not known and not any(edition.flag_for(name) for edition in catalog.editions.values()):
                raise UsageError(f"{tables.FOLDER}engines/{engine}/{WRITTEN}: no {catalog.title} release has `{name}`")


def _covers(step: WrittenStep, version: str) -> bool:
    return not (step.since and version_key(version) < version_key(step.since)) and not (
        step.until and version_key(version) > version_key(step.until)
    )
