"""The files that may bring in another, told from their text. One too many only costs time."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Container, Iterable
from fnmatch import fnmatchcase
from functools import cache

from checker.core.file_names import FileNames
from checker.core.source import Source
from checker.core.yaml import YAML
from checker.engines.launchers import launchers
from checker.project.snapshot import Snapshot
from checker.readers.endings import is_document
from checker.readers.instructions import is_dockerfile
from checker.readers.python import may_matter
from checker.readers.registry import forms_named, is_readable, is_script
from checker.repo.tree import LINK, SUBMODULE, Tree

_COMPILED = (".c", ".cc", ".cpp", ".cu", ".cuh", ".h", ".hip", ".hpp", ".go", ".rs")
_NEVER_READ = (".md", ".rst", ".png", ".jpg", ".gif", ".svg", ".pdf", *_COMPILED)
_READ_FOR_SCRIPTS = (".patch", ".diff", ".txt", ".in")  # patches and requirements
_SOURCED = (r"source(?<![\w-]source)[ \t]+([^\n;&|]*)", r"\.(?<![^\s;&|(]\.)[ \t]+([\"'$./\w][^\n;&|]*)")
_ONLY_LISTS = re.compile(r"^\s*(?:COPY|ADD)\s|\bpytest\s[^;&|]*$")  # before a Python file that is not run
_KEY_OF_A_TOOL = re.compile(r"(?m)^(?:services|apiVersion|resources|jobs):")
_MANY_NAMES = 50  # for which searching a Python file costs more than telling whether it is read at all
_VARIABLE = r"\$(?:\{[^{}\s]*\}|\w+)"


def with_links(tree: Tree, paths: Iterable[str]) -> set[str]:
    """The paths, the other paths that links give them, and all that lies behind one that is a link."""
    found = set(paths)
    for link, target in _links(tree).items():
        behind = tree.paths if link in found else list(found)
        found.update(link + path[len(target) :] for path in behind if f"{path}/".startswith(f"{target}/"))
    return found


@cache
def _links(tree: Tree) -> dict[str, str]:
    return {link: target for link, kind in tree.kinds.items() if kind == LINK and (target := tree.follow(link))}


def with_users(side: Snapshot, touched: Iterable[str], shared: bool = True, new: Container[str] = ()) -> set[str]:
    """The paths, and each file that leads to one of them, as a script does to what it sources.

    Without `shared` the search ends at a library or a runner, which would lead on to most configs. It always ends
    at a Dockerfile, which only its companions read. A script may test whether any of the `new` files exists.
    """
    paths = with_links(side.tree, touched)
    fresh = {path for path in paths if not (side.role(path) or path.endswith(_NEVER_READ))}
    fresh = {path for path in fresh if side.tree.kinds.get(path) != SUBMODULE and not is_dockerfile(path)}
    if not fresh:
        return paths
    possible = [path for path in possible_users(side.whole) if shared or not side.is_shared(path)]
    # No reader follows a name through Python, or into it, so Python files are searched once, at the end.
    users = [path for path in possible if not path.endswith(".py")]
    sought: set[str] = set()
    while fresh:
        sought |= fresh
        names = FileNames(written := set(map(posixpath.basename, fresh)))
        # What a config runs is not looked for behind variables, since every runner could name it so.
        helpers = {posixpath.basename(path) for path in fresh if not (side.layout and side.layout.runs(path))}
        users = [user for user in users if user not in paths]
        others = side.tree.to_search(users if helpers else side.tree.may_hold(users, written))
        named = {user.path: _named(side.tree, user, names, helpers) for user in others}
        for_scripts = {posixpath.basename(path) for path in fresh if path in new or not _is_for_a_tool(side, path)}
        named = {
            path: [name for name in found if name in for_scripts or not is_script(side.tree, path)]
            for path, found in named.items()
        }
        fresh = {path for path, found in named.items() if any(not name.endswith(".py") for name in found)}
        fresh = with_links(side.tree, fresh) - paths
        paths.update(fresh, (path for path, found in named.items() if found))
        fresh = {path for path in fresh if not is_dockerfile(path)}
    names = FileNames(sought := set(map(posixpath.basename, sought)))
    python = side.tree.may_hold((path for path in possible if path.endswith(".py") and path not in paths), sought)
    programs = side.tree.to_search(python)
    if len(sought) <= _MANY_NAMES:
        programs = [program for program in programs if names.held_by(program.text)]
    programs = [program for program in programs if may_matter(program, side.tree)]
    return paths | {program.path for program in programs if _named(side.tree, program, names, set())}


def _is_for_a_tool(side: Snapshot, path: str) -> bool:
    """Whether a file is for Compose, Kubernetes or a CI service. No reader follows a script into one."""
    source = side.tree.glance(path) if path.endswith(YAML) else None
    return bool(source and _KEY_OF_A_TOOL.search(source.text)) and not (side.layout and side.layout.runs(path))


@cache
def possible_users(side: Snapshot) -> list[str]:
    """The files that may refer to others. An excluded script counts, since it still passes on what it sources."""
    paths = (path for path in side.tree.paths if not is_document(path) and not side.role(path))
    readable = (path for path in paths if is_readable(side.tree, path))
    return [path for path in readable if is_script(side.tree, path) or not side.is_excluded(path)]


def _named(tree: Tree, source: Source, names: FileNames, helpers: set[str]) -> list[str]:
    text, in_script = source.text, is_script(tree, source.path)
    # A script names many data files, and reads few of them.
    held = names.held_by(text)
    held = {name for name in held if forms_named(name) or name.endswith(_READ_FOR_SCRIPTS) or not in_script}
    found = [name for name in held if _is_written(text, name)]
    if helpers and (in_script or "$" in text):
        found += [name for pattern in read_names(tree, source) for name in helpers if fnmatchcase(name, pattern)]
    return found


def _is_written(text: str, name: str) -> bool:
    """Whether a text holds a name outside comment lines, and not as the end of a longer name."""
    for found in re.finditer(re.escape(name), text):
        before = text[max(text.rfind("\n", 0, found.start()) + 1, found.start() - 400) : found.start()]
        if name.endswith(".py") and _ONLY_LISTS.search(before):
            continue
        is_default = before.endswith("-") and re.search(r"\$\{\w+:?-$", before)
        if not before.lstrip().startswith("#") and (is_default or not re.match(r"[\w.-]", before[-1:])):
            return True
    return False


@cache
def read_names(tree: Tree, source: Source) -> set[str]:
    """Patterns for the parts of the paths that a file sources, or gives to an engine or Docker. A variable is `*`."""
    flags = {flag for flag in (*launchers(tree).config_flags, "--env-file") if flag in source.text}
    given = [rf"{re.escape(flag)}(?:=|[\s\\]+)(\S*(?: \"?\$0\S*)?)" for flag in flags]
    text = " ".join(path for pattern in (*_SOURCED, *given) for path in re.findall(pattern, source.text))
    for name in set(re.findall(r"\$\{?(\w+)", text)):
        text = " ".join([text, *re.findall(rf"{name}(?<!\w{name})=(.*)", source.text)])
    defaults = re.findall(r"\$\{\w+:?[-=]([^{}\s]*)", text)
    parts = re.findall(r"[\w.*-]+", re.sub(_VARIABLE, "*", " ".join([text, *defaults])).replace('"', ""))
    return {part for part in parts if re.search(r"\w", part)}
