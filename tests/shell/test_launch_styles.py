"""Launch scripts in the styles that repositories use: valid ones get no error, and a bad flag in each is found."""

import pytest

from checker.engines.parsed import parsed
from checker.readers.script import read_script
from checker.repo.tree import MemoryTree
from checker.reports.launch_list import alternatives, command_lines
from checker.shell import limits
from tests.support import findings

HEAD = "#!/usr/bin/env bash\n# policy: image=vllm/vllm-openai:v0.19.0\n"
FILES = {
    "sizes.sh": "TP=4\n",
    "len.txt": "8192\n",
    "tools/README": "\n",
    "lib.sh": 'put() { printf -v "$1" %s "$2"; }\n',
}
# FLAG stands for a switch.
STYLES = {
    "getopts": """TP=""; PORT=8000
        usage() { echo "usage: $0 -t N" >&2; exit 2; }
        while getopts ":t:p:" o; do case "$o" in t) TP=$OPTARG;; p) PORT=$OPTARG;; *) usage;; esac; done
        shift $((OPTIND - 1)); [[ -n $TP ]] || usage
        vllm serve m --tensor-parallel-size $TP --port "$PORT" FLAG""",
    "long options": """set -euo pipefail; LEN=
        while (($#)); do case $1 in --len) LEN=$2; shift 2;; --len=*) LEN=${1#*=}; shift;; *) break;; esac; done
        : "${LEN:?give --len}"
        exec vllm serve m --max-model-len "$LEN" FLAG "$@" """,
    "getopt": """TP=; eval set -- "$(getopt -o t: -- "$@")"
        while true; do case "$1" in -t) TP=$2; shift 2;; --) shift; break;; *) exit 1;; esac; done
        vllm serve m -tp "$TP" FLAG""",
    "dotenv": """PORT=""; [ -f .env ] && export $(grep -v '^#' .env | xargs)
        vllm serve m --port "$PORT" FLAG""",
    "settings file": """DTYPE=unset; set -a; source "$1"; set +a
        vllm serve m --dtype "$DTYPE" FLAG""",
    "optional settings": 'D=none; if [[ -n ${CONF:-} ]]; then . "$CONF"; fi; vllm serve m --dtype "$D" FLAG',
    "xargs to a shell": """xargs -L1 bash -c 'vllm serve m --port "$0" -tp "$1" FLAG' < workers""",
    "resolved lookup": "BIN=$(readlink -f $(which vllm)); $BIN serve m FLAG",
    "eval with arguments": 'eval "exec vllm serve m FLAG $@"',
    "file contents": 'vllm serve m --max-model-len "$(<len.txt)" FLAG',
    "exec": """KV=default; if [[ $KV == default ]]; then exec vllm serve m FLAG; fi
        vllm serve m --kv-cache-dtype "$KV" """,
    "xargs": "seq 8001 8002 | xargs -P2 -I % sh -c 'vllm serve m --port % FLAG'",
    "xargs appends": "echo 8001 | xargs -n1 vllm serve m FLAG --port",
    "parallel": "parallel -j2 vllm serve m --port {} FLAG ::: 8001 8002",
    "popd": """TP=""; pushd tools >/dev/null; make; popd >/dev/null; source ./sizes.sh
        vllm serve m -tp "$TP" FLAG""",
    "lookup": 'BIN=$(type -P vllm) || exit 1; "$BIN" serve m FLAG',
    "lookup with a fallback": 'VLLM="$(command -v vllm || echo /opt/bin/vllm)"; nohup "$VLLM" serve m FLAG &',
    "given program": '"$VLLM_BIN" serve m FLAG',
    "given prefix": '"${PREFIX}vllm" serve m FLAG',
    "profiler": "rocprofv3 --sys-trace -o out -- python3 -m vllm.entrypoints.openai.api_server --model m FLAG",
    "sudo or not": "$SUDO docker run --rm --gpus all vllm/vllm-openai:v0.19.0 --model m FLAG",
    "dry run": "RUN=; if probe; then RUN=echo; fi; $RUN vllm serve m FLAG",
    "reference": """add() { local -n list=$1; shift; list+=("$@"); }
        args=(--port); add args 8000 FLAG; vllm serve m "${args[@]}" """,
    "library sets by name": 'source ./lib.sh; TP=; put TP 4; vllm serve m -tp "$TP" FLAG',
    "table": """declare -A sizes=([small]=1 [large]=8); size=${1:-small}
        vllm serve m -tp "${sizes[$size]}" FLAG""",
    "restart": 'n=0; while true; do n=$((n + 1)); vllm serve m --seed "$n" FLAG; sleep 5; done',
    "prompt": 'TP=; until [[ $TP =~ ^[0-9]+$ ]]; do read -rp "GPUs? " TP; done; vllm serve m -tp "$TP" FLAG',
    "override": 'TP=""; if [[ -n ${GPUS:-} ]]; then TP=$GPUS; fi; vllm serve m -tp "$TP" FLAG',
    "switch": "vllm serve m ${EAGER:+FLAG}",
    "switch in a case": 'X=; case ${MODE:-fast} in fast) ;; slow) X="FLAG";; esac; vllm serve m $X',
    "many workers": """flags() { if (($1 < 20)); then F=(); else F=(FLAG); fi; }
        for i in {0..23}; do flags $i; vllm serve m --port $((8000 + i)) "${F[@]}" & probe || exit 1; done""",
}


def judged(script):
    return findings({"serve.sh": HEAD + script + "\n", **FILES}, rule="flag/")


def facts(script):
    tree = MemoryTree({"serve.sh": script})
    return read_script(tree.source("serve.sh"), tree, True)


@pytest.mark.parametrize("style", STYLES)
def test_a_valid_script_gets_no_error(style):
    assert [
        found for found in judged(STYLES[style].replace("FLAG", "--enforce-eager")) if found["severity"] == "error"
    ] == []


@pytest.mark.parametrize("style", STYLES)
def test_a_bad_flag_is_found(style):
    assert any("--no-such" in found["message"] for found in judged(STYLES[style].replace("FLAG", "--no-such")))


@pytest.mark.parametrize(
    ("script", "severity"),
    [
        ('"$(which vllm)" serve m --no-such', "error"),
        ("chrt -o 0 vllm serve m --no-such", "error"),
        ("A=--no-such; source .venv/bin/activate; vllm serve m $A", "error"),
        ('A=--no-such; [[ ${V:-} ]] && A="$A --enforce-eager"; vllm serve m $A', "error"),
        ('A=--no-such; source "$1"; vllm serve m $A', "warning"),
        ("wrap vllm serve m --no-such", "warning"),
        ("A=(); if [[ ${MTP:-0} == 1 ]]; then A+=(--no-such); fi; vllm serve m ${A[@]}", "warning"),
    ],
)
def test_only_a_certain_flag_is_an_error(script, severity):
    assert [found["severity"] for found in judged(script)] == [severity]


@pytest.mark.parametrize("script", ["echo vllm serve m", "pkill -f vllm serve", "say() { echo $*; }; say vllm serve m"])
def test_a_mention_is_no_launch(script):
    assert facts(script).launches == ()


def test_each_image_of_a_loop_is_a_launch():
    found = facts("for v in 1 2 3 4 5 6; do docker run vllm/vllm-openai:v0.1$v.0 --model m; done")
    assert [launch.image.text[-7:] for launch in found.launches] == [f"v0.1{number}.0" for number in range(1, 7)]
    assert not found.skipped and not any(launch.partial for launch in found.launches)


def test_a_loop_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(limits, "SERVING_TURNS", 3)
    found = facts("for i in {1..5}; do vllm serve m --seed $i; done")
    assert [launch.partial for launch in found.launches] == [True] * 3
    assert [skipped.reason for skipped in found.skipped] == ["it may start more servers than were followed"]


def test_flags_of_rival_branches_are_alternatives():
    script = """A=(--a); if probe; then A+=(--b 1); elif probe; then A+=(--c); else A+=(--d); fi
        if probe; then A+=(--e); fi; vllm serve m "${A[@]}" """
    (launch,) = facts(script).launches
    assert alternatives(launch.argv) == [[[2, 3], [4], [5]]]
    lines = command_lines(parsed(launch, None))
    assert lines[2::3] == ["  --b 1  # choice 1, alternative 1 of 3", "  --e  # on some branches"]


def test_pushd_and_popd_return_to_the_folder():
    tree = MemoryTree({"a.sh": "pushd x; pushd y; popd; cd -; cd -; popd; . ./b.sh; vllm serve $M", "b.sh": "M=m"})
    assert [word.text for word in read_script(tree.source("a.sh"), tree, True).launches[0].argv] == ["m"]


def test_values_that_differ_stay_with_their_flag():
    (launch,) = facts('if probe; then A=(--n 1 --ep); else A=(--n 8); fi; vllm serve m "${A[@]}"').launches
    assert [word.text for word in launch.argv] == ["m", "--n", "1", "--ep", "--n", "8"]


def test_a_program_that_is_only_named_like_an_engine_is_none():
    assert judged('"$BIN_DIR/vllm-router" serve --platform amd') == []
