"""How each figure reads as a table's cell."""

from collections.abc import Callable, Iterable

from calibreport.analysis.decisions.wording import portion
from calibreport.analysis.metrics import (
    ABSENT,
    ACCURACY,
    AUROC,
    CALIBRATION_ERROR,
    OVERCONFIDENCE,
    Metric,
)
from calibreport.analysis.results import Benchmark, Figures, Run, Series, Threshold
from calibreport.render.blocks import MODEL, Cell, Column, Line, Table
from calibreport.text import counted

MOSTLY_SCORED = 0.9
HOTTEST_ERROR = 0.8
NO_SKILL = "† Better than random, but no better than always stating its own accuracy."

_AGAINST_RANDOM = {"better": "Better", "worse": "Worse", "indistinguishable": "No clear difference"}


def column(metric: Metric) -> Column:
    return Column(metric.label, metric.explanation)


def by_run(
    title: str, columns: Iterable[Column], runs: Iterable[Run], row: Callable[[Run], Iterable[Cell]]
) -> Table:
    """A line for each run: its name, and then its `row` under the `columns`."""
    lines = [Line([Cell(run.label), *row(run)], run.model) for run in runs]
    return Table(title, [MODEL, *columns], lines)


def plain(figures: Figures, metric: Metric) -> Cell:
    value = figures.value(metric)
    return Cell(metric.format(value), sort=value)


def estimate(figures: Figures, metric: Metric) -> Cell:
    details = metric.span(figures.interval(metric)), note(figures, metric)
    return plain(figures, metric)._replace(detail=", ".join(filter(None, details)))


def note(figures: Figures, metric: Metric) -> str:
    key, words = metric.note or ("", "")
    count = figures.measured.get(key)
    return words.format(count) if count else ""


def position(one: Run | Series) -> Cell:
    """Its place by estimate, with the places that the tests leave open."""
    if one.position is None:
        return Cell(ABSENT)
    span = f"{one.rank} to {one.worst_rank}" if one.rank != one.worst_rank else ""
    return Cell(str(one.position), span, one.position)


def wins(benchmark: Benchmark, run: Run, metric: Metric) -> bool:
    """Whether it has rivals, and is clearly better than each."""
    standings = benchmark.standings.get(metric.key)
    if not (standings and metric.direction and len(standings.names) > 1):
        return False
    return standings.place(run).worst_rank == 1


def accuracy(run: Run) -> Cell:
    cell = plain(run, ACCURACY)
    if run.scored_accuracy is None or abs(run.scored_accuracy - (run.accuracy or 0)) <= 0.01:
        return cell
    return cell._replace(detail=f"{ACCURACY.format(run.scored_accuracy)} of scored")


def over_or_under(run: Run) -> str:
    gap = run.overconfidence
    if gap is None or abs(gap) < 0.0005:
        return ""
    return f"{OVERCONFIDENCE.number(abs(gap))} {'over' if gap > 0 else 'under'}"


def against_random(run: Run) -> Cell:
    if run.versus_random:
        return Cell(_AGAINST_RANDOM[run.versus_random] + " †" * run.beats_random_without_skill)
    if run.scored:
        return Cell("Too few to judge")
    return Cell("No confidence" if run.graded else "Nothing graded")


def only(figures: Figures) -> str:
    noun = "answer" if figures.scored_questions == figures.scored else "question"
    return f"only {counted(figures.scored_questions, noun)}"


def coverage(run: Run) -> Cell:
    gaps = (
        (run.rows - run.graded, "ungraded"),
        (run.presumed_wrong, "counted wrong"),
        (run.graded - run.presumed_wrong - run.scored, "no confidence"),
    )
    details = [f"{rows:,} {cause}" for rows, cause in gaps if rows]
    if run.scored_questions < run.scored:
        details.append(counted(run.scored_questions, "question"))
    cell = Cell(f"{run.scored:,} of {run.rows:,}", ", ".join(details), run.scored)
    return cell if run.scored >= MOSTLY_SCORED * run.rows else cell._replace(tone="warn")


def threshold(step: Threshold, least_rows: int) -> Cell:
    if step.accuracy is None:
        return Cell(ABSENT, "answers none", tone="faint")
    if step.rows < least_rows:
        detail = f"only {counted(step.rows, 'answer')}"
        return Cell(ACCURACY.format(step.accuracy), detail, step.accuracy, "faint")
    detail = f"{ACCURACY.span(step.accuracy_interval)}, answers {portion(step.share)}"
    return Cell(ACCURACY.format(step.accuracy), detail, step.accuracy)


def shaded(figures: Figures | None, *, in_full: bool = False) -> Cell:
    if figures is None or figures.calibration_error is None:
        return Cell(ABSENT, tone="faint")
    cell = plain(figures, CALIBRATION_ERROR)
    if figures.versus_random is None:
        return cell._replace(detail=only(figures), tone="faint")
    detail = figures.says_and_scores.replace("%", "")
    if in_full:
        detail += f", AUROC {AUROC.format(figures.auroc)}, n = {figures.scored:,}"
    return cell._replace(
        detail=detail, heat=min(figures.calibration_error / HOTTEST_ERROR, 1) ** 0.75
    )
