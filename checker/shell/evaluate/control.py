"""Conditions and pipelines. A condition that cannot be decided takes both ways and merges them."""

from __future__ import annotations

from collections.abc import Callable, Sequence, Set
from functools import partial

from checker.core.budget import spend
from checker.core.facts import Word
from checker.core.structs import Struct
from checker.shell.evaluate.doubts import doubt_skipped, note_failure, with_other_values
from checker.shell.evaluate.expansion import expand_pattern, expand_text
from checker.shell.evaluate.machine import Shell
from checker.shell.evaluate.predicates import Verdict, conditional, matches
from checker.shell.evaluate.state import INPUT, UNSET, Variable, items_of
from checker.shell.syntax.tree import (
    Arithmetic,
    Case,
    Chain,
    Compound,
    If,
    Logic,
    Node,
    Not,
    Parameter,
    Pipeline,
    Simple,
    Subshell,
    Template,
    Test,
    Token,
)

Step = Callable[[], object]
_JUMPS = frozenset({"return", "exit", "break", "continue", "exec", "unset", "shift", "set", "source", "."})


class Decision(Struct):
    verdict: Verdict
    names: Sequence[str] | None = None  # when it rests on an assumption: the names that it took to be unset
    # In a survey, which takes both ways: the way that the present values lead, and the names that decide it.
    leads_to: Verdict = None
    read: Set[str] = frozenset()


_YES, _NO, _UNDECIDED = Decision(True), Decision(False), Decision(None)


def is_log(path: str) -> bool:
    """Whether a path is a log or a device, whose content the script is taken never to read back."""
    return path.startswith("/dev/") or path.lower().rstrip(">").endswith(("log", ".txt", ".csv"))


def _only_logs(stage: Node) -> bool:
    if type(stage) is not Simple or len(stage.words) < 2 or getattr(stage.words[0], "text", "") != "tee":
        return False
    last = stage.words[-1].parts[-1] if isinstance(stage.words[-1], Template) else stage.words[-1]
    return is_log(last.name if isinstance(last, Parameter) else getattr(getattr(last, "value", last), "text", ""))


def _names_read(shell: Shell, step: Step) -> Set[str]:
    """Takes a step. In a survey, it also says which variables that reads."""
    if not shell.survey:
        step()
        return frozenset()
    earlier, shell.trace.reads = shell.trace.reads, set()
    step()
    read, shell.trace.reads = shell.trace.reads, earlier
    earlier |= read
    return read


def decide(shell: Shell, condition: Step, statement: Compound) -> Decision:
    outer, shell.shaky, start = shell.shaky, False, len(shell.guessed)
    shell.wanted += 1
    read = _names_read(shell, condition)
    shell.wanted -= 1
    shaky, shell.shaky = shell.shaky, outer or shell.shaky
    if shell.status is None:
        return _UNDECIDED
    if shell.survey and shaky:  # the caller can change only what is assumed
        assumed = {name for name in read if any(word.assumed for word in items_of(shell.state.get(name, UNSET).value))}
        return Decision(None, None, shell.status == 0, assumed)
    if shell.survey:
        return Decision(shell.status == 0, None, shell.status == 0, read)
    if shaky:
        doubt_skipped(shell, statement)
    return Decision(shell.status == 0, shell.guessed[start:]) if shaky else _NO if shell.status else _YES


def choose(shell: Shell, decision: Decision, yes: Step, no: Step) -> None:
    if shell.dead:
        return
    if decision.leads_to is True:
        no = partial(with_other_values, shell, decision.read, no)
    elif decision.leads_to is False:
        yes = partial(with_other_values, shell, decision.read, yes)
    if decision.verdict is None:
        shell.fork(yes, no)
        return
    taken, other = (yes, no) if decision.verdict else (no, yes)
    if shell.survey:
        shell.aside(other)
    if decision.names is None:
        taken()
    else:
        shell.assumptions.append(decision.names)
        taken()
        shell.assumptions.pop()


def test_command(shell: Shell, node: Test | Logic) -> None:
    testing, shell.testing, shell.ran_program = shell.testing, True, False
    shaky, shell.shaky = shell.shaky, False
    shell.answer(conditional(shell, node))
    if shell.status and not shell.shaky:
        note_failure(shell)
    shell.testing, shell.shaky = testing, shaky or shell.shaky


def arithmetic_command(shell: Shell, node: Arithmetic) -> None:
    value = shell.arithmetic(expand_text(shell, node.expression), node.span)
    shell.shaky, shell.ran_program = shell.shaky or value.assumed, False
    shell.answer(value.text != "0" if value.known else None)
    if shell.status and not value.assumed:
        note_failure(shell)


def negation(shell: Shell, node: Not) -> None:
    shell.wanted += 1
    shell.execute(node.body)
    shell.wanted -= 1
    shell.answer(None if shell.status is None else shell.status != 0)


def if_clause(shell: Shell, node: If, index: int = 0) -> None:
    if index == len(node.branches):
        shell.status = 0
        shell.run(node.otherwise)
        return
    condition, body = node.branches[index]
    decision = decide(shell, partial(shell.run, condition), node)
    choose(shell, decision, partial(shell.run, body), partial(if_clause, shell, node, index + 1))


def chain(shell: Shell, node: Chain) -> None:
    _links(shell, node, decide(shell, partial(shell.execute, node.first), node), node.rest)


def _links(shell: Shell, whole: Chain, decision: Decision, rest: Sequence[tuple[str, Node]]) -> None:
    last_or = max([index for index, link in enumerate(rest) if link[0] == "||"], default=-1)
    for index, (operator, node) in enumerate(rest):
        wanted = operator == "&&"
        if shell.dead:
            return
        if decision.verdict is None and index > last_or and _only_fails(shell, rest[-1][1]):
            decision = decision._replace(verdict=True)
        if shell.survey:
            decision = _surveyed_link(shell, whole, decision, wanted, node, last=index == len(rest) - 1)
        elif decision.verdict is None:
            spend(len(rest))
            shell.fork(*(partial(_link_as, shell, whole, verdict, rest[index:]) for verdict in (wanted, not wanted)))
            return
        elif decision.verdict == wanted:
            decision = _link(shell, whole, decision, node, last=index == len(rest) - 1)


def _surveyed_link(shell: Shell, whole: Chain, before: Decision, wanted: bool, node: Node, last: bool) -> Decision:
    """Takes a link whether or not the chain so far has the `wanted` verdict, and says where the chain then stands."""
    own = _UNDECIDED

    def link() -> None:
        nonlocal own
        own = _link(shell, whole, _UNDECIDED, node, last)

    steps = (link, lambda: None)
    choose(shell, before, *(steps if wanted else steps[::-1]))
    if before.verdict is wanted:
        return own
    against = [decision.read for decision in (before, own) if decision.leads_to is (not wanted)]
    return Decision(before.verdict, None, not wanted, frozenset().union(*against)) if against else _UNDECIDED


def _only_fails(shell: Shell, last: Node) -> bool:
    """Whether the failing branch of a chain of `&&` can be ignored, as that of `make` can in `make && serve`."""
    program = getattr(last.words[0], "text", "") if type(last) is Simple and last.words else None
    decides = program in _JUMPS if program is not None else not isinstance(last, Pipeline | Subshell)
    return not (shell.wanted or decides) and shell.ran_program


def _link_as(shell: Shell, whole: Chain, verdict: bool, rest: Sequence[tuple[str, Node]]) -> None:
    shell.status = 0 if verdict else None if rest[0][0] == "||" else 1
    _links(shell, whole, Decision(verdict), rest)


def _link(shell: Shell, whole: Chain, before: Decision, node: Node, last: bool) -> Decision:
    if before.names is not None:
        shell.assumptions.append(before.names)
    if last:
        shell.execute(node)
    decision = before if last else decide(shell, partial(shell.execute, node), whole)
    if before.names is None:
        return decision
    shell.assumptions.pop()
    return decision._replace(names=[*before.names, *(decision.names or ())])


def case_clause(shell: Shell, node: Case) -> None:
    start, testing, shell.testing = len(shell.guessed), shell.testing, True
    subject = expand_text(shell, node.subject)
    shell.testing = testing
    if subject.assumed:
        doubt_skipped(shell, node)
    _arms(shell, node, subject, shell.guessed[start:] if subject.assumed else None, 0)


def _arms(shell: Shell, node: Case, subject: Word, names: Sequence[str] | None, start: int) -> None:
    shell.status = 0
    for index in range(start, len(node.arms)):
        verdicts = {
            subject.text == token.text
            if type(token) is Word and subject.known and shell.option("nocasematch") is False
            else matches(shell, subject, expand_pattern(shell, token))
            for token in node.arms[index].patterns
        }
        verdict = True if True in verdicts else None if None in verdicts else False
        if verdict is not False or shell.survey:
            decision = Decision(None if shell.survey and names is not None else verdict, names)
            if shell.survey:
                decision = decision._replace(leads_to=verdict, read=_names_in(node.subject))
            body = partial(_arm, shell, node, subject, names, index)
            choose(shell, decision, body, partial(_arms, shell, node, subject, names, index + 1))
            return


def _names_in(token: Token) -> set[str]:
    return {part.name for part in token.parts if type(part) is Parameter} if type(token) is Template else set()


def _arm(shell: Shell, node: Case, subject: Word, names: Sequence[str] | None, index: int) -> None:
    arm = node.arms[index]
    shell.run(arm.body)
    if shell.dead or shell.survey or index + 1 == len(node.arms):
        return
    if arm.terminator == ";&":
        _arm(shell, node, subject, names, index + 1)
    elif arm.terminator == ";;&":
        _arms(shell, node, subject, names, index + 1)


def pipeline(shell: Shell, node: Pipeline) -> None:
    outer, start = (shell.piped, shell.state.get(INPUT)), len(shell.trace.commands)
    read, may_fail = shell.sink is not None or not _only_logs(node.stages[-1]), False
    for stage in node.stages[:-1]:
        output = shell.apart(partial(shell.execute, stage), capture=read)
        shell.state[INPUT] = Variable(output) if read else UNSET
        shell.piped, may_fail = start, may_fail or shell.status != 0
    last, here = partial(shell.execute, node.stages[-1]), shell.option("lastpipe")
    if here is None:
        shell.fork(last, partial(shell.apart, last))
    elif here:
        last()
    else:
        shell.apart(last)
    if may_fail and shell.status == 0 and shell.option("pipefail") is not False:
        shell.status = None
    shell.piped = outer[0]
    shell.state[INPUT] = outer[1] or UNSET
