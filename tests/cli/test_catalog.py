import json

import pytest

from checker.actions.catalog import index
from tests.actions.catalog.sources import VLLM, folder, sglang, wheel
from tests.checks.engine.scripts import script

CATALOG = ".policy/engines/sglang.json"
FORK = sglang('parser.add_argument("--ours", type=int)')


def rules(repo):
    return [finding["rule"] for finding in repo.policy("check", "--format", "json").json["findings"]]


def test_a_fork_built_from_a_folder_is_what_its_release_is_judged_by(repo, tmp_path):
    repo.commit({"a.sh": script("sglang v0.5.12", "--ours 3")})
    assert rules(repo) == ["flag/unknown"]
    source = folder(tmp_path / "fork" / "python", FORK).parent
    assert repo.policy("catalog", "build", "sglang", "0.5.12", "--from", source, "--allow-thin").code == 0
    assert rules(repo) == []


def test_a_wheel_gives_its_version_and_date(repo, tmp_path):
    file = wheel(tmp_path / "vllm-9.1.0+cu130-py3-none-any.whl", VLLM)
    result = repo.policy("catalog", "build", "vllm", "--from", file, "--allow-thin", "--into", "data")
    assert "[1/1]" in result.err
    assert json.loads(repo.read("data/vllm.json"))["releases"] == {"9.1.0": {"date": "2026-03-14", "source": file.name}}


def test_a_thin_release_is_refused(repo, tmp_path):
    result = repo.policy("catalog", "build", "sglang", "9.0.0", "--from", folder(tmp_path / "fork", FORK))
    assert result.code == 2
    assert "only 2 flags were found in 9.0.0" in result.err
    assert not (repo.root / CATALOG).exists()


def test_a_release_that_loses_a_check_is_refused(repo, tmp_path):
    strict = folder(tmp_path / "strict", sglang('parser.add_argument("--kind", choices=["a", "b"])'))
    loose = folder(tmp_path / "loose", sglang('parser.add_argument("--kind", choices=discovered())'))
    repo.policy("catalog", "build", "sglang", "9.0.0", "--from", strict, "--allow-thin")
    result = repo.policy("catalog", "build", "sglang", "9.0.1", "--from", loose)
    assert (result.code, list(json.loads(repo.read(CATALOG))["releases"])) == (2, ["9.0.0"])
    assert "9.0.1 would lose 1 check that 9.0.0 has (`--kind names`)" in result.err


def test_a_build_adds_to_a_catalog_of_the_first_format(repo, tmp_path):
    tables = {"traits": {}, "flags": {"--old": {"8.0.0": {"keys": ["a"]}}}, "variables": {}}
    repo.commit({CATALOG: json.dumps({"version": 1, "engine": "sglang", "releases": {"8.0.0": {}}, **tables})})
    repo.policy("catalog", "build", "sglang", "9.0.0", "--from", folder(tmp_path / "fork", FORK))
    assert json.loads(repo.read(CATALOG))["flags"]["--old"] == {"8.0.0": {"keys": ["a"]}, "9.0.0": None}


def test_a_build_of_dynamo_teaches_its_flags(repo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # which is no git repository
    repo.commit({"a.sh": script("vllm v0.20.1", "--our-plane 3", command="python3 -m dynamo.vllm")})
    assert rules(repo) == ["flag/unknown"]
    source = folder(tmp_path / "fork", {"dynamo/vllm/args.py": 'parser.add_argument("--our-plane")'})
    assert repo.policy("catalog", "build", "dynamo.vllm", "9.0.0", "--from", source, "--allow-thin").code == 0
    assert rules(repo) == []


def test_missing_builds_what_is_published_and_not_known(repo, monkeypatch):
    monkeypatch.setattr(index, "published", lambda engine: ["0.1.0", "0.5.12", "9.0.0", "9.0.0.post1"])
    monkeypatch.setattr(
        index, "download", lambda engine, version, into: wheel(into / f"sglang-{version}-any.whl", FORK)
    )
    repo.policy("catalog", "build", "sglang", "--missing", "--allow-thin")
    stored = json.loads(repo.read(CATALOG))
    assert list(stored["releases"]) == ["9.0.0", "9.0.0.post1"]
    assert stored["flags"]["--ours"] == {"9.0.0": {"type": "int", "initial": "null"}}
    assert "has every published release" in repo.policy("catalog", "build", "sglang", "--missing").out


def test_pip_is_what_fetches_a_wheel(repo, tmp_path, monkeypatch):
    pytest.importorskip("pip")
    metadata = {
        "sglang-9.0.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: sglang\nVersion: 9.0.0\n",
        "sglang-9.0.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    }
    wheel(tmp_path / "sglang-9.0.0-py3-none-any.whl", FORK | metadata)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    result = repo.policy("catalog", "build", "sglang", "9.0.0", "9.0.1", "--allow-thin")
    assert "sglang 9.0.0: 2 flags" in result.out
    assert (result.code, list(json.loads(repo.read(CATALOG))["releases"])) == (2, ["9.0.0"])
    assert "pip could not download sglang==9.0.1" in result.err


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["kite", "1.0"], "the engines are sglang, vllm, atom, dynamo.sglang and dynamo.vllm"),
        (["sglang"], "name the releases"),
        (["sglang", "./fork"], "a path goes after --from"),
        (["sglang", "1.0", "1.1", "--from", "fork"], "give one version"),
        (["sglang", "--from", "fork"], "does not say which release"),
        (["sglang", "1.0", "--from", "absent.whl"], "neither a folder nor a wheel"),
        (["sglang", "1.0", "--from", "fork/sglang/__init__.py"], "neither a folder nor a wheel"),
        (["vllm", "1.0", "--from", "fork"], "holds no package named `vllm`"),
    ],
)
def test_bad_usage(repo, words, complaint):
    folder(repo.root / "fork", FORK)
    result = repo.policy("catalog", "build", *words)
    assert result.code == 2
    assert complaint in result.err
