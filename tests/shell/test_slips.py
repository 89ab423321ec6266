"""Slips that bash parses, and the honest lines that look like them."""

import pytest

from tests.checks.engine.scripts import SCRIPT, config, repository
from tests.support import findings

BENCH = """bench() {
  while [[ $# -gt 0 ]]; do
    case $1 in
      --port | -p) port=$2; shift 2 ;;
      --label=*) label=$1; shift ;;
      --chat) chat=1; shift ;;
      --) shift; break ;;
      *) echo "unknown: $1"; return 1 ;;
    esac
  done
}
"""


def severities(script, rule, **others):
    return [finding["severity"] for finding in findings({"a.sh": script + "\n", **others}, rule=rule)]


def expected(severity):
    return [severity] if severity else []


@pytest.mark.parametrize(
    ("script", "severity"),
    [
        ("set -e\n===== start =====", "error"),
        ("===== start =====", "warning"),
        ("set -e\n// start the server", "error"),
        ("+export A=1", "warning"),
        ("$ ls", "warning"),
        ("set -e\nserve &Expand comment on line R5", "warning"),
        ("TODO: raise this", "warning"),
        ("PORT = 8000", "error"),
        ("$PORT=8000", "error"),
        ('if [ "$A" = b]; then ls; fi', "error"),
        ("if [$A = b ]; then ls; fi", "error"),
        ('[ -n "$A" || -n "$B" ]', "warning"),
        ('A=(\n  --x 1 \\ \n  --y\n)\nserve "${A[@]}"', "error"),
        ("A=(\n  --x 1\\ \n  --y\n)\nserve ${A[@]}", "warning"),
        ('A=(\n  --x 1 \\\n  a\\ b \\ )\nserve "${A[@]}"', None),
        ('echo = x; echo "====="; tr = x; : ====; . ./env; [ -n "$A" ]', None),
        ("Rscript plot.R a b; Xvfb :99 -ac; ../run; ~/run; $RUN a=1; _ x", None),
        ("Say() { echo; }\nSay good morning", None),
        ("serve --port 1 \\\nPID=$!", "warning"),
        ("rm -rf ./bench\\\ngit clone x", "warning"),
        ("apt-get install -y \\\n  git curl\nsudo -u me \\\ngit pull", None),
        ('apt-get install -y \\\ngit curl; INFO "=> done"', None),
        ('submit --job a --command="cd /w && \\\nexport A=1 && \\\nrun"', None),
        ("submit --job a 'cd /w && \\\nexport A=1'", None),
        ('N=""\nfor a in "$@"; do N=$a; done\nif [ -n "$N" ]; then eval "$N=(a b)"; fi', None),
        ("trap - EXIT", None),
        ("- name: x\n}", None),
        ("exit 0\nNotes for the next reader", None),
        ("cat <<EOF\n==== usage ====\nEOF", None),
    ],
)
def test_stray_text(script, severity):
    assert severities(script, "shell/stray-text") == expected(severity)


@pytest.mark.parametrize(
    ("script", "found"),
    [
        ("export A={B_TYPE}", True),
        ('CMD="A={B_TYPE} serve ${X}"', True),
        ("TP=2\nserve --name tp{TP}", True),
        ('A="${A:-{\\"k\\": 1}}"', True),
        ('A="${A:-${B}}"; C="${C:-\\{\\}}"; echo ${A} {a,b}; exec {LOCK_FD}>x', False),
        ('TP=2\nsed "s/{TP}/$TP/" a; B="tp{TP}"; C=${B//{TP\\}/2}', False),
        ("TP=2\nserve --pattern '{TP}'", False),
        ("TP=2\npython3 -c \"print(f'{TP}')\"\ncat <<EOF\n{TP}\nEOF", False),
        ("curl host/{USER_ID}/x  # {A_B}", False),
    ],
)
def test_misread_braces(script, found):
    assert severities(script, "shell/misread-braces") == ["warning"] * found


@pytest.mark.parametrize(
    ("script", "severity"),
    [
        ("srun bash -lc 'if true; then ls'", "error"),
        ('srun bash -lc "if true; then ls $(pwd)"', "warning"),
        ("shopt -s extglob\neval 'ls !(a)'", None),
        ('eval "$(name)=(a b)"', None),
        ("eval 'echo \"a'", "error"),
        ('bash -c "if true; then ls $DIR; fi"; eval "$(make-env)"; bash -c "$CMD"', None),
    ],
)
def test_syntax_of_text_that_is_run(script, severity):
    assert severities(script, "shell/syntax") == expected(severity)


@pytest.mark.parametrize(
    ("call", "severity"),
    [
        ('bench --port "$PORT" --chta', "error"),
        ("bench --chat true", "error"),
        ("if bench --chta; then ls; fi", "warning"),
        ("bench -p --odd --label=a --chat", None),
        ("bench -- --other", None),
        ("bench $MORE --other", None),
    ],
)
def test_option_of_a_sourced_function(call, severity):
    script = f'source "$(dirname "$0")/lib.sh"\n{call}'
    assert severities(script, "shell/refused-option", **{"lib.sh": BENCH}) == expected(severity)


@pytest.mark.parametrize(
    ("script", "severity"),
    [
        ('set -u\necho "$ranks"', "warning"),
        ('set -euo pipefail\nMAX_TOKENS=1\nserve "$MAX_TOKNS"', "warning"),
        ('set -u\nif probe; then serve "$ranks"; fi', "warning"),
        ('serve "$ranks"', None),
        ('set -u\nset +u\nserve "$ranks"', None),
        ('set -u\nserve "$HF_TOKEN" "${ranks:-1}" "$http_proxy"', None),
        ('set -u\n[[ -n ${ranks:-} ]] && serve "$ranks"', None),
        ('set -u\nsource /etc/site.sh\nserve "$ranks"', None),
        ('set -u\nsource "$(dirname "$0")/lib.sh"\nserve "$port"', None),
        ('set -u\nread -r ranks\nserve "$ranks"', None),
    ],
)
def test_unset_name_in_any_script(script, severity):
    assert severities(script, "shell/unset-variable", **{"lib.sh": "port=1\n"}) == expected(severity)


@pytest.mark.parametrize(
    ("line", "workflow", "severity"),
    [
        ('echo "$RANKS"', "", "warning"),
        ('echo "$EP_SIZES"', "", "error"),
        ('if [[ $TP == 8 ]]; then RANKS=8; fi\necho "$RANKS"', "", "warning"),
        ('echo "$RANKS"', "env: {RANKS: 1}", None),
        ('echo "$TP $PORT $HOME"', "", None),
        ('system=$(. /etc/os-release && echo "$VERSION_ID")', "", None),
        ('. /etc/os-release\necho "$VERSION_ID"', "", None),
        ('if [[ $TP == 8 ]]; then echo "$RANKS"; fi', "", None),
    ],
)
def test_unset_name_at_a_point(line, workflow, severity):
    files = repository(config("one", "lmsysorg/sglang:v0.5.16"), before=f"set -u\n{line}")
    found = findings({**files, ".github/workflows/run.yml": workflow}, rule="shell/unset-variable")
    assert [(finding["path"], finding["severity"]) for finding in found] == [(SCRIPT, severity)] * bool(severity)


@pytest.mark.parametrize(
    ("library", "severity"),
    [("A=1\n", "warning"), ('source "$(dirname "$0")/more.sh"\n', None), ('eval "$(terraform output)"\n', None)],
)
def test_a_library_may_set_a_name_through_further_code(library, severity):
    script = 'set -u\nsource "$(dirname "$0")/lib.sh"\nserve "$ranks"'
    others = {"lib.sh": library, "more.sh": "ranks=2\n"}
    assert severities(script, "shell/unset-variable", **others) == expected(severity)


@pytest.mark.parametrize(("name", "severity"), [("lib.sh", None), ("gone.sh", "error")])
def test_a_folder_that_is_found_in_several_steps(name, severity):
    script = f'TOP=$(cd "$(dirname "$0")" && cd tools && cd .. && pwd)\n. $TOP/tools/{name}'
    assert severities(script, "shell/missing-source", **{"tools/lib.sh": "A=1\n"}) == expected(severity)


@pytest.mark.parametrize(("call", "expected"), [("source", []), ("bash", ["helper.sh"])])
def test_a_sourced_script_sees_the_names_of_its_caller(call, expected):
    files = {"helper.sh": 'set -u\nserve "$ranks"\n', "main.sh": f'ranks=2\n{call} "$(dirname "$0")/helper.sh"\n'}
    assert [found["path"] for found in findings(files, rule="shell/unset-variable")] == expected
