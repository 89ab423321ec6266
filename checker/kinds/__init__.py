"""The kinds of check that a rule can name. Each module here is one, so `changed_with.py` is `changed-with`.

A kind has a `Params` model and one or both of:

    check(rule: Rule, params: Params, side: Snapshot) -> Iterable[Hit | Skipped]
    check_change(rule: Rule, params: Params, change: Change) -> Iterable[Hit | Skipped]

With a base, `check` runs on both sides and only its new findings are reported. `check_change` runs only with a base,
and all of its findings are reported. Every kind is imported on every run, so it imports its analysis when a file needs
it, and keeps what several rules share with `side.memo`.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType


@cache
def names() -> list[str]:
    return sorted(file.stem.replace("_", "-") for file in Path(__file__).parent.glob("[a-z]*.py"))


def load(name: str) -> ModuleType:
    return import_module(f"{__name__}.{name.replace('-', '_')}")
