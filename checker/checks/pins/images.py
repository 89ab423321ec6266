"""Engine images whose tag is moved from one build to the next."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import filterfalse

from checker.checks.findings import Fault
from checker.checks.pins.tables import Tables, load_tables
from checker.core.facts import FileFacts, Word
from checker.core.image import Image
from checker.project.snapshot import Snapshot
from checker.readers.containers.pods import is_schema

_PLATFORM = r"(?:cuda|cu|rocm|ubuntu|py|gfx|sm|mi)[-_]?\d[\d.]*"
_RELEASE_DATE_OR_COMMIT = r"\d\.\d|\d{4}|(?=[a-f]*\d)[0-9a-f]{7}"


def floating(side: Snapshot) -> Iterator[Fault]:
    tables = load_tables(side.policy.tree)
    for key in side.keys:
        config = side.configs[key]
        if config.image and (why := _why(config.image, tables)):
            yield Fault(config.image.span, config.image.text, {"image": config.image.text, "why": why}, about=config)
    for facts in side.files():
        if facts.documents and tables.zone(facts.path) == "tests":
            continue  # expected values and fixtures
        for image in _images(facts, side):
            if (why := _why(image, tables)) and tables.is_engine_image(Image.parse(image.text).repository):
                yield Fault(image.span, image.text, {"image": image.text, "why": why})


def _images(facts: FileFacts, side: Snapshot) -> Iterator[Word]:
    yield from facts.images
    lines = side.tree.source(facts.path).searchable if facts.documents else ""
    if "repository" in lines and re.search(r"""tag["']?\s*:""", lines):
        # Helm values give the two halves of an image under two keys.
        for node in (node for document in filterfalse(is_schema, facts.documents) for node in document.mappings()):
            repository, tag = node.get("repository"), node.get("tag")
            if repository and repository.text and tag and tag.text:
                yield Word(f"{repository.text}:{tag.text}", tag.inside)


def _why(word: Word, tables: Tables) -> str:
    """Empty for an image that is pinned, and for an alias, a file or a template, which say nothing either way."""
    image = Image.written(word.text) if word.known else None
    if image is None or image.is_file or not image.owner:
        return ""
    tag = image.tag.lower()
    if not tag:
        return "it has no tag, so it is pulled as `latest`"
    words = re.split(r"[-_.]", tag)
    is_dated = "latest" not in words and re.search(_RELEASE_DATE_OR_COMMIT, re.sub(_PLATFORM, "", tag))
    moves = not is_dated and not tables.floating.isdisjoint((tag, *words))
    return f"the tag `{tag}` is moved to each new build" if moves else ""
