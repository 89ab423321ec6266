"""The faults of a launch's arguments."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

from checker.checks.engine import flag_faults
from checker.checks.engine.entry_faults import entry_fault
from checker.checks.engine.faults import STOPS, EngineFault, agreed, shown
from checker.checks.engine.strays import stray_flag
from checker.checks.engine.value_faults import value_faults
from checker.core.facts import Related, Word
from checker.core.structs import Struct
from checker.engines.arguments import is_flag, is_open, is_wrappers, match, sought
from checker.engines.catalog import Edition
from checker.engines.options import Options, Use
from checker.engines.parsed import Parsed
from checker.engines.release import Window

_FALSE = frozenset(form for word in ("false", "no", "off") for form in (word, word.title(), word.upper()))


class FlagFault(Struct):
    fault: EngineFault
    word: Word  # the flag
    subject: str
    certain: bool = True
    value: Word | None = None
    related: tuple[Related, ...] = ()


class Verdict(Struct):
    faults: list[FlagFault]
    unchecked: list[str]


def judge_arguments(server: Parsed) -> Verdict:
    window = server.window
    if not (window and window.editions):
        return Verdict([], [])
    if reason := _other_parser(server, window):
        return Verdict([], [reason])
    faults = [*_of_flags(server, window), *_repeats(server.options, window)]
    faults += (*_left_over(server, window), *_without_effect(server, window))
    faults += (_placed(fault, use) for fault, use in value_faults(server, window))
    if fault := agreed(window, lambda edition: entry_fault(edition, server.launch.entry)):
        faults.append(FlagFault(fault, Word(server.launch.entry, server.launch.span), server.launch.entry))
    return Verdict(faults, list(_unchecked(server)))


def _unchecked(server: Parsed) -> Iterator[str]:
    for argument in server.launch.arguments if server.options.file else ():
        if not is_flag(argument.flag):
            yield f"the key `{argument.flag[2:]}` of {argument.key.path} makes no flag, so it was not checked"
    for word in server.options.unread:
        if not (file := server.options.get(*server.engine.config_files)) or word != file.word:
            yield f"the argument `{word.text}` is not known until it runs, so it was not checked"
        elif server.launch.point:  # a file that stands alone has this from its reader
            yield f"the file given to `{file.name}` was not found, so its options were not checked"


def _other_parser(server: Parsed, window: Window) -> str | None:
    catalog, options, entry = window.catalog, server.options, server.options.dialect.entry
    for mark in catalog.overlay.foreign:
        flag, _, value = mark.partition("=")
        is_set = flag in server.launch.env and server.launch.env[flag].value.text == value
        if is_set or any(use.match.written == flag and (not value or use.value == value) for use in options.uses):
            return f"`{mark}` hands the arguments to a parser that the catalog does not hold"
    if "diffusion" in catalog.entry(entry).scopes:
        for use in options.uses:
            if _is_diffusions(window.editions[-1], entry, use.match.written):
                return f"`{use.match.written}` is a flag of the diffusion server, whose arguments are not checked"
    return None


@cache
def _is_diffusions(edition: Edition, entry: str, written: str) -> bool:
    """The command chooses its parser by the model's files, so only a flag can tell."""
    flag = edition.flag(written)
    if flag is None or flag.scope != "diffusion" or match(edition, entry, written).name:
        return False
    return not any(other.spelled(written) for other in edition.catalog.editions.values())


def _of_flags(server: Parsed, window: Window) -> Iterator[FlagFault]:
    options, entry = server.options, server.launch.entry
    faults_of = _judge(window, entry)
    spare = int(options.dialect.takes_model and not options.leading)  # one word after a flag may still be the model
    if server.entry.moves_model and options.get(*server.engine.model):
        spare = 0
    for use in options.uses:
        yield from faults_of(use, spare)
        if spare and options.positional and options.positional[0] in use.following:
            spare = 0


@cache
def _judge(window: Window, entry: str) -> Callable[[Use, int], list[FlagFault]]:
    """Most flags recur with the same values, and are judged once."""

    @cache
    def faults_at(use: Use, spare: int) -> list[FlagFault]:
        values = tuple([word.text if word.known and "{{" not in word.text else None for word in use.following])
        return [_placed(fault, use) for fault in faults(use.word.text, values, spare)]

    @cache
    def faults(text: str, values: flag_faults.Values, spare: int) -> list[EngineFault]:
        written = text.partition("=")[0]
        if is_open(written) or is_wrappers(window.catalog.entry(entry), written):
            return []
        of_name = agreed(window, lambda edition: flag_faults.name_fault(edition, entry, written))
        of_name = of_name or stray_flag(window, entry, written)
        of_value = agreed(window, lambda edition: flag_faults.value_fault(edition, entry, text, values, spare))
        return [fault for fault in (of_name, of_value) if fault]

    return faults_at


def _placed(fault: EngineFault, use: Use) -> FlagFault:
    word, value = use.word, None if fault.value is None else use.following[fault.value]
    if value is None and not fault.code.endswith("value"):
        return FlagFault(fault, word, use.match.written, not word.assumed and not word.maybe)
    certain = not any(part.assumed or part.maybe for part in (word, *use.following))
    written = value.text if value and value.literal else word.text if word.literal else ""
    return FlagFault(fault, word, f"{use.match.written} {written}", certain, value)


def _left_over(server: Parsed, window: Window) -> Iterator[FlagFault]:
    leading = server.options.leading
    if all(word.certain and word.text.strip() for word in leading):
        for word in leading[server.options.dialect.takes_model :][:1]:
            message = (
                f"{shown(word.text)} belongs to no flag of `{server.launch.entry}`, so {STOPS}; put its flag before it"
            )
            message = joined.message if (joined := flag_faults.joined_words(word.text)) else message
            if server.launch.entry.endswith(f" {leading[0].text}"):
                extra = shown(leading[0].text)
                message = f"{extra} follows `{server.launch.entry}` and is taken for the model, so {STOPS}; delete it"
            fault = EngineFault("flag-unknown", message, fatal=window.exact, mild=not window.exact)
            yield FlagFault(fault, word, word.text)


def _repeats(options: Options, window: Window) -> Iterator[FlagFault]:
    """The command line is meant to override a file of options, so each is looked at alone."""
    for uses in options.repeated():
        earlier: list[Use] = []
        for use in (use for use in uses if _replaces(use, options, window)):
            if rival := next((other for other in reversed(earlier) if _collide(other, use)), None):
                # Dotted keys are gathered into one value that goes last, wherever they were written.
                yield _repeated(use, rival) if rival.match.key and not use.match.key else _repeated(rival, use)
            earlier.append(use)


def _replaces(use: Use, options: Options, window: Window) -> bool:
    """Whether a use certainly sets its option anew in the nearest release."""
    entry, flag = options.dialect.entry, use.flag
    if flag is None or flag.repeats or flag.status in ("ignored", "removed") or use.word.maybe:
        return False
    is_own = not is_wrappers(window.catalog.entry(entry), use.match.written)
    return is_own and match(options.dialect.editions[0], entry, use.word.text).name is not None


def _collide(first: Use, second: Use) -> bool:
    if first.filed != second.filed:
        return False
    if not (first.match.key and second.match.key) or first.match.spelling != second.match.spelling:
        return True
    return first.match.key == second.match.key and not first.match.key.endswith("+")


def _repeated(loser: Use, winner: Use) -> FlagFault:
    lost, kept = (shown(" ".join(word.text for word in (use.word, *use.following))) for use in (loser, winner))
    same = (loser.match.key, loser.value) == (winner.match.key, winner.value)
    message = f"{kept} is given twice" if same else f"{kept} replaces {lost}, which therefore has no effect"
    related = (Related(loser.word.span, "also set here"),)
    return FlagFault(EngineFault("flag-repeated", f"{message}; keep one"), winner.word, winner.name, related=related)


def _without_effect(server: Parsed, window: Window) -> Iterator[FlagFault]:
    if (file := server.ignored_file) and (path := server.config_file):
        message = (
            f"{window.catalog.title} reads no file for `{file.word.text}`, so none of its options takes effect; "
            f"write `{file.name} {path.text}` as two words"
        )
        yield FlagFault(EngineFault("flag-no-effect", message, idle=True), file.word, file.name, file.certain)
        return
    for argument in server.launch.arguments:
        if argument.value.text in _FALSE and argument.value.data is False:
            fault = _false_fault(window, server.launch.entry, argument.flag, server.options.file)
            if fault and not server.options.get(argument.flag):
                yield FlagFault(fault, argument.key.word, argument.flag)


@cache
def _false_fault(window: Window, entry: str, text: str, from_file: bool) -> EngineFault | None:
    catalog = window.catalog

    def judge(edition: Edition) -> EngineFault | None:
        matched = match(edition, entry, text)
        flag = edition.flag(matched.name) if matched.name else None
        if not (flag and flag.default and flag.negations) or matched.negated or matched.key:
            return None
        if from_file and edition.trait("config-false") == "negated":
            return None
        key = sought(catalog, text)[2:]
        state = "stays on" if flag.default == "on" else f"is left for {catalog.title} to decide"
        message = f"`{key}: false` produces no argument, so it {state}; write `{flag.negations[0][2:]}: true`"
        forms = (earlier.flag(matched.name or "") for earlier in edition.earlier)
        holds = all(form.default for form in forms if form and form.negations)
        return EngineFault("flag-no-effect", message, "always" if holds else "onward", idle=True)

    return agreed(window, judge)
