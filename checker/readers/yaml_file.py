"""The facts of a YAML file that is not a recipe: its workflow steps, its containers and its other commands."""

from __future__ import annotations

import re

from checker.core.facts import FileFacts, ReadFault
from checker.core.source import Source
from checker.core.yaml import read_yaml
from checker.readers.containers import read_containers
from checker.readers.embedded import combined
from checker.readers.starts import find_starts
from checker.readers.templates import as_guessed, as_yaml, is_template
from checker.readers.workflows import read_workflow
from checker.readers.yaml_strings import read_strings
from checker.repo.tree import Tree

# A file that opens with a command line or with fenced output holds someone's notes, which nothing loads.
_NOTES = r"\s*(?:```(?!ya?ml)|[a-z][\w./-]* [^:\s][^\n]*? --?[A-Za-z])"


def read_yaml_file(source: Source, tree: Tree, _standalone: bool) -> FileFacts:
    if not is_template(source):
        return _read(source, tree)
    launches = _read(as_yaml(source), tree).launches if find_starts(source, tree) else ()
    return FileFacts(source.path, launches=tuple(map(as_guessed, launches)))


def _read(source: Source, tree: Tree) -> FileFacts:
    parsed = read_yaml(source)
    faults = parsed.faults
    if parsed.broken and (re.match(_NOTES, source.text) or _stops_at_placeholder(source, faults)):
        faults = tuple(fault._replace(certain=fault.code == "limit") for fault in faults)
    parts = [FileFacts(source.path, documents=parsed.documents, faults=faults)]
    if parsed.root and (parsed.root.get("jobs") or parsed.root.get("runs")):
        parts += read_workflow(source, parsed.root, tree)
    parts += read_containers(source, parsed.documents, tree)
    found = [launch for part in parts for launch in part.launches]
    parts.append(read_strings(source, parsed.documents, tree, found))
    return combined(source.path, parts)._replace(broken=parsed.broken)


def _stops_at_placeholder(source: Source, faults: tuple[ReadFault, ...]) -> bool:
    """YAML takes the start of `{username}/image` for a mapping, and stops right after it.

    In `<TODO: the address>` it stops at the colon.
    """
    ends = {hole.end() for hole in re.finditer(r"\{[\w-]+\}|: +<[^<>:\n]*(?=: [^<>\n]*>)", source.text)}
    return any(fault.span.start in ends for fault in faults)
