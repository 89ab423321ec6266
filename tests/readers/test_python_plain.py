import pytest

from checker.readers.files import read_file
from checker.readers.python import read_python
from checker.readers.python_plain import plain_settings
from checker.repo.tree import MemoryTree

SETS = 'import os\nos.environ["VLLM_USE_V1"] = "1"\n'


@pytest.mark.parametrize(
    ("more", "plain"),
    [
        ("", True),
        ("def f():\n    if os.environ.get('A'):\n        os.environ['B'] = ''  # 注释\n", True),
        ('"""\nos.environ["IN_A_STRING"] = "1"\n"""\ninit_environment()\n', True),
        ('x = "注释"; os.environ["B"] = "2"\n', False),
        ('os.environ["B"] = "a\\tb"\n', False),
        ('os.environ["B"] = "a" "b"\n', False),
        ('os.environ["B"] = str(2)\n', False),
        ('os.environ.setdefault("B", "2")\nos.putenv("C", "3")\n', False),
        ('start(env={"B": "2"})\n', False),
        ('job = {"env": {"B": "2"}}\n', False),
        ('def command():\n    return ["vllm", "serve", "example/Lark-70B"]\n', True),
    ],
)
def test_the_facts_are_those_that_libcst_gives(more, plain):
    tree = MemoryTree({"run.py": SETS + more})
    source = tree.source("run.py")
    assert (plain_settings(source) is not None) == plain
    assert read_file(source, tree, standalone=True) == read_python(source, tree)
