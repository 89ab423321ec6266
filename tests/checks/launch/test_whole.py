"""A launch against its GPUs, its image, its workload and its peers."""

import pytest

from tests.checks.engine.scripts import MASTER, config, repository, script
from tests.support import findings

VLLM = "vllm/vllm-openai:v0.25.1"
SGLANG = "lmsysorg/sglang:v0.5.16"


def severities(files, rule):
    return [
        finding["severity"] for finding in findings({"a.sh": files} if isinstance(files, str) else files, rule=rule)
    ]


def expected(severity):
    return [severity] if severity else []


def recipe(resources, prefill="", decode="", more="", engine="sglang", image=SGLANG):
    return {
        "recipe.yaml": f"name: tiny\nmodel: {{path: m, container: {image}, precision: fp8}}\n"
        f"resources: {{{resources}}}\n"
        f"backend:\n  type: {engine}\n  {engine}_config:\n    prefill: {{{prefill}}}\n    decode: {{{decode}}}\n{more}"
    }


def pod(container="", image=VLLM, gpu="NVIDIA-H200"):
    return {
        "pod.yaml": f"kind: Pod\nspec:\n  nodeSelector: {{nvidia.com/gpu.product: {gpu}}}\n  containers:\n"
        f"    - {{name: a, image: '{image}', command: [vllm, serve, m, -tp, '2'], {container}}}\n"
    }


@pytest.mark.parametrize(
    ("release", "devices", "arguments", "severity"),
    [
        ("vllm v0.25.1", "0,1", "-tp 4", "error"),
        ("vllm v0.25.1", "0,1", "-tp 2", None),
        ("vllm v0.25.1", "0,1", "-tp 2 -pp 2", "error"),
        ("vllm v0.25.1", "0,1", "-tp 2 -dp 2", "error"),
        ("vllm v0.25.1", "0,1", "-dp 8 --data-parallel-size-local 2", None),
        ("vllm v0.25.1", "0,1", "-dp 8 --data-parallel-rank 3", None),
        ("vllm v0.25.1", "0,1", "-tp 4 --nnodes 2", None),
        ("vllm v0.25.1", "0,1", "-tp 4 --nnodes $NODES", None),
        ("vllm v0.25.1", "0,1", "-tp 4 --nnodes 1", "error"),
        ("vllm v0.25.1", "0,1", "-tp 4 --distributed-executor-backend ray", None),
        ("vllm v0.25.1", "0,1", "-tp 4 $MORE", "warning"),
        ("vllm v0.25.1", "0,1", "-tp ${TP:-4}", "warning"),
        ("vllm v0.25.1", "$GPUS", "-tp 4", None),
        ("vllm v0.11.0", "0,1", "-tp 4", "warning"),
        ("sglang v0.5.16", "0,1", "--tp-size 2 --dp-size 2", "error"),
        ("sglang v0.5.16", "0,1", "--tp-size 2 --dp-size 2 --enable-dp-attention", None),
        ("sglang v0.5.16", "4,5", "--tp-size 2 --base-gpu-id 4", "error"),
    ],
)
def test_sizes_against_visible_devices(release, devices, arguments, severity):
    text = script(release, arguments, before=f"export CUDA_VISIBLE_DEVICES={devices}")
    assert severities(text, "launch/gpus") == expected(severity)


def test_a_ray_cluster_has_more_gpus_than_one_node():
    text = script("vllm v0.11.0", "-tp 4", before="export CUDA_VISIBLE_DEVICES=0,1\nray start --head")
    assert severities(text, "launch/gpus") == []


def test_amds_variable_does_not_limit_nvidias_gpus():
    assert severities(script("vllm v0.25.1", "-tp 4", before="export HIP_VISIBLE_DEVICES=0"), "launch/gpus") == []


@pytest.mark.parametrize(
    ("options", "severity"),
    [
        ("--gpus 1", "error"),
        ("--gpus=1", "error"),
        ("--gpus device=3", "error"),
        ("""--gpus '"device=0,1"'""", None),
        ("--gpus all", None),
        ("--gpus 1 --privileged", None),
        ("--gpus all -e CUDA_VISIBLE_DEVICES=1", "error"),
    ],
)
@pytest.mark.parametrize("command", [f"{VLLM} m/m -tp 2", f"--entrypoint bash {VLLM} -c 'vllm serve m -tp 2'"])
def test_sizes_against_docker_run(options, command, severity):
    assert severities(f"docker run {options} {command}", "launch/gpus") == expected(severity)


@pytest.mark.parametrize(
    ("container", "severity"),
    [
        ("resources: {limits: {nvidia.com/gpu: '1'}}", "error"),
        ("resources: {limits: {nvidia.com/gpu: 2}}", None),
        ("resources: {limits: {nvidia.com/gpu: 1}}, securityContext: {privileged: true}", None),
    ],
)
def test_sizes_against_a_pod(container, severity):
    assert severities(pod(container), "launch/gpus") == expected(severity)


@pytest.mark.parametrize(
    ("devices", "severity"),
    [("count: 1", "error"), ("count: all", None), ("device_ids: ['3']", "error"), ("device_ids: ['0,1']", None)],
)
def test_sizes_against_a_compose_service(devices, severity):
    text = f"services:\n  a:\n    image: {VLLM}\n    command: --model m -tp 2\n"
    text += f"    deploy:\n      resources:\n        reservations:\n          devices:\n            - {devices}\n"
    assert severities({"compose.yaml": text}, "launch/gpus") == expected(severity)


@pytest.mark.parametrize(
    ("resources", "severity"),
    [
        ("decode_nodes: 2, decode_workers: 1, gpus_per_decode: 4", "error"),
        ("decode_nodes: 2, decode_workers: 2", "error"),
        ("decode_nodes: 2, decode_workers: 1", None),
        ("decode_nodes: 0, decode_workers: 1", None),
    ],
)
def test_sizes_against_a_recipes_worker(resources, severity):
    files = recipe(f"gpu_type: gb200, gpus_per_node: 4, {resources}", decode="tp-size: 8")
    assert severities(files, "launch/gpus") == expected(severity)


@pytest.mark.parametrize(("machines", "severity"), [("h100-a_0", "error"), ("h100-a_0, h100-b_0", None)])
def test_a_label_has_the_nodes_of_its_machines(machines, severity):
    files = repository(config("one", SGLANG).replace("tp: 1", "tp: 16"))
    files["configs/runners.yaml"] = (
        f"labels:\n  h100: [{machines}]\n  cluster:a: [h100-a_0]\nhardware:\n  cluster:a: {{gpus-per-node: 8}}\n"
    )
    assert severities(files, "recipe/node-size") == expected(severity)


@pytest.mark.parametrize(
    ("limit", "severity"), [("8", "error"), ("15", "warning"), ("16", None), ("1k", None), ("-1", None)]
)
def test_context_against_the_row(limit, severity):
    files = repository(config("one", SGLANG), arguments=f"--context-length {limit}")
    assert severities(files, "recipe/short-context") == expected(severity)


def test_a_prefill_server_needs_room_only_for_the_input():
    limit = "context-length: 1100"
    files = recipe("gpu_type: h200", limit, limit, "benchmark: {isl: 1024, osl: 1024}\n")
    (finding,) = findings(files, rule="recipe/short-context")
    assert "the decode server" in finding["message"] and "at least 2048" in finding["message"]


@pytest.mark.parametrize(("name", "severity"), [("modelopt_fp4", "warning"), ("w8a8_fp8", None), ("modelopt", None)])
def test_quantization_against_the_precision(name, severity):
    files = repository(config("one", SGLANG), arguments=f"--quantization {name}")
    assert severities(files, "launch/precision") == expected(severity)


@pytest.mark.parametrize(
    ("prefill", "decode", "severity"),
    [
        ("kv-cache-dtype: fp8_e4m3", "kv-cache-dtype: bf16", "error"),
        ("kv-cache-dtype: fp8_e4m3", "kv-cache-dtype: auto", None),
        ("page-size: 32", "page_size: 64", "warning"),
        ("", "page-size: 64", None),
        ("", "page-size: 32", "warning"),
        ("disaggregation-transfer-backend: nixl", "disaggregation-transfer-backend: mooncake", "error"),
        ("disaggregation-mode: prefill", "disaggregation-mode: prefill", "error"),
        ("disaggregation-mode: prefill", "disaggregation-mode: decode", None),
    ],
)
def test_prefill_against_decode(prefill, decode, severity):
    assert severities(recipe("gpu_type: h200", prefill, decode), "launch/prefill-decode") == expected(severity)


def test_a_file_may_hold_several_pairs():
    lines = [
        f"sglang serve m --disaggregation-mode {role} --page-size {size} &"
        for size in (32, 64)
        for role in ("prefill", "decode")
    ]
    assert severities("\n".join(lines), "launch/prefill-decode") == []
    assert severities("\n".join(lines[::3]), "launch/prefill-decode") == ["warning"]


@pytest.mark.parametrize(
    ("image", "gpu", "severity"),
    [
        ("vllm/vllm-openai:v0.8.5", "NVIDIA-B200", "error"),
        ("vllm/vllm-openai:v0.19.1", "NVIDIA-B200", None),
        ("vllm/vllm-openai:v0.19.1", "NVIDIA-GB300", "warning"),
        ("vllm/vllm-openai:v0.19.1-cu130", "NVIDIA-GB300", None),
        ("vllm/vllm-openai:v0.25.1", "NVIDIA-GB300", None),
        ("vllm/vllm-openai:v0.25.1-cu129", "NVIDIA-GB300", "warning"),
        ("mirror.example/vllm/vllm-openai-rocm:latest", "NVIDIA-L4", "error"),
        ("vllm/vllm-openai:kimi250-amd64", "NVIDIA-H200", None),
        ("vllm/vllm-openai:v0.25.1", "amd64-l4", None),
        ("acme/serving:cuda12.4", "NVIDIA-B200", None),
        (SGLANG, "NVIDIA-H200", "warning"),
    ],
)
def test_an_image_against_a_pod(image, gpu, severity):
    assert severities(pod(image=image, gpu=gpu), "launch/image") == expected(severity)


@pytest.mark.parametrize(
    ("image", "before", "severity"),
    [
        (SGLANG, "", None),
        (f"{SGLANG}-rocm720-mi35x", "", "error"),
        (VLLM, "", "error"),
        (VLLM, "pip install sglang", "warning"),
    ],
)
def test_an_image_against_its_config(image, before, severity):
    found = findings(repository(config("one", image), before=before), rule="launch/image")
    assert [(finding["severity"], finding["path"]) for finding in found] == [(severity, MASTER)] * bool(severity)


def test_a_repository_adds_its_own_vendor():
    tables = {
        ".policy/launch.yaml": "version: 1\nimages:\n  acme/serving: {engine: vllm}\n",
        ".policy/hardware.yaml": "version: 1\nvendors:\n  acme: {title: Acme, tags: '-zx\\d'}\n",
    }
    assert severities(pod(image="acme/serving:3-zx1") | tables, "launch/image") == ["error"]
    assert severities(pod(image="acme/serving:3") | tables, "launch/image") == []


def test_a_repository_adds_its_own_image():
    table = {".policy/launch.yaml": "version: 1\nimages:\n  acme/serving: {engine: vllm, vendor: amd}\n"}
    assert severities(pod(image="acme/serving:3") | table, "launch/image") == ["error"]


@pytest.mark.parametrize(
    ("release", "command", "severity"),
    [
        ("sglang v0.5.16", "sglang serve m --tp-size 2", None),
        ("sglang v0.5.16", "sglang serve --tp-size 2 m", "error"),
        ("sglang v0.5.16", "sglang serve --model-type llm m", None),
        ("sglang v0.5.15", "sglang serve m", "error"),
        ("sglang latest", "sglang serve m", None),
        ("sglang v0.5.16", "sglang serve m --config a.yaml --config b.yaml", "error"),
        ("vllm v0.11.0", "vllm serve --model m", "error"),
        ("vllm v0.11.0", "vllm serve --model=m", None),
        ("vllm v0.11.0", "docker run vllm/vllm-openai:v0.11.0 --model m", None),
        ("vllm v0.25.1", "vllm serve --model m", None),
        ("vllm v0.25.1", "vllm serve m --model m", "error"),
        ("vllm v0.25.1", "vllm serve --served-model-name a --port 8000 m", "error"),
        ("vllm v0.16.0", "vllm serve --served-model-name a --port 8000 m", None),
        ("vllm v0.25.1", "vllm serve m --config a.json", "error"),
        ("vllm v0.25.1", "vllm serve m --served-model-name a '--dtype auto'", "error"),
        ("vllm v0.25.1", "vllm serve '--model m'", "error"),
        ("vllm v0.25.1", 'MORE=; vllm serve m --port 8000 "$MORE"', "error"),
        ("vllm v0.25.1", "MORE=; vllm serve m --port 8000 $MORE", None),
        ("vllm v0.25.1", "vllm serve m --api-key ''", None),
    ],
)
def test_the_place_of_a_word(release, command, severity):
    assert severities(script(release, command=command), "flag/misplaced") == expected(severity)


@pytest.mark.parametrize("before", ["", "--port 8000", "--enforce-eager"])
def test_a_flag_and_its_value_in_one_word_is_named_as_such(before):
    (finding,) = findings({"a.sh": script("vllm v0.25.1", f"{before} '--dtype auto'")}, rule="flag/")
    assert finding["severity"] == "error" and "as separate words" in finding["message"]


def test_a_subcommand_that_the_image_already_runs_is_one_too_many():
    (finding,) = findings({"a.sh": f"docker run {VLLM} serve /models/m"}, rule="flag/")
    assert finding["severity"] == "error" and "`serve` follows `vllm serve`" in finding["message"]
