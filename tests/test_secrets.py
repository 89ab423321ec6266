import pytest

from checker.core.hiding import hide
from checker.core.secrets import redact, redact_words
from checker.core.source import Source
from tests.support import places

KEY = "Zk3pQ9vLx7Tn2Bw8Rj5Ym"


@pytest.mark.parametrize(
    "text",
    [
        f"export API_KEY={KEY}",
        f'"password": "{KEY}"',
        f"--api-key {KEY}",
        f"Bearer {KEY}",
        f"KEY={KEY} OPENAIKEY={KEY} MYSQLPWD={KEY} REDISPASS={KEY} NGC_KEY_OLD={KEY}",
        f"https://example.com/blob?sv=1&sig={KEY}&se=2",
        f"https://me:{KEY}@example.com",
        f"https://{KEY}@example.com",
        f"https://{KEY}:@example.com",
        f"TOKENS={KEY} SERVER_TOKENS='{KEY}' HF_TOKENS={KEY} --api-tokens {KEY}",
        f"curl -sS \\\n  --user me:{KEY} https://example.com",
        f"curl -su 'me:{KEY}' https://example.com",
        f'curl -H "X-Api-Key: {KEY}" -H "Authorization: Basic {KEY}"',
        f"--api-key {KEY} {KEY} --port 8000",
        f'["--api-key", "{KEY}", "{KEY}", "--port", "8000"]',
        f"- --api-key\n- {KEY}\n- --port",
        f"- name: DB_PASS\n  value: {KEY}\n",
        f"api_key:\n  - {KEY}\n  - {KEY}\nport: 1",
        f"password: |\n  {KEY}\nport: 1",
        f"ENV OPENAI_KEY {KEY}",
        f"srun --export=ALL,HF_AUTH={KEY},SIZE=8",
        f'docker run -e "DB_PASS={KEY}" image',
        f'os.environ["HF_TOKEN"] = "{KEY}"',
        f'os.getenv("HF_TOKEN", "{KEY}")',
        f'HF_TOKEN="${{HF_TOKEN:-{KEY}}}"',
        f'{{"apiKey":"{KEY}","size":1}}',
        f"`--api-key` takes one value, and `{KEY}` is left over",
    ],
)
def test_a_credential_is_starred_out_in_place(text):
    assert redact(text) == text.replace(KEY, "*" * len(KEY))


@pytest.mark.parametrize("value", ["1234", "true", "a&b", "pa$$word", "$ecret9", "two words", "x;y#z", "größe"])
def test_any_value_of_a_credential_is_hidden(value):
    hidden = "*" * len(value)
    assert redact(f"DB_PASSWORD='{value}' SIZE=1234") == f"DB_PASSWORD='{hidden}' SIZE=1234"
    assert redact_words(["--api-key", value, f"--hf-token={value}"]) == ["--api-key", hidden, f"--hf-token={hidden}"]


@pytest.mark.parametrize(
    "text",
    [
        "--max-tokens 100000000 --max-num-tokens 4096 --max_num_token 4096 --tokenizer acme/m --eos-token END",
        'HF_TOKEN=$HF_TOKEN API_KEY="${API_KEY:?set it}" DB_PASS=$(cat file) --api-key "$key" --hf-token <?TOKEN>',
        "HF_TOKEN: ${{ secrets.HF_TOKEN }}",
        "TOKEN=/run/secrets/hub HF_TOKEN_PATH=hub.txt --ssl-keyfile a.pem",
        "TOKENS=4096 MAX_TOKENS=131072k TOKENS=max_model_len EXTRA_TOKENS=$N1 TOKENS=1024,2048,4096",
        "ssh://git@example.com/a https://alice@example.com/a https://$USER@example.com",
        "CONFIG_KEY=lark-fp8 USE_AUTH=basic PASS=0 OPENAI_API_KEY=EMPTY",
        "docker run -u 1000:1000 -p 8000:8000 http://localhost:8000/a@b",
        "error[risk/secret]: a token: revoke it",
        "Change --api-key from *** to ***",
        "docker://image:tag@sha256:0a1b",
        "client(api_key=args.api_key)",
        "MONKEY=banana CACHE_BYPASS=all OLDPWD=here --env KEY=VALUE key=lark",
        "http://host:$PORT/a@b git+https://example.com/a/b.git@main",
    ],
)
def test_other_text_is_kept(text):
    assert redact(text) == text


def test_a_short_token_in_place_of_a_urls_user_is_hidden():
    assert redact("git clone https://x7Kq2mB9@example.com/a") == "git clone https://********@example.com/a"


def test_a_password_in_a_url_may_hold_a_slash():
    assert redact("postgres://me:ab/c9+d@db/main") == "postgres://me:*******@db/main"


def test_a_value_is_hidden_by_the_flag_before_it():
    assert redact_words(["--api-key", KEY, "--model", KEY]) == ["--api-key", "*" * len(KEY), "--model", KEY]


def test_a_token_in_a_long_file_has_its_own_line():
    token = "ghs_" + "q7Zk2Lm9Xw4Rt6Bv" * 2
    files = {"data.json": '{"size": 1}\n' * 5000 + f'{{"note": "{token}"}}\n'}
    assert places(files) == [("risk/secret", "data.json", 5001)]


@pytest.mark.parametrize(
    ("start", "shortest"),
    [
        *((prefix, 30) for prefix in ("hf_", "gho_", "ghp_", "ghs_", "ghu_")),
        *((prefix, 40) for prefix in ("github_pat_", "nvapi-", "sk-proj-", "sk-or-")),
        *((f"xox{kind}-1", 20) for kind in "abprs"),
        *{"glpat-": 20, "dckr_pat_": 24, "pypi-AgE": 50, "AKIA": 16, "AIza": 35, "sk-": 32}.items(),
    ],
)
def test_the_shortest_token_of_each_issuer_is_hidden(start, shortest):
    token = start + "Q" * shortest
    assert "Q" not in redact(token)
    assert redact(token[:-1]) == token[:-1]


@pytest.mark.parametrize(("body", "found"), [("ZYXWVUTSRQPONMLK", 0), ("KLMNOPQRSTUVWXYZ", 0), ("QZ7KLMW3RV5HXT2N", 1)])
def test_a_token_that_follows_the_alphabet_is_made_up(body, found):
    assert len(places({"a.py": f'key = "AKIA{body}"\n'}, rule="risk/secret")) == found


def test_words_between_quoted_names_are_not_hidden_elsewhere():
    page = Source("a.rst", "A secret named ``s3-credentials`` in the ``system`` namespace.\n")
    assert hide("the first release in the catalog", [page]) == "the first release in the catalog"
