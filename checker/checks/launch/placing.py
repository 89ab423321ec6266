"""Words that an engine does not take where they stand: the model, the file of options, and blank or joined words."""

from __future__ import annotations

import re
from collections.abc import Iterator

from checker.checks.engine.faults import STOPS, shown
from checker.checks.findings import Fault
from checker.checks.launch.deployments import Deployment, fault, servers
from checker.checks.launch.tables import Placing, Releases
from checker.core.facts import Word
from checker.core.yaml import YAML
from checker.engines.options import Use
from checker.engines.parsed import Parsed
from checker.project.snapshot import Snapshot

Misplaced = tuple[Word, str, str]  # the word, what is wrong, and what to write


def misplaced(side: Snapshot) -> Iterator[Fault]:
    for deployment, server, data in servers(side):
        launch, window = server.launch, server.window
        if deployment.recipe or not (window and window.editions) or window.catalog.entry(launch.entry).wrapper:
            continue
        yield from _swallowed(server)
        found = [*_of_config_file(server), *_blanks(side, server)]
        if (placing := data.placing.get(launch.entry)) and server.options.complete:
            found += _of_model(deployment, server, placing)
        for word, wrong, remedy in found:
            result = fault(
                launch,
                word.span,
                word.text.strip() or "blank",
                f"{wrong}, so {STOPS}; {remedy}",
                window.exact and word.certain,
            )
            yield result._replace(image=launch.image.text if launch.image else None, fatal=result.cap is None)


def _written(server: Parsed, *flags: str) -> list[Use]:
    """The uses on the command line that spell out one of some flags."""
    return [use for use in server.options.uses if not use.filed and use.match.written.replace("_", "-") in flags]


def _swallowed(server: Parsed) -> Iterator[Fault]:
    """A flag and its value in one word, which pass for the model or for one more item of a list."""
    options = server.options
    lists = (use for use in options.uses if use.flag and use.flag.takes in ("+", "*"))
    places = [(word, f"a value of `{use.match.written}`") for use in lists for word in use.values[1:]]
    if options.dialect.takes_model and not options.get(*server.engine.model):
        places += [(word, "the model") for word in options.positional[:1]]
    for word, taken_for in places:
        joined = re.match(r"(--[\w.-]+)\s+\S", word.text)
        if joined and options.dialect.read(joined[1]).flag:
            message = (
                f"{shown(word.text)} reaches the engine as one word and is taken for {taken_for}; "
                f"write `{joined[1]}` and its value as separate words or items"
            )
            yield fault(server.launch, word.span, joined[1], message, word.certain)


def _blanks(side: Snapshot, server: Parsed) -> Iterator[Misplaced]:
    """A blank word that belongs to no flag. One that ends a line of a command is a fault of the shell's already."""
    options = server.options
    for word in options.positional[options.dialect.takes_model :]:
        is_blank = (
            word.known and not word.maybe and not word.text.strip() and options.complete and not server.launch.maybe
        )
        if is_blank and not any(
            found.code == "shell-broken-continuation" for found in side.facts(word.span.path).faults
        ):
            cause = "delete the backslash before it" if word.text else "leave it out where it has no value"
            yield word, "a blank word reaches the engine and belongs to no flag", cause


def _of_config_file(server: Parsed) -> Iterator[Misplaced]:
    flags = server.engine.config_files if server.engine.config_apart else ()
    uses = [use for use in _written(server, *flags) if use.word.text in flags and not use.word.maybe] if flags else []
    if len(uses) > 1:
        yield uses[1].word, f"`{uses[1].word.text}` is given twice", "merge the files into one"
    for use in uses:
        for path in use.values[:1]:
            if path.known and "{{" not in path.text and not path.text.lower().endswith(YAML):
                yield path, f"`{use.word.text}` takes only a YAML file", "give it a name that ends in `.yaml`"


def _of_model(deployment: Deployment, server: Parsed, placing: Placing) -> Iterator[Misplaced]:
    options, entry, window = server.options, server.launch.entry, server.window
    assert window is not None

    def holds(releases: Releases | None) -> bool:
        return releases is not None and all(releases.holds(edition.version) for edition in window.editions)

    flag, flagged = server.engine.model[0], _written(server, *server.engine.model)
    loose = [word for word in options.positional[:1] if word.known and word.text.strip() and word.text[0] != "-"]
    title = str(window.editions[0]) if window.exact else f"the {window.catalog.title} releases near its image"
    for word in loose:
        is_first = bool(options.leading) or any(word in use.following for use in _written(server, *placing.taken_out))
        if holds(placing.no_positional):
            yield word, f"`{entry}` takes no model without a flag in {title}", f"write `{flag} {word.text}`"
        elif holds(placing.only_first) and not is_first:
            wrong = f"{shown(word.text)} belongs to no flag and is not the first word after `{entry}`"
            yield word, wrong, f"if it is the model, put it first or write `{flag}` before it"
        elif holds(placing.not_both) and options.leading and any(use.word.certain for use in flagged):
            yield word, f"{shown(word.text)} is left over, as `{flag}` names the model too", "keep one of them"
    if flagged and holds(placing.no_flag) and _is_typed(deployment, server):
        for use in (use for use in flagged if use.word.text == flag):
            yield use.word, f"`{entry}` refuses `{flag}` in {title}", f"write the model alone, right after `{entry}`"
    if not (options.leading or flagged or options.get(*server.engine.config_files)):
        for use in _written(server, *(name for name, releases in placing.first_with.items() if holds(releases))):
            # Without any model, the rest of the command may be given when its container is started.
            if loose or len(use.values) > 1:
                wrong = f"beside `{use.match.written}` the model must be the first word after `{entry}`"
                yield use.word, wrong, "put it there"


def _is_typed(deployment: Deployment, server: Parsed) -> bool:
    """Whether the command names the entry point. The one that an image runs by itself has changed over time."""
    launch = server.launch
    before = (command.words[: -len(launch.argv)] for command in deployment.commands_at.get(launch.span, ()))
    return any(words and words[-1].text == launch.entry.split()[-1] for words in before)
