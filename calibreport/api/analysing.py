"""Analyse results, and give them as a notebook wants them: DataFrames, charts and Markdown."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from calibreport.analysis.compare.failures import limit_failures
from calibreport.analysis.compare.options import Gates
from calibreport.analysis.decisions.results import Breach
from calibreport.analysis.results import Report
from calibreport.api.frames import answers_frame, frame_of, frame_of_structs
from calibreport.api.jobs import Job, build_site
from calibreport.read.load import PathLike, Results
from calibreport.render import data
from calibreport.render.printing import printed

if TYPE_CHECKING:
    import altair as alt
    import pandas as pd


class Analysis:
    """A report's results. Figures are fractions from 0 to 1, and NaN where undefined."""

    def __init__(self, report: Report, job: Job) -> None:
        self._report, self._job = report, job

    @property
    def findings(self) -> list[str]:
        return [finding.text for finding in self._report.findings]

    @property
    def metrics(self) -> "pd.DataFrame":
        """A row for each run, in leaderboard order."""
        return frame_of(data.run_records(self._report.runs, self._report.options.columns))

    @property
    def answers(self) -> "pd.DataFrame":
        """A row for each answer that was read, with its run, id, attempt, grade and confidence.

        `correct` is NA where there is no grade, and each field in `by` has a column.
        """
        return answers_frame(self._report.answers)

    @property
    def curves(self) -> "pd.DataFrame":
        """A row for each run's bins of confidence: its histogram and calibration curve."""
        return self._parts("curve")

    @property
    def thresholds(self) -> "pd.DataFrame":
        """A row for each run and threshold: the share that reaches it, and its accuracy."""
        return self._parts("thresholds")

    @property
    def guarantees(self) -> "pd.DataFrame":
        """A row for each run and risk: the threshold that keeps errors under it, if one does."""
        return self._parts("guarantees")

    @property
    def maps(self) -> "pd.DataFrame":
        """A row for each point of each run's map from `stated` confidence to `corrected`."""
        return frame_of(data.map_records((run.name, run.map) for run in self._report.runs))

    @property
    def transfer(self) -> "pd.DataFrame":
        """A row for each threshold or map that clearly fails on its model's other benchmarks."""
        return frame_of_structs(self._report.decisions.breaches, Breach)

    @cached_property
    def questions(self) -> "pd.DataFrame":
        """A row for each question that most runs got confidently wrong.

        The first use reads the results again, for the text.
        """
        from calibreport.api.questioning import questions_of

        return questions_of(self._report.answers, self._job)

    @property
    def slices(self) -> "pd.DataFrame":
        """A row for each run and value of the fields in `by`."""
        return frame_of(data.slice_records(self._report.runs, self._report.options.columns))

    @property
    def examples(self) -> "pd.DataFrame":
        return self._parts("examples")

    @property
    def changes(self) -> "pd.DataFrame":
        """A row for each metric of each variant, against its baseline variant."""
        pairs = [pair for benchmark in self._report.benchmarks for pair in benchmark.comparisons]
        return frame_of(data.change_records(pairs))

    @property
    def overview(self) -> "pd.DataFrame":
        """A row for each model across benchmarks."""
        return frame_of(data.series_records(self._report.overview))

    def chart(
        self,
        kind: str,
        benchmark: str | None = None,
        *,
        models: Sequence[str] | None = None,
        width: int | None = None,
    ) -> "alt.LayerChart | alt.FacetChart":
        """One of the report's figures, as an Altair chart.

        `kind` is errors, histograms, curves, overlay, selective, changes, shifts, difficulty,
        adaptive_curves, scatter, risk, released, causes, steps, or a field in `by`. `benchmark` is
        needed where there are several, unless the kind can span them.
        """
        from calibreport.api.charts import chart_of

        return chart_of(self._report, kind, benchmark, models).chart(width)

    def failures(
        self,
        *,
        max_calibration_error: str | float | None = None,
        min_accuracy: str | float | None = None,
    ) -> list[str]:
        """A sentence for each run that breaks a limit.

        Args:
            max_calibration_error: A share, such as 0.15 or "15%".
            min_accuracy: Likewise.
        """
        gates = Gates.parse(max_calibration_error=max_calibration_error, min_accuracy=min_accuracy)
        return list(map(str, limit_failures(self._report, gates)))

    def to_json(self) -> str:
        return printed(self._report, "json")

    def to_markdown(self) -> str:
        """The report without its figures or, with `columns`, the tables of those metrics."""
        return printed(self._report, "markdown")

    def to_latex(self) -> str:
        """With `columns`, one table for a paper. Otherwise each of the terminal's tables."""
        return printed(self._report, "latex")

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def __repr__(self) -> str:
        return "\n".join([f"<Analysis of {len(self._report.runs):,} runs>", *self.findings])

    def _parts(self, part: str) -> "pd.DataFrame":
        return frame_of(data.part_records(self._report.runs, part))


def analyse(source: Results, **options: Any) -> Analysis:
    """Measure graded results. Raises InputError where they are ambiguous or broken.

    Args:
        source: A path, several paths or a DataFrame.
        **options: Those of `calibreport metrics`, such as `by="topic"` or `common=True`.
    """
    job = Job(source, options)
    return Analysis(job.report(ids=True), job)


def metrics(source: Results, **options: Any) -> "pd.DataFrame":
    """A row of figures for each run. `source` and `options` are as for `analyse`."""
    return analyse(source, **options).metrics


def build(
    source: Results, output: PathLike = "site", *, force: bool = False, **options: Any
) -> Analysis:
    """Write the site, and give the analysis that it shows.

    Args:
        source: A path, several paths or a DataFrame.
        output: The site's folder.
        force: Overwrite files there that calibreport did not write.
        **options: As for `analyse`.
    """
    job = Job(source, options)
    return Analysis(build_site(lambda: job.report(ids=True), Path(output), force=force), job)
