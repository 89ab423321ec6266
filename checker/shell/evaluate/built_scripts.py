"""Syntax faults in text that a script builds and then runs, with `bash -c` or `eval`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from checker.core.facts import ReadFault, Related, Word
from checker.core.source import Span
from checker.shell.evaluate.machine import Shell
from checker.shell.syntax.texts import HOLE
from checker.shell.syntax.tree import Script

_EXTENDED_PATTERN = re.compile(r"[?*+@!]\(").search  # parses only under an option that may be set outside the text
_NAMELESS_ARRAY = re.compile(r">\+?=\(").search  # parses once its unknown name is filled in


def built_faults(shell: Shell, text: Word, scripts: Sequence[Script], span: Span) -> Iterator[ReadFault]:
    """The syntax faults that all readings of a built script share. They are certain only if all of its text is."""
    if not scripts[0].faults or _EXTENDED_PATTERN(text.text) or _NAMELESS_ARRAY(text.text):
        return
    if any(command.program == "zsh" for command in shell.trace.commands[-1:]):
        return
    for fault in scripts[0].faults:
        shared = all(any(other.subject == fault.subject for other in script.faults) for script in scripts)
        if shared and fault.code != "limit" and HOLE not in fault.message and fault.span.path == span.path:
            yield fault._replace(
                message=f"in the text that is run as a script, {fault.message}",
                related=(*fault.related, Related(span._replace(end=span.start + 1), "it is run here")),
                certain=fault.certain and text.certain and not shell.wanted,
            )
