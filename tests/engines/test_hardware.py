import pytest

from checker.engines.parsed import parsed
from checker.engines.refusals.worlds import open_facts
from tests.support import snapshot

NVIDIA = (100, 103, 80, 90, 107, 121, 120, 89, 86, 110)


def gpu_facts(image, label, files=None):
    side = snapshot({"run.sh": f"# policy: image={image}\nvllm serve m\n", **(files or {})})
    facts = open_facts(parsed(side.launches[0]._replace(hardware=label), side.tree), side.tree)
    return facts and (*facts["gpu.vendor"], facts["gpu.capability"])


@pytest.mark.parametrize(
    ("image", "label", "expected"),
    [
        ("vllm/vllm-openai:v0.21.0", "gb300-rack", ("nvidia", (103,))),
        ("vllm/vllm-openai:v0.21.0", "NVIDIA-H100-80GB-HBM3", ("nvidia", (90,))),
        ("vllm/vllm-openai:v0.21.0-amd64", "nvidia-l4", ("nvidia", (89,))),
        ("vllm/vllm-openai:v0.21.0", None, ("nvidia", NVIDIA)),
        ("vllm/vllm-openai:v0.21.0", "mi300x", ("nvidia", NVIDIA)),
        ("vllm/vllm-openai-rocm:v0.21.0", "mi325x", ("amd", (94,))),
        ("acme/vllm:gfx950", None, ("amd", (95, 94))),
        ("vllm/vllm-openai-cpu:v0.21.0", "h100", None),
        ("acme/vllm:xpu", None, None),
    ],
)
def test_the_gpus_that_a_launch_may_meet(image, label, expected):
    assert gpu_facts(image, label) == expected


def test_a_repository_adds_its_own_gpu():
    table = {".policy/hardware.yaml": "version: 1\ngpus: {t4: {groups: [nvidia], architecture: sm75}}\n"}
    assert gpu_facts("vllm==0.21.0", "tesla-t4", table) == ("nvidia", (75,))
