"""The model of .policy/config.yaml."""

from typing import Any, Literal

from checker.config.loading import Model
from checker.config.pin_group import PinGroup
from checker.core.globs import check_patterns

Severity = Literal["error", "warning", "notice"]
# YAML reads a bare `off` as false.
Level = Literal["error", "warning", "notice", "off", False]


class RuleSettings(Model):
    """Changes to one rule, or to a family written `risk/*`."""

    severity: Level | None = None
    paths: tuple[str, ...] | None = None
    """Report only in these files. Patterns are written as in .gitignore."""
    exclude: tuple[str, ...] = ()
    """Do not report in these files."""
    with_: dict[str, Any] = {}
    """Parameters that replace those under the rule's `check`."""

    def model_post_init(self, context: object, /) -> None:
        check_patterns(self.paths, self.exclude)


class WaiverSettings(Model):
    """Accepts the findings of a rule that fit every field given."""

    rule: str
    reason: str
    paths: tuple[str, ...] = ()
    configs: tuple[str, ...] = ()
    """Config keys, with `*` for any text. A finding is waived when all of its configs are named."""
    contains: str | None = None
    """Text that the finding's message holds, such as a flag's name."""
    until: str | None = None
    """The last day on which it holds, as YYYY-MM-DD."""
    while_: str | None = None
    """An image, or a requirement such as `sglang==0.5.12`. It holds until the image moves on."""

    def model_post_init(self, context: object, /) -> None:
        check_patterns(self.paths)


class Settings(Model):
    """A repository's .policy/config.yaml."""

    version: Literal[1] = 1
    profile: str | None = None
    """The profile to use in place of detecting one; `plain` for none."""
    exclude: tuple[str, ...] = ()
    """Files that no rule reports on. Patterns are written as in .gitignore."""
    images: dict[str, str] = {}
    """For files that name no image: a path pattern, and an image or a requirement such as `vllm==0.19.0`."""
    rules: dict[str, Level | RuleSettings] = {}
    waivers: tuple[WaiverSettings, ...] = ()
    pins: dict[str, PinGroup] = {}

    def model_post_init(self, context: object, /) -> None:
        check_patterns(self.exclude, tuple(self.images))
