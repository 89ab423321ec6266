"""The data behind the checks of a whole launch: `launch.yaml`, and `engines/NAME/launch.yaml` for each engine."""

from functools import cache, reduce
from typing import Literal

from pydantic import Field

from checker.config.loading import Model, Pattern
from checker.config.tables import extended, layers, table
from checker.engines.hardware import Version
from checker.engines.records import version_key
from checker.repo.tree import Tree


class Releases(Model):
    """A range of an engine's releases, with both ends included."""

    since: Version | None = None
    until: Version | None = None

    def holds(self, version: str | None) -> bool:
        """A release that is not known is only in the range that has no ends."""
        if version is None:
            return not (self.since or self.until)
        return version_key(self.since or version) <= version_key(version) <= version_key(self.until or version)


class Ranks(Model):
    """How many GPUs a server takes."""

    sizes: tuple[tuple[str, ...], ...] = ()
    """Sizes whose product is the number of GPUs of one replica, each with the options that may give it."""
    replicas: tuple[str, ...] = ()
    """The first of these options that is given counts the replicas."""
    replicas_unless: tuple[str, ...] = ()
    """With one of these options, the replicas share GPUs or run elsewhere."""
    first_gpu: tuple[str, ...] = ()
    """Options that give the number of GPUs to pass over."""
    spreading: dict[str, tuple[str, ...]] = {}
    """Options that spread the server over several nodes, each with the values that do not."""
    stops: Releases = Field(default_factory=Releases)
    """The releases that certainly stop with too few GPUs, and do not look for more on other nodes."""


class Shared(Model):
    """An option on which prefill and decode servers must agree."""

    same: dict[str, str] = {}
    """Values, each with another that it comes to."""
    open: tuple[str, ...] = ()
    """Values that may come to any other."""
    default: str | None = None
    """What a server without the option gets, if that does not depend on the model."""
    forced: tuple[str, ...] = ()
    """Values that the engine may put in place of the default or of what is given. A difference is then a warning."""


class Placing(Model):
    """The releases in which an entry point minds where the model is written."""

    no_positional: Releases | None = None
    """It takes no model without a flag."""
    only_first: Releases | None = None
    """A model without a flag must be the first word."""
    taken_out: tuple[str, ...] = ()
    """Options that are removed before the first word is looked at."""
    first_with: dict[str, Releases] = {}
    """Options beside which the model must be the first word."""
    no_flag: Releases | None = None
    """It refuses the model's flag as a word of its own."""
    not_both: Releases | None = None
    """It refuses a model both with and without the flag."""


class EngineLaunch(Model):
    """What an engine's options mean for its launch as a whole."""

    version: Literal[1]
    ranks: Ranks = Field(default_factory=Ranks)
    context: tuple[str, ...] = ()
    """Options that limit the tokens of a request, input and output together."""
    quantization: tuple[str, ...] = ()
    """Options that name the quantization of the weights."""
    shared: dict[str, Shared] = {}
    placing: dict[str, Placing] = {}
    """By entry point."""
    port: tuple[str, ...] = ()
    """Options that give the port that it listens on."""
    default_port: int | None = None
    port_variables: tuple[str, ...] = ()
    """Variables that it reads as a port's number, and whose names Kubernetes may also give to a Service's address."""
    checks_model: bool = False
    """It refuses a request for a model that it does not serve under that name."""
    more_models: tuple[str, ...] = ()
    """Options with which it serves further models, such as adapters."""
    metrics: tuple[str, ...] = ()
    """It publishes metrics only with one of these options."""
    offloads: dict[str, Pattern] = {}
    """Options that offload the KV cache to host memory, each with a pattern for the values that do."""


class Build(Model):
    """What the images of one repository hold."""

    engine: str
    vendor: str | None = None
    """The GPUs that a tag is for if it names no vendor."""
    cuda: dict[Version, Version] = {}
    """For a tag that names only a release: the releases in which the CUDA version changed, and to what."""


class Client(Model):
    """A program or a shell function that sends a benchmark's requests."""

    command: Pattern
    """Found in the first four words of its command. A part that is not known is written `<?NAME>`."""
    model: tuple[str, ...] = ()
    """The first of these flags that is given names the model in its requests."""
    json_flags: tuple[str, ...] = ()
    """Flags that take a JSON object."""
    repeats: tuple[str, ...] = ()
    """Flags that may be given several times."""


class Offloading(Model):
    """How a row says that the KV cache is offloaded."""

    fields: tuple[str, ...] = ()
    """The first of these that a row has says so, unless it is `none`."""
    scenarios: tuple[str, ...] = ()
    """In these scenarios, a row without such a field claims that nothing is offloaded."""
    signs: tuple[Pattern, ...] = ()
    """A launch or a recipe that holds one of these may offload in a way that its engine's `offloads` leave out."""


class Tables(Model):
    """What is known of images, precisions and benchmark clients."""

    version: Literal[1]
    images: dict[str, Build] = {}
    """By repository, on any registry."""
    frameworks: dict[str, str] = {}
    """Words of a config's framework that stand for an engine of another name."""
    precisions: dict[str, tuple[str, ...]] = {}
    """For each precision that a config may claim, patterns for the quantizations that give it."""
    clusters: tuple[Pattern, ...] = ()
    """A file that holds one of these may give its servers the GPUs of other nodes."""
    shortest_request: float = 1
    """The least share of a row's lengths that a client sends."""
    small_shared_memory: int = 0
    """A /dev/shm of up to this many MiB is too small for a server on several GPUs."""
    clients: dict[str, Client] = {}
    addresses: tuple[str, ...] = ()
    """Flags that give a client the host, the port or the URL of its server."""
    metric_readers: tuple[Pattern, ...] = ()
    """A command that holds one of these reads the metrics of a server beside it."""
    offloading: Offloading = Field(default_factory=Offloading)


def tables(tree: Tree | None) -> Tables:
    return table(Tables, "launch.yaml", tree)


@cache
def engine_launch(engine: str, tree: Tree | None) -> EngineLaunch:
    """Nothing is checked for an engine without the file."""
    return reduce(extended, layers(EngineLaunch, f"engines/{engine}/launch.yaml", tree), EngineLaunch(version=1))
