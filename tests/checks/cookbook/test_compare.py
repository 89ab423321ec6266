import json

import pytest

from checker.checks.cookbook.verdict import verdict_for
from checker.core.errors import UsageError
from tests.profiles.samples import BUNDLE, FRAGMENT, fragments
from tests.support import as_json, findings, places, report, snapshot

LOCK = ".policy/cookbook.lock.json"
VLLM, SGLANG = "vllm serve acme/Chat-FP8", "sglang serve --model-path acme/Chat-FP8"


def repository(script, *references, gpu="h200", **lock):
    listed = [{"command": one} if isinstance(one, str) else one for one in references]
    listed = [{"hardware": ["h200"], "page": "chat.md", "date": "2026-03-01"} | one for one in listed]
    return {f"{gpu}/serve.sh": f"{script}\n", LOCK: json.dumps({"version": 1, "references": listed, **lock}, indent=1)}


def judged(files):
    side = snapshot(files)
    return verdict_for(side, side.launches[0])


def major(*arguments):
    return [(one.flag, one.recipe, one.reference) for one in judged(repository(*arguments)).major]


@pytest.mark.parametrize(
    ("engine", "ours", "theirs"),
    [
        (VLLM, "-tp=8 --max-num-seqs 9 --mm-encoder-attn-backend X", "--tensor-parallel-size 8"),
        (VLLM, "--kv_cache_dtype auto --kv-cache-dtype fp8_e4m3", "--kv-cache-dtype fp8"),
        (VLLM, """--attention-config '{"backend": "flashinfer"}'""", "--attention-backend FLASHINFER"),
        (VLLM, "--data-parallel-size 1 --dtype auto --quantization fp8", ""),
        (VLLM, "", """--speculative-config '{"method": "mtp"}'"""),
        (VLLM, "--speculative-config.model /models/Draft", """--speculative-config '{"model": "acme/Draft"}'"""),
        (SGLANG, "--tensor-parallel-size 8 --speculative-algo NEXTN", "--tp 8 --speculative-algorithm EAGLE"),
        (SGLANG, "--nsa-prefill-backend tilelang", "--dsa-prefill-backend tilelang"),
        (SGLANG, "--tp 8 --ep 8 --moe-a2a-backend deepep", "--tp 8 --moe-a2a-backend deepep"),
    ],
)
def test_spellings_defaults_and_tuning_are_no_difference(engine, ours, theirs):
    assert judged(repository(f"{engine} {ours}", f"{engine} {theirs}")).verdict == "match"


def test_the_nearest_reference_has_the_same_parallel_shape():
    plain, spread = f"{VLLM} --dtype half --kv-cache-dtype fp8", f"{VLLM} -dp 8"
    assert [flag for flag, _, _ in major(f"{plain} -dp 8", plain, spread)] == ["--dtype", "--kv-cache-dtype"]


def test_flags_are_not_pooled_from_several_references():
    assert len(major(f"{VLLM} --dtype half --enable-eplb", f"{VLLM} --dtype half", f"{VLLM} --enable-eplb")) == 1


def test_a_reference_s_option_may_be_switched_on():
    assert major(f"{VLLM} --enable-eplb", {"command": VLLM, "options": {"balance": {"on": "--enable-eplb"}}}) == []


def test_another_precision_of_the_same_weights_is_a_difference_and_another_edition_is_not_a_reference():
    assert major("vllm serve other/Chat-NVFP4", VLLM) == [("--model", "other/Chat-NVFP4", "acme/Chat-FP8")]
    assert judged(repository("vllm serve acme/Chat-0901-FP8", VLLM)).verdict == "no-reference"


def test_another_gpu_is_no_stand_in():
    assert "only for h200" in judged(repository(VLLM, VLLM, gpu="h100")).reason
    barred = [{"model": "acme/Chat-FP8", "hardware": ["h100"]}]
    assert "unsupported" in judged(repository(VLLM, VLLM, gpu="h100", unsupported=barred)).reason


@pytest.mark.parametrize("script", [f'{VLLM} --dtype "$(pick)"', f'{VLLM} --enforce-eager "$@"', 'vllm serve "$M"'])
def test_what_is_not_known_is_neither_a_match_nor_a_difference(script):
    checked = as_json(report(repository(script, VLLM)))
    assert [one for one in checked["findings"] if one["rule"].startswith("cookbook/")] == []
    assert any("cookbook" in one["reason"] for one in checked["not_checked"])


@pytest.mark.parametrize(
    "files",
    [{"h200/serve.sh": f"{VLLM}\n"}, repository(VLLM, sources={"vllm": {"models": ["acme/Other"]}})],
    ids=["no lock", "a lock from before the model"],
)
def test_a_missing_import_names_the_command(files):
    reasons = [one["reason"] for one in as_json(report(files))["not_checked"] if one["path"] == LOCK]
    assert "policy cookbook sync" in reasons[0]


def test_a_finding_points_at_the_argument_and_cites_the_reference():
    files = repository(f"{VLLM} \\\n  --dtype half \\\n  -tp 4", f"{VLLM} --dtype bfloat16 -tp 8")
    dtype, size = findings(files, rule="cookbook/")
    assert (dtype["rule"], dtype["severity"], dtype["line"], dtype["column"]) == (
        "cookbook/divergence",
        "warning",
        2,
        3,
    )
    assert all(text in dtype["message"] for text in ("half", "bfloat16", "chat.md", "2026-03-01"))
    assert (size["rule"], size["severity"], size["line"]) == ("cookbook/parallel-size", "notice", 3)


def test_only_a_difference_that_the_change_brings_is_reported_and_it_can_be_an_error():
    files = repository(f"{VLLM} --dtype half", VLLM) | {".policy/config.yaml": "rules: {cookbook/divergence: error}\n"}
    [found] = findings(files, {"h200/serve.sh": ("half", "half --enable-eplb")}, "cookbook/")
    assert (found["severity"], "--enable-eplb" in found["message"]) == ("error", True)


def test_a_team_s_tables_extend_the_built_in_ones():
    tables = "major: [--block-size]\nadditions: [{add: --enable-eplb}]\n"
    files = repository(f"{VLLM} --enable-eplb --block-size 64", VLLM) | {".policy/cookbook/team.yaml": tables}
    assert [one.flag for one in judged(files).major] == ["--block-size"]


def test_roles_and_variables_count_only_when_switched_on():
    worker = f"{SGLANG} --disaggregation-mode decode"
    script = f"SGLANG_FAST=1 SGLANG_LOG_DIR=/x {worker}\n{worker} --dp 8\n{worker.replace('decode', 'prefill')}"
    files = repository(script, worker)
    assert places(files, rule="cookbook/") == []
    files[".policy/config.yaml"] = "rules: {cookbook/divergence: {with: {multi-node: true, environment: true}}}\n"
    assert [(rule, line) for rule, _, line in places(files, rule="cookbook/")] == [
        ("cookbook/divergence", 1),
        ("cookbook/no-reference", 2),
        ("cookbook/no-reference", 3),
    ]


def test_a_bad_entry_of_the_lock_is_refused_at_its_own_line():
    other = {"source": "vllm", "model": "acme/Other", "command": "vllm serve acme/Other"}
    files = repository(VLLM, other, {"source": "vllm", "model": "acme/Chat-FP8", "command": f"{VLLM} '"})
    with pytest.raises(UsageError, match=r"lock\.json:14:.*quote is not closed"):
        report(files)


def test_the_current_profile_compares_a_recipe_s_variables():
    recipe = BUNDLE.replace("nodes: 1\n", "nodes: 1\n      env: {SGLANG_FAST: '1'}\n")
    team = "references: [{hardware: [hopper], command: sglang serve --model-path example/Lark-70B --tp 8}]\n"
    files = fragments(recipe=recipe) | {".policy/cookbook/team.yaml": team}
    assert places(files, rule="cookbook/") == [("cookbook/divergence", FRAGMENT, 7)]


def test_a_gpu_of_the_repository_s_cookbook_tables_joins_its_groups():
    files = repository(VLLM, {"command": VLLM, "hardware": ["hopper"]}, gpu="zx9")
    team = {".policy/cookbook/team.yaml": "version: 1\ngpus: {zx-9: {groups: [hopper]}}\n"}
    assert judged(files).verdict == "not-checked"
    assert judged(files | team).verdict == "match"
