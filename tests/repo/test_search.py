"""Git's search, which rules files out before they are read."""

from checker.repo.git import Git
from checker.repo.tree import GitTree, WorkTree

PLAIN = {f"f{number}.py": f"x = {number}\n" for number in range(300)}


def test_only_a_file_that_surely_lacks_a_string_is_ruled_out(repo):
    holding = {"edited.py": "needle\n", "gone.py": "a needle\n", "same.py": "needles\n"}
    repo.commit({**PLAIN, **holding, "wide.py": "needle\n".encode("utf-16"), "earlier.py": "one needle\n"})
    repo.commit({"earlier.py": "none\n"})
    repo.write({"edited.py": "nothing on the disk\n", "gone.py": None})
    git = Git(repo.root)
    index, parent = GitTree.of_index(git), GitTree.of_commit(git, "HEAD~")
    assert index.may_hold(index.paths, ["needle"]) == [*holding, "wide.py"]
    assert parent.may_hold(parent.paths, ["needle"]) == ["earlier.py", *holding, "wide.py"]
    disk = WorkTree(repo.root, git)
    assert disk.may_hold(disk.paths, ["needle"]) == ["same.py", "wide.py"]


def test_a_bare_repository_rules_nothing_out(repo, tmp_path):
    repo.commit(PLAIN)
    repo.git("clone", "--bare", ".", str(tmp_path / "bare"))
    tree = GitTree.of_commit(Git(tmp_path / "bare"), "HEAD")
    assert tree.may_hold(tree.paths, ["needle"]) == tree.paths
