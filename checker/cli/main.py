"""The `policy` command. Each module of `checker.cli.commands` is a subcommand, imported only when it is run."""

from __future__ import annotations

import gc
import io
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import click

from checker import __version__
from checker.cli.output import hiding_credentials
from checker.core.errors import UsageError
from checker.core.wording import did_you_mean
from checker.repo.signals import STOP_SIGNALS
from checker.repo.tree import Sources
from checker.reports.escape import plain

EXIT_USAGE, EXIT_FAULT, EXIT_INTERRUPTED = 2, 3, 130


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(file.stem for file in (Path(__file__).parent / "commands").glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            hint = did_you_mean(cmd_name, self.list_commands(ctx)) or "; `policy --help` lists them"
            raise UsageError(f"there is no command `{cmd_name}`{hint}")
        command: click.Command = import_module(f"checker.cli.commands.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "-C",
    "directory",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    default=".",
    help="Run as if started in this directory.",
)
@click.version_option(__version__, prog_name="policy")
@click.pass_context
def policy(context: click.Context, directory: Path) -> None:
    """Check LLM-inference recipes by what they will really launch."""
    from checker.project.workspace import Workspace  # late, so that --help and --version are quick

    context.obj = Workspace(directory, sources=context.obj)
    context.call_on_close(context.obj.close)


def run(arguments: Sequence[str] | None = None) -> int:
    """Runs a command and returns its exit code. A subcommand gets the Workspace from `click.pass_obj`."""
    sources = Sources()
    with hiding_credentials(sources):
        return _run(arguments, sources)


def _run(arguments: Sequence[str] | None, sources: Sources) -> int:
    try:
        code = policy.main(arguments, "policy", standalone_mode=False, obj=sources)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        return EXIT_USAGE
    except (UsageError, click.ClickException) as error:
        return _say(error.format_message() if isinstance(error, click.ClickException) else str(error), EXIT_USAGE)
    except click.Abort:
        return EXIT_INTERRUPTED
    except Exception as error:
        if os.environ.get("POLICY_DEBUG"):
            click.echo(traceback.format_exc(), err=True, nl=False)
        advice = "nothing was judged; set POLICY_DEBUG=1 for a traceback to report"
        return _say(f"internal error ({type(error).__name__}: {error}); {advice}", EXIT_FAULT)
    return code if isinstance(code, int) else 0


def _say(message: str, code: int) -> int:
    click.echo(f"policy: {plain(' '.join(line.strip() for line in message.splitlines()))}", err=True)
    return code


def _stop(number: int, _frame: object) -> None:
    """Ends the run by an exception, so that temporary folders are removed on the way out."""
    sys.exit(128 + number)


def main() -> None:
    for number in STOP_SIGNALS:
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _stop)
    # A run builds many small objects and frees almost none, so collecting would only cost time.
    gc.disable()
    # pydantic would search every installed package for plugins, and run those that it finds.
    os.environ["PYDANTIC_DISABLE_PLUGINS"] = "__all__"
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    code = run()
    # Freeing those objects would cost time too, so the process ends without it.
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    os._exit(code)
