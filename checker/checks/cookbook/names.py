"""Recognising checkpoints under the names that pages and scripts give them."""

from __future__ import annotations

import re

from checker.checks.cookbook.tables import Tables


class Checkpoints:
    def __init__(self, tables: Tables) -> None:
        self._aliases = {name.lower(): meant.lower() for name, meant in tables.models.items()}
        self._precisions = {ending.lower(): precision for ending, precision in tables.precisions.items()}

    def id(self, model: str) -> str:
        """`org/name` in lower case. Of a local path only the name is left."""
        text = self._aliases.get(model.lower(), model.lower()).removeprefix("hf:").rstrip("/")
        if cached := re.search(r"models--([^/]+?)--([^/]+)", text):
            return f"{cached[1]}/{cached[2]}"
        return text if re.fullmatch(r"\w[\w.-]*/[\w.-]+", text) else text.rpartition("/")[2]

    def same(self, first: str, other: str) -> bool:
        first, other = self.id(first), self.id(other)
        return first == other or first.rpartition("/")[2] == other or first == other.rpartition("/")[2]

    def family(self, model: str) -> str:
        """The name without organisation and precision. Dates and editions stay, since they are other weights."""
        return self._taken_apart(model)[0]

    def precision(self, model: str) -> str:
        return self._taken_apart(model)[1]

    def _taken_apart(self, model: str) -> tuple[str, str]:
        parts, precision = self.id(model).rpartition("/")[2].split("-"), ""
        while len(parts) > 1 and parts[-1] in self._precisions:
            precision = self._precisions[parts.pop()] or precision
        return "-".join(parts), precision

    def precisions_in(self, text: str) -> set[str]:
        return {self._precisions.get(word, "") for word in re.findall(r"[a-z0-9]+", text.lower())} - {""}
