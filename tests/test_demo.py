import re
import subprocess

from tests.support import ROOT


def test_the_demo_shows_the_five_checks_and_the_readme_quotes_it(installed):
    output = subprocess.run([ROOT / "examples/demo/run.sh"], check=True, capture_output=True, text=True).stdout
    assert set(re.findall(r"^\w+\[(.+?)\]", output, re.MULTILINE)) == {
        "pin/drift",
        "env/sgl-prefix",
        "changelog/missing-entry",
        "cookbook/divergence",
        "risk/break-system-packages",
    }
    quoted = re.search(r"```text\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    assert quoted in output
