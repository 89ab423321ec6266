"""Holds files or facts to a JSON Schema."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import field
from typing import TYPE_CHECKING, Any, Literal

from checker.facts import Skipped
from checker.findings import Hit
from checker.globs import check_patterns, matcher
from checker.model import Model

if TYPE_CHECKING:
    from checker.rules import Rule
    from checker.schemas.compiled import Schema
    from checker.schemas.misfits import Misfit
    from checker.schemas.places import Placed
    from checker.snapshot import Snapshot


class Params(Model):
    """Reports each place that does not fit a JSON Schema. `{message}` says how, and `{field}` names the place.

    With neither `files` nor `fact`, it holds each file that the profile gives a role to the schemas of that role.
    """

    schema_: dict[str, Any] | str | None = None
    """A JSON Schema, or the name of one that is built in or in .policy/schemas/."""
    files: tuple[str, ...] = ()
    """YAML or JSON files, each document of which must fit. Patterns are written as in .gitignore."""
    roles: dict[str, str] = field(default_factory=dict)
    """A schema's name for each role, used where no profile gives one."""
    report: Literal["all", "faults", "unknown-fields"] = "all"
    """An unknown field that is a sure misspelling counts among the faults."""

    def __post_init__(self) -> None:
        check_patterns(self.files)
        if (self.schema_ is None) == bool(self.files):
            raise ValueError("`schema` goes with `files`")


def check(rule: Rule, params: Params, side: Snapshot) -> Iterator[Hit | Skipped]:
    return _check_files(rule, params, side) if params.files else _check_roles(params, side)


def _check_roles(params: Params, side: Snapshot) -> Iterator[Hit]:
    for role, source, root, names in side.documents():
        from checker.schemas.library import named
        from checker.schemas.places import judge

        keys = None
        if role == "master" and side.scope:
            keys = [key for key in root.entries if key in side.scope.keys or key not in side.configs]
        for name in names or filter(None, [params.roles.get(role)]):
            for placed in judge(source, root, named(side.policy.tree, name), keys):
                key = str(placed.misfit.path[0]) if role == "master" and placed.misfit.path else None
                for hit in _hit(params, placed):
                    yield hit._replace(subject=f"{key}: {hit.subject}", about=side.configs.get(key)) if key else hit


def _check_files(rule: Rule, params: Params, side: Snapshot) -> Iterator[Hit | Skipped]:
    from checker.readers.nodes import Scalar
    from checker.readers.yaml import read_yaml
    from checker.schemas.places import judge

    for path in filter(matcher(params.files), side.paths):
        source = side.tree.find(path)
        if source is None or (parsed := read_yaml(source)).broken:
            yield Skipped(path, f"it cannot be read as YAML or JSON, so {rule.id} did not judge it")
            continue
        written = [root for root in parsed.documents if root.start < root.end]
        for root in written or [Scalar(path, 0, 0, "")]:
            for placed in judge(source, root, _schema(rule, params, side)):
                yield from _hit(params, placed)


def _schema(rule: Rule, params: Params, side: Snapshot) -> Schema:
    from checker.schemas.library import named

    tree = side.policy.tree
    return named(tree, params.schema_) if isinstance(params.schema_, str) else rule.memo(_inline, tree)


def _inline(rule: Rule, tree: Any) -> Schema:
    from checker.schemas.compiled import Schema

    return Schema(rule.params.schema_, rule.source.path, tree)


def _is_reported(params: Params, misfit: Misfit) -> bool:
    return params.report in ("all", "unknown-fields" if misfit.unknown else "faults")


def _hit(params: Params, placed: Placed) -> Iterator[Hit]:
    misfit = placed.misfit
    if _is_reported(params, misfit):
        values = {"message": placed.message, "field": misfit.name}
        yield Hit(placed.span, misfit.message, values, cap=None if misfit.certain else "warning")
