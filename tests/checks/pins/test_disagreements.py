from tests.support import places


def test_the_odd_commit_is_the_one_reported():
    files = {"a.sh": "GEMM_REF=5d1c9e0\n", "b.sh": "GEMM_REF=c80f3a6\n", "c.sh": "GEMM_COMMIT=c80f3a6e21\n"}
    assert places(files, rule="pin/") == [("pin/disagree", "a.sh", 1)]


def test_a_family_must_have_one_version():
    files = {"requirements.txt": "nixl==1.3.1\nnixl-cu12==1.3.1\nnixl-cu13==1.2.0\n"}
    assert places(files, rule="pin/") == [("pin/disagree", "requirements.txt", 3)]


def test_a_file_that_chooses_between_commits_is_not_judged():
    assert places({"a.sh": 'if [ "$1" ]; then GEMM_REF=5d1c9e0; else GEMM_REF=c80f3a6; fi\n'}, rule="pin/") == []


def test_recipes_and_hardware_lines_may_differ():
    files = {"a.sh": "GEMM_REF=5d1c9e0\n", "recipes/b.sh": "GEMM_REF=c80f3a6\n", "rocm.sh": "GEMM_REF=77e0a1b\n"}
    assert places(files, rule="pin/") == []


def test_a_repository_can_add_a_family():
    files = {
        ".policy/pins.yaml": "version: 1\nfamilies: {acme: [acme-*]}\n",
        "requirements.txt": "acme-core==1.0.1\nacme-kernels==1.0.0\n",
    }
    assert places(files, rule="pin/") == [("pin/disagree", "requirements.txt", 2)]


def test_the_commits_of_a_pull_request_are_no_dependency():
    keys = ("SOURCE_HEAD_SHA", "MERGE_COMMIT", "ORIGINAL_BASE_SHA")
    files = {f"{value}.sh": "".join(f"{key}={value}\n" for key in keys) for value in ("5d1c9e0", "c80f3a6")}
    assert places(files, rule="pin/") == []
    files = {"a.sh": "GEMM_HEAD_SHA=5d1c9e0\n", "b.sh": "GEMM_REF=c80f3a6\n", "c.sh": "GEMM_REF=c80f3a6\n"}
    assert places(files, rule="pin/") == [("pin/disagree", "a.sh", 1)]


def test_the_revisions_of_a_database_are_no_pins():
    files = {f"db/migrations/{value}.py": f'down_revision = "{value}"\n' for value in ("5d1c9e07ab31", "c80f3a6e21d4")}
    assert places(files, rule="pin/") == []
