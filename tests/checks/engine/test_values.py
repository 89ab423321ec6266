"""Values that an engine refuses after parsing them."""

import json

import pytest

from checker.core.errors import UsageError
from tests.checks.engine.scripts import judged, script, verdicts

NEW, SGLANG = "vllm v0.36.0", "sglang v1.0.1"
ERROR, WARNING = ["error flag/invalid-value"], ["warning flag/invalid-value"]


@pytest.mark.parametrize(
    ("release", "arguments", "said"),
    [
        (NEW, """--speculative-config '{"method":"mtp","num_speculative_token":1}'""", "mean `num_speculative_tokens`"),
        (NEW, """--speculative-config '{"method":"EAGLE3"}'""", "did you mean `eagle3`"),
        (NEW, """--speculative-config '{"num_speculative_tokens":"two"}'""", "write a whole number"),
        (NEW, """--speculative-config '{"num_speculative_tokens":0}'""", "that is above 0"),
        (NEW, """--speculative-config '{"steps":2,"num_speculative_tokens":'"$(count)"'}'""", "no key `steps`"),
        (NEW, "--speculative-config '[1]'", "write a JSON object"),
        (NEW, """-cc '{"pass_config":{"fuse_everything":true}}'""", "no key `pass_config.fuse_everything`"),
        (NEW, """-cc '{"fuse_norm_quant":true}'""", "put it under `pass_config`"),
        (NEW, """-cc '{"cudagraph_capture_sizes":[1,2.5]}'""", "`cudagraph_capture_sizes[1]`"),
        (NEW, """-cc '{"level":3}'""", "was removed in vLLM 0."),
        (NEW, "-cc.cudagraph_mode=FULL_DECODE", "did you mean `FULL_DECODE_ONLY`"),
        (NEW, "--attention-config.flash_attn_version '\"3\"'", "without quotes"),
        (NEW, """--kv-transfer-config '{"kv_connector":"NixlConector"}'""", "did you mean `NixlConnector`"),
        (NEW, "--gpu-memory-utilization 90", "above 0 and at most 1"),
        (NEW, "--enable-lora --max-loras 0", "at least 1"),
        (NEW, "--kv-cache-dtype fp8_e4m4", "did you mean"),
        (NEW, "--moe-backend tritn", "did you mean `triton`"),
        (NEW, "--limit-mm-per-prompt image=1", "takes JSON"),
        (NEW, "--enable-auto-tool-choice --tool-call-parser hermez", "did you mean `hermes`"),
        ("vllm v0.9.2", "--enable-auto-tool-choice --tool-call-parser glm47", "first ships in"),
        (SGLANG, "--speculative-algorithm MTP", "it takes"),
        (SGLANG, """--kv-events-config '{"hwm":"many"}'""", "write a whole number"),
        (SGLANG, """--model-loader-extra-config '{"enable_multithread_load":True}'""", "in lower case"),
        (SGLANG, """--model-loader-extra-config '{"num_thread":8}'""", "did you mean `num_threads`"),
        (SGLANG, """--enable-lora --lora-paths a=b '{"lora_name":"c"}'""", "lacks the key `lora_path`"),
    ],
)
def test_a_refused_value_says_what_to_write(release, arguments, said):
    (finding,) = (found for found in judged(script(release, arguments)) if found["rule"] == "flag/invalid-value")
    assert finding["severity"] == "error"
    assert said in finding["message"]


@pytest.mark.parametrize(
    ("release", "arguments"),
    [
        (NEW, """--speculative-config '{"method":"ngram","num-speculative-tokens":"3","enforce_eager":"False"}'"""),
        (NEW, """--speculative-config '{"num_speculative_tokens":2.0}'"""),
        (NEW, """--speculative-config '{"method":"'"$(pick)"'"}'"""),
        (NEW, """-cc '{"cudagraph_mode":"piecewise","mode":3,"max_cudagraph_capture_size":2k}'"""),
        (NEW, "-cc.max_cudagraph_capture_size 2k -cc.custom_ops+ +rms_norm,all"),
        (NEW, """--kv-transfer-config '{"kv_connector":"Ours","kv_role":"kv_both","kv_connector_module_path":"o"}'"""),
        (NEW, "--max-model-len -1 --attention-backend flash_attn --moe-backend Flashinfer-Cutlass"),
        (NEW, "--max-loras 0"),
        (NEW, "--tool-call-parser ours"),
        (NEW, "--enable-auto-tool-choice --tool-call-parser ours --tool-parser-plugin ours.py"),
        (NEW, "--distributed-executor-backend ours.Executor"),
        ("vllm v0.11.0", "-O 3"),
        ("vllm v0.10.0", """--compilation-config '{"level":3}'"""),
        ("vllm v0.9.2", "--compilation-config 3"),
        ("vllm v0.9.0", "--limit-mm-per-prompt image=1"),
        (SGLANG, "--speculative-algorithm nextn"),
        (SGLANG, """--load-format sharded_state --model-loader-extra-config '{"pattern":"p"}'"""),
        (SGLANG, """--kv-events-config '{"publisher":"zmq","other":1}'"""),
    ],
)
def test_what_the_engine_takes(release, arguments):
    assert verdicts(script(release, arguments)) == []


@pytest.mark.parametrize(
    ("arguments", "refused"),
    [
        ("--gpu-memory-utilization 90 --gpu-memory-utilization 0.9", False),
        ("""--speculative-config '{"no":1}' --speculative-config.method ngram""", False),
        ("""-cc '{"no":1}' -cc '{"mode":3}'""", True),
        ("-cc.mode 9 -cc.mode 3", False),
    ],
)
def test_only_the_parser_looks_at_a_value_that_is_replaced(arguments, refused):
    assert (ERROR[0] in verdicts(script(NEW, arguments))) == refused


@pytest.mark.parametrize(
    ("arguments", "before"),
    [
        ("--max-num-seqs 0 $(more)", ""),
        ("$(more) --reasoning-parser ours", ""),
        ("--quantization ours", "export VLLM_PLUGINS=ours"),
        ("--quantization ours", "pip install vllm-ours==1.0"),
    ],
)
def test_a_value_that_something_unseen_may_mend_is_a_warning(arguments, before):
    assert verdicts(script(NEW, arguments, before)) == WARNING


@pytest.mark.parametrize("tag", ["v0.4.1", "v0.4.6", "v0.4.9-rocm630-20250710"])
def test_an_old_release_is_not_judged_by_what_newer_ones_retired(tag):
    assert verdicts(script(f"sglang {tag}", "--enable-ep-moe", "export SGL_ENABLE_JIT_DEEPGEMM=0")) == []


@pytest.mark.parametrize("model", ["ours/Tiny-int4-AutoRound", "/models/current", '"$(pick)"'])
def test_a_checkpoint_may_choose_its_own_quantization(model):
    assert verdicts(script(NEW, "--quantization int_four", command=f"vllm serve {model}")) == WARNING
    assert verdicts(script(NEW, "--quantization auto_round", command=f"vllm serve {model}")) == []


def test_another_makers_image_may_register_any_name():
    launch = "# policy: image={}:v0.20.0-ours\nvllm serve m --load-format ours\n"
    assert verdicts(launch.format("vllm/vllm-openai")) == WARNING
    assert verdicts(launch.format("ours/vllm-openai")) == []


def test_a_nightly_is_warned_only_of_what_every_release_refuses():
    assert verdicts(script("vllm nightly", "--gpu-memory-utilization 90")) == WARNING
    assert verdicts(script("vllm nightly-0a1b2c3", "--reasoning-parser next -cc.next_key 1")) == []


def test_an_overlay_names_what_a_plugin_registers():
    overlay = "version: 1\nflags: [{names: [--quantization], plugged: [ours], evidence: our plugin}]\n"
    files = {"a.sh": script(NEW, "--quantization ours")}
    assert verdicts(files) == ERROR
    assert verdicts(files | {".policy/engines/vllm.overlay.yaml": overlay}) == []


def test_a_broken_schema_in_an_overlay_is_named():
    overlay = "version: 1\nflags: [{names: [--seed], evidence: ours, fits: {anyOf: [{minimum: low}]}}]\n"
    with pytest.raises(UsageError, match=r"vllm\.overlay\.yaml:2.*`minimum` of a schema"):
        judged({"a.sh": script(NEW, "--seed 1"), ".policy/engines/vllm.overlay.yaml": overlay})


def test_a_catalog_of_the_first_format_still_judges_keys():
    flags = {"--tuning": {"9.0.0": {"type": "json", "keys": ["depth"]}}}
    stored = {"version": 1, "engine": "vllm", "releases": {"9.0.0": {}}, "traits": {}, "flags": flags, "variables": {}}
    files = {".policy/engines/vllm.json": json.dumps(stored)}
    assert verdicts(files | {"a.sh": script("vllm v9.0.0", "--tuning.depth 1")}) == []
    assert verdicts(files | {"a.sh": script("vllm v9.0.0", "--tuning.width 1")}) == ERROR


@pytest.mark.parametrize(
    ("release", "arguments", "expected"),
    [
        ("vllm v0.20.1", "--dyn-tool-call-parser hermes --no-enable-rl --discovery-back etcd", []),
        ("vllm v0.20.1", "--dyn-tool-call-praser hermes", ["error flag/unknown"]),
        ("vllm v0.20.1", "--quite-new", ["error flag/unknown"]),
        (NEW, "--max-num-sequs 8", ["error flag/unknown"]),
        (NEW, "--quite-new", ["warning flag/unknown"]),
    ],
)
def test_a_flag_that_neither_dynamo_nor_its_engine_has(release, arguments, expected):
    assert verdicts(script(release, arguments, command="python3 -m dynamo.vllm --model m")) == expected


@pytest.mark.parametrize(
    ("tag", "expected"),
    [("1.2.1", ["error flag/unknown"]), ("0.8.1-cuda13", ["error flag/unknown"]), ("our-build", [])],
)
@pytest.mark.parametrize("engine", ["sglang", "vllm"])
def test_an_image_of_dynamo_holds_the_release_that_it_pins(engine, tag, expected):
    image = f"nvcr.io/nvidia/ai-dynamo/{engine}-runtime:{tag}"
    found = verdicts(f"# policy: image={image}\npython3 -m dynamo.{engine} --model m --dtyppe auto\n")
    assert [verdict for verdict in found if verdict.startswith("error")] == expected
