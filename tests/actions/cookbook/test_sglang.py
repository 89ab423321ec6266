import sys

import pytest

from checker.actions.cookbook import javascript
from checker.actions.cookbook.harvest import Harvest
from checker.actions.cookbook.sglang import import_sglang
from checker.repo.tree import MemoryTree
from tests.checks.cookbook.sources import CELLS, GENERATOR, PAGE, SGLANG, SNIPPETS
from tests.support import tidy


def imported(files):
    harvest = Harvest("sglang", None, None)
    import_sglang({"sglang": MemoryTree(tidy(files))}, harvest)
    return harvest


@pytest.mark.parametrize("root", ["docs/", "docs_new/"])
def test_reads_cells_generators_and_pages(root):
    harvest = imported({path.replace("docs/", root): text for path, text in SGLANG.items()})
    assert {(*each.hardware, each.command) for each in harvest.references} == {
        ("h200", "SGLANG_A=1 sglang serve --model-path acme/Chat-FP8 --tp 8"),
        ("b200", "sglang serve --model-path acme/Chat --tp 16 --nnodes 2"),
        ("b300", "sglang serve --model-path acme/Chat --tp 4"),
        ("mi300x", "sglang serve --model-path acme/Chat --attention-backend aiter"),
    }
    assert harvest.unread == {}


def test_a_cell_cites_the_page_that_shows_it_and_an_added_flag_is_an_option():
    by_gpu = {each.hardware[0]: each for each in imported(SGLANG).references}
    assert (by_gpu["h200"].page, by_gpu["h200"].file) == (PAGE, f"{SNIPPETS}configs/chat.jsx")
    assert by_gpu["b300"].options == {"draft": {"on": "--speculative-algorithm EAGLE"}}


def test_overlays_add_and_strip_flags():
    overlay = 'overlayDims: [{id: "dp", options: [{id: "on", stripPrefixes: ["--tp"], flags: () => ["--dp 8"]}]}],'
    harvest = imported({f"{SNIPPETS}a.jsx": CELLS.replace("describe:", f"{overlay}\n  describe:")})
    assert harvest.references[0].command == "SGLANG_A=1 sglang serve --model-path acme/Chat-FP8 --dp 8"


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("while (true) {}", "ran for more than"),
        ("'x'.repeat(1 << 29);", "running it failed"),
        ("require('fs');", "require"),
        ("std.getenv('HOME');", "std"),
    ],
)
def test_a_generator_has_limits_and_no_host(monkeypatch, code, reason):
    monkeypatch.setattr(javascript, "SECONDS", 0.2)
    bad = GENERATOR.replace("const [values]", f"{code} const [values]")
    harvest = imported({f"{SNIPPETS}bad.jsx": bad, f"{SNIPPETS}good.jsx": CELLS})
    assert reason in harvest.unread[f"{SNIPPETS}bad.jsx"]
    assert len(harvest.references) == 2


def test_without_quickjs_only_the_generators_are_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "quickjs", None)
    harvest = imported(SGLANG | {f"{SNIPPETS}new.jsx": "export const table = {};"})
    assert "needs QuickJS" in harvest.unread[f"{SNIPPETS}autoregressive/chat.jsx"]
    assert "unknown form" in harvest.unread[f"{SNIPPETS}new.jsx"]
    assert len(harvest.references) == 3
