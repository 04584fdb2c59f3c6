import re
from xml.etree import ElementTree

import altair as alt
import numpy as np
import pandas as pd
import pytest
import vl_convert

import calibreport
from calibreport.charts import theme
from calibreport.charts.panel_figures import PanelFigures
from calibreport.render.document import loader
from calibreport.render.site import svg
from tests.simulated import answers_of, report_of, stated

AXIS_TITLES = {
    "errors": "Calibration error",
    "histograms": "Share of answers",
    "curves": "Accuracy",
    "overlay": "Accuracy",
    "selective": "Share of questions answered",
    "changes": "Change in calibration error",
    "shifts": "Share of answers",
    "difficulty": "Mean confidence",
    "topic": "Calibration error",
}


@pytest.fixture(scope="module")
def analysis():
    rng = np.random.default_rng(0)
    rows = [
        row | {"topic": f"topic {index % 2}"}
        for model in ("gpt-4.1", "other")
        for benchmark in "xy"
        for variant in "vw"
        for index, row in enumerate(
            stated(0.2).rows(rng, 200, model=model, benchmark=benchmark, variant=variant)
        )
    ]
    return calibreport.analyse(pd.DataFrame(rows), by="topic")


@pytest.mark.parametrize("kind", AXIS_TITLES)
def test_every_chart_is_valid_altair_with_its_names_and_axes(analysis, kind):
    chart = analysis.chart(kind, "x", models=["gpt-4.1"])
    assert isinstance(chart, alt.LayerChart)
    drawn = vl_convert.vegalite_to_svg(chart.to_dict(validate=True))
    words = " ".join(ElementTree.fromstring(drawn).itertext())
    assert "gpt-4.1" in words
    assert "other" not in words
    assert AXIS_TITLES[kind] in words
    assert not re.search("NaN|undefined", drawn)


def curve_figure(**options):
    confidence = np.repeat([0.25, 0.55, 0.85], [100, 10, 100])
    correct = np.concatenate([np.arange(100) < 50, np.zeros(10), np.arange(100) < 75])
    report = report_of([answers_of(confidence, correct)], **options)
    return PanelFigures(report, theme.Colours(report.runs)).curves(report.benchmarks[0])


@pytest.mark.parametrize(
    ("min_bin", "joined"), [(30, [(25, 50), (85, 75)]), (5, [(25, 50), (55, 0), (85, 75)])]
)
def test_a_curve_is_drawn_where_its_numbers_say(min_bin, joined):
    drawn = svg.draw(curve_figure(min_bin=min_bin).spec())
    left, top, width, height = map(
        float, re.search(rf'd="M(\d+),(\d+)h(\d+)v(\d+)h[^>]*{theme.PANEL}', drawn).groups()
    )
    line = re.search(r'd="M([^"]+)" stroke="[^"]+" stroke-width="1.8"', drawn)[1]
    points = [map(float, point.split(",")) for point in line.split("L")]
    assert [
        (round(100 * (x - left) / width), round(100 - 100 * (y - top) / height)) for x, y in points
    ] == joined


def test_the_fast_drawing_has_the_same_text_as_the_plain_one():
    def labels(drawn):
        texts = ElementTree.fromstring(drawn).findall(".//{*}text")
        return [
            (
                each.get("font-size"),
                *each.itertext(),
                *(round(float(n)) for n in re.findall(r"[\d.]+", each.get("transform"))),
            )
            for each in texts
        ]

    spec = curve_figure().spec()
    assert labels(svg.draw(spec)) == labels(vl_convert.vegalite_to_svg(spec))


def test_dark_mode_knows_every_grey():
    style = loader().get_source(None, "page.css")[0]
    for grey in theme.INK, theme.MUTED, theme.GUIDE, theme.BAND, theme.PANEL, theme.PAPER:
        assert f'="{grey}"]' in style


def test_long_names_keep_both_ends():
    name = "organisation/" + "very-long-" * 6 + "v2"
    first, second = theme.two_lines(name, 142)
    assert first.startswith("organ")
    assert second.endswith("v2")
    assert max(map(theme.text_width, (first, second))) <= 142


def test_names_that_differ_only_in_the_middle_stay_distinct():
    names = [f"organisation/a-very-long-name-step-{n}-quantised-to-four-bits" for n in (1, 2, 10)]
    shown = theme.told_apart([*names, "short"], lambda name: theme.fit(name, 142))
    assert len(set(shown.values())) == 4
    assert shown["short"] == "short"
