import pytest

from checker.core.image import Image


@pytest.mark.parametrize(
    ("text", "image"),
    [
        ("a/b:1", Image("", "a/b", "1", "")),
        ("docker://docker.io#a/b:1", Image("", "a/b", "1", "")),
        ("reg.example:5000#a/b", Image("reg.example:5000", "a/b", "", "")),
        ("localhost/b:1@sha256:ab", Image("localhost", "b", "1", "sha256:ab")),
        ("/images/a.sqsh", Image("", "/images/a.sqsh", "", "", is_file=True)),
    ],
)
def test_the_parts_of_an_image(text, image):
    assert Image.parse(text) == image


def test_a_mirror_keeps_the_repository():
    assert Image.parse("mirror.example/hub/a/b:1").is_from("a/b")
    assert not Image.parse("xa/b:1").is_from("a/b")


@pytest.mark.parametrize(
    ("text", "owner_and_name"),
    [
        ("nvcr.io#nvidia/vllm:25.09", ("nvidia", "vllm")),
        ("docker://localhost:5000/vllm", ("localhost:5000", "vllm")),
        ("python:3.12", ("", "python")),
        ("python", None),
        ("vllm/vllm-openai:${TAG}", None),
        ("vllm/vllm-openai@sha256:0a1b", None),
    ],
)
def test_a_text_is_taken_for_an_image_only_if_it_is_written_as_one(text, owner_and_name):
    image = Image.written(text)
    assert (image and (image.owner, image.name)) == owner_and_name
