"""What readers learn about a repository, and rules judge."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from checker.core.source import Span
from checker.core.structs import Struct

if TYPE_CHECKING:
    from checker.core.nodes import Node

EMPTY: Mapping[str, Any] = MappingProxyType({})


class Word(Struct, gc=False, cache_hash=True):
    """One argument or value.

    `span` is where its first characters were written: for `$ARGS` that is inside the assignment to ARGS, and for a
    value that a benchmark point supplies it is in the config.
    """

    text: str  # an unknown part is written <?NAME>
    span: Span
    known: bool = True
    assumed: bool = False  # its presence or text rests on taking an unbound name to be unset
    maybe: bool = False  # it is there on only some branches of a condition that cannot be decided
    choices: tuple[str, ...] = ()  # for a word that is not known: the texts it can have, if they are few
    literal: bool = True  # no variable or substitution went into its text
    branch: tuple[tuple[Span, int], ...] = ()  # each fork that may give other words in its place, with its side
    dormant: bool = False  # a `maybe` word that is there only if the caller sets a variable or passes an argument

    @property
    def certain(self) -> bool:
        return self.known and not self.assumed and not self.maybe


class Setting(Struct, gc=False, cache_hash=True):
    """An exported or prefixed variable, or a key of an environment mapping."""

    name: str
    value: Word
    span: Span  # the name as written


class Redirect(NamedTuple):
    operator: str
    target: Word


class Command(Struct):
    """A command that a file may run. `words` starts at the real program, after any wrappers."""

    words: tuple[Word, ...]
    span: Span  # where it is run, which for a command held in an array is not where its words were written
    env: Mapping[str, Setting] = EMPTY  # what the file itself sets for it
    wrappers: tuple[Word, ...] = ()  # the words of `sudo`, `env`, `srun`, `docker run` and the like before it
    image: Word | None = None  # the container that a wrapper runs it in
    stdin: Word | None = None  # a here-document or here-string
    redirects: tuple[Redirect, ...] = ()
    fed_by: tuple[Command, ...] = ()  # commands whose output it gets, through a pipe or a substitution
    directory: Word | None = None  # the last `cd` before it
    maybe: bool = False  # it runs on only some branches of a condition that cannot be decided
    assumed: bool = False  # it runs only if an unbound name is unset
    at_entry_point: bool = False  # its words are arguments for the entry point of `image`

    @property
    def program(self) -> str:
        return self.words[0].text.rpartition("/")[2] if self.words else ""


class Argument(Struct, cache_hash=True):
    """An engine option written as a key of a mapping, before it is turned into words."""

    flag: str
    key: Node
    value: Node


class Config(Struct):
    """One entry of a master config."""

    key: str
    span: Span  # the key as written
    node: Node
    image: Word | None


class Point(Struct):
    """One benchmark point: a row of a config at one concurrency."""

    config: Config
    fields: Mapping[str, Any]  # the config's, the scenario's and the row's, with defaults, `scenario` and `conc`
    nodes: Mapping[str, Node]  # where each field that is written was written
    row: Node


class Allotment(Struct):
    """How many GPUs a server can have."""

    count: int
    span: Span
    source: str  # what says so, in words that the count can follow: "its container has"
    certain: bool = True


class Container(Struct):
    """A container to which nothing adds an entry point, a mount or a sidecar."""

    tool: Literal["docker", "dockerfile", "compose", "kubernetes"]
    started_by: Word | None = None  # the image, unless its entry point is replaced
    own_memory: bool = False  # its /dev/shm is neither the host's nor an unlimited volume
    memory_size: Word | None = None  # that of its /dev/shm, where it is not the default
    probes: tuple[Word, ...] = ()  # the ports that its health checks ask, where nothing outside it could answer
    services: tuple[Word, ...] = ()  # the names of the Services for which it gets variables


class Launch(Struct):
    """One start of an inference engine."""

    engine: str  # sglang, vllm, trtllm, atom, ...
    entry: str  # how it is started: `sglang.launch_server`, `sglang serve`, `vllm serve`, `dynamo.vllm`, ...
    argv: tuple[Word, ...]  # the words after the entry
    env: Mapping[str, Setting]
    span: Span  # the command, or the role of a recipe
    path: str  # the script or recipe that was run
    image: Word | None = None  # an image, or a requirement such as `sglang==0.5.12`: what the release is read from
    role: str = "agg"  # agg, prefill or decode
    point: Point | None = None
    arguments: tuple[Argument, ...] = ()  # from a recipe or `--config` file, with those that produce no word
    model: str | None = None  # the checkpoint, when a config or recipe names it outside argv
    hardware: str | None = None  # a runner label or GPU type
    multinode: bool = False
    maybe: bool = False  # as for Command
    assumed: bool = False
    partial: bool = False  # a limit cut its script short, which may start further servers
    gpus: Allotment | None = None  # those of its container, or of a recipe's worker on all of its nodes
    unmeasured: str = ""  # for a server that a point starts for another purpose, such as evals: its variant's name
    implied: bool = False  # the image's entry point starts it, and the command has only the arguments
    container: Container | None = None

    @property
    def config(self) -> str | None:
        return self.point.config.key if self.point else None

    @property
    def files(self) -> frozenset[str]:
        """Those that any part of it is written in."""
        paths = {word.span.path for word in self.argv} | {setting.span.path for setting in self.env.values()}
        return frozenset({self.path, *paths, *[argument.key.path for argument in self.arguments]})


class Related(NamedTuple):
    span: Span
    message: str


class ReadFault(Struct):
    """Something that a reader found wrong. A rule of kind `diagnostic` reports the faults with its `code`."""

    code: str
    span: Span
    subject: str  # tells it from others in the file, without a line number
    message: str
    related: tuple[Related, ...] = ()
    certain: bool = True


class Skipped(NamedTuple):
    """Something that could not be judged."""

    path: str
    reason: str


class FileFacts(Struct):
    """What one file says, on every branch and whichever config runs it."""

    path: str
    commands: tuple[Command, ...] = ()
    settings: tuple[Setting, ...] = ()
    launches: tuple[Launch, ...] = ()  # of a file that no config runs
    images: tuple[Word, ...] = ()  # container images that it runs or builds on
    expanded: frozenset[str] = frozenset()  # variables that it reads itself
    documents: tuple[Node, ...] = ()
    faults: tuple[ReadFault, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    broken: bool = False  # it could not be parsed, so its other facts are missing


class Job(Struct):
    """What one benchmark point runs."""

    point: Point
    path: str | None  # its script or recipe; None when that is missing or in another repository
    launches: tuple[Launch, ...] = ()
    commands: tuple[Command, ...] = ()  # in order: set-up, server and client
    recipe: Node | None = None  # the variant that serves the point, with shared blocks merged in
    files: frozenset[str] = frozenset()  # the script or recipe and what it brings in
    inputs: Mapping[str, Word] = EMPTY  # the variables that the script is given
    reads: frozenset[str] = frozenset()  # those that it uses
    complete: bool = True  # False when something that it runs could not be followed
    faults: tuple[ReadFault, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    unmeasured: tuple[Launch, ...] = ()  # the servers of its further recipes, such as the one for evals

    @property
    def every_launch(self) -> tuple[Launch, ...]:
        return self.launches + self.unmeasured
