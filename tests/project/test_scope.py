"""What a change reaches through names, links, helpers and comments."""

import pytest

from tests.profiles.samples import DISAGG, KEY, MASTER, MULTI, SCRIPT, SERVE, disaggregated, master, scripted
from tests.support import change, places, report

IMAGE = "# policy: image=vllm/vllm-openai:v0.11.0\n"
HERE = '"$(dirname "$0")/'
SOUND, FAULTY = "F=--enforce-eager\n", "F=--no-such-flag\n"


def rules(files, edits, **options):
    return [rule for rule, _, _ in places(files, edits, **options)]


@pytest.mark.parametrize(
    ("sourcing", "path"),
    [
        (f'GPU=h200; source {HERE}env_${{GPU}}.sh"', "env_h200.sh"),
        ('GPU=h200; NAME="env_$GPU.sh"; . "$NAME"', "env_h200.sh"),
        ('source "${NAME:-env.sh}"', "env.sh"),
        ('source "${NAME:-vars.conf}"', "vars.conf"),
        (f'source {HERE}vars.conf"', "vars.conf"),
        ("source vendor/middle.sh", "env.sh"),
    ],
)
def test_a_sourced_file_reaches_its_user(sourcing, path):
    files = {
        "a.sh": f"{IMAGE}{sourcing}\nvllm serve m $F\n",
        path: SOUND,
        "vendor/middle.sh": "source env.sh\n",
        ".policy/config.yaml": "version: 1\nexclude: [vendor/]\n",
    }
    assert places(files, {path: FAULTY}) == [("flag/unknown", path, 1)]


@pytest.mark.parametrize(("given", "path"), [('"cfg/${SIZE}.yaml"', "cfg/big.yaml"), ("c.json", "c.json")])
def test_a_config_file_reaches_its_user(given, path):
    files = {"a.sh": f"{IMAGE}SIZE=big\nvllm serve m --config \\\n  {given}\n", path: '{"port": 1}'}
    assert places(files, {path: '{"no-such-key": 1}'}) == [("flag/unknown", path, 1)]


def test_a_file_that_only_the_config_names_reaches_it():
    row = '{tp: 8, conc-list: [4], additional-settings: ["EXTRA=tools/extra.sh"]}'
    files = {**scripted(row, script=f'source "$EXTRA"\n{SERVE[:-1]} $F\n'), "tools/extra.sh": "F=\n"}
    assert rules(files, {"tools/extra.sh": FAULTY}, rule="flag/") == ["flag/unknown"]


def test_an_env_file_reaches_its_service():
    service = (
        "services:\n  a:\n    image: vllm/vllm-openai:v0.11.0\n    command: --model m\n    env_file: [.env.prod]\n"
    )
    assert rules({"compose.yaml": service, ".env.prod": ""}, {".env.prod": "VLLM_NO_SUCH=1\n"}) == ["env/unread"]


def test_deleted_requirements_let_those_above_apply():
    files = {"requirements.txt": "vllm==0.11.0\n", "s/requirements.txt": "numpy\n"}
    files["s/a.sh"] = "vllm serve m --data-parallel-multi-port-external-lb\n"
    assert rules(files, {"s/requirements.txt": None}) == ["flag/unknown"]


@pytest.mark.parametrize(
    ("link", "target", "files", "edit", "rule"),
    [
        (
            "env.sh",
            "real.sh",
            {"a.sh": f"{IMAGE}source env.sh\nvllm serve m $F\n", "real.sh": SOUND},
            FAULTY,
            "flag/unknown",
        ),
        (
            SCRIPT,
            "../../../real.sh",
            {MASTER: master(), "real.sh": SERVE},
            SERVE.replace("$TP", "4"),
            "recipe/mismatch",
        ),
    ],
)
def test_the_target_of_a_link_reaches_the_links_users(repo, link, target, files, edit, rule):
    (repo.root / link).parent.mkdir(parents=True, exist_ok=True)
    (repo.root / link).symlink_to(target)
    repo.commit(files)
    repo.commit({"real.sh": edit})
    assert [one["rule"] for one in repo.policy("check", "--base", "HEAD~", "--format", "json").json["findings"]] == [
        rule
    ]


def test_a_folders_link_that_moves_reaches_its_users(repo):
    link = repo.root / "current"
    link.symlink_to("v1")
    repo.commit({"a.sh": f"{IMAGE}source current/env.sh\nvllm serve m $F\n", "v1/env.sh": SOUND, "v2/env.sh": FAULTY})
    link.unlink()
    link.symlink_to("v2")
    repo.commit()
    (finding,) = repo.policy("check", "--base", "HEAD~", "--format", "json").json["findings"]
    assert (finding["rule"], finding["path"]) == ("flag/unknown", "v2/env.sh")


WAIVER = "# policy: allow recipe/mismatch -- measured so\n"


@pytest.mark.parametrize("waived", [WAIVER + master(), f"{master()[:-1]}  {WAIVER}"])
def test_a_waiver_at_the_edge_of_a_config_is_a_change_of_it(waived):
    script = {SCRIPT: SERVE.replace("$TP", "4")}
    assert rules({MASTER: waived, **script}, {MASTER: master()}) == ["recipe/mismatch"]
    assert rules({MASTER: master(), **script}, {MASTER: waived}) == []


SETUP = "benchmarks/multi_node/srt-slurm-recipes/configs/setup.sh"


@pytest.mark.parametrize(
    ("comment", "expected"),
    [
        ("", {"risk/engine-override"}),
        (
            " # policy: allow risk/engine-override while=sglang==0.5.12 -- a fix",
            {"risk/engine-override", "policy/expired-waiver"},
        ),
    ],
)
def test_a_bump_reaches_the_setup_script(comment, expected):
    files = {
        **disaggregated(DISAGG.replace(", cuda-graph-bs: [1, 2]", "") + "setup_script: setup.sh\n"),
        SETUP: f"pip install sglang==0.5.12{comment}\n",
    }
    bump = ("v0.5.12", "v0.5.19")
    assert set(rules(files, {MASTER: bump, MULTI: bump})) == expected


def test_a_script_is_judged_with_the_configs_that_source_it():
    export = 'if [ "$MODEL_PREFIX" = wren ]; then export SGLANG_ENABLE_SPEC_V2=1; fi\n'
    files = {
        MASTER: master() + master(key="wren", model_prefix="wren"),
        SCRIPT: export + SERVE,
        SCRIPT.replace("lark", "wren"): f'source {HERE}lark_fp8_h200.sh"\n',
    }
    assert rules(files, {MASTER: ("v0.5.12", "v0.5.19")}, rule="env/") == []


def test_a_config_that_only_shares_a_helper_is_not_listed_as_not_checked():
    recipe, other = DISAGG + "setup_script: setup.sh\n", MULTI.replace("disagg", "other")
    twin = disaggregated(file="recipes/lark/other.yaml")[MASTER].replace(KEY, "twin").replace("v0.5.12", "dev")
    files = {MASTER: disaggregated()[MASTER] + twin, MULTI: recipe, other: recipe.replace("v0.5.12", "dev")}
    files[SETUP] = "true\n"
    assert other in [one.path for one in report(files).not_checked]
    bump = ("v0.5.12", "v0.5.13")
    checked = report(files, {MASTER: bump, MULTI: bump})
    assert "twin" in checked.side.keys
    assert other not in [one.path for one in checked.not_checked]


def test_a_file_of_the_same_name_elsewhere_reaches_no_config():
    assert not change(disaggregated(), {"notes/disagg.yaml": "a: 1\n"}).keys


BUILT = {
    "Dockerfile": "FROM vllm/vllm-openai:v0.12.0\nCOPY app /app\nRUN python /app/plain.py\n",
    "app/plain.py": "print(1)\n",
    "app/serve.py": 'import subprocess\nsubprocess.run(["vllm", "serve", "m"])\n',
    "app/serve.sh": "vllm serve m\n",
}


def test_a_dockerfile_reaches_the_copied_files_that_may_launch():
    edit = {"Dockerfile": BUILT["Dockerfile"].replace("v0.12.0", "v0.11.0")}
    assert change(BUILT, edit).head.paths == ["Dockerfile", "app/serve.py", "app/serve.sh"]


def test_a_python_file_does_not_reach_what_is_copied_with_it():
    assert change(BUILT, {"app/plain.py": "print(2)\n"}).head.paths == ["app/plain.py"]


def test_a_dockerfile_that_keeps_its_release_reaches_nothing_that_it_copies():
    files = {**BUILT, "build.sh": "docker build -f Dockerfile .\n"}
    assert change(files, {"Dockerfile": BUILT["Dockerfile"] + "RUN apt-get update\n"}).head.paths == ["Dockerfile"]


@pytest.mark.parametrize(
    ("edit", "reached"),
    [(("2.9.0", "2.9.1"), []), (("0.11.0", "0.12.0"), ["a.sh"]), (("torch==2.9.0", "numpy"), ["a.sh"])],
)
def test_a_requirement_reaches_its_installs_unless_it_only_moves(edit, reached):
    files = {"a.sh": "pip install -r gpu.txt\n", "gpu.txt": "torch==2.9.0\nvllm==0.11.0\n"}
    assert change(files, {"gpu.txt": edit}).head.paths == [*reached, "gpu.txt"]


def test_a_comment_in_a_python_launcher_leaves_it_unread():
    edit = {"app/serve.py": BUILT["app/serve.py"] + "# More.\n"}
    assert list(change(BUILT, edit).head.files()) == []
    assert report(BUILT, edit).not_checked == ()


def test_a_token_in_a_comment_of_a_python_launcher_is_found():
    comment = "# HF_TOKEN=hf" + "_qLmZ7xKpTnB4vRcYw2HdJsE9gUaNfXoV3i\n"
    assert places(BUILT, {"app/serve.py": BUILT["app/serve.py"] + comment}) == [("risk/secret", "app/serve.py", 3)]


@pytest.mark.parametrize("after", ["size = 1\n", None])
def test_a_program_that_stops_reading_a_variable_reaches_its_caller(after):
    files = {"a.sh": f"{IMAGE}export VLLM_OWN_SIZE=1\npython3 prepare.py\nvllm serve m\n"}
    files["prepare.py"] = 'import os\nsize = os.environ["VLLM_OWN_SIZE"]\n'
    assert places(files, {"prepare.py": after}) == [("env/unread", "a.sh", 2)]


def test_a_program_in_a_package_reaches_its_caller():
    files = {"a.sh": f"{IMAGE}python3 tools/fix.py\nvllm serve m\n", "tools/__init__.py": "", "tools/fix.py": ""}
    patch = 'open("/usr/lib/python3.12/site-packages/vllm/envs.py", "a").write("pass")\n'
    assert places(files, {"tools/fix.py": patch}) == [("risk/engine-patch", "a.sh", 2)]


COMPOSED = {"compose.yaml": "services:\n  a:\n    image: redis:7\n", "up.sh": "docker compose -f compose.yaml up\n"}


def test_a_compose_file_reaches_those_that_extend_it_and_no_script():
    files = {**COMPOSED, "gpu/more.yaml": "services:\n  b:\n    extends: {file: ../compose.yaml, service: a}\n"}
    assert change(files, {"compose.yaml": ("7", "8")}).head.paths == ["compose.yaml", "gpu/more.yaml"]


def test_a_new_compose_file_reaches_a_script_that_may_test_for_it():
    reached = change({"up.sh": COMPOSED["up.sh"]}, {"compose.yaml": COMPOSED["compose.yaml"]}).head.paths
    assert reached == ["compose.yaml", "up.sh"]
