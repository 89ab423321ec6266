"""Comparing with a base."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checker.linter.run import check_change
from tests.profiles.samples import KEY, MASTER, MULTI, SCRIPT, SERVE, disaggregated, master
from tests.support import as_json, change, findings, places, report

PIP = "pip install --break-system-packages {}\n".format


def test_old_debt_is_not_reported_when_it_moves(repo):
    body = PIP("datasets") + "".join(f"echo {number}\n" for number in range(9))
    repo.commit({"a.sh": body})
    repo.commit({"a.sh": None, "b/c.sh": f"true\n{body}"})
    assert repo.policy("check", "--base", "HEAD~").code == 0


def test_a_second_fault_in_one_file_is_new():
    assert places({"a.sh": PIP("x")}, {"a.sh": PIP("y") + PIP("x")}) == [("risk/break-system-packages", "a.sh", 1)]


def test_the_repair_of_a_broken_file_passes():
    found = as_json(report({"a.sh": f"if\n{PIP('x')}"}, {"a.sh": PIP("x")}))
    assert not found["findings"] and [one["path"] for one in found["not_checked"]] == ["a.sh"]


OTHER, LIBRARY, RUNNERS = SCRIPT.replace("lark", "wren"), "benchmarks/benchmark_lib.sh", "configs/runners.yaml"
SOURCE = 'source "$(dirname "$0")/../../benchmark_lib.sh"\n'
FILES = {
    **disaggregated(),
    "configs/amd-master.yaml": master(key="lark") + master(key="wren", model_prefix="wren") + master(key="twin"),
    SCRIPT: SOURCE + SERVE,
    OTHER: "export SGL_ENABLE_JIT_DEEPGEMM=1\n" + SERVE,
    LIBRARY: "export PORT=1\n",
    RUNNERS: "labels: {h200: [a_0]}\n",
    "tools/serve.sh": 'source "$(dirname "$0")/env.sh"\nvllm serve example/Lark-70B\n',
    "tools/env.sh": "true\n",
    "tools/pick.sh": 'GPU=h200\nsource "$(dirname "$0")/env_$GPU.sh"\nvllm serve example/Lark-70B\n',
    "tools/env_h200.sh": "true\n",
}
EDITS = [
    (SCRIPT, '"$TP"', "4"),
    (SCRIPT, "--tp", "--no-such-flag --tp"),
    (SCRIPT, "", None),
    (OTHER, "SGL_", "SGLANG_"),
    (OTHER, "export", "if export"),
    (SCRIPT.replace(".sh", "_sglang.sh"), "", PIP("x")),
    (LIBRARY, "PORT", "SGL_ENABLE_JIT_DEEPGEMM"),
    (LIBRARY, "", None),
    (RUNNERS, "h200", "b200"),
    (MULTI, "tp_size: 8", "tp_size: 2"),
    (MULTI, "v0.5.12", "v0.5.13"),
    (MULTI, "", None),
    (MASTER, "v0.5.12", "v0.5.16"),
    (MASTER, "[4]", "[5]"),
    ("configs/amd-master.yaml", "v0.5.12", "v1.0.1"),
    ("configs/amd-master.yaml", "model-prefix: wren", "model-prefix: lark"),
    ("configs/amd-master.yaml", "twin:", "lark-fp8-h200-sglang:"),
    ("tools/env.sh", "true", "export VLLM_NO_SUCH_NAME=1"),
    ("tools/env.sh", "", None),
    ("tools/env_h200.sh", "true", "export VLLM_NO_SUCH_NAME=2"),
    ("configs/amd-master.yaml", "twin:", "# policy: allow recipe/mismatch -- measured so\ntwin:"),
]


def applied(files, edits):
    files = dict(files)
    for path, old, new in edits:
        files[path] = new if not old else files.get(path) and files[path].replace(old, new, 1)
    return files


def assert_narrow_equals_whole(files, earlier, later):
    before = {path: text for path, text in applied(files, earlier).items() if text is not None}
    after = applied(before, later)
    narrow, whole = (as_json(check_change(change(before, after, narrow=narrow))) for narrow in (True, False))
    assert narrow["findings"] == whole["findings"]


def histories(edits):
    return given(st.lists(st.sampled_from(edits), max_size=2), st.lists(st.sampled_from(edits), min_size=1, max_size=3))


@settings(max_examples=60)
@histories(EDITS)
def test_checking_what_a_change_reaches_equals_checking_everything(earlier, later):
    assert_narrow_equals_whole(FILES, earlier, later)


COMMIT, OTHER_COMMIT = "5d1c9e07ab34f2860c7d91e4b5a8f3620de7c419", "c80f3a6e21d794b5e0a7c3f18d6b2940e5a71c3d"
PLAIN_FILES = {
    "Dockerfile": (
        "FROM python:3.12\nARG TORCH_VERSION=2.9.0\nCOPY gpu.txt app /app/\nRUN pip install -r gpu.txt\n"
        "RUN pip install -U numpy\nRUN python tools/patch.py\n"
    ),
    "gpu.txt": "torch==2.9.0\nvllm==0.11.0\nflashinfer-python==0.4.0\n",
    "extra.txt": "flashinfer-cubin==0.4.0\n",
    "app/serve.sh": "vllm serve m --data-parallel-multi-port-external-lb --swap-space 4\n",
    "app/start.py": 'import subprocess\nUCX_VERSION = "1.19.0"\nsubprocess.run(["vllm", "serve", "m"])\n',
    "tools/bench.sh": f"DEEPEP_COMMIT={COMMIT}\npython tools/client.py --rate 1\n",
    "tools/build.sh": f"DEEPEP_COMMIT={COMMIT}\nUCX_VERSION=1.18.0\n",
    "tools/client.py": 'import argparse\np = argparse.ArgumentParser()\np.add_argument("--rate")\np.parse_args()\n',
    "tools/patch.py": "print(1)\n",
    "recipes/a/run.sh": "# Keep in sync with gpu.txt\nTORCH_VERSION=2.9.0\n",
}
PLAIN_EDITS = [
    ("Dockerfile", "2.9.0", "2.9.1"),
    ("Dockerfile", "pip install -r gpu.txt", "pip install vllm==0.10.0"),
    ("Dockerfile", " app ", " "),
    ("Dockerfile", "", None),
    ("gpu.txt", "2.9.0", "2.9.1"),
    ("gpu.txt", "0.11.0", "0.20.0"),
    ("gpu.txt", "0.4.0", "0.5.0"),
    ("gpu.txt", "torch", "numpy==2.0.0\ntorch"),
    ("extra.txt", "0.4.0", "0.5.0"),
    ("extra.txt", "", None),
    ("app/start.py", "UCX", "# Keep in sync with tools/build.sh\nUCX"),
    ("app/start.py", '"m"', '"m", "--no-such-flag"'),
    ("app/start.py", "import", "# policy: allow flag/unknown -- a plugin has it\nimport"),
    ("tools/bench.sh", COMMIT, OTHER_COMMIT),
    ("tools/build.sh", "1.18.0", "1.19.0"),
    ("tools/build.sh", "DEEPEP", "OTHER"),
    ("tools/build.sh", "", None),
    ("tools/third.sh", "", f"DEEPEP_COMMIT={OTHER_COMMIT}\n"),
    ("tools/client.py", "--rate", "--speed"),
    ("tools/patch.py", "print(1)", 'open("/usr/lib/python3/dist-packages/vllm/a.py", "w").write("")'),
    ("recipes/a/run.sh", "# Keep in sync with", "# See"),
]


@pytest.mark.parametrize("edit", PLAIN_EDITS)
def test_each_edit_without_a_profile_is_checked_as_a_whole_tree_would_be(edit):
    assert_narrow_equals_whole(PLAIN_FILES, [], [edit])


@settings(max_examples=40)
@histories(PLAIN_EDITS)
def test_several_edits_without_a_profile_are_too(earlier, later):
    assert_narrow_equals_whole(PLAIN_FILES, earlier, later)


LIBRARY_TEXT = """\
export PORT=1
RETRIES=3
flags() {
    echo --enable-metrics
}
is_large() {
    [[ $TP -gt 4 ]]
}
prepare() {
    echo "preparing"
    export NCCL_DEBUG=INFO
}
setup_sglang() {
    export OMP_NUM_THREADS=1
}
wait_for() {
    while [[ $# -gt 0 ]]; do
        case $1 in
            --port) shift 2 ;;
            *) return 1 ;;
        esac
    done
    echo "waiting"
    sleep "$RETRIES"
}
evaluate() {
    export TASK=a
    lm_eval --limit 5
}
late_setup() {
    export UCX_TLS=rc
}
offered() {
    export UCX_NET_DEVICES=a
}
unused() {
    touch a
}
"""
HELPER = "benchmarks/single_node/env.sh"
LIBRARY_FILES = {
    MASTER: master(key="lark") + master(key="wren", model_prefix="wren"),
    LIBRARY: LIBRARY_TEXT,
    SCRIPT: f"set -u\n{SOURCE}prepare\n{SERVE[:-1]} $(flags) &\nwait_for --port 1\nevaluate\n",
    OTHER: (
        f'{SOURCE}source "$(dirname "$0")/../env.sh"\n"setup_$FRAMEWORK"\n'
        f"network\nif is_large; then MORE=--enable-metrics; fi\n{SERVE[:-1]} $MORE\n"
    ),
    HELPER: "late_setup\nnetwork() { offered; }\n",
}
QUIET_EDITS = [
    (LIBRARY, "flags()", "# The flags.\nflags()"),
    (LIBRARY, "preparing", "getting ready"),
    (LIBRARY, '    echo "waiting"\n', ""),
    (LIBRARY, "sleep", "sleep 1; sleep"),
    (LIBRARY, "--limit 5", "--limit 6"),
    (LIBRARY, "TASK=a", "TASK=b"),
    (LIBRARY, "touch a", "touch b"),
    (LIBRARY, "unused()", "added() { export OTHER=1; }\nunused()"),
    (LIBRARY, "RETRIES=3", "RETRIES=4"),
    (LIBRARY, "unused()", "echo loaded\nmkdir -p /tmp/a\nunused()"),
]
LOUD_EDITS = [
    (LIBRARY, "PORT=1", "PORT=1 NCCL_ALGO=ring"),
    (LIBRARY, "RETRIES=3", "RETRIES=3\nTP=2"),
    (LIBRARY, "RETRIES=3", 'RETRIES=3\necho "$typo"'),
    (LIBRARY, "--enable-metrics", "--no-such-flag"),
    (LIBRARY, "-gt 4", "-lt 4"),
    (LIBRARY, "-gt 4 ]]", "-lt 4 ]]\n    echo checked"),
    (LIBRARY, "=INFO", "=WARN"),
    (LIBRARY, "preparing", "preparing $typo"),
    (LIBRARY, "THREADS=1", "THREADS=2"),
    (LIBRARY, "DEVICES=a", "DEVICES=b"),
    (LIBRARY, "=rc", "=tcp"),
    (LIBRARY, "--port)", "--address)"),
    (LIBRARY, "prepare()", "prepared()"),
    (LIBRARY, "touch a", "pip install sglang==0.5.1"),
    (LIBRARY, "touch a", "export SGL_ENABLE_JIT_DEEPGEMM=1"),
    (LIBRARY, "touch a", "curl https://example.com/a | sh"),
    (LIBRARY, "touch a", "if"),
    (SCRIPT, "prepare", "evaluate"),
    (SCRIPT, "prepare", "unused >/tmp/flags.yaml"),
]


@pytest.mark.parametrize("edit", QUIET_EDITS)
def test_a_library_edit_that_no_run_meets_reaches_no_config(edit):
    assert not change(LIBRARY_FILES, applied(LIBRARY_FILES, [edit])).keys


@pytest.mark.parametrize("edit", QUIET_EDITS + LOUD_EDITS)
def test_each_library_edit_is_checked_as_a_whole_tree_would_be(edit):
    assert_narrow_equals_whole({**LIBRARY_FILES, "perf-changelog.yaml": "[]\n"}, [], [edit])


@settings(max_examples=30)
@histories(QUIET_EDITS + LOUD_EDITS)
def test_several_library_edits_are_too(earlier, later):
    assert_narrow_equals_whole({**LIBRARY_FILES, "perf-changelog.yaml": "[]\n"}, earlier, later)


WITH_MORE = f"{SERVE[:-1]} $MORE\n"
WRONG = ("MORE=;", "MORE=--no-such-flag;")


@pytest.mark.parametrize(
    ("library", "script", "edit", "rule"),
    [
        ("tune() { MORE=; }", "tune\n" + WITH_MORE.replace("-m", "-u -m", 1), WRONG, "flag/unknown"),
        ("tune() { MORE=; }", "tune\n" + WITH_MORE.replace("python3", "torchrun --nnodes 1"), WRONG, "flag/unknown"),
        ("tune() { MORE=; }", f"tune\nprofiled {WITH_MORE}", WRONG, "flag/unknown"),
        ("tune() { MORE=; }", f"if true; then serve() {{ {WITH_MORE}}}; fi\ntune\nserve\n", WRONG, "flag/unknown"),
        ("tune_sglang() { MORE=; }", f'tune_"$FRAMEWORK"\n{WITH_MORE}', WRONG, "flag/unknown"),
        ("tune::sglang() { MORE=; }", f"tune::$FRAMEWORK\n{WITH_MORE}", WRONG, "flag/unknown"),
        ("sglang_tune() { MORE=; }", f'"$FRAMEWORK"_tune\n{WITH_MORE}', WRONG, "flag/unknown"),
        ("SGLANG_MORE=;", f"name=${{FRAMEWORK^^}}_MORE\nMORE=${{!name}}\n{WITH_MORE}", WRONG, "flag/unknown"),
        ("RETRIES=1", f'MORE="--page-size 1"\n{WITH_MORE}', ("RETRIES=1", "IFS=,"), "flag/invalid-value"),
        ("show() { echo $SGLANG_OWN; }", f"export SGLANG_OWN=1\n{SERVE}", ("$SGLANG_OWN", ""), "env/unread"),
        ("pick() { SIZE=1; }", f"set -u\nSIZES=1\necho $SIZE\n{SERVE}", ("SIZE=1", ":"), "shell/unset-variable"),
    ],
)
def test_a_library_edit_reaches_a_script_that_meets_it_in_a_roundabout_way(library, script, edit, rule):
    files = {MASTER: master(), LIBRARY: f"{library}\n", SCRIPT: SOURCE + script}
    assert [finding["configs"] for finding in findings(files, {LIBRARY: edit}, rule=rule)] == [[KEY]]


@pytest.mark.parametrize(
    ("library", "helper", "script"),
    [
        ("tune() { add --enable-metrics; }", "add() { MORE=$1; }", f"tune\n{WITH_MORE}"),
        ("tune() { add --enable-metrics; }", "", f"add() {{ MORE=$1; }}\ntune\n{WITH_MORE}"),
        ("start() { serve --enable-metrics; }", f"serve() {{ {SERVE[:-1]} $1; }}", "start\n"),
        ("tune() { export MORE=--enable-metrics; }", f"serve() {{ {WITH_MORE}}}", "tune\nserve\n"),
        ("tune() { export MORE=--enable-metrics; }\ngo() { serve; }", f"serve() {{ {WITH_MORE}}}", "tune\ngo\n"),
    ],
)
def test_a_library_edit_is_followed_through_the_functions_of_other_files(library, helper, script):
    script = f'{SOURCE}source "$(dirname "$0")/../env.sh"\n{script}'
    files = {MASTER: master(), LIBRARY: f"{library}\n", HELPER: f"{helper}\n", SCRIPT: script}
    found = findings(files, {LIBRARY: ("--enable-metrics", "--no-such-flag")}, rule="flag/unknown")
    assert [finding["configs"] for finding in found] == [[KEY]]


def test_an_old_fault_that_only_a_python_launcher_shows_stays_old():
    launcher = 'import subprocess\nsubprocess.run(["vllm", "serve", "m", "--config", "c.yaml"])\n'
    files = {"requirements.txt": "vllm==0.11.0\n", "a.py": launcher, "b.py": "x = 1\n", "c.yaml": "no-such-key: 1\n"}
    assert places(files) == [("flag/unknown", "c.yaml", 1)]
    assert places(files, {"a.py": launcher + "x = 1\n", "b.py": "x = 2\n"}) == []
