"""The targets for reading: other shapes and formats against the same answers as native JSONL."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.inputs import Shape, as_csv, interleaved, write, write_joined, write_wide
from benchmarks.processes import CALIBREPORT, Command, median_seconds, peak_megabytes, seconds

Row = tuple[str, str, str, bool]
"""The input, what was measured, the target and whether it was met."""

RUNS = Shape(40, 5, 10_000, continuous_every=4)


def reading_targets(folder: Path, repeats: int, seed: int) -> Iterator[Row]:
    for part in (wide_tables, a_join, many_tables, converting_again, runs_taking_turns):
        yield from part(folder, repeats, seed)
        shutil.rmtree(folder)


def wide_tables(folder: Path, repeats: int, seed: int) -> Iterator[Row]:
    write_wide(folder, 50, 100_000, seed)
    commands = [metrics(folder / name) for name in ("wide.csv", "wide.jsonl", "native.jsonl")]
    table, nested, native = median_seconds(commands, repeats)
    yield at_most("50 models by 100,000 questions as CSV, against native", table, native, 2)
    yield at_most("The same as nested JSONL, against native", nested, native, 2)


def a_join(folder: Path, repeats: int, seed: int) -> Iterator[Row]:
    write_joined(folder, 10**6, seed)
    options = "--join", folder / "labels.jsonl", "--match", "guess", "label"
    commands = metrics(folder / "guesses.jsonl", *options), metrics(folder / "native.jsonl")
    yield at_most("A join of a million rows, against native", *median_seconds(commands, repeats), 2)


def many_tables(folder: Path, repeats: int, seed: int) -> Iterator[Row]:
    native = write(folder / "native", RUNS, seed)
    times = median_seconds([metrics(as_csv(native, folder / "csv")), metrics(native)], repeats)
    yield at_most("CSV against JSONL, 2 million rows in 200 files", *times, 1.3)


def converting_again(folder: Path, repeats: int, seed: int) -> Iterator[Row]:
    """Every file of the earlier output differs, so each is checked for what it would lose."""
    earlier, data = (write(folder / str(each), RUNS, each) for each in (seed + 1, seed))
    seconds([CALIBREPORT, "convert", earlier, "-o", folder / "earlier"])
    restore = partial(shutil.copytree, folder / "earlier", folder / "out", dirs_exist_ok=True)
    commands = [CALIBREPORT, "convert", data, "-o", folder / "out"], metrics(data)
    times = median_seconds(commands, repeats, restore)
    yield at_most("convert over earlier output against metrics, 2 million rows", *times, 2)


def runs_taking_turns(folder: Path, repeats: int, seed: int) -> Iterator[Row]:
    commands = []
    for rows in (10**6, 10**7):
        runs = write(folder / "runs", Shape(20, 5, rows // 100, continuous_every=4), seed)
        commands.append(metrics(interleaved(runs, folder / str(rows))))
        shutil.rmtree(runs)
    yield from ten_million_rows("of 100 runs interleaved", commands, repeats)


def ten_million_rows(shape: str, commands: list[Command], repeats: int) -> Iterator[Row]:
    """The commands are for 1 million rows and for 10 million."""
    small, large = median_seconds(commands, min(repeats, 3))
    what, memory = f"10 million rows {shape}", peak_megabytes(commands[1])
    yield at_most(f"{what}, against 1 million", large, small, 11)
    yield f"{what}, memory", f"{memory:.0f} MB", "under 600 MB", memory < 600


def metrics(*arguments: str | Path) -> Command:
    return [CALIBREPORT, "metrics", *arguments]


def at_most(what: str, slow: float, quick: float, most: float) -> Row:
    measured = f"{slow:.2f} s against {quick:.2f} s: {slow / quick:.1f}×"
    return what, measured, f"at most {most}×", slow <= most * quick
