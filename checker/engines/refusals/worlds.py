"""The GPUs and the sorts of model that a launch may meet."""

from __future__ import annotations

import itertools
import re
from functools import cache

from checker.engines.hardware import gpus_of, hardware
from checker.engines.parsed import Parsed
from checker.engines.records import version_key
from checker.engines.refusals.data import Startup
from checker.engines.refusals.evaluation import Possible
from checker.repo.tree import Tree

Facts = dict[str, Possible]
_EITHER: Possible = (False, True)


def open_facts(launch: Parsed, tree: Tree | None) -> Facts | None:
    """Those that have only a few values. None for an image of another platform."""
    known, image = hardware(tree), launch.launch.image.text.lower() if launch.launch.image else ""
    vendor = known.vendor_in(image) or known.usual_vendor
    capabilities = gpus_of(tree).capabilities(vendor, launch.launch.hardware or "")
    if not capabilities or any(re.search(pattern, image) for pattern in known.other_platforms):
        return None
    gpu: Facts = {"gpu.vendor": (vendor,), "gpu.capability": capabilities}
    return gpu | {"model.mla": _EITHER, "model.mamba": _EITHER, "launch.entry": (_entry(launch),)}


def worlds(facts: Facts) -> list[Facts]:
    """Each combination of the facts' values."""
    return [
        {name: (value,) for name, value in zip(facts, values, strict=True)}
        for values in itertools.product(*facts.values())
    ]


def named_model(startup: Startup, launch: Parsed) -> Facts:
    """A model is taken to be of no family that its name is silent on. A folder of such a name may hold any model."""
    names = [name.lower() for name in (launch.model, launch.served.text if launch.served else None) if name]
    others = [family for family, pattern in startup.written.families.items() if re.search(pattern, " ".join(names))]
    letters = re.sub(r"[^a-z]", "", "".join([*names, *others]))
    architectures = [name for name in startup.architectures if _family(name) in letters]
    if not architectures and (not names or any(re.search(r"^[/.~]|<\?|\{\{", name) for name in names)):
        return {}
    types = [name for name in startup.model_types if _family(name) in letters]
    special = startup.written.special_models and re.search(startup.written.special_models, " ".join(names))
    return {
        "model.architecture": ("", *architectures),
        "model.type": ("", *types),
        "model.ordinary": _EITHER if special else (True,),
    }


@cache
def _family(architecture: str) -> str:
    """`deepseek` for DeepseekV3ForCausalLM, and `gpt` for GptOssForCausalLM."""
    found = re.match(r"[A-Z]*[a-z]+(?<=...)|[A-Za-z]{1,4}", architecture)
    return found[0].lower() if found else ""


def _entry(launch: Parsed) -> str:
    """What is really started, which for an image that starts the engine itself depends on the release."""
    past, window = launch.engine.images_until, launch.window
    if launch.launch.implied and window and window.editions and not window.unknown:
        for last in sorted(past, key=version_key):
            if version_key(window.editions[0].version) <= version_key(last):
                return past[last]
    return launch.launch.entry
