"""What a container runs, whichever format describes it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping, Sequence

from checker.core.facts import EMPTY, Allotment, Container, FileFacts, Launch, Word
from checker.core.source import Source, Span
from checker.core.structs import Struct
from checker.engines.launchers import launchers
from checker.readers.embedded import Env, command_facts, script_facts, split
from checker.readers.mounts import mounted_file, with_mounted
from checker.repo.tree import Tree
from checker.shell.evaluate.mounts import Mount
from checker.shell.evaluate.wrappers import SHELLS, unwrap

_ON_PATH = ("/usr/local/bin", "/usr/bin", "/bin")
_SYNTAX = re.compile(r"[$`;&|<>(\n]")  # a line without any is only words


class Start(Struct):
    words: Sequence[Word]
    span: Span
    env: Env
    image: Word | None
    own_entry_point: bool  # the words replace the image's entry point, and are not its arguments
    container: Container | None = None
    mounts: Sequence[Mount] = ()
    inline: Mapping[str, Word] = EMPTY  # files that the manifest itself holds, by their names
    folder: str = "/"
    gpus: Allotment | None = None
    hardware: str | None = None


def start_facts(start: Start, tree: Tree) -> FileFacts:
    facts = command_facts(start.words, start.span, tree, start.env, start.image, start.own_entry_point, start.container)
    if not any(launch.implied for launch in facts.launches) and (followed := _through_script(start, tree)):
        facts = facts._replace(launches=tuple(followed))
    launches = tuple(
        launch._replace(
            gpus=launch.gpus or start.gpus, hardware=start.hardware, container=launch.container or start.container
        )
        for launch in facts.launches
    )
    return with_mounted(facts._replace(launches=launches), tree, start.mounts, start.inline)


def script_call(words: Sequence[Word]) -> Sequence[Word]:
    """The words from the program on, past any wrappers and any shell that is given it as a file."""
    words = unwrap(words).words
    if words and posixpath.basename(words[0].text) in SHELLS:
        rest = [index for index, word in enumerate(words) if index and not word.text.startswith("-")]
        if rest and not any("c" in word.text for word in words[1 : rest[0]]):
            return words[rest[0] :]
        if len(rest) == 1 and words[-1].known and len(parts := split(words[-1])) and not _SYNTAX.search(words[-1].text):
            return script_call(parts)
    return words


def script_file(name: str, folder: str, mounts: Sequence[Mount], beside: str, tree: Tree) -> Source | None:
    """The file of the repository that a container runs under a name."""
    folders = (folder,) if "/" in name else (folder, *_ON_PATH)
    paths = (posixpath.normpath(posixpath.join(start, name)) for start in folders)
    found = next(filter(None, (mounted_file(path, mounts, beside, tree) for path in paths)), None)
    return tree.find(found) if found else None


def _through_script(start: Start, tree: Tree) -> list[Launch]:
    """The launches of a script that is mounted or copied in, with the container's arguments and variables."""
    call, path = script_call(start.words), start.span.path
    if not (call and call[0].known):
        return []
    name = posixpath.basename(call[0].text)
    source = script_file(call[0].text, start.folder, start.mounts, posixpath.dirname(path), tree)
    script = Word(source.text, source.span(0, len(source.text))) if source else start.inline.get(name)
    if script is None or not (script.text.startswith("#!") or name.endswith(".sh")):
        return []
    if not any(sign in script.text for sign in (*launchers(tree).needles, "$@", "${@", "$*")):
        return []
    env = unwrap(start.words).environment(start.env)
    launches = script_facts(script, tree, env, start.image, call[1:]).launches
    return [launch._replace(path=path, span=start.span) for launch in launches]
