"""Python files are read without the functions that cannot matter, and every token keeps its place."""

import libcst as cst
import pytest

from checker.core.source import Source
from checker.readers.python import read_python
from checker.readers.python.abridged import abridged
from checker.readers.python.syntax import Token, parse_python
from checker.repo.tree import MemoryTree

EVERY_ORDER = """
from first.second import third as fourth  # "in a comment"
"in a comment"
@decorated("a")
class Named[T](Base, meta="b"):
    @decorated("c")
    async def method[U](only, /, plain: "d" = "e", *rest, keyed="f", **more) -> "g":
        try:
            value = "h" if "i" else f"j # {call(key='k'):{width}}"
        except Error as error:
            with opened("l") as stream:
                return [item for item in "m" if "n"], {"o": "p" for _ in "q"}, lambda x="r": "s"
        match "t":
            case {"u": Kind("v", named="w")} if "x":
                for item in "y":
                    del item["z":1]
                else:
                    raise Error from cause
type Alias[V] = "last"
"""


def test_tokens_come_in_the_order_of_the_text_with_their_places():
    syntax = parse_python(Source("a.py", EVERY_ORDER))
    places = cst.MetadataWrapper(syntax.module, unsafe_skip_copy=True).resolve(cst.metadata.ByteSpanPositionProvider)
    tokens = sorted((node for node in places if isinstance(node, Token)), key=lambda node: places[node].start)
    assert list(syntax.tokens(syntax.module)) == tokens
    strings = [token for token in tokens if isinstance(token, cst.SimpleString)]
    assert [syntax.span(string).start for string in strings] == [places[string].start for string in strings]


def test_a_function_that_does_not_matter_is_emptied():
    dull = 'def dull(\n        a,\n):\n        return """\ntext\n"""'
    text = f'\nclass A:\n    {dull}\n    def kept(self): pass\nCODE = """\ndef quoted(): return\n"""\n'
    assert abridged(text, lambda function: "kept" in function) == text.replace(dull, "def _():0".ljust(len(dull), "#"))


def test_an_import_and_a_class_that_do_not_matter_are_emptied():
    text = "\nfrom a import (\n    b,\n)\nimport c; kept = 1\n@decorated\nclass Dull:\n    d = 1\ne = 2"
    lines = abridged(text, lambda written: "kept" in written).split("\n")
    assert [line.rstrip("#") for line in lines] == ["", "0", "import c; kept = 1", "@decorated", "def _():0", "e = 2"]


@pytest.mark.parametrize(
    "statement",
    [
        'os.environ["VLLM_B"] = "1"',
        'os.environ.setdefault("VLLM_B", "1")',
        'os.putenv("VLLM_B", "1")',
        'child_env: dict = {"VLLM_B": "1"}',
        'env |= {"VLLM_B": "1"}',
        'start(extra_env={"VLLM_B": "1"})',
        'start({"env_vars": {"VLLM_B": "1"}})',
    ],
)
@pytest.mark.parametrize("before", ["def dull():\n    return 1\n", "def odd():\n    return [\n1]\n"])
def test_a_function_that_sets_a_variable_is_read(statement, before):
    text = f'os.environ["VLLM_A"] = "1"\n{before}def run():\n    {statement}\n'
    facts = read_python(Source("a.py", text), MemoryTree({}), True)
    assert [setting.name for setting in facts.settings] == ["VLLM_A", "VLLM_B"]
    assert facts.settings[1].span.start == text.index("VLLM_B")


@pytest.mark.parametrize(
    "statement",
    [
        'return {"env":  # for the worker\n {"VLLM_USE_V1": "0"}}',
        'return {"env": ({"VLLM_USE_V1": "0"})}',
        'env: dict[\n str, str\n] = {"VLLM_USE_V1": "0"}',
        '(os.environ\n     .setdefault("VLLM_USE_V1", "0"))',
    ],
)
def test_a_function_is_kept_however_its_setting_is_laid_out(statement):
    source = Source("a.py", f"import os\ndef prepare():\n    {statement}\n")
    assert [setting.name for setting in read_python(source, MemoryTree({}), True).settings] == ["VLLM_USE_V1"]
