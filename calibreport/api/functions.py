"""The functions of the Python interface. Each takes its command's options as keywords."""

from collections.abc import Callable, Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from calibreport.analysis.gates import Gates
from calibreport.analysis.options import ReportOptions
from calibreport.api import jobs
from calibreport.api.views import Analysis, Changes, Check
from calibreport.errors import InputError
from calibreport.read.options import ReadOptions
from calibreport.read.text import did_you_mean

if TYPE_CHECKING:
    import pandas as pd

    from calibreport.analysis.results import Report
    from calibreport.read.load import PathLike, Results

Limit = str | float | None


def analyse(source: "Results", **options: Any) -> Analysis:
    """Measure results from a path, several paths or a DataFrame.

    Keywords are the options of `calibreport metrics`, such as `by="category"`, `common=True`
    or `field={"correct": "hit"}`. Raises InputError where the input is ambiguous or broken.
    """
    return Analysis(_plan(source, options)())


def metrics(source: "Results", **options: Any) -> "pd.DataFrame":
    """A row of figures for each run: short for `analyse(source, **options).metrics`."""
    return analyse(source, **options).metrics


def build(
    source: "Results", output: "PathLike" = "site", *, force: bool = False, **options: Any
) -> Analysis:
    """Write the site to `output`, and give the analysis that it shows."""
    return Analysis(jobs.build_site(_plan(source, options), Path(output), force=force))


def compare(
    base: "Results",
    head: "Results",
    output: "PathLike | None" = None,
    *,
    fail_on_regression: bool = False,
    tolerance: Limit = None,
    max_calibration_error: Limit = None,
    min_accuracy: Limit = None,
    allow_empty_base: bool = False,
    force: bool = False,
    **reading: Any,
) -> Changes:
    """Find what changed from `base` to `head`, and with `output` write it as a site.

    A gate that fails raises nothing: see `passed` and `failures` on the result.
    """
    gates = Gates.parse(
        fail_on_regression=fail_on_regression,
        tolerance=tolerance,
        max_calibration_error=max_calibration_error,
        min_accuracy=min_accuracy,
    )
    revision = jobs.compare_results(
        base,
        head,
        ReadOptions.from_keywords(**reading),
        gates,
        output=None if output is None else Path(output),
        force=force,
        allow_empty_base=allow_empty_base,
    )
    return Changes(revision)


def check(source: "Results", **reading: Any) -> Check:
    """Tell how each file was understood, and give every fault in place of raising the first."""
    from calibreport.read.check import check_files

    return Check(check_files(source, ReadOptions.from_keywords(**reading)))


def convert(
    source: "Results",
    output: "PathLike",
    *,
    keep: Sequence[str] = (),
    force: bool = False,
    **reading: Any,
) -> list[Path]:
    """Write small native JSONL with no question or reply text, and give the files' paths."""
    from calibreport.read.convert import convert_files

    return convert_files(
        source, output, ReadOptions.from_keywords(**reading), keep=keep, force=force
    )


def _plan(source: "Results", keywords: dict[str, Any]) -> Callable[[], "Report"]:
    """Check the keywords now, and give the work to do."""
    for_report, for_reading = ({f.name for f in fields(c)} for c in (ReportOptions, ReadOptions))
    if unknown := sorted(keywords.keys() - for_report - for_reading):
        hint = did_you_mean(unknown[0], sorted(for_report | for_reading))
        raise InputError(f"{unknown[0]!r} is not an option. {hint}")
    keywords = {key: value for key, value in keywords.items() if value is not None}
    options = ReportOptions(**{key: keywords[key] for key in for_report & keywords.keys()})
    reading = ReadOptions.from_keywords(**{k: keywords[k] for k in for_reading & keywords.keys()})
    return partial(jobs.analyse_results, source, reading, options)
