"""Named patterns, and what is known about common programs."""

from typing import Any, Literal

from checker.config.loading import Model
from checker.config.tables import table
from checker.repo.tree import Tree


class Writes(Model):
    """Which files a program changes."""

    options: tuple[str, ...] = ()
    """Options whose value is what it writes. They take precedence over `operands`."""
    operands: Literal["all", "first", "last"] | None = None
    """The operands that it writes."""
    here: bool = False
    """Failing those, it writes below the working directory."""
    script: tuple[str, ...] = ()
    """Its first operand is a script, and not a file, unless one of these options is given."""
    diff: bool = False
    """It applies a diff, which names the files."""
    only_with: tuple[str, ...] = ()
    """It writes only when given one of these flags."""
    unless: tuple[str, ...] = ()
    """It writes nothing when given one of these flags."""


class Program(Model):
    valued: tuple[str, ...] = ()
    """Options that take the next word as their value."""
    runs_operand: bool = False
    """Words after its first operand belong to the script that it runs."""
    writes: Writes | None = None


class Vocabulary(Model):
    """An entry of `.policy/vocabulary.yaml` replaces the built-in entry of the same name."""

    version: Literal[1]
    patterns: dict[str, Any] = {}
    """What `is: NAME` stands for."""
    source_folders: dict[str, str] = {}
    """Folders of an image that hold a package's sources, and the package's name."""
    ci_files: tuple[str, ...] = ()
    """Files that define CI jobs, as in .gitignore. They add to the built-in ones."""
    programs: dict[str, Program] = {}
    """By name, or by name and subcommand."""
    python_variables: tuple[str, ...] = ()
    """A Python file is read if it sets a variable that starts with one of these. They add to the built-in ones."""
    python_programs: tuple[str, ...] = ()
    """It is also read if it runs one of these programs, or an engine."""


def load_vocabulary(tree: Tree) -> Vocabulary:
    return table(Vocabulary, "vocabulary.yaml", tree)
