import pytest

from tests.checks.engine.scripts import MASTER, config, judged, recipe, repository, script, verdicts
from tests.support import as_json, report


@pytest.mark.parametrize(
    ("release", "arguments"),
    [
        ("sglang v0.5.16", "--tp 8 --dp=2 --speculative-algo EAGLE --random-seed -1"),
        ("sglang v0.5.12", "--cuda-graph-bs 1 2 4 --mem-fraction-static .8"),
        ("sglang v0.5.16", '--port "$PORT" --kv-cache-dtype "$(pick)"'),
        ("vllm v0.25.1", "--max_model_len 32k --no-enable-prefix-caching -tp 2 -O3"),
        ("vllm v0.25.1", "-cc.mode=3 -cc.custom_ops+ a,b -cc.custom_ops+ c"),
        ("vllm v0.25.1", """--speculative-config '{"method": "mtp"}' --max-model-len auto"""),
        ("vllm v0.25.1", "--middleware a --middleware b --moe-backend FlashInfer-TRTLLM"),
        ("vllm v0.35.0", "--disable-prefix-caching"),
        ("sglang v0.5.16", "--port {{PORT}} --tp={{TP}}"),
        ("vllm v0.11.0", """-O '{"level": 3}'"""),
        ("vllm v0.11.0", "-O3 -O.use_inductor=false --limit-mm-per-prompt.image 2"),
        ("vllm v0.25.1", "-O 3 -q fp8 -tp=2 --api-key a b --hf-token --chat-template '- x'"),
    ],
)
def test_what_the_parser_accepts_passes(release, arguments):
    assert verdicts(script(release, arguments)) == []


@pytest.mark.parametrize(
    ("release", "arguments", "verdict", "words"),
    [
        ("sglang v0.5.16", "--tp_size 8", "error flag/unknown", "did you mean `--tp-size`"),
        ("sglang v0.5.13", "--cuda-graph-max-bs-decode 8", "error flag/unknown", "first ships in 0.5.14"),
        ("vllm v0.25.1", "--tp 8", "error flag/unknown", "not a flag of vLLM 0.25.1"),
        ("vllm v0.20.1", "--disable-log-requests", "error flag/removed", "removed in vLLM 0.17.0"),
        ("sglang v0.5.21", "--cuda-graph-max-bs 8", "error flag/removed", "use `--cuda-graph-max-bs-decode`"),
        ("sglang v1.0.1", "--enable-dp-attention", "error flag/removed", "use `--attn-dp-size`"),
        ("sglang v0.5.4", "--enable-deepep-moe", "error flag/invalid-value", "use `--moe-a2a-backend=deepep`"),
        ("sglang v1.0.1", "--max-running 8", "error flag/ambiguous", "write `--max-running-requests`"),
        ("sglang v0.5.16", "--cuda-graph-max-bs 8", "warning flag/deprecated", "deprecated in SGLang 0.5.14"),
        ("sglang v0.5.12", "--prefill-round-robin-balance", "warning flag/deprecated", "has no effect"),
        ("sglang v0.5.12", "--tool-call-parser glm45", "warning flag/deprecated", "use `glm`"),
        ("sglang v1.0.1", "--tool-call-parser=glm45", "error flag/invalid-value", "removed in SGLang 1.0.1"),
        ("sglang v0.5.11", "--attention-backend dsv4", "error flag/invalid-value", "first ships in 0.5.12"),
        ("sglang v0.5.16", "--tp 1.5", "error flag/invalid-value", "a whole number"),
        ("sglang v0.5.16", "--tp", "error flag/invalid-value", "needs a value"),
        ("sglang v0.5.16", "--tp 8 9", "error flag/invalid-value", "`9` is left over"),
        ("vllm v0.25.1", "--enable-prefix-caching false", "error flag/invalid-value", "`--no-enable-prefix-caching`"),
        ("vllm v0.25.1", "--speculative-config {method:mtp}", "error flag/invalid-value", "takes JSON"),
        ("vllm v0.25.1", "-cc.cudagraph_mod=FULL", "error flag/invalid-value", "did you mean `cudagraph_mode`"),
        ("sglang v0.5.16", "--tp 8 --tensor-parallel-size 4", "warning flag/repeated", "replaces `--tp 8`"),
        ("vllm v0.25.1", "-cc.mode=3 -cc {}", "warning flag/repeated", "`-cc.mode=3` replaces `-cc {}`"),
    ],
)
def test_a_fault_says_what_changed_and_what_to_write(release, arguments, verdict, words):
    [finding] = judged(script(release, arguments))
    assert f"{finding['severity']} {finding['rule']}" == verdict
    assert words in finding["message"]


@pytest.mark.parametrize(
    ("tag", "arguments", "expected"),
    [
        ("v0.5.16-rocm720-mi35x-20260726", "--mamba-max-states-per-path 1", []),
        ("v0.5.16-rocm720-mi35x-20260726", "--no-such-flag", ["warning flag/unknown"]),
        ("nightly-dev-20261003-0a1b2c3d", "--cuda-graph-max-bs 8", ["warning flag/removed"]),
        ("v9.0.0", "--no-such-flag --kv-cache-dtype fp2", []),
        ("v9.0.0", "--enable-dp-attention", ["warning flag/removed"]),
        ("dev", "--enable-dp-attention", ["warning flag/removed"]),
        ("kimi-k2", "--enable-dp-attention", []),
        ("dev", "--no-such-flag", ["warning flag/unknown"]),
        ("dev", "--tp many", ["warning flag/invalid-value"]),
        ("v0.4.1", "--no-such-flag", []),
    ],
)
def test_only_an_exact_release_gives_an_error(tag, arguments, expected):
    files = {"a.sh": script(f"sglang {tag}", arguments)}
    assert verdicts(files) == expected
    assert any(one.path == "a.sh" and "checked only" in one.reason for one in report(files).not_checked)


@pytest.mark.parametrize(
    ("before", "arguments"),
    [
        ("if nvidia-smi; then EXTRA=--no-such-flag; fi", "$EXTRA"),
        ("", "--kv-cache-dtype ${DTYPE:-fp2}"),
        ("pip install sglang==0.5.20", "--no-such-flag"),
    ],
)
def test_what_is_not_certain_is_no_error(before, arguments):
    assert not any(one.startswith("error") for one in verdicts(script("sglang v0.5.16", arguments, before)))


def test_a_value_that_an_unset_variable_leaves_out_is_a_warning():
    files = repository(config("one", "lmsysorg/sglang:v0.5.16"), arguments="--page-size $NEVER_SET")
    assert verdicts(files) == ["warning flag/invalid-value"]


def test_arguments_that_are_not_known_are_listed():
    checked = report({"a.sh": script("sglang v0.5.16", "--tp 8 $(more_flags)")})
    assert any("is not known until it runs" in one.reason for one in checked.not_checked)


def test_the_model_may_follow_a_switch():
    assert verdicts(script("vllm v0.25.1", "--enforce-eager m", command="vllm serve")) == []


def test_only_a_diffusion_flag_leaves_sglang_serve_unchecked():
    def serving(arguments):
        return verdicts(script("sglang v0.5.16", arguments, command="sglang serve m"))

    assert serving("--num-gpus 2 --no-such-flag") == []
    assert serving("--dp 2 --no-such-flag") == ["error flag/unknown"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ("dyn-tool-call-parser: x, disaggregation-mode: prefill, tensor_parallel_size: 2", []),
        ("disable-log-requests: false, enforce-eager: false", []),
        ("enable-auto-tool-choice: true", ["error flag/unknown"]),
        ("disable-log-requests: true", ["error flag/removed"]),
        ("next-dynamo-option: 1", ["error flag/unknown"]),
        ("enable-prefix-caching: false", ["warning flag/no-effect"]),
        ("enable-prefix-caching: false, no-enable-prefix-caching: true", []),
        ("enforce-eager: 'true'", ["error flag/invalid-value"]),
        ("hf-overrides: {a: 1}", ["error flag/invalid-value"]),
    ],
)
def test_a_dynamo_recipe(arguments, expected):
    assert verdicts({"r.yaml": recipe("vllm/vllm-openai:v0.25.1", arguments, engine="vllm")}) == expected


@pytest.mark.parametrize(("tag", "expected"), [("v0.25.1", ["warning flag/no-effect"]), ("v0.35.0", [])])
def test_false_in_a_config_file_depends_on_the_release(tag, expected):
    options = "enable-prefix-caching: false\nhf-overrides: {a: 1}\nmax-num-seqs: 4\n"
    assert verdicts({"a.sh": script(f"vllm {tag}", "--config e.yaml --max-num-seqs 8"), "e.yaml": options}) == expected


def test_false_is_not_reported_for_an_unknown_build_where_the_default_has_changed():
    arguments = "numa-bind: false, enable-prefix-caching: false"
    [finding] = judged({"r.yaml": recipe("vllm/vllm-openai:nightly", arguments, engine="vllm")})
    assert "enable-prefix-caching" in finding["message"]


def test_the_options_of_a_config_file_are_judged_there():
    [finding] = judged({"a.sh": script("vllm v0.25.1", "--config e.yaml"), "e.yaml": "port: 1\nswap-spaces: 4\n"})
    assert (finding["rule"], finding["path"], finding["line"]) == ("flag/unknown", "e.yaml", 2)


def test_a_bump_brings_back_the_faults_of_an_untouched_script():
    configs = config("one", "lmsysorg/sglang:v0.5.16"), config("two", "lmsysorg/sglang:v0.5.17")
    files = repository(*configs, before="export SGL_ENABLE_JIT_DEEPGEMM=0", arguments="--cuda-graph-max-bs 8")
    found = judged(files, {MASTER: ("v0.5.16", "v0.5.21")})
    assert [(one["severity"], one["rule"], one["configs"]) for one in found] == [
        ("error", "flag/removed", ["one"]),
        ("warning", "env/sgl-prefix", ["one"]),
    ]


def test_each_key_of_a_config_file_is_read_on_its_own():
    options = 'port: 1\nmax model len: 8\nchat-template: "--"\nswap-spaces: 4\n'
    found = as_json(report({"a.sh": script("vllm v0.25.1", "--config e.yaml"), "e.yaml": options}))
    assert [(one["rule"], one["line"]) for one in found["findings"]] == [("flag/invalid-value", 3), ("flag/unknown", 4)]
    assert any("`max model len`" in one["reason"] for one in found["not_checked"])


PICK = "pick() { DTYPE=bogus; }\n"
SOURCED = 'source "$(dirname "$0")/lib.sh"\n'


@pytest.mark.parametrize("call", ["pick", "pick || exit 1"])
@pytest.mark.parametrize("start", [PICK, SOURCED])
def test_a_function_between_two_servers_is_followed(start, call):
    text = script("vllm v0.19.0", '--dtype "$DTYPE"', before=f"{start}vllm serve first &\n{call}")
    assert verdicts({"a.sh": text, "lib.sh": PICK}) == ["error flag/invalid-value"]


def test_a_flag_that_its_own_value_switches_on_does_not_lack_it():
    before = 'B=${B:-}\nARGS="--seed 1"\nif [[ -n $B ]]; then ARGS="$ARGS --attention-backend $B"; fi'
    assert verdicts(script("vllm v0.19.0", "$ARGS", before)) == []


ADD = 'ARGS+=(--kv-cache-dtype "$X")'


@pytest.mark.parametrize(
    "before",
    [
        f"X=${{X:-}}\nif [[ -n $X ]]; then {ADD}; fi",
        f"X=none\nif [ $X = none ]; then :; else {ADD}; fi",
        f'X=${{X:-}}\n[ -n "$X" ] && echo chosen && {ADD}',
        f'X=${{X:-}}\nON=${{ON:-}}\n[ -n "$ON" ] && [ -n "$X" ] && {ADD}',
        f'X=${{X:-}}\nprobe && [ -n "$X" ] && {ADD}',
        f'X=${{X:-}}\n[ -z "$X" ] || {ADD}',
        f"X=${{X:-none}}\ncase $X in none) ;; *) {ADD};; esac",
        'X=""\nif [[ -n $X ]]; then export VLLM_ENGINE_READY_TIMEOUT_S="$X"; fi',
        'X=auto\nif [[ $X != auto ]]; then vllm serve other --max-num-seqs "$X"; fi',
    ],
)
def test_a_value_is_not_judged_in_a_branch_that_it_rules_out(before):
    assert verdicts(script("vllm v0.19.0", '"${ARGS[@]}"', f"ARGS=()\n{before}")) == []


@pytest.mark.parametrize(
    "before",
    [
        f"X=${{X:-none}}\nif [[ -n $X ]]; then {ADD}; fi",
        f"X=none\nON=${{ON:-}}\nif [[ -n $ON ]]; then {ADD}; fi",
        f"X=${{X:-none}}\nif [[ -z $X ]]; then echo empty; fi\nif [[ -n $ON ]]; then {ADD}; fi",
    ],
)
def test_a_value_is_judged_in_any_other_branch(before):
    assert verdicts(script("vllm v0.19.0", '"${ARGS[@]}"', f"ARGS=()\n{before}")) == ["warning flag/invalid-value"]


def test_arguments_that_only_a_caller_may_add_are_not_listed():
    before = 'ARGS=()\nMORE=${MORE:-}\n[ -n "$S" ] && ARGS+=(--seed 1)\n[ -n "$MORE" ] && ARGS+=($MORE)'
    gaps = report({"a.sh": script("vllm v0.19.0", '"${ARGS[@]}"', before)}).not_checked
    assert [gap for gap in gaps if gap.path == "a.sh"] == []


def test_a_prefix_that_may_be_empty_stays_with_its_word():
    files = {"a.sh": script("vllm v0.19.0", "${BASE}model", 'BASE=""\nif probe; then BASE=/data/; fi', "vllm serve")}
    (launch,) = report(files).side.launches
    assert [word.choices for word in launch.argv] == [("/data/model", "model")]


@pytest.mark.parametrize("condition", ["[[ -n $X && -n $ON ]]", '[ -n "$X" ] && [ "${ON:-0}" = 1 ]'])
def test_a_written_value_is_judged_in_a_branch_that_only_a_default_rules_out(condition):
    before = f"ARGS=()\nX=none\nif {condition}; then {ADD}; fi"
    assert verdicts(script("vllm v0.19.0", '"${ARGS[@]}"', before)) == ["warning flag/invalid-value"]
