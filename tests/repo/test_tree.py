"""Which of the opened files count as read."""

from checker.repo.tree import MemoryTree


def test_a_searched_file_counts_as_read_only_once_it_is_asked_for():
    tree = MemoryTree({"a.sh": "a", "b.sh": "b"})
    first, second = tree.to_search(["a.sh", "b.sh", "missing.sh"])
    assert tree.sources.read == set()
    tree.find("a.sh")
    assert tree.sources.read == {first}
    tree.find_all(["b.sh"])
    assert tree.sources.read == {first, second}


def test_a_skimmed_file_is_not_kept():
    tree = MemoryTree({"open.sh": "a", "data.json": "b"})
    opened = tree.load("open.sh")
    first, second = tree.skim(["open.sh", "missing.sh", "data.json"])
    assert first is opened and second.text == "b"
    assert list(tree.sources.versions) == ["open.sh"]
