"""A rule's file, and the rule as a repository has set it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from copy import copy
from functools import cached_property
from typing import Any, Literal, NoReturn, cast

from pydantic import Field

from checker.config import loading
from checker.config.settings import Level, RuleSettings, Severity
from checker.core.globs import check_patterns, matcher
from checker.core.nodes import Node
from checker.core.shipped import POLICY
from checker.core.source import Source


class Example(loading.Model):
    """A small repository. With `change`, the rule judges the step from `files` to the changed files."""

    files: dict[str, str]
    change: dict[str, str | None] | None = None
    """New content by path; null deletes a file."""
    message: str = ""
    """The change's commit message."""
    merged: bool = False
    """Judge the change as `--merged` does."""
    note: str = ""
    """What the example shows."""


class Examples(loading.Model):
    failing: tuple[Example, ...] = ()
    passing: tuple[Example, ...] = ()


class RuleFile(loading.Model):
    """One rule."""

    id: str
    """`family/name`, in lower case."""
    severity: Level
    summary: str
    """One line that says what the rule finds."""
    check: dict[str, Any]
    """A `kind`, and the parameters of that kind."""
    version: Literal[1] = 1
    message: str = "{message}"
    """What a finding says. Each `{name}` is filled in by the kind."""
    rationale: str = ""
    remedy: str = ""
    when: dict[str, Any] = {}
    """Narrows the rule to launches, points and configs that fit."""
    paths: tuple[str, ...] = ()
    """Report only in these files. Patterns are written as in .gitignore."""
    exclude: tuple[str, ...] = ()
    examples: Examples = Field(default_factory=Examples)

    def model_post_init(self, context: object, /) -> None:
        if not re.fullmatch(r"[a-z0-9][a-z0-9-]*/[a-z0-9][a-z0-9.-]*", self.id):
            raise ValueError(f"the id `{self.id}` is not `family/name` in lower case")
        check_patterns(self.paths, self.exclude)


def _ships(source: Source) -> bool:
    return source.path.startswith(str(POLICY))


class Rule:
    def __init__(self, source: Source) -> None:
        self.source = source
        # A shipped rule ends in its examples, which are half of its nodes and which no check needs.
        text = source.text.partition("\nexamples:")[0] if _ships(source) else source.text
        self.node = loading.document(Source(source.path, text))
        self.file = loading.build(RuleFile, self.node.data if self.node else {}, source, self.node)
        self.id = self.file.id
        self.level = self.file.severity
        self.paths = self.file.paths
        self.exclude = self.file.exclude
        self._check = self.file.check
        self._parameters: dict[type, Any] = {}
        self._check_origin = (source, self.node.get("check") if self.node else None)

    def adjusted(self, settings: Level | RuleSettings, source: Source, node: Node | None) -> Rule:
        """This rule with a config's or a profile's changes, which were written at `node`."""
        if not isinstance(settings, RuleSettings):
            settings = RuleSettings(severity=settings)
        rule = copy(self)
        rule._parameters = {}
        rule.level = self.level if settings.severity is None else settings.severity
        rule.paths = self.paths if settings.paths is None else settings.paths
        rule.exclude = self.exclude + settings.exclude
        if settings.with_:
            rule._check = self._check | settings.with_
            rule._check_origin = (source, node.get("with") if node else None)
        return rule

    @cached_property
    def examples(self) -> Examples:
        return loading.load(RuleFile, self.source).examples

    @property
    def enabled(self) -> bool:
        return self.level not in ("off", False)

    @property
    def severity(self) -> Severity:
        """The severity of its findings. A rule that is off but runs anyway, as on its examples, gives notices."""
        return self.level if self.level in ("error", "warning") else "notice"

    @property
    def is_shipped(self) -> bool:
        """Whether all of its `check` comes with the package. The tests validate those, so a run may put that off."""
        return _ships(self.source) and _ships(self._check_origin[0])

    @property
    def kind_name(self) -> str:
        return str(self.file.check.get("kind", ""))

    def parameters(self, model: type[loading.M]) -> loading.M:
        """What `check` says beside its `kind`."""
        if model not in self._parameters:
            written = {name: value for name, value in self._check.items() if name != "kind"}
            self._parameters[model] = loading.build(model, written, *self._check_origin)
        return cast(loading.M, self._parameters[model])

    def some_parameters(self, model: type[loading.M]) -> loading.M:
        """Like `parameters`, for a model that holds only some of them."""
        names = {loading.written_name(name) for name in model.model_fields}
        written = {name: value for name, value in self._check.items() if name in names}
        return loading.build(model, written, *self._check_origin)

    def refuse_kind(self, message: str) -> NoReturn:
        """Stops at the place where the kind was written."""
        check = self.node.get("check") if self.node else None
        loading.fail(self.source, (check.get("kind") or check).start if check else 0, message)

    def refuse(self, parameter: str, message: str) -> NoReturn:
        """Stops at the place where a parameter was written."""
        for source, node in (self._check_origin, (self.source, self.node.get("check") if self.node else None)):
            if node and parameter in node.keys:
                loading.fail(source, node.keys[parameter].start, f"`{parameter}`: {message}")
        loading.fail(self.source, 0, message)

    def covers(self, path: str) -> bool:
        return (not self.paths or matcher(self.paths)(path)) and not matcher(self.exclude)(path)

    def message(self, values: Mapping[str, object]) -> str:
        return re.sub(r"\{([\w.-]+)\}", lambda name: str(values.get(name[1], name[0])), self.file.message.strip())
