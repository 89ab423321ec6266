import pytest

from checker.secrets import redact, redact_words
from tests.support import places

KEY = "Zk3pQ9vLx7Tn2Bw8Rj5Ym"


@pytest.mark.parametrize(
    "text",
    [
        f"export API_KEY={KEY}",
        f'"password": "{KEY}"',
        f"--api-key {KEY}",
        f"Bearer {KEY}",
        f"https://me:{KEY}@example.com",
    ],
)
def test_a_credential_is_starred_out_in_place(text):
    assert redact(text) == text.replace(KEY, "*" * len(KEY))


@pytest.mark.parametrize("text", ["--max-tokens 100000000", "HF_TOKEN=$HF_TOKEN", "TOKEN=/run/secrets/hub"])
def test_other_text_is_kept(text):
    assert redact(text) == text


def test_a_value_is_hidden_by_the_flag_before_it():
    assert redact_words(["--api-key", KEY, "--model", KEY]) == ["--api-key", "*" * len(KEY), "--model", KEY]


def test_a_token_in_a_long_file_has_its_own_line():
    token = "ghs_" + "q7Zk2Lm9Xw4Rt6Bv" * 2
    files = {"data.json": '{"size": 1}\n' * 5000 + f'{{"note": "{token}"}}\n'}
    assert places(files) == [("risk/secret", "data.json", 5001)]
