"""`hardware.yaml`: GPUs and their vendors, and the names that runners, pages and images give them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Annotated, Literal

from pydantic import Field

from checker.config.loading import Model, Pattern
from checker.config.tables import table
from checker.engines.records import VERSION
from checker.repo.tree import Tree

# With `\d`, which takes the digits of every script, pydantic is slow to compile it.
Version = Annotated[str, Field(pattern=f"^{VERSION}$".replace(r"\d", "[0-9]"))]


class Vendor(Model):
    title: str
    tags: Pattern
    """Found in the name of an image that is built for its GPUs."""
    variables: tuple[str, ...] = ()
    """Variables that list the GPUs which a process may use."""
    mixes_engines: bool = False
    """An engine's image for its GPUs may be built on another engine's, and hold both."""


class Cuda(Model):
    least: Version
    """No kernel of an earlier CUDA runs on the GPU."""
    full: Version | None = None
    """Builds for an earlier CUDA lack some of its kernels."""


class Gpu(Model):
    groups: tuple[str, ...] = ()
    """Its vendor and generation."""
    also: tuple[str, ...] = ()
    """Other spellings. Case, `-`, `_` and spaces do not matter."""
    architecture: str = ""
    """Its instruction set, such as `sm90` or `gfx942`."""
    cuda: Cuda | None = None

    @property
    def capability(self) -> int | None:
        """As an engine compares it: 90 for `sm90`, and 94 for `gfx942`."""
        found = re.fullmatch(r"sm(\d+)\w?|gfx(\d+)\w", self.architecture)
        return int(found[1] or found[2]) if found else None


class Hardware(Model):
    """What is known of GPUs."""

    version: Literal[1]
    gpus: dict[str, Gpu] = {}
    vendors: dict[str, Vendor] = {}
    """By the names of their groups of GPUs. The first that fits an image counts."""
    usual_vendor: str = ""
    """An engine's refusals take an image that names no vendor to be for this one."""
    other_platforms: tuple[Pattern, ...] = ()
    """An engine's refusals do not judge an image whose name holds one of these."""
    vendor_words: dict[str, tuple[str, ...]] = {}
    """Words that show which group of GPUs a cookbook's text or command is for."""

    def vendor_in(self, image: str) -> str | None:
        return next((name for name, vendor in self.vendors.items() if re.search(vendor.tags, image)), None)


def hardware(tree: Tree | None) -> Hardware:
    return table(Hardware, "hardware.yaml", tree)


@cache
def gpus_of(tree: Tree | None) -> Gpus:
    return Gpus(hardware(tree))


def _squashed(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


class Gpus:
    """Recognises GPUs in a text."""

    def __init__(self, known: Hardware) -> None:
        self._known = known
        self._spellings = {
            _squashed(spelling): name for name, gpu in known.gpus.items() for spelling in (name, *gpu.also)
        }
        self._members: dict[str, set[str]] = {}
        for name, gpu in known.gpus.items():
            for group in gpu.groups:
                self._members.setdefault(group, set()).add(name)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        names = "|".join("[-_ ]?".join(spelling) for spelling in sorted(self._spellings, key=len, reverse=True))
        return re.compile(rf"(?:(?<![a-z0-9])|(?<=\dx))(?:{names})(?=x\d|[^a-z0-9]|$)")

    def named_in(self, text: str) -> list[str]:
        """`8xH200` and `cluster:h200-east` name h200, and `gb200` does not name b200."""
        return [self._spellings[_squashed(found)] for found in self._pattern.findall(text.lower())] if text else []

    def of_label(self, label: str) -> list[str]:
        """The GPUs of a runner label or a page's hardware id. One that no table knows stands for itself."""
        if known := self._spellings.get(_squashed(label)):
            return [known]
        return self.named_in(label) or [label.lower().rpartition(":")[2]]

    def architecture(self, label: str) -> str:
        gpu = self._known.gpus.get(self.of_label(label)[0])
        return gpu.architecture if gpu else ""

    @cache
    def capabilities(self, vendor: str, label: str) -> tuple[int, ...]:
        """Those of the vendor's GPUs that a label names, or else of all its GPUs."""
        gpus = {name: gpu for name, gpu in self._known.gpus.items() if vendor in gpu.groups}
        named = [gpus[name] for name in self.named_in(label) if name in gpus]
        return tuple(dict.fromkeys(gpu.capability for gpu in named or gpus.values() if gpu.capability))

    def expand(self, names: Iterable[str]) -> set[str]:
        return {gpu for name in names for gpu in self._members.get(name.lower()) or self.of_label(name)}

    @cache
    def covers(self, names: tuple[str, ...], gpu: str | None) -> bool:
        if not names or gpu is None:
            return not names
        return any(
            gpu == known or (gpu not in self._known.gpus and gpu.startswith(f"{known}-"))
            for known in self.expand(names)
        )

    def meant_by(self, text: str) -> set[str]:
        """The GPUs that a piece of a page is about: those it names, else its generations, else its vendors."""
        if named := self.named_in(text):
            return set(named)
        words = set(re.findall(r"[a-z0-9]+", text.lower()))
        hinted = [self.expand([group]) for group, hints in self._known.vendor_words.items() if words & set(hints)]
        return {gpu for group in hinted if not any(other < group for other in hinted) for gpu in group}
