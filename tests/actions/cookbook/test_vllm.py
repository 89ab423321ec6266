import pytest

from checker.actions.cookbook.harvest import Harvest
from checker.actions.cookbook.vllm import import_vllm
from checker.repo.tree import MemoryTree
from tests.checks.cookbook.sources import VLLM
from tests.support import tidy


def imported(more=None):
    harvest = Harvest("vllm", None, ["acme/Chat"])
    import_vllm({"vllm": MemoryTree(tidy(VLLM | (more or {})))}, harvest)
    return harvest


@pytest.fixture(scope="module")
def references():
    return {reference.selector: reference for reference in imported().references}


def test_a_later_layer_replaces_a_flag_and_a_variable(references):
    assert references["variant=default hardware=b200 strategy=single_node_tp"].command == (
        "VLLM_A=2 vllm serve acme/Chat --trust-remote-code --tensor-parallel-size 8 --kv-cache-dtype fp8"
    )


def test_a_strategy_s_hardware_block_replaces_the_recipe_s(references):
    assert references["variant=default hardware=b200 strategy=single_node_dep"].command == (
        "VLLM_A=1 vllm serve acme/Chat --kv-cache-dtype auto --trust-remote-code --enable-expert-parallel "
        "--data-parallel-size 8 --moe-backend deep_gemm"
    )


def test_only_combinations_that_the_site_offers_are_imported(references):
    assert {(each.model, *each.hardware) for each in references.values()} == {
        ("acme/Chat", "h200"),
        ("acme/Chat", "b200"),
        ("acme/Chat-NVFP4", "b200"),
    }


def test_features_are_options_and_a_small_model_fits_one_gpu(references):
    reference = references["variant=small hardware=b200 strategy=single_node_tp"]
    assert "--tensor-parallel-size 1" in reference.command
    assert reference.options == {"draft": {"on": """--speculative-config '{"method":"mtp"}'"""}}


def test_the_guide_gives_commands_and_advice_for_the_gpu_of_its_section(references):
    reference = references["section=On H200"]
    assert reference.command == "VLLM_B=1 vllm serve acme/Chat -tp 4 --attention-backend FLASHINFER"
    assert reference.hardware == ("h200",)
    assert {(each.add, each.hardware) for each in imported().additions} == {("--enable-eplb", ("h200",))}


def test_a_file_in_an_unknown_form_is_named_and_the_rest_is_imported(references):
    harvest = imported({"models/a.yaml": "model: [", "models/b.yaml": "format: 9\n"})
    assert set(harvest.unread) == {"models/a.yaml", "models/b.yaml"}
    assert len(harvest.references) == len(references)


TUNED = {
    "strategies/pd_cluster.yaml": "{name: pd_cluster, deploy_type: pd_cluster}\n",
    "models/acme/Chat.yaml": """
        model: {model_id: acme/Chat, base_args: [--block-size, "64"], colour: blue}
        variants:
          default: {vram_minimum_gb: 600, supported_hardware: ["arch:sm90", mi300x]}
        compatible_strategies: [single_node_tp]
        opt_in_features: [draft]
        features:
          draft:
            args: [--speculative-config, '{"method":"mtp","depth":1}']
            hardware_overrides: {mi300x: {args: [--speculative-config, '{"method":"eagle"}']}}
          long: {args: [--max-model-len, "9"], env: {VLLM_LONG: "1"}, hardware: {amd: unsupported}}
        presets:
          fast:
            hardware: h200
            strategy: single_node_tp
            select: {dcp: 4, features: {long: false}}
            tp: 4
            remove_args: [--block-size]
            json_args: {--speculative-config: {depth: null, width: 2}}
            points:
              c1: {select: {features: {draft: true}}, env: {VLLM_FAST: 1}}
              c8: {tp: 8}
          split:
            hardware: h200
            strategy: pd_cluster
            roles:
              prefill: {nodes: 2, parallelism: tep, pp: 2}
              decode: {parallelism: dep, tp: 2, remove_args: [--max-model-len]}
          future: {hardware: z900}
        """,
}


@pytest.fixture(scope="module")
def tuned():
    return imported(TUNED)


def test_each_point_of_a_preset_is_a_command(tuned):
    commands = {found.selector.partition("strategy=")[2]: found.command for found in tuned.references}
    assert {selector: command for selector, command in commands.items() if "preset" in selector} == {
        "single_node_tp preset=fast point=c1": "VLLM_FAST=1 vllm serve acme/Chat --tensor-parallel-size 4 "
        """--decode-context-parallel-size 4 --speculative-config '{"method":"mtp","width":2}'""",
        "single_node_tp preset=fast point=c8": "vllm serve acme/Chat --tensor-parallel-size 8 "
        "--decode-context-parallel-size 4",
        "pd_cluster prefill=tep preset=split": "VLLM_LONG=1 vllm serve acme/Chat --block-size 64 "
        "--tensor-parallel-size 8 --pipeline-parallel-size 2 --enable-expert-parallel --max-model-len 9",
        "pd_cluster decode=dep preset=split": "VLLM_LONG=1 vllm serve acme/Chat --block-size 64 "
        "--tensor-parallel-size 2 --data-parallel-size 4 --enable-expert-parallel",
    }


def test_hardware_is_chosen_by_architecture_and_features_by_gpu(tuned):
    options = {found.hardware: found.options for found in tuned.references if "preset" not in found.selector}
    assert set(options) == {("h200",), ("mi300x",)}
    assert options["h200",]["long"] == {"on": "VLLM_LONG=1 --max-model-len 9"}
    assert options["mi300x",] == {"draft": {"on": """--speculative-config '{"method":"eagle"}'"""}}


def test_an_unknown_key_and_a_preset_for_an_unknown_gpu_are_named(tuned):
    assert tuned.unknown_keys == {"model.colour": ["models/acme/Chat.yaml"]}
    assert list(tuned.unread) == ["models/acme/Chat.yaml#future"]
