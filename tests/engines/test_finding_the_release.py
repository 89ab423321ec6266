"""Which release judges a launch whose image is not the engine's own at a release's tag."""

import pytest

from checker.engines.catalog import catalogs
from checker.engines.release import window_of
from checker.linter.run import check_tree
from tests.checks.patterns.judging import verdicts
from tests.support import as_json, snapshot

SERVE = "vllm serve acme/wren --swap-space 4\n"  # removed in 0.18.0
PINNED = "# policy: image=vllm/vllm-openai:v0.21.0\n"
LOCK = '[[package]]\nname = "vllm"\nversion = "0.21.0"\nsource = { registry = "https://index.example" }\n'


def found(script, image=None):
    comment = f"# policy: image={image}\n" if image else ""
    findings = as_json(check_tree(snapshot({"run.sh": comment + script})))["findings"]
    return [(item["rule"], item["severity"]) for item in findings if item["rule"].startswith(("flag/", "env/"))]


@pytest.mark.parametrize(
    ("image", "first", "exact"),
    [
        ("hub.example/team/vllm-openai:v0.21.0", "0.21.0", False),
        ("acme/vllm-patched:cu129-v0.19.0", "0.19.0", False),
        ("acme/vllm-0.19.0:latest", "0.19.0", False),
        ("quay.io/ascend/vllm-ascend:v0.13.0", "0.13.0", False),
        ("nvcr.io/nvidia/vllm:26.03-py3", "0.17.1", False),
        ("nvcr.io/nvidia/vllm:26.04-py3", "0.17.1", False),
        ("nvcr.io/nvidia/ai-dynamo/vllm-runtime:1.0.1-efa-amd64", "0.16.0", True),
        ("hub.example/vllm-runtime:1.0.1", "0.16.0", False),
    ],
)
def test_a_tag_gives_the_release(image, first, exact):
    window = window_of(catalogs()["vllm"], image)
    assert (window.editions[0].version, window.exact, window.unknown) == (first, exact, False)


@pytest.mark.parametrize(
    "image",
    ["acme/sglang-worker:1.0.0", "acme/vllm:0.1.0", "lmcache/vllm-openai:v0.3.9", "acme/vllm-runtime:0.9.0-mine"],
)
def test_a_projects_own_version_is_no_release(image):
    assert window_of(catalogs()["sglang" if "sglang" in image else "vllm"], image).unknown


def test_a_mirror_of_a_release_before_the_catalog_is_not_judged():
    assert found("vllm serve m --enable-chunked-prefill False", "hub.example/vllm-openai:v0.6.6") == []


@pytest.mark.parametrize(
    "image", [None, "vllm/vllm-openai", "vllm/vllm-openai:latest", "vllm/vllm-openai:nightly", "a/b:dev", "python:3.12"]
)
def test_what_the_newest_release_refuses_is_a_warning_where_nothing_is_pinned(image):
    assert found(SERVE, image) == [("flag/removed", "warning")]
    assert found("vllm serve m --max-modle-len 8", image) == [("flag/unknown", "warning")]
    assert found("VLLM_USE_V1=1 vllm serve m", image) == []


@pytest.mark.parametrize("image", ["vllm/vllm-openai:kimi", "acme/llm:7", "vllm/vllm-openai:latest@sha256:00ff"])
def test_a_fixed_image_of_no_known_release_is_not_taken_for_the_newest(image):
    assert found(SERVE, image) == []


@pytest.mark.parametrize(
    ("source", "pin", "expected"),
    [
        ("vllm/__init__.py", "", []),
        ("vllm/__init__.py", "# policy: image=vllm/vllm-openai:latest\n", ["warning"]),
        ("vllm/__init__.py", PINNED, ["error"]),
        ("backends/vllm/__init__.py", "", ["warning"]),
    ],
)
def test_a_fork_of_the_engine_runs_its_own_source_and_not_the_newest_release(source, pin, expected):
    assert [severity for severity, _ in verdicts("flag/removed", {"run.sh": pin + SERVE, source: ""})] == expected


def test_a_refusal_of_the_newest_release_is_a_warning():
    script = "python3 -m sglang.launch_server --model-path m --tp-size 3 --nnodes 2\n"
    assert [severity for rule in ("flag/conflict", "launch/refused") for severity, _ in verdicts(rule, script)] == [
        "warning"
    ]


@pytest.mark.parametrize(
    "image", ["vllm/vllm-tpu:nightly-20260801", "quay.io/ascend/vllm-ascend:v0.21.0", "acme/vllm-gaudi:latest"]
)
def test_a_plugin_has_flags_and_variables_of_its_own(image):
    assert found("VLLM_MOE_CHUNK_SIZE=2 VLLM_SKIP_WARMUP=1 vllm serve m --bucket-plan wide", image) == []
    assert found(SERVE, image) == [("flag/removed", "warning")]


@pytest.mark.parametrize(
    ("script", "files", "release"),
    [
        ("uv run ", {"uv.lock": LOCK, "pyproject.toml": 'dependencies = ["vllm>=0.11,<1"]'}, "vllm==0.21.0"),
        ("", {"uv.lock": LOCK.replace("\n", "\r\n")}, "vllm==0.21.0"),
        ("", {"uv.lock": LOCK, "pyproject.toml": 'dependencies = ["vllm==0.19.0"]'}, "vllm==0.19.0"),
        ("", {"uv.lock": LOCK.replace("registry", "git")}, None),
        ("", {"uv.lock": LOCK + LOCK.replace("0.21", "0.19")}, None),
        ("", {"poetry.lock": '[[package]]\nname = "vllm"\nversion = "0.19.0"\noptional = false\n'}, "vllm==0.19.0"),
        ("", {"requirements.txt": "vllm>=0.9,<0.12\n"}, "vllm>=0.9,<0.12"),
        ("", {"requirements.txt": "vllm==0.13.0\nvllm-ascend==0.13.0\n"}, "vllm-ascend==0.13.0"),
        ("", {"requirements.txt": "vllm==0.13.0\nvllm-router==0.1.0\n"}, "vllm==0.13.0"),
        (f"{PINNED}pip install -r deps/gpu.txt\n", {"deps/gpu.txt": "vllm==0.16.0\n"}, "vllm==0.16.0"),
        (f"{PINNED}pip install --requirement=gpu.txt\n", {"gpu.txt": "vllm==0.16.0\n"}, "vllm==0.16.0"),
        (f"{PINNED}pip install -r gpu.txt\n", {"gpu.txt": "six\n"}, "vllm/vllm-openai:v0.21.0"),
        (PINNED, {"requirements.txt": "vllm==0.16.0\n"}, "vllm/vllm-openai:v0.21.0"),
        (f"{PINNED}uv run --with vllm==0.16.0 ", {}, "vllm==0.16.0"),
        ("uvx --from vllm==0.16.0 ", {"uv.lock": LOCK}, "vllm==0.16.0"),
        ("uvx ", {"uv.lock": LOCK}, None),
        ("uv run --with=vllm==0.16.0 ", {"uv.lock": LOCK}, "vllm==0.16.0"),
        ("uv run --with-requirements old.txt ", {"uv.lock": LOCK, "old.txt": "vllm==0.16.0"}, "vllm==0.16.0"),
    ],
)
def test_a_requirement_gives_the_release(script, files, release):
    (launch,) = snapshot({"run.sh": script + SERVE} | files).launches
    assert (launch.image and launch.image.text) == release


def test_a_project_that_holds_the_engine_back_is_not_judged_by_the_newest():
    assert as_json(check_tree(snapshot({"run.sh": SERVE, "requirements.txt": "vllm<0.12\n"})))["findings"] == []


def test_a_guessed_requirements_file_does_not_overrule_an_image_for_certain():
    script = f"# policy: image=vllm/vllm-openai:v0.16.0\npip install -r /app/gpu.txt\n{SERVE}"
    assert verdicts("flag/removed", {"run.sh": script, "gpu.txt": "vllm==0.21.0\n"}) == [("warning", 3)]


def test_a_quoted_placeholder_does_not_block():
    assert found("vllm serve m --port '<PORT>'", "vllm==0.21.0") == [("flag/invalid-value", "warning")]
