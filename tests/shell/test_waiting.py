"""Functions that only wait for a server, which a script that no config runs need not follow."""

import pytest

from tests.support import snapshot

SWEEP = """
settle() {{ while pgrep vllm; do sleep 3; done; {body}; }}
SIZE=1
for turn in 1 2; do
  vllm serve m --max-num-seqs "$SIZE" --port "800$turn" &
  settle
done
"""


def second_launch(body):
    return snapshot({"sweep.sh": SWEEP.format(body=body)}).launches[1]


def test_the_launches_after_a_wait_stay_certain():
    launch = second_launch("echo done")
    assert [word.text for word in launch.argv if word.certain] == ["m", "--max-num-seqs", "1", "--port", "8002"]
    assert not launch.maybe


@pytest.mark.parametrize(("body", "size"), [("SIZE=2", "<?SIZE>"), ("local SIZE=2", "1"), ("export SIZE=2", "2")])
def test_what_a_wait_may_set_is_never_taken_for_its_old_value(body, size):
    assert second_launch(body).argv[2].text == size
