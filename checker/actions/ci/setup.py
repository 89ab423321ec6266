"""The files that `policy init` writes."""

from __future__ import annotations

import json
import re
from importlib.metadata import PackageNotFoundError, distribution
from typing import NamedTuple

from checker.config import loading
from checker.config.policy import CONFIG
from checker.core.errors import UsageError
from checker.core.shipped import POLICY
from checker.core.source import Source
from checker.core.yaml import read_yaml
from checker.repo.tree import Tree

HOOKS = ".pre-commit-config.yaml"
WORKFLOW = ".github/workflows/policy.yml"
PLACEHOLDER = "OWNER/recipe-policy@COMMIT"


class Origin(NamedTuple):
    """The git repository that `policy` itself comes from."""

    url: str
    revision: str

    @property
    def action(self) -> str | None:
        found = re.fullmatch(r".*github\.com[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?", self.url)
        return f"{found[1]}@{self.revision}" if found else None


def installed_origin() -> Origin | None:
    """The git URL that pip installed `policy` from, without credentials. None for any other install."""
    try:
        record = json.loads(distribution("recipe-policy").read_text("direct_url.json") or "{}")
    except (PackageNotFoundError, ValueError):
        return None
    commit = record.get("vcs_info", {}).get("commit_id")
    return Origin(re.sub(r"(?<=://)(?!git@)[^/@]*@", "", record["url"]), commit) if commit else None


def new_files(tree: Tree, origin: Origin | None, branch: str) -> dict[str, bytes | None]:
    """The content of each file to set up, or None if it needs no change. `branch` is the default branch."""
    workflow = (POLICY / "templates/workflow.yml").read_text(encoding="utf-8")
    workflow = workflow.replace(PLACEHOLDER, (origin and origin.action) or PLACEHOLDER)
    workflow = workflow.replace("branches: [main]", f"branches: [{json.dumps(branch)}]")
    return {
        CONFIG: None if CONFIG in tree.kinds else (POLICY / "templates/config.yaml").read_bytes(),
        HOOKS: _with_hook(tree.find(HOOKS) or _absent(tree), origin),
        WORKFLOW: None if {WORKFLOW, WORKFLOW.replace(".yml", ".yaml")} & tree.kinds.keys() else workflow.encode(),
    }


def _absent(tree: Tree) -> Source:
    if HOOKS in tree.kinds:
        raise UsageError(f"{HOOKS} cannot be read, so nothing was written")
    return Source(HOOKS, "")


def _entry(origin: Origin | None) -> list[str]:
    if origin:
        return [
            f"- repo: {json.dumps(origin.url)}",
            f"  rev: {json.dumps(origin.revision)}",
            "  hooks:",
            "    - id: policy",
        ]
    fields = ["name: policy", "entry: policy hook commit --", "language: system", "always_run: true"]
    fields += ["require_serial: true", "verbose: true", "stages: [pre-commit, pre-merge-commit, manual]"]
    return ["- repo: local", "  hooks:", "    - id: policy", *(f"      {field}" for field in fields)]


def _with_hook(source: Source, origin: Origin | None) -> bytes | None:
    """A pre-commit config with our entry first in `repos`. Every other byte stays as it is."""
    parsed, text, newline = read_yaml(source), source.text, source.newline
    if parsed.broken:
        loading.fail(source, parsed.faults[0].span.start, f"{parsed.faults[0].message}; nothing was written")
    root = parsed.root if parsed.root and parsed.root.data is not None else None
    repos = root.get("repos") if root else None
    if repos and any(node.value("id") == "policy" for node in repos.walk()):
        return None
    dash = re.compile(r"(?m)^( *)- ").search(text, root.keys["repos"].end) if root and repos and repos.items else None
    indent = dash[1] if dash else "  "
    lines = "".join(f"{indent}{line}{newline}" for line in _entry(origin))
    if root and repos and dash:
        at = text.index("\n", root.keys["repos"].end) + 1
        new = text[:at] + lines + text[at:]
    elif root and repos:
        new = text[: root.keys["repos"].end] + f":{newline}{lines.removesuffix(newline)}" + text[repos.end :]
    else:
        new = (text if text[-1:] in ("", "\n") else text + newline) + f"repos:{newline}{lines}"
    after = read_yaml(Source(HOOKS, new)).root
    before = root.data if root else {}
    if not (after and isinstance(before, dict) and isinstance(added := after.value("repos"), list)) or after.data != {
        **before,
        "repos": [added[0], *(before.get("repos") or ())],
    }:
        raise UsageError(
            f"{HOOKS} does not list `repos` one below another, so nothing was written; add the hook by hand"
        )
    return source.encode(new)
