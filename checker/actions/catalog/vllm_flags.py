"""vLLM's flags: `add_argument` calls whose settings `get_kwargs` derives from the fields of a config class."""

from __future__ import annotations

import re
from functools import partial
from typing import Any

from checker.actions.catalog.declarations import by_name, first_name, flag_facts
from checker.actions.catalog.expressions import alternatives
from checker.actions.catalog.extracted import Extracted
from checker.actions.catalog.hints import entry_points, hints_of, registered_names
from checker.actions.catalog.package import Package
from checker.actions.catalog.reader import Field, Hook, Parser, Reader
from checker.actions.catalog.schemas import Schemas, is_dataclass
from checker.actions.catalog.symbols import UNKNOWN, Call, Class, Foreign, Function, Generic, name_of
from checker.actions.catalog.vllm_values import Origin, Values

_ENGINE = "vllm.engine.arg_utils"
# These are handed the parser and add nothing to it, unless a platform plugin is installed.
_IDLE = ("pre_register_and_update", "show_filtered_argument_or_group_from_help")


def read_flags(package: Package) -> Extracted:
    """Everything of a release but its variables."""
    classes: dict[Class, dict[str, Any]] = {}
    idle: dict[str, Hook] = dict.fromkeys(_IDLE, lambda *_: None)
    reader = Reader(package, {"get_kwargs": partial(_keywords_by_field, classes), **idle})
    engine, serve = reader.need_module(_ENGINE), reader.need_module("vllm.entrypoints.cli.serve")
    builders = {
        "engine": reader.need(engine, "AsyncEngineArgs.add_cli_args", Function),
        "server": reader.need(serve, "make_arg_parser", Function),
        "command": reader.need(serve, "ServeSubcommand.subparser_init", Function),
    }
    parser_class: Class = reader.need(engine, "FlexibleArgumentParser", Class)
    inverses, found = _inverses(reader, parser_class), {}
    hints = hints_of(package.name)
    schemas = Schemas(reader, registered_names(reader, hints))
    values = Values(schemas, reader.need(engine, "AsyncEngineArgs", Class))
    takes_pairs = "is json.loads and" in engine.text  # `a=1,b=2` stands for an object
    for scope, builder in builders.items():
        parser = Parser()
        reader.follow(builder, [parser])
        if not any("--model" in declared.names for declared in parser.declarations):
            builder.module.refuse(builder.node, f"`{builder.name}` does not lead to `--model`")
        for declared in parser.declarations:
            if first_name(declared) not in found:
                facts = flag_facts(reader, declared, inverses)
                if "negations" in facts and facts.get("initial") == "null":
                    facts["default"] = "auto"
                if takes_pairs and facts.get("type") == "json":
                    facts["type"] = "json-or-text"
                facts |= values.facts(declared, facts)
                found[first_name(declared)] = declared, facts if scope == "engine" else facts | {"scope": scope}
    loader = reader.member(parser_class, "load_config_file")
    negates = isinstance(loader, Function) and "--no-" in loader.code
    traits = {"config-false": "negated" if negates else "dropped", **entry_points(reader, hints)}
    return Extracted(traits, by_name(found.values()), schemas=schemas.classes)


def _inverses(reader: Reader, parser_class: Class) -> dict[str, str]:
    """A parser may put an action of its own in the place of `BooleanOptionalAction`."""
    module = parser_class.module
    replaced = re.search(r"""register\(\s*["']action["'],\s*[\w.]*BooleanOptionalAction,\s*(\w+)""", parser_class.code)
    inverses: dict[str, str] = reader.need(module, f"{replaced[1]}._inverse_prefixes", dict) if replaced else {}
    return inverses


def _keywords_by_field(classes: dict[Class, dict[str, Any]], reader: Reader, call: Call) -> Any:
    record = call.arguments[0] if call.arguments else UNKNOWN
    if not isinstance(record, Class):
        return UNKNOWN
    if record not in classes:
        engine = reader.need_module(_ENGINE)
        computing = reader.member(engine, "_compute_kwargs")
        rules = computing.code if isinstance(computing, Function) else engine.text
        classes[record] = {
            field.name: _keywords(reader, field, rules) | {"origin": Origin(record, field)}
            for field in reader.fields(record)
        }
    return {name: dict(keywords) for name, keywords in classes[record].items()}


def _keywords(reader: Reader, field: Field, rules: str) -> dict[str, Any]:
    """`rules` is the text of the function that does this in the release."""
    hints = [Foreign("dict") if _is_dict(reader, hint) else hint for hint in alternatives(field.hint)]
    kinds: dict[str, Any] = {"None" if hint is None else name_of(hint): hint for hint in hints}
    record = next((hint for hint in hints if isinstance(hint, Class) and is_dataclass(reader, hint)), None)
    keywords: dict[str, Any] = {"default": field.default, "help": ""}
    if "is_type_in_union" in rules:  # the first form of `get_kwargs` knew only plain types
        return keywords | {"type": field.hint}
    if record:
        # A class with `from_cli` may take text that is not JSON.
        has_own_parser = "from_cli" in rules and "from_cli" in record.bindings
        keywords["type"] = Foreign("str" if has_own_parser else "parse_dataclass")
    elif kinds.keys() == {"bool", "str", "None"} and "{bool, str, type(None)}" in rules:
        keywords["nargs"] = "?"
    elif "bool" in kinds:
        unset = "auto" if field.default is None or field.default is True else None
        keywords |= {"action": Foreign("BooleanOptionalAction"), "unset": unset}
    elif "Literal" in kinds:
        keywords |= _literal(hints)
    elif name := next((name for name in ("tuple", "list", "set") if isinstance(kinds.get(name), Generic)), None):
        members = kinds[name].arguments
        keywords["nargs"] = len(members) if name == "tuple" and ... not in members else "+"
        keywords |= _literal(members[:1]) if name_of(members[0]) == "Literal" else {"type": members[0]}
    else:
        keywords["type"] = Foreign(_converter(field.name, kinds, rules))
    if "None" in kinds and "bool" not in kinds:
        keywords["type"] = Call(Foreign("optional_type"), [keywords.get("type")], {})
    return keywords


def _is_dict(reader: Reader, hint: Any) -> bool:
    return isinstance(hint, Class) and any(name_of(base) == "dict" for base in reader.bases(hint))


def _literal(hints: list[Any]) -> dict[str, Any]:
    """Next to `str`, or to a type that cannot be read, the values are only suggestions."""
    options = [option for hint in hints if name_of(hint) == "Literal" for option in hint.arguments]
    closed = all(hint is None or name_of(hint) not in ("str", "") for hint in hints)
    kind = "int" if all(type(option) is int for option in options) else "str"
    return {"type": Foreign(kind), **({"choices": options} if closed else {})}


def _converter(field: str, kinds: dict[str, Any], rules: str) -> str:
    if "" in kinds:
        return "str"
    if "int" in kinds:
        if re.search(rf"""== ["']{field}["']:\s+\S+ = human_readable_int_or_auto""", rules):
            return "human_readable_int_or_auto"
        return "human_readable_int" if re.search(rf"""["']{field}["']""", rules) else "int"
    if "float" in kinds:
        return "float"
    if "dict" in kinds:
        return "loads" if kinds.keys() <= {"dict", "None"} else "union_dict_and_str"
    return "str"
