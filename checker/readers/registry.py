"""The forms of file that are read. A new form is a module with a reader, and a line in `FORMS`."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from checker.core.facts import FileFacts
from checker.core.source import Source
from checker.engines.launchers import launchers
from checker.readers import makefile
from checker.readers.dockerfile import read_dockerfile
from checker.readers.documents import read_markdown, read_notebook, read_rst
from checker.readers.dotenv import read_dotenv_file
from checker.readers.endings import may_be_script
from checker.readers.instructions import DOCKERFILE
from checker.readers.mounts import unread_configs, with_mounted
from checker.readers.python import read_python
from checker.readers.recipes.facts import holds_recipe, recipe_facts
from checker.readers.script_file import ENDINGS, read_script_file
from checker.readers.starts import find_starts
from checker.readers.systemd import read_unit
from checker.readers.yaml_file import read_yaml_file
from checker.repo.tree import Tree


class Form(NamedTuple):
    """A form of file. `read` is also told whether launches are wanted, so that it can save the work."""

    read: Callable[[Source, Tree, bool], FileFacts]
    name: str  # a pattern for the file's whole name
    interpreter: str = ""  # a pattern for the program that a first line `#!` may name instead
    holds: Callable[[Source], bool] | None = None  # what tells it from a later form of the same name
    shows_commands: bool = False  # it is a document, which is read only if it may show a launch


_YAML = r".*\.ya?ml"

SCRIPT = Form(read_script_file, rf".*\.(?:{'|'.join(ENDINGS)})", interpreter=r"(?:ba|da|a)?sh")
FORMS = (
    SCRIPT,
    Form(recipe_facts, _YAML, holds=holds_recipe),
    Form(read_yaml_file, _YAML),
    Form(read_python, r".*\.py", interpreter=r"python[\d.]*"),
    Form(read_dotenv_file, r".*\.env"),
    Form(read_markdown, r".*\.(?:mdx?|markdown)", shows_commands=True),
    Form(read_rst, r".*\.rst", shows_commands=True),
    Form(read_notebook, r".*\.ipynb", shows_commands=True),
    Form(read_dockerfile, DOCKERFILE),
    Form(makefile.read_makefile, makefile.NAME),
    Form(read_unit, r".*\.service"),
)
_NAMES = [(form, re.compile(form.name, re.DOTALL).fullmatch) for form in FORMS]


@cache
def forms_named(path: str) -> tuple[Form, ...]:
    """The forms that a file may have, going by its name alone."""
    name = path.rpartition("/")[2]
    return tuple([form for form, fits in _NAMES if fits(name)])


def _forms(tree: Tree, path: str) -> tuple[Form, ...]:
    named = forms_named(path)
    if named and named[0].shows_commands:
        return named if any(_may_show_launch(document, tree) for document in tree.to_search([path])) else ()
    if named or not may_be_script(path):
        return named
    source = next(iter(tree.to_search([path])), None)
    line = source and re.match(r"#![ \t]*(?:\S*/env[ \t]+(?:-\S+[ \t]+|\w+=\S*[ \t]+)*)?(?:\S*/)?(\S+)", source.text)
    return tuple(form for form in FORMS if line and re.fullmatch(form.interpreter, line[1]))


def _may_show_launch(document: Source, tree: Tree) -> bool:
    return any(needle in document.text for needle in launchers(tree).needles) or bool(find_starts(document, tree))


def is_readable(tree: Tree, path: str) -> bool:
    """Whether a reader knows the file, by its name or else by its first line."""
    return bool(_forms(tree, path))


def is_script(tree: Tree, path: str) -> bool:
    return SCRIPT in _forms(tree, path)


def read_file(source: Source, tree: Tree, standalone: bool) -> FileFacts:
    """`standalone` says that no config runs the file; only then are its launches worked out."""
    form = next((form for form in _forms(tree, source.path) if not form.holds or form.holds(source)), None)
    if form is None:
        return FileFacts(source.path)
    facts = form.read(source, tree, standalone)
    if not (standalone and facts.launches):
        return facts._replace(launches=())
    facts = with_mounted(facts, tree)
    return facts._replace(skipped=(*facts.skipped, *unread_configs(facts, tree)))
