"""Faults of a script itself."""

import pytest

from tests.support import findings, places


@pytest.mark.parametrize(
    ("script", "line"),
    [
        ("true\nif true; then\n  true\n", 2),
        ("true\nelse\n", 2),
        ('true\necho "open\n', 2),
        ("a=(1 2\n", 1),
        ("true\r\n", 1),
    ],
)
def test_syntax_error_has_its_place(script, line):
    assert places({"run.sh": script.encode()}, rule="shell/") == [("shell/syntax", "run.sh", line)]


@pytest.mark.parametrize("cut", ["\\\n  # why\n", "\\ \n", "\\\n\n", "\\ # why\n", "\n"])
def test_broken_continuation_names_what_is_lost(cut):
    (finding,) = findings({"run.sh": f"serve --a 1 {cut}  --lost 2\n"}, rule="shell/")
    assert finding["rule"] == "shell/broken-continuation"
    assert "--lost" in finding["message"]


def test_a_comment_in_an_array_is_no_cut():
    assert not findings({"run.sh": "ARGS=(\n  --a 1\n  # why\n  --b 2\n)\n"})


@pytest.mark.parametrize(
    "line",
    ['source "$(dirname "$0")/gone.sh"', 'D=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd); . "$D/../gone.sh"'],
)
def test_missing_source(line):
    assert places({"a/run.sh": f"true\n{line}\n"}) == [("shell/missing-source", "a/run.sh", 2)]


@pytest.mark.parametrize(
    "line",
    [
        "source /opt/venv/setup.sh",
        "source $HOME/setup.sh",
        "source generated.sh",
        'F="$(dirname "$0")/local.sh"; [ -f "$F" ] && source "$F"',
        'source "$(dirname "$0")/local.sh" || true',
        'source "$(dirname "$0")/.venv/bin/activate"',
        'source "$(dirname "$0")/../../outside.sh"',
    ],
)
def test_a_source_that_may_exist_at_run_time_is_no_fault(line):
    assert not findings({"a/run.sh": line + "\n"})


def test_deleting_a_library_is_found_in_the_script_that_sources_it():
    files = {"lib.sh": "A=1\n", "run.sh": 'source "$(dirname "$0")/lib.sh"\n'}
    assert places(files, {"lib.sh": None}) == [("shell/missing-source", "run.sh", 1)]


def test_a_limit_is_a_finding():
    assert places({"run.sh": "echo {1..1000000000}\n"}) == [("policy/limit", "run.sh", 1)]


def test_an_array_in_place_of_the_directory_is_no_crash():
    script = "PWD=(a b)\npip install --break-system-packages x > out\n"
    assert places({"a.sh": script}) == [("risk/break-system-packages", "a.sh", 2)]


def test_a_flag_without_a_name_is_no_crash():
    script = "pip install -=x --break-system-packages y\n"
    assert places({"a.sh": script}) == [("risk/break-system-packages", "a.sh", 1)]
