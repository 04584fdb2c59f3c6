"""Time every command, analysis and table format, by the command line and by Python."""

import sys
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.inputs import Shape, write
from benchmarks.processes import CALIBREPORT, compile_package, peak_megabytes, seconds

SMALL, LARGE = Shape(4, 3, 2500), Shape(40, 5, 10_000, continuous_every=4)
SHAPES = {
    "30,000 rows": SMALL,
    "2 million rows": LARGE,
    "2 million rows in one file": LARGE._replace(one_file=True),
    "5,000 files of 40 rows": Shape(500, 10, 40),
    "200 benchmarks": Shape(5, 200, 300),
}
ANALYSES = {
    "--by, 20 slices": ({"categories": 20}, {"by": "category"}),
    "--common": ({}, {"common": True}),
    "--examples 5": ({"text_bytes": 50}, {"examples": 5}),
    "2 variants": ({"variants": 2}, {}),
    "5 attempts": ({"attempts": 5}, {}),
}
WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "jsonl.gz": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "json": lambda frame, path: frame.to_json(path, orient="records"),
    "parquet": lambda frame, path: frame.to_parquet(path),
    "xlsx": lambda frame, path: frame.head(200_000).to_excel(path, index=False),
}


def report(what: str, command: str, *paths: Path, **options: object) -> None:
    flags = [f"--{name}" + f"={value}" * (value is not True) for name, value in options.items()]
    arguments = [*paths[:-1], "-o", paths[-1]] if command in ("build", "convert") else paths
    call = f"{command}(*{list(map(str, paths))}, **{options})"
    both_ways(what, [command, *arguments, *flags], call)


def both_ways(what: str, arguments: list[str | Path], call: str) -> None:
    in_python = [sys.executable, "-c", f"import calibreport; calibreport.{call}"]
    ways = [CALIBREPORT, *arguments], in_python
    cells = [f"{seconds(way):.2f} s, {peak_megabytes(way):.0f} MB" for way in ways]
    print(f"| {arguments[0]} | {what} | {' | '.join(cells)} |", flush=True)


def every_command(what: str, base: Path, head: Path, scratch: Path) -> None:
    report(what, "build", base, scratch / "site")
    for command in "metrics", "check", "questions":
        report(what, command, base)
    report(what, "convert", base, scratch / "native")
    report(what, "compare", base, head)
    source, models = repr(str(base)), ["model-0", "model-1"]
    matchup = f"compare({source}, models={models})"
    both_ways(f"{what}, --models", ["compare", base, "--models", *models], matchup)
    both_ways(what, ["calibrate", base, "-o", "-"], f"calibrate({source})")
    drawn = f"analyse({source}).chart('scatter').to_dict()"
    both_ways(what, ["chart", base, "scatter", "-o", scratch / "scatter.svg"], drawn)


def main() -> None:
    compile_package()
    print(f"--help takes {min(seconds([CALIBREPORT, '--help']) for _ in range(5)):.2f} s.\n")
    print("| Command | Input | Command line | Python |\n|---|---|--:|--:|")
    for name, shape in SHAPES.items():
        with tempfile.TemporaryDirectory() as scratch:
            base, head = (write(Path(scratch, str(seed)), shape, seed) for seed in (1, 2))
            every_command(name, base, head, Path(scratch))
    for size, shape in ("30,000 rows", SMALL), ("2 million rows", LARGE):
        for name, (changes, options) in ANALYSES.items():
            with tempfile.TemporaryDirectory() as scratch:
                rows = shape.rows // changes.get("variants", 1)
                data = write(Path(scratch, "data"), shape._replace(rows=rows, **changes))
                report(f"{size}, {name}", "build", data, Path(scratch, "site"), **options)
        with tempfile.TemporaryDirectory() as scratch:
            source = write(Path(scratch), shape._replace(one_file=True)) / "all.jsonl"
            frame = pd.read_json(source, lines=True)
            for suffix, save in WRITERS.items():
                save(frame, path := Path(scratch, f"results.{suffix}"))
                shown = "200,000 rows" if suffix == "xlsx" and len(frame) > 200_000 else size
                report(f"{shown}, {suffix}", "metrics", path)


if __name__ == "__main__":
    main()
