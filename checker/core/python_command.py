"""What a Python command runs, as far as its words and a glance at its code tell."""

from __future__ import annotations

import re
from collections.abc import Sequence

from checker.core.facts import Word

# A word that is not known may be any interpreter.
may_be_python = re.compile(r"python[\d.]*t?|torchrun|<\?.*>").fullmatch
_OPTION = re.compile(r"-[bBdEiIOPqRsStuvx]*(?:([cmWX])(.*))?", re.DOTALL).fullmatch
_WRITING = ("write", "shutil", "os.replace", "os.rename", "urlretrieve")


def may_write(code: str) -> bool:
    """Whether some Python code may write a file."""
    return any(sign in code for sign in _WRITING)


def module_of(words: Sequence[Word]) -> tuple[str, int] | None:
    """The module that a command runs, and how many words lead up to its arguments: `pip` and 3 for `python -m pip`."""
    program, index = words[0].text.rpartition("/")[2] if words else "", 1
    if not (may_be_python(program) or "<?" in program):
        return None
    while index < len(words):
        text = words[index].text
        option = _OPTION("-m" if text == "--module" else text)
        letter, attached = option.groups() if option else (None, None)
        index += 1
        if letter == "m":
            return (attached, index) if attached else (words[index].text, index + 1) if words[index:] else None
        if letter in ("W", "X") or text == "--check-hash-based-pycs":
            index += not attached
        elif (
            letter == "c"
            or text == "-"
            or text.endswith(".py")
            or not (option or program == "torchrun" or may_be_python(text.rpartition("/")[2]))
        ):
            break
    return None
