"""The stored format of a profile, which describes one layout of a recipe repository."""

from typing import Literal

from pydantic import Field

from checker.config.launcher import Launcher
from checker.config.loading import Model, check_expression
from checker.config.settings import Level, RuleSettings
from checker.core.globs import check_patterns

Plain = str | int | float | bool


class Files(Model):
    """The files that have a role in the layout. Patterns are written as in .gitignore, from the root."""

    masters: tuple[str, ...] = ()
    """Files that map config keys to configs."""
    runners: tuple[str, ...] = ()
    changelog: tuple[str, ...] = ()
    retired: tuple[str, ...] = ()
    """Not checked at all."""
    shared: tuple[str, ...] = ()
    """Libraries and launchers that many configs go through."""

    def model_post_init(self, context: object, /) -> None:
        check_patterns(self.masters, self.runners, self.changelog, self.retired, self.shared)


class Concurrency(Model):
    list: str = ""
    start: str = ""
    """A range doubles from here, and stops at `end`."""
    end: str = ""


class Router(Model):
    """Where a recipe chooses the version of one router."""

    title: str
    pins: tuple[str, ...]
    install: str = ""
    """Where this is false, the recipe installs nothing, so its pins are not compared."""


class RecipeKeys(Model):
    """Where a recipe states what a row claims, as dotted paths. An empty path switches a comparison off."""

    model: str = ""
    speculation: str = ""
    """A label which, if it equals the row's claim, is believed over the launch."""
    lengths: dict[Literal["isl", "osl"], str] = {}
    concurrencies: str = ""
    client: str = ""
    sweeping_clients: tuple[str, ...] = ()
    """Values of `client` that run exactly the `concurrencies`, as a recipe without a client does."""
    nodes: str = ""
    """The number of a role's nodes. `{role}` stands for the role."""
    gpus_per_node: str = ""
    gpu_type: str = ""
    gpu_pattern: str = ""
    """A regular expression for the name of a GPU, in `gpu-type` and in a runner's label."""
    variables: tuple[str, ...] = ()
    """Mappings of variables that may pin the router as `NAME==VERSION`."""
    routers: dict[str, Router] = {}
    """By a word of the name that the row gives its router."""

    def model_post_init(self, context: object, /) -> None:
        check_expression(self.gpu_pattern, "gpu-pattern")


class Points(Model):
    """The names under which a config lists its benchmark points."""

    image: str = "image"
    model: str = "model"
    runner: str = "runner"
    multinode: str = "multinode"
    scenarios: str = "scenarios"
    """A mapping from the name of a scenario to a list of blocks, each with its rows."""
    lists: dict[str, str] = {}
    """Fields that hold such a list directly, each with the name of its scenario."""
    rows: str = "rows"
    concurrency: Concurrency = Field(default_factory=Concurrency)
    defaults: dict[str, Plain] = {}
    roles: dict[str, str] = {}
    """Blocks of a row that describe workers, each with its role."""
    role_defaults: dict[str, Plain] = {}
    settings: str = ""
    """A list of NAME=VALUE in a row or a role's block, which become inputs."""
    claims: dict[str, str] = {}
    """For each measure of a launch, the field that states it."""
    implied: dict[str, Plain] = {}
    """What a row without role blocks claims by leaving a field out."""
    router_name: str = ""
    """The key that holds the router's name, within the field that claims the `router`."""
    router_version: str = ""
    recipe: RecipeKeys = Field(default_factory=RecipeKeys)


class Aliases(Model):
    """A table that runners write, in which a field of a recipe is looked up."""

    file: str
    """The name of the YAML file."""
    table: str
    field: str
    """A dotted path in the recipe."""
    unless: tuple[str, ...] = ()
    """Beginnings of a value that is no alias."""


class Runners(Model):
    labels: tuple[str, ...] = ()
    """Where the runners file maps labels to machines. The first that exists counts, and `.` is the whole file."""
    records: tuple[str, ...] = ()
    """Mappings from a label, with or without what precedes its colon, to the fields that `{machine.NAME}` reads."""
    gpus: str = ""
    """The field of such a record that gives the GPUs of one node."""
    script: str = ""
    """The script with which a machine starts a job. `{pool}` stands for the start of the machine's name."""
    pool: str = ".*"
    """A regular expression for that start."""
    inputs: dict[str, str] = {}
    """Templates for variables that only this script is given. A final `*` stands for text that is not known."""
    submits: tuple[str, ...] = ()
    """Programs with which it submits a recipe. It is not read beyond them."""
    aliases: dict[str, Aliases] = {}

    def model_post_init(self, context: object, /) -> None:
        check_expression(self.pool, "pool")


class Run(Model):
    """What the points that fit `when` run. Paths are templates, and the first that exists is taken."""

    when: dict[str, Plain | tuple[Plain, ...] | None] = {}
    """Fields and variables, each with a pattern or a list of them. The empty pattern means that it is not set."""
    script: tuple[str, ...] = ()
    """With `runners.script`, this is assumed only where the runner cannot be followed."""
    recipe: tuple[str, ...] = ()
    """A path may end in `:SELECTOR`."""
    also: tuple[str, ...] = ()
    """Further recipes, which are checked where the template is not empty, but are not what a point measures."""
    folders: dict[str, str] = {}
    """Beginnings of a path, each with a template for the folder that it may stand for."""
    external: tuple[str, ...] = ()
    """Beginnings of a path that may name a recipe of another repository."""
    beneath: tuple[str, ...] = ()
    """Shared blocks that the recipe is laid over."""
    match: dict[str, str] = {}
    """Choose the variant by its measures, and by these keys of `benchmark.env`, where it sets them."""
    prefer: dict[str, str] = {}
    """Further keys, which only choose among variants that match."""
    binds_image: bool = False
    """The config's image and model are written into the recipe."""
    launcher: Launcher = Field(default_factory=Launcher)
    """What else is written into it."""
    setup: tuple[str, ...] = ()
    """Folders in which a recipe's `setup_script` is looked for."""
    brings: tuple[str, ...] = ()
    """Folders and files that the script goes on to run, in ways that cannot be followed."""


class Profile(Model):
    """How to recognise a layout, which files hold configs, and what each benchmark point runs."""

    version: Literal[1] = 1
    extends: str | None = None
    """A profile to start from. Mappings are merged, lists are replaced, and null deletes."""
    summary: str = ""
    roots: tuple[str, ...] = ("",)
    """Folders that the other paths may start from."""
    detect: tuple[str, ...] = ()
    """Paths that must all exist, besides a master config."""
    files: Files = Field(default_factory=Files)
    schemas: dict[str, tuple[str, ...]] = {}
    """For `master`, `runners`, `changelog` and `recipe`."""
    points: Points = Field(default_factory=Points)
    runners: Runners = Field(default_factory=Runners)
    inputs: dict[str, Plain] = {}
    """Variables of a point, as templates: `{tp}`, `{prefill.tp}`, `{pp|1}`. Scripts get those in upper case."""
    derive: str = ""
    """Bash that sets further variables from the inputs. It runs after that of the profile extended."""
    host: tuple[str, ...] = ()
    """Patterns for the names that the host supplies."""
    runs: dict[str, Run] = {}
    """The first that fits a point counts. A profile's own come before those that it extends."""
    rules: dict[str, Level | RuleSettings] = {}
    """As in the config, which overrides them."""
