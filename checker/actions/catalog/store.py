"""Adding a release to a catalog file. Each name has one line, which changes only when its facts do."""

from __future__ import annotations

import json
from collections.abc import Iterator

from checker.actions.catalog.extracted import Extracted
from checker.engines.records import TABLES, Facts, version_key


def empty(engine: str) -> Facts:
    return {"version": 2, "engine": engine, "releases": {}, **{table: {} for table in TABLES}}


def with_release(stored: Facts, version: str, published: Facts, extracted: Extracted) -> Facts:
    """Replaces that release, if it is there, and leaves every other as it was."""
    releases = {
        release: facts for release, facts in stored["releases"].items() if version_key(release) != version_key(version)
    }
    releases[version] = {key: fact for key, fact in published.items() if fact}
    order = sorted(releases, key=version_key)
    result = stored | {"version": 2, "releases": {release: releases[release] for release in order}}
    for table in TABLES:
        old, new = stored.get(table, {}), getattr(extracted, table)
        histories = {}
        for name in sorted(old.keys() | new.keys()):
            states = dict(_states(old.get(name, {}), stored["releases"])) | {version: new.get(name)}
            if changes := dict(_changes(states, order)):
                histories[name] = changes
        result[table] = histories
    return result


def _states(changes: Facts, releases: Facts) -> Iterator[tuple[str, object]]:
    state = None
    for version in sorted(releases, key=version_key):
        state = changes.get(version, state)
        yield version, state


def _changes(states: Facts, order: list[str]) -> Iterator[tuple[str, object]]:
    state = None
    for version in order:
        if states[version] != state:
            state = states[version]
            yield version, dict(sorted(state.items())) if isinstance(state, dict) else state


def catalog_text(stored: Facts) -> str:
    parts = [f'"version": 2,\n"engine": {json.dumps(stored["engine"])}']
    for table in ("releases", *TABLES):
        lines = [
            f"{json.dumps(name)}: {json.dumps(history, separators=(',', ':'))}"
            for name, history in stored[table].items()
        ]
        parts.append(f'"{table}": {{' + ",".join(f"\n {line}" for line in lines) + "\n}")
    return "{\n" + ",\n".join(parts) + "\n}\n"


def release_in(stored: Facts, version: str) -> Extracted:
    """What was extracted of a release that the catalog holds."""
    tables: dict[str, Facts] = {table: {} for table in TABLES}
    for table, names in tables.items():
        for name, changes in stored.get(table, {}).items():
            if (facts := dict(_states(changes, stored["releases"]))[version]) is not None:
                names[name] = facts
    return Extracted(**tables)
