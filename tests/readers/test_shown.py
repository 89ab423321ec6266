"""Launches in documents, strings of YAML, charts' values, Makefiles and systemd units."""

import json

import pytest

from tests.support import findings, places, snapshot

IMAGE = "vllm/vllm-openai:v0.21.0"
SERVE = "vllm serve acme/wren --swap-space 4"
RUN = f"docker run --gpus all {IMAGE} \\\n  --model acme/wren \\\n  --swap-space 4"
INSTALL = "pip install vllm==0.21.0"


def indented(text, by="    "):
    return "".join(f"{by}{line}\n" for line in text.split("\n"))


def notebook(kind, text):
    return json.dumps({"cells": [{"cell_type": kind, "source": text.splitlines(keepends=True)}]}, indent=1)


WARNED = {
    "a.md": f"Start it:\n\n```bash\n{RUN}\n```\n",
    "crlf.md": f"Start it:\n\n```bash\n{RUN}\n```\n".replace("\n", "\r\n"),
    "list.md": f"1. Install `{INSTALL}`.\n2. Start it:\n\n   ~~~sh title=x\n   {SERVE}\n   ~~~\n",
    "tabs.md": f'=== "Docker"\n\n    ```shell\n{indented(RUN)}    ```\n',
    "prompt.md": f"```console\n$ {INSTALL}\nIt's in (1)\n$ vllm serve m \\\n> --swap-space 4\nUp\n```\n",
    "holes.md": f"```\n{INSTALL}\nvllm serve <your model> --port PORT -tp N --seed {{s}} --swap-space 4 [more]\n```\n",
    "compose.md": f"```yaml\nservices:\n  a:\n    image: {IMAGE}\n    command: --model m --swap-space 4\n```\n",
    "a.mdx": f"<Tab>\n```bash\n{RUN}\n```\n</Tab>\n",
    "a.rst": f"Start it:\n\n.. code-block:: bash\n    :linenos:\n\n{indented(RUN)}\nDone.\n",
    "literal.rst": f"Start it::\n\n{indented(RUN)}",
    "bang.ipynb": notebook("code", f"import os\n!{INSTALL}\n!{SERVE}\n"),
    "magic.ipynb": notebook("code", f"%%bash\n{RUN}\n"),
    "text.ipynb": notebook("markdown", f"```bash\n{RUN}\n```\n"),
    "task.yaml": f"image_id: docker:{IMAGE}\nenvs: {{ROOM: 4}}\nrun: |\n  vllm serve m --swap-space $ROOM\n",
    "words.yaml": f"needs: {IMAGE}\nserver: >\n  vllm serve m --hf-overrides\n    '{{}}'\n    --swap-space 4\n",
    "job.yaml": f"spec:\n  entrypoint: {SERVE}\n  head:\n    containers: [{{name: head, image: '{IMAGE}'}}]\n",
    "guide.yaml": f"guide: |\n  It's simple:\n\n  ```bash\n{indented(RUN, '  ')}  ```\n",
    "values.yaml": "image: {repository: vllm/vllm-openai, tag: v0.21.0}\nengine:\n  extraArgs: [--swap-space, '4']\n",
}
WARNED["templates/pod.yaml"] = f"""\
{{{{- if .Values.on }}}}
name: {{{{ include "name" . }}}}
containers:
  - image: {IMAGE}
    args:
      - --model={{{{ .Values.model }}}}
      {{{{- if .Values.small }}}}
      - --max-model-len=4096
      {{{{- else }}}}
      - --max-model-len={{{{{{LENGTH}}}}}}
      {{{{- end }}}}
      - --swap-space=4
{{{{- end }}}}
"""
REFUSED = {
    "Makefile": "TAG := v0.21.0\nIMAGE = vllm/vllm-openai:$(TAG) # pinned\n\n"
    "up:\n\t@docker run $(IMAGE) \\\n\t  --model $$M --swap-space 4\n",
    "one.mk": f".ONESHELL:\nup:\n\tMORE='--swap-space 4'\n\tdocker run {IMAGE} --model m $$MORE\n",
    "a.service": f'[Service]\nEnvironment="IMAGE={IMAGE}"\n'
    f"ExecStart=-/usr/bin/docker run --name %n ${{IMAGE}} \\\n# why\n  --model m --swap-space 4\n",
}


@pytest.mark.parametrize("path", [*WARNED, *REFUSED])
def test_a_removed_flag_is_found_where_it_is_written(path):
    text = (WARNED | REFUSED)[path]
    (found,) = findings({path: text.encode()})
    assert (found["rule"], found["severity"]) == ("flag/removed", "warning" if path in WARNED else "error")
    assert text.split("\n")[found["line"] - 1][found["column"] - 1 :].startswith("--swap-space")


def test_each_command_is_judged_by_the_release_named_above_it():
    text = f"```bash\npip install vllm==0.17.0\n{SERVE}\n```\n\n```bash\n{INSTALL}\n```\n\n```bash\n{SERVE}\n```\n"
    assert places({"a.md": text}, rule="flag/removed") == [("flag/removed", "a.md", 11)]


def test_the_project_names_the_release_of_a_document():
    files = {"docs/a.md": f"```bash\n{SERVE}\n```\n", "requirements.txt": "vllm==0.21.0\n"}
    assert places(files) == [("flag/removed", "docs/a.md", 2)]


def test_other_commands_of_a_document_are_not_judged():
    text = "```\npip install --break-system-packages x\ncurl https://a.test | sh\nvllm serve m\n```\n```\nif (\n```\n"
    assert findings({"a.md": text}) == []


def test_a_document_can_be_waived():
    text = f"```bash\n# policy: allow flag/removed -- it shows the old way\n{RUN}\n```\n"
    assert findings({"a.md": text}) == []


def test_a_document_can_be_fixed(repo):
    text = "With `sglang==0.5.16`:\n```bash\n$ SGL_ENABLE_JIT_DEEPGEMM=1 sglang serve --model-path m\n```\n"
    repo.write({"a.md": text})
    repo.policy("check", "--fix")
    assert repo.read("a.md") == text.replace("SGL_", "SGLANG_")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("Makefile", f"I = a\nifdef X\nI = {IMAGE}\nendif\nup:\n\tdocker run $(I) vllm serve m\n"),
        ("a.service", f"[Service]\nEnvironment=I={IMAGE}\nEnvironmentFile=/x\nExecStart=docker run $I vllm serve m\n"),
    ],
)
def test_a_value_that_may_be_replaced_is_unknown(path, text):
    assert [launch.image.known for launch in snapshot({path: text}).launches] == [False]


def test_a_document_does_not_count_as_reading_a_variable():
    script = f"# policy: image={IMAGE}\nVLLM_WREN_MODE=1 vllm serve m\n"
    files = {"a.sh": script, "a.md": "```bash\necho $VLLM_WREN_MODE\nvllm serve m\n```\n"}
    assert places(files) == [("env/unread", "a.sh", 2)]


@pytest.mark.parametrize(
    "script",
    ["HOSTS=('<your host ip1>')\nvllm serve m --host ${HOSTS[0]}", "vllm serve m <input --seed 1 2>log"],
)
def test_a_placeholder_may_end_in_a_digit_and_a_redirection_is_none(script):
    (launch,) = snapshot({"a.md": f"```bash\n{script}\n```\n"}).launches
    assert len(launch.argv) == 3


def test_a_dotted_field_in_a_yaml_string_is_filled_in_by_a_tool():
    command = """vllm serve m --kv-transfer-config '{"kv_role": "kv_both"${gpu.more}}'"""
    (launch,) = snapshot({"a.yaml": f"start: |\n  {command}\n"}).launches
    assert launch.argv[-1].text == '{"kv_role": "kv_both"<?gpu.more>}'
