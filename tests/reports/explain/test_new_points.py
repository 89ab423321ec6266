"""What the page of a change shows of new and replaced points, and what it says it cannot show."""

import json

from checker.reports.explain.change import change_page
from checker.reports.explain.page import Page, Table, render
from tests.checks.changelog.recipes import MASTER, RECIPES, ROOT, SCRIPT, SCRIPTS, config
from tests.support import report

WIDE = config("lark-wide", "{tp: 8, ep: 8, conc-list: [64]}")
NEWER = "lmsysorg/sglang:v0.5.13"


def page(edits, files=SCRIPTS, form="markdown"):
    return render(change_page(report(files, edits)), form)


def data(edits, files=SCRIPTS):
    return json.loads(page(edits, files, "json"))


def with_flags(flags):
    return SCRIPTS | {SCRIPT: SCRIPTS[SCRIPT].replace("--port 8000", f"--port 8000 {flags}")}


def disaggregated(prefill, decode="num-worker: 2, tp: 8, ep: 8, dp-attn: true", key="lark-split"):
    row = f"{{conc-list: [8, 16], prefill: {{{prefill}}}, decode: {{{decode}}}}}"
    return config(key, row, multinode="true", disagg="true")


def test_a_replaced_point_is_shown_as_a_difference_and_the_image_once():
    edits = {MASTER: config("lark", "{tp: 4, conc-list: [4, 8]}", image=NEWER) + WIDE}
    text = page(edits)
    assert text.count(f"~ image lmsysorg/sglang:v0.5.12 -> {NEWER}") == 1
    assert "in place of" in text
    assert "~ --tp 8 -> 4" in text
    assert "--mem-fraction-static" not in text
    (arrival,) = data(edits)["configs"][0]["arrivals"]
    assert (arrival["relation"], [point["tp"] for point in arrival["other_points"]]) == ("replaces", [8, 8])


def test_a_new_concurrency_is_compared_with_the_nearest_of_its_row():
    text = page({MASTER: config("lark", "{tp: 8, conc-list: [4, 8, 16]}") + WIDE})
    assert "@@ concurrency 16, compared with concurrency 8 @@" in text
    assert "~ --max-running-requests 8 -> 16" in text


def test_a_new_config_is_compared_with_a_config_of_its_model_and_runner():
    text = page({MASTER: SCRIPTS[MASTER] + config("lark-narrow", "{tp: 2, conc-list: [4]}")})
    assert "compared with concurrency 4 of lark @@" in text
    assert "~ --tp 8 -> 2" in text


def test_a_point_without_a_sibling_is_shown_in_full_and_the_next_as_its_difference():
    script = SCRIPT.replace("lark", "finch")
    finch = config("finch", model="example/Finch", model_prefix="finch")
    text = page({MASTER: SCRIPTS[MASTER] + finch, script: SCRIPTS[SCRIPT].replace("8000", "8000 --api-key s3cr3t99x")})
    whole, rest = text.split("@@ concurrency 8, compared with concurrency 4 @@")
    for expected in ("in full", "--mem-fraction-static 0.8", "SGLANG_ENABLE_JIT_DEEPGEMM 1", "pip install datasets"):
        assert expected in whole
    assert "NCCL_NVLS_ENABLE" not in whole
    assert "s3cr3t99x" not in text
    assert "~ --max-running-requests 4 -> 8" in rest


def test_a_recipe_in_full_has_its_arguments_and_its_other_keys():
    text = page({ROOT + MASTER: RECIPES[ROOT + MASTER]}, RECIPES | {ROOT + MASTER: config("other", model="a/B")})
    for expected in ("in full", "--page-size 64", "frontend.type sglang", "~ --tensor-parallel-size 8 -> 4"):
        assert expected in text


def test_a_field_that_only_describes_the_run_is_shown_and_needs_no_entry():
    edits = {MASTER: config("lark", "{tp: 8, power: 700, conc-list: [4, 8]}", kv_p2p_transfer="nixl") + WIDE}
    text = page(edits)
    assert "+ power 700" in text
    assert text.count("+ kv-p2p-transfer nixl") == 1
    assert "needs no entry" in text


def test_the_topology_before_and_after():
    files = SCRIPTS | {MASTER: disaggregated("num-worker: 1, tp: 8")}
    edits = {MASTER: disaggregated("num-worker: 3, tp: 4")}
    text = page(edits, files)
    assert "| 1 x tp8 | 2 x tp8 ep8 dp-attn | 24 | 8, 16 | none |" in text
    assert "| 3 x tp4 | 2 x tp8 ep8 dp-attn | 28 | none | 8, 16 |" in text
    assert [row["gpus"] for row in data(edits, files)["configs"][0]["topology"]] == [24, 28]


def test_a_row_without_decode_workers_is_aggregated():
    text = page({MASTER: SCRIPTS[MASTER] + disaggregated("num-worker: 1, tp: 8, pp: 2", "num-worker: 0, tp: 8")})
    assert "| Aggregated | GPUs | Concurrency |" in text
    assert "| 1 x tp8 pp2 | 16 | 8, 16 |" in text


def test_a_cell_stays_text():
    table = Page([Table([["a | <b>\n@team", "`x|y`"]], ["One", "Two"])], {})
    assert render(table, "markdown").splitlines()[2] == r"| a \| `<b>\n@team` | `x\|y` |"


def test_json_is_compared_by_key_and_a_long_list_by_item():
    files = with_flags("""--json-model-override-args '{"a": {"b": 1, "kept": 2}, "sizes": [1,2,3,4,5,6,7]}'""")
    edits = {SCRIPT: files[SCRIPT].replace('"b": 1', '"b": 5').replace("6,7", "6,8,9")}
    text = page(edits, files)
    assert "~ --json-model-override-args.a.b 1 -> 5" in text
    assert "+ --json-model-override-args.sizes gains 8, 9" in text
    assert "- --json-model-override-args.sizes loses 7" in text
    assert "kept" not in text.split("```diff")[1].split("```")[0]
    (change,) = data(edits, files)["configs"][0]["groups"][0]["changes"]
    assert change["keys"][0] == {"name": "--json-model-override-args.a.b", "before": "1", "after": "5"}


def test_a_finding_is_not_fixed_by_an_image_of_no_known_release():
    files = with_flags("--cuda-graph-max-bs 8") | {MASTER: config("lark", image="lmsysorg/sglang:v0.5.17")}
    unknown = {MASTER: config("lark", image="lmsysorg/sglang:dev-nightly")}

    def lists(edits):
        found = data(edits, files)
        return [[finding["rule"] for finding in found[name]].count("flag/deprecated") for name in ("fixed", "unjudged")]

    assert lists(unknown) == [0, 1]
    assert lists(unknown | {SCRIPT: (" --cuda-graph-max-bs 8", "")}) == [1, 0]
    assert lists({MASTER: config("lark")}) == [1, 0]


def test_many_warnings_of_a_rule_share_a_line():
    exports = "\n".join(f"export SGLANG_NO_SUCH_{name}=1" for name in ("ONE", "TWO", "THREE"))
    (line,) = [line for line in page({SCRIPT: ('echo "starting"', exports)}).splitlines() if "env/unread" in line]
    assert line.startswith("- 3 warnings `env/unread` about `SGLANG_NO_SUCH_ONE`, `SGLANG_NO_SUCH_TWO` and `SGLANG_NO")


def test_a_gap_in_a_config_that_did_not_change_is_only_in_the_json():
    script = SCRIPT.replace("lark", "finch")
    finch = config("finch", model_prefix="finch", image="example/sglang:custom")
    files = SCRIPTS | {MASTER: SCRIPTS[MASTER] + finch, script: SCRIPTS[SCRIPT]}
    edits = {"benchmarks/benchmark_lib.sh": ("export NCCL", "set +x\nexport NCCL")}
    assert "example/sglang:custom" not in page(edits, files)
    assert [gap["bears_on_change"] for gap in data(edits, files)["not_checked"] if gap["path"] == script] == [False]
    assert "example/sglang:custom" in page({script: ("MEMORY=0.8", "MEMORY=0.9")}, files)


def test_an_edit_that_no_section_spells_out_is_listed():
    text = page({"tools/report.py": "print(1)\nprint(2)\n", SCRIPT: ("MEMORY=0.8", "MEMORY=0.9")})
    listed = text.split("### Edits to read in the diff")[1].split("###")[0]
    assert listed.strip() == "- `tools/report.py`: +2 -0"


def test_each_number_of_a_sweep_is_listed():
    text = page({MASTER: config("lark", "{tp: 8, conc-list: [4, 8, 9, 10, 11, 12, 13, 14, 15]}") + WIDE})
    assert "+ 7 points at concurrency 9, 10, 11, 12, 13, 14 and 15" in text
    assert "~ --max-running-requests 8 -> 9 | 10 | 11 | 12 | 13 | 14 | 15" in text


def test_dropped_points_are_named_by_their_rows():
    def master(concurrencies):
        return config("lark", "\n          - ".join(f"{{tp: {tp}, conc-list: {concurrencies}}}" for tp in (4, 8)))

    text = page({MASTER: master([4])}, SCRIPTS | {MASTER: master([4, 8])})
    assert "- 1 point at concurrency 8  (tp=4)\n- 1 point at concurrency 8  (tp=8)" in text


def test_a_credential_under_a_json_key_is_hidden():
    files = with_flags(
        """--model-loader-extra-config '{"s3": {"api_key": "s3cr3tAAA111", "password": "hunter2AAA"}}'"""
    )
    edits = {SCRIPT: files[SCRIPT].replace("AAA", "BBB")}
    for form in ("markdown", "json"):
        text = page(edits, files, form)
        assert "--model-loader-extra-config.s3.api_key" in text
        assert "s3cr3t" not in text
        assert "hunter2" not in text
