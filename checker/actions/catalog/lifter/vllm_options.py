"""vLLM's parsed arguments. A JSON object becomes the dataclass that it is declared to be, key by key."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator

from checker.actions.catalog.lifter import names
from checker.actions.catalog.lifter.frames import Frame
from checker.actions.catalog.lifter.logic import any_of, apply, either, negation
from checker.actions.catalog.lifter.objects import call, class_attribute, default_of, fields_of
from checker.actions.catalog.lifter.values import Arguments, Class, Native, Record, Table, Thing, Value, as_term, choose
from checker.engines.refusals.terms import NONE, TRUE, UNKNOWN, Term, const, name, term

_EMPTY = term("json", const("{}"))
_PLAIN_CONVERTERS = ("", "str", "int", "float", "loads", "nullable_str", "optional_type", "human_readable_int")
_SPECULATIVE, _SHORTHANDS = "speculative_config", ("spec_method", "spec_model", "spec_tokens")
_DEEPEST = 3
_NOT_FLAGS = {"subparser": const("serve"), "model_tag": NONE}


class Namespace(Thing):
    """What the parser returns."""

    def attribute(self, frame: Frame, name: str) -> Value:
        return UNKNOWN if name.startswith("_") else _NOT_FLAGS.get(name) or frame.lifter.program.read(name)

    def assign(self, frame: Frame, name: str, value: Value) -> None:
        if not name.startswith("_"):
            frame.write(name, as_term(value))


def engine_arguments(frame: Frame, kind: Class, prepare: Callable[[Frame], None]) -> Record:
    """`EngineArgs` before its `__post_init__`. `prepare` makes the rewrites that come before any value is checked."""
    fields = fields_of(frame, kind)
    for option in dict.fromkeys(_converted(frame, kind)):
        with frame.under(term("given", name(option))):
            frame.write(option, UNKNOWN)
    prepare(frame)
    engine = Record(kind, (), {option: _option(frame, option, *declared) for option, declared in fields.items()})
    if all(option in fields for option in _SHORTHANDS):
        written = frame.lifter.program.read(_SPECULATIVE)
        engine.fields["create_speculative_config"] = _merging_shorthands(engine, written)
    frame.lifter.records.append(engine)
    return engine


def _converted(frame: Frame, kind: Class) -> Iterator[str]:
    """The options whose text the parser hands to code of the engine's."""
    for _, method, node in names.class_body(frame.lifter, kind):
        for part in ast.walk(node) if method == "add_cli_args" else ():
            match part:
                case ast.Call(args=[ast.Constant(value=str(flag)), *_], keywords=keywords) if flag.startswith("--"):
                    types = (word.value for word in keywords if word.arg == "type")
                    called = (made.func if isinstance(made, ast.Call) else made for made in types)
                    if any(isinstance(it, ast.Lambda) or names.bare_name(it) not in _PLAIN_CONVERTERS for it in called):
                        yield flag[2:].replace("-", "_")


def _option(frame: Frame, option: str, owner: Class, node: ast.AnnAssign) -> Value:
    program, declared = frame.lifter.program, _declared_class(frame, owner, node)
    if option.startswith("_") or option == "model":
        return UNKNOWN
    if option == _SPECULATIVE:
        return choose(apply("is", program.read(option), NONE), NONE, _as_dictionary(frame, owner, program.read(option)))
    if declared and _is_dataclass(declared) and not _may_be_none(node):
        return _record(frame, declared, _or_empty(frame, option))
    default = default_of(frame, owner, node)
    if isinstance(default, Table) and not default.entries:
        return _or_empty(frame, option)
    if as_term(default).op == "const":
        program.defaults[option] = as_term(default)
    return _typed(frame, declared, program.read(option), True)


def _or_empty(frame: Frame, option: str) -> Term:
    frame.lifter.program.defaults[option] = NONE
    with frame.under(apply("is", frame.lifter.program.read(option), NONE)):
        frame.write(option, _EMPTY)
    return frame.lifter.program.read(option)


def _as_dictionary(frame: Frame, owner: Class, value: Term) -> Value:
    """The speculative config, which is edited as a dictionary before it becomes its class."""
    if not isinstance(kind := names.global_of(frame.lifter, owner.module, "SpeculativeConfig"), Class):
        return UNKNOWN
    keys = [const(key) for key in fields_of(frame, kind) if not key.startswith("target_")]
    return Table([(apply("in", key, value), key, apply("[]", value, key)) for key in keys])


def _merging_shorthands(engine: Record, written: Term) -> Native:
    """`create_speculative_config`, given one dictionary: it would make another for each shorthand flag."""

    def run(frame: Frame, args: Arguments, keywords: Table) -> Value:
        values = (written, *(as_term(engine.fields[option]) for option in _SHORTHANDS))
        speculates = frame.part("speculates", any_of(apply("is not", value, NONE) for value in values))
        source = frame.part("source", either(apply("is", written, NONE), _EMPTY, written))
        own = Record(engine.kind, (), engine.fields | {_SPECULATIVE: _as_dictionary(frame, engine.kind, source)})
        with frame.under(speculates):
            config = call(frame, class_attribute(frame, own.kind, "create_speculative_config", own), args, keywords)
        return choose(speculates, config, NONE)

    return Native(run)


def _declared_class(frame: Frame, owner: Class, node: ast.AnnAssign) -> Class | None:
    """The class in an annotation such as `Name | None` or `Optional[Name]`."""
    text = ast.unparse(node.annotation).strip("'\"").removeprefix("Optional[").removesuffix("]")
    bare = text.removesuffix(" | None")
    found = names.global_of(frame.lifter, owner.module, bare) if bare.isidentifier() else None
    return found if isinstance(found, Class) else None


def _may_be_none(node: ast.AnnAssign) -> bool:
    return ast.unparse(node.value or node).endswith(("None", "default=None)"))


def _is_dataclass(kind: Class) -> bool:
    return bool(names.decorators(kind.node) & {"config", "dataclass"})


def _typed(frame: Frame, declared: Class | None, value: Term, is_flag: bool = False, depth: int = 0) -> Value:
    """What pydantic makes of a value. A validator turns a text into a member of an enumeration."""
    if declared and _is_dataclass(declared):
        with frame.under(there := apply("is not", value, NONE)):
            return choose(negation(there), NONE, _record(frame, declared, value, depth))
    if declared and names.inherits(frame.lifter, declared, "IntEnum"):
        return apply("int", value) if is_flag else value
    if declared and names.members(frame.lifter, declared) and not is_flag:
        return either(apply("isinstance", value, const("int")), UNKNOWN, value)
    return value


def _record(frame: Frame, kind: Class, source: Term, depth: int = 0) -> Value:
    if depth > _DEEPEST:
        return UNKNOWN
    keywords, validated = Table(), _validated_names(kind)
    for field, (owner, node) in fields_of(frame, kind).items():
        key, declared = const(field), _declared_class(frame, owner, node)
        if "init=False" in ast.unparse(node):
            continue
        if declared and _is_dataclass(declared):
            value = (
                _typed(frame, declared, apply(".get", source, key), depth=depth + 1)
                if _may_be_none(node)
                else _record(frame, declared, apply(".get", source, key, _EMPTY), depth + 1)
            )
            keywords.entries.append((TRUE, key, value))
            continue
        default = default_of(frame, owner, node)
        plain = _EMPTY if isinstance(default, Table) and not default.entries else as_term(default)
        if (plain.op == "const" or plain is _EMPTY) and not declared and field not in validated:
            value = apply(".get", source, key) if plain is NONE else apply(".get", source, key, plain)
            keywords.entries.append((TRUE, key, value))
        else:
            with frame.under(there := apply("in", key, source)):
                keywords.entries.append((there, key, _typed(frame, declared, apply("[]", source, key))))
    return call(frame, kind, [], keywords)


def _validated_names(kind: Class) -> set[object]:
    methods = (line for line in kind.node.body if isinstance(line, ast.FunctionDef))
    marks = (part for method in methods for decorator in method.decorator_list for part in ast.walk(decorator))
    return {part.value for part in marks if isinstance(part, ast.Constant)}
