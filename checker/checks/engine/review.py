"""Judges every launch and setting of a snapshot once, for all of the rules that report on engines."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import repeat
from typing import NamedTuple

from checker.checks.engine import reference_faults
from checker.checks.engine.command_line import FlagFault, judge_arguments
from checker.checks.engine.environment import VariableFault, conflicts, is_read_by_repository, judge_settings
from checker.checks.engine.faults import EngineFault
from checker.checks.engine.renames import flag_edits, variable_edits
from checker.checks.engine.users import users_of
from checker.checks.engine.variable_faults import ever_known
from checker.checks.findings import Fault, FindFix
from checker.checks.patterns.installs import installs, prepares
from checker.checks.patterns.invocation import invocation
from checker.config.settings import Severity
from checker.core.facts import Command, FileFacts, Launch, Related, Setting, Skipped, Word
from checker.core.placeholders import PLACEHOLDER
from checker.core.source import Span
from checker.engines.catalog import Catalog, catalogs
from checker.engines.parsed import parsed
from checker.engines.refusals.commits import has_stale_steps
from checker.engines.release import window_of
from checker.project.snapshot import Snapshot

# An unquoted variable that is empty leaves no word behind, so a flag before it seems to lack its value.
_EXPANSION_NEXT = re.compile(r"""["']?[\s\\]*["']?[$`]""")


class Review(NamedTuple):
    faults: dict[str, list[Fault]]  # by code
    skipped: set[Skipped]


@cache
def review(side: Snapshot) -> Review:
    known, result = catalogs(side.policy.tree), Review(defaultdict(list), set())
    launched: set[Span] = set()
    verdicts: dict[object, list[tuple[str, Fault]]] = {}
    for launch, commands in launches_of(side):
        # The points of a recipe share one launch's words, which are slow to compare.
        key = (id(launch.argv), id(launch.env), launch.image, launch.path)
        if key not in verdicts and (catalog := known.get(launch.engine)):
            verdicts[key] = list(_of_launch(side, catalog, launch, commands, result.skipped))
            launched.update([setting.span for setting in launch.env.values()])
        elif key not in verdicts:
            verdicts[key] = list(_by_reference(side, launch, result.skipped))
        for code, fault in verdicts[key]:
            result.faults[code].append(fault._replace(about=launch))
    for facts in side.files():
        if loose := [setting for setting in facts.settings if setting.span not in launched]:
            for catalog in known.values():
                for code, fault in _of_file(side, catalog, facts, loose):
                    result.faults[code].append(fault)
    return result


class Commands:
    """Those of one job or one file. Its launches share the object, so that it is searched once for all of them."""

    def __init__(self, commands: Sequence[Command]) -> None:
        self._commands = commands

    @cache
    def replacement(self, catalog: Catalog, or_plugin: bool) -> Command | None:
        """One that installs the engine over the image's, or else something that may be a plugin of it."""
        earlier, seen = list[Command](), 0
        for index, command in enumerate(self._commands):
            if not any("install" in word.text for word in command.words[:5]):
                continue
            earlier += filter(prepares, self._commands[seen:index])
            seen = index
            for install in installs(command, invocation(command, {}), earlier):
                names = [package.text for package in install.packages]
                may_plug = install.source != "index" or any(catalog.name in name or "plugin" in name for name in names)
                if catalog.name in names or (or_plugin and may_plug and not install.isolated):
                    return command
        return None


def launches_of(side: Snapshot) -> Iterator[tuple[Launch, Commands]]:
    for job in side.jobs:
        yield from zip(job.every_launch, repeat(Commands(job.commands)))
    for facts in side.files():
        yield from zip(facts.launches, repeat(Commands(facts.commands)))


def _of_launch(
    side: Snapshot, catalog: Catalog, launch: Launch, commands: Commands, skipped: set[Skipped]
) -> Iterator[tuple[str, Fault]]:
    image = launch.image.text if launch.image else None
    window = window_of(catalog, image)
    verdict = judge_arguments(parsed(launch, side.policy.tree))
    skipped.update(Skipped(launch.path, reason) for reason in verdict.unchecked)
    if not window.exact:
        extent = "the releases near it agree on" if window.editions and not window.unknown else "holds in every release"
        extent = "the newest release refuses" if window.floating else extent
        skipped.add(
            Skipped(launch.path, f"{window.doubt}, so its flags and variables were checked only for what {extent}")
        )
    if window.editions and has_stale_steps(window.editions[0], side.policy.tree):
        reason = f"the refusals of {window.editions[0]} were not checked: run `policy catalog sync` to renew them"
        skipped.add(Skipped(launch.path, reason))
    variables = list(judge_settings(catalog, image, launch.env.values()))
    variables += conflicts(catalog, image, launch.env, dict.fromkeys(variable.setting.name for variable in variables))
    # A caller who switches a flag on, as by setting `$BACKEND`, gives its value too.
    flags = (flag for flag in verdict.faults if not (flag.word.dormant and _may_get_value(side, flag)))
    found = [(flag.fault, _flag_fault(side, catalog, launch, flag)) for flag in flags]
    found += [
        (variable.fault, _variable_fault(side, catalog, variable))
        for variable in variables
        if not _is_own(side, catalog, variable)
    ]
    for judged, fault in found:
        in_any_image = judged.code in ("flag-repeated", "env-conflict")
        related = fault.related if in_any_image else fault.related + image_place(launch.image)
        replaced = commands.replacement(catalog, judged.pluggable) if judged.fatal else None
        if replaced:
            what = "what may register that name" if judged.pluggable else f"another {catalog.title}, which may differ"
            related += (Related(replaced.span, f"this installs {what}"),)
        if launch.maybe or launch.assumed or replaced or (has_default_image(launch) and judged.holds != "always"):
            fault = fault._replace(cap="warning", fatal=False)
        yield judged.code, fault._replace(related=related, image=image)


def _by_reference(side: Snapshot, launch: Launch, skipped: set[Skipped]) -> Iterator[tuple[str, Fault]]:
    server = parsed(launch, side.policy.tree)
    if server.standard is None:
        return
    faults, unchecked = reference_faults.judge(server, server.standard)
    skipped.update(Skipped(launch.path, reason) for reason in unchecked)
    certain = not (launch.maybe or launch.assumed) and (server.config_file is None or server.config_file.certain)
    for judged, span, subject in faults:
        fault = _fault(judged, span, subject, certain, image_place(launch.image))
        yield judged.code, fault._replace(image=launch.image.text if launch.image else None)


def has_default_image(launch: Launch) -> bool:
    """Whether its release rests on a default that the caller may replace, as in `${TAG:-v1}`."""
    return launch.point is None and launch.image is not None and launch.image.assumed


def image_place(image: Word | None) -> tuple[Related, ...]:
    return (Related(image.span, f"the image is `{image.text}`"),) if image else ()


def _fault(
    fault: EngineFault, span: Span, subject: str, certain: bool, related: tuple[Related, ...], fix: FindFix = tuple
) -> Fault:
    cap: Severity | None = None if certain and not fault.mild else "warning"
    outcome = "stops" if fault.fatal else "ignored" if fault.idle else "works"
    return Fault(
        span,
        subject,
        {"message": fault.message, "outcome": outcome},
        related,
        cap=cap,
        find_fix=fix,
        fatal=fault.fatal and certain,
    )


def _may_get_value(side: Snapshot, found: FlagFault) -> bool:
    """Whether a flag lacks its value only because the expansion after it came out empty."""
    word = found.word
    lacks_value = found.fault.code == "flag-invalid-value" and found.value is None and "." not in word.text
    source = side.tree.find(word.span.path) if lacks_value else None
    return bool(source and _EXPANSION_NEXT.match(source.text, word.span.end))


def _flag_fault(side: Snapshot, catalog: Catalog, launch: Launch, found: FlagFault) -> Fault:
    fault, word, related, certain = found.fault, found.word, found.related, found.certain
    if found.value and found.value.span.path != word.span.path:
        related += (Related(found.value.span, "the value comes from here"),)
    certain = certain and not _may_get_value(side, found) and not PLACEHOLDER.search((found.value or word).text)
    renameable = fault.code not in ("flag-repeated", "flag-no-effect", "flag-unknown", "entry-point")
    fix = partial(flag_edits, side, catalog, launch.entry, word, found.value) if renameable else tuple
    return _fault(fault, word.span, found.subject, certain, related, fix)


def _variable_fault(side: Snapshot, catalog: Catalog, found: VariableFault) -> Fault:
    fault, setting = found.fault, found.setting
    renameable = fault.code not in ("env-conflict", "env-invalid-value")
    fix = partial(variable_edits, side, catalog, setting.span.path, setting.name) if renameable else tuple
    certain = found.certain and not (fault.code == "env-invalid-value" and PLACEHOLDER.search(setting.value.text))
    return _fault(fault, setting.span, found.subject, certain, found.related, fix)


def _is_own(side: Snapshot, catalog: Catalog, found: VariableFault) -> bool:
    """A name that no release knows and that the repository reads is a script's own."""
    name = found.setting.name
    return not ever_known(catalog, name) and is_read_by_repository(side.tree, name)


def _of_file(
    side: Snapshot, catalog: Catalog, facts: FileFacts, settings: list[Setting]
) -> Iterator[tuple[str, Fault]]:
    """Settings that reach no launch that could be worked out.

    One may be on a branch that is meant for only some of the file's configs, so it must be at fault under all of them.
    """
    for setting in (setting for setting in settings if setting.name.startswith(catalog.prefixes)):
        images = users_of(side, catalog, facts.path).images
        setting = setting._replace(value=setting.value._replace(known=setting.value.known and setting.value.literal))
        verdicts = {image: list(judge_settings(catalog, image, [setting])) for _, image in images}
        for (key, image), word in images.items() if all(verdicts.values()) else ():
            built_here = key is None and not facts.launches and word is not None
            for found in verdicts[image]:
                if ever_known(catalog, setting.name) or (built_here and not _is_own(side, catalog, found)):
                    certain = found.certain and (built_here or found.fault.code == "env-prefix")
                    fault = _variable_fault(side, catalog, found._replace(certain=certain, related=image_place(word)))
                    yield found.fault.code, fault._replace(about=side.configs.get(key or ""), image=image)
