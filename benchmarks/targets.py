"""Check the speed targets: `python -m benchmarks.targets --baseline SCRIPT`."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from benchmarks.inputs import Shape, write
from benchmarks.processes import CALIBREPORT, median_seconds, peak_megabytes, seconds

BUILDS = {
    "Small": (Shape(4, 3, 2500), 2),
    "Wide": (Shape(40, 5, 10_000, continuous_every=4), 3),
    "Transcripts": (Shape(13, 4, 2500, text_bytes=5000), 4),
}
SCALES = {
    "in 100 runs": lambda rows: Shape(20, 5, rows // 100, continuous_every=4),
    "in one run": lambda rows: Shape(1, 1, rows),
}


class Result(NamedTuple):
    what: str
    measured: str
    target: str
    met: bool


@click.command()
@click.option(
    "--baseline",
    type=click.Path(exists=True, dir_okay=False),
    help="A script to beat, run as: python SCRIPT DATA_DIR OUT_DIR",
)
@click.option("--repeats", default=5, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(baseline: str | None, repeats: int, seed: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        work, missed = Path(scratch), 0
        os.environ["XDG_CACHE_HOME"] = str(work / "cache")
        parts = [builds(work, baseline, repeats, seed)] if baseline else []
        if not baseline:
            click.echo("With no baseline script, only the targets for scale are checked.", err=True)
        click.echo("| Input | Measured | Target | Met |\n|---|---|---|---|")
        for part in [*parts, scale(work, seed)]:
            for *cells, met in part:
                click.echo(f"| {' | '.join(map(str, cells))} | {'yes' if met else 'NO'} |")
                missed += not met
    sys.exit(bool(missed))


def builds(work: Path, baseline: str, repeats: int, seed: int) -> Iterator[Result]:
    for name, (shape, least) in BUILDS.items():
        data = write(work / "data", shape, seed)
        ours = [CALIBREPORT, "build", data, "-o", work / "site"]
        theirs = [sys.executable, baseline, data, work / "baseline"]
        seconds(ours)  # Fills the cache of the Vega runtime.
        yield speed(name, *median_seconds([ours, theirs], repeats), least)
        if name == "Small":
            first = median_seconds([ours, theirs], repeats, lambda: clear(work / "cache"))
            yield speed("Small, a machine's first build", *first, 1)
        elif name == "Wide":
            size = (work / "site/index.html").stat().st_size / 1e6
            yield Result("Wide, the page", f"{size:.1f} MB", "under 5 MB", size < 5)
        else:
            mine, other = peak_megabytes(ours), peak_megabytes(theirs)
            measured = f"{mine:.0f} MB against {other:.0f} MB: {mine / other:.2f}"
            yield Result("Transcripts, memory", measured, "at most 0.5", mine <= other / 2)
        clear(data)


def scale(work: Path, seed: int) -> Iterator[Result]:
    for name, shape in SCALES.items():
        folders = [write(work / "data" / str(rows), shape(rows), seed) for rows in (10**6, 10**7)]
        commands = [[CALIBREPORT, "metrics", folder] for folder in folders]
        small, large = median_seconds(commands, 3)
        what, measured = f"10 million rows {name}", f"{large:.1f} s, {large / small:.1f}× 1 million"
        yield Result(f"{what}, time", measured, "at most 11×", large <= 11 * small)
        memory = peak_megabytes(commands[1])
        yield Result(f"{what}, memory", f"{memory:.0f} MB", "at most 1 GB", memory <= 1000)
        clear(work / "data")


def speed(what: str, ours: float, theirs: float, least: float) -> Result:
    measured = f"{ours:.2f} s against {theirs:.2f} s: {theirs / ours:.1f}×"
    return Result(what, measured, f"at least {least}×", theirs >= least * ours)


def clear(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main()
