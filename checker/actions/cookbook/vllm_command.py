"""Composing one `vllm serve` command from a recipe of vllm-project/recipes, in the order that its site does."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from checker.checks.cookbook.invocation import Invocation

Data = dict[str, Any]
TENSOR, DATA, EXPERT = "--tensor-parallel-size", "--data-parallel-size", "--enable-expert-parallel"
PIPELINE, CONTEXT = "--pipeline-parallel-size", "--decode-context-parallel-size"


def part(data: Any, *keys: str) -> Data:
    """A nested mapping, empty where it is missing or null."""
    for key in keys:
        data = (data or {}).get(key)
    return data or {}


class Hardware(NamedTuple):
    id: str
    profile: Data

    @property
    def gpus(self) -> int:
        return int(self.profile.get("gpu_count", 1))

    @property
    def memory(self) -> float:
        return float(self.profile.get("vram_gb") or 0)

    @property
    def generation(self) -> str:
        written = self.profile.get("generation") or self.profile.get("gpu_generation") or ""
        return str(written[0] if isinstance(written, list) else written)

    @property
    def architecture(self) -> str:
        return f"arch:{self.profile.get('compute_arch')}"

    def keyed(self, values: Any) -> Any:
        """From a mapping by id, architecture, generation, brand or `default`, the most specific value."""
        keys = (self.id, self.architecture, self.generation, self.profile.get("brand", "").lower(), "default")
        if not isinstance(values, dict):
            return values
        return next((values[key] for key in keys if values.get(key) is not None), None)

    def exact(self, holder: Data) -> Data:
        return part(holder, "hardware_overrides", self.id)

    def by_generation(self, holder: Data) -> Data | None:
        overrides = part(holder, "hardware_overrides")
        found: Data | None = overrides.get(self.generation)
        return overrides.get("nvidia") if found is None and self.profile.get("brand") == "NVIDIA" else found


class Choice(NamedTuple):
    """What a visitor of the site has selected."""

    recipe: Data
    variant_key: str
    hardware: Hardware
    strategy_key: str
    strategy: Data
    nodes: int = 1
    role: str = ""  # `prefill` or `decode` in a disaggregated cluster
    pool: str = ""  # that role's parallelism: `tp`, `tep` or `dep`
    size: int | None = None  # a preset's tensor size
    stages: int = 1  # a preset's pipeline size

    @property
    def variant(self) -> Data:
        return part(self.recipe, "variants", self.variant_key)

    @property
    def override(self) -> Data:
        return part(self.recipe, "strategy_overrides", self.strategy_key)

    @property
    def declared_size(self) -> int | None:
        sizes = (self.size, *(self.hardware.keyed(holder.get("tp")) for holder in (self.variant, self.override)))
        return next((size for size in sizes if isinstance(size, int) and size > 0), None)

    @property
    def size_is_fitted(self) -> bool:
        """Whether the tensor size is worked out from memory alone, and so is not the authors' advice."""
        return self.strategy_key == "single_node_tp" and self.declared_size is None


def checkpoint(recipe: Data, variant: Data) -> str:
    return str(variant.get("model_id") or recipe["model"]["model_id"])


def compose(choice: Choice) -> Invocation:
    """The command with no feature switched on."""
    words: list[Any] = []
    env: Data = {}
    for more_words, more_env in _layers(choice):
        words += more_words or ()
        env |= more_env or {}
    argv = (checkpoint(choice.recipe, choice.variant), *last_of_each_flag(words))
    return Invocation("vllm", argv, variables(env))


def variables(env: Data) -> dict[str, str]:
    return {name: _text(value) for name, value in env.items()}


def _layers(choice: Choice) -> Iterator[tuple[list[Any] | None, Data | None]]:
    def extra(block: Data | None) -> tuple[list[Any] | None, Data | None]:
        return part(block).get("extra_args"), part(block).get("extra_env")

    recipe, variant, hardware, override = choice.recipe, choice.variant, choice.hardware, choice.override
    strategy = part(choice.strategy, choice.role) if choice.role else choice.strategy
    own = part(override, choice.role) if choice.role else override
    if choice.nodes > 1:
        yield None, hardware.profile.get("multi_node_env")
    yield recipe["model"].get("base_args"), recipe["model"].get("base_env")
    yield extra(variant)
    yield extra(hardware.exact(variant))
    yield strategy.get("vllm_args"), strategy.get("env")
    yield _parallelism(choice), override.get("env")
    yield own.get("extra_args"), own.get("env" if choice.role else "extra_env")
    yield own.get("vllm_args"), None
    if (replacement := hardware.by_generation(override)) is not None:
        yield extra(replacement)
    else:
        yield extra(hardware.by_generation(recipe))
        yield extra(hardware.by_generation(variant))
    yield extra(hardware.exact(override))
    if choice.role:
        yield extra(hardware.exact(own))


def _parallelism(choice: Choice) -> list[Any]:
    """The sizes, without the addresses and ranks that tell one node of several from the next."""
    per_node, nodes = choice.hardware.gpus, choice.nodes
    flag = choice.strategy.get("parallel_flag") or TENSOR
    if choice.pool == "dep":
        stated = (part(holder, choice.role).get("tp") for holder in (choice.override, choice.strategy))
        tensor = choice.size or next(filter(None, stated), None)
        sizes = [DATA, nodes * max(1, per_node // (tensor or 1)), EXPERT]
        return [TENSOR, tensor, *sizes] if tensor else sizes
    if choice.pool:
        stages = [PIPELINE, choice.stages] if choice.stages > 1 else []
        sizes = [flag, per_node * nodes // choice.stages, *stages]
        return [*sizes, EXPERT] if choice.pool == "tep" else sizes
    if across := {"tp_pp": PIPELINE, "tp_dp": DATA}.get(choice.strategy.get("parallelism", "")):
        return [TENSOR, per_node, across, nodes]
    return [flag, _single_node_size(choice) if choice.strategy_key == "single_node_tp" else per_node * nodes]


def _single_node_size(choice: Choice) -> int:
    hardware, declared = choice.hardware, choice.declared_size
    if declared:
        return declared if hardware.generation == "cpu" else min(declared, hardware.gpus)
    needed = choice.variant.get("vram_minimum_gb") or 0
    return 1 if 0 < needed <= hardware.memory / hardware.gpus else hardware.gpus


def features(choice: Choice) -> dict[str, dict[str, str]]:
    """For each feature that can be switched on, the variables and arguments of each of its modes."""
    found = {}
    for name, feature in part(choice.recipe, "features").items():
        if feature and _is_offered(choice, feature):
            modes = part(feature, "modes") or {"on": feature}
            texts = {key: _mode_text(choice, feature, mode) for key, mode in modes.items() if _is_offered(choice, mode)}
            found[name] = {key: text for key, text in texts.items() if text}
    return {name: modes for name, modes in found.items() if modes}


def _is_offered(choice: Choice, mode: Data) -> bool:
    return (
        choice.hardware.keyed(mode.get("hardware")) != "unsupported"
        and choice.strategy_key in (mode.get("strategies") or [choice.strategy_key])
        and choice.variant_key in (mode.get("variants") or [choice.variant_key])
    )


def _mode_text(choice: Choice, feature: Data, mode: Data) -> str:
    stated = mode | part(choice.hardware.keyed(mode.get("hardware_overrides")))
    env = stated.get("env", feature.get("env")) or {}
    return Invocation(None, last_of_each_flag(stated.get("args") or ()), variables(env)).text


def context_sizes(choice: Choice, tensor: int) -> dict[str, str]:
    """The arguments of each size of decode context parallelism that the recipe offers at a tensor size."""
    offer = part(choice.recipe, "decode_context_parallel")
    backend = f" --dcp-comm-backend {offer['comm_backend']}" if offer.get("comm_backend") else ""
    return {
        str(size): f"{CONTEXT} {size}{backend}"
        for size in choice.hardware.keyed(offer.get("sizes")) or ()
        if size == tensor or not (offer.get("match_tp") or tensor % size)
    }


def last_of_each_flag(words: Iterable[Any]) -> tuple[str, ...]:
    """Keeps the last use of each flag. As on the site, a flag takes the next word unless that starts with `-`."""
    kept: dict[object, list[str]] = {}
    open_flag: list[str] | None = None
    for word in (_text(word) for word in words if word):
        if word.startswith("-"):
            kept.pop(word, None)
            open_flag = kept[word] = [word]
        elif open_flag:
            open_flag.append(word)
            open_flag = None
        else:
            kept[object()] = [word]
    return tuple(word for unit in kept.values() for word in unit)


def _text(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
