"""The badge for a README, and the picture that goes with a shared link."""

import textwrap

from calibreport.analysis.metrics import (
    ACCURACY,
    CALIBRATION_ERROR,
    MEAN_CONFIDENCE,
    METRICS,
    Metric,
)
from calibreport.analysis.results import Report, Run, Series, runs_of
from calibreport.charts import theme
from calibreport.charts.catalogue import Catalogue
from calibreport.charts.figure import Figure, Spec, Trace
from calibreport.charts.labels import text_width
from calibreport.render.document import new_environment
from calibreport.text import counted, cut

PREVIEW_SIZE = 1200, 630
MOST_IN_PREVIEW = 7
_BADGE_TYPE = 11


def badge(report: Report) -> str:
    """The leader's figure. It is red if that model's confidence is ever worse than random."""
    metric, leaders = _leaders(report)
    label, value, colour = metric.noun, "not ranked", theme.MUTED
    if leaders:
        (best, figure), *others = leaders
        is_worse = any(run.versus_random == "worse" for run in runs_of(best))
        colour = "#b0233c" if is_worse else "#2559b5"
        label = f"best {label}" if others else label
        value = metric.format(figure) + f" · {cut(best.label, 32)}" * bool(others)
    return two_part_badge(label, value, colour)


def two_part_badge(label: str, value: str, colour: str) -> str:
    left, right = (round(text_width(text, _BADGE_TYPE)) + 12 for text in (label, value))
    template = new_environment(autoescape=True).get_template("badge.svg.j2")
    parts = {"label": label, "value": value, "left": left, "right": right}
    return template.render(**parts, colour=colour, font=theme.FONT, size=_BADGE_TYPE) + "\n"


def preview(report: Report, figures: Catalogue) -> tuple[Figure, Spec]:
    """The top of the leaderboard, and the settings that make it a card."""
    metric, leaders = _leaders(report)
    shown = leaders[:MOST_IN_PREVIEW]
    traces = [
        Trace(figures.subject(owner), {"value": value, "text": metric.format(value)})
        for owner, value in shown
    ]
    what = f"{metric.label}: {'higher' if metric.direction > 0 else 'lower'} is better."
    if len(report.benchmarks) > 1:
        what += f" Means over {counted(len(report.benchmarks), 'benchmark')}."
    if len(shown) < len(leaders):
        what += f" The best {len(shown)} of {len(leaders):,}."
    if len(report.runs) == len(leaders) == 1:
        (run,) = report.runs
        what = f"{cut(run.label, 40)}{cut(report.names.on(run.benchmark), 40)}"
        traces = [
            Trace(
                figures.subject(run)._replace(title=each.label),
                {"value": run.value(each) or 0, "text": each.format(run.value(each))},
            )
            for each in (MEAN_CONFIDENCE, ACCURACY, CALIBRATION_ERROR)
        ]
    title = {
        "text": textwrap.wrap(report.title, 40, max_lines=2, placeholder="…"),
        "subtitle": what if leaders else "Can a language model's confidence be trusted?",
        "anchor": "start",
        "color": theme.INK,
        "fontSize": 50,
        "offset": 26,
        "subtitleColor": theme.MUTED,
        "subtitleFontSize": 26,
        "subtitlePadding": 14,
    }
    return Figure("preview", traces), {
        "title": title,
        "width": PREVIEW_SIZE[0],
        "height": PREVIEW_SIZE[1],
        "padding": {"left": 64, "right": 64, "top": 52, "bottom": 40},
        "autosize": {"type": "fit", "contains": "padding"},
        "background": theme.PANEL,
        "config": theme.CONFIG,
    }


def _leaders(report: Report) -> tuple[Metric, list[tuple[Run | Series, float]]]:
    if len(report.benchmarks) > 1:
        ranked = [each for each in report.overview if each.position]
        return CALIBRATION_ERROR, [(each, each.mean_error or 0) for each in ranked]
    metric = METRICS[report.options.rank_by]
    return metric, [(run, run.known(metric)[0]) for run in report.runs if run.position]
