"""Turns the errors of jsonschema into short sentences, one for each faulty place."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from typing import Any

from checker.checks.schema.keywords import COMPARISONS, Slice
from checker.core.spelling import near_miss
from checker.core.structs import Struct
from checker.core.wording import count, did_you_mean, listing, shortened

Path = tuple[str | int | Slice, ...]
_TYPES = {
    "object": "a mapping",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "null": "empty",
}
_BOUNDS = {"minimum": "at least", "maximum": "at most", "exclusiveMinimum": "above", "exclusiveMaximum": "below"}
_UNITS = {"Length": "character", "Items": "item", "Properties": "field"}


class SchemaFault(Struct):
    path: Path
    complaint: str  # follows the name of what is at `path`
    at_key: bool = False
    unknown: bool = False  # a field that the schema does not list, and that may be new
    certain: bool = True
    wants: str | None = None  # the type that a value of the wrong type should have

    @property
    def name(self) -> str:
        return _name(self.path)

    @property
    def message(self) -> str:
        return f"{self.name} {self.complaint}"


def _name(path: Path) -> str:
    steps = [step for step in path if not isinstance(step, Slice)]
    if not steps:
        return "the document"
    if isinstance(steps[-1], str):
        return f"`{steps[-1]}`"
    return f"this item of {_name(tuple(steps[:-1]))}" if steps[:-1] else "this entry"


def explain(errors: Iterable[Any], growing: bool) -> list[SchemaFault]:
    """One fault for each place. In a `growing` schema an unknown field is never a fault in itself."""
    errors = list(errors)
    missing: dict[Path, list[str]] = {}
    for error in errors:
        if error.validator == "required" and isinstance(error.validator_value, list):
            absent = missing.setdefault(tuple(error.absolute_path), [])
            absent += [name for name in error.validator_value if name not in error.instance and name not in absent]
    found: dict[tuple[Path, bool], SchemaFault] = {}
    explained: set[Path] = set()  # mappings in which a misspelt field accounts for the missing one
    for error in sorted(errors, key=lambda error: (not _is_closed(error), error.validator != "type")):
        path = tuple(error.absolute_path)
        if _is_closed(error):
            for fault in _unknown_fields(error, missing.get(path, []), growing):
                found.setdefault((fault.path, fault.unknown), fault)
                if not fault.unknown:
                    explained.add(path)
        elif not (path in explained and error.validator in ("required", "anyOf", "oneOf") and not missing.get(path)):
            fault = _fault(error, missing.get(path, []))
            if (earlier := found.get((fault.path, False))) is None or fault.certain > earlier.certain:
                found[fault.path, False] = fault
    return list(found.values())


def _is_closed(error: Any) -> bool:
    return error.validator == "additionalProperties" and error.validator_value is False


def _unknown_fields(error: Any, missing: list[str], growing: bool) -> Iterator[SchemaFault]:
    """Takes out of `missing` the fields that turn out to be misspelt."""
    known, patterns = error.schema.get("properties", {}), error.schema.get("patternProperties", {})
    absent = [name for name in known if name not in error.instance]
    for name in error.instance:
        if name in known or any(re.search(pattern, name) for pattern in patterns):
            continue
        meant = near_miss(name, absent) or next(iter(get_close_matches(name, missing, 1, 0.75)), None)
        hint = f"; did you mean `{meant}`?" if meant else did_you_mean(name, absent)
        is_fault = meant is not None and not growing
        if meant in missing and is_fault:
            missing.remove(meant)
        yield SchemaFault(
            (*error.absolute_path, name), f"is not a known field{hint}", at_key=True, unknown=not is_fault
        )


def _fault(error: Any, missing: list[str]) -> SchemaFault:
    schema = error.schema if isinstance(error.schema, dict) else {}
    path, keyword, value = tuple(error.absolute_path), error.validator, error.instance
    certain = schema.get("x-certain", True)
    if is_name := "propertyNames" in error.absolute_schema_path:
        path = (*path, value)
    at_key = is_name or isinstance(value, dict | list) or keyword in ("not", None)
    if keyword in COMPARISONS:
        return SchemaFault(path, error.message, certain=certain)
    if "x-message" in schema:
        return SchemaFault(path, schema["x-message"], at_key, certain=certain)
    if keyword == "required" and missing:
        return SchemaFault(path, f"lacks {listing(f'`{name}`' for name in missing)}", at_key, certain=certain)
    if keyword in ("anyOf", "oneOf") and (closest := _closest(error)):
        return _fault(closest, _absent(closest))
    expected = _expected(keyword, error.validator_value, schema)
    if expected is None:
        return SchemaFault(path, _other(keyword, error), at_key, certain=certain)
    complaint = f"is {_shown(value)}, but must be {expected}"
    if keyword == "enum" and isinstance(value, str):
        texts = [option for option in error.validator_value if isinstance(option, str)]
        meant = near_miss(value, texts)
        if schema.get("x-open") and not meant:
            complaint, certain = f"is {_shown(value)}, but the known values are {listing(map(_shown, texts), 8)}", False
        complaint += f"; did you mean `{meant}`?" if meant else did_you_mean(value, texts)
    wanted = error.validator_value if keyword == "type" else schema.get("type")
    wants = wanted[0] if isinstance(wanted, list) else wanted
    return SchemaFault(path, complaint, at_key, certain=certain, wants=wants if keyword == "type" else None)


def _absent(error: Any) -> list[str]:
    required = error.validator_value if error.validator == "required" else ()
    return [name for name in required if name not in error.instance] if isinstance(required, list) else []


def _closest(error: Any) -> Any:
    """The error of the only alternative that is meant for this type of value."""
    wrong_type = {
        inner.relative_schema_path[0] for inner in error.context if inner.validator == "type" and not inner.path
    }
    left = [
        inner
        for inner in error.context
        if inner.relative_schema_path and inner.relative_schema_path[0] not in wrong_type
    ]
    return left[0] if len({inner.relative_schema_path[0] for inner in left}) == 1 else None


def _expected(keyword: str | None, wanted: Any, schema: dict[str, Any]) -> str | None:
    if "x-expected" in schema:
        return str(schema["x-expected"])
    if keyword == "type":
        names = [wanted] if isinstance(wanted, str) else [name for name in wanted if name != "null"] or wanted
        return " or ".join(_TYPES.get(str(name), str(name)) for name in names)
    if keyword == "enum":
        return f"one of {', '.join(_shown(option) for option in wanted[:20] if option is not None)}"
    if keyword == "const":
        return _shown(wanted)
    if keyword == "pattern":
        return f"text that matches `{wanted}`"
    if keyword == "multipleOf":
        return f"a multiple of {wanted}"
    return f"{_BOUNDS[keyword]} {wanted}" if keyword in _BOUNDS else None


def _other(keyword: str | None, error: Any) -> str:
    if keyword and keyword[3:] in _UNITS:
        if not error.instance:
            return "must not be empty"
        bound = "at least" if keyword.startswith("min") else "at most"
        return f"must have {bound} {count(error.validator_value, _UNITS[keyword[3:]])}"
    if keyword == "uniqueItems":
        items = list(map(_shown, error.instance))
        repeated = next((item for at, item in enumerate(items) if items.index(item) < at), "an item")
        return f"has {repeated} twice"
    if keyword == "not" and isinstance(error.validator_value, dict) and error.validator_value.keys() == {"required"}:
        return f"must not have {listing(f'`{name}`' for name in error.validator_value['required'])}"
    if keyword in ("not", None):
        return "is not allowed" if isinstance(error.instance, dict | list) else f"must not be {_shown(error.instance)}"
    if keyword in ("anyOf", "oneOf"):
        return "fits none of the allowed forms" if error.context else "fits several forms, and must fit only one"
    return f"breaks `{keyword}`: {error.message[-160:]}"


def _shown(value: Any) -> str:
    if isinstance(value, dict | list):
        return _TYPES["object" if isinstance(value, dict) else "array"]
    if value is None or value == "":
        return "empty"
    text = value if isinstance(value, str) else json.dumps(value)
    return f"`{shortened(text, 80)}`"
