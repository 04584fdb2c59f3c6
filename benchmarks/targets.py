"""Check the speed targets: `python -m benchmarks.targets --baseline SCRIPT --paper SCRIPT`."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click
import pandas as pd

from benchmarks.inputs import Shape, write
from benchmarks.processes import (
    CALIBREPORT,
    compile_package,
    median_seconds,
    peak_megabytes,
    seconds,
)
from benchmarks.reading import Row, at_most, metrics, reading_targets, ten_million_rows

SMALL, WIDE = Shape(4, 3, 2500), Shape(40, 5, 10_000, continuous_every=4)
BUILDS = {
    "Small": (SMALL, 3),
    "Wide": (WIDE, 3.5),
    "Transcripts": (Shape(13, 4, 2500, text_bytes=5000), 5),
}
PAPER = Shape(10, 1, 2700, continuous_every=4)
MANY_BENCHMARKS = Shape(5, 150, 300)
SCALES = {
    "in 100 runs": lambda rows: Shape(20, 5, rows // 100, continuous_every=4),
    "in one run": lambda rows: Shape(1, 1, rows),
    "in one run, continuous": lambda rows: Shape(1, 1, rows, continuous_every=1),
}
SCRIPT = click.Path(exists=True, dir_okay=False)


@click.command()
@click.option("--baseline", type=SCRIPT, help="For build to beat: python SCRIPT DATA_DIR OUT_DIR")
@click.option("--paper", type=SCRIPT, help="For metrics to beat: python SCRIPT DATA_DIR OUT.csv")
@click.option("--repeats", default=5, show_default=True)
@click.option("--seed", default=0, show_default=True)
def main(baseline: str | None, paper: str | None, repeats: int, seed: int) -> None:
    compile_package()
    with tempfile.TemporaryDirectory() as scratch:
        work, missed = Path(scratch), 0
        os.environ["XDG_CACHE_HOME"] = str(work / "cache")
        if not (baseline and paper):
            click.echo("The targets against a script that was not given are skipped.", err=True)
        parts = [
            builds(work, baseline, repeats, seed) if baseline else [],
            papers_table(work, paper, repeats, seed) if paper else [],
            against_itself(work, repeats, seed),
            scale(work, repeats, seed),
            reading_targets(work / "data", repeats, seed),
        ]
        click.echo("| Input | Measured | Target | Met |\n|---|---|---|---|")
        for part in parts:
            for *cells, met in part:
                click.echo(f"| {' | '.join(map(str, cells))} | {'yes' if met else 'NO'} |")
                missed += not met
            clear(work / "data")
    sys.exit(bool(missed))


def builds(work: Path, baseline: str, repeats: int, seed: int) -> Iterator[Row]:
    for name, (shape, least) in BUILDS.items():
        data = write(work / "data", shape, seed)
        ours = [CALIBREPORT, "build", data, "-o", work / "site"]
        theirs = [sys.executable, baseline, data, work / "baseline"]
        seconds(ours)  # Fills the cache of the Vega runtime.
        yield faster(name, *median_seconds([ours, theirs], repeats), least)
        if name == "Small":
            first = median_seconds([ours, theirs], repeats, lambda: clear(work / "cache"))
            yield faster("Small, a machine's first build", *first, 1)
        elif name == "Wide":
            size = (work / "site/index.html").stat().st_size / 1e6
            yield "Wide, the page", f"{size:.1f} MB", "under 5 MB", size < 5
        else:
            mine, other = peak_megabytes(ours), peak_megabytes(theirs)
            measured = f"{mine:.0f} MB against {other:.0f} MB: {mine / other:.2f}"
            yield "Transcripts, memory", measured, "at most 0.45", mine <= 0.45 * other
        clear(data)


def papers_table(work: Path, script: str, repeats: int, seed: int) -> Iterator[Row]:
    data = write(work / "data", PAPER, seed)
    ours = [CALIBREPORT, "metrics", data, "--all"]
    theirs = [sys.executable, script, data, work / "paper.csv"]
    yield faster("A paper's table", *median_seconds([ours, theirs], repeats), 25)


def against_itself(work: Path, repeats: int, seed: int) -> Iterator[Row]:
    def command(name: str, data: Path) -> list[str | Path]:
        return [CALIBREPORT, name, data, *(["-o", work / name] if name != "metrics" else [])]

    small, many, wide, jsonl = (
        write(work / "data" / str(number), shape, seed)
        for number, shape in enumerate([SMALL, MANY_BENCHMARKS, WIDE, WIDE._replace(one_file=True)])
    )
    csv = work / "data/all.csv"
    pd.read_json(jsonl / "all.jsonl", lines=True).to_csv(csv, index=False)
    pairs = {
        "150 small benchmarks, against a small build": (("build", many), ("build", small), 5),
        "convert against metrics, 2 million rows": (("convert", wide), ("metrics", wide), 2),
        "CSV against JSONL, 2 million rows": (("metrics", csv), ("metrics", jsonl), 1.3),
    }
    for what, (one, other, most) in pairs.items():
        commands = command(*one), command(*other)
        slow, quick = median_seconds(commands, repeats, lambda: clear(work / "convert"))
        yield at_most(what, slow, quick, most)


def scale(work: Path, repeats: int, seed: int) -> Iterator[Row]:
    for name, shape in SCALES.items():
        folders = [write(work / "data" / str(rows), shape(rows), seed) for rows in (10**6, 10**7)]
        yield from ten_million_rows(name, list(map(metrics, folders)), repeats)
        clear(work / "data")


def faster(what: str, ours: float, theirs: float, least: float) -> Row:
    measured = f"{ours:.2f} s against {theirs:.2f} s: {theirs / ours:.1f}×"
    return what, measured, f"at least {least}×", theirs >= least * ours


def clear(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    main()
