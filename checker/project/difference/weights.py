"""The table that says which differences bear on a measurement."""

import re
from collections.abc import Callable
from fnmatch import translate
from functools import cache, lru_cache
from typing import Literal

from pydantic import Field

from checker.config import loading
from checker.config.policy import Policy
from checker.config.tables import table

FILE = "difference.yaml"
Patterns = tuple[str, ...]


class Fields(loading.Model):
    """Fields of a point. Nested ones are joined with dots, and `NAME=value` in a list is the field `NAME`."""

    workload: Patterns = ()
    """A point in which one of these differs is another point."""
    ignored: Patterns = ()
    decisive: Patterns = ()
    """A change to one needs an entry, whatever the launch shows."""
    deployed: Patterns = ()
    """The same, where a recipe leaves the number of workers to the config."""
    pointers: Patterns = ()
    """They name a recipe. They count only when the recipe cannot be read."""
    labels: Patterns = ()
    """They describe a run. Adding or dropping one is nothing, and changing one is at most a warning."""
    runner: Patterns = ()
    """They choose a machine, which is a notice."""


class Arguments(loading.Model):
    incidental: Patterns = ()
    """Flags of a server or client whose change is at most a warning."""
    supplied: Patterns = ()
    """Flags that a recipe's launcher adds, so that a script which becomes a recipe loses them."""


class Variables(loading.Model):
    ignored: Patterns = ()
    incidental: Patterns = ()
    """Their change is at most a warning."""
    runtime: Patterns = ()
    """Engines and their libraries read these, so they are never taken for a script's own."""


class Programs(loading.Model):
    """Programs, by how they bear on a result. A command that is in none of these lists is at most a warning."""

    clients: Patterns = ()
    """Programs, scripts and modules that send the load."""
    services: Patterns = ()
    """Routers and stores that serve beside the engine."""
    setup: Patterns = ()
    """Programs that change what the server runs on."""
    setup_text: Patterns = ()
    """Whole commands, with their input, that do so."""
    ignored: Patterns = ()
    """Programs that only look, wait or print. What they write to a file that the job reads still counts."""
    ignored_text: Patterns = ()
    filters: Patterns = ()
    """Ignored programs that count after all when an argument of the server cannot be worked out."""
    quiet: Patterns = ()
    """Words of a set-up command that leave its result as it is."""


class Files(loading.Model):
    attached: Patterns = ()
    """Files of the repository that are part of each job that names them."""
    system: Patterns = ()
    """Writing to one of these counts, though no later command names it."""
    output: Patterns = ()
    """Writing to one of these never counts."""


class Recipe(loading.Model):
    """Keys of a recipe, joined with dots."""

    ignored: Patterns = ()
    launched: Patterns = ()
    """They become the servers' arguments and variables, and are compared as those."""
    not_launched: Patterns = ()
    """Exceptions to `launched`."""
    supplied: Patterns = ()
    """The config can give them instead, so adding or dropping one is nothing."""
    images: Patterns = ()
    shell: Patterns = ()
    """They hold bash."""
    scripts: Patterns = ()
    """They name a set-up script."""
    concurrencies: Patterns = ()
    """Lists of points, from which one may be dropped."""
    incidental: Patterns = ()
    """Their change is at most a warning."""


class Weights(loading.Model):
    """A repository's .policy/difference.yaml, whose lists are added to the built-in ones."""

    version: Literal[1] = 1
    fields: Fields = Field(default_factory=Fields)
    arguments: Arguments = Field(default_factory=Arguments)
    variables: Variables = Field(default_factory=Variables)
    programs: Programs = Field(default_factory=Programs)
    files: Files = Field(default_factory=Files)
    recipe: Recipe = Field(default_factory=Recipe)


def weights(policy: Policy) -> Weights:
    return table(Weights, FILE, policy.tree)


def among(name: str, patterns: Patterns) -> bool:
    return _matcher(patterns)(name)


@cache
def _matcher(patterns: Patterns) -> Callable[[str], bool]:
    exact = {pattern for pattern in patterns if "*" not in pattern}
    wild = [translate(re.sub(r"[\[?]", r"[\g<0>]", pattern)) for pattern in patterns if "*" in pattern]
    match = re.compile("|".join(wild) or "(?!)").match
    return lru_cache(maxsize=4096)(lambda name: name in exact or match(name) is not None)
