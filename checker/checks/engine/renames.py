"""Edits that rewrite a retired flag, value or variable, where that means the same to all who share the file."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache

from checker.checks.engine import flag_faults, splicing, variable_faults
from checker.checks.engine.mentions import (
    gives_value,
    is_inspected,
    names_file,
    occurrences,
    tells_apart,
    working_files,
)
from checker.checks.engine.successors import (
    converted,
    flag_successor,
    had_no_effect,
    value_successor,
    variable_successor,
)
from checker.checks.engine.users import Users, every_user_of, is_run_by_config, users_of
from checker.core.facts import Command, Launch, Setting, Word
from checker.core.nodes import Node
from checker.core.source import Edit, Source, Span
from checker.core.yaml import YAML, read_yaml
from checker.engines.arguments import match
from checker.engines.catalog import Catalog, Edition
from checker.engines.launchers import launchers
from checker.engines.release import release_of, window_of
from checker.project.snapshot import Snapshot
from checker.readers.instructions import is_dockerfile
from checker.readers.registry import is_readable

_PRINTERS = ("echo", "printf")


def _editions(catalog: Catalog, users: Users) -> Iterator[Edition]:
    for image in {image for _, image in users.images}:
        yield from window_of(catalog, image).editions or catalog.editions.values()


def _agreed(catalog: Catalog, users: Users, successor: Callable[[Edition], str | None]) -> str | None:
    answers = (successor(edition) for edition in _editions(catalog, users))
    first = next(answers, None)
    return first if first and users.complete and all(answer == first for answer in answers) else None


@cache
def _settings_in(side: Snapshot, path: str) -> dict[str, list[Setting]]:
    """Those that a file itself writes, by name."""
    facts, found = side.facts(path), dict[str, list[Setting]]()
    for setting in (*facts.settings, *(setting for launch in facts.launches for setting in launch.env.values())):
        if setting.span.path == path:
            found.setdefault(setting.name, []).append(setting)
    return found


@cache
def variable_edits(side: Snapshot, catalog: Catalog, path: str, name: str) -> tuple[Edit, ...]:
    """Rewrites every place in a file that sets a variable, or none, since one left behind would override the rest."""
    source = side.tree.find(path)
    if source is None or not is_readable(side.tree, path) or side.role(path):
        return ()
    new = _new_variable_name(side, catalog, path, name, users_of(side, catalog, path))
    settings = _settings_in(side, path).get(name, [])
    if new is None and not _converted(side, catalog, settings, users_of(side, catalog, path)):
        return ()
    set_here, places = {setting.span.start for setting in settings}, list(occurrences(source, name))
    if not all(set_here & {place.start, place.start - 1} and gives_value(source, place) for place in places):
        return ()
    users = every_user_of(side, catalog, path)
    if new != _new_variable_name(side, catalog, path, name, users):
        return ()
    edits = tuple(Edit(place, new) for place in places) if new else ()
    if new is None and (conversions := _converted(side, catalog, settings, users)):
        new = next(iter(conversions.values()))[0]
        edits = _conversion_edits(source, users, conversions)
    if new is None or any(occurrences(source, new)) or tells_apart(source, name, new):
        return ()
    others = (other for other in _concerned(side.whole, name, new) if other.path != source.path)
    return () if any(_stops_rename(side, other, path, users, name, new) for other in others) else edits


def _converted(
    side: Snapshot, catalog: Catalog, settings: list[Setting], users: Users
) -> dict[Setting, tuple[str, str]]:
    """The new name and value of each setting, if all have one and the variable counts today or did at the base."""
    found = {}
    editions = list(_editions(catalog, users))
    for setting in settings:
        answers = {converted(edition, setting.name, setting.value.text) for edition in editions}
        if len(answers) != 1 or (answer := answers.pop()) is None or not (setting.value.literal and users.complete):
            return {}
        counts = all(variable_faults.has_effect(edition, setting.name) for edition in editions)
        if not (counts or _worked_at_base(side, catalog, setting.span.path, setting.name)):
            return {}
        is_read = any(variable_faults.has_effect(edition, setting.name) for edition in editions)
        if answer[0].startswith("-") and is_read and _reaches_other_python(side, users, setting):
            return {}
        found[setting] = answer
    return found


def _reaches_other_python(side: Snapshot, users: Users, setting: Setting) -> bool:
    """Whether a program that may load the engine gets a variable too. A flag of the server would not reach it."""
    known = launchers(side.tree)
    return any(
        setting.name in command.env and known.may_start(command) and not known.is_launch(command)
        for commands in users.commands
        for command in commands
    )


def _conversion_edits(source: Source, users: Users, conversions: dict[Setting, tuple[str, str]]) -> tuple[Edit, ...]:
    edits: list[Edit | None] = []
    for setting, (new, value) in conversions.items():
        if new.startswith("-"):
            edits += [splicing.without_setting(source, setting), *_as_flag(source, users, setting, new, value)]
        else:
            place = _written_at(source, setting.value, setting.value.text)
            is_own = place and splicing.follows_name(source, setting, place)
            edits += [Edit(setting.span, new), Edit(place, value) if place and is_own else None]
    return tuple(sorted(set(filter(None, edits)))) if all(edits) else ()


def _as_flag(source: Source, users: Users, setting: Setting, flag: str, value: str) -> Iterator[Edit | None]:
    """Puts a flag before another that just the launches with the setting have. None where there is no such flag."""

    def has_it(launch: Launch) -> bool:
        return setting.name in launch.env and launch.env[setting.name].span == setting.span

    given = [launch for launch in users.launches if has_it(launch)]
    elsewhere = {word.span for launch in users.launches if not has_it(launch) for word in launch.argv}
    shared = set.intersection(*({word.span for word in launch.argv} for launch in given)) if given else set()
    words = [word for launch in given[:1] for word in launch.argv if word.span in shared - elsewhere]
    anchors = (word for word in words if word.certain and word.text.startswith("--") and word.span.path == source.path)
    anchor = next(anchors, None)
    is_sure = all(launch.env[setting.name].value.certain and not launch.maybe for launch in given)
    if anchor is None or not is_sure or not _reaches_only_launches(users, anchor):
        yield None
    elif (as_key := _is_key(users, anchor)) or splicing.may_change_count(source, anchor.span, given):
        yield splicing.with_option(source, anchor.span, flag, value, as_key)
    else:
        yield None


def _new_variable_name(side: Snapshot, catalog: Catalog, path: str, name: str, users: Users) -> str | None:
    new = _agreed(catalog, users, lambda edition: variable_successor(edition, name, False))
    if new is None and _worked_at_base(side, catalog, path, name):
        return _agreed(catalog, users, lambda edition: variable_successor(edition, name, True))
    return new


def _stops_rename(side: Snapshot, other: Source, path: str, users: Users, old: str, new: str) -> bool:
    """Whether another file would still read, pass on or set a variable that is renamed in `path`."""
    if _uses(other, old) or other.path in users.files or names_file(other, path, side.tree):
        return True
    if any(names_file(source, other.path, side.tree) for source in side.tree.find_all(users.files)):
        return True
    if is_dockerfile(path) and _keeps_its_variables(side, other.path):
        return not _starts_published_images(side, other.path)
    return not (_keeps_its_variables(side, path) and _keeps_its_variables(side, other.path))


@cache
def _concerned(side: Snapshot, old: str, new: str) -> list[Source]:
    """The files that have either of two names, or that tell them apart."""
    return [
        source
        for source in working_files(side)
        if any(occurrences(source, old)) or any(occurrences(source, new)) or tells_apart(source, old, new)
    ]


@cache
def _uses(source: Source, name: str) -> bool:
    """Whether a file does anything with a variable but give it a value."""
    return not all(gives_value(source, place) for place in occurrences(source, name))


def _starts_published_images(side: Snapshot, path: str) -> bool:
    """Whether each launch of a file is in an engine's own image, and so not in one that the repository builds."""
    images = [launch.image for launch in side.whole.launches_reaching(path)]
    return all(image and release_of(image.text).exact for image in images)


@cache
def _keeps_its_variables(side: Snapshot, path: str) -> bool:
    """Whether what a file sets goes to its own launches. An image, a `.env` file or a library serves any."""
    if not is_readable(side.tree, path) or is_dockerfile(path) or side.is_shared(path):
        return False
    return is_run_by_config(side, path) or bool(side.facts(path).launches)


def _worked_at_base(side: Snapshot, catalog: Catalog, path: str, name: str) -> bool:
    """Whether a variable had an effect before the change. If so, a rename keeps things as they were."""
    if side.change is None:
        return False
    users = users_of(side.change.base, catalog, side.change.old_path(path))
    return all(variable_faults.has_effect(edition, name) for edition in _editions(catalog, users))


def _is_written(side: Snapshot, paths: Iterable[str], name: str) -> bool:
    sources = filter(None, map(side.tree.find, paths))
    return any(any(occurrences(source, name)) for source in sources)


@cache
def flag_edits(side: Snapshot, catalog: Catalog, entry: str, word: Word, value: Word | None) -> tuple[Edit, ...]:
    """Renames a flag or its value. The search for every user of the file is made only when there is an edit."""
    path = word.span.path
    if not _flag_edits(side, catalog, entry, word, value, users_of(side, catalog, path)):
        return ()
    users = every_user_of(side, catalog, path)
    if _is_inspected_by(side, users, word.text.partition("=")[0]):
        return ()
    return _flag_edits(side, catalog, entry, word, value, users)


@cache
def _is_inspected_by(side: Snapshot, users: Users, flag: str) -> bool:
    sources = side.tree.find_all(users.files)
    return any(is_inspected(source, place) for source in sources for place in occurrences(source, flag))


def _flag_edits(
    side: Snapshot, catalog: Catalog, entry: str, word: Word, value: Word | None, users: Users
) -> tuple[Edit, ...]:
    source = side.tree.find(word.span.path)
    written, equals, inline = word.text.partition("=")
    if source is None or "." in written:
        return ()
    if value or equals:
        old = value.text if value else inline
        new = _agreed(catalog, users, lambda edition: value_successor(edition, entry, written, old))
        if new:
            place = _written_at(source, value, old) if value else _written_at(source, word, word.text)
            alone = place and _reaches_only_launches(users, value or word)
            return (Edit(place._replace(start=place.end - len(old)), new),) if place and alone else ()
    elif _agreed(catalog, users, lambda edition: written if had_no_effect(edition, entry, written) else None):
        return _deletion(side, users, source, word)
    new = None if value else _agreed(catalog, users, lambda edition: flag_successor(edition, entry, written))
    if new is None:
        return ()
    if any(_meets_successor(side, catalog, word.span.path, written, part.partition("=")[0]) for part in new.split()):
        return ()
    if not word.literal and _is_key(users, word):
        return _key_edits(side, users, source, written[2:], new[2:])
    place = _written_at(source, word, written)
    if place is None or (equals and "=" in new):
        return ()
    if " " in new and not (
        splicing.stands_alone(source, place) and splicing.may_change_count(source, place, users.launches)
    ):
        return ()
    return (Edit(place, new),) if _reaches_only_launches(users, word) else ()


def _deletion(side: Snapshot, users: Users, source: Source, word: Word) -> tuple[Edit, ...]:
    """Takes out a switch that has no effect."""
    if not word.literal and _is_key(users, word):
        entries = _entries(side, users, source, word.text[2:])
        edits = [splicing.without_entry(source, *entry) for entry in entries]
    else:
        place = _written_at(source, word, word.text)
        if not (place and splicing.may_change_count(source, place, users.launches)):
            return ()
        edits = [splicing.without_word(source, place) if _reaches_only_launches(users, word) else None]
    return tuple(sorted(filter(None, edits))) if all(edits) else ()


def _is_key(users: Users, word: Word) -> bool:
    return any(argument.key.inside == word.span for launch in users.launches for argument in launch.arguments)


def _written_at(source: Source, word: Word, text: str) -> Span | None:
    """Where a word's text stands in the file letter for letter."""
    start = word.span.start + (source.text[word.span.start : word.span.start + 1] in ("'", '"'))
    end = start + len(text)
    whole = word.span.path == source.path and source.text[start:end] == text
    return source.span(start, end) if whole and not re.match(r"[\w$-]", source.text[end : end + 1]) else None


def _reaches_only_launches(users: Users, word: Word) -> bool:
    """Whether no other program gets a word. A router may be given the same array, and still takes the old name."""
    entries = [launch.entry for launch in users.launches[:1]]
    lines = (
        " ".join(part.text for part in command.words)
        for command in _other_commands(users).get(word.span, ())
        if word in command.words
    )
    return all(any(entry in line for entry in entries) for line in lines)


@cache
def _other_commands(users: Users) -> dict[Span, list[Command]]:
    """The commands that neither launch nor only print, by where each of their words was written."""
    launches, found = {launch.span for launch in users.launches}, dict[Span, list[Command]]()
    # The points of a script share the words of most commands.
    commands = {(id(command.words), id(command.span)): command for commands in users.commands for command in commands}
    for command in commands.values():
        if command.span not in launches and command.program not in _PRINTERS:
            for word in command.words:
                found.setdefault(word.span, []).append(command)
    return found


@cache
def _meets_successor(side: Snapshot, catalog: Catalog, path: str, written: str, new: str) -> bool:
    """Whether a launch has both names. Which of them wins may depend on their spelling."""
    for (edition, entry), launches in _by_parser(side, catalog, path).items():
        rivals = {flag for flag in _flags(launches) - {written} if _option(edition, entry, flag) == new}
        if rivals and any(written in flags and flags & rivals for flags in (_flags([launch]) for launch in launches)):
            return True
    return False


@cache
def _by_parser(side: Snapshot, catalog: Catalog, path: str) -> dict[tuple[Edition, str], list[Launch]]:
    found = defaultdict(list)
    for launch in {id(launch.argv): launch for launch in every_user_of(side, catalog, path).launches}.values():
        for edition in window_of(catalog, launch.image.text if launch.image else None).editions[-1:]:
            found[edition, launch.entry].append(launch)
    return found


def _flags(launches: list[Launch]) -> set[str]:
    texts = {word.text for launch in launches for word in launch.argv}
    texts.update([argument.flag for launch in launches for argument in launch.arguments])
    return {text.partition("=")[0] for text in texts if text.startswith("--")}


@lru_cache(maxsize=1 << 12)
def _option(edition: Edition, entry: str, written: str) -> str | None:
    name = match(edition, entry, written).name
    flag = edition.flag(name) if name else flag_faults.last_form(edition, written)
    return (flag and flag.sets) or name


def _entries(side: Snapshot, users: Users, source: Source, name: str) -> list[tuple[Node, str]]:
    """Each mapping of a file that has an option's key, with the key's spelling, unless another file has it too."""
    spellings = {name, name.replace("-", "_")}
    if not source.path.endswith(YAML) or any(_is_written(side, users.files - {source.path}, key) for key in spellings):
        return []
    return [(mapping, key) for mapping in _mappings(source) for key in spellings if key in mapping.keys]


def _key_edits(side: Snapshot, users: Users, source: Source, old: str, new: str) -> tuple[Edit, ...]:
    """Renames every key of that name in the file, since a variant overrides its base by name."""
    options = dict(part.partition("=")[::2] for part in new.split(" --"))
    *others, (name, constant) = options.items()
    if any(_is_written(side, users.files, text) for key in options for text in (key, key.replace("-", "_"))):
        return ()
    edits = set()
    for mapping, written in _entries(side, users, source, old):
        key, value = mapping.keys[written], mapping.entries[written]
        indent = splicing.indent_of(source, key.span)
        if ((constant or others) and value.data is not True) or (others and indent is None):
            return ()
        lines = [*(f"{other}: {given or value.text}" for other, given in others), name]
        text = f"{source.newline}{indent}".join(lines)
        edits.add(Edit(key.inside, text if written == old else text.replace("-", "_")))
        if constant:
            edits.add(Edit(value.span, constant))
    return tuple(sorted(edits))


@cache
def _mappings(source: Source) -> list[Node]:
    return [node for document in read_yaml(source).documents for node in document.mappings()]
