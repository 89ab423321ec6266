"""What blocks a repository that has no config, and the settings that make each rule stricter."""

import pytest

from checker.core import limits
from tests.checks.patterns.judging import bench, judged, verdicts
from tests.support import snapshot

PIP = "pip install --break-system-packages six"
STEPS = f"steps:\n      - {{shell: bash, run: {PIP}}}\n"
PATCH = "sed -i s/a/b/ /usr/lib/python3/dist-packages/vllm/envs.py\n"
KEY = "sk-" + "qLmZ7xKpTnB4vRcYw2HdJsE9gUaNfXoV3i"


def severities(rule, files, settings=None):
    config = {".policy/config.yaml": f"rules:\n  {rule}: {settings}\n"} if settings else {}
    return [severity for severity, _ in verdicts(rule, files | config)]


@pytest.mark.parametrize(
    ("rule", "path", "text", "stricter"),
    [
        ("risk/break-system-packages", path, text, "{with: {warn-in: []}}")
        for path, text in [
            ("Dockerfile", f"FROM ubuntu:24.04\nRUN {PIP}\n"),
            ("images/gpu.Dockerfile", "FROM ubuntu:24.04\nARG PIP_BREAK_SYSTEM_PACKAGES=1\n"),
            ("Containerfile", "FROM ubuntu:24.04\nENV UV_BREAK_SYSTEM_PACKAGES=1\n"),
            (".github/workflows/test.yml", f"on: push\njobs:\n  test:\n    {STEPS}"),
            ("setup/action.yaml", f"runs:\n    {STEPS}"),
        ]
    ]
    + [
        ("risk/engine-patch", "run.sh", PATCH, "error"),
        ("risk/engine-override", "run.sh", "docker run vllm/vllm-openai:v0.19.0 pip install torch==2.9.0", "error"),
        ("risk/local-image", "run.sh", "srun --container-image=/images/a.sqsh vllm serve m", "error"),
        ("risk/secret", "run.sh", f"vllm serve m --api-key {KEY}", "{with: {secret: {kind: {}}}}"),
        ("yaml/duplicate-key", "a.yaml", "kind: A\nkind: A\n", "{with: {lenient: false}}"),
        ("shell/syntax", "run.sh", "export HF_TOKEN=<YOUR_TOKEN>\n", "{with: {lenient: false}}"),
    ],
)
def test_a_warning_by_default_can_be_made_an_error(rule, path, text, stricter):
    assert severities(rule, {path: text}) == ["warning"]
    assert severities(rule, {path: text}, stricter) == ["error"]


@pytest.mark.parametrize(
    ("rule", "path", "text"),
    [
        ("risk/break-system-packages", "Dockerfiles/setup.sh", PIP),
        ("risk/break-system-packages", ".github/scripts/setup.sh", PIP),
        ("risk/secret", "run.sh", f"export DEEPSEEK_API_KEY={KEY}"),
        ("risk/secret", "run.sh", f"run --key sk-proj-{KEY[3:]}{KEY[3:]}"),
        ("yaml/duplicate-key", "a.yaml", "kind: A\nkind: B\n"),
        ("shell/syntax", "run.sh", "export HF_TOKEN=<YOUR_TOKEN>\nif true; then\n"),
        ("shell/syntax", "run.sh", "sort <in.txt >\n"),
    ],
)
def test_what_still_blocks(rule, path, text):
    assert "error" in severities(rule, {path: text})


def test_house_rules_hold_only_under_a_profile():
    names = ("risk/engine-patch", "risk/engine-override", "risk/local-image", "risk/image-source")
    plain, profiled = snapshot({"run.sh": ""}).rules, snapshot(bench("")).rules
    assert [plain[name].level for name in names] == ["warning", "warning", "warning", "off"]
    assert [profiled[name].level for name in names] == ["error", "error", "error", "warning"]
    assert severities("risk/break-system-packages", bench("") | {"Dockerfile": f"FROM a\nRUN {PIP}\n"}) == ["error"]


@pytest.mark.parametrize(
    ("image", "then", "expected"),
    [
        ("vllm-plugin-builder:ci", "pip wheel .", []),
        ("vllm-team/proxy:1", "true", []),
        ("python:3.12", "vllm serve m", []),
        ("acme/vllm-turbo:1", "vllm serve m", ["warning"]),
        ("hub.example/cache/vllm-openai-rocm:v0.19.0", "true", ["warning"]),
        ("nvcr.io/nvidia/tensorrt-llm/release:1.2.0", "true", ["warning"]),
    ],
)
def test_a_name_that_merely_holds_an_engines_is_no_engine_image(image, then, expected):
    script = f"docker run {image} bash -c 'pip install torch==2.9.0 && {then}'"
    assert severities("risk/engine-override", {"run.sh": script}) == expected


@pytest.mark.parametrize(
    ("path", "first", "expected"),
    [("run.sh", "true", ["warning"]), ("run.sh", "pip uninstall -y vllm", []), ("tests/edit.sh", "true", [])],
)
def test_editing_a_checkout_that_is_not_installed_patches_nothing(path, first, expected):
    assert severities("risk/engine-patch", {path: f"{first}\necho A=1 >> /vllm-workspace/vllm/envs.py\n"}) == expected


def test_a_script_is_read_past_its_placeholders():
    script = "export HF_TOKEN=<your token>\nvllm serve <MODEL_DIR>/a --port <port> --host=<HOST> \\\n --seed <n>\n"
    (launch,) = snapshot({"run.sh": script}).launches
    assert [word.known for word in launch.argv] == [False, True, False, False, True, False]


@pytest.mark.parametrize("text", ["sort <input> output\n", "sort <in.txt>OUT\n", "cat <<END>log\nEND\n", "a <b c>d\n"])
def test_redirections_are_no_placeholders(text):
    assert verdicts("shell/syntax", text) == []


@pytest.mark.parametrize("value", ["</path/to/model>", "<my.host>:80", "<e.g., 4>", "<你的令牌>", "<fp8|bf16> # one"])
def test_placeholders_as_people_type_them(value):
    assert verdicts("shell/syntax", f"export VALUE={value}\n") == [("warning", 1)]


@pytest.mark.parametrize("head", ["#cloud-config", "## template: jinja\n#cloud-config"])
def test_cloud_init_data_is_no_script(head):
    assert verdicts("shell/syntax", head + "\nwrite_files:\n  - content: |\n      a {\n      };\n") == []


def test_an_installer_may_hold_a_large_document():
    document = "description: a field of the resource\n" * 60_000
    assert verdicts("policy/limit", f"crds() {{\ncat <<'END'\n{document}END\n}}\ncrds | kubectl apply -f -\n") == []
    assert verdicts("policy/limit", f"kubectl apply -f - <<END\nnamespace: $SPACE\n{document}END\n") == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("```\n== Results ==\nBackend: a\n```\n", "warning"),
        ('curl localhost -H "Accept: a" -H "Host: b"\n', "warning"),
        ("```yaml\nkind: Pod\n```\n", "error"),
        ("image: {username}/server:1\n", "warning"),
        ("host: < TODO: the address >\n", "warning"),
        ("host: <name> port: 1\n", "error"),
        ("image: {name: a}/server:1\n", "error"),
        ("apiVersion v1\nkind: Pod\n", "error"),
    ],
)
def test_notes_and_samples_that_are_saved_as_yaml_do_not_block(text, expected):
    assert severities("yaml/invalid", {"a.yaml": text}) == [expected]


@pytest.mark.parametrize(
    ("files", "sourced", "expected"),
    [
        ({".gitignore": "*.log\n"}, "local.sh", ["error"]),
        ({".gitignore": "local.sh\n"}, "local.sh", []),
        ({"tools/.gitignore": "/made/\r\n"}, "made/paths.sh", []),
        ({}, ".husky/_/husky.sh", []),
    ],
)
def test_a_file_that_each_checkout_makes_is_not_missing(files, sourced, expected):
    script = {"tools/run.sh": f'source "$(dirname "$0")/{sourced}"\n'}
    assert severities("shell/missing-source", files | script) == expected


def test_a_library_that_is_too_long_to_follow_does_not_block_a_script_with_no_launch(monkeypatch):
    monkeypatch.setattr(limits, "WORK", 10_000)
    library = "# for vllm serve\nscan() { for n in {1..300}; do export N=$n; done; }\n"
    report = judged("policy/limit", {"lib/scan.bash": library, "test.sh": "source lib/scan.bash\nscan\n"})
    assert [finding["path"] for finding in report["findings"] if finding["path"] == "test.sh"] == []
    assert any(row["path"] == "test.sh" and "more work" in row["reason"] for row in report["not_checked"])


def test_an_old_image_is_not_refused_for_what_only_the_serve_command_refuses():
    assert verdicts("launch/refused", "docker run vllm/vllm-openai:v0.8.0 --model acme/wren") == []
