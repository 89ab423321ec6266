"""The files that a container's tools read together, although one does not name the other."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterator

from checker.core.errors import LimitError
from checker.core.yaml import YAML
from checker.readers.built_images import copied_releases, dockerfiles
from checker.readers.containers.compose_files import FILE_NAME
from checker.readers.containers.kubernetes import SHARED_KINDS, manifests_by_folder
from checker.readers.containers.kustomize import tops_by_file
from checker.readers.instructions import is_dockerfile
from checker.readers.python import may_matter
from checker.readers.registry import is_script
from checker.readers.requirements import FILES
from checker.repo.tree import Tree


def companions(base: Tree, head: Tree, paths: Collection[str]) -> set[str]:
    """The files whose launches may change with some of the paths."""
    found = set(_of_builds(base, head, paths))
    for tree in (base, head):
        found.update(other for path in paths for other in _beside(tree, path))
        if any(path.endswith((*YAML, "env", "Kustomization")) for path in paths):
            tops = {top for path in paths for top in tops_by_file(tree).get(path, ())}
            found.update(path for path, own in tops_by_file(tree).items() if not tops.isdisjoint(own))
    return found


def _beside(tree: Tree, path: str) -> Iterator[str]:
    """The files in a path's folder that may read it.

    Compose files read their `.env` and each other, and pods read a ConfigMap or a Service.
    """
    folder, name = posixpath.split(path)
    source = tree.glance(path) if path.endswith(YAML) else None
    if name == ".env" or FILE_NAME.fullmatch(name):
        sign = "services"
    elif source and SHARED_KINDS.search(source.text):
        sign = "ontainers"
    else:
        return
    yield from (other.path for other in tree.find_all(manifests_by_folder(tree).get(folder, ())) if sign in other.text)


def _of_builds(base: Tree, head: Tree, paths: Collection[str]) -> Iterator[str]:
    """What runs in an image whose Dockerfile or requirements changed: the files it copies in, and Compose services."""
    changed = {path for path in paths if is_dockerfile(path)}
    if any(posixpath.basename(path) in FILES for path in paths):
        changed.update(dockerfile.path for tree in (base, head) for dockerfile in dockerfiles(tree))
    if not changed:
        return
    copied = tuple(f"{folder}/" for path in changed for folder in _copied_differently(base, head, path))
    inside = (path for path in head.paths if f"{path}/".startswith(copied))
    programs = head.to_search(path for path in inside if path.endswith(".py") or is_script(head, path))
    yield from (source.path for source in programs if not source.path.endswith(".py") or may_matter(source, head))
    manifests = head.to_search(path for own in manifests_by_folder(head).values() for path in own)
    yield from (source.path for source in manifests if "build:" in source.text and "services:" in source.text)


def _copied_differently(base: Tree, head: Tree, path: str) -> set[str]:
    """The files and folders to which a Dockerfile gives another release than before. Past a limit, any may be."""
    try:
        before, after = (
            copied_releases(dockerfile, tree) if (dockerfile := tree.find(path)) else set() for tree in (base, head)
        )
    except (LimitError, RecursionError):
        return {other.partition("/")[0] for other in head.paths}
    return {copied for copied, *_ in before ^ after}
