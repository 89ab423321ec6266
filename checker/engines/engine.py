"""What `engines/NAME/engine.yaml` says about an engine: how it is started, and what its options mean."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Literal

from pydantic import Field

from checker.config.loading import Model, fail
from checker.config.tables import FOLDER, own_files, table
from checker.core.shipped import POLICY
from checker.repo.tree import Tree

FILE = "engine.yaml"


class EntryPoint(Model):
    as_: str | None = None
    """Another entry point that this one is the same as."""
    moves_model: bool = False
    """The value of the model's option takes the place of the positional argument."""


class Method(Model):
    """How to measure one thing about a launch, so that it can be compared with what a config claims."""

    options: tuple[str, ...]
    """The first of these that is given decides. The catalog supplies their other spellings and their successors."""
    times: tuple[str, ...] = ()
    """An option to multiply by."""
    default: int | None = None
    unless: tuple[str, ...] = ()
    """With one of these options the engine chooses the value itself, so there is no default."""
    is_: Literal["given", "above-one"] | None = None
    """Makes the measure a yes or no."""


class SrtSlurm(Model):
    """How srt-slurm starts the engine from a recipe."""

    entry: str | None = None
    """The entry point that it uses without Dynamo, if that is not the usual one."""
    default: bool = False
    """A recipe that names no engine gets this one."""
    keep_spelling: bool = False
    """The `_` of a key is not turned into `-`."""
    own_keys: tuple[str, ...] = ()
    """Keys among the arguments that it does not pass on."""


class Engine(Model):
    """How an engine is started, and what its options mean."""

    version: Literal[1]
    cookbook: bool = False
    """`policy cookbook sync` can import the commands that its makers recommend."""
    entries: dict[str, EntryPoint] = {}
    """Each Python module, or program with its subcommand, that starts the server. The usual one goes first."""
    images: dict[str, str] = {}
    """Images that start the server themselves, each with the entry point that it runs."""
    images_until: dict[str, str] = {}
    """Entry points that those images started in the past, each under the last release in which they did."""
    model: tuple[str, ...] = ()
    """Options that name the model. Without one, it is the first word that belongs to no flag."""
    served_name: tuple[str, ...] = ()
    """Options that give the name under which clients ask for the model."""
    config_files: tuple[str, ...] = ()
    """Options that name a YAML file of further options."""
    config_apart: bool = False
    """That file is read only if its flag is written in full and the path is a word of its own."""
    nested: bool = False
    """That file holds nested settings, and is not turned into flags."""
    roles: dict[Literal["prefill", "decode"], dict[str, str]] = {}
    """For each kind of worker, the options that mark it, each with a word that its value holds."""
    topology: dict[str, Method] = {}
    """By the names that a profile's `claims` use, such as `tp`, `ep`, `dp-attn` and `speculates`."""
    srt_slurm: SrtSlurm = Field(default_factory=SrtSlurm)

    @property
    def usual_entry(self) -> str:
        return next(iter(self.entries), "")

    def model_post_init(self, context: object, /) -> None:
        if stray := [name for name in self.entries if len(name.split(" ")) > 2 or not all(name.split(" "))]:
            raise ValueError(f"the entry `{stray[0]}` should be a module or a program, with at most one subcommand")


def engines(tree: Tree | None = None) -> Mapping[str, Engine]:
    """The shipped engines by name, extended by those in the `.policy/engines/` that governs the tree."""
    return _engines(tree and (tree.governed_by or tree))


@cache
def _engines(tree: Tree | None) -> Mapping[str, Engine]:
    if tree is None:
        folders = sorted(file.parent.name for file in POLICY.glob(f"engines/*/{FILE}"))
        return {name: table(Engine, f"engines/{name}/{FILE}") for name in folders}
    paths = (path for path in tree.kinds if path.startswith(FOLDER))
    names = [found[1] for path in paths if (found := re.fullmatch(rf"{FOLDER}engines/([^/]+)/{FILE}", path))]
    own = {name: _own(f"engines/{name}/{FILE}", tree) for name in sorted(names)}
    return {**engines(), **own} if own else engines()


def _own(path: str, tree: Tree) -> Engine:
    engine = table(Engine, path, tree)
    for name in (*engine.images.values(), *(entry.as_ for entry in engine.entries.values())):
        if name is not None and name not in engine.entries:
            (source,) = own_files(path, tree)
            fail(source, max(source.text.find(name), 0), f"`{name}` is not listed under `entries`")
    return engine


def engine_named(name: str, tree: Tree | None = None) -> Engine:
    """Nothing is known of an engine that has no folder."""
    return engines(tree).get(name) or Engine(version=1)
