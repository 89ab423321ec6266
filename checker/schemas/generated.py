"""JSON Schemas of `policy`'s own formats, made from the models that read them."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from checker import kinds

MODELS = {
    "config": ("checker.config", "Settings"),
    "rule": ("checker.rules", "RuleFile"),
    "profile": ("checker.layout.profile", "Profile"),
    "report": ("checker.reports.json", "JsonReport"),
    "cookbook-lock": ("checker.cookbook.lock", "Lock"),
    "engine-overlay": ("checker.engines.records", "Overlay"),
}


def generated(name: str) -> dict[str, Any]:
    from pydantic import TypeAdapter

    module, model = MODELS[name]
    schema: dict[str, Any] = TypeAdapter(getattr(import_module(module), model)).json_schema()
    if name == "rule":
        _add_kinds(schema)
    if name == "profile":
        _allow_deleting(schema)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _add_kinds(schema: dict[str, Any]) -> None:
    """`check` takes the parameters of the kind that it names."""
    from pydantic import TypeAdapter

    cases = []
    for kind in kinds.names():
        params = TypeAdapter(kinds.load(kind).Params).json_schema(ref_template=f"#/$defs/{kind}.{{model}}")
        schema["$defs"].update({f"{kind}.{name}": one for name, one in params.pop("$defs", {}).items()})
        params.setdefault("properties", {})["kind"] = {"const": kind}
        cases.append({"if": {"properties": {"kind": {"const": kind}}}, "then": params})
    schema["properties"]["check"] |= {
        "required": ["kind"],
        "properties": {"kind": {"enum": kinds.names()}},
        "allOf": cases,
    }


def _allow_deleting(schema: dict[str, Any]) -> None:
    """In a profile that extends another, null deletes an entry."""
    for model in (schema, *schema["$defs"].values()):
        for field in model.get("properties", {}).values():
            if isinstance(entries := field.get("additionalProperties"), dict):
                field["additionalProperties"] = {"anyOf": [entries, {"type": "null"}]}
