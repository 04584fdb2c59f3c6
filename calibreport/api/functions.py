"""The functions of the Python interface. Each takes its command's options as keywords."""

from collections.abc import Callable
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from calibreport.analysis.options import ReportOptions
from calibreport.api import jobs
from calibreport.api.building import build_site
from calibreport.api.views import Analysis
from calibreport.errors import InputError
from calibreport.read.mapping.options import ReadOptions
from calibreport.text import did_you_mean

if TYPE_CHECKING:
    import pandas as pd

    from calibreport.analysis.results import Report
    from calibreport.answers import Answers
    from calibreport.read.load import PathLike, Results


def analyse(source: "Results", **options: Any) -> Analysis:
    """Measure graded results. Raises InputError where they are ambiguous or broken.

    Args:
        source: A path, several paths or a DataFrame.
        **options: Those of `calibreport metrics`, such as `by="topic"` or `common=True`.
    """
    work, read_text = _plan(source, options)
    return Analysis(work(), read_text)


def metrics(source: "Results", **options: Any) -> "pd.DataFrame":
    """A row of figures for each run. `source` and `options` are as for `analyse`."""
    return analyse(source, **options).metrics


def build(
    source: "Results", output: "PathLike" = "site", *, force: bool = False, **options: Any
) -> Analysis:
    """Write the site, and give the analysis that it shows.

    Args:
        source: A path, several paths or a DataFrame.
        output: The site's folder.
        force: Overwrite files there that calibreport did not write.
        **options: As for `analyse`.
    """
    work, read_text = _plan(source, options)
    return Analysis(build_site(work, Path(output), force=force), read_text)


def _plan(
    source: "Results", keywords: dict[str, Any]
) -> tuple[Callable[[], "Report"], Callable[[], "Answers"]]:
    """Check the keywords now. Give the work to do, and a way to read the text if it is wanted."""
    for_report, for_reading = ({f.name for f in fields(c)} for c in (ReportOptions, ReadOptions))
    if unknown := sorted(keywords.keys() - for_report - for_reading):
        hint = did_you_mean(unknown[0], sorted(for_report | for_reading))
        raise InputError(f"{unknown[0]!r} is not an option. {hint}")
    keywords = {key: value for key, value in keywords.items() if value is not None}
    options = ReportOptions(**{key: keywords[key] for key in for_report & keywords.keys()})
    reading = ReadOptions.from_keywords(**{k: keywords[k] for k in for_reading & keywords.keys()})
    work = partial(jobs.analyse_results, source, reading, options, with_ids=True)
    return work, partial(jobs.read_with_text, source, reading)
