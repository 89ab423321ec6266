"""Loads the files that configure `policy` into pydantic models, and says where a file is wrong."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Annotated, Any, NoReturn, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from checker.core.errors import UsageError
from checker.core.nodes import Node
from checker.core.source import Source
from checker.core.wording import did_you_mean
from checker.core.yaml import read_yaml

FORMAT_VERSION = 1


def written_name(field: str) -> str:
    """`at_least` is written `at-least`, and `not_` is written `not`."""
    return field.rstrip("_").replace("_", "-")


class Model(BaseModel):
    """A part of one of our own files. `model_post_init` may raise ValueError to refuse it.

    A module of many models does without `from __future__ import annotations`, since pydantic would have to compile
    each annotation on every run.
    """

    model_config = ConfigDict(
        frozen=True, extra="forbid", alias_generator=written_name, validate_by_name=True, defer_build=True
    )


M = TypeVar("M", bound=Model)


def check_expression(text: str, field: str | None = None) -> re.Pattern[str]:
    """Compiles a regular expression, or raises a ValueError that names its field or else quotes it."""
    try:
        return re.compile(text)
    except (re.error, RecursionError, OverflowError) as error:
        raise ValueError(f"`{field or text}` is not a regular expression: {error}") from error


Pattern = Annotated[str, AfterValidator(lambda text: check_expression(text).pattern)]


def shipped_source(file: Path) -> Source:
    return Source(str(file), file.read_text(encoding="utf-8"))


def document(source: Source) -> Node | None:
    """The one document of a policy file, once it is known to be sound YAML of a version that can be read."""
    parsed = read_yaml(source)
    if parsed.faults:
        fail(source, parsed.faults[0].span.start, parsed.faults[0].message)
    if len(parsed.documents) > 1:
        fail(source, parsed.documents[1].start, "a policy file holds one YAML document, and this is a second")
    version = parsed.root.get("version") if parsed.root else None
    if version and isinstance(version.data, int) and version.data > FORMAT_VERSION:
        fail(source, version.start, f"format version {version.data} needs a newer release of `policy`")
    return parsed.root


def load(model: type[M], source: Source) -> M:
    root = document(source)
    return build(model, {} if root is None or root.data is None else root.data, source, root)


def json_of(source: Source) -> Any:
    """The data of a policy file that is written in JSON."""
    try:
        return json.loads(source.text)
    except ValueError as error:
        fail(source, getattr(error, "pos", 0), f"this is not JSON: {getattr(error, 'msg', error)}")
    except RecursionError:
        fail(source, 0, "this is nested too deeply to be read")


def build(model: type[M], data: Any, source: Source, node: Node | None = None) -> M:
    """Validates the data. `node` is where it was written, for the place of an error."""
    try:
        return model.model_validate(data, by_name=False)
    except ValidationError as failure:
        # A union reports an error for each member; the one that got furthest says most.
        error = max(failure.errors(), key=lambda error: _rank(error, data))
    steps = _steps(error, data)
    return fail(source, _offset(node, steps), _message(model, error, steps))


def fail(source: Source, offset: int, message: str) -> NoReturn:
    line, column = source.position(min(offset, len(source.text)))
    raise UsageError(f"{source.path}:{line}:{column}: {message}")


def _message(model: type[Model], error: ErrorDetails, steps: list[str | int]) -> str:
    field = ".".join(map(str, steps))
    if error["type"] == "extra_forbidden":
        return f"unknown field `{field}`{did_you_mean(str(steps[-1]), _field_names(model) - {steps[-1]})}"
    if error["type"] == "missing":
        return f"`{'.'.join(map(str, (*steps, error['loc'][-1])))}` is required"
    reason = "should be a mapping" if error["type"] == "model_type" else error["msg"]
    reason = reason.removeprefix("Value error, ").removeprefix("Input ").replace("a valid tuple", "a list")
    return f"`{field}`: {reason}" if field else reason


def _rank(error: ErrorDetails, data: Any) -> tuple[bool, int, bool]:
    return error["type"] == "value_error", len(_steps(error, data)), error["type"] == "extra_forbidden"


def _steps(error: ErrorDetails, data: Any) -> list[str | int]:
    """The error's location without the names of union members."""
    steps = []
    for step in error["loc"]:
        if (isinstance(data, dict) and step in data) or (isinstance(data, list) and isinstance(step, int)):
            steps.append(step)
            data = data[step]  # type: ignore[index]
    return steps


def _offset(node: Node | None, steps: list[str | int]) -> int:
    offset = node.start if node else 0
    for step in steps:
        if node and isinstance(step, int) and step < len(node.items):
            node = node.items[step]
            offset = node.start
        elif node and isinstance(step, str) and step in node.entries:
            offset, node = node.keys[step].start, node.entries[step]
        else:
            break
    return offset


def _field_names(model: type[Model]) -> set[str]:
    schema = model.model_json_schema()
    return {name for part in (schema, *schema.get("$defs", {}).values()) for name in part.get("properties", ())}
