"""The part of a profile that says what a launcher writes into a recipe before it submits it."""

from checker.config.loading import Model


class Installer(Model):
    """A script that installs a component, at the version that the config gives."""

    field: str
    """The field of the config that names the component."""
    name: str


class Owned(Model):
    """Keys that the launcher sets, and refuses in any part of a recipe."""

    names: tuple[str, ...]
    """Keys joined with dots, in which `*` stands for any text."""
    under: str = ""
    """The mapping that holds them."""
    scenario: str = "*"
    in_variants: bool = False
    """A variant may set them after all."""
    certain: bool = True
    """False where only some revisions of the launcher refuse them, which makes the finding a warning."""


class Launcher(Model):
    owns: dict[str, Owned] = {}
    """Groups of keys, each under a name by which another profile can replace it."""
    versions: dict[str, str] = {}
    """For each field that names a component, the variable in which an installer is given its version."""
    name_key: str = "name"
    """The key of such a field that holds the component's name."""
    version_key: str = "version"
    installers: dict[str, Installer] = {}
    """By file name. Any other setup script that reads such a variable is given it too."""
    placeholders: dict[str, str] = {}
    """Beginnings of a value, each with the mapping in the runner's record that holds the names which may follow."""
