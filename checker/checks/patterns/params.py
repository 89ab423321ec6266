"""The parameters that `forbid` and `require` share."""

from __future__ import annotations

from typing import Any

from checker.config.loading import Model


class Patterns(Model):
    command: Any = None
    """A pattern for any command that a file may run, on any branch."""
    install: Any = None
    """A pattern for a Python package that a command installs."""
    write: Any = None
    """A pattern for a file that a command changes."""
    setting: Any = None
    """A pattern for an environment variable that a file or a config sets, on any branch."""
    launch: Any = None
    """A pattern for the start of an engine, at each benchmark point."""
    image: Any = None
    """A pattern for a container image."""
    config: Any = None
    """A pattern for an entry of a master config."""
    point: Any = None
    """A pattern for a benchmark point."""
    line: Any = None
    """A pattern for a line of text, comments included."""
    secret: Any = None
    """A pattern for a literal credential."""
    mentions: tuple[str, ...] = ()
    """For speed: look only at files that hold one of these texts."""

    @property
    def given(self) -> dict[str, Any]:
        names = (name for name in Patterns.model_fields if name != "mentions")
        return {name: getattr(self, name) for name in names if getattr(self, name) is not None}

    def model_post_init(self, context: object, /) -> None:
        if not self.given:
            raise ValueError("give a pattern for a kind of fact, such as `command`, `setting`, `launch` or `image`")
