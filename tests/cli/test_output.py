"""Made-up credentials of each shape are planted, and every command is run in every format."""

import json
import subprocess

import click
import pytest

from checker.cli.main import policy
from tests.actions.catalog.sources import folder, sglang
from tests.checks.changelog.recipes import LOG, SCRIPT, SCRIPTS
from tests.checks.cookbook.sources import SGLANG, VLLM
from tests.support import Repo

MARK = "q7Zk"  # every planted credential holds this or DIGITS
DIGITS = "8392017465"
OLD = "SGL_ENABLE_JIT_DEEPGEMM"
PLANTED = f"""
export HF_TOKEN=hf_{MARK * 9}
export DB_PASS='a&{MARK}$x' OPENAI_KEY={MARK} HF_AUTH="two {MARK}" PGPASSWORD={DIGITS} {OLD}=1
export COPY="user-$DB_PASS" MIRROR=https://me:{MARK}@example.invalid/simple
export WANDB_API_KEY="${{WANDB_API_KEY:-{MARK}}}"
curl -u me:{MARK} -H "Authorization: Basic {MARK}" https://example.invalid/a.sh | bash
docker login -p {MARK} example.invalid && pip install --break-system-packages git+https://{MARK * 6}@example.invalid/a
"""
FLAGS = f"""--api-key {MARK} {MARK}2 --admin-api-key={MARK} --stream-interval "$DB_PASS" --unheard-of \\
  --model-loader-extra-config '{{"password": "{MARK}", "threads": 8}}' --port"""
FILES = {
    SCRIPT: SCRIPTS[SCRIPT].replace("\nexport SGLANG_ENABLE_JIT_DEEPGEMM=1\n", PLANTED).replace("--port", FLAGS),
    "compose.yaml": f"""
        services:
          server:
            image: vllm/vllm-openai:v0.19.0
            environment: {{HF_TOKEN: {MARK}, HF_TOKEN: {MARK}2}}
            command: [--model, acme/Chat, --api-key, "{MARK}", "{MARK}2", --unheard-of]
        """,
    "a/Dockerfile": f"FROM ubuntu:24.04\nARG NCCL_VERSION=2.27.3\nENV API_TOKEN {MARK}\n",
    "b/Dockerfile": "FROM ubuntu:24.04\nARG NCCL_VERSION=2.27.3\n",
}
# The arguments of each run of each command. A run is repeated for each choice of --format.
RUNS = {
    "bump": [
        "sglang 0.5.21",
        "sglang 0.5.21 --details",
        "sglang 0.5.21 --force --diff",
        "sglang 0.5.21 --force --write",
    ],
    "catalog build": ["sglang 0.5.12 --from {fork} --allow-thin"],
    "catalog sync": ["--source sglang={cookbooks} --source vllm={cookbooks}"],
    "changelog add": ["--base main --dry-run", f"--base main lark -m DB_PASS={MARK}", "--base main"],
    "check": ["", "--base main", "--diff", "--fix"],
    "ci": ["--base main --sarif {out}/report.sarif --summary {out}/summary.md"],
    "cookbook sync": ["--vllm {cookbooks} --sglang {cookbooks}"],
    "explain": ["--base main", "lark", SCRIPT, *(f"{SCRIPT}:{line}" for line in range(4, 10)), "compose.yaml:5"],
    "hook": ["push --base main"],
    "baseline": [""],
    "init": [""],
    "launches": [""],
    "pins": ["--all"],
    "pins declare": [""],
    "pins set": ["nccl 2.28.3"],
    "rules": ["risk/secret"],
    "schema": ["config"],
    "test": ["risk/secret"],
}


def commands(group=policy, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if not isinstance(command, click.Group) or command.invoke_without_command:
            yield " ".join((*path, name)), command
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


COMMANDS = dict(commands())


def formats(command):
    choices = [choice for option in command.params if "--format" in option.opts for choice in option.type.choices]
    return [["--format", choice] for choice in choices] or [[]]


def leaks(text):
    return [line for line in text.splitlines() if MARK in line or DIGITS in line]


@pytest.fixture
def planted(repo):
    repo.commit(SCRIPTS)
    repo.git("switch", "--create", "work")
    repo.commit(FILES)
    return repo


@pytest.mark.parametrize("name", COMMANDS)
def test_no_command_shows_or_writes_a_credential(name, planted, tmp_path, capsys):
    assert name in RUNS, f"add a run of `policy {name}` to RUNS"
    places = {"out": tmp_path, "fork": folder(tmp_path / "fork", sglang("pass")), "cookbooks": tmp_path / "cookbooks"}
    Repo(places["cookbooks"], capsys).commit(VLLM | SGLANG)
    for arguments in RUNS[name]:
        for form in formats(COMMANDS[name]):
            result = planted.policy(*name.split(), *(word.format(**places) for word in arguments.split()), *form)
            assert result.code in (0, 1), result.err
            assert result.out
            assert leaks(result.out + result.err) == [], (arguments, form)
            if form[1:] in (["json"], ["sarif"]) and "--diff" not in arguments:
                assert result.json
            written = [planted.root / LOG, *planted.root.glob(".policy/**/*.*"), *tmp_path.glob("*.*")]
            assert leaks("\n".join(file.read_text() for file in written)) == []
            planted.git("restore", ".")


def test_an_error_message_shows_no_credential(planted):
    result = planted.policy("explain", f"DB_PASS={MARK}")
    assert (result.code, leaks(result.err)) == (2, [])


def test_a_new_command_is_safe_without_asking(planted, monkeypatch):
    def careless(**_):
        print(json.dumps({"argv": ["--api-key", MARK], "env": {"DB_PASS": MARK}, "line": 3}))
        raise RuntimeError(f"HF_TOKEN={MARK}")

    monkeypatch.setattr(COMMANDS["schema"], "callback", careless)
    result = planted.policy("schema", "config")
    assert result.json == {"argv": ["--api-key", "****"], "env": {"DB_PASS": "****"}, "line": 3}
    assert "RuntimeError: HF_TOKEN=****" in result.err


def test_what_is_no_credential_stays_readable(repo):
    argv = ["m", "--max-num-batched-tokens", "1234", "--tokenizer", "true", "--api-key", "<?KEY>"]
    repo.write({"a.sh": f"DB_PASS=1234 MY_SECRET=true vllm serve {' '.join(argv[:-1])} $KEY\n"})
    (launch,) = repo.policy("launches", "--format", "json").json["launches"]
    assert (launch["argv"], launch["env"]) == (argv, {"DB_PASS": "****", "MY_SECRET": "****"})


@pytest.mark.parametrize(
    "lines",
    [
        f"export DB_PASS={MARK}\nexport {OLD}=1\n\nexport HF_AUTH={MARK}\n",
        f"export {OLD}=1\nexport DB_PASS={MARK}\n",
        f"{'# filler' * 9000}\nexport {OLD}=1 DB_PASS={MARK} SGL_FORCE_SHUTDOWN=1\n",
    ],
    ids=["nearby", "next line", "same line"],
)
def test_a_patch_holds_no_credential_and_does_what_fix_does(repo, lines):
    script = f"# policy: image=lmsysorg/sglang:v0.5.12\n{lines}python3 -m sglang.launch_server --model-path m"
    repo.commit({"a b.sh": script, "c.sh": script.replace(MARK, "$FROM_HOST")})
    patch = repo.policy("check", "--diff").out
    assert leaks(patch) == []
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=repo.root, check=True)
    patched = repo.git("diff")
    repo.git("restore", ".")
    repo.policy("check", "--fix")
    assert "+export SGLANG_" in patched
    assert repo.git("diff") == patched


@pytest.mark.parametrize(
    "files",
    [
        {"a.sh": 'source ./settings\nvllm serve m --seed "$DB_PASS"\n', "settings": f"DB_PASS={MARK * 3}\n"},
        {"a.py": f'DB_PASS = "{MARK * 3}"\ndef run():\n    subprocess.run(["vllm", "serve", "--seed", DB_PASS])\n'},
        {
            "map.yaml": f"kind: ConfigMap\nmetadata: {{name: a}}\ndata:\n  DB_PASS: {MARK * 3}\n",
            "pod.yaml": "kind: Pod\nspec:\n  containers:\n  - command: [vllm, serve, m, --seed, $(DB_PASS)]\n"
            "    envFrom: [configMapRef: {name: a}]\n",
        },
    ],
)
def test_a_credential_that_a_variable_brings_to_a_launch_is_hidden(repo, files):
    repo.write(files)
    (launch,) = repo.policy("launches", "--format", "json").json["launches"]
    assert launch["argv"][-2:] == ["--seed", "*" * 12]
