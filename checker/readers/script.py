"""The facts of a shell script, whether it is a file or lies inside one."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import nullcontext
from itertools import chain

from checker.core.budget import tenth_of_budget
from checker.core.errors import LimitError
from checker.core.facts import Command, FileFacts, Launch, Setting, Skipped, Word
from checker.core.source import Source, Span, Text
from checker.engines.arguments import split
from checker.engines.launchers import launchers
from checker.readers.image_comment import image_comment
from checker.readers.prefixes import guessed_commands
from checker.readers.server import launch_of
from checker.repo.tree import Tree
from checker.shell.evaluate.evaluator import evaluate
from checker.shell.evaluate.machine import CUT_SHORT, Context, Trace
from checker.shell.syntax.parser import parse, parse_once
from checker.shell.syntax.slips import STRAY_TEXT
from checker.shell.values import plain


def launches_in(trace: Trace, text: Text, tree: Tree, image: Word | None = None) -> Iterator[Launch]:
    seen, known = set(), launchers(tree)
    partial = any(skipped.reason == CUT_SHORT for skipped in trace.skipped)
    for index, command in enumerate(trace.commands):
        for reading in chain([command], guessed_commands(command, known, trace.functions)):
            if (reading.image or known.may_start(reading)) and (
                launch := launch_of(reading, text.path, tree, trace.written.get(index, {}), image)
            ):
                break
        else:
            continue
        env = frozenset([(name, setting.value.text) for name, setting in launch.env.items()])
        runs_in = launch.image.text if launch.image and launch.image.known else None
        if (key := (launch.span, launch.argv, runs_in, env)) not in seen:
            seen.add(key)
            if not (launch.image and launch.image.known) and (comment := image_comment(text, launch.span)):
                launch = launch._replace(image=comment)
            yield launch._replace(partial=True) if partial else launch


def _with_dormant_flags(launch: Launch, surveyed: list[Launch], given: set[Span]) -> Launch:
    """Adds the flags that a variable or an argument can switch on. They go first, so the others keep their meaning."""
    items = {
        item.word.span: (item.word, *[value for value in item.values if value.maybe])
        for other in surveyed
        for item in split(other.argv)[1]
        if item.word.maybe and item.word.span not in given and "<?" not in item.word.text.partition("=")[0]
    }
    if not items:
        return launch
    dormant = [plain(word)._replace(dormant=True, branch=()) for words in items.values() for word in words]
    start = len(split(launch.argv)[0])
    return launch._replace(argv=(*launch.argv[:start], *dormant, *launch.argv[start:]))


def read_script(
    text: Text,
    tree: Tree,
    standalone: bool,
    env: Mapping[str, Setting] | None = None,
    image: Word | None = None,
    arguments: tuple[Word, ...] = (),
) -> FileFacts:
    """`env`, `image` and `arguments` are what the file around an embedded script gives it. Raises LimitError."""
    # The tree of a script that a config runs is needed again for its points.
    is_run = isinstance(text, Source) and not standalone
    script, known = parse(text) if is_run else parse_once(text), launchers(tree)
    survey = evaluate(text, Context(tree, survey=True, arguments=arguments), env, script=script)
    commands = _distinct([command for command in survey.commands if _is_own(command, text.path)])
    settings = {
        (setting.span, setting.value.text): setting for setting in survey.settings if setting.span.path == text.path
    }
    launches: list[Launch] = []
    found = list(launches_in(survey, text, tree, image)) if standalone and not script.broken else []
    sourced = filter(None, map(tree.find, survey.files if standalone and not script.broken else ()))
    own = text.searchable if isinstance(text, Source) else text.text
    texts = (own, *(source.searchable for source in sourced)) if standalone and not script.broken else ()
    if found or any(needle in code for code in texts for needle in known.needles):
        context = Context(
            tree, needles=known.needles, is_launch=known.is_launch, servers=len(found) or 1, arguments=arguments
        )
        try:
            with nullcontext() if found else tenth_of_budget():
                trace = evaluate(text, context, env, script=script)
        except LimitError as error:
            if found:
                raise
            # Every command of its own has been seen, and none starts an engine.
            trace = Trace()
            survey.skipped.append(Skipped(text.path, f"its libraries were not followed to the end: {error}"))
        survey.skipped += (skipped for skipped in trace.skipped if skipped.reason == CUT_SHORT)
        launches = list(launches_in(trace, text, tree, image))
        given = {word.span for launch in launches for word in launch.argv}
        surveyed = defaultdict(list)
        for launch in found:
            surveyed[launch.span].append(launch)
        launches = [_with_dormant_flags(launch, surveyed[launch.span], given) for launch in launches]
        reached = {launch.span for launch in launches}
        # The others are on branches that some argument or variable selects, or on none.
        launches += (launch._replace(maybe=True) for launch in found if launch.span not in reached)
    # A file that bash cannot parse may be no script at all, and then every line of it is stray text.
    met = (fault for fault in survey.faults if not (script.broken and fault.code == STRAY_TEXT))
    return FileFacts(
        text.path,
        commands=commands,
        settings=tuple(settings.values()),
        launches=tuple(launches),
        images=tuple(dict.fromkeys(command.image for command in reversed(commands) if command.image)),
        expanded=script.expanded,
        faults=(*script.faults, *dict.fromkeys(met)),
        skipped=tuple(dict.fromkeys(survey.skipped)),
        broken=script.broken,
    )


def _distinct(commands: list[Command]) -> tuple[Command, ...]:
    """Words are slow to compare, and only those of a place that was reached again need be."""
    reached = Counter([command.span for command in commands])
    found = {
        (command.span, command.words if reached[command.span] > 1 else ()): command for command in reversed(commands)
    }
    return tuple(reversed(found.values()))


def _is_own(command: Command, path: str) -> bool:
    """A library's command counts as the script's when the script gives it arguments."""
    return command.span.path == path or any(word.span.path == path for word in command.words[1:])
