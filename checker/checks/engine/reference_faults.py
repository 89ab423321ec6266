"""The faults of a launch whose engine has a reference in the place of a catalog."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from checker.checks.engine.faults import STOPS, EngineFault, shown
from checker.checks.engine.flag_faults import is_number
from checker.checks.engine.value_wording import dotted, expected
from checker.core.facts import Argument, Word
from checker.core.nodes import Node
from checker.core.source import Span
from checker.core.wording import did_you_mean
from checker.engines.arguments import is_open, split
from checker.engines.parsed import Parsed
from checker.engines.records import Facts
from checker.engines.reference import Program, Standard
from checker.engines.values import Misfit, is_listed, misfits, schemas_at
from checker.shell.syntax.texts import HOLE

_FILLED_IN = re.compile(rf"{HOLE}|<\?|[${{]|^@")


class Placed(NamedTuple):
    fault: EngineFault
    span: Span
    subject: str


class Judged(NamedTuple):
    faults: list[Placed]
    unchecked: list[str]


def judge(server: Parsed, standard: Standard) -> Judged:
    launch, reference = server.launch, standard.reference
    if standard.judged == "none":
        return Judged([], [f"{standard.title} is older than {reference.since}, so its options were not checked"])
    words, program = _command_line(launch.argv, launch.arguments), reference.programs.get(launch.entry)
    if program and words and words[0].text in program.other_subcommands:
        return Judged([], [f"the options of `{launch.entry} {words[0].text}` are not checked"])
    faults = list(_of_flags(launch.entry, program, words)) if program else []
    unchecked = [] if program or not words else [f"the flags of `{launch.entry}` are not checked"]
    for name, value in reference.only_with.items():
        if (option := server.options.get(f"--{name}")) and option.value != value:
            return Judged(faults, [*unchecked, f"the file of options is checked only when `{name}` is `{value}`"])
    if server.config_file and not launch.arguments:
        unchecked.append(f"the file `{server.config_file.text}` was not found, so its options were not checked")
    if standard.schema:
        return Judged([*faults, *_of_schema(standard, standard.schema, launch.arguments)], unchecked)
    unchecked.append(
        f"there is no schema of {standard.title if standard.release else 'this build of ' + standard.title}, so only "
        "the names of its flags and top-level options were checked"
    )
    return Judged([*faults, *_of_keys(standard, launch.arguments)], unchecked)


def _command_line(argv: Sequence[Word], arguments: Sequence[Argument]) -> list[Word]:
    """The settings of the file are among a launch's words too, each at the place of its key."""
    keys = {argument.key.inside for argument in arguments}
    keys |= {key.inside for argument in arguments for node in argument.value.walk() for key in node.keys.values()}
    return [word for word in argv if word.span not in keys]


def _of_flags(entry: str, program: Program, words: Sequence[Word]) -> Iterator[Placed]:
    for word, following in split(words)[1]:
        name, equals, inline = word.text.partition("=")
        value = word._replace(text=inline) if equals else next(iter(following), None)
        kind = "int" if name in program.integers else "float" if name in program.numbers else None
        if is_open(name) or not name.startswith("--"):
            continue
        if name not in program.flags:
            hint = did_you_mean(name.replace("-", "_").replace("__", "--", 1), program.flags)
            message = f"`{name}` is not among the known flags of `{entry}`, so unless this build has it, {STOPS}{hint}"
            yield Placed(EngineFault("flag-unknown", message, mild=True), word.span, name)
        elif kind and value and value.known and not is_open(value.text) and not is_number(kind, value.text):
            wanted = "a whole number" if kind == "int" else "a number"
            message = f"`{name}` takes {wanted}, not {shown(value.text)}, so {STOPS}"
            yield Placed(EngineFault("flag-invalid-value", message, mild=True), word.span, name)


def _of_keys(standard: Standard, arguments: Sequence[Argument]) -> Iterator[Placed]:
    reference = standard.reference
    for argument in arguments:
        key = argument.flag[2:]
        if _FILLED_IN.search(key) or key in reference.keys or key in reference.consumed:
            continue
        if retired := reference.retired.get(key):
            if standard.is_before(retired.since):
                continue
            message = f"{reference.title} has refused the option `{key}` since {retired.since}; {retired.advice}"
        else:
            message = (
                f"`{key}` is not among the known options of {reference.title}, so unless this build has it, "
                f"{STOPS}{did_you_mean(key, reference.keys)}"
            )
        yield Placed(EngineFault("flag-unknown", message, mild=True), argument.key.inside, key)


def _of_schema(standard: Standard, schema: Facts, arguments: Sequence[Argument]) -> Iterator[Placed]:
    """The command line fills the same models, so no key has to be in the file."""

    def definition(name: str) -> Facts:
        return dict(schema.get("$defs", {}).get(name, {}))

    for argument in arguments:
        key = argument.flag[2:]
        for misfit in misfits(_data({key: argument.value.data}), schema, definition):
            path = (*misfit.path, misfit.value) if misfit.kind == "key" else misfit.path
            if misfit.kind == "missing" or (misfit.kind == "key" and misfit.value in standard.reference.consumed):
                continue
            if misfit.kind == "key":
                parts = schemas_at(schema, definition, misfit.path)
                known = [name for part in parts for name in part.get("properties", ())]
                retired = None if misfit.path else standard.reference.retired.get(key)
                hint = f"; {retired.advice}" if retired else did_you_mean(misfit.value, known)
                message = f"{standard.title} has no option `{dotted(path)}`, so {STOPS}{hint}"
                fault = EngineFault("flag-unknown", message, fatal=True)
            else:
                fault = _bad_value(standard, misfit, schemas_at(schema, definition, misfit.path))
            yield Placed(fault, _key_at(argument, path[1:]).inside, dotted(path))


def _bad_value(standard: Standard, misfit: Misfit, declared: list[Facts]) -> EngineFault:
    """A validator may fold the case of a name, or fill in a null, and the schema shows neither."""
    value = shown(json.dumps(misfit.value, ensure_ascii=False))
    doubtful = misfit.value is None or is_listed(misfit.value, misfit.schema | {"x-fold": "case"})
    message = f"`{dotted(misfit.path)}` does not take {value} in {standard.title}, so {STOPS}"
    remedy = expected(misfit, declared)
    return EngineFault("flag-invalid-value", f"{message}; {remedy}", fatal=not doubtful, mild=doubtful)


def _data(value: Any) -> Any:
    """With each text that a script or a template fills in marked as unknown."""
    if isinstance(value, dict):
        return {_data(key): _data(member) for key, member in value.items()}
    if isinstance(value, list):
        return [_data(item) for item in value]
    return "<?value>" if isinstance(value, str) and _FILLED_IN.search(value) else value


def _key_at(argument: Argument, path: Sequence[str | int]) -> Node:
    key, node = argument.key, argument.value
    for step in path:
        if not isinstance(step, str) or step not in node.entries:
            break
        key, node = node.keys[step], node.entries[step]
    return key
