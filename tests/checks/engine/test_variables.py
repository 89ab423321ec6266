import pytest

from tests.checks.engine.scripts import config, judged, repository, script, verdicts


def exporting(release, *pairs):
    return script(release, before="\n".join(f"export {pair}" for pair in pairs))


@pytest.mark.parametrize(
    ("release", "pair"),
    [
        ("sglang v0.5.12", "SGLANG_ENABLE_JIT_DEEPGEMM=N"),
        ("sglang v1.0.1", "SGLANG_ENABLE_JIT_DEEPGEMM=off"),
        ("sglang v1.0.1", "SGLANG_ENABLE_JIT_DEEPGEMM="),
        ("sglang v0.5.8.post1", "SGLANG_JIT_DEEPGEMM_FAST_WARMUP=1"),
        ("sglang v0.5.12", "SGLANG_CUSTOM_ALLREDUCE_ALGO=oneshot"),
        ("sglang v1.0.1", "SGLANG_MM_RS_THREADS=4"),
        ("sglang v0.5.12", "VLLM_ANYTHING=1"),
        ("vllm v0.27.1", "VLLM_ROCM_USE_AITER=True"),
        ("vllm v0.27.1", "VLLM_USE_NCCL_SYMM_MEM=$(probe)"),
        ("vllm v0.27.1", "MAX_JOBS=4"),
        ("vllm v0.27.1", "VLLM_USE_NCCL_SYMM_MEM={{symmetric}}"),
        ("vllm v9.0.0", "VLLM_NEXT_WEEK=1"),
    ],
)
def test_what_the_release_reads_passes(release, pair):
    assert verdicts(exporting(release, pair)) == []


@pytest.mark.parametrize(
    ("release", "pair", "verdict", "words"),
    [
        ("sglang v0.5.12", "SGL_ENABLE_JIT_DEEPGEMM=0", "error env/sgl-prefix", "use `SGLANG_ENABLE_JIT_DEEPGEMM`"),
        ("sglang dev", "SGL_ENABLE_JIT_DEEPGEMM=0", "error env/sgl-prefix", "use `SGLANG_ENABLE_JIT_DEEPGEMM`"),
        ("sglang v1.0.1", "SGL_ENABLE_JIT_DEEPGEMM=0", "error env/removed", "stops at startup"),
        ("sglang v0.5.12", "SGL_FORCE_SHUTDOWN=1", "warning env/sgl-prefix", "keep it until 1.0.1"),
        ("sglang v0.5.12", "SGL_DISABLE_TP_MEMORY_INBALANCE_CHECK=1", "error env/sgl-prefix", "without being inverted"),
        ("sglang v0.5.12", "SGLANG_FORCE_SHUTDOWN=1", "warning env/unread", "declares but never reads"),
        ("sglang v0.5.8", "SGLANG_JIT_DEEPGEMM_FAST_WARMUP=1", "warning env/unread", "first read in 0.5.8.post1"),
        ("sglang v0.5.12", "SGLANG_ENABLE_JIT_DEEPGEM=0", "warning env/unread", "mean `SGLANG_ENABLE_JIT_DEEPGEMM`"),
        ("sglang v0.5.21", "SGLANG_ENABLE_THINKING=1", "warning env/unread", "use `SGLANG_DEFAULT_THINKING`"),
        ("sglang v0.5.9", "SGLANG_ENABLE_FLASHINFER_GEMM=1", "warning env/deprecated", "use `--fp8-gemm-backend"),
        ("sglang v0.5.16", "SGLANG_QUEUED_TIMEOUT_MS=500", "warning env/deprecated", "divide the value by 1000"),
        ("sglang v0.5.12", "SGLANG_ENABLE_JIT_DEEPGEMM=off", "warning env/invalid-value", "the default applies"),
        ("sglang v1.0.1", "SGLANG_ENABLE_JIT_DEEPGEMM=2", "error env/invalid-value", "stops at startup"),
        ("sglang v1.0.1", "SYNC_TOKEN_IDS_ACROSS_TP=1", "error env/removed", "`SGLANG_SYNC_TOKEN_IDS_ACROSS_TP`"),
        ("vllm v0.27.1", "VLLM_USE_NCCL_SYMM_MEM=true", "error env/invalid-value", "such as 1 or 0"),
        ("vllm v0.27.1", "VLLM_ROCM_USE_AITER=yes", "warning env/invalid-value", "counts as false"),
        ("vllm v0.35.0", "VLLM_USE_V2_MODEL_RUNNER=0", "error env/removed", "removed in vLLM 0.34.0"),
        ("vllm v0.35.0", "VLLM_USE_V2_MODEL_RUNNER=1", "warning env/deprecated", "any value but `1`"),
    ],
)
def test_a_fault_says_what_changed_and_what_to_write(release, pair, verdict, words):
    [finding] = judged(exporting(release, pair))
    assert f"{finding['severity']} {finding['rule']}" == verdict
    assert words in finding["message"]


@pytest.mark.parametrize(
    ("old", "new", "loser"),
    [
        ("SGL_ENABLE_JIT_DEEPGEMM", "SGLANG_ENABLE_JIT_DEEPGEMM", "SGLANG_ENABLE_JIT_DEEPGEMM"),
        ("SGLANG_NSA_FUSE_TOPK", "SGLANG_DSA_FUSE_TOPK", "SGLANG_NSA_FUSE_TOPK"),
    ],
)
def test_a_conflict_names_the_one_that_loses(old, new, loser):
    [conflict] = [
        one for one in judged(exporting("sglang v0.5.16", f"{old}=0", f"{new}=1")) if "conflict" in one["rule"]
    ]
    assert conflict["message"].startswith(f"`{loser}=")
    assert "warning env/conflict" not in verdicts(exporting("sglang v0.5.16", f"{old}=1", f"{new}=1"))


def test_a_name_that_another_script_reads_is_the_repositorys_own():
    files = {"a.sh": exporting("sglang v0.5.12", "SGLANG_OUR_LOGS=1")}
    assert verdicts(files) == ["warning env/unread"]
    assert verdicts(files | {"lib/logs.sh": 'test -n "${SGLANG_OUR_LOGS:-}"\n'}) == []


@pytest.mark.parametrize(
    ("path", "text", "is_read"),
    [
        ("main.go", 'dir := os.Getenv("SGLANG_OUR_LOGS")', True),
        ("main.go", 'dir, ok := os.LookupEnv("SGLANG_OUR_LOGS")', True),
        ("main.go", 'const logsEnv = "SGLANG_OUR_LOGS"', True),
        ("main.rs", 'let dir = std::env::var("SGLANG_OUR_LOGS");', True),
        ("main.rs", 'const ENV_LOGS: &str = "SGLANG_OUR_LOGS";', True),
        ("main.js", "const dir = process.env.SGLANG_OUR_LOGS;", True),
        ("fork.patch", '+    os.environ.get(\n+        "SGLANG_OUR_LOGS")', True),
        ("main.go", 'os.Setenv("SGLANG_OUR_LOGS", "1")', False),
        ("main.py", 'os.putenv("SGLANG_OUR_LOGS", "1")', False),
        ("notes.md", "echo $SGLANG_OUR_LOGS", False),
    ],
)
def test_a_name_that_a_program_or_a_patch_reads_is_the_repositorys_own(path, text, is_read):
    files = {"a.sh": exporting("sglang v0.5.12", "SGLANG_OUR_LOGS=1"), path: text}
    assert any(one["path"] == "a.sh" for one in judged(files)) != is_read


def test_the_old_prefix_is_found_without_a_launch():
    assert verdicts("export SGL_ENABLE_JIT_DEEPGEMM=0\nexport SGL_OURS=1 SGLANG_OURS=1\n") == ["error env/sgl-prefix"]


@pytest.mark.parametrize(("other", "expected"), [("v0.5.14", []), ("v0.5.11", ["warning env/unread"])])
def test_a_branch_that_no_point_takes_must_be_at_fault_for_every_config(other, expected):
    configs = config("one", "lmsysorg/sglang:v0.5.9"), config("two", f"lmsysorg/sglang:{other}")
    files = repository(*configs, before="if [[ $MODEL == big ]]; then export SGLANG_DP_USE_GATHERV=1; fi")
    assert verdicts(files) == expected
