"""Whether Python code nests too deeply for libcst, whose parser would overflow its stack and end the process."""

from __future__ import annotations

import re

_DEEPEST = 2_000  # libcst takes 3,000 levels on a stack of 8 MB
_LEVELS = (*"-+*/%@&|^~.([{'\"", "<<", ">>", "or", "and", "not", "if", "lambda", "await")  # each level has one of these
_TOKEN = re.compile(
    r"""(?x)
      (?P<skipped>\#.*|\\\r?\n)
    | (?P<formats>[fFtT][rR]?)?(?P<quote>'''|\"\"\"|'|")(?P<string>(?:\\[\s\S]|(?!(?P=quote))[^\\])*)(?:(?P=quote))?
    | (?P<end>\n(?P<indent>[ \t]*)(?P<branch>(?:el)?if\b)?)
    | [-+*/%@&|^~.,()\[\]{}] | << | >> | \b(?:or|and|not|if|for|lambda|await)\b
    """
)


def is_too_deep(code: str) -> bool:
    """Each operator of a chain, each bracket and each `elif` is a level. The count errs on the high side."""
    if sum(map(code.count, _LEVELS)) <= _DEEPEST:
        return False
    levels, depth = [0], 0  # for the statement and each open bracket, the levels since its last comma; and their sum
    branches: dict[str, int] = {}  # by indentation, the length of the last chain of `elif`
    for token in _TOKEN.finditer(code):
        text = token[0]
        if token["skipped"] or (token["end"] and len(levels) > 1 and not token["branch"]):
            continue
        if token["end"] and len(levels) == 1:
            if token["branch"]:
                branches[token["indent"]] = branches.get(token["indent"], 0) + 1 if token["branch"] == "elif" else 0
            depth = levels[0] = sum(branches.values())
        elif text in (")", "]", "}"):
            depth -= levels.pop() if len(levels) > 1 else 0
        elif text == ",":
            depth, levels[-1] = depth - levels[-1], 0
        elif token["formats"] and is_too_deep(token["string"]):
            return True
        else:
            depth += 1
            if text != "lambda":  # a comma may only part its parameters, so it counts to the end of the statement
                levels[-1] += 1
            if text in ("(", "[", "{"):
                levels.append(0)
        if depth > _DEEPEST:
            return True
    return False
