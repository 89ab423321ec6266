"""Following a function: both ways at each condition that depends on the launch."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

from checker.actions.catalog.lifter import names
from checker.actions.catalog.lifter.containers import blur, entries_of, listed
from checker.actions.catalog.lifter.expressions import bind, combine, condition, evaluate
from checker.actions.catalog.lifter.frames import Catcher, Exit, Frame, Lifter
from checker.actions.catalog.lifter.logic import Path, any_of, decided, narrowed, negation, since
from checker.actions.catalog.lifter.modules import Modules
from checker.actions.catalog.lifter.program import Program
from checker.actions.catalog.lifter.standard import NATIVES
from checker.actions.catalog.lifter.values import Arguments, Function, Items, Table, Thing, Value, as_text, one_of
from checker.engines.refusals.data import WrittenFile
from checker.engines.refusals.terms import FALSE, NONE, TRUE, UNKNOWN, Term, const, parse

_DEEPEST = 16
_LONGEST_LOOP = 200
State = tuple[Path, dict[str, Value]]


def new_lifter(modules: Modules, written: WrittenFile, natives: Mapping[str, Thing]) -> Lifter:
    facts, assumed = ({name: parse(text) for name, text in table.items()} for table in (written.facts, written.assumed))
    worded = [text for wording in written.wordings for text in wording.raises]
    return Lifter(modules, facts, {**NATIVES, **natives}, evaluate, follow, Program(assumed, worded))


def follow(caller: Frame, function: Function, args: Arguments, keywords: Table) -> Value:
    lifter, node = caller.lifter, function.node
    if len(lifter.stack) > _DEEPEST or any(node is outer.node for outer in lifter.stack) or _is_opaque(node):
        return caller.opaque()
    frame = Frame(lifter, function.module, caller.path, function=function, test=caller.test)
    _bind_parameters(frame, node.args, args, keywords)
    lifter.stack.append(function)
    run(frame, node.body if isinstance(node, ast.FunctionDef) else [ast.Return(node.body)])
    lifter.stack.pop()
    results = [(since(caller.path, left.path), left.value) for left in frame.exits]
    return one_of([*results, (since(caller.path, frame.path), NONE)] if frame.alive else results)


@cache
def _is_opaque(node: ast.FunctionDef | ast.Lambda) -> bool:
    """A generator, or a method that a subclass is meant to replace."""
    last = node.body[-1] if isinstance(node, ast.FunctionDef) and len(node.body) <= 2 else None
    if isinstance(last, ast.Raise) and _error_name(last) == "NotImplementedError":
        return True
    return "abstractmethod" in names.decorators(node) or any(
        isinstance(part, ast.Yield | ast.YieldFrom) for part in ast.walk(node)
    )


def _bind_parameters(frame: Frame, declared: ast.arguments, args: Arguments, keywords: Table) -> None:
    positional = [*declared.posonlyargs, *declared.args]
    defaults = [*[None] * (len(positional) - len(declared.defaults)), *declared.defaults, *declared.kw_defaults]
    frame.names = {parameter.arg: value for parameter, value in zip(positional, args, strict=False)}
    for parameter, default in zip([*positional, *declared.kwonlyargs], defaults, strict=True):
        if parameter.arg not in frame.names:
            key = const(parameter.arg)
            needed = default is not None and keywords.spread is None and keywords.has(key) is not TRUE
            fallback = evaluate(frame, default) if default and needed else UNKNOWN
            frame.names[parameter.arg] = keywords.lookup(key, fallback)
    if declared.kwarg:
        rest = [entry for entry in keywords.entries if as_text(entry[1]) not in frame.names]
        frame.names[declared.kwarg.arg] = Table(rest, frame.path) if keywords.spread is None else UNKNOWN
    if declared.vararg:
        frame.names[declared.vararg.arg] = listed(*args[len(positional) :])


def run(frame: Frame, body: Sequence[ast.stmt]) -> None:
    for node in body:
        if frame.alive:
            _statement(frame, node)


def _statement(frame: Frame, node: ast.stmt) -> None:
    match node:
        case ast.Expr(value=value):
            evaluate(frame, value)
        case ast.Assign(targets=targets, value=value):
            result = evaluate(frame, value)
            for target in targets:
                bind(frame, target, result)
        case ast.AnnAssign(target=target, value=ast.expr() as value):
            bind(frame, target, evaluate(frame, value))
        case ast.AugAssign(target=target, op=operator, value=value):
            bind(frame, target, combine(frame, evaluate(frame, target), operator, evaluate(frame, value)))
        case ast.If(test=test, body=body, orelse=otherwise):
            holds = condition(frame, test)
            _branch(frame, [(holds, partial(run, frame, body)), (negation(holds), partial(run, frame, otherwise))])
        case ast.Assert(test=test):
            frame.fail("AssertionError", negation(condition(frame, test)), _said(node.msg))
        case ast.Raise():
            frame.fail(_error_name(node), said=_said(node.exc))
            frame.alive = False
        case ast.Return(value=value):
            _leave(frame, Exit("return", frame.path, evaluate(frame, value) if value else NONE, {}))
        case ast.Break() | ast.Continue():
            _leave(frame, Exit("break" if isinstance(node, ast.Break) else "continue", frame.path, NONE, frame.names))
        case ast.For(target=target, iter=whole, body=body, orelse=otherwise):
            entries = entries_of(frame, evaluate(frame, whole))
            _loop(frame, entries if len(entries) <= _LONGEST_LOOP else [(UNKNOWN, UNKNOWN)], target, body, otherwise)
        case ast.While(body=body, orelse=otherwise):
            _loop(frame, [(UNKNOWN, UNKNOWN)], None, body, otherwise)
        case ast.Try():
            _try(frame, node)
        case ast.With(items=items, body=body):
            _forget_names(frame, [item.optional_vars for item in items if item.optional_vars])
            if any(
                isinstance(item.context_expr, ast.Call) and names.bare_name(item.context_expr.func) == "suppress"
                for item in items
            ):
                _try(frame, ast.Try(body, [ast.ExceptHandler(None, None, [])], [], []))
            else:
                run(frame, body)
        case ast.Match(cases=cases):
            _forget_names(frame, cases)
            _branch(frame, [(UNKNOWN, partial(run, frame, body)) for body in (*(case.body for case in cases), [])])
        case ast.Import() | ast.ImportFrom():
            for name, dotted in frame.module.imported(node):
                frame.names[name] = names.imported(frame.lifter, dotted)
            frame.opaque()
        case ast.FunctionDef(name=name):
            frame.names[name] = Function(frame.module, node, frame)
        case ast.Delete(targets=targets):
            for target in targets:
                holder = evaluate(frame, target.value) if isinstance(target, ast.Subscript) else None
                if isinstance(holder, Items | Table):
                    blur(frame, holder)
                else:
                    bind(frame, target, UNKNOWN)


def _error_name(node: ast.Raise) -> str:
    return names.bare_name(node.exc.func if isinstance(node.exc, ast.Call) else node.exc) if node.exc else ""


def _said(message: ast.expr | None) -> str:
    """The fixed parts of an error's message."""
    parts = (part for part in ast.walk(message) if isinstance(part, ast.Constant)) if message else ()
    return " ".join(part.value for part in parts if isinstance(part.value, str))


def _leave(frame: Frame, way_out: Exit) -> None:
    frame.exits.append(way_out)
    frame.alive = False


def _branch(frame: Frame, cases: Sequence[tuple[Term, Callable[[], None]]]) -> None:
    """Follows each case from the same state, and joins those that come to their end."""
    start, before, test, exits = frame.path, frame.names, frame.test, len(frame.exits)
    ends: list[State] = []
    for holds, action in cases:
        if holds is FALSE:
            continue
        frame.path, frame.names, frame.alive = narrowed(start, holds), dict(before), True
        frame.test = test if holds is TRUE else holds
        action()
        if frame.alive:
            ends.append((narrowed(start, holds), frame.names))
    frame.test = test
    _join(frame, start, ends, exits)


def _join(frame: Frame, start: Path, ends: Sequence[State], exits: int) -> None:
    """A path that raised is not ruled out afterwards: a launch on it is refused either way."""
    frame.path, frame.alive = start, bool(ends)
    for left in frame.exits[exits:]:
        frame.path = narrowed(frame.path, decided(frame.path, negation(since(start, left.path))))
    cases = [(since(start, path), bound) for path, bound in ends]
    frame.names = {
        name: one_of([(when, bound[name]) for when, bound in cases if name in bound])
        for name in dict.fromkeys(name for _, bound in cases for name in bound)
    }


def _take_exits(frame: Frame, how: str, first: int) -> list[State]:
    taken = [(left.path, left.names) for left in frame.exits[first:] if left.how == how]
    frame.exits[first:] = [left for left in frame.exits[first:] if left.how != how]
    return taken


def _loop(
    frame: Frame,
    entries: Sequence[tuple[Term, Value]],
    target: ast.expr | None,
    body: Sequence[ast.stmt],
    otherwise: Sequence[ast.stmt],
) -> None:
    def one_round(item: Value, repeated: bool) -> None:
        begin, first = frame.path, len(frame.exits)
        if repeated:
            _forget_names(frame, body)
        if target is not None:
            bind(frame, target, item)
        frame.lifter.open_loops += repeated
        run(frame, body)
        frame.lifter.open_loops -= repeated
        if continued := _take_exits(frame, "continue", first):
            _join(frame, begin, [*continued, *_going_on(frame)], first)

    start, exits = frame.path, len(frame.exits)
    for there, item in entries:
        if frame.alive:
            there = decided(frame.path, there)
            _branch(
                frame,
                [(there, partial(one_round, item, there.vague and item is UNKNOWN)), (negation(there), lambda: None)],
            )
    run(frame, otherwise)
    if broken := _take_exits(frame, "break", exits):
        _join(frame, start, [*broken, *_going_on(frame)], exits)


def _going_on(frame: Frame) -> list[State]:
    """The frame's state, unless it has left the block."""
    return [(frame.path, frame.names)] if frame.alive else []


def _forget_names(frame: Frame, nodes: Sequence[ast.AST]) -> None:
    for part in (part for node in nodes for part in ast.walk(node)):
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
            frame.names[part.id] = UNKNOWN


def _try(frame: Frame, node: ast.Try) -> None:
    lifter, start, before, exits = frame.lifter, frame.path, dict(frame.names), len(frame.exits)
    # A handler that only passes the error on leaves the refusal where it was raised.
    handlers = [case for case in node.handlers if not _raises_again(case)]
    catcher = Catcher([_handled(case) for case in handlers], lifter.opaque_calls)
    if handlers:
        lifter.catchers.append(catcher)
    run(frame, node.body)
    if handlers:
        lifter.catchers.pop()
    unseen = [UNKNOWN] if lifter.opaque_calls > catcher.opaque_calls else []
    reached = [
        any_of([*(since(start, path) for which, path in catcher.caught if which == at), *unseen])
        for at in range(len(handlers))
    ]
    clean = negation(any_of(reached))
    frame.exits[exits:] = [left._replace(path=narrowed(left.path, clean)) for left in frame.exits[exits:]]
    frame.path = narrowed(frame.path, clean)
    run(frame, node.orelse)
    ends = _going_on(frame)
    test = frame.test
    for holds, case in zip(reached, handlers, strict=True):
        if holds is not FALSE:
            frame.path, frame.names, frame.alive, frame.test = narrowed(start, holds), dict(before), True, holds
            _forget_names(frame, node.body if len(node.body) > 1 else [])
            run(frame, case.body)
            ends += _going_on(frame)
    frame.test = test
    _join(frame, start, ends, exits)
    run(frame, node.finalbody)


def _raises_again(handler: ast.ExceptHandler) -> bool:
    last = handler.body[-1] if handler.body else None
    leaves = any(isinstance(part, ast.Return | ast.Continue | ast.Break) for part in ast.walk(handler))
    return isinstance(last, ast.Raise) and last.exc is None and not leaves


def _handled(handler: ast.ExceptHandler) -> set[str]:
    if handler.type is None:
        return {"BaseException"}
    return set(map(names.bare_name, handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]))
