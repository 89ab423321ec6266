"""Turns the annotations of pydantic classes into JSON Schema.

What cannot be read becomes `{}`, which takes any value. engines/values.py describes the keywords that start with `x-`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import libcst as cst

from checker.actions.catalog.expressions import CONSTANT
from checker.actions.catalog.reader import Field, Reader
from checker.actions.catalog.symbols import UNKNOWN, Call, Class, Foreign, Frame, Function, Generic, is_text, name_of
from checker.engines.records import Facts

NULL: Facts = {"type": "null"}
TEXT: Facts = {"type": "string"}
_TYPES = {"int": "integer", "float": "number", "bool": "boolean", "str": "string", "Path": "string"}
_TYPES |= dict.fromkeys(("dict", "Dict", "Mapping"), "object")
_TYPES |= dict.fromkeys(("list", "List", "set", "frozenset", "tuple"), "array")
_BOUNDS = {"gt": "exclusiveMinimum", "ge": "minimum", "lt": "exclusiveMaximum", "le": "maximum"}

# The validators that run before a field's type is checked and whose effect is known, as `_squeezed` writes them.
_LETS_NONE_THROUGH = r"ifVisNone:return(V|None)returnhandler\(V\)|returnNoneifVisNoneelsehandler\(V\)"
_LOWERS = r'ifisinstance\(V,str\):returnV\.lower\(\)(?P<dashes>\.replace\("-","_"\))?returnV'
_BUILDS_ITS_CLASS = r"ifisinstance\(V,dict\):return\w+\(\*\*V\)returnV"
_CHANGES_A_MAPPING = r"\.(pop|update)\(|\]=[^=]|del\w+\[|\{[^{}]*for|return(?!ArgsKwargs)[\w.]+\([Vv]"
_LOOKS_UP_A_MEMBER = r"\[V\.upper\(\)\]|V\.upper\(\).*__members__"


class Schemas:
    """The schemas of one release. `names` narrows the text fields, by `Class.field`, that hold a registered name."""

    def __init__(self, reader: Reader, names: Mapping[str, Facts]) -> None:
        self.reader = reader
        self.names = names
        self.classes: dict[str, Facts] = {}

    def of_class(self, record: Class) -> Facts:
        """A reference to the schema of a class, which is kept in `classes`."""
        if not is_validated(self.reader, record):
            return {}
        if record.name not in self.classes:
            self.classes[record.name] = {}  # a class may hold itself
            self.classes[record.name] = self._object(record)
        return {"$ref": f"#/$defs/{record.name}"}

    def of_field(self, record: Class, field: Field) -> Facts:
        specifier = self.reader.specifier(field)
        if specifier.get("init") is False:
            return {}
        schema = self._of_hint(field.hint)
        for validator in _early_validators(self.reader, record, field.name):
            schema = self._validated_by(validator, schema, field.hint)
        if schema:
            schema = _bounded(schema, specifier)
            if registered := self.names.get(f"{record.name}.{field.name}"):
                schema = _narrowed(schema, registered)
        return any_of([schema, NULL]) if field.default is None else schema

    def _object(self, record: Class) -> Facts:
        lineage = self.reader.lineage(record)
        code = "".join(part.code for part in lineage)
        if re.search(r"""alias\w*=|model_validator\(\s*mode=["']wrap""", code) or self._rewrites_its_input(lineage):
            return {"type": "object"}
        properties: Facts = {name: {} for part in lineage for name in part.annotated}
        for field in self.reader.fields(record):
            default = {"default": field.default} if is_plain(field.default) and field.default is not None else {}
            properties[field.name] = self.of_field(record, field) | default
        closed = {"additionalProperties": False} if _forbids_other_keys(self.reader, record) else {}
        return {"type": "object", "properties": properties, **closed}

    def _rewrites_its_input(self, lineage: Sequence[Class]) -> bool:
        """A validator that runs first and passes on all that it was given can refuse, but allows nothing more."""
        return any(
            _mode(part, decorator) == "before" and re.search(_CHANGES_A_MAPPING, _squeezed(method))
            for part in lineage
            for method, decorator in _decorated(part, "model_validator")
        )

    def _of_hint(self, hint: Any) -> Facts:
        if hint is None:
            return NULL
        if isinstance(hint, Class):
            return _by_value(self.reader, hint) if is_enum(self.reader, hint) else self.of_class(hint)
        if isinstance(hint, Foreign):
            return {"type": _TYPES[hint.name]} if hint.name in _TYPES else {}
        return self._of_generic(hint) if isinstance(hint, Generic) else {}

    def _of_generic(self, hint: Generic) -> Facts:
        first, *rest = hint.arguments
        if hint.name == "Union":  # No text or JSON is a class.
            return any_of([self._of_hint(member) for member in hint.arguments if name_of(member) != "type"])
        if hint.name == "Literal":
            return {"enum": list(dict.fromkeys(hint.arguments))} if all(map(is_plain, hint.arguments)) else {}
        if hint.name == "InitVar":
            return self._of_hint(first)
        if hint.name == "Annotated" and all(isinstance(note, Call) and note.name == "Field" for note in rest):
            return _bounded(self._of_hint(first), {key: limit for note in rest for key, limit in note.keywords.items()})
        kind = _TYPES.get(hint.name)
        if kind == "object" and rest and (member := self._of_hint(rest[0])):
            return {"type": kind, "additionalProperties": member}
        if kind == "array" and rest in ([], [...]) and (member := self._of_hint(first)):
            return {"type": kind, "items": member}
        return {"type": kind} if kind else {}

    def _validated_by(self, validator: Function, schema: Facts, hint: Any) -> Facts:
        code = _squeezed(validator)
        if re.fullmatch(_LETS_NONE_THROUGH, code):
            return any_of([schema, NULL])
        if re.fullmatch(_BUILDS_ITS_CLASS, code):
            return schema
        if lowers := re.fullmatch(_LOWERS, code):
            fold = {"x-fold": "dashes" if lowers["dashes"] else "case"}
            return any_of([part | fold if "enum" in part else part for part in members(schema)])
        kinds = hint.arguments if name_of(hint) == "Union" else [hint]
        enum = next((kind for kind in kinds if isinstance(kind, Class) and is_enum(self.reader, kind)), None)
        if enum and re.search(_LOOKS_UP_A_MEMBER, code):
            named = [*enum_members(self.reader, enum), *re.findall(r'V(?:\.lower\(\))?=="(\w+)"', code)]
            numbers = [value for value in enum_members(self.reader, enum).values() if type(value) is int]
            self.classes[enum.name] = self.classes.get(enum.name) or {"enum": [], "x-fold": "case"}
            self.classes[enum.name]["enum"] = list(dict.fromkeys([*self.classes[enum.name]["enum"], *named, *numbers]))
            reference = {"$ref": f"#/$defs/{enum.name}"}
            return any_of([reference, NULL]) if None in kinds else reference
        return {}


def members(schema: Facts) -> list[Facts]:
    """The alternatives of a union, or the schema itself."""
    found: list[Facts] = schema.get("anyOf", [schema])
    return found


def any_of(schemas: Sequence[Facts]) -> Facts:
    flat = [part for schema in schemas for part in members(schema)]
    distinct = [part for index, part in enumerate(flat) if part not in flat[:index]]
    if not distinct or {} in distinct:
        return {}
    return distinct[0] if len(distinct) == 1 else {"anyOf": distinct}


def _bounded(schema: Facts, specifier: Mapping[str, Any]) -> Facts:
    bounds = {word: specifier[key] for key, word in _BOUNDS.items() if type(specifier.get(key)) in (int, float)}
    return any_of([part | bounds if part.get("type") in ("integer", "number") else part for part in members(schema)])


def _narrowed(schema: Facts, registered: Facts) -> Facts:
    """Puts the registered names in the place of "any text", and of the names that were suggested beside it."""
    if TEXT not in members(schema):
        return schema
    return any_of([registered, *(part for part in members(schema) if part != TEXT and "enum" not in part)])


def is_plain(value: Any) -> bool:
    """Whether JSON can hold it as it is."""
    return all(map(is_plain, value)) if isinstance(value, list) else type(value) in CONSTANT


def is_enum(reader: Reader, record: Class) -> bool:
    return any(name_of(base).endswith("Enum") for part in reader.lineage(record) for base in reader.bases(part))


def enum_members(reader: Reader, enum: Class) -> dict[str, Any]:
    named = (name for name, steps in enum.bindings.items() if isinstance(steps[0], cst.Assign) and name[0] != "_")
    return {name: reader.member(enum, name) for name in named}


def _by_value(reader: Reader, enum: Class) -> Facts:
    values = list(enum_members(reader, enum).values())
    if "_missing_" in enum.bindings or not values:
        return {}
    if all(type(value) is int for value in values):
        return {"type": "integer", "enum": values}
    return {"enum": values} if all(map(is_text, values)) else {}


def _decorators(record: Class) -> str:
    return " ".join(record.module.code(decorator.decorator) for decorator in record.node.decorators)


def is_dataclass(reader: Reader, record: Class) -> bool:
    return any(re.search(r"\b(config|dataclass)\b", _decorators(part)) for part in reader.lineage(record))


def _wrapper(reader: Reader, record: Class) -> str:
    """The code of the package's own `@config`, if the class has it."""
    found = reader.named("config", Frame(record.module)) if re.match(r"config\b", _decorators(record)) else UNKNOWN
    return found.code if isinstance(found, Function) else ""


def is_validated(reader: Reader, record: Class) -> bool:
    """Whether it is a pydantic model or dataclass, with no base that cannot be read."""
    bases = {
        name_of(base) for part in reader.lineage(record) for base in reader.bases(part) if not isinstance(base, Class)
    }
    if bases:
        return bases == {"BaseModel"}
    origin = getattr(record.module.bindings.get("dataclass", [None])[0], "module", "")
    is_pydantic = origin.startswith("pydantic") and re.search(r"\bdataclass\b", _decorators(record))
    return bool(is_pydantic) or "ConfigDict(" in _wrapper(reader, record)


def _forbids_other_keys(reader: Reader, record: Class) -> bool:
    stated = re.search(r"""extra=["'](\w+)""", _decorators(record) + _wrapper(reader, record))
    return stated is not None and stated[1] == "forbid"


def _decorated(record: Class, decorator_name: str) -> Iterator[tuple[Function, cst.Call]]:
    for node in record.statements:
        for decorator in node.decorators if isinstance(node, cst.FunctionDef) else ():
            call = decorator.decorator
            if isinstance(call, cst.Call) and record.module.code(call.func).endswith(decorator_name):
                yield Function(record.module, cst.ensure_type(node, cst.FunctionDef), record), call


def _mode(record: Class, decorator: cst.Call) -> str:
    stated = re.search(r"""mode=["'](\w+)""", record.module.code(decorator))
    return stated[1] if stated else "after"


def _early_validators(reader: Reader, record: Class, field: str) -> Iterator[Function]:
    for part in reader.lineage(record):
        for method, decorator in _decorated(part, "field_validator"):
            fields = [reader.value(given.value, Frame(part.module)) for given in decorator.args if not given.keyword]
            is_named = field in fields or "*" in fields or not all(map(is_text, fields))
            if is_named and _mode(part, decorator) != "after":
                yield method


def _squeezed(method: Function) -> str:
    """The body of a validator without its docstring, comments and blanks, and with `V` for the value."""
    body = re.sub(r'""".*?"""|#[^\n]*', "", method.module.code(method.node.body), flags=re.DOTALL)
    given = method.parameters[1].name.value if len(method.parameters) > 1 else "value"
    return re.sub(r"\s+", "", re.sub(rf"\b{given}\b", "V", body)).replace("'", '"')
