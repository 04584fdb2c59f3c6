"""The `calibreport` command. It turns each expected failure into a message and an exit status."""

import atexit
import gc
import io
import os
import signal
import sys
from typing import Any

import click

from calibreport.cli.commands.build import build
from calibreport.cli.commands.calibrate import calibrate
from calibreport.cli.commands.chart import chart
from calibreport.cli.commands.check import check
from calibreport.cli.commands.compare import compare
from calibreport.cli.commands.convert import convert
from calibreport.cli.commands.init import init
from calibreport.cli.commands.metrics import metrics
from calibreport.cli.commands.questions import questions
from calibreport.cli.commands.run import run
from calibreport.errors import INTERRUPTED, CalibreportError


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CalibreportError as error:
            message, status = f"Error: {error}", error.exit_status
        except BrokenPipeError:
            raise  # Click ends quietly, as `| head` expects.
        except OSError as error:
            message, status = f"Error: {error}", 1
        except MemoryError:
            message, status = "Error: the machine ran out of memory.", 1
        except KeyboardInterrupt:
            message, status = "Interrupted.", INTERRUPTED
        click.echo(message, err=True)
        raise click.exceptions.Exit(status)


@click.group(
    cls=Commands,
    commands=[build, metrics, compare, chart, calibrate, questions, check, init, convert, run],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="calibreport")
def main() -> None:
    """Find out whether a language model's confidence can be trusted.

    Start with: calibreport build data/ -o site/
    """
    # The matrices here are small, so BLAS threads would only spin and starve the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Output that is piped on Windows would otherwise be in a code page that has no arrows.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # A cancelled CI job is stopped as cleanly as by Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Imports make a great many objects that all live to the end, so collecting only costs time.
    atexit.register(gc.freeze)
    gc.set_threshold(200_000, 50, 100)
