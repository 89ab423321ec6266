import pytest

from checker.core.errors import UsageError
from checker.core.source import Span
from checker.profiles.binding import missing
from checker.profiles.targets import Reference
from tests.profiles.samples import KEY, MASTER, MULTI, SCRIPT, SERVE, argvs, disaggregated, fragments, master, scripted
from tests.support import findings, places, snapshot

OLD_MASTER = ".github/configs/nvidia-master.yaml"


@pytest.mark.parametrize(
    ("config", "script", "profile"),
    [
        (OLD_MASTER, "benchmarks/lark_fp8_h200.sh", "inferencex-2026-02"),
        (OLD_MASTER, "benchmarks/single_node/lark_fp8_h200.sh", "inferencex-2026-03"),
        (OLD_MASTER, SCRIPT, "inferencex-2026-06"),
        (MASTER, SCRIPT, "inferencex-2026-07"),
    ],
)
def test_each_layout_is_detected(config, script, profile):
    side = snapshot({config: master(), script: SERVE})
    assert side.layout.file.name == profile
    assert argvs(side) == ["--model-path example/Lark-70B --tp 8 --max-running-requests 4"]


def test_a_folder_without_master_configs_is_plain():
    side = snapshot({"serve.sh": "vllm serve $MODEL\n"})
    assert side.layout is None
    assert argvs(side) == ["<?MODEL>"]


@pytest.mark.parametrize(
    ("start", "end", "expected"), [(4, 16, [4, 8, 16]), (4, 20, [4, 8, 16, 20]), (4, 4, [4]), (0, 4, [])]
)
def test_a_range_doubles_up_to_its_end(start, end, expected):
    side = snapshot(scripted(f"{{tp: 8, conc-start: {start}, conc-end: {end}}}"))
    assert [job.point.fields["conc"] for job in side.jobs] == expected


def test_the_script_named_after_the_framework_comes_first():
    tagged = SCRIPT.replace(".sh", "_sglang.sh")
    assert [job.path for job in snapshot({**scripted(), tagged: SERVE}).jobs] == [tagged]


def test_derived_inputs():
    row = "{tp: 4, kv-offloading: dram, dram-utilization: 0.5, conc-list: [4]}"
    runners = "labels: {h200: [a_0]}\nhardware:\n  h200: {available-cpu-dram-mib: 1_000_000, gpus-per-node: 8}\n"
    (job,) = snapshot({**scripted(row), "configs/runners.yaml": runners}).jobs
    assert (job.inputs["MAX_MODEL_LEN"].text, job.inputs["TOTAL_CPU_DRAM_GB"].text) == ("2304", "262")
    assert "gpu" not in job.inputs


def test_a_missing_script_is_one_finding_for_all_rows():
    rows = ["{tp: 8, spec-decoding: mtp, conc-list: [4, 8]}", "{tp: 4, spec-decoding: mtp, conc-list: [4]}"]
    (finding,) = findings(scripted(*rows), rule="recipe/")
    assert (finding["rule"], finding["line"], finding["configs"]) == ("recipe/missing-file", 1, [KEY])
    assert "lark_fp8_h200_mtp.sh" in finding["message"]


def test_a_recipe_of_another_repository_is_not_checked():
    side = snapshot(disaggregated(file="recipes/elsewhere/disagg.yaml"))
    assert not side.faults
    assert any("another repository" in one.reason for one in side.skipped())


def test_a_key_in_two_master_configs():
    files = {**scripted(), "configs/amd-master.yaml": master()}
    assert [rule for rule, _, _ in places(files, rule="yaml/")] == ["yaml/duplicate-key"]


def test_retired_files_are_left_alone():
    assert not findings({**scripted(), "benchmarks/deprecated/old.sh": "if\n"}, rule="shell/")


def test_each_side_of_a_move_has_its_own_profile():
    before = {OLD_MASTER: master(), "benchmarks/single_node/lark_fp8_h200.sh": SERVE}
    assert not findings(before, {**dict.fromkeys(before), **scripted()})


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("profiles/own.yaml", "extends: inferencex-2026-1\n", "own.yaml:1:10: there is no profile"),
        ("profiles/own.yaml", "extends: inferencex-2026-10\nroot: [x]\n", "own.yaml:2"),
        ("profiles/own.yaml", "version: 2\n", "newer release"),
        ("profiles/own.yaml", "extends: inferencex-2026-10\nderive: if\n", "is not bash"),
        ("config.yaml", "profile: nope\n", "does not exist"),
        ("config.yaml", "profile: inferencex-2026-02\n", "not in the repository"),
    ],
)
def test_a_bad_profile_says_why(file, text, message):
    with pytest.raises(UsageError, match=message):
        findings({**fragments(), f".policy/{file}": text})


def test_a_moved_script_is_pointed_out():
    moved = SCRIPT.replace("lark_", "deprecated/lark_")
    (finding,) = findings(scripted(path=moved), rule="recipe/")
    assert finding["message"].endswith(f"there is one at {moved}")


def test_a_recipe_that_is_missing_beside_others_or_that_a_change_takes_away():
    (misspelt,) = findings(disaggregated(file="recipes/lark/disag.yaml"), rule="recipe/")
    assert misspelt["message"].endswith("did you mean `disagg.yaml`?")
    (dropped,) = findings(disaggregated(), {MULTI: None}, rule="recipe/")
    assert {(one["rule"], one["severity"]) for one in (misspelt, dropped)} == {("recipe/missing-file", "warning")}


def test_a_folder_that_a_runner_copies_under_another_name():
    files = disaggregated(file="recipes/vllm/minimax-m2.5/a.yaml")
    own, other = (MULTI.replace("lark/disagg", f"vllm/minimax-m2.5{gpu}/a") for gpu in ("-h200", ""))
    assert [job.path for job in snapshot({**files, own: files[MULTI], other: files[MULTI]}).jobs] == [own]


def test_each_row_derives_its_own_inputs():
    rows = ["{tp: 4, conc-list: [4]}", "{tp: 8, spec-decoding: mtp, conc-list: [4]}", "{tp: 2, conc-list: [4]}"]
    speculating = SCRIPT.replace(".sh", "_mtp.sh")
    jobs = snapshot({**scripted(*rows), speculating: SERVE}).jobs
    assert [(job.path, job.inputs["GPU_COUNT"].text) for job in jobs] == [
        (SCRIPT, "4"),
        (speculating, "8"),
        (SCRIPT, "2"),
    ]


def test_another_name_of_a_missing_script_keeps_its_folder_if_that_differs():
    side = snapshot(scripted())
    reference = Reference(("a/run.sh", "a/start.sh", "b/run.sh"), "", Span(MASTER), "a/run.sh", False)
    message = missing(side.layout, reference, "key").message
    assert message == "`key` runs a/run.sh, which does not exist, nor does start.sh, nor does b/run.sh"
