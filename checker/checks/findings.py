"""What rule kinds yield, and what reports show."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from hashlib import sha256

from checker.config.rules import Rule
from checker.config.settings import Severity
from checker.core.facts import EMPTY, Config, Job, Launch, Point, Related, Skipped
from checker.core.source import Edit, Span
from checker.core.structs import Struct
from checker.project.change import Change
from checker.project.snapshot import Snapshot

SEVERITIES: tuple[Severity, ...] = ("error", "warning", "notice")
FindFix = Callable[[], tuple[Edit, ...]]  # a fix can be slow to work out, and only reported findings need theirs


def milder(first: Severity, second: Severity | None) -> Severity:
    return first if second is None else max(first, second, key=SEVERITIES.index)


class Fault(Struct):
    """A kind's claim that a rule is broken at one place. Faults with one span and subject become one finding."""

    span: Span
    subject: str  # tells it from others in the file, and stays the same when lines move; for a mismatch, both values
    values: Mapping[str, object] = EMPTY  # fill the `{name}`s of the rule's message
    related: tuple[Related, ...] = ()
    about: Launch | Job | Point | Config | None = None  # gives the finding its config, and `when:` its facts
    cap: Severity | None = None  # it is no more severe than this, as when it is not certain
    find_fix: FindFix = tuple  # offered only if every fault of the finding gives the same edits
    image: str | None = None  # the image that it was judged under: the finding is new again when that changes
    fatal: bool = False  # it stops startup, so it is still an error when only the image brings it back
    detail: str = ""  # lines printed under the message as they are, such as an entry to paste
    configs: tuple[str, ...] = ()  # further config keys that it reaches
    waiver: str | None = None  # the reason, when the kind itself knows that it is waived

    @property
    def point(self) -> Point | None:
        about = self.about
        return about.point if isinstance(about, (Launch, Job)) else about if isinstance(about, Point) else None

    @property
    def config(self) -> Config | None:
        point = self.point
        return point.config if point else self.about if isinstance(self.about, Config) else None


class Finding(Struct):
    rule: Rule
    severity: Severity
    message: str
    span: Span
    subject: str
    related: tuple[Related, ...]
    configs: tuple[str, ...]
    detail: str
    faults: tuple[Fault, ...]
    fix: tuple[Edit, ...] = ()  # filled in once it is known that the finding is reported
    reason: str | None = None  # why it is waived

    def with_fix(self) -> Finding:
        first, *others = (find() for find in dict.fromkeys(fault.find_fix for fault in self.faults))
        return self._replace(fix=first) if first and all(fix is first or fix == first for fix in others) else self

    @property
    def spans(self) -> tuple[Span, ...]:
        return (self.span, *(place.span for place in self.related))

    @property
    def fingerprint(self) -> str:
        identity = f"{self.rule.id}\0{self.span.path}\0{self.subject}"
        return sha256(identity.encode(errors="backslashreplace")).hexdigest()[:16]


class Report(Struct):
    """Spans are in `side`, which is the head of `change`; `side.place(span)` gives their lines."""

    side: Snapshot
    findings: tuple[Finding, ...]  # errors first
    waived: tuple[Finding, ...]
    not_checked: tuple[Skipped, ...]
    change: Change | None = None
    find_fixed: Callable[[], tuple[Finding, ...]] = tuple  # those that the change removes, with spans in `change.base`
    old: tuple[Finding, ...] = ()  # findings in what the change reaches that the base has too
    baselined: tuple[Finding, ...] = ()  # findings of a whole tree that its baseline holds

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def fails(self, strict: bool = False) -> bool:
        return bool(self.count("error") or (strict and (self.count("warning") or self.not_checked)))
