import pytest

from checker.profiles import routes
from tests.profiles.samples import KEY, MASTER, MULTI, SCRIPT, SERVE, argvs, disaggregated, edited, master, scripted
from tests.support import as_json, findings, report, snapshot

RUNNER, OTHER = "runners/launch_h200-lab.sh", "runners/launch_h200-old.sh"
LABELS = "configs/runners.yaml"
FOLDER = "benchmarks/single_node/fixed_seq_len/"
NAME = "benchmarks/single_node/${SCENARIO_SUBDIR}${EXP_NAME%%_*}_${PRECISION}_h200"
DOCKER = 'docker run --rm -v "$GITHUB_WORKSPACE:/ix" -w /ix'
LIBRARY = """\
require() {
    local missing=()
    for name in "$@"; do
        if [[ -z "${!name:-}" ]]; then missing+=("$name"); fi
    done
    if [[ ${#missing[@]} -gt 0 ]]; then exit 1; fi
}
"""


def started(runner, *rows, other=None, **fields):
    machines = "h200-lab_0, h200-lab_1" + (", h200-old_0" if other else "")
    files = {**scripted(*rows, **fields), RUNNER: runner, LABELS: f"labels: {{h200: [{machines}]}}\n"}
    return {**files, OTHER: other} if other else files


def verdicts(files, edits=None):
    return [(finding["rule"], finding["severity"]) for finding in findings(files, edits, rule="recipe/")]


@pytest.mark.parametrize(
    "call",
    [
        "bash {}",
        "./{}",
        'exec bash "$GITHUB_WORKSPACE/{}"',
        "id=$(sbatch --parsable -N 1 {})",
        "srun --container-image=$IMAGE --container-mounts=$PWD:/ix --container-workdir=/ix --export=ALL,A=1 bash {}",
        DOCKER + " -e MODEL -e TP=$TP -e CONC --entrypoint bash $IMAGE /ix/{}",
        DOCKER + ' --env-file job.env $IMAGE bash -c "cd /ix && bash {}"',
        'srun bash -c "' + DOCKER + ' -e MODEL -e TP -e CONC $IMAGE bash {}"',
        "if [[ -f " + FOLDER + "absent.sh ]]; then exit 1; fi; bash tools/probe.sh; bash {}; exit 1",
    ],
)
def test_the_script_that_the_runner_calls_is_judged(call):
    own = f"{FOLDER}lark_fp8_h200-lab.sh"
    files = {**started(call.format(f"{NAME}-lab.sh"), script="exit 1\n"), own: SERVE, "tools/probe.sh": "nvidia-smi\n"}
    side = snapshot(files)
    assert [job.path for job in side.jobs] == [own]
    assert argvs(side) == ["--model-path example/Lark-70B --tp 8 --max-running-requests 4"]
    assert side.layout.keys_using([own]) == {KEY}
    assert verdicts(files) == []


def test_variables_and_arguments_come_from_the_runner():
    runner = f"export PAGE=$((TP * 2)) MODEL=/models/lark PORT=1; hidden=1; LIMIT=$CONC bash {SCRIPT} $PRECISION"
    side = snapshot(started(runner, script="vllm serve $MODEL $PAGE $PORT $LIMIT $1 $hidden\n"))
    assert argvs(side) == ["example/Lark-70B 16 <?PORT> 4 fp8"]


def test_a_runner_that_ignores_speculation_is_a_mismatch():
    unused = SCRIPT.replace(".sh", "_mtp.sh")
    files = started(f"bash {NAME}.sh", "{tp: 8, spec-decoding: mtp, conc-list: [4]}")
    files[unused] = "python3 -m sglang.launch_server --speculative-algorithm EAGLE\n"
    assert verdicts(files) == [("recipe/mismatch", "error")]
    assert [launch.path for launch in snapshot(files).launches if launch.point is None] == [unused]


def test_a_script_leads_through_sbatch_to_the_engine():
    files = started(f"bash {SCRIPT}", script='sbatch --export=MODEL,SIZE=$TP "$(dirname "$0")/job.slurm"\n')
    files[f"{FOLDER}job.slurm"] = f"srun bash {FOLDER}serve.sh\n"
    files[f"{FOLDER}serve.sh"] = "vllm serve $MODEL -tp $SIZE $CONC\n"
    launches = [launch for job in snapshot(files).jobs for launch in job.launches]
    assert [[word.text for word in launch.argv] for launch in launches] == [["example/Lark-70B", "-tp", "8", "<?CONC>"]]


@pytest.mark.parametrize(
    ("runner", "other", "expected"),
    [
        (f"bash {NAME}x.sh", None, [("recipe/missing-file", "error")]),
        (f"bash {NAME}x.sh", f"bash {NAME}.sh", [("recipe/missing-file", "warning")]),
        (f"bash {NAME}x$SUFFIX.sh", None, [("recipe/missing-file", "warning")]),
        (f"cp /opt/a.sh {NAME}x.sh; bash {NAME}x.sh", None, [("recipe/missing-file", "warning")]),
        (f"docker run $IMAGE bash {NAME}x.sh", None, [("recipe/missing-file", "warning")]),
        (f"{DOCKER} -w /opt $IMAGE bash {NAME}x.sh", None, []),
        ('bash "$(pick)"', None, []),
        (f"[[ $FRAMEWORK == vllm ]] || exit 1; bash {SCRIPT}", None, [("recipe/runner-exits", "error")]),
        ("exit 1", f"bash {SCRIPT}", [("recipe/runner-exits", "warning")]),
        ("exit 1", 'bash "$(pick)"', [("recipe/runner-exits", "warning")]),
        (f"salloc || exit 1; [[ -n $TOKEN ]] || exit 1; bash {SCRIPT}", None, []),
        ("if then", None, []),
        ("if on_cluster; then submit; exit 0; fi; exit 1", None, []),
        ("if [[ -n $NEW_WAY ]]; then submit; exit; fi; exit 1", None, []),
        (f"if [[ -n $NEW_WAY ]]; then exec submit; fi; bash {NAME}x.sh", None, [("recipe/missing-file", "warning")]),
        (f"if [[ -n $STOP ]]; then exit 2; fi; bash {NAME}x.sh", None, [("recipe/missing-file", "error")]),
        ("id=$(exit 1); exec submit", None, []),
    ],
)
def test_only_a_sure_failure_on_every_machine_is_an_error(runner, other, expected):
    assert verdicts(started(runner, other=other)) == expected


@pytest.mark.parametrize(
    ("runner", "severity"),
    [
        (f"bash {NAME}.sh", "error"),
        (f"[[ -f {NAME}.sh ]] || exit 1; bash {NAME}.sh", "error"),
        ('bash "$(pick)"', "warning"),
    ],
)
def test_an_expected_script_that_is_missing(runner, severity):
    assert verdicts(started(runner, path=f"{FOLDER}other.sh")) == [("recipe/missing-file", severity)]


def test_a_server_in_the_background_needs_its_variables_too():
    files = started(f"{DOCKER} -e MODEL -e CONC $IMAGE bash {SCRIPT}", script=f"set -u\n{SERVE.strip()} &\nwait\n")
    (finding,) = findings(files, rule="recipe/")
    assert (finding["rule"], "pass `TP` on" in finding["message"]) == ("recipe/dropped-input", True)


def test_machines_without_a_runner_are_a_warning():
    files = {**started(f"bash {SCRIPT}"), LABELS: "labels: {h200: [h200-lab_0, h200-new_0]}\n"}
    (finding,) = findings(files, rule="recipe/")
    assert finding["severity"] == "warning"
    assert "runners/launch_h200-new.sh does not exist" in finding["message"]


def test_a_mismatch_in_a_guessed_script_is_a_warning():
    files = started('bash "$(pick)"', "{tp: 8, spec-decoding: eagle, conc-list: [4]}")
    assert verdicts(files) == [("recipe/mismatch", "warning")]


@pytest.mark.parametrize(
    "check",
    [
        ': "${DP_ATTENTION:?}"',
        'mode="${DP_ATTENTION:?}"',
        "set -u; mode=$DP_ATTENTION",
        'export MODE="${DP_ATTENTION:?}"',
        'if [[ -z "$DP_ATTENTION" ]]; then exit 1; fi',
        "source benchmarks/benchmark_lib.sh; require MODEL FROM_ELSEWHERE DP_ATTENTION",
    ],
)
@pytest.mark.parametrize(
    ("wrapper", "drops"),
    [
        (f"{DOCKER} -e MODEL -e TP $IMAGE", True),
        ("srun --export=MODEL,TP", True),
        ("env -u DP_ATTENTION", True),
        (f"{DOCKER} -e MODEL -e TP -e CONC -e DP_ATTENTION $IMAGE", False),
        (f"{DOCKER} $(flags) -e MODEL $IMAGE", False),
        ("docker exec -e MODEL server", False),
    ],
)
def test_a_required_variable_must_be_passed_on(check, wrapper, drops):
    files = started(f"{wrapper} bash {SCRIPT}", script=f'echo "${{ISL:-}}"\n{check}\n{SERVE}')
    found = findings({**files, "benchmarks/benchmark_lib.sh": LIBRARY}, rule="recipe/")
    expected = [("recipe/dropped-input", "error", RUNNER)] if drops else []
    assert [(finding["rule"], finding["severity"], finding["path"]) for finding in found] == expected
    assert all("pass `DP_ATTENTION` on" in finding["message"] for finding in found)


@pytest.mark.parametrize(
    ("table", "expected"),
    [("finch: /a", [("recipe/unknown-alias", "warning")]), ("$MODEL_PREFIX: /a", []), ("$(name): /a", [])],
)
def test_a_model_alias_must_be_in_the_runners_table(table, expected):
    runner = f"cat > srtslurm.yaml <<EOF\nmodel_paths:\n  {table}\nEOF\nsrtctl apply -f $CONFIG_FILE\nexit 1\n"
    files = {**started(runner), **disaggregated()}
    assert verdicts(files) == expected
    assert verdicts(edited(files, MULTI, "path: lark", "path: /models/lark")) == []


@pytest.mark.parametrize(
    ("edit", "replaces"),
    [
        (r'sed -i -E "s/^([[:space:]]*)isl:.*/\1isl: ${ISL}/"', True),
        (r'sed -i "s|^\s*isl: .*|  isl: $ISL|"', True),
        (r"sed -i -e '/^benchmark:/,$ s/\bisl:.*/isl: 1024/'", True),
        ('yq -i ".benchmark.isl = $ISL"', True),
        ('sed -i "s/^name:.*/name: lark/"', False),
        ("sed -i '/isl:/a  seed: 1'", False),
        ('[[ $PRECISION == fp4 ]] && sed -i "s/isl:.*/isl: $ISL/"', False),
    ],
)
def test_a_value_that_the_runner_replaces_in_the_recipe_is_not_compared(edit, replaces):
    files = {**started(f"{edit} $CONFIG_FILE\nsrtctl apply -f $CONFIG_FILE\n"), **disaggregated()}
    files = edited(edited(files, MULTI, "isl: 1024", "isl: 8192"), MULTI, "osl: 1024", "osl: 8")
    found = as_json(report(files))
    keys = [finding["message"].split("`")[-2] for finding in found["findings"] if finding["rule"] == "recipe/mismatch"]
    assert sorted(keys) == (["osl: 8"] if replaces else ["isl: 8192", "osl: 8"])
    assert any("replace its `isl`" in gap["reason"] for gap in found["not_checked"]) == replaces


def test_a_runner_that_stops_replacing_a_value_brings_the_mismatch():
    files = {**started('sed -i "s/isl:.*/isl: $ISL/" $CONFIG_FILE\nsrtctl apply -f $CONFIG_FILE\n'), **disaggregated()}
    files = edited(files, MULTI, "isl: 1024", "isl: 8192")
    assert verdicts(files, {RUNNER: ("s/isl:.*/isl", "s/name:.*/name")}) == [("recipe/mismatch", "error")]


def test_an_edit_of_a_runner_reaches_its_configs():
    files = started(f"bash {NAME}.sh\n")
    assert verdicts(files, {RUNNER: ("h200", "h200x")}) == [("recipe/missing-file", "error")]


def test_a_label_that_moves_to_other_machines_reaches_its_configs():
    files = {**started(f"bash {NAME}.sh\n"), OTHER: "exit 1\n"}
    assert verdicts(files, {LABELS: "labels: {h200: [h200-old_0]}\n"}) == [("recipe/runner-exits", "error")]


def test_a_runner_is_evaluated_once_for_each_set_of_inputs_that_it_reads(monkeypatch):
    files = started(f"bash {NAME}.sh\n", "{tp: 4, conc-list: [4, 8]}", "{tp: 8, conc-list: [4]}")
    files[MASTER] += master(key="same") + master(key="finch", model_prefix="finch", model="example/Finch")
    evaluated, evaluate = [], routes.evaluate
    monkeypatch.setattr(routes, "evaluate", lambda *given: evaluated.append(given) or evaluate(*given))
    side = snapshot(files)
    assert side.layout.keys_using([SCRIPT]) == {KEY, "same"}
    assert not evaluated
    assert len(side.jobs) == 5
    assert len(evaluated) == 2


def test_rows_that_say_offloading_get_the_workflows_memory():
    files = scripted("{tp: 8, offloading: cpu, conc-list: [4]}", script="vllm serve $OFFLOADING $TOTAL_CPU_DRAM_GB\n")
    assert argvs(snapshot(files)) == ["cpu 600"]


@pytest.mark.parametrize(
    "runner",
    [
        "bash {}lark_own.sh",
        "name=own\nbase=lark_$name\nbash {}${{base}}.sh",
        "ending=.sh\nbash {}${{MODEL_PREFIX}}_own$ending",
        ": ${{name:=own}}\nbash {}lark_$name.sh",
        "script=\nbash {}${{script:-lark_own.sh}}",
        "for name in \\\n  own; do\n  bash {}lark_$name.sh\ndone",
        "names=(\n  own\n)\nbash {}lark_${{names[0]}}.sh",
        "start() {{\n  bash {}lark_$1.sh\n}}\nstart own",
        "pick() {{\n  echo own\n}}\nbash {}lark_$(pick).sh",
        "case $TP in\n  8) name=own ;;\nesac\nbash {}lark_$name.sh",
    ],
)
def test_a_config_is_found_however_its_runner_builds_the_name(runner):
    own = f"{FOLDER}lark_own.sh"
    assert snapshot({**started(runner.format(FOLDER)), own: SERVE}).layout.keys_using([own]) == {KEY}


def test_a_word_that_goes_into_no_name_starts_no_evaluation(monkeypatch):
    monkeypatch.setattr(routes, "evaluate", None)
    other = SCRIPT.replace("lark", "wren")
    runner = f"[[ $MODEL_PREFIX == wren ]] && MODEL=/models/wren\nbash {NAME}.sh\n"
    assert snapshot({**started(runner), other: SERVE}).layout.keys_using([other]) == set()


def test_a_route_is_found_again_when_what_the_runner_sources_changes():
    files = {**started("source runners/pick.sh\nbash $script\n"), "runners/pick.sh": f"script={SCRIPT}\n"}
    edits = {"runners/pick.sh": f"script={FOLDER}absent.sh\n"}
    assert verdicts(files) == []
    assert verdicts(files, edits) == [("recipe/missing-file", "error")]


@pytest.mark.parametrize(
    "runner",
    [
        f"KIND=sh\nbash {NAME}_big.$KIND",
        f"name={NAME}.sh\nbash ${{name/h200/h200_big}}",
        f'printf -v name "%s_%s.sh" {NAME} big\nbash $name',
        f'printf -v name "%s_%s.sh" {NAME} \\\n  big\nbash $name',
        f"[[ size-big =~ size-(.*) ]]\nbash {NAME}_${{BASH_REMATCH[1]}}.sh",
    ],
)
def test_an_edit_reaches_its_config_however_the_runner_builds_the_name(runner):
    own = SCRIPT.replace(".sh", "_big.sh")
    assert verdicts({**started(runner), own: SERVE}, {own: ("$TP", "4")}) == [("recipe/mismatch", "error")]


@pytest.mark.parametrize("start", ["wren_", "${FAMILY}_"])
def test_an_edit_reaches_its_config_if_the_runner_gives_the_model_another_name(start):
    own = SCRIPT.replace("lark", "wren")
    files = {**started(f"FAMILY=wren\nbash {FOLDER}{start}fp8_h200.sh"), own: SERVE}
    assert verdicts(files, {own: ("$TP", "4")}) == [("recipe/mismatch", "error")]


@pytest.mark.parametrize("runner", ["source runners/common.sh", "bash runners/common.sh"])
def test_an_edit_reaches_its_config_if_a_helper_of_the_runner_builds_the_name(runner):
    own = SCRIPT.replace(".sh", "_big.sh")
    files = {**started(runner), "runners/common.sh": f"bash {NAME}_big.sh\n", own: SERVE}
    assert verdicts(files, {own: ("$TP", "4")}) == [("recipe/mismatch", "error")]
