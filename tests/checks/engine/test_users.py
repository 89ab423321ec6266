"""Which files count as users of a file that a fix would edit."""

import pytest

from tests.profiles.samples import scripted
from tests.support import findings

SCRIPT = "# policy: image=lmsysorg/sglang:v0.5.16\nsglang serve --model-path m --mamba-scheduler-strategy no_buffer\n"
CALLER = "docker run lmsysorg/sglang:v0.5.6 bash /elsewhere/$DIR/serve.sh\n"


@pytest.mark.parametrize(("caller", "fixable"), [("benchmarks/old.sh", False), ("benchmarks/deprecated/old.sh", True)])
def test_a_retired_caller_does_not_hold_back_a_fix(caller, fixable):
    (found,) = findings(scripted() | {"tools/serve.sh": SCRIPT, caller: CALLER}, rule="flag/deprecated")
    assert found["fixable"] is fixable
