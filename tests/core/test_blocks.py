"""A long text that is held as blocks gives what the same text gives in one piece."""

import random

import pytest

from checker.checks.pins.index import index_of
from checker.core.blocks import as_blocks
from checker.core.hiding import hide
from checker.core.source import Source
from checker.core.yaml import read_yaml
from checker.readers.starts import find_starts
from tests.support import snapshot

ODD_LINES = [
    "",
    "# a comment",
    "{0}# a comment",
    "{0}key3: again",
    "{0}empty:",
    "{0}text: |",
    "{0}kept: |+\n{0}  a:\n\n",
    "{0}anchored: &one 1",
    "{0}alias: *one",
    "{0}<<: {{merged: 1}}",
    '{0}quoted: "opens',
    '{0}closes"',
    "{0}flow: {{",
    "{0}}}",
    "{0}list:\n{0}- a\n{0}- b: 1",
    '{0}tagged: ! ""',
    "{0} shifted: 1",
    "{0}\ttab: 1",
    "{0}wide: caf\u00e9 \U0001f680",
    "{0}control: \x01",
    "---",
]


def mapping(depth, indent=""):
    lines = [f"{indent}key{number}: {number}" for number in range(17)]
    for name in ("left", "right") if depth else ():
        lines += [f"{indent}{name}:", *mapping(depth - 1, indent + "  ")]
    return lines


def described(node):
    entries = {key: (described(node.keys[key]), described(value)) for key, value in node.entries.items()}
    return type(node), node.span, node.text, node.style, [described(item) for item in node.items], entries


def read(source):
    parsed = read_yaml(source)
    return [described(root) for root in parsed.documents], parsed.faults, parsed.broken


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_blocks_give_the_same_nodes_places_and_faults(newline):
    chance = random.Random(7)
    for _ in range(150):
        lines = mapping(2)
        for odd in chance.sample(ODD_LINES, chance.randrange(4)):
            at = chance.randrange(len(lines))
            lines.insert(at, odd.format(" " * (len(lines[at]) - len(lines[at].lstrip()))))
        text = "\n".join([*lines, "---", *lines, *[""] * chance.randrange(2)]).replace("\n", newline)
        in_blocks = Source("a.yaml", text)
        in_blocks.block = as_blocks(text)
        assert in_blocks.block.text == text
        assert read(in_blocks) == read(Source("a.yaml", text)), text


def test_a_block_that_recurs_is_held_once():
    assert len(as_blocks("\n".join([*mapping(7), ""])).distinct()) == 8


def repetitive(last_line):
    return "\n".join([*mapping(8), " " * 16 + last_line, ""])


def test_a_repetitive_file_is_searched_and_saved_whole():
    data = repetitive("last: two words").encode()
    source = Source.decode("a.yaml", data)
    assert len(source.searchable) < 500
    assert source.holds("two words") and source.holds("  last:") and not source.holds("\nlast:", "three")
    assert source.holds(" words") and not source.holds("words ", "  two")
    assert source.encode(source.text) == data


def test_a_duplicate_key_in_one_copy_of_a_block_is_found():
    source = Source.compact("a.yaml", repetitive("key3: 4"))
    [fault] = read_yaml(source).faults
    assert (fault.code, source.place(fault.span).line) == ("yaml-duplicate-key", source.text.count("\n"))


def test_a_credential_in_one_copy_of_a_block_is_hidden():
    source = Source.compact("a.yaml", repetitive("password: k3Jd8sLq0z"))
    assert hide("it runs with k3Jd8sLq0z", [source]) == "it runs with **********"


def test_pins_and_launches_in_a_repetitive_file_keep_their_places():
    command = "run: pip install torch==2.9.1 && vllm serve Qwen/Qwen3-8B"
    for path, text in {"a.yaml": repetitive(command), "a.sh": f"cat <<'END'\n{repetitive(command)}END\n"}.items():
        side = snapshot({path: text})
        source = side.tree.source(path)
        assert source.block
        assert [pin.span.start for pin in index_of(side).pins(path) if pin.name == "torch"] == [text.index("2.9.1")]
        assert [start.offset for start in find_starts(source, side.tree)] == [text.index("vllm serve")]


@pytest.mark.parametrize("written", ["one", "", "two\n  lines", "'one'", "|\n  one\n", "caf\u00e9 \U0001f680"])
def test_a_scalar_ends_where_it_is_written_to_end(written):
    text = f"key: {written}".rstrip(" ")
    assert read_yaml(Source("a.yaml", text)).root.get("key").end == len(text)


def test_the_opening_of_a_repetitive_file_goes_on_into_its_blocks():
    text = repetitive("last: 1")
    assert Source.compact("a.yaml", text).opening(500) == text[:500]


def test_an_image_is_started_by_arguments_in_a_block_beside_it():
    beside = "\n".join(["image: vllm/vllm-openai:v0.19.0", "engine:", "  args: [--port, 1]", *mapping(0, "  "), ""])
    side = snapshot({"a.yaml": beside + repetitive("last: 1")})
    source = side.tree.source("a.yaml")
    assert source.block
    assert [start.by_image for start in find_starts(source, side.tree)] == [True]
