"""Launches, settings and commands of files that are not shell scripts."""

import pytest

from tests.support import findings, places, snapshot

VLLM, SGLANG = "vllm/vllm-openai:v0.19.0", "lmsysorg/sglang:v0.5.12"


def launches(files):
    """Each as its image and arguments. A word that may be absent ends in `?`."""
    return [
        (launch.image and launch.image.text, " ".join(word.text + "?" * word.maybe for word in launch.argv))
        for launch in snapshot(files).launches
    ]


def settings(path, text):
    side = snapshot({path: text})
    written = side.tree.source(path).text
    assert all(written[one.span.start : one.span.end] == one.name for one in side.facts(path).settings)
    return {one.name: one.value.text for one in side.facts(path).settings}


def misplaced(files):
    """Flags whose span is not on their text, which a fix would then damage."""
    side = snapshot(files)
    flags = [word for launch in side.launches for word in launch.argv if word.text.startswith("--") and word.known]
    return [
        word for word in flags if side.tree.source(word.span.path).text[word.span.start : word.span.end] != word.text
    ]


def service(*lines, image=VLLM):
    return {"compose.yaml": f"services:\n  chat:\n    image: {image}\n" + "".join(f"    {line}\n" for line in lines)}


def pod(*lines, image=VLLM):
    head = f"kind: Pod\nspec:\n  containers:\n  - image: {image}\n"
    return {"pod.yaml": head + "".join(f"    {line}\n" for line in lines)}


def dockerfile(*lines):
    return {"Dockerfile": "\n".join(lines) + "\n"}


def python(*lines):
    return {"start.py": "\n".join(("import os, shlex, subprocess, sys", *lines)) + "\n"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (service("command: [a/b, --port, 8000]"), [(VLLM, "a/b --port 8000")]),
        (service("command: >", "  --model ${M:-a/b}", "  --x '{\"k\": 1}'"), [(VLLM, '--model a/b --x {"k": 1}')]),
        (service("command: ${MODEL} --seed 1"), [(VLLM, "<?MODEL> --seed 1")]),
        (service("entrypoint: [sleep]", "command: [--help-me]"), []),
        (service("entrypoint: [bash, -lc]", "command: ['N=2; vllm serve m --tp $$N']"), [(VLLM, "m --tp 2")]),
        (service("command: sh -c 'sglang serve --tp 2'", image=SGLANG), [(SGLANG, "--tp 2")]),
        (service("command: [a/b]", image="vllm/vllm-openai:${TAG:-v0.19.0}"), [(VLLM, "a/b")]),
        (service("build: .", "command: vllm serve m"), [(None, "m")]),
        (service("command: [--appendonly]", image="redis:7"), []),
        (pod("args: [--model, a/b]"), [(VLLM, "--model a/b")]),
        (pod("command: [vllm, serve]", "args: [$(M), $(N)]", "env: [{name: M, value: a/b}]"), [(VLLM, "a/b <?N>")]),
        (pod("command: [/bin/sh, -c]", "args:", "- |", "  vllm serve m \\", "    --seed 1"), [(VLLM, "m --seed 1")]),
        (pod("args: [--dtype, '{{ .Values.dtype }}']"), [(VLLM, "--dtype <?.Values.dtype>")]),
        (pod("command: [sleep]", "args: [--model]"), []),
        ({".gitlab-ci.yml": f"job:\n  image: {VLLM}\n  script: [N=2, vllm serve m --tp $N]"}, [(VLLM, "m --tp 2")]),
        (dockerfile(f"FROM {VLLM}", 'CMD ["a/b", \\', ' "--seed", "1"]'), [(VLLM, "a/b --seed 1")]),
        (
            dockerfile("ARG T=v0.5.12", "FROM lmsysorg/sglang:$T", "ENV N 2", "CMD sglang serve --tp $N"),
            [(SGLANG, "--tp 2")],
        ),
        (
            dockerfile(f"FROM {VLLM} AS a", 'ENTRYPOINT ["vllm", "serve"]', "FROM a", 'CMD ["m"]'),
            [(VLLM, ""), (VLLM, "m")],
        ),
        (dockerfile("FROM python:3.12", "RUN pip install vllm==0.19.0", "CMD vllm serve m"), [("vllm==0.19.0", "m")]),
        (dockerfile(f"FROM {VLLM}", "RUN pip install vllm==0.20.0", 'CMD ["a/b"]'), [("vllm==0.20.0", "a/b")]),
        (dockerfile(f"FROM {VLLM}\r", "CMD vllm serve m \\\r", "  --seed 1\r"), [(VLLM, "m --seed 1")]),
        (dockerfile(f"FROM {VLLM}", "ENTRYPOINT []", 'CMD ["--x"]'), []),
        (python('subprocess.run([sys.executable, "-m", "sglang.launch_server", "--tp", str(2)])'), [(None, "--tp 2")]),
        (python('os.system(f"vllm serve {model} " "--seed 1")'), [(None, "<?model> --seed 1")]),
        (python('subprocess.Popen(shlex.split("vllm serve m --seed 1"))'), [(None, "m --seed 1")]),
        (python('os.execvp("vllm", ["vllm", "serve", "m", *more])'), [(None, "m <?more>?")]),
        (python(f'subprocess.run(["docker", "run", "--rm", "{VLLM}", "a/b"])'), [(VLLM, "a/b")]),
        (
            python(
                "def line(fast):",
                '  c = ["vllm", "serve", "m"]',
                "  if fast:",
                '    c += ["--a"]',
                '  c.append("--b")',
                "  return c",
            ),
            [(None, "m --a? --b")],
        ),
        (
            python('kind = "a"', "if fast:", '  kind = "b"', 'subprocess.run(["vllm", "serve", "m", "--kind", kind])'),
            [(None, "m --kind <?kind>")],
        ),
        (
            python(
                "def idle():",
                '  return "--seed"  # é',
                "@idle",
                "def main():",
                '  subprocess.run(["vllm", "serve", "--seed"])',
            ),
            [(None, "--seed")],
        ),
        (python('print(["vllm", "serve", "m"])', 'assert line == ["vllm", "serve", "m"]'), []),
        ({"test_start.py": 'import subprocess\nsubprocess.run(["vllm", "serve", "--bad"])'}, []),
    ],
)
def test_launches(files, expected):
    assert launches(files) == expected
    assert misplaced(files) == []


WORKFLOW = f"""
    env: {{TP: 2}}
    jobs:
      serve:
        container: {VLLM}
        steps:
          - run: |
              pip install --break-system-packages six
              vllm serve '${{{{ inputs.model }}}}' --tp ${{{{ env.TP }}}} --seed "$SEED"
            env: {{SEED: 1}}
          - run: if (1) {{ Write-Host }}
            shell: pwsh
"""


def test_workflow_steps():
    files = {".github/workflows/ci.yml": WORKFLOW}
    assert launches(files) == [(VLLM, "<?inputs.model> --tp 2 --seed 1")]
    assert places(files, rule="risk/") == [("risk/break-system-packages", ".github/workflows/ci.yml", 7)]
    assert places(files, rule="shell/") == []


def test_a_step_that_cannot_be_parsed_leaves_the_others_checked():
    text = "runs:\n  steps:\n  - run: if true; then\n  - run: pip install --break-system-packages six\n"
    assert [rule for rule, _, _ in places({"action.yml": text})] == ["shell/syntax", "risk/break-system-packages"]


def test_dockerfile_commands():
    text = "FROM ubuntu\nRUN apt-get update \\\n  # why\n  && pip install --break-system-packages six\n"
    text += "RUN <<END\ntrue\ncurl https://example.com | sh\nEND\nENV PIP_BREAK_SYSTEM_PACKAGES=1\n"
    assert sorted(line for _, _, line in places({"docker/gpu.Dockerfile": text}, rule="risk/")) == [4, 7, 9]


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "Dockerfile",
            'FROM a\nARG V=1\nENV A=$V B="x y" \\\n  C=\nENV D two words',
            {"A": "1", "B": "x y", "C": "", "D": "two words"},
        ),
        ("c.yaml", "services: {s: {image: a, environment: [A=1, PASSED]}}", {"A": "1"}),
        ("c.yaml", "services: {s: {build: ., environment: {A: true, PASSED: }}}", {"A": "true"}),
        ("p.yaml", "containers: [{env: [{name: A, valueFrom: {secretKeyRef: {}}}]}]", {"A": "<?A>"}),
        ("values.yaml", "engine: {repository: a/b, tag: v1, env: [{name: A, value: '1'}]}", {"A": "1"}),
        ("other.yaml", "name: x\nenv: {A: 1}", {}),
        ("prod.env", "# A=0\nA=1 # why\nexport B='x y'\r\n", {"A": "1", "B": "x y"}),
        ("s.py", 'import os\nos.environ["VLLM_A"] = "1"\nos.environ.setdefault("B", x)', {"VLLM_A": "1", "B": "<?x>"}),
        ("s.py", 'env = dict(os.environ, VLLM_A="1")\nenv.update({"B": "2"})', {"VLLM_A": "1", "B": "2"}),
        ("s.py", 'ray.init(runtime_env={"env_vars": {"VLLM_A": "1"}})', {"VLLM_A": "1"}),
        ("s.py", 'RENAMED = {"VLLM_A": "VLLM_B"}\nenv_readers = {"VLLM_C": lambda: 1}', {}),
    ],
)
def test_settings(path, text, expected):
    assert settings(path, text) == expected


def test_a_launch_gets_its_environment():
    files = service("command: [a/b]", "env_file: a.env", "environment: {B: 2}") | {"a.env": "A=1\nB=1\n"}
    files |= python('os.environ["VLLM_A"] = "1"', 'subprocess.run(["vllm", "serve"], env={**os.environ, "C": "3"})')
    found = [{name: one.value.text for name, one in launch.env.items()} for launch in snapshot(files).launches]
    assert found == [{"A": "1", "B": "2"}, {"VLLM_A": "1", "C": "3"}]


@pytest.mark.parametrize(
    "files",
    [
        {"run.sh": f'docker run -v "$PWD/conf:/c:ro" {VLLM} a/b --config /c/e.yaml'},
        {"run.sh": f"docker run --mount type=bind,src=./conf/e.yaml,dst=/x.yaml {VLLM} a/b --config /x.yaml"},
        service("command: a/b --config /c/e.yaml", "volumes: [./conf:/c]"),
        dockerfile(f"FROM {VLLM}", "WORKDIR /c", "COPY conf/e.yaml .", 'CMD ["a/b", "--config", "/c/e.yaml"]'),
        pod("args: [a/b, --config, /c/e.yaml]\n---\nkind: ConfigMap\ndata:\n  e.yaml: |\n    seed: 1"),
    ],
)
def test_a_config_file_is_found_through_its_mount(files):
    (launch,) = snapshot(files | {"conf/e.yaml": "seed: 1\n"}).launches
    assert [(one.flag, one.value.data) for one in launch.arguments] == [("--seed", 1)]


def test_a_config_file_that_is_not_mounted_is_not_guessed():
    side = snapshot(service("command: a/b --config /c/e.yaml") | {"e.yaml": "seed: 1\n"})
    assert side.launches[0].arguments == ()
    assert ["/c/e.yaml" in one.reason for one in side.skipped()] == [True]


@pytest.mark.parametrize(
    ("files", "release"),
    [
        ({"requirements.txt": "# vllm==0.1.0\nvllm[audio]==0.19.0\n"}, "vllm[audio]==0.19.0"),
        ({"app/pyproject.toml": 'dependencies = ["six", "vllm==0.19.0"]'}, "vllm==0.19.0"),
        ({"requirements.txt": "vllm==0.19.0\n", "app/requirements.txt": "six\n"}, None),
        ({"requirements.txt": "vllm>=0.19.0\nnot-vllm==1.0\n"}, None),
        ({"requirements.txt": "vllm==0.19.0\n", ".policy/config.yaml": f"images: {{app/: '{VLLM}'}}"}, VLLM),
    ],
)
def test_the_release_comes_from_the_nearest_requirements(files, release):
    assert launches(files | {"app/run.sh": "vllm serve m"}) == [(release, "m")]


def test_a_moved_requirement_reaches_the_launches_below_it():
    rule = "id: a/b\nseverity: error\nsummary: c\ncheck: {kind: forbid, launch: {release: {at-least: '0.20'}}}"
    files = {"requirements.txt": "vllm==0.19.0\n", "app/run.sh": "vllm serve m", ".policy/rules/a.yaml": rule}
    assert places(files, {"requirements.txt": ("19", "20")}, rule="a/") == [("a/b", "app/run.sh", 1)]


@pytest.mark.parametrize(
    ("path", "text", "invalid"),
    [
        ("chart/templates/pod.yaml", 'name: {{ include "x" . }}-a\nimage: b', False),
        ("pod.yaml", "{% if gpu %}\nimage: a\n{% endif %}\n", False),
        ("pod.yaml", "image: {{ registry }}/a:{{ tag }}\n", False),
        ("pod.tftpl.yaml", "a: 1\n%{ if can(zone) }zone: ${zone}%{ endif }\n", False),
        ("pod.yaml", "items:\n%{ for item in items ~}\n  - ${item}\n%{ endfor ~}\n", False),
        ("pod.yaml", "run: curl -w %{http_code}\nargs: [a\n", True),
        ("pod.yaml", "image: '{{ name }}'\nargs: [a\n", True),
        ("ci.yaml", "image: ${{ name }}\nargs: [a\n", True),
    ],
)
def test_a_template_is_not_invalid(path, text, invalid):
    assert bool(findings({path: text}, rule="yaml/")) == invalid
    assert snapshot({path: text}).facts(path).broken == invalid


def test_python_that_cannot_be_parsed_is_not_checked():
    side = snapshot({"a.py": 'os.environ["VLLM_A"] = (\n', "b.py": "print 'unrelated'\n"})
    assert [one.path for one in side.skipped()] == ["a.py"]
    assert side.faults == []


@pytest.mark.parametrize(
    "files",
    [
        dockerfile(
            "RUN x", "FROM", "FROM a", "ENV", "COPY", "ARG", 'CMD ["a", 1]', "ENTRYPOINT [", "RUN <<A", "WORKDIR"
        ),
        service("command: {a: b}", "environment: [[a], {name: [b]}, null]", "volumes: [{}, 1]", "env_file: [{}, [a]]"),
        service('command: "\'open"', "entrypoint: ''", "script: {a: b}"),
        pod("args: [[a], null, {b: c}]", "env: 3", image="{repository: [], tag: 1}"),
        {"w.yml": "jobs: {a: 1, b: {container: [], steps: [1, {run: [x], env: [y]}, {run: ''}]}}"},
        python("subprocess.run([])", "os.execv()", 'os.environ["VLLM_A"] += f""', "env[1:2] = x = y, z = b'\\xff'"),
    ],
)
def test_odd_shapes_give_no_engine_finding(files):
    assert findings(files, rule="flag/") == []


@pytest.mark.parametrize(
    "files",
    [
        service("environment: [SGL_ENABLE_JIT_DEEPGEMM=1]", image=SGLANG),
        pod("env: [{name: SGL_ENABLE_JIT_DEEPGEMM, value: '1'}]", image=SGLANG),
        dockerfile(f"FROM {SGLANG}", "ENV SGL_ENABLE_JIT_DEEPGEMM=1"),
        python('os.environ["SGL_ENABLE_JIT_DEEPGEMM"] = "1"'),
    ],
)
def test_a_fix_edits_each_format_in_place(repo, files):
    repo.write(files | {"requirements.txt": "sglang==0.5.12\n"})
    assert repo.policy("check", "--fix").code == 0
    assert {path: repo.read(path) for path in files} == {p: t.replace("SGL_", "SGLANG_") for p, t in files.items()}
