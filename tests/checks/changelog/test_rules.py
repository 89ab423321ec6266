import pytest
import yaml

from checker.linter.run import check_change
from tests.checks.changelog.recipes import (
    FIRST,
    LIBRARY,
    LOG,
    MASTER,
    PULL,
    RECIPES,
    ROOT,
    SCRIPT,
    SCRIPTS,
    SECOND,
    config,
    entry,
    log,
)
from tests.support import as_json, change

TUNED = {SCRIPT: ("MEMORY=0.8", "MEMORY=0.9")}
NEW = entry("lark")
CONFIG = ".policy/config.yaml"


def found(edits, files=SCRIPTS, **options):
    step = change(files, edits, **options)
    rules = [rule for rule in step.head.rules.values() if rule.id.startswith("changelog/")]
    return as_json(check_change(step, rules))["findings"]


def outcome(edits, files=SCRIPTS, **options):
    return sorted((one["rule"].removeprefix("changelog/"), one["severity"]) for one in found(edits, files, **options))


def appended(*entries):
    return {LOG: log(FIRST, SECOND, *entries)}


def test_a_missing_entry_points_at_the_edit_and_prints_an_entry_that_mends_it():
    (finding,) = found(TUNED)
    assert (finding["severity"], finding["path"], finding["line"]) == ("error", SCRIPT, 5)
    assert finding["configs"] == ["lark", "lark-wide"]
    assert "`--mem-fraction-static` from `0.8` to `0.9`" in finding["message"]
    assert yaml.safe_load(finding["detail"])[0]["pr-link"] == f"{PULL}XXX"
    assert found(TUNED | appended(finding["detail"])) == []


def test_only_the_keys_left_out_are_named():
    assert [one["configs"] for one in found(TUNED | appended(NEW))] == [["lark-wide"]]
    assert found(TUNED | appended(entry("lark*"))) == []


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ("  scenario-type: [fixed-seq-len]\n", []),
        ("  scenario-type: [agentic-coding]\n", [("missing-entry", "error"), ("unknown-key", "warning")]),
        ("  evals-only: true\n", [("missing-entry", "warning")]),
        ("  append-only: true\n", [("missing-entry", "warning")]),
    ],
)
def test_an_entry_that_would_not_measure_the_change(extra, expected):
    assert outcome(TUNED | appended(entry("lark*", extra=extra))) == expected


def test_append_only_covers_new_points():
    assert found({MASTER: ("[4, 8]", "[4, 8, 16]")} | appended(entry("lark", extra="  append-only: true\n"))) == []


def test_correcting_an_old_link_is_no_entry():
    assert outcome(TUNED | {LOG: (f"{PULL}1", f"{PULL}9")}) == [("missing-entry", "error")]


def test_an_entry_with_a_new_link_and_description_is_edited_and_not_replaced():
    first, second = (text.replace(PULL, "https://github.com/example/renamed/pull/") for text in (FIRST, SECOND))
    (finding,) = found({LOG: log(first.replace("Add Lark", "Add it"), second)})
    assert finding["message"].endswith("is history, and its `description` and `pr-link` changed")


def test_an_entry_that_is_merged_above_older_ones_is_left_there():
    assert outcome({LOG: log(FIRST, entry("lark", link=f"{PULL}3"), SECOND)}, merged=True) == []


def test_a_repository_without_a_log_needs_no_entry():
    assert found(TUNED, {path: text for path, text in SCRIPTS.items() if path != LOG}) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (log(FIRST, SECOND, NEW), []),
        (log(FIRST, SECOND.replace("/2", "/3")), []),
        (log(FIRST, "# older\n" + SECOND), []),
        (log(FIRST, NEW, SECOND), [("not-at-tail", "warning")]),
        (log(SECOND, FIRST), [("rewritten", "error")]),
        (log(FIRST.replace("Add Lark", "Add it"), SECOND), [("rewritten", "error")]),
        (log(FIRST.replace("    - lark-wide\n", ""), SECOND), [("rewritten", "error")]),
        (SECOND, [("rewritten", "error")]),
        (None, [("rewritten", "error")]),
        (log(FIRST, SECOND, entry("larc")), [("unknown-key", "error")]),
        (log(FIRST, SECOND, entry("finch-*")), [("unknown-key", "error")]),
        (log(FIRST, SECOND, entry("lark", link="XXX")), []),
        (log(FIRST, SECOND, entry("lark", link="TBD")), [("bad-link", "error")]),
        (log(FIRST, SECOND, entry("lark", link=f"{PULL}3/files")), [("bad-link", "warning")]),
        (log(FIRST, SECOND, NEW).rstrip(), [("format", "error")]),
        (log(FIRST, SECOND, entry("lark", said="a\tb")), [("format", "error")]),
        (log(FIRST, SECOND, NEW.replace("\n", "\r\n")), [("format", "error")]),
        (log(FIRST, SECOND, NEW.replace("- config", "-config")), [("format", "error")]),
        (log(FIRST, SECOND, NEW.rpartition("  pr-link")[0]), [("format", "error")]),
        (log(FIRST, SECOND, entry("lark", extra="  append-only: true\n  evals-only: true\n")), [("format", "error")]),
        (log(FIRST, SECOND + NEW), [("format", "warning")]),
        (log(FIRST, SECOND, entry("lark", extra="  retired: true\n")), [("unknown-key", "error")]),
    ],
)
def test_an_edit_of_the_log(text, expected):
    assert outcome({LOG: text}) == expected


def test_a_malformed_entry_is_not_also_missing():
    assert outcome(TUNED | appended(" " + entry("lark", "lark-wide"))) == [("format", "error")]


def test_the_repair_of_a_broken_log_passes():
    assert found(appended(NEW), SCRIPTS | appended(" " + NEW)) == []


def test_a_retired_key_is_one_that_the_change_removes():
    removal = {MASTER: (config("lark"), "")}
    assert found(removal | appended(entry("lark", extra="  retired: true\n"))) == []
    assert outcome(removal | appended(NEW)) == [("unknown-key", "error")]


def test_a_placeholder_is_refused_once_merged(repo):
    assert outcome(appended(NEW), merged=True) == [("bad-link", "error")]
    repo.commit(SCRIPTS | appended(NEW))
    assert "changelog/bad-link" in repo.policy("check", "--merged").out
    assert "changelog/" not in repo.policy("check").out


def test_a_library_is_a_notice_that_names_its_configs():
    (finding,) = found({LIBRARY: ("ENABLE=0", "ENABLE=1")})
    assert (finding["rule"], finding["severity"]) == ("changelog/shared-change", "notice")
    assert (finding["path"], finding["configs"]) == (LIBRARY, ["lark", "lark-wide"])


def test_library_code_that_is_not_followed_is_a_notice_too():
    assert outcome({LIBRARY: ("WARMUPS:-2", "WARMUPS:-3")}) == [("shared-change", "notice")]
    assert outcome({LIBRARY: ("export", "# why\nexport")}) == []


def test_the_file_its_fields_and_its_links_are_parameters():
    settings = """
        rules:
          changelog/*:
            with: {file: runs.yaml, keys-field: runs, link-field: review, link-pattern: 'CL-\\d+'}
        """
    files = SCRIPTS | {CONFIG: settings, "runs.yaml": "[]\n"}
    text = "- runs: [lark*]\n  description: [Tune]\n  review: CL-7\n"
    assert "review: XXX" in found(TUNED, files)[0]["detail"]
    assert found(TUNED | {"runs.yaml": text}, files) == []
    assert outcome(TUNED | {"runs.yaml": text.replace("CL-7", "seven")}, files) == [("bad-link", "error")]


NOTES = "CHANGELOG.md"
PLAIN = {
    CONFIG: "rules:\n  changelog/missing-entry:\n    with: {file: CHANGELOG.md, watch: [serve/]}\n",
    NOTES: "# Changes\n\n- First\n",
    "serve/a.sh": "vllm serve m --seed 1\n",
    "README.md": "a\n",
}
SEEDED = {"serve/a.sh": ("1", "2")}


@pytest.mark.parametrize(
    ("edits", "places"),
    [
        (SEEDED, ["serve/a.sh"]),
        (SEEDED | {NOTES: ("- First", "- Second\n- First")}, []),
        (SEEDED | {NOTES: ("- First", "\n-  First ")}, ["serve/a.sh"]),
        (SEEDED | {NOTES: None}, ["serve/a.sh"]),
        ({"serve/b.sh": "true\n"}, ["serve/b.sh"]),
        ({"serve/a.sh": None}, ["serve/a.sh"]),
        ({"serve/a.sh": ("vllm", "# start\nvllm")}, []),
        ({"serve/a.sh": None, "serve/b.sh": PLAIN["serve/a.sh"]}, []),
        ({"README.md": "b\n"}, []),
    ],
)
def test_a_plain_changelog_changes_with_watched_files(edits, places):
    assert [one["path"] for one in found(edits, PLAIN)] == places


def test_a_plain_changelog_can_follow_launches():
    files = SCRIPTS | {CONFIG: PLAIN[CONFIG].replace(", watch: [serve/]", ""), NOTES: PLAIN[NOTES]}
    assert outcome(TUNED, files) == [("missing-entry", "error")]
    assert found(TUNED | {NOTES: PLAIN[NOTES] + "- Second\n"}, files) == []


def test_watching_without_a_file_is_a_usage_error(repo):
    repo.commit(PLAIN | {CONFIG: PLAIN[CONFIG].replace("file: CHANGELOG.md, ", "")})
    result = repo.policy("check", "--base", "HEAD")
    assert result.code == 2
    assert "config.yaml:3" in result.err
    assert "`watch` needs `file`" in result.err


def test_a_client_that_all_recipes_share_is_a_notice():
    client = f"{ROOT}benchmarks/single_node/srt_fixed_sequence.sh"
    assert outcome({client: "bench --n 2\n"}, RECIPES | {client: "bench --n 1\n"}) == [("shared-change", "notice")]
