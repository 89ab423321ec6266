"""A repository's references and tables, and the verdict that they give on a launch."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import TypeVar

from checker.checks.cookbook import invocation
from checker.checks.cookbook.compare import Alternatives, Candidate, Comparer, Outcome
from checker.checks.cookbook.lock import Entry, Lock, Reference, read_lock
from checker.checks.cookbook.names import Checkpoints
from checker.checks.cookbook.settings import Reader, Setting
from checker.checks.cookbook.subject import Reading, read_launch
from checker.checks.cookbook.tables import load_gpus, load_tables
from checker.checks.cookbook.terms import NO_LOCK, Cited, Difference, Options, Verdict
from checker.config.policy import Policy
from checker.core.facts import Launch, Word
from checker.core.source import Source
from checker.core.structs import Struct
from checker.engines.engine import engine_named

E = TypeVar("E", bound=Entry)
_SYNC = "run `policy cookbook sync`"


class _Subject(Struct):
    """What decides which references a launch is compared with."""

    engine: str
    model: str
    gpu: str | None
    role: str
    multinode: bool
    environment: bool


class Library:
    def __init__(self, policy: Policy, lock: Source | None) -> None:
        self._policy = policy
        self._source = lock
        self._has_lock = lock is not None
        self._lock = read_lock(lock, lambda model: False) if lock else Lock()
        self._tables = load_tables(policy.tree)
        self._gpus = load_gpus(policy.tree)
        self._checkpoints = Checkpoints(self._tables)
        self.engines = {reference.engine for reference in (*self._tables.references, *self._lock.references)}

    def verdict(self, launch: Launch, options: Options) -> Verdict:
        reading = read_launch(launch, self._reader(launch.engine, options.environment))
        if not reading.model or "<?" in reading.model:
            return Verdict("not-checked", reason="its model is not known") if self._has_lock else NO_LOCK
        gpu = self._gpu(launch.hardware, launch.path, options.hardware)
        subject = _Subject(launch.engine, reading.model, gpu, launch.role, launch.multinode, options.environment)
        verdict = self._judge(subject, tuple(reading.settings.values()), reading.hidden)
        return verdict._replace(written=_written(verdict, reading)) if verdict.major else verdict

    @cache
    def _reader(self, engine: str, environment: bool) -> Reader:
        return Reader(engine, self._policy.tree, self._tables, environment)

    @cache
    def _gpu(self, label: str | None, path: str, configured: str | None) -> str | None:
        if label and "<?" not in label:
            return self._gpus.of_label(label)[0]
        named = self._gpus.named_in(path)
        return named[-1] if named else self._gpus.of_label(configured)[0] if configured else None

    @cache
    def _judge(self, subject: _Subject, settings: tuple[Setting, ...], hidden: str) -> Verdict:
        candidates = self._candidates(subject)
        outcomes = self._comparer(subject).outcomes({setting.name: setting for setting in settings}, candidates)
        if subject.multinode or subject.role != "agg":
            outcomes = [outcome for outcome in outcomes if not outcome.shape_distance]
        if not outcomes:
            return self._without_reference(subject)._replace(model=subject.model, gpu=subject.gpu or "")
        nearest = outcomes[0]
        major = (*self._other_checkpoint(subject, nearest.reference), *nearest.differences)
        unknown = [setting.written for setting in settings if setting.unknown]
        reason = f"the value of `{unknown[0]}` is not known" if unknown else hidden
        if subject.gpu is None and nearest.reference.hardware:
            # What no GPU's reference allows is a divergence on any GPU; nothing more can be said.
            major = tuple(
                difference
                for difference in major
                if all(_differs(other, difference.flag) for other in outcomes) or difference not in nearest.differences
            )
            reason = "its GPU is not known: set `hardware` for cookbook/divergence, or name the GPU in the file's path"
        verdict = Verdict("match", major, self._cited(nearest), reason, model=subject.model, gpu=subject.gpu or "")
        return verdict._replace(verdict="diverges" if major else "not-checked") if major or reason else verdict

    @cache
    def _family(self, engine: str, model: str) -> list[Reference]:
        references = self._of_family(self._checkpoints.family(model))
        return [entry for entry in references if entry.engine == engine]

    @cache
    def _of_family(self, family: str) -> list[Reference]:
        @cache
        def wanted(model: str) -> bool:
            return self._checkpoints.family(model) == family

        locked = read_lock(self._source, wanted).references if self._source else ()
        return [entry for entry in (*self._tables.references, *locked) if wanted(entry.model)]

    def _for_gpu(self, entries: Sequence[E], gpu: str | None) -> list[E]:
        return [entry for entry in entries if self._gpus.covers(entry.hardware, gpu)]

    @cache
    def _candidates(self, subject: _Subject) -> list[Candidate]:
        found = self._family(subject.engine, subject.model)
        found = found if subject.gpu is None else self._for_gpu(found, subject.gpu)
        found = [entry for entry in found if self._has_role(entry, subject)]
        precision = self._checkpoints.precision(subject.model)
        found = (
            [entry for entry in found if self._checkpoints.same(entry.model, subject.model)]
            or [entry for entry in found if self._precision(entry) == precision]
            or found
        )
        reader = self._reader(subject.engine, subject.environment)
        return [
            Candidate(
                entry,
                reader.of_text(entry.command),
                tuple(_alternatives(reader, modes.values()) for modes in entry.options.values()),
            )
            for entry in found
        ]

    def _precision(self, reference: Reference) -> str:
        filed = self._checkpoints.precisions_in(reference.precision)
        return min(filed) if filed else self._checkpoints.precision(reference.model)

    def _has_role(self, reference: Reference, subject: _Subject) -> bool:
        command = invocation.parse(reference.command)
        if (reference.role or command.role) != subject.role:
            return False
        return subject.multinode or subject.role != "agg" or (reference.nodes or command.nodes) == 1

    @cache
    def _comparer(self, subject: _Subject) -> Comparer:
        name = self._checkpoints.id(subject.model).rpartition("/")[2]
        defaults = [
            entry
            for entry in self._tables.defaults
            if entry.engine in ("", subject.engine)
            and (subject.gpu is None or self._gpus.covers(entry.hardware, subject.gpu))
            if not entry.models or any(fnmatchcase(name, pattern.lower()) for pattern in entry.models)
        ]
        reader = self._reader(subject.engine, subject.environment)
        additions = self._about(subject, (*self._tables.additions, *self._lock.additions))
        return Comparer(self._tables, defaults, [_alternatives(reader, [entry.add]) for entry in additions])

    def _about(self, subject: _Subject, entries: Sequence[E]) -> list[E]:
        return [
            entry
            for entry in self._for_gpu(entries, subject.gpu)
            if entry.engine in ("", subject.engine)
            and (not entry.model or self._checkpoints.same(entry.model, subject.model))
        ]

    def _other_checkpoint(self, subject: _Subject, reference: Reference) -> Iterator[Difference]:
        if not self._checkpoints.same(subject.model, reference.model):
            flag = next(iter(engine_named(subject.engine, self._policy.tree).model), "--model")
            yield Difference(flag, subject.model, reference.model, is_checkpoint=True)

    def _without_reference(self, subject: _Subject) -> Verdict:
        if not self._has_lock:
            return NO_LOCK
        origin = self._lock.sources.get(subject.engine)
        if origin is None and engine_named(subject.engine).cookbook and self._lock.sources:
            return Verdict("not-checked", reason=f"it lacks the {subject.engine} cookbook: {_SYNC}", scope="lock")
        family = self._checkpoints.family(subject.model)
        if origin and origin.models is not None and family not in map(self._checkpoints.family, origin.models):
            return Verdict(
                "not-checked", reason=f"it was written before {subject.model} was used: {_SYNC}", scope="lock"
            )
        return Verdict("no-reference", reason=self._why_none(subject))

    def _why_none(self, subject: _Subject) -> str:
        known = self._family(subject.engine, subject.model)
        if barred := self._about(subject, self._lock.unsupported):
            return f"{barred[0].page or 'the cookbook'} marks this GPU as unsupported"
        if not known:
            return "the cookbook has no command for this model"
        if subject.gpu and not self._for_gpu(known, subject.gpu):
            gpus = sorted(self._gpus.expand(name for entry in known for name in entry.hardware))
            return f"the cookbook has commands only for {', '.join(gpus)}"
        if subject.role != "agg":
            return f"the cookbook has no {subject.role} command of this parallel shape"
        return f"the cookbook has no command {'of this parallel shape' if subject.multinode else 'for a single node'}"

    def _cited(self, outcome: Outcome) -> Cited:
        reference = outcome.reference
        origin = self._lock.sources.get(reference.source)
        date = reference.date or (origin.date if origin else "")
        return Cited(" ".join((reference.command.strip(), *outcome.added)), reference.page, date, reference.selector)


def _alternatives(reader: Reader, texts: Iterable[str]) -> Alternatives:
    return {text: reader.of_text(text) for text in texts}


def _differs(outcome: Outcome, flag: str) -> bool:
    return any(difference.flag == flag for difference in outcome.differences)


def _written(verdict: Verdict, reading: Reading) -> dict[str, Word]:
    return {
        difference.flag: reading.model_word if difference.is_checkpoint else reading.flags[difference.flag]
        for difference in verdict.major
    }
