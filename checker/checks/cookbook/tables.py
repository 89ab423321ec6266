"""The YAML tables that steer the comparison: the built-in ones, then a user's own from `.policy/cookbook/`."""

from __future__ import annotations

from typing import Literal

from checker.checks.cookbook.lock import Addition, Reference
from checker.config.loading import Model
from checker.config.tables import extended, table
from checker.engines.hardware import Gpu, Gpus, Hardware, hardware
from checker.repo.tree import Tree

Value = str | bool | int | float


class Equivalence(Model):
    """Another way to write a setting."""

    name: str
    """A flag or a variable."""
    means: str = ""
    """The flag that it stands for. By default, itself."""
    values: dict[str, Value] = {}
    """Values, and what each stands for."""
    engine: str = ""


class Default(Model):
    """What an engine chooses when a command does not say."""

    sets: dict[str, Value | tuple[Value, ...]]
    """Flags, each with a value, a list of values that come to the same, or the flag whose value it takes."""
    engine: str = ""
    models: tuple[str, ...] = ()
    """Patterns for the checkpoint's name, without its organisation."""
    hardware: tuple[str, ...] = ()
    given: dict[str, tuple[Value, ...]] = {}
    """Flags that the command must set, and to what. An empty list stands for any value."""
    unless: tuple[str, ...] = ()
    """Flags that the command must not set."""


class Tables(Model):
    version: Literal[1] = 1
    major: tuple[str, ...] = ()
    """Patterns for the flags and variables that must agree. The last that fits wins, and `!` before one excludes."""
    sizes: tuple[str, ...] = ()
    """Flags that give a parallel size. A size of 1 equals absence."""
    shapes: dict[str, tuple[str, ...]] = {}
    """Kinds of parallelism, and the flags that switch each on."""
    checkpoints: tuple[str, ...] = ()
    """Flags that name a second checkpoint. They are compared by the last part of the path."""
    precisions: dict[str, str] = {}
    """Endings of a checkpoint's name that leave it the same weights, and the precision that each stands for."""
    models: dict[str, str] = {}
    """Other names for a checkpoint."""
    gpus: dict[str, Gpu] = {}
    vendor_words: dict[str, tuple[str, ...]] = {}
    """This and `gpus` are added to those of `hardware.yaml`, for the cookbooks alone."""
    equivalences: tuple[Equivalence, ...] = ()
    defaults: tuple[Default, ...] = ()
    references: tuple[Reference, ...] = ()
    additions: tuple[Addition, ...] = ()


def load_tables(tree: Tree | None = None) -> Tables:
    return table(Tables, "cookbook/", tree)


def load_gpus(tree: Tree | None = None) -> Gpus:
    own = load_tables(tree)
    return Gpus(extended(hardware(tree), Hardware(version=1, gpus=own.gpus, vendor_words=own.vendor_words)))
