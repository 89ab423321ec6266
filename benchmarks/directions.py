"""The directions in which growth.py grows an input. Each is a function from a size to the files of a repository."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import NamedTuple

from checker.config.policy import CONFIG, Policy
from checker.linter import baseline
from checker.linter.run import check_tree
from checker.project.snapshot import Snapshot
from checker.repo.tree import MemoryTree

Files = dict[str, str]


class Case(NamedTuple):
    files: Files
    base: Files | None = None
    fix: bool = False


class Direction(NamedTuple):
    size: int  # the smaller of the two
    make: Callable[[int], Case]


def lines(template: str, size: int) -> str:
    """A text written `size` times, with `@` counting from 1."""
    return "".join(template.replace("@", str(number)) for number in range(1, size + 1))


def repeating(size: int, path: str, before: str, piece: str, after: str = "", fix: bool = False) -> Direction:
    """One file in which one piece is repeated."""
    return Direction(size, lambda size: Case({path: before + lines(piece, size) + after}, fix=fix))


def files(size: int, path: str, text: str, shared: Files | None = None) -> Direction:
    """Many files that are alike, beside some that they share."""

    def make(size: int) -> Case:
        numbers = map(str, range(1, size + 1))
        return Case({path.replace("@", number): text.replace("@", number) for number in numbers} | (shared or {}))

    return Direction(size, make)


IMAGE = "vllm/vllm-openai:v0.11.0"
HEAD = f"# policy: image={IMAGE}\n"
SERVE = "vllm serve m@ --port @ --no-such-flag\n"
OLD_HEAD = "# policy: image=lmsysorg/sglang:v0.5.16\n"
OLD_SERVE = "python3 -m sglang.launch_server --model-path m"
RISK = "curl https://example.com/@ | sh\n"
SERVICE = f"  s@:\n    image: {IMAGE}\n    command: --model m@ --port @ --no-such-flag\n"
CONTAINER = f"      - {{name: c@, image: '{IMAGE}', args: [--model, m@, --port, '@', --no-such-flag]}}\n"
POD = """apiVersion: apps/v1
kind: Deployment
metadata: {name: d@}
spec:
  template:
    metadata: {labels: {app: a@}}
    spec:
      containers:
"""
DEPLOYMENT = f"---\n{POD}{CONTAINER}"
K8S_SERVICE = (
    "---\napiVersion: v1\nkind: Service\nmetadata: {name: s@}\nspec: {selector: {app: a@}, ports: [{port: @}]}\n"
)
PATCH = "- patch: |-\n    kind: Deployment\n    metadata: {name: d@}\n    spec: {replicas: 2}\n"
CONFIG_MAP = "---\nkind: ConfigMap\nmetadata: {name: c@}\ndata: {A: '@'}\n---\n"
FROM_CONFIG_MAP = "envFrom: [{configMapRef: {name: c@}}], args"
CELL = json.dumps({"cell_type": "code", "source": [f"!{SERVE}"]})

MASTER, LOG = "configs/nvidia-master.yaml", "perf-changelog.yaml"
SCRIPT = "benchmarks/single_node/fixed_seq_len/lark_fp8_h200.sh"
LAUNCH = 'python3 -m sglang.launch_server --model-path "$MODEL" --tp "$TP" --max-running-requests "$CONC" --no-such\n'
CONFIG_HEAD = """lark-fp8-h200-sglang-@:
  image: lmsysorg/sglang:v0.5.12
  model: example/Lark-70B
  model-prefix: lark
  runner: h200
  precision: fp8
  framework: sglang
  multinode: false
  scenarios:
    fixed-seq-len:
    - isl: 1024
      osl: 1024
      search-space:
"""
ROW = "      - {tp: 8, conc-list: [@]}\n"
ENTRY = "- config-keys:\n    - lark-fp8-h200-sglang-@\n  description:\n    - Change @\n  pr-link: https://github.com/a/b/pull/@\n\n"
VARIANT = "override_@:\n  roles: {agg: {args: {max-running-requests: @}}}\n  benchmark: {env: {CONC: '@'}}\n"


def configs(size: int) -> Case:
    return Case({MASTER: lines(CONFIG_HEAD + ROW, size), SCRIPT: LAUNCH})


def rows(size: int) -> Case:
    return Case({MASTER: lines(CONFIG_HEAD, 1) + lines(ROW, size), SCRIPT: LAUNCH})


def changelog(size: int) -> Case:
    return Case(configs(size).files | {LOG: lines(ENTRY, size)})


def added_entries(size: int) -> Case:
    return Case(changelog(size).files, changelog(1).files)


def rewritten_entries(size: int) -> Case:
    base = changelog(size).files
    return Case(base | {LOG: base[LOG].replace("Change", "Changed")}, base)


def variants(size: int, rows: str) -> Case:
    config = lines(CONFIG_HEAD, 1).replace("  scenarios:", "  srt-recipe-dir: lark\n  scenarios:") + rows
    base = "base:\n  schema: 2\n  engine: sglang\n  roles: {agg: {nodes: 1, args: {tensor-parallel-size: 8}}}\n"
    recipe = "inferencex-e2e/benchmarks/single_node/srt-slurm-recipes/lark/a.yaml"
    return Case({f"inferencex-e2e/{MASTER}": config, recipe: base + lines(VARIANT, size)})


def recipe_row(concurrencies: str, selector: str = "") -> str:
    return f"      - {{tp: 8, gpus-per-worker: 8, srt-recipe: 'a.yaml{selector}', conc-list: [{concurrencies}]}}\n"


def config_waivers(size: int) -> Case:
    waivers = lines("- {rule: risk/pipe-to-shell, paths: [s@.sh], reason: ours}\n", size)
    return Case(files(0, "s@.sh", RISK).make(size).files | {CONFIG: f"waivers:\n{waivers}"})


def baseline_entries(size: int) -> Case:
    tree = MemoryTree(scripts := {"a.sh": lines(RISK, size)})
    return Case(scripts | {baseline.PATH: baseline.baseline_text(check_tree(Snapshot(tree, Policy(tree))).findings)})


def overlays(size: int) -> Case:
    base = {"base/kustomization.yaml": "resources: [a.yaml]\n", "base/a.yaml": lines(DEPLOYMENT, 1)}
    overlay = "resources: [../base]\nimages: [{name: vllm/vllm-openai, newTag: v0.11.0-@}]\n"
    return files(0, "o@/kustomization.yaml", overlay, base).make(size)


def patches(size: int) -> Case:
    return Case(
        {
            "kustomization.yaml": f"resources: [a.yaml]\npatches:\n{lines(PATCH, size)}",
            "a.yaml": lines(DEPLOYMENT, size),
        }
    )


def resources(size: int) -> Case:
    return files(0, "r@.yaml", DEPLOYMENT, {"kustomization.yaml": "resources:\n" + lines("- r@.yaml\n", size)}).make(
        size
    )


def moved_findings(size: int) -> Case:
    return Case({"a.sh": HEAD + lines(f"echo @\n{SERVE}", size)}, {"a.sh": HEAD + lines(SERVE, size)})


def bumps(size: int, pin: str, copy: str) -> Case:
    """Each pin moves from `1.@.0` to `1.@.1`, and its copy stays."""
    base = {"requirements.txt": lines(pin, size), "a.sh": lines(copy, size)}
    return Case({**base, "requirements.txt": lines(pin.replace(".0\n", ".1\n"), size)}, base)


def folders(size: int, texts: Files) -> Direction:
    """Many copies of a few files."""

    def make(size: int) -> Case:
        return Case(
            {path: text for name in texts for path, text in files(0, name, texts[name]).make(size).files.items()}
        )

    return Direction(size, make)


def libraries(size: int) -> Case:
    user = HEAD + lines("source lib@.sh\n", size) + lines(SERVE, 1)
    return files(0, "lib@.sh", "f@() { ls; }\nNAME_@=1\n", {"a.sh": user}).make(size)


DIRECTIONS = {
    "launches": repeating(100, "a.sh", HEAD, SERVE),
    "launches with images": repeating(100, "a.sh", "", f"docker run --gpus all -p @:@ {IMAGE} --model m --port @ &\n"),
    "launches with clients": repeating(100, "a.sh", HEAD, "vllm serve m@ --port @ &\ncurl http://localhost:@/health\n"),
    "unknown flags": repeating(100, "a.sh", f"{HEAD}vllm serve m", " \\\n  --flag-@ @"),
    "repeated flags": repeating(300, "a.sh", f"{HEAD}vllm serve m", " \\\n  --port @"),
    "flags on one line": repeating(100, "a.sh", f"{HEAD}vllm serve m", " --flag-@ @"),
    "appended flags": repeating(100, "a.sh", HEAD, "ARGS+=(--flag-@)\n", 'vllm serve m "${ARGS[@]}"\n'),
    "optional flags": repeating(30, "a.sh", HEAD, '[ "$(a@)" ] && ARGS+=(--flag-@)\n', 'vllm serve m "${ARGS[@]}"\n'),
    "exported variables": repeating(300, "a.sh", HEAD, "export VLLM_NAME_@=1\n", lines(SERVE, 1)),
    "variables and commands": repeating(200, "a.sh", HEAD, "export NAME_@=1\nls @\n", lines(SERVE, 1)),
    "branches": repeating(200, "a.sh", HEAD, 'if [ "$(a)" = @ ]; then NAME_@=1; fi\n', lines(SERVE, 1)),
    "functions": repeating(300, "a.sh", HEAD, "f@() { ls @; }\nf@\n", lines(SERVE, 1)),
    "uncalled functions": repeating(100, "a.sh", HEAD, f"f@() {{\n{SERVE}}}\n"),
    "findings": repeating(300, "a.sh", "", RISK),
    "installs": repeating(200, "a.sh", "", "pip install p@==1.@ q@\n"),
    "credentials": repeating(200, "a.sh", "", "export HF_TOKEN=hf_aB3dE5fG7hJ9kL2mN4pQ6rS8tU0vW@xYzAb\n"),
    "inline waivers": repeating(300, "a.sh", "", "# policy: allow risk/pipe-to-shell -- ours\n" + RISK),
    "stacked waivers": repeating(300, "a.sh", "", "# policy: allow risk/pipe-to-shell -- ours @\n", RISK),
    "waivers in one command": repeating(
        100,
        "a.sh",
        f"{HEAD}vllm serve m \\\n",
        "  --flag-@ `# policy: allow flag/unknown -- ours` \\\n",
        "  --port 1\n",
    ),
    "conditional waivers": repeating(
        100, "a.sh", HEAD, "# policy: allow flag/unknown while=vllm==0.11.0 -- ours\n" + SERVE
    ),
    "unused waivers": repeating(100, "a.sh", HEAD, "# policy: allow env/unread while=vllm==0.11.0 -- ours\n" + SERVE),
    "config waivers": Direction(100, config_waivers),
    "baseline entries": Direction(300, baseline_entries),
    "fixes": repeating(50, "a.sh", OLD_HEAD, f"{OLD_SERVE} --cuda-graph-max-bs @\n", fix=True),
    "lines of a fix": repeating(100, "a.sh", OLD_HEAD, "export SGL_ENABLE_JIT_DEEPGEMM=1\n", OLD_SERVE, fix=True),
    "moved findings": Direction(50, moved_findings),
    "partial bumps": Direction(300, lambda size: bumps(size, "p@x==1.@.0\n", "pip install p@x==1.@.0\n")),
    "bumps of one version": Direction(300, lambda size: bumps(size, "p@x==1.2.0\n", "pip install p@x==1.2.0\n")),
    "bumps of one package": Direction(300, lambda size: bumps(size, "p==1.2.0\n", "pip install p==1.2.0\n")),
    "bumps with comments": Direction(
        200, lambda size: bumps(size, "# Keep in sync with a.sh\np@x==1.@.0\n\n", "pip install p@x==1.@.0\n")
    ),
    "scripts": files(100, "s@.sh", HEAD + SERVE),
    "users of a library": files(
        100, "s@.sh", f"{HEAD}source lib.sh\nserve @\n", {"lib.sh": 'serve() { vllm serve "$1" --bad; }\n'}
    ),
    "documents": files(100, "d@/README.md", f"```bash\n{SERVE}```\n"),
    "code blocks": repeating(100, "a.md", "", f"Use {IMAGE}.\n\n```bash\n{SERVE}```\n"),
    "YAML blocks": repeating(100, "a.md", "", f"```yaml\nservices:\n{SERVICE}```\n"),
    "reStructuredText blocks": repeating(100, "a.rst", "", f".. code-block:: bash\n\n   {SERVE}\n"),
    "notebook cells": repeating(100, "a.ipynb", '{"cells": [', f"{CELL},\n", "{}]}"),
    "Makefile recipes": repeating(100, "Makefile", HEAD, "M@ = m@\nt@:\n\tvllm serve $(M@) --no-such-flag\n"),
    "unit commands": repeating(100, "a.service", f"{HEAD}[Service]\n", f"Environment=A@=1\nExecStart={SERVE}"),
    "Dockerfile steps": repeating(
        100, "Dockerfile", f"FROM {IMAGE}\n", "ENV A@=1\nRUN pip install p@\n", f"CMD {SERVE}"
    ),
    "Dockerfile stages": repeating(100, "Dockerfile", "", f"FROM {IMAGE} AS s@\nENTRYPOINT {SERVE}"),
    "Python launches": repeating(
        30, "a.py", f"{HEAD}import subprocess\n", 'subprocess.run(["vllm", "serve", "m@", "--bad"])\n'
    ),
    "workflow steps": repeating(100, "a.yaml", f"{HEAD}jobs:\n  a:\n    steps:\n", f"    - run: {SERVE}"),
    "YAML strings": repeating(100, "a.yaml", HEAD, f"task@:\n  run: {SERVE}"),
    "duplicate keys": repeating(1000, "a.yaml", "", "a: @\n"),
    "template lines": repeating(100, "templates/a.yaml", "", "{{- if .Values.a@ }}\n" + DEPLOYMENT + "{{- end }}\n"),
    "Compose services": repeating(100, "compose.yaml", "services:\n", SERVICE),
    "Compose files": files(100, "compose.s@.yaml", f"services:\n{SERVICE}"),
    "Kubernetes documents": repeating(100, "a.yaml", "", DEPLOYMENT + K8S_SERVICE),
    "Kubernetes files": files(100, "d@.yaml", DEPLOYMENT + K8S_SERVICE),
    "containers of a pod": repeating(100, "a.yaml", POD.replace("@", ""), CONTAINER),
    "Kustomize overlays": Direction(100, overlays),
    "Kustomize patches": Direction(50, patches),
    "Kustomize resources": Direction(100, resources),
    "findings on one line": repeating(100, "a.sh", "", "curl https://example.com/@ | sh; "),
    "benchmark clients": repeating(100, "a.sh", HEAD, "vllm serve m@ &\nvllm bench serve --model other@\n"),
    "installs and launches": repeating(100, "a.sh", HEAD, f"pip install p@==1\n{SERVE}"),
    "libraries": Direction(100, libraries),
    "written files": repeating(100, "a.sh", HEAD, "cat > c@.yaml <<E\nport: @\nE\nvllm serve m --config c@.yaml\n"),
    "chained commands": repeating(300, "a.sh", HEAD, "ls @ && ", lines(SERVE, 1)),
    "case arms": repeating(30, "a.sh", HEAD + 'case "$(a)" in\n', f"  a@) {SERVE};;\n", "esac\n"),
    "env lines": repeating(300, "a.env", "", "VLLM_NAME_@=1\n"),
    "Python functions": repeating(
        30, "a.py", "import os\n", 'def f@():\n    os.environ["VLLM_USE_V1"] = "@"\n    return @\n'
    ),
    "ConfigMaps": repeating(100, "a.yaml", "", CONFIG_MAP + POD + CONTAINER.replace("args", FROM_CONFIG_MAP)),
    "Services beside pods": folders(100, {"d@.yaml": DEPLOYMENT, "s@.yaml": K8S_SERVICE}),
    "arguments of a pod": repeating(
        300, "a.yaml", f"{lines(POD, 1)}      - image: {IMAGE}\n        args:\n", "        - --seed=@\n"
    ),
    "variables of a pod": repeating(
        300, "a.yaml", f"{lines(POD, 1)}      - image: {IMAGE}\n        env:\n", "        - {name: A@, value: $(A1)}\n"
    ),
    "options of a recipe": repeating(
        30, "a.yaml", "schema: 2\nengine: sglang\nroles:\n  agg:\n    args:\n", "      option-@: @\n"
    ),
    "Python arguments": repeating(
        100,
        "a.py",
        f'{HEAD}import subprocess\nc = ["vllm", "serve", "m"]\n',
        'c += ["--seed", "@"]\n',
        "subprocess.run(c)\n",
    ),
    "probes": repeating(100, "a.yaml", "", DEPLOYMENT.replace("args", "livenessProbe: {httpGet: {port: 0}}, args")),
    "built images": folders(50, {"d@/Dockerfile": f"FROM {IMAGE}\nCOPY run.sh /\n", "d@/run.sh": SERVE}),
    "projects": folders(100, {"d@/requirements.txt": "vllm==0.11.0\n", "d@/run.sh": SERVE}),
    "unserved points": Direction(50, lambda size: variants(size, recipe_row(lines("@00000, ", size)))),
    "unserved rows": Direction(50, lambda size: variants(size, lines(recipe_row("@").replace("tp: 8", "tp: 4"), size))),
    "configs": Direction(100, configs),
    "rows of a config": Direction(100, rows),
    "changelog entries": Direction(100, changelog),
    "added entries": Direction(50, added_entries),
    "rewritten entries": Direction(50, rewritten_entries),
    "variants and points": Direction(50, lambda size: variants(size, recipe_row(lines("@, ", size)))),
    "variants and rows": Direction(50, lambda size: variants(size, lines(recipe_row("@"), size))),
    "variants and selectors": Direction(50, lambda size: variants(size, lines(recipe_row("@", ":override_@"), size))),
}
# Each command or branch has its own copy of the variables, and in these both grow.
PRODUCTS = {"variables and commands", "branches", "unit commands", "Dockerfile steps"}
