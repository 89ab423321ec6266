"""Running other code: functions, sourced files and `eval`."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import groupby

from checker.core.budget import spend
from checker.core.errors import LimitError
from checker.core.facts import ReadFault, Setting, Skipped, Word
from checker.core.globs import matcher
from checker.core.source import Source, Span
from checker.repo.tree import Tree
from checker.shell import limits
from checker.shell.evaluate.built_scripts import built_faults
from checker.shell.evaluate.doubts import doubt_unread
from checker.shell.evaluate.expansion import joined
from checker.shell.evaluate.machine import Exit, Shell
from checker.shell.evaluate.paths import candidates, locate
from checker.shell.evaluate.state import ARGUMENTS, UNSET, Array, Variable, items_of
from checker.shell.evaluate.summary import Effects, effects_of, summaries_of, summarise
from checker.shell.syntax.parser import parse, parse_built
from checker.shell.syntax.tree import Function, Node
from checker.shell.values import ScriptPath, pieces_of, script_path, unknown, variants


@cache
def _definitions(source: Source) -> dict[str, Function]:
    return {node.name: node for node in parse(source).body if type(node) is Function}


@cache
def _parts(source: Source) -> list[Node | dict[str, Function]]:
    """The statements of a script, with neighbouring function definitions grouped into one part."""
    parts: list[Node | dict[str, Function]] = []
    for defining, run in groupby(parse(source).body, lambda node: type(node) is Function):
        nodes = list(run)
        parts += [{node.name: node for node in nodes if type(node) is Function}] if defining else nodes
    return parts


def framed(shell: Shell, name: str, body: Callable[[], object], saved: dict[str, Variable | None], local: bool) -> None:
    """Runs code that `return` leaves, then gives the `saved` names their values back."""
    if len(shell.calling) >= limits.CALL_DEPTH:
        if not (shell.undecided and name in shell.calling):
            raise LimitError(f"calls nest more than {limits.CALL_DEPTH} deep")
        shell.status = None
        return
    returns: list[Exit] = []
    loops, shell.loops = shell.loops, []
    escapes = shell.escapes
    shell.calling.append(name)
    shell.returns.append(returns)
    if local:
        shell.locals.append(saved)
    body()
    shell.gather(returns)
    shell.escapes = max(escapes, shell.escapes - len(returns))
    shell.restore(saved)
    if local:
        shell.locals.pop()
    shell.returns.pop()
    shell.calling.pop()
    shell.loops = loops


def call_function(shell: Shell, function: Function, arguments: Sequence[Word], span: Span) -> None:
    if _passes_over(shell, function, arguments):
        shell.write(unknown(function.name, span))
        shell.status, shell.ran_program = None, True
        return
    saved = {ARGUMENTS: shell.state.get(ARGUMENTS)}
    shell.state[ARGUMENTS] = Variable(Array(tuple(arguments)))
    framed(shell, function.name, partial(shell.execute, function.body), saved, local=True)
    if shell.survey:
        shell.status = None


def _passes_over(shell: Shell, function: Function, arguments: Sequence[Word]) -> bool:
    own = function.span.path == shell.path
    if shell.survey:
        texts, had = tuple([word.text for word in arguments]), shell.entered.setdefault(function.span, set())
        fresh = texts not in had and function.name not in shell.calling
        had.add(texts)
        if fresh and (own or (arguments and summarise(function).forwards)):
            return False
    elif function.name in shell.calling and shell.undecided:
        pass
    elif _only_waits(shell, function) or (
        _is_past_launches(shell, function) and (own or _only_answers(shell, function))
    ):
        own = False
    elif own or shell.wanted or shell.sink is not None or _matters(shell, _effects_of(shell, function)):
        return False
    elif shell.context.withheld and not shell.context.withheld.isdisjoint(word.text for word in arguments):
        return False  # it may be what requires the variable
    effects = _effects_of(shell, function)
    if not shell.survey:
        shell.trace.read_unseen |= effects.reads
        shell.touched.update(effects.assigns)
        _note_inputs(shell, effects)
    assigns = effects.assigns
    if shell.known_env and not (own or shell.known_env.keys().isdisjoint(assigns)):
        shell.known_env = None
    shell.state.update({name: new for name, new in assigns.items() if name not in shell.state} if own else assigns)
    return True


def _only_waits(shell: Shell, function: Function) -> bool:
    """Whether a function polls for a server that has been started, in a file that is followed only for its launches."""
    if shell.context.host or not shell.launched:
        return False
    effects = _effects_of(shell, function)
    if effects.launches or effects.exports:
        return False
    return any("sleep" in summary.calls for summary in summaries_of(function, shell.functions))


def _is_past_launches(shell: Shell, function: Function) -> bool:
    """Whether a call can be skipped because the script's launches have all been found.

    A file that no config runs is followed only for its launches, though a loop may come back to one.
    """
    done = shell.launched >= shell.context.servers and shell.context.host is None
    return done and not _effects_of(shell, function).launches and (not shell.looping or _only_answers(shell, function))


def _only_answers(shell: Shell, function: Function) -> bool:
    """Whether a function affects its caller only through its exit status."""
    effects = _effects_of(shell, function)
    return shell.sink is None and not effects.exports and not effects.assigns


def _matters(shell: Shell, effects: Effects) -> bool:
    """Whether code launches an engine or, before the last launch, sets something that may be used later."""
    if effects.launches or (shell.launched >= shell.context.servers and not shell.looping):
        return effects.launches
    return effects.exports or not shell.expanded.isdisjoint(effects.assigns)


def _note_inputs(shell: Shell, effects: Effects) -> None:
    """Records the script's variables that a function reads as the environment of the call."""
    own, state = {}, shell.state
    exported = {name for name in state.keys() & effects.reads if state[name].exported}
    shell.touched |= (private := effects.reads - exported)
    for name in sorted(state.keys() & private):
        value, span = state[name].value, state[name].span
        if span and span.path == shell.path and name.isidentifier():
            own[name] = Setting(name, value if isinstance(value, Word) else joined(shell, items_of(value)), span)
    if own:
        call = shell.trace.commands[-1]
        shell.trace.commands[-1] = call._replace(env={**call.env, **own})


def _effects_of(shell: Shell, function: Function) -> Effects:
    if function not in shell.effects:
        shell.effects[function] = effects_of(function, shell.functions, shell.context.needles)
    return shell.effects[function]


def source_file(shell: Shell, words: Sequence[Word], span: Span) -> None:
    shell.status = None
    if not words:
        return
    written = shell.file(words[0].text).value
    if isinstance(written, Word):
        run_text(shell, written, span)
        return
    path = locate(shell, words[0])
    source = shell.context.tree.needed(path) if path else None
    if source is None or parse(source).broken:
        doubt_unread(shell, words[0])
        _not_sourced(shell, words[0], span, path)
        return
    shell.trace.files.add(source.path)
    if shell.survey:
        shell.functions = shell.functions | _definitions(source)
    elif source.path not in shell.calling:
        saved = {name: shell.state.get(name) for name in ("BASH_SOURCE", *([ARGUMENTS] if words[1:] else []))}
        stack = items_of(shell.state.get("BASH_SOURCE", UNSET).value)
        shell.state["BASH_SOURCE"] = Variable(Array((script_path(source.path, span), *stack)))
        if words[1:]:
            shell.state[ARGUMENTS] = Variable(Array(tuple(words[1:])))
        framed(shell, source.path, partial(_run_library, shell, source), saved, local=False)


def _run_library(shell: Shell, source: Source) -> None:
    for part in _parts(source):
        if shell.dead:
            return
        if isinstance(part, dict):
            shell.functions = shell.functions | part
        else:
            shell.execute(part)


def _not_sourced(shell: Shell, target: Word, span: Span, found: str | None) -> None:
    """Records that a sourced file was not read.

    Only a path worked out from the script's own is sure to mean a file of the repository.
    """
    if span.path != shell.path or not target.known:
        return
    if found:
        shell.trace.files.add(found)
        shell.trace.skipped.append(Skipped(shell.path, f"it sources {found}, which cannot be read"))
    elif type(pieces_of(target)[0]) is ScriptPath:
        path = next(filter(None, map(shell.context.tree.follow, candidates(shell, target))), None)
        if path is None:
            shell.trace.skipped.append(
                Skipped(shell.path, "it sources a file outside the repository, which is not read")
            )
        elif not (shell.undecided or shell.wanted or _is_made_locally(shell.context.tree, path)):
            shell.trace.files.add(path)
            message = f"the sourced file {path} does not exist"
            certain = not target.assumed and path.endswith((".sh", ".bash"))
            shell.trace.faults.append(ReadFault("missing-source", span, posixpath.basename(path), message, (), certain))


def _is_made_locally(tree: Tree, path: str) -> bool:
    """Whether a file is one that each checkout makes for itself: by its name, or since git is told to ignore it."""
    if re.search(r"(^|/)(bin/activate|\.?[\w.-]*env|\.husky/_/.*)$", path):
        return True
    parts = path.split("/")
    for depth in range(len(parts)):
        ignored = tree.find("/".join([*parts[:depth], ".gitignore"]))
        with suppress(ValueError):  # git passes over a pattern that is not valid
            if ignored and matcher(tuple(ignored.text.splitlines()))("/".join(parts[depth:])):
                return True
    return False


def run_text(shell: Shell, text: Word, span: Span) -> None:
    """Runs text that the script built."""
    readings = variants(text)
    spend(len(text.text) * len(readings))
    scripts = [parse_built(tuple(pieces), span) for pieces in readings]
    blocks = [script.body for script in scripts]
    if shell.survey and span.path == shell.path:
        shell.trace.faults += built_faults(shell, text, scripts, span)
    for pieces, script in zip(readings, scripts, strict=True):
        shell.trace.reads |= script.expanded
        if script.broken:
            doubt_unread(shell, text)
        elif not pieces or not pieces[0].known:
            shell.trace.complete = False
    if len(readings) >= limits.VARIANTS and any(
        needle in piece.text for piece in readings[0] for needle in shell.context.needles
    ):
        shell.cut_short()
    if len(shell.calling) >= limits.CALL_DEPTH:
        raise LimitError(f"calls nest more than {limits.CALL_DEPTH} deep")
    shell.calling.append("eval")
    if len(blocks) == 1:
        shell.run(blocks[0])
    else:
        shell.fork(*(partial(shell.run, block) for block in blocks))
    shell.calling.pop()
