"""Containers as Docker, Compose, Kubernetes and Kustomize have them."""

import pytest

from tests.readers.test_formats import launches, misplaced, pod, service
from tests.support import findings, places, snapshot

OLD, NEW = "vllm/vllm-openai:v0.16.0", "vllm/vllm-openai:v0.19.0"  # only the old one has `--swap-space`
BOOT = '#!/bin/sh\nmkdir -p /cache\nexec "$@"\n'


def removed(files, edits=None):
    return [(finding["path"], finding["severity"]) for finding in findings(files, edits, rule="flag/removed")]


def environment(files):
    (launch,) = snapshot(files).launches
    return {name: setting.value.text for name, setting in launch.env.items()}


@pytest.mark.parametrize(
    ("command", "severity"),
    [
        (f"docker run {NEW} /models/x", "error"),
        (f'docker run {NEW} "$MODEL"', "error"),
        (f"sudo podman run --rm {NEW} gpt2", "error"),
        (f"docker run mirror.example/{NEW} ./x", "error"),
        ("docker run mirror.example/team/vllm-openai:v0.19.0 --model a/b", "warning"),
        (f"docker run $OPTIONS --rm {NEW} gpt2", "warning"),
        (f"docker run --entrypoint tool {NEW} a/b", None),
        (f"docker run {NEW} python3 tool.py", None),
        (f"docker run {NEW} /opt/start.sh", None),
        (f"srun --container-image={NEW} tools/report", None),
        (f"docker run --entrypoint bash {NEW} -c 'tools/report --swap-space 1'", None),
        (f'# policy: image={NEW}\neval "exec vllm serve a/b --swap-space 4 $@" #', "error"),
    ],
)
def test_what_an_image_starts(command, severity):
    assert removed({"run.sh": f"{command} --swap-space 4"}) == [("run.sh", severity)] * bool(severity)


def test_docker_takes_an_env_file_as_it_is_written():
    files = {"a/run.sh": f"docker run --env-file env.list -e B=3 {NEW} a/b", "a/env.list": '# C=1\nA="1" # x\r\nB=2\n'}
    assert environment(files) == {"A": '"1" # x', "B": "3"}


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("$SET ${SET}", "a a"),
        ("${UNSET:-${ALSO:-${SET}}}", "a"),
        ("x${EMPTY-b} ${EMPTY:-c}", "x c"),
        ("${SET:+b} x${UNSET:+c}", "b x"),
        ("${SET:?why} ${UNSET:?why}", "a <?UNSET>"),
        ("$${SET} $$$SET", "${SET} $a"),
        ("""'${UNSET:-{"a":{"b":1}}}' x""", '{"a":{"b":1}} x'),
        ("${DERIVED} ${QUOTED}", "a/b $SET"),
        ("${SET/a/b} ${OPEN", "<?SET> <?OPEN>"),
        ("1 2>&1 | tee log", "1"),
        ("'a;b' c && d", "a;b c"),
    ],
)
def test_a_compose_command(written, expected):
    files = service("command: |", f"  --x {written}") | {".env": "SET=a\nEMPTY=\nDERIVED = \"$SET/b\"\nQUOTED='$SET'\n"}
    assert launches(files) == [(NEW, f"--x {expected}")]
    assert misplaced(files) == []


def test_a_default_casts_no_doubt_on_the_words_beside_it():
    assert removed(service("command: a/b --port ${PORT:-80} --swap-space 4")) == [("compose.yaml", "error")]


def test_a_script_gets_the_command_as_its_arguments():
    files = service("""entrypoint: [bash, -c, 'exec vllm serve "$$@" --seed 1', --]""", "command: [a/b, --x]")
    assert launches(files) == [(NEW, "a/b --x --seed 1")]


@pytest.mark.parametrize(
    ("script", "command", "severity"),
    [
        (BOOT, "vllm serve a/b --swap-space 4", "error"),
        ('#!/bin/bash\nexec vllm serve a/b "$@"\n', "--swap-space 4", "error"),
        (None, "vllm serve a/b --swap-space 4", "warning"),
    ],
)
def test_an_entry_point_that_hands_over(script, command, severity):
    files = service("entrypoint: /boot.sh", "volumes: [./boot.sh:/boot.sh]", f"command: {command}")
    assert removed(files | {"boot.sh": script}) == [("compose.yaml", severity)]


def test_extends():
    files = {
        "lib/base.yaml": f"services:\n  base: {{image: '{NEW}', env_file: a.env, environment: [B=1, C=1]}}",
        "lib/a.env": "A=1",
        "compose.yaml": """
            services:
              chat:
                extends: {file: lib/base.yaml, service: base}
                environment: {C: 2}
                command: a/b
        """,
    }
    launch = snapshot(files).facts("compose.yaml").launches[0]
    assert launch.image.text == NEW
    assert {name: setting.value.text for name, setting in launch.env.items()} == {"A": "1", "B": "1", "C": "2"}


@pytest.mark.parametrize("base", ["chat", "{file: gone.yaml, service: chat}"])
def test_a_base_that_is_not_found_leaves_a_doubt(base):
    assert removed(service(f"extends: {base}", "command: a/b --swap-space 4")) == [("compose.yaml", "warning")]


@pytest.mark.parametrize(
    ("base", "name", "above", "expected"),
    [
        (service("command: a/b --swap-space 4", image=OLD), "override", f"image: {NEW}", [("compose.yaml", "error")]),
        (service("command: a/b --swap-space 4"), "override", f"image: {OLD}", [("compose.yaml", "warning")]),
        (service(), "gpu", "command: a/b --swap-space 4", [("compose.gpu.yaml", "error")]),
        (service("entrypoint: [tool]"), "override", f"image: {NEW}\n    command: a/b --swap-space 4", []),
        (
            service("entrypoint: [tool]", "command: a/b --swap-space 4"),
            "override",
            "entrypoint: !reset null",
            [("compose.yaml", "error")],
        ),
    ],
)
def test_a_file_that_is_merged_over_another(base, name, above, expected):
    assert removed(base | {f"compose.{name}.yaml": f"services:\n  chat:\n    {above}\n"}) == expected


BUILT = {
    "compose.yaml": "services: {chat: {build: {context: app, args: {TAG: v0.16.0}}, command: a/b --swap-space 4}}",
    "app/Dockerfile": "ARG TAG=v0.19.0\nFROM vllm/vllm-openai:$TAG\nENV A=1\n",
}


def test_a_service_that_is_built():
    assert launches(BUILT) == [(OLD, "a/b --swap-space 4")]
    assert environment(BUILT) == {"A": "1"}
    files = BUILT | {"app/Dockerfile": 'FROM python\nRUN pip install vllm==0.19.0\nENTRYPOINT ["vllm", "serve"]\n'}
    assert launches(files)[-1] == ("vllm==0.19.0", "a/b --swap-space 4")


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("args: [a/b, $(size), $(other), $$(size)]", "a/b 2 <?other> $(size)"),
        ("args: [a/b, $size, '${OTHER}']", "a/b $size <?OTHER>"),
        ("command: [sh, -c, 'vllm serve $(size) $size $$(nproc) $(nproc)']", "2 2 <?nproc> <?nproc>"),
    ],
)
def test_references_in_a_pod(line, expected):
    assert [
        text.replace("? ", " ").rstrip("?") for _, text in launches(pod("env: [{name: size, value: '2'}]", line))
    ] == [expected]


CONFIG_MAP = "kind: ConfigMap\nmetadata: {name: tuning}\ndata: {A: '1', B: '2'}\n"


def test_variables_from_a_config_map():
    files = pod(
        "envFrom: [{prefix: X_, configMapRef: {name: tuning}}, {configMapRef: {name: other}}]",
        "env: [{name: C, valueFrom: {configMapKeyRef: {name: tuning, key: B}}}, {name: X_B, value: $(X_A)}]",
    )
    assert environment(files | {"map.yaml": CONFIG_MAP}) == {"X_A": "1", "X_B": "1", "C": "2"}


DEPLOYMENT = f"""
    kind: Deployment
    metadata: {{name: chat}}
    spec:
      selector: {{}}
      template:
        spec:
          containers:
            - name: server
              image: {OLD}
              args: [a/b, --swap-space, "4"]
              envFrom: [{{configMapRef: {{name: tuning}}}}]
"""
PATCH = "{kind: Deployment, metadata: {name: chat}, spec: {template: {spec: {containers: [{name: server, %s}]}}}}"


def kustomized(overlay, **more):
    return {
        "base/chat.yaml": DEPLOYMENT,
        "base/kustomization.yaml": "resources: [chat.yaml]\nnamePrefix: a-",
        "prod/kustomization.yaml": f"resources: [../base]\n{overlay}",
        **{f"prod/{name}.yaml": text for name, text in more.items()},
    }


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (kustomized("images: [{name: vllm/vllm-openai, newTag: v0.19.0}]"), [(NEW, "a/b --swap-space 4")]),
        (kustomized("images: [{name: vllm, newTag: v0.19.0}]"), [(OLD, "a/b --swap-space 4")]),
        (kustomized("patches: [{path: p.yaml}]", p=PATCH % f"image: '{NEW}'"), [(NEW, "a/b --swap-space 4")]),
        (
            kustomized("patchesStrategicMerge: [p.yaml]", p=PATCH % "args: [c/d, --seed, '1']"),
            [(OLD, "a/b --swap-space 4"), (OLD, "c/d --seed 1")],
        ),
        (
            kustomized(
                "patches:\n- target: {kind: Deployment, name: ch.*}\n  patch: |\n"
                "    - {op: add, path: /spec/template/spec/containers/0/args/-, value: --seed}\n"
                "    - {op: remove, path: /spec/template/spec/containers/0/args/1}\n"
            ),
            [(OLD, "a/b 4 --seed")],
        ),
    ],
)
def test_kustomize(files, expected):
    assert launches(files) == expected
    assert misplaced(files) == []


def test_a_generated_config_map():
    files = kustomized("configMapGenerator: [{name: tuning, envs: [a.env], literals: [B=2]}]") | {"prod/a.env": "A=1"}
    assert environment(files) == {"A": "1", "B": "2"}


@pytest.mark.parametrize(
    "more",
    [
        "replacements: [{path: r.yaml}]",
        "patches: [{target: {kind: Deployment}, patch: '[{op: remove, path: /no/such}]'}]",
        "patches: [{path: gone.yaml}, 1, {patch: '['}]",
        "components: [../prod/again]",
    ],
)
def test_a_step_that_is_not_applied_leaves_a_doubt(more):
    files = kustomized(f"images: [{{name: vllm/vllm-openai, newTag: v0.19.0}}]\n{more}")
    assert removed(files) == [("base/chat.yaml", "warning")]


COMMAND = service("command: a/b --swap-space 4", image="vllm/vllm-openai:${TAG}")
RETAGGED = kustomized("images: [{name: vllm/vllm-openai, newTag: v0.16.0}]")


@pytest.mark.parametrize(
    ("files", "edited", "reached"),
    [
        (COMMAND | {".env": "TAG=v0.16.0"}, ".env", "compose.yaml"),
        (RETAGGED, "prod/kustomization.yaml", "base/chat.yaml"),
        (kustomized("patches: [{path: p.yaml}]", p=PATCH % f"image: '{OLD}'"), "prod/p.yaml", "base/chat.yaml"),
        (BUILT | {"app/Dockerfile": f"FROM {OLD}"}, "app/Dockerfile", "compose.yaml"),
        (
            service(image=OLD) | {"compose.override.yaml": "services:\n  chat:\n    command: a/b --swap-space 4"},
            "compose.yaml",
            "compose.override.yaml",
        ),
        (
            {"Dockerfile": f"FROM {OLD}\nCOPY bin /app", "bin/serve.sh": "vllm serve a/b --swap-space 4"},
            "Dockerfile",
            "bin/serve.sh",
        ),
    ],
)
def test_a_change_reaches_the_files_that_depend_on_it(files, edited, reached):
    assert [path for path, _ in removed(files, {edited: ("0.16", "0.19")})] == [reached]


def test_a_change_to_a_config_map_or_an_env_file_reaches_its_container():
    files = pod("envFrom: [{configMapRef: {name: tuning}}]") | {"map.yaml": CONFIG_MAP}
    assert places(files, {"map.yaml": ("A:", "VLLM_USE_V1:")}, rule="env/") == [("env/unread", "map.yaml", 3)]
    files = {"run.sh": f"docker run --env-file env.list {NEW} a/b", "env.list": "A=1"}
    assert places(files, {"env.list": "VLLM_USE_V1=1"}, rule="env/") == [("env/unread", "env.list", 1)]


@pytest.mark.parametrize(
    ("lines", "severity"),
    [
        ('WORKDIR /app\nCOPY . .\nENTRYPOINT ["./serve.sh"]', "error"),
        ("COPY serve.sh /usr/local/bin/\nENTRYPOINT serve.sh", "error"),
        ('COPY serve.sh /\nENTRYPOINT ["bash", "-e", "/serve.sh"]', "error"),
        ("COPY serve.sh /", "warning"),
    ],
)
def test_a_script_is_judged_by_the_image_that_it_is_copied_into(lines, severity):
    script = {"serve.sh": "vllm serve a/b --swap-space 4"}
    assert removed(script | {"Dockerfile": f"FROM {NEW}\n{lines}"}) == [("serve.sh", severity)]
    assert removed(script | {"Dockerfile": f"FROM {OLD}\n{lines}"}) == []


@pytest.mark.parametrize(("command", "severities"), [("", []), ("CMD []", ["error"])])
def test_an_entry_point_may_leave_its_last_value_to_the_caller(command, severities):
    files = {"Dockerfile": f'FROM {NEW}\nENTRYPOINT ["vllm", "serve", "a/b", "--port"]\n{command}'}
    assert [finding["severity"] for finding in findings(files, rule="flag/")] == severities


@pytest.mark.parametrize(
    "files",
    [
        service("command: a/b --swap-space 4", image="vllm/vllm-openai:${TAG:-v0.19.0}"),
        {"Dockerfile": 'ARG TAG=v0.19.0\nFROM vllm/vllm-openai:$TAG\nCMD ["a/b", "--swap-space", "4"]'},
    ],
)
def test_a_default_tag_is_an_assumption(files):
    assert [severity for _, severity in removed(files)] == ["warning"]


def test_a_replacement_of_another_field_leaves_no_doubt():
    more = "replacements: [{targets: [{fieldPaths: [spec.replicas]}]}]"
    files = kustomized(f"images: [{{name: vllm/vllm-openai, newTag: v0.19.0}}]\n{more}")
    assert removed(files) == [("base/chat.yaml", "error")]


@pytest.mark.parametrize("entry_point", ["''", "[]", "['']"])
def test_an_empty_entry_point_clears_that_of_the_image(entry_point):
    files = service(f"entrypoint: {entry_point}", "command: vllm serve a/b --swap-space 4")
    assert [(finding["rule"], finding["severity"]) for finding in findings(files)] == [("flag/removed", "error")]


@pytest.mark.parametrize(
    ("words", "expected"),
    [('[bash, -c, "set -e\\nvllm serve $MODEL"]', True), ('[vllm, serve, "${MODEL:-a/b}", "--x\\ny"]', False)],
)
def test_an_item_of_several_lines_is_a_script_only_after_a_shell(words, expected):
    text = f"kind: Pod\nspec:\n  containers:\n  - env: [{{name: MODEL, value: a/b}}]\n    command: {words}\n"
    (launch,) = snapshot({"pod.yaml": text}).launches
    assert (launch.argv[0].text == "a/b") is expected
