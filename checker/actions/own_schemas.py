"""JSON Schemas of `policy`'s own formats, made from the models that read them."""

from __future__ import annotations

import ast
import inspect
from itertools import pairwise
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from checker.checks.cookbook.lock import Lock
from checker.checks.kinds import KINDS
from checker.checks.launch.tables import EngineLaunch, Tables
from checker.config.loading import Model, written_name
from checker.config.profile import Profile
from checker.config.rules import RuleFile
from checker.config.settings import Settings
from checker.engines.engine import Engine
from checker.engines.hardware import Hardware
from checker.engines.records import Overlay
from checker.engines.reference import Reference
from checker.engines.refusals.data import WrittenFile
from checker.linter.baseline import Baseline
from checker.reports.json import JsonReport

MODELS: dict[str, type] = {
    "baseline": Baseline,
    "config": Settings,
    "rule": RuleFile,
    "profile": Profile,
    "report": JsonReport,
    "cookbook-lock": Lock,
    "engine": Engine,
    "engine-launch": EngineLaunch,
    "launch": Tables,
    "hardware": Hardware,
    "engine-overlay": Overlay,
    "engine-reference": Reference,
    "engine-refusals": WrittenFile,
}


class _Described(GenerateJsonSchema):
    """Describes each field by the string below it. pydantic's own setting for that reads the source on every start."""

    def model_schema(self, schema: core_schema.ModelSchema) -> JsonSchemaValue:
        described = super().model_schema(schema)
        for model in reversed(schema["cls"].__mro__):
            if issubclass(model, Model):
                for name, text in _field_docstrings(model).items():
                    described["properties"][written_name(name)]["description"] = text
        return described


def _field_docstrings(model: type[Model]) -> dict[str, str]:
    found = {}
    for definition in ast.walk(ast.parse(inspect.getsource(model))):
        if not isinstance(definition, ast.ClassDef):
            continue
        for pair in pairwise(definition.body):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str(text))):
                    found[name] = inspect.cleandoc(text)
    return found


def generated(name: str) -> dict[str, Any]:
    schema: dict[str, Any] = TypeAdapter(MODELS[name]).json_schema(schema_generator=_Described)
    if name == "rule":
        _add_kinds(schema)
    if name == "profile":
        _allow_deleting(schema)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _add_kinds(schema: dict[str, Any]) -> None:
    """`check` takes the parameters of the kind that it names."""
    cases = []
    for kind in KINDS:
        params = TypeAdapter(KINDS[kind].params).json_schema(
            ref_template=f"#/$defs/{kind}.{{model}}", schema_generator=_Described
        )
        schema["$defs"].update({f"{kind}.{name}": part for name, part in params.pop("$defs", {}).items()})
        params.setdefault("properties", {})["kind"] = {"const": kind}
        cases.append({"if": {"properties": {"kind": {"const": kind}}}, "then": params})
    schema["properties"]["check"] |= {
        "required": ["kind"],
        "properties": {"kind": {"enum": list(KINDS)}},
        "allOf": cases,
    }


def _allow_deleting(schema: dict[str, Any]) -> None:
    """In a profile that extends another, null deletes an entry."""
    for model in (schema, *schema["$defs"].values()):
        for field in model.get("properties", {}).values():
            if isinstance(entries := field.get("additionalProperties"), dict):
                field["additionalProperties"] = {"anyOf": [entries, {"type": "null"}]}
