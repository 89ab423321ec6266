"""Which configs run a file."""

import pytest

from checker.core.source import Source
from checker.profiles.derive import Derivation
from tests.profiles.samples import DISAGG, KEY, MASTER, MULTI, SCRIPT, SERVE, disaggregated, master
from tests.support import findings, places, snapshot

HELPER = "benchmarks/multi_node/amd_utils/server.sh"


@pytest.mark.parametrize(
    ("config", "path"),
    [
        (master(), SCRIPT),
        (master("{tp: 8, model-prefix: wren, conc-list: [4]}"), SCRIPT.replace("lark", "wren")),
        (master("{tp: 8, spec-decoding: mtp, conc-list: [4]}"), SCRIPT.replace(".sh", "_mtp.sh")),
        (master(model_prefix='"l\\x61rk"'), SCRIPT),
        (master("{tp: 8, multinode: false, conc-list: [4]}", multinode="true"), SCRIPT),
        (master(key="first", precision="&bits fp4") + master(precision="*bits"), SCRIPT.replace("fp8", "fp4")),
        (master(framework="sglang-disagg", multinode="true"), HELPER),
        (disaggregated()[MASTER], MULTI),
        (disaggregated(file="recipes/lark/disagg.yaml:base")[MASTER], MULTI),
    ],
)
def test_a_config_is_found_however_it_comes_to_name_the_file(config, path):
    others = master(key="other", model_prefix="kite")
    layout = snapshot({MASTER: others + config, SCRIPT: SERVE, path: SERVE}).layout
    assert layout.keys_using([path]) - {"first"} == {KEY}


def test_the_rows_of_a_config_that_cannot_name_the_file_are_not_worked_out(monkeypatch):
    layout = snapshot({MASTER: master() + master(key="kite", model_prefix="kite"), SCRIPT: SERVE}).layout
    asked, targets = set(), layout.targets
    monkeypatch.setattr(layout, "targets", lambda key: asked.add(key) or targets(key))
    assert layout.keys_using([SCRIPT]) == asked == {KEY}


def test_a_config_is_found_through_a_link(repo):
    shared = SCRIPT.replace("lark", "common")
    repo.write({MASTER: master(), shared: SERVE})
    (repo.root / SCRIPT).symlink_to(shared.rpartition("/")[2])
    repo.commit({})
    repo.commit({shared: SERVE.replace("--tp", "--no-such-flag --tp")})
    (finding,) = repo.policy("check", "--base", "HEAD~", "--format", "json").json["findings"]
    assert (finding["rule"], finding["configs"]) == ("flag/unknown", [KEY])


def test_a_recipe_beside_a_missing_one_is_checked_on_its_own():
    files = disaggregated(DISAGG.replace("tp-size: 8", "no-such-flag: 8"), file="recipes/lark/absent.yaml")
    assert places(files, rule="flag/") == [("flag/unknown", MULTI, 8)]


def test_the_first_recipe_of_a_folder_shows_that_another_is_missing():
    config = disaggregated(file="recipes/lark/absent.yaml")[MASTER]
    found = places({MASTER: config, SCRIPT: SERVE}, {MULTI: DISAGG}, rule="recipe/")
    assert [(rule, path) for rule, path, _ in found] == [("recipe/missing-file", MASTER)]


@pytest.mark.parametrize(
    ("script", "expected", "read"),
    [
        ("a=${X}1\nb=$Y\nout=$a", "x1", ["X"]),
        ("out=$X\n[[ $Y == y ]] && out+=2\nb=$(date)$Z", "x2", ["X", "Y"]),
        ("a=$Y\nname=a\nout=${!name}", "y", ["Y"]),
        ("[[ $X =~ (.) ]]\nout=${BASH_REMATCH[1]}", "x", ["X"]),
        ("[[ $X == y ]]\nout=$?", "1", ["X"]),
        ("set_it() { out=$Y; }\nset_it", "y", ["Y"]),
        ("out=$X\n[[ $Y == y ]] && exit\nout=late", "x", ["X", "Y"]),
    ],
)
def test_a_derived_name_needs_only_the_statements_that_bear_on_it(script, expected, read):
    part = Derivation.of(Source("derive", script)).part("out")
    assert [name for name in part.read if name in "XYZ"] == read
    texts = tuple(name.lower() if name in "XYZ" else None for name in part.read)
    assert part.values(texts)["out"] == expected


ALIASED = disaggregated()[MASTER].replace("- {conc-list: [4], prefill: ", "- conc-list: [4]\n            prefill: ")
ALIASED = "".join(
    [
        master("{tp: 8, conc-list: [4], decode: &decode {num-worker: 2, tp: 8, ep: 1, dp-attn: false}}", key="first"),
        ALIASED.partition(", decode: ")[0],
        "\n            decode: *decode\n",
    ]
)


@pytest.mark.parametrize("edit", [{MULTI: ("tp_size: 8", "tp_size: 4")}, {MASTER: ("num-worker: 1", "num-worker: 3")}])
def test_a_change_reaches_a_row_that_ends_in_an_alias(edit):
    (finding,) = findings({MASTER: ALIASED, MULTI: DISAGG, SCRIPT: SERVE}, edit, rule="recipe/")
    assert (finding["rule"], finding["configs"]) == ("recipe/mismatch", [KEY])


@pytest.mark.parametrize("edit", [{SCRIPT: ("$TP", "4")}, {MASTER: ("tp: 8", "tp: 4")}])
def test_a_change_reaches_a_config_that_is_an_alias(edit):
    config = master().replace(":\n", ": &entry\n", 1) + "twin: *entry\n"
    files = {MASTER: config, SCRIPT: SERVE if SCRIPT in edit else SERVE.replace("$TP", "8")}
    found = findings(files, edit, rule="recipe/mismatch")
    assert {key for one in found for key in one["configs"]} == {KEY, "twin"}
