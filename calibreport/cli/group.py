"""The command group, which turns every expected failure into a message and an exit status."""

import gc
import os
import signal
from importlib import import_module
from typing import Any

import click

from calibreport.errors import CalibreportError

COMMANDS = ("build", "metrics", "check", "convert", "compare", "run")
INTERRUPTED = 130


class Commands(click.Group):
    """Finds each command in the module of its name."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"calibreport.cli.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CalibreportError as error:
            message, status = f"Error: {error}", error.exit_status
        except MemoryError:
            message, status = "Error: the machine ran out of memory.", 1
        except KeyboardInterrupt:
            message, status = "Interrupted.", INTERRUPTED
        click.echo(message, err=True)
        ctx.exit(status)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="calibreport")
def main() -> None:
    """Find out whether a language model's confidence can be trusted.

    Start with: calibreport build data/ -o site/
    """
    # The matrices here are small, so BLAS threads would only spin and starve the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A cancelled CI job is stopped as cleanly as by Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Start-up makes a great many objects that all live to the end.
    gc.set_threshold(200_000, 50, 100)
