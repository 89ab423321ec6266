"""What vLLM's config classes require of the value that a flag hands them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst

from checker.actions.catalog.declarations import destination, first_name
from checker.actions.catalog.expressions import alternatives, settled
from checker.actions.catalog.reader import Declaration, Field
from checker.actions.catalog.schemas import NULL, TEXT, Schemas, any_of, is_dataclass, is_validated, members
from checker.actions.catalog.symbols import Call, Class, name_of
from checker.engines.records import Facts


class Origin(NamedTuple):
    """The field that a flag's settings were derived from."""

    record: Class
    field: Field


class Passing(NamedTuple):
    """A parsed value that goes unchanged into a field."""

    record: str
    field: str
    dest: str


class Values:
    """`arguments` is the class that holds the parsed flags and builds the configs from them."""

    def __init__(self, schemas: Schemas, arguments: Class) -> None:
        self._schemas = schemas
        self._reader = schemas.reader
        lineage = self._reader.lineage(arguments)
        self._code = "".join(part.code for part in lineage)
        self._handed_on = {passing: switch for part in lineage for passing, switch in _handed_on(part)}

    def facts(self, declaration: Declaration, flag: Facts) -> Facts:
        origin: Origin | None = declaration.keywords.get("origin")
        if flag.get("takes") == 0 or flag.get("choices"):
            return {}
        if registered := self._schemas.names.get(first_name(declaration)):
            return {"fits": registered}
        return self._of_field(declaration, origin, flag) if origin else {}

    def _of_field(self, declaration: Declaration, origin: Origin, flag: Facts) -> Facts:
        dest, (record, field) = destination(declaration), origin
        hints = (hint for hint in alternatives(field.hint) if isinstance(hint, Class))
        filled = next((hint for hint in hints if is_dataclass(self._reader, hint)), None)
        if filled:  # a class with a parser of its own may take anything
            return self._of_class(declaration, filled) if flag.get("type") in ("json", "json-or-text") else {}
        passing = Passing(record.name, field.name, dest)
        if passing not in self._handed_on or not is_validated(self._reader, record):
            return {}
        schema = self._schemas.of_field(record, field)
        # The parser has seen to a plain type already.
        is_plain = all(part.keys() <= {"type"} or part.get("type") == "array" for part in members(schema))
        if not schema or (flag.get("type") != "json" and (is_plain or TEXT in members(schema))):
            return {}
        switch = self._handed_on[passing]
        return {"fits": schema | {"x-needs": f"--{switch.replace('_', '-')}"} if switch else schema}

    def _of_class(self, declaration: Declaration, filled: Class) -> Facts:
        converter, dest = settled(declaration.keywords.get("type")), destination(declaration)
        while isinstance(converter, Call) and converter.arguments:
            converter = converter.arguments[0]
        if name_of(converter) == "parse_dataclass":
            return {"fits": self._schemas.of_class(filled) or {"type": "object"}, "eager": True}
        if not re.search(rf"\b{filled.name}\(\*\*(self\.{dest}|cfg)\)", self._code):
            return {}
        undashed = re.search(rf"""replace\("-", "_"\): \w+\s+for \w+, \w+ in self\.{dest}\.items""", self._code)
        schema = self._schemas.of_class(filled) or {"type": "object"}
        return {"fits": any_of([schema | {"x-dashed-keys": True} if undashed else schema, NULL])}


def _handed_on(arguments: Class) -> Iterator[tuple[Passing, str | None]]:
    """Each `Class(field=self.dest)` that a method always runs, or runs if `self.switch` is on, with that switch."""
    methods = (node for node in arguments.statements if isinstance(node, cst.FunctionDef))
    lines = (line for method in methods for line in method.body.body if isinstance(line, cst.SimpleStatementLine))
    for statement in (statement for line in lines for statement in line.body):
        value = getattr(statement, "value", None)
        if not isinstance(value, cst.IfExp):
            yield from ((passing, None) for passing in _passings(value))
        elif switch := _attribute_of_self(value.test):
            yield from ((passing, switch) for passing in _passings(value.body))


def _passings(call: cst.CSTNode | None) -> Iterator[Passing]:
    if isinstance(call, cst.Call) and isinstance(call.func, cst.Name):
        for given in call.args:
            yield from _passings(given.value)
            if given.keyword and (dest := _attribute_of_self(given.value)):
                yield Passing(call.func.value, given.keyword.value, dest)


def _attribute_of_self(node: cst.BaseExpression) -> str | None:
    is_own = isinstance(node, cst.Attribute) and isinstance(node.value, cst.Name) and node.value.value == "self"
    return cst.ensure_type(node, cst.Attribute).attr.value if is_own else None
