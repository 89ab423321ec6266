"""Commands that may end a script although they are not `exit`."""

import pytest

from tests.support import report


@pytest.mark.parametrize(
    ("before", "severity"),
    [
        ("kill -9 $$", "warning"),
        ("source /opt/lib.sh\nN=1\nif [ $N = 1 ]; then die no; fi", "warning"),
        ("set -e\nfalse", "warning"),
        ("set -e\nN=0\n((N++))", "warning"),
        ("set -e\ncheck() { [[ 1 = 2 ]]; }\ncheck", "warning"),
        ("false", "error"),
        ("set -e\nfalse || true\n! false\n[ 1 = 2 ] && echo\n(false) | cat\nif probe; then false; fi", "error"),
        ('set -e\n[ -n "$MODEL" ]\n[[ -n $MODEL ]]', "error"),
        ("cd /opt/app || exit 1", "error"),
        ("probe || die no", "error"),
        ("kill -0 $$\nkill $OTHER", "error"),
    ],
)
def test_a_launch_that_may_not_be_reached_is_not_certain(before, severity):
    text = f"# policy: image=vllm/vllm-openai:v0.11.0\n{before}\nvllm serve m --no-such-flag\n"
    assert [found.severity for found in report({"a.sh": text}).findings if found.rule.id == "flag/unknown"] == [
        severity
    ]


@pytest.mark.parametrize("entering", ["cd /opt/app", 'pushd "$APP"'])
def test_a_folder_outside_the_repository_may_not_be_there(entering):
    def severities(condition):
        head = "# policy: image=vllm/vllm-openai:v0.11.0\n"
        text = f"{head}if {condition}; then N=many; else N=other; fi\nvllm serve m --max-num-seqs $N\n"
        return [(found.rule.id, found.severity) for found in report({"a.sh": text}).findings]

    assert severities(entering) == severities("probe") != severities("true") == severities('cd "$(dirname "$0")"')
