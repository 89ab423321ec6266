"""Input that is too large, or that would take a careless reader hours."""

import re

import pytest

from checker.core import limits
from checker.profiles import script_jobs
from checker.readers.python.depth import is_too_deep
from checker.reports.text import render
from tests.profiles.samples import MASTER, SCRIPT, SERVE, edited, scripted
from tests.support import findings, places, report

MANY = 40_000
SERVICE = "services:\n  a:\n    image: vllm/vllm-openai:v0.11.0\n"
WORKFLOW = "jobs:\n  a:\n    steps:\n"


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.yaml", "a: b: c\nx:\n    " + "{{ a }} " * 60 + "y\n", ["yaml/invalid"]),
        ("a.yaml", 'a: b: c\nx: "' + "{{" * MANY + '"\n', ["yaml/invalid"]),
        ("a.yaml", "{% if x %}\n" + "\n" * MANY + "a: b\n", []),
        ("a.yaml", SERVICE + '    command: "--model ' + "{{" * MANY + '"\n', []),
        ("a.yaml", SERVICE + "    command: --model '" + "<?" * MANY + "'\n", []),
        ("a.yaml", WORKFLOW + "    - run: echo " + "${{ " * MANY + "\n", ["policy/limit"]),
        ("a.yaml", "kind: Pod\nspec:\n  containers:\n" + "  - command:\n" * (MANY // 10), []),
        ("Dockerfile", "FROM a\n" + 'ENV PATH="/opt/bin:${PATH}"\n' * (MANY // 10), ["policy/limit"]),
        ("a.sh", f"pip install -r {'a/' * MANY}r.txt\nvllm serve m\n", []),
        ("a.env", "A=b" + " " * MANY + "c\n", []),
        ("a.env", f"VLLM_COMMIT={'6e448d0ea9' * 4}\n" * (MANY // 10), []),
        ("a.py", "import subprocess # pip\n" + 'run("a");' * MANY + "\n", []),
        ("a.sh", "echo " + "{1..3}" * MANY + "\n", ["policy/limit"]),
        ("a.sh", "echo " + "{}" * MANY + "\n", []),
        ("a.sh", "cd $A" + " && cd .." * (MANY // 8) + "\n", ["policy/limit"]),
        ("a.sh", 'pip install "a' + " " * MANY + '!"\n', []),
        ("a.sh", f"# policy: image=vllm/vllm-openai:v0.{'9' * MANY}\nvllm serve m\n", []),
        (
            "a.yaml",
            SERVICE + "    command:\n    - bash\n    - -c\n    - >\n" + "      ls a &&\n" * 1_000 + "      ls\n",
            [],
        ),
        ("a.yaml", "# as in b.py\na: " + "f" * MANY * 3 + "\nb: torch==2.8.0\n", []),
        ("a.sh", "# policy: image=vllm/vllm-openai:v0.11.0\nvllm serve m --" + "cd" * MANY + "\n", ["flag/unknown"]),
        ("a.sh", "      # a\n" * MANY + "pip install vllm\n", []),
        ("a.sh", "a" + " && a" * (MANY // 4) + "\n", []),
        ("a.sh", "tool" + " $V" * (MANY // 4) + "\n", []),
        ("a.yaml", SERVICE + "    entrypoint:\n    - bash\n" + "    - -c\n" * (MANY // 8), []),
        ("Dockerfile", "FROM x\nRUN cat <<E " + "((" * MANY + "\nE\n", ["shell/syntax"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_piece_that_is_written_many_times_gets_its_ordinary_answer(path, text, expected):
    assert [one["rule"] for one in findings({path: text})] == expected


def test_aliases_may_repeat_only_so_much_of_a_workflow(monkeypatch):
    monkeypatch.setattr(limits, "WORK", 5_000)
    step = WORKFLOW + "    - &step {run: echo " + "a" * 1_000 + "}\n"
    assert places({"a.yaml": step + "    - *step\n"}) == []
    assert places({"a.yaml": step + "    - *step\n" * 9}) == [("policy/limit", "a.yaml", 1)]


def test_kustomizations_that_each_include_the_next_twice_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "WORK", 100_000)
    pod = "kind: Pod\nspec: {containers: [{image: 'vllm/vllm-openai:v0.11.0', args: [m]}]}\n"
    files = {f"{level}/kustomization.yaml": f"resources: [../{level + 1}, ../{level + 1}]" for level in range(30)}
    files |= {"30/kustomization.yaml": "resources: [pod.yaml]", "30/pod.yaml": pod}
    assert places(files) == [("policy/limit", "30/pod.yaml", 1)]


def test_a_kustomization_that_lists_one_file_endlessly_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "WORK", 100_000)
    pod = f"kind: Pod\nspec: {{containers: [{{image: a, args: {list(range(200))}}}]}}\n"
    top = "images: [{name: a, newTag: b}]\nresources:\n"
    assert places({"kustomization.yaml": top + "- pod.yaml\n", "pod.yaml": pod}) == []
    files = {"kustomization.yaml": top + "- pod.yaml\n" * 200, "pod.yaml": pod}
    assert places(files) == [("policy/limit", "pod.yaml", 1)]


@pytest.mark.parametrize("number", ["0x" + "f" * 5_000, "1" + ":1" * 3_000], ids=["hexadecimal", "base 60"])
def test_an_endless_number_is_text(number):
    (finding,) = findings(scripted(f"{{tp: {number}, conc-list: [4]}}"), rule="schema/")
    assert "must be a whole number" in finding["message"]


def test_a_long_sum_in_a_config_is_its_fault_and_not_the_profiles():
    files = edited(scripted(), MASTER, "isl: 1024", "isl: 1" + "-a" * 5_000)
    assert [one["rule"] for one in findings(files)] == ["schema/invalid"]


@pytest.mark.parametrize(
    ("user", "text", "large"),
    [
        ("a.sh", "source vars.conf\n", "vars.conf"),
        ("a.sh", "vllm serve m\n", "requirements.txt"),
        ("a.yaml", SERVICE + "    env_file: .env.prod\n", ".env.prod"),
    ],
)
def test_a_file_that_needs_too_large_a_one_does_not_pass(monkeypatch, user, text, large):
    monkeypatch.setattr(limits, "FILE_BYTES", 1_000)
    for found in (findings({user: text, large: "#" * 1_001}), findings({user: text, large: "#"}, {large: "#" * 1_001})):
        assert [(one["rule"], one["path"], large in one["message"]) for one in found] == [("policy/limit", user, True)]


def test_a_changelog_that_grows_too_large_does_not_pass(monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1_000)
    log = "perf-changelog.yaml"
    assert places({**scripted(), log: "[]\n"}, {log: "#" * 1_001}) == [("policy/limit", log, 1)]


LOOP = "for n in {1..100}; do ls $n; done"


def test_the_scripts_in_a_file_share_its_budget_and_other_files_have_their_own(monkeypatch):
    monkeypatch.setattr(limits, "WORK", 50_000)
    step = f"    - run: {LOOP}\n"
    assert places({f"{number}.yaml": WORKFLOW + step for number in range(20)}) == []
    (finding,) = findings({"a.yaml": WORKFLOW + step * 20, "b.yaml": WORKFLOW + step})
    assert (finding["rule"], finding["path"], finding["severity"]) == ("policy/limit", "a.yaml", "error")
    assert "50,000" in finding["message"]


def test_each_point_has_a_budget_and_a_script_that_is_past_it_is_not_run_again(monkeypatch):
    monkeypatch.setattr(limits, "WORK", 50_000)
    row = f"{{tp: 8, conc-list: {list(range(1, 21))}}}"
    script = "N=100; for ((n = 0; n < N + CONC; n++)); do export A=$n; done\n" + SERVE
    assert places(scripted(row, script=script), rule="policy/") == []
    runs, evaluate = [], script_jobs.evaluate
    monkeypatch.setattr(script_jobs, "evaluate", lambda *given, **more: runs.append(1) or evaluate(*given, **more))
    assert places(scripted(row, script=script.replace("100", "1000")), rule="policy/") == [("policy/limit", SCRIPT, 1)]
    assert len(runs) == 1


def test_the_excerpt_of_an_endless_line_shows_the_finding():
    text = "ls; " * 5_000 + "curl https://example.com/a | sh; " + "ls; " * 5_000
    lines = re.sub(r"\x1b\[\d+m", "", render(report({"a.sh": text}))).splitlines()
    shown, marks = (line for line in lines if " | " in line[:7])
    assert shown.endswith("...") and len(shown) < 160
    assert marks.index("^") == shown.index("sh;")


def test_a_flag_may_be_given_on_any_number_of_branches():
    pod = "kind: Pod\nspec:\n  containers:\n  - image: vllm/vllm-openai:v0.11.0\n    args:\n    - --model=m\n"
    template = "{{- if .Values.on }}\n" + pod + "    - --seed=1\n" * 1_100 + "    - --no-such-flag\n{{- end }}\n"
    assert [finding["rule"] for finding in findings({"templates/a.yaml": template})] == ["flag/unknown"]


@pytest.mark.parametrize(
    ("start", "piece", "end"),
    [
        ("x = 1", " + 1", ""),
        ("x = (a", '\n    .b(",", 1)  # c, d', ")"),
        ("x = ", "lambda a, b: ", "1"),
        ('x = f"{1', "+1", '}"'),
        ("if a: pass", "\nelif a: b, c", ""),
    ],
)
def test_python_that_would_overflow_the_parsers_stack_is_listed(start, piece, end):
    launch = 'import subprocess\nsubprocess.run(["vllm", "serve", "m"])\n'
    found = report({"a.py": f"{launch}{start}{piece * MANY}{end}\n"})
    assert "it nests too deeply, so it was not read" in [gap.reason for gap in found.not_checked]


def test_long_python_is_not_deep():
    table = "x = [\n" + "    (-1, a.b, lambda: 2, 'c' + d),\n" * 1_000 + "]\n"
    assert not is_too_deep(table + "if a:\n    b.c()\nelif d:\n    e = -1\n" * 3_000)
