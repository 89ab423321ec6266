"""Importing the SGLang cookbook: literal cells, generators, and the commands on its pages."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any

from checker.actions.cookbook import javascript, literals, pages
from checker.actions.cookbook.folding import Offer, fold
from checker.actions.cookbook.harvest import Harvest, selector_text
from checker.actions.cookbook.snippets import commands_in
from checker.checks.cookbook import invocation
from checker.core.errors import UnreadableError, UsageError
from checker.repo.tree import Tree

_ROOTS = ("docs/", "docs_new/", "")
_PAGES, _SNIPPETS = "cookbook/autoregressive/", "src/snippets/"
SPARSE = tuple(f"/{root}{folder}" for root in _ROOTS for folder in (_PAGES, _SNIPPETS))

_IMPORTED = re.compile(r"^import .* from [\"']/?(src/snippets/[^\"']+)", re.MULTILINE)
_NO_COMMANDS = re.compile(r"/_[^/]*$|/diffusion/|/specbundle/|-benchmarks\.jsx$|/popular-models\.jsx$")
_HARDWARE, _PRECISION = ("hw", "hardware"), ("quant", "quantization", "precision")
_NAME_KEYS = (("hw", "variant", "quant"), ("variant", "quant"), ("hw", "quant"), ("quant",), ("hw",))


def import_sglang(trees: Mapping[str, Tree], harvest: Harvest) -> None:
    (tree,) = trees.values()
    root = next(
        (root for root in _ROOTS if any(f"{root}{folder}"[:-1] in tree.directories for folder in (_PAGES, _SNIPPETS))),
        None,
    )
    if root is None:
        raise UsageError(f"--sglang is not a copy of the SGLang cookbook: it has no docs/{_PAGES}")
    texts = {}
    for path in tree.below(root + _PAGES, (".mdx", ".md")):
        with harvest.reading(path):
            texts[path] = tree.source(path).text
    page_of = {root + snippet: path for path, text in texts.items() for snippet in _IMPORTED.findall(text)}
    for path in tree.below(root + _SNIPPETS, (".jsx", ".js", ".tsx", ".ts")):
        if not _NO_COMMANDS.search(path):
            with harvest.reading(path):
                _import_snippet(tree.source(path).text, path, page_of.get(path, path), harvest)
    for path, text in texts.items():
        with harvest.reading(path):
            if harvest.may_want(text):
                _import_page(text, path, harvest)
            harvest.pages += 1


def _import_snippet(script: str, path: str, page: str, harvest: Harvest) -> None:
    is_config = re.search(r"^export const config\b", script, re.MULTILINE)
    if not is_config and "generateCommand" not in script:
        raise UnreadableError("it is in an unknown form: it has neither `config` cells nor a `generateCommand`")
    if not harvest.may_want(script):
        return
    offers = cell_offers(_config(script, path, harvest)) if is_config else generator_offers(script, harvest)
    wanted, seen = [offer for offer in offers if harvest.wants(offer.command.model)], set()
    for choices, command, options in fold(wanted, (*_HARDWARE, *_PRECISION)):
        hardware = [str(choices[key]) for key in _HARDWARE if key in choices]
        precision = next((str(choices[key]) for key in _PRECISION if key in choices), "")
        if (key := repr((hardware, precision, command, options))) not in seen:
            seen.add(key)
            file, selector = path if path != page else "", selector_text(choices)
            harvest.add(command, hardware, page, precision=precision, file=file, selector=selector, options=options)


def _config(script: str, path: str, harvest: Harvest) -> dict[str, Any]:
    try:
        literal = {name: literals.member(script, name) for name in ("cells", "modelNames")}
    except literals.NotLiteralError:
        return javascript.evaluated_config(script)
    if "overlayDims" in script:
        try:
            return javascript.evaluated_config(script)
        except UnreadableError as error:
            harvest.unread[path] = f"its cells were read, but not its overlays: {error}"
    return literal


def cell_offers(config: dict[str, Any]) -> Iterator[Offer]:
    for cell in config["cells"]:
        if cell.get("redirect") or not cell.get("flags"):
            continue
        match, names = cell["match"], config["modelNames"]
        keys = ["|".join(str(match.get(name)) for name in key) for key in _NAME_KEYS]
        model = next((names[key] for key in (*keys, "default") if names.get(key)), "")
        spread = re.fullmatch(r"multi-(\d+)", str(match.get("nodes")))
        nodes = int(spread[1] if spread else cell.get("nnodes") or 1)
        words = [*(cell.get("env") or ()), "sglang serve", *cell["flags"], f"--nnodes {nodes}" if nodes > 1 else ""]
        yield Offer(match, invocation.parse(" ".join(words).replace("{{MODEL_NAME}}", model)), {})


def generator_offers(script: str, harvest: Harvest) -> Iterator[Offer]:
    for selection, text in javascript.generated(script):
        if harvest.families is None or any(family in text.lower() for family in harvest.families):
            yield from (Offer(selection, command, {}) for command in commands_in(text) if command.engine == "sglang")


def _import_page(text: str, path: str, harvest: Harvest) -> None:
    """Imports a page's commands. One that names no GPU is kept only if the page has no other for its model."""
    page = pages.read_page(text, harvest)
    covered = {reference.model for reference in harvest.references if reference.page == path}
    families = set(map(harvest.checkpoints.family, covered))
    models = set(covered)
    for command, gpus, selector in page.examples:
        if command.model and (gpus or harvest.checkpoints.family(command.model) not in families):
            harvest.add(command, gpus, path, selector=selector)
            models.add(command.model)
    pages.add_advice(page, models, path, harvest)
