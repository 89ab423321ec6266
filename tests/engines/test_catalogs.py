"""The catalogs that ship, and a user's own."""

from itertools import pairwise

import pytest

from checker.actions.catalog.build import EXTRACTORS
from checker.actions.catalog.hints import hints_of
from checker.actions.catalog.losses import lost_checks
from checker.actions.catalog.store import catalog_text, release_in
from checker.config import loading
from checker.core.errors import UsageError
from checker.engines.catalog import SHIPPED, catalogs, read_catalog, shipped_path
from checker.engines.release import release_of, window_of
from tests.support import findings

ENGINES = sorted(catalogs())


@pytest.mark.parametrize("name", EXTRACTORS)
def test_the_file_fits_its_model_and_is_as_the_builder_writes_it(name):
    source = loading.shipped_source(SHIPPED / shipped_path(name))
    assert catalog_text(read_catalog(source)) == source.text


def test_the_catalogs_stay_small():
    assert sum(file.stat().st_size for file in SHIPPED.rglob("*")) < 5_000_000


@pytest.mark.parametrize("engine", ENGINES)
def test_a_release_loses_only_the_checks_that_its_engine_gave_up(engine):
    stored = read_catalog(loading.shipped_source(SHIPPED / shipped_path(engine)), trusted=True)
    releases = {version: release_in(stored, version) for version in stored["releases"]}
    lost = {new: tuple(lost_checks(releases[old], releases[new])) for old, new in pairwise(releases)}
    assert {version: checks for version, checks in lost.items() if checks} == hints_of(engine).relaxed


@pytest.mark.parametrize("engine", ENGINES)
def test_releases_have_dates_in_order(engine):
    dates = [edition.date for edition in catalogs()[engine].editions.values()]
    assert all(dates)
    assert dates == sorted(dates)


@pytest.mark.parametrize("engine", ENGINES)
def test_every_amendment_applies_to_some_release(engine):
    catalog = catalogs()[engine]
    for table in ("flags", "variables"):
        for amendment in getattr(catalog.overlay, table):
            covered = [edition for edition in catalog.editions.values() if amendment.covers(edition.version)]
            for name in amendment.names:
                owner = name.partition(".")[0]  # a JSON key is written after its flag
                assert amendment.add or any(edition.stored(table, owner) is not None for edition in covered), name


@pytest.mark.parametrize("engine", ENGINES)
def test_the_value_to_write_instead_is_one_that_the_release_takes(engine):
    catalog = catalogs()[engine]
    for edition in catalog.editions.values():
        for name in catalog.owners:
            flag = edition.flag(name)
            for old, new in (flag.renamed | flag.refused).items() if flag and flag.choices else ():
                assert old not in flag.choices or new in flag.choices, (edition.version, name, old)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_value_is_only_ever_passed_on_to_a_variable(engine):
    catalog = catalogs()[engine]
    forms = (edition.variable(name) for edition in catalog.editions.values() for name in catalog.variable_names)
    assert all(form.successor.isidentifier() for form in forms if form and form.forward)


@pytest.mark.parametrize(
    ("image", "version", "exact"),
    [
        ("lmsysorg/sglang:v0.5.8.post1-cu130-amd64", "0.5.8.post1", True),
        ("mirror.example:5000/lmsysorg/sglang:v0.5.12@sha256:ab12", "0.5.12", True),
        ("vllm[audio]==0.19.0", "0.19.0", True),
        ("lmsysorg/sglang-rocm:v0.5.12-rocm720-mi35x-20260517", "0.5.12", False),
        ("vllm/vllm-openai:v0.20.0-special", "0.20.0", False),
        ("vllm/vllm-openai:nightly", None, False),
        ("vllm>=0.19", None, False),
    ],
)
def test_the_release_of_an_image(image, version, exact):
    release = release_of(image)
    assert (release.version, release.exact) == (version, exact)


def test_a_dated_tag_is_judged_by_its_release_and_the_next_two():
    window = window_of(catalogs()["sglang"], "lmsysorg/sglang:nightly-dev-20260726-0a1b2c3d")
    assert [edition.version for edition in window.editions] == ["0.5.16", "0.5.17", "0.5.18"]


FORK = "# policy: image=vllm/vllm-openai:v0.19.0\nVLLM_OURS=1 vllm serve m --ours 3\n"


def test_an_overlay_teaches_the_names_of_a_fork():
    overlay = """
        version: 1
        flags: [{names: [--ours], add: true, type: int, evidence: our plugin}]
        variables: [{names: [VLLM_OURS], add: true, evidence: our plugin}]
    """
    assert {finding["rule"] for finding in findings({"a.sh": FORK})} == {"flag/unknown", "env/unread"}
    assert findings({"a.sh": FORK, ".policy/engines/vllm.overlay.yaml": overlay}) == []


@pytest.mark.parametrize(
    ("name", "text"),
    [("vllm.json", "{"), ("vllm.json", '{"version": 1}'), ("vllm.overlay.yaml", "version: 1\nflag: []")],
)
def test_a_broken_file_of_the_users_is_named(name, text):
    with pytest.raises(UsageError, match=rf"\.policy/engines/{name}:\d"):
        findings({"a.sh": FORK, f".policy/engines/{name}": text})


def test_an_overlay_adds_spellings():
    overlay = """
        version: 1
        flags:
          - {names: [--ours], add: true, takes: 0, aliases: [--mine], negations: [--no-ours], evidence: our plugin}
          - {names: [--tensor-parallel-size], aliases: [--tpsize], evidence: our fork}
    """
    lines = "".join(f"vllm serve m {flag}\n" for flag in ("--mine", "--no-ours", "--tpsize 2", "-tp 2"))
    files = {"a.sh": f"# policy: image=vllm/vllm-openai:v0.19.0\n{lines}"}
    assert [finding["line"] for finding in findings(files, rule="flag/unknown")] == [2, 3, 4]
    assert findings({**files, ".policy/engines/vllm.overlay.yaml": overlay}) == []
