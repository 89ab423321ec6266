import pytest

from checker.actions.catalog import package, store
from checker.actions.catalog.build import extract
from checker.actions.catalog.extracted import Extracted
from checker.actions.catalog.package import Package
from checker.core.errors import UsageError
from tests.actions.catalog.sources import VLLM, folder, sglang


@pytest.fixture
def read(tmp_path):
    return lambda files: extract(Package(next(iter(files)).partition("/")[0], folder(tmp_path, files)))


def parsing(flags):
    """The facts of each flag, without its default and its attribute."""
    others = ("initial", "dest")
    return {name: {key: facts[key] for key in facts if key not in others} for name, facts in flags.items()}


def test_defaults_and_destinations(read):
    calls = """
        parser.add_argument("--width", type=int, default=Limits.width, dest="columns")
        parser.add_argument("--depth", type=int, default=-1)
        parser.add_argument("--quiet", action="store_true")
        parser.add_argument("--cores", type=int, default=count_cores())
    """
    flags = read(sglang(calls, "class Limits:\n    width: int = 80")).flags
    assert [flags[name].get("initial") for name in ("--width", "--depth", "--quiet", "--cores")] == [
        "80",
        "-1",
        "false",
        None,
    ]
    assert (flags["--width"]["dest"], flags["--model-path"]["initial"]) == ("columns", "null")


def test_literal_calls(read):
    calls = """
        parser.add_argument("--width", "--w-size", type=int, default=ServerArgs.width, help=f"About {WIDTH}.")
        parser.add_argument("--quiet", action="store_true")
        parser.add_argument("--sizes", type=float, nargs="+")
        parser.add_argument("--warm", action=argparse.BooleanOptionalAction, default=True)
        parser.add_argument("--tag", action="append")
    """
    assert parsing(read(sglang(calls)).flags) == {
        "--model-path": {"aliases": ["--model"]},
        "--width": {"aliases": ["--w-size"], "type": "int"},
        "--quiet": {"takes": 0},
        "--sizes": {"takes": "+", "type": "float"},
        "--warm": {"takes": 0, "negations": ["--no-warm"], "default": "on"},
        "--tag": {"repeats": True},
    }


LATE_REGISTRY = """
TABLE = {"a": A, "b": B}

def _kind_choices():
    module = sys.modules.get("sglang.srt.server_args")
    if module is not None:
        return list(module.TABLE)
    return ["a"]
"""


@pytest.mark.parametrize(
    ("before", "choices", "expected"),
    [
        ('KINDS = ["b"]\nKINDS += ["c"]', '["a", *KINDS]', ["a", "b", "c"]),
        ('KINDS = ["a"]\nif has_gpu():\n    KINDS.append("b")', "KINDS", ["a", "b"]),
        ('class Registry:\n    table = {"x": X, "y": Y}', "list(Registry.table.keys())", ["x", "y"]),
        ('class Kind:\n    A = "a"\n    ALL = (A, "b")', "Kind.ALL", ["a", "b"]),
        (LATE_REGISTRY, "_kind_choices()", ["a", "b"]),
        ("REGISTRY = {}", '["auto"] + list(REGISTRY)', None),
        ("", '["auto"] + discovered()', None),
        ('KINDS = ["a"]\nfor one in plugins():\n    KINDS.append(one)', "KINDS", None),
    ],
)
def test_choices_are_whole_or_left_unchecked(read, before, choices, expected):
    flags = read(sglang(f'parser.add_argument("--kind", choices={choices})', before)).flags
    assert flags["--kind"].get("choices") == expected


def test_choices_behind_an_unknown_converter_are_left_unchecked(read):
    assert read(sglang('parser.add_argument("--kind", type=resolve, choices=["a"])')).flags["--kind"] == {
        "initial": "null"
    }


FIELDS = """
from typing import Annotated, Literal, Optional
A = Annotated

class Memory:
    pages: A[Optional[int], "How many."] = None
    layout: A[Literal["flat", "tree"], Arg(help="Which.", aliases=["--shape"])] = "flat"
    pinned: A[bool, Arg(cli_name="--pin", help="Whether.")] = False
    buckets: A[list[float], "Edges."] = None
    hidden: A[int, Arg(no_cli=True)] = 0
    plain: int = 0

class Unlisted:
    stray: A[int, "Not an input."] = 0
"""
ADD_FIELDS = "add_cli_args_from_dataclass(parser, ServerArgs)"
NAMESPACES = "from .fields import Memory\n_INPUT_NAMESPACES = [Memory]\n"


def test_annotated_fields_of_the_listed_classes(read):
    assert parsing(read(sglang(ADD_FIELDS, NAMESPACES, fields=FIELDS)).flags) == {
        "--model-path": {"aliases": ["--model"]},
        "--pages": {"type": "int"},
        "--layout": {"aliases": ["--shape"], "choices": ["flat", "tree"]},
        "--pin": {"takes": 0},
        "--buckets": {"takes": "+", "type": "float"},
    }


def test_retired_flags_keep_their_successor_and_none_of_the_prose(read):
    calls = """
        parser.add_argument("--size", type=int)
        parser.add_argument("--mode", choices=["on", "off"])
        parser.add_argument("--count", type=int, dest="size", action=DeprecatedAliasStoreAction, new_flag="--size")
        parser.add_argument("--half", type=int, action=DeprecatedAliasStoreAction, new_flag="--size")
        parser.add_argument(
            "--stop", dest="mode", action=DeprecatedStoreConstAction, const_value="off", new_flag="--mode=off"
        )
        parser.add_argument("--idle", action=DeprecatedAction, help="Automatic when --size is set.")
        for flag, hint in GONE.items():
            parser.add_argument(flag, action=DeprecatedAction, error_message=f"{flag} is gone; {hint}.")
    """
    flags = parsing(read(sglang(calls, 'GONE = {"--both": "use --size --mode on instead of --model"}')).flags)
    assert flags["--count"] == {
        "type": "int",
        "status": "deprecated",
        "sets": "--size",
        "successor": "--size",
        "same": True,
    }
    assert "same" not in flags["--half"]
    assert (flags["--stop"]["successor"], flags["--stop"]["same"]) == ("--mode=off", True)
    assert flags["--idle"] == {"takes": 0, "status": "ignored"}
    assert flags["--both"] == {"takes": 0, "status": "removed", "successor": "--size --mode=on"}


@pytest.mark.parametrize(
    ("files", "complaint"),
    [
        (sglang("parser.add_argument(name_of(x))"), r"server_args.py:\d+: the name of this flag is computed"),
        (sglang('parser.add_argument("--x", **settings())'), "the settings of `--x` are computed"),
        (sglang('parser.add_argument("--x", action=other.Action)'), "the action of `--x`"),
        (sglang('parser.add_argument("--x", nargs=count())'), "the number of values of `--x`"),
        (sglang("for name in found():\n    parser.add_argument(name)"), r"for each of `found\(\)`"),
        (sglang('while more():\n    parser.add_argument("--x")'), "cannot be followed"),
        (sglang("plugins.register(parser)"), "handed to `plugins.register`"),
        (sglang('section().add_argument("--x")'), "not known to be the parser"),
        (sglang(ADD_FIELDS, NAMESPACES, fields=FIELDS.replace("no_cli", "negatable")), "`Arg` is given `negatable`"),
        (sglang(ADD_FIELDS, NAMESPACES, fields=FIELDS.replace('"Edges."', "Option()")), "`buckets` is annotated"),
        (sglang(ADD_FIELDS, "_INPUT_NAMESPACES = discover()"), "`_INPUT_NAMESPACES` is not a list"),
        (sglang(environ="class Envs:\n    SGLANG_NEW = setting(1)"), "`SGLANG_NEW` is not declared"),
        (sglang(environ="RENAMED_ENVS = {}"), "`RENAMED_ENVS` seems to retire variables"),
        (sglang(environ="REMOVED_ENVS = {name(): 'x'}"), "an entry of `REMOVED_ENVS` is computed"),
        (sglang("def broken(:"), r"server_args.py:\d+: this is not Python"),
        ({"sglang/__init__.py": ""}, "has no module sglang.srt.server_args"),
    ],
)
def test_an_unknown_way_of_declaring_fails_with_its_place(read, files, complaint):
    with pytest.raises(UsageError, match=complaint):
        read(files)


def test_a_declaration_is_not_a_read(read):
    uses = '''
        """SGLANG_FORGOTTEN is described here."""
        # and envs.SGLANG_FORGOTTEN here
        log("set SGLANG_FORGOTTEN to try it")
        direct = get_bool_env_var("SGLANG_DIRECT")
        family = os.getenv(f"SGLANG_LAYER_{index}")
    '''
    files = sglang(uses=uses) | {
        "sglang/test/kit.py": "envs.SGLANG_FORGOTTEN.get()",
        "sglang/README.md": '"SGLANG_FORGOTTEN"',
        "sglang/kernel.cuh": 'SGLANG_MACRO(getenv("SGLANG_KERNEL"))',
        "sglang/router.so": b"\0textSGLANG_ONESGLANG_TWO\0",
    }
    variables = read(files).variables
    assert variables["SGLANG_FORGOTTEN"] == {"declared": True, "read": False}
    assert variables["SGLANG_FAST"]["choices"] == ["true", "1", "false", "0"]
    assert (variables["SGLANG_FAST"]["invalid"], variables["SGLANG_DIRECT"]["invalid"]) == ("default", "false")
    assert variables["SGLANG_ONE"] == variables["SGLANG_TWO"] == {"compiled": True}
    assert {"SGLANG_KERNEL", "SGLANG_LAYER_*"} <= variables.keys()
    assert "SGLANG_MACRO" not in variables


def test_a_name_is_found_across_the_pieces_of_a_large_binary(read, monkeypatch):
    monkeypatch.setattr(package, "_CHUNK", 16)
    assert "SGLANG_SPLIT_NAME" in read(sglang() | {"sglang/lib.so": b"\0" * 9 + b"SGLANG_SPLIT_NAME\0"}).variables


@pytest.mark.parametrize(
    "environ",
    [
        'def _print_deprecated_env(new_name, old_name): pass\n_print_deprecated_env("SGLANG_FAST", "SGLANG_QUICK")',
        'def _print_deprecated_env(old_name, new_name): pass\n_print_deprecated_env("SGLANG_QUICK", "SGLANG_FAST")',
        '_DEPRECATED_ENVS = {name: Old() for name in ["A_B"]} | {"SGLANG_QUICK": Old(replacement="SGLANG_FAST")}',
        # A second notice must not make a flag the place that the value is copied to.
        """
        def _print_deprecated_env(old_name, new_name): pass
        def _warn_deprecated_env_to_cli_flag(env_name, suggestion): pass
        _print_deprecated_env("SGLANG_QUICK", "SGLANG_FAST")
        _warn_deprecated_env_to_cli_flag("SGLANG_QUICK", "Use --model-path.")
        """,
    ],
)
def test_each_way_of_renaming_a_variable(read, environ):
    variables = read(sglang(environ=environ)).variables
    assert variables["SGLANG_QUICK"] == {
        "read": False,
        "status": "deprecated",
        "successor": "SGLANG_FAST",
        "forward": "overwrites",
    }
    assert variables["SGLANG_LEVELS"]["forward"] == "fallback"


def test_what_becomes_of_the_old_prefix(read, tmp_path):
    assert read(sglang(environ='key.startswith("SGL_")')).traits["old-prefix"] == "copied"
    hook = {"sglang/srt/arg_groups/check.py": 'name.startswith("SGL_")'}
    assert read(sglang() | hook).traits["old-prefix"] == "refused"
    without_registry = {path: text for path, text in sglang().items() if not path.endswith("environ.py")}
    assert extract(Package("sglang", folder(tmp_path / "old", without_registry))).traits["old-prefix"] == "read"


def test_flags_from_config_classes(read):
    assert parsing(read(VLLM).flags) == {
        "--model": {},
        "--precision": {"choices": ["auto", "full", "half"], "fold": True},
        "--backend": {},
        "--enable-cache": {"takes": 0, "negations": ["--no-enable-cache"], "default": "on"},
        "--eager": {"takes": 0, "negations": ["--no-eager"]},
        "--budget": {"type": "size", "nullable": True},
        "--shape": {"takes": 2, "type": "int"},
        "--overrides": {"type": "json", "nullable": True},
        "--graphs": {"aliases": ["-g"], "type": "json", "fits": {"$ref": "#/$defs/Graphs"}, "eager": True},
        "--old": {"type": "int", "status": "deprecated"},
        "--origins": {"scope": "server"},
        "--http-port": {"aliases": ["-p"], "type": "int", "scope": "server"},
        "--rpc": {"takes": 0, "scope": "command"},
    }


def test_a_parser_that_swaps_enable_and_disable(read):
    parser = """
        class Toggle:
            _inverse_prefixes = {"--enable-": "--disable-"}

        class FlexibleArgumentParser:
            def __init__(self):
                self.register("action", BooleanOptionalAction, Toggle)
    """
    assert read(VLLM | {"vllm/utils.py": parser}).flags["--enable-cache"]["negations"] == [
        "--no-enable-cache",
        "--disable-cache",
    ]


def test_variables_from_getters(read):
    variables = read(VLLM).variables
    assert {name: facts.get("type") for name, facts in variables.items() if "type" in facts} == {
        "VLLM_SWITCH": "int",
        "VLLM_WORDY": "bool",
        "VLLM_KIND": "choice",
    }
    assert {name for name, facts in variables.items() if facts.get("read") is False} == {"VLLM_IDLE", "VLLM_GONE"}
    assert (variables["VLLM_DATED"]["status"], variables["VLLM_DATED"]["successor"]) == ("deprecated", "--backend")
    assert (variables["VLLM_GONE"]["status"], variables["VLLM_GONE"]["successor"]) == ("removed", "VLLM_KIND")


def test_releases_are_stored_by_range_in_any_order():
    states = {
        "1.0": {"--a": {}},
        "1.1": {"--a": {}, "--b": {}},
        "1.1.post1": {"--b": {"takes": 0}},
        "1.10": {"--a": {}},
    }

    def built(order):
        stored = store.empty("demo")
        for version in order:
            stored = store.with_release(stored, version, {}, Extracted({}, states[version], {}))
        return stored

    assert built(states)["flags"] == {
        "--a": {"1.0": {}, "1.1.post1": None, "1.10": {}},
        "--b": {"1.1": {}, "1.1.post1": {"takes": 0}, "1.10": None},
    }
    assert store.catalog_text(built(["1.10", "1.0", "1.1.post1", "1.1", "1.0"])) == store.catalog_text(built(states))
