"""Marks the findings that a waiver accepts, and finds the waivers that are bad, unused or over."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import cache

from checker.checks.findings import Finding
from checker.checks.kinds import kind_of
from checker.config.rules import Rule
from checker.core.facts import Launch, ReadFault, Skipped
from checker.core.wording import WAIVER_MARK
from checker.linter.waivers.index import ConfigIndex, InlineIndex
from checker.linter.waivers.read import Waiver, config_waivers, inline_waivers
from checker.linter.waivers.release import still_holds
from checker.project.references import with_users
from checker.project.snapshot import Snapshot
from checker.readers.endings import may_be_script
from checker.readers.registry import forms_named, is_readable

# Beside the files that readers know, these take `#` comments and can hold a finding.
_COMMENTED = (".txt", ".in", ".cmake", ".toml", ".cfg", ".env", ".hcl", ".mk", "Makefile")


def _sound(written: Iterable[Waiver | ReadFault]) -> list[Waiver]:
    return [waiver for waiver in written if isinstance(waiver, Waiver)]


class Waivers:
    """The waivers of one side. It remembers which of them the findings have used."""

    def __init__(self, side: Snapshot, rules: Collection[str]) -> None:
        self.side = side
        self.skipped: list[Skipped] = []
        self._rules = rules
        self._configured = list(config_waivers(side.policy.head, rules))
        self._in_config = ConfigIndex(_sound(self._configured))
        self._used: set[Waiver] = set()
        self._ended: dict[Waiver, str] = {}

    @cache
    def _in_file(self, path: str) -> list[Waiver | ReadFault]:
        source = self.side.tree.find(path)
        return list(inline_waivers(source, self._rules)) if source else []

    @cache
    def _index(self, path: str) -> InlineIndex | None:
        waivers = _sound(self._in_file(path))
        return InlineIndex(self.side.tree.source(path), waivers) if waivers else None

    def _written(self, paths: Iterable[str]) -> Iterator[Waiver | ReadFault]:
        yield from self._configured
        tree = self.side.tree
        named = (path for path in paths if forms_named(path) or may_be_script(path) or path.endswith(_COMMENTED))
        for source in tree.to_search(filter(self.side.is_checked, tree.may_hold(named, [WAIVER_MARK]))):
            if source.holds(WAIVER_MARK) and (is_readable(tree, source.path) or source.path.endswith(_COMMENTED)):
                yield from self._in_file(source.path)

    def apply(self, findings: Iterable[Finding]) -> list[Finding]:
        return [finding._replace(reason=finding.reason or self._reason(finding)) for finding in findings]

    def _reason(self, finding: Finding) -> str | None:
        inline = filter(None, map(self._index, dict.fromkeys(span.path for span in finding.spans)))
        nearby, reason = [waiver for index in inline for waiver in index.fitting(finding)], None
        for waiver in nearby + self._in_config.fitting(finding):
            self._used.add(waiver)
            if why := self._past_date(waiver) or self._moved_on(waiver, self._launches(finding)):
                self._ended[waiver] = why
            else:
                reason = reason or waiver.terms.reason
        return reason

    def _launches(self, finding: Finding) -> Iterator[Launch]:
        own = [fault.about for fault in finding.faults if isinstance(fault.about, Launch)]
        of_configs = (
            launch for key in finding.configs for job in self.side.jobs_of(key) for launch in job.every_launch
        )
        yield from own or list(of_configs) or _by_image(self.side, finding.span.path)

    def _past_date(self, waiver: Waiver) -> str | None:
        until = waiver.terms.until
        return f"ended on {until}" if until and until < self.side.policy.today.isoformat() else None

    def _moved_on(self, waiver: Waiver, launches: Iterable[Launch]) -> str | None:
        condition = waiver.terms.while_
        if condition is None:
            return None
        tree = self.side.policy.tree
        answers = {launch.image.text: still_holds(condition, launch, tree) for launch in launches if launch.image}
        if moved := sorted(image for image, holds in answers.items() if holds is False):
            return f"held while `{condition}`, and the image is now `{moved[0]}`"
        if not any(answers.values()):
            reason = f"no image tells whether `while={condition}` still holds, so the waiver was kept"
            self.skipped.append(Skipped(waiver.span.path, reason))
        return None

    def faults(self, rules: Iterable[Rule]) -> list[ReadFault]:
        """Bad and unused waivers, once `apply` has seen every finding."""
        # A rule that judges a change says nothing about a waiver that some other change needed.
        judged = {rule.id for rule in rules if not kind_of(rule).on_change}
        faults = []
        for written in self._written(self.side.paths):
            if isinstance(written, ReadFault):
                faults.append(written)
            elif (
                written.terms.rule in judged
                and written not in self._used
                and (written.covers or self.side.scope is None)
            ):
                message = f"this waiver of `{written.terms.rule}` matches no finding"
                faults.append(ReadFault("unused-waiver", written.span, written.terms.rule, message))
        return faults

    def expired(self) -> Iterator[ReadFault]:
        """The waivers of the whole tree that have ended. They are reported even if the base had them."""
        side = self.side
        for waiver in self._written(side.paths if side.scope is None else side.tree.paths):
            if isinstance(waiver, Waiver) and (
                why := self._ended.get(waiver) or self._past_date(waiver) or self._left(waiver)
            ):
                message = f"this waiver of `{waiver.terms.rule}` {why}"
                yield ReadFault("expired-waiver", waiver.span, waiver.terms.rule, message)

    def _left(self, waiver: Waiver) -> str | None:
        """Why a waiver's `while` no longer holds, for one that no finding in scope has tested."""
        if waiver.terms.while_ is None or waiver in self._used or waiver.covers is None:
            return None
        return self._moved_on(waiver, _by_image(self._with_users(waiver.span.path), waiver.span.path))

    @cache
    def _with_users(self, path: str) -> Snapshot:
        side = self.side
        if side.scope and not side.is_shared(path):  # or else every check would be of every config
            return side.around(*with_users(side, [path], shared=False))
        return side


@cache
def _by_image(side: Snapshot, path: str) -> list[Launch]:
    """Of the launches that reach a file, one for each engine and image."""
    launches = side.launches_reaching(path)
    return list({(launch.engine, launch.image.text): launch for launch in launches if launch.image}.values())
