"""Names that a script expands under `set -u` before anything in it has set them."""

from __future__ import annotations

import re
from difflib import get_close_matches
from functools import cache

from checker.core.facts import ReadFault
from checker.core.source import Source
from checker.shell.evaluate.machine import FROM_THE_SYSTEM, Shell
from checker.shell.syntax.tree import Parameter

UNSET_NAME = "unset-name"
_LIKENESS = 0.85  # at which one name is taken for a misspelling of another


@cache
def _runs_more_code(library: Source) -> bool:
    """A survey does not run a library, so it cannot tell what that sources or evaluates in its turn."""
    return re.search(r"(?m)(?:^|[;&|]|then)[ \t]*(?:source|\.|eval)[ \t]", library.text) is not None


def note_unset(shell: Shell, parameter: Parameter) -> None:
    """Records a fault for an unset name under `set -u`. The check later finds out whether another file sets it.

    An image may set any name in capitals, and so may the caller of a script that no config runs.
    """
    name, host = parameter.name, shell.context.host
    if not shell.option("nounset") or name in FROM_THE_SYSTEM or name in shell.given or name == "IFS":
        return
    if (host(name) if host else not shell.survey) or shell.context.starter or name in shell.context.withheld:
        return
    if shell.survey and not (shell.trace.complete and parameter.span.path == shell.path):
        return
    if shell.survey and any(map(_runs_more_code, shell.context.tree.find_all(shell.trace.files))):
        return
    names = [known for known in shell.state if known[0] == name[0] and abs(len(known) - len(name)) <= 2]
    names = list(filter(str.isidentifier, names))
    meant = get_close_matches(name, names, 1, _LIKENESS)
    is_own = bool(meant) or (name.islower() and not name.endswith("_proxy"))
    if (shell.survey or shell.open) and not is_own:
        return
    hint = f"; did you mean `{meant[0]}`?" if meant else ""
    message = f"nothing sets `{name}` before this line, and under `set -u` the script stops here{hint}"
    certain = is_own and not (shell.open or shell.undecided or shell.assumptions)
    shell.trace.faults.append(ReadFault(UNSET_NAME, parameter.span, name, message, (), certain))
