"""Marks the findings that a waiver accepts, and finds the waivers that are bad, unused or over."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase

from checker.checks.findings import Finding
from checker.checks.kinds import kind_of
from checker.config.rules import Rule
from checker.core.facts import Launch, ReadFault, Skipped
from checker.core.globs import matcher
from checker.core.wording import WAIVER_MARK
from checker.linter.waivers.read import Waiver, config_waivers, inline_waivers
from checker.linter.waivers.release import still_holds
from checker.project.references import with_users
from checker.project.snapshot import Snapshot
from checker.readers.registry import is_readable

# Beside the files that readers know, these take `#` comments and can hold a finding.
_COMMENTED = (".txt", ".in", ".cmake", ".toml", ".cfg", ".env", ".hcl", ".mk", "Makefile")


class Waivers:
    def __init__(self, side: Snapshot, rules: Collection[str]) -> None:
        self.side = side
        self.skipped: list[Skipped] = []
        self._rules = rules
        self._configured = list(config_waivers(side.policy.head, rules))
        self._inline: dict[str, list[Waiver | ReadFault]] = {}
        self._used: set[Waiver] = set()
        self._ended: dict[Waiver, str] = {}

    def _in_file(self, path: str) -> list[Waiver | ReadFault]:
        if path not in self._inline:
            source = self.side.tree.find(path)
            self._inline[path] = list(inline_waivers(source, self._rules)) if source else []
        return self._inline[path]

    def _written(self, paths: Iterable[str]) -> Iterator[Waiver | ReadFault]:
        yield from self._configured
        commented = (path for path in paths if is_readable(self.side.tree, path) or path.endswith(_COMMENTED))
        for source in self.side.tree.to_search(path for path in commented if self.side.is_checked(path)):
            if source.holds(WAIVER_MARK):
                yield from self._in_file(source.path)

    def apply(self, findings: Iterable[Finding]) -> list[Finding]:
        return [finding._replace(reason=finding.reason or self._reason(finding)) for finding in findings]

    def _reason(self, finding: Finding) -> str | None:
        nearby = (
            waiver for path in dict.fromkeys(span.path for span in finding.spans) for waiver in self._in_file(path)
        )
        reason = None
        for waiver in (*nearby, *self._configured):
            if isinstance(waiver, Waiver) and _fits(waiver, finding):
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
        yield from own or list(of_configs) or self.side.launches_reaching(finding.span.path)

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
        side, path = self.side, waiver.span.path
        if side.scope and not side.is_shared(path):  # or else every check would be of every config
            side = side.around(*with_users(side, [path], shared=False))
        return self._moved_on(waiver, side.launches_reaching(path))


def _fits(waiver: Waiver, finding: Finding) -> bool:
    terms, covers = waiver.terms, waiver.covers
    if terms.rule != finding.rule.id:
        return False
    if covers:
        return any(span.starts_in(covers) for span in finding.spans)
    named = (any(fnmatchcase(key, pattern) for pattern in terms.configs) for key in finding.configs)
    return (
        (not terms.paths or matcher(terms.paths)(finding.span.path))
        and (not terms.configs or (bool(finding.configs) and all(named)))
        and (terms.contains or "") in finding.message
    )
