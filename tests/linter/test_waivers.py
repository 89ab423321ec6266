from datetime import date

import pytest

from tests.profiles.samples import MASTER, SERVE, scripted
from tests.support import as_json, findings, report

RULE = "risk/break-system-packages"
PIP = "pip install --break-system-packages datasets"
TODAY = date(2027, 1, 10)


def rules(files, edits=None):
    return sorted(
        one["rule"] for one in findings(files, edits, today=TODAY) if not one["rule"].startswith("changelog/")
    )


@pytest.mark.parametrize("layout", ["{comment}\n{line}\n", "{line}  {comment}\n"])
def test_a_comment_waives_its_line_and_keeps_the_reason(layout):
    script = layout.format(comment=f"# policy: allow {RULE} -- managed Python", line=PIP) + f"true\n{PIP} pandas\n"
    found = as_json(report({"a.sh": script}))
    assert [one["reason"] for one in found["waived"]] == ["managed Python"]
    assert [one["line"] for one in found["findings"]] == [script.count("\n")]


@pytest.mark.parametrize(
    ("terms", "expected"),
    [
        (RULE, ["policy/bad-waiver", RULE]),
        ("risk/break-system -- why", ["policy/bad-waiver", RULE]),
        (f"{RULE} until=soon -- why", ["policy/bad-waiver", RULE]),
        (f"{RULE} until=2027-01-10 -- why", []),
        (f"{RULE} until=2027-01-09 -- why", ["policy/expired-waiver", RULE]),
        ("risk/pipe-to-shell -- why", ["policy/unused-waiver", RULE]),
    ],
)
def test_terms(terms, expected):
    assert rules({"a.sh": f"# policy: allow {terms}\n{PIP}\n"}) == expected


def test_an_expired_waiver_is_reported_whatever_the_change(repo):
    repo.commit({"a.sh": f"# policy: allow {RULE} until=2027-01-09 -- why\n{PIP}\n"})
    repo.write({"README.md": "words\n"})
    repo.git("add", "--all")
    result = repo.policy("check", "--staged", "--today", "2027-01-10", "--format", "json")
    assert [one["rule"] for one in result.json["findings"]] == ["policy/expired-waiver"]


def test_a_waiver_ends_when_the_image_moves_on():
    files = scripted(script=f"# policy: allow {RULE} while=sglang==0.5.12 -- why\n{PIP}\n{SERVE}")
    assert rules(files) == []
    assert rules(files, {MASTER: ("v0.5.12", "v0.5.13")}) == ["policy/expired-waiver", RULE]


def test_a_waiver_in_the_config_keeps_to_its_paths():
    config = f"waivers:\n  - {{rule: {RULE}, paths: [old/], reason: why}}\n"
    found = findings({".policy/config.yaml": config, "old/a.sh": PIP, "new/a.sh": PIP})
    assert [one["path"] for one in found] == ["new/a.sh"]


@pytest.mark.parametrize(
    ("pattern", "waived"),
    [
        ("a.sh", True),
        ("/a.sh", False),
        ("b/", True),
        ("top/b", True),
        ("/top/b/a.sh", True),
        ("b/a.sh", False),
        ("top/*/a.sh", True),
        ("**/b/*.sh", True),
        ("to?/", True),
        ("a.s", False),
        ("a.sh ", True),
    ],
)
def test_the_paths_of_a_waiver_are_read_as_git_reads_them(pattern, waived):
    config = f"waivers:\n  - {{rule: {RULE}, paths: [other/, '{pattern}'], reason: why}}\n"
    assert bool(report({".policy/config.yaml": config, "top/b/a.sh": PIP}).waived) == waived


def test_the_first_waiver_that_covers_a_finding_gives_the_reason_and_each_is_used():
    outer, inner = (f"# policy: allow {RULE} -- {reason}\n" for reason in ("outer", "inner"))
    found = as_json(report({"a.sh": f"{outer}if x; then\n  {inner}  {PIP}\n  {PIP} a\nfi\n{PIP} b\n"}))
    assert [finding["reason"] for finding in found["waived"]] == ["outer", "outer"]
    assert [(finding["rule"], finding["line"]) for finding in found["findings"]] == [(RULE, 7)]
