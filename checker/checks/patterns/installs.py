"""The Python packages that a command installs."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from checker.checks.patterns.invocation import Invocation
from checker.checks.patterns.values import Value
from checker.core.facts import Command

_ELSEWHERE = ("-t", "--target", "--prefix", "--root", "--dry-run")
_ARCHIVE = (".whl", ".tar.gz", ".zip")


class Install(NamedTuple):
    requirement: Value
    packages: list[Value]  # one name, or the names that a folder or an address suggests
    source: str  # index, url or folder
    pinned: bool
    isolated: bool


def package_name(text: str) -> str:
    return re.sub(r"[-_.]+", "-", text).lower()


def prepares(command: Command) -> bool:
    """Whether a command bears on later installs: it makes or activates an environment, or clones a repository."""
    is_clone = command.program == "git" and any(word.text == "clone" for word in command.words)
    return is_clone or _makes_environment(command) or _activates(command)


def _makes_environment(command: Command) -> bool:
    return any(word.text in ("venv", "virtualenv") for word in command.words[:3])


def _activates(command: Command) -> bool:
    return any(word.text.endswith("/activate") for word in command.words[1:2])


def installs(command: Command, call: Invocation, earlier: Sequence[Command]) -> Iterator[Install]:
    """What a command installs. `earlier` has each command of the same file that comes before it and `prepares`."""
    requirements = [word for word in _requirements(command, call) if word.text and not word.text.startswith("<?@")]
    isolated = bool(requirements) and _is_isolated(command, call, earlier)
    for requirement in requirements:
        yield _install(requirement, command, earlier, isolated)


def _requirements(command: Command, call: Invocation) -> list[Value]:
    texts = [operand.text for operand in call.operands]
    if call.program == "python":
        builds = texts[:1] and texts[0].endswith("setup.py") and {"install", "develop"} & set(texts)
        folder = (posixpath.dirname(texts[0]) or ".") if builds else None
        return [Value(folder, command.span, shown=" ".join(texts))] if folder else []
    editable = call.values(("-e", "--editable"))
    if texts[:2] == ["pip", "install"]:
        return [*call.operands[2:], *editable]
    if not re.search(r"(?<![a-z])pip(?![a-z])", call.program.lower()):
        return []
    if texts[:1] == ["install"]:
        return [*call.operands[1:], *editable]
    # A function named like `my_pip_install` is taken at its word.
    return call.operands if "pip_install" in call.program.lower() else []


def _is_isolated(command: Command, call: Invocation, earlier: Sequence[Command]) -> bool:
    """Whether it installs into a folder or virtual environment that the file makes, and not over the image's Python."""
    if call.has(_ELSEWHERE):
        return True
    if call.has(("--system", "--break-system-packages")):
        return False
    if not any(map(_makes_environment, earlier)):
        return False
    pythons = [command.words[0].text, *(value.text for value in call.values(("--python", "-p")))]
    return any(map(_activates, earlier)) or call.program == "uv" or any("/bin/" in python for python in pythons)


def _install(requirement: Value, command: Command, earlier: Sequence[Command], isolated: bool) -> Install:
    text = requirement.text
    named = re.match(r"([A-Za-z0-9][\w.-]*+)\s*+(?:\[[^\]]*\])?\s*+(?:$|(?=[=!~>@;]|<(?!\?)|<\?\w*>$))", text)
    if named and not text.endswith(_ARCHIVE) and "@" not in text:
        pinned = "==" in text and "*" not in text
        return Install(requirement, [_name(named[1], requirement)], "index", pinned, isolated)
    source = "url" if "://" in text else "folder"
    pinned = source == "folder" or text.endswith(_ARCHIVE) or bool(re.search(r"[^/]@[\w.<?>-]+(#|$)", text))
    egg = re.search(r"[#&]egg=([\w.-]+)", text)
    if given := egg or (named if "@" in text else None):
        packages = [_name(given[1], requirement)]
    elif wheel := re.search(r"(?:^|/)([A-Za-z]\w*?)(?:-[^/]*|\*)\.(?:whl|tar\.gz)(?:$|[?\[])", text):
        packages = [_name(wheel[1], requirement)]
    elif repository := re.search(r"://[^/]+/[^/]+/([\w-]+)", text):
        packages = [_name(repository[1], requirement)]
    else:
        packages = _suggested(requirement, command, earlier)
    return Install(requirement, packages, source, pinned, isolated)


def _name(text: str, requirement: Value) -> Value:
    return Value(package_name(text), requirement.span, shown=requirement.shown or requirement.text)


def _suggested(requirement: Value, command: Command, earlier: Sequence[Command]) -> list[Value]:
    """The package that a path probably holds. A checkout, or the variable for it, is usually named after that."""
    path = re.sub(r"\[.*\]$", "", requirement.text)
    if command.directory and not path.startswith(("/", "<?")):
        path = posixpath.normpath(f"{command.directory.text}/{path}")
    parts = [part for part in path.split("/") if part not in ("", ".", "python", "dist", "src") and "*" not in part]
    if not parts:
        return []
    last = package_name(parts[-1].strip("<?>"))
    shown = f"{requirement.shown or requirement.text}" + (f" in {path}" if len(requirement.text) < len(path) else "")
    for texts in ([word.text for word in other.words] for other in earlier if other.program == "git"):
        if "clone" in texts and f"{path}/".startswith(f"{texts[-1]}/") and "://" in texts[-2]:
            cloned = posixpath.basename(texts[-2]).removesuffix(".git")
            return [Value(package_name(cloned), requirement.span, shown=shown)]
    names = dict.fromkeys([last, *last.split("-")])
    sure = parts[-1][0] != "<"
    return [Value(name, requirement.span, sure=sure and name == last, shown=shown) for name in names]
