"""The one budget of work that each file gets. Work is counted and not timed, so every machine gives the same verdict.

A unit is about the cost of handling one word. Code whose work can grow faster than its file calls `spend`.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from checker.core import limits
from checker.core.errors import LimitError


class _Account:
    left = inf  # while no file is being read


_account = _Account()


def spend(work: int) -> None:
    _account.left -= work
    if _account.left < 0:
        raise LimitError(f"it takes more work to follow than one file may have, which is {limits.WORK:,} units")


@contextmanager
def budget() -> Iterator[None]:
    """Opens a file's budget. Inside one that is open, as for a script in a YAML file, that one goes on."""
    if _account.left != inf:
        yield
        return
    _account.left = limits.WORK
    try:
        yield
    finally:
        _account.left = inf


@contextmanager
def tenth_of_budget() -> Iterator[None]:
    """For work that may be given up. The other nine tenths of what is left are kept for the rest of the file."""
    kept = 0 if _account.left == inf else _account.left * 9 // 10
    _account.left -= kept
    try:
        yield
    finally:
        _account.left = max(_account.left, 0) + kept
