import re
from xml.etree import ElementTree

import altair as alt
import numpy as np
import pandas as pd
import pytest
import vl_convert

import calibreport
from calibreport.charts import theme
from calibreport.charts.catalogue import Catalogue
from calibreport.charts.colours import PALETTE
from calibreport.charts.definitions import DEFINITIONS
from calibreport.render.document import loader
from tests.simulated import answers_of, report_of, stated

WORDS = {
    "errors": "Random confidence",
    "histograms": "Share of answers",
    "curves": "Accuracy",
    "adaptive_curves": "Confidence",
    "overlay": "Accuracy",
    "selective": "Share of questions answered",
    "risk": "Share of those answers that are wrong",
    "scatter": "Accuracy (higher is better)",
    "changes": "Change in calibration error",
    "shifts": "Share of answers",
    "difficulty": "Mean confidence",
    "released": "Release date",
    "causes": "AUROC",
    "steps": "step 1000",
    "topic": "topic 1",
}
MODELS = {"gpt-4.1": "2025-04-14", "other": "2024-01-05", "third": "2023-03-01"}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("results")
    rows = [
        row | {"topic": f"topic {index % 2}"}
        for model in MODELS
        for benchmark in "xy"
        for variant in ("step 500", "step 1000", "step 2000")
        for index, row in enumerate(
            stated(0.2).rows(rng, 80, model=model, benchmark=benchmark, variant=variant)
        )
    ]
    pd.DataFrame(rows).to_csv(folder / "results.csv", index=False)
    dates = (f'[models."{model}"]\nreleased = {day}\n' for model, day in MODELS.items())
    (folder / "calibreport.toml").write_text("".join(dates))
    return folder


@pytest.fixture(scope="module")
def analysis(results):
    return calibreport.analyse(results, by="topic")


def drawn(chart):
    return vl_convert.vegalite_to_svg(chart.to_dict())


def words_in(svg):
    return " ".join(ElementTree.fromstring(svg).itertext())


def marks(svg, kind):
    groups = ElementTree.fromstring(svg).iterfind(".//{*}g[@class]")
    return [item for g in groups if f"mark-{kind} role-mark" in g.get("class") for item in g]


@pytest.mark.parametrize("kind", WORDS)
def test_every_chart_is_valid_altair_with_its_words_and_only_the_chosen_models(analysis, kind):
    chart = analysis.chart(kind, "x", models=["gpt-4.1"])
    assert set(chart.data["model"]) == {"gpt-4.1"}
    svg = drawn(chart)
    assert WORDS[kind] in words_in(svg)
    assert "other" not in words_in(svg)
    assert not re.search("NaN|undefined", svg)


@pytest.mark.parametrize("kind", ["curve", "preview"])
def test_the_definitions_that_only_a_site_uses_are_valid(kind):
    assert DEFINITIONS[kind]().to_dict(validate=True)["data"] == {"name": "rows"}


def test_charts_join_take_titles_and_zoom_as_any_in_altair(analysis):
    errors, curves, risk = (analysis.chart(kind, "x") for kind in ("errors", "curves", "risk"))
    joined = (
        errors.properties(title="Mine", width=200) | risk.interactive("zoom")
    ) & curves.interactive()
    svg = drawn(joined.properties(title="Together").configure_axis(grid=False))
    for words in "Mine", "Together", "Random confidence", "questions answered", "80 answers":
        assert words in words_in(svg)
    assert [param["bind"] for param in joined.to_dict()["params"]] == ["scales"] * 2


def test_a_width_sets_how_many_panels_stand_side_by_side(analysis):
    narrow, wide = (analysis.chart("curves", "x", width=width) for width in (400, 1700))
    assert isinstance(narrow, alt.FacetChart)
    assert (narrow.columns, wide.columns) == (2, 9)
    assert 360 < float(ElementTree.fromstring(drawn(narrow)).get("width")) < 440


@pytest.mark.parametrize(
    ("min_bin", "joined"), [(30, [(25, 50), (85, 75)]), (5, [(25, 50), (55, 0), (85, 75)])]
)
def test_a_curve_is_drawn_where_its_numbers_say(min_bin, joined):
    confidence = np.repeat([0.25, 0.55, 0.85], [100, 10, 100])
    correct = np.concatenate([np.arange(100) < 50, np.zeros(10), np.arange(100) < 75])
    report = report_of([answers_of(confidence, correct)], min_bin=min_bin)
    chart = Catalogue(report).curves(report.runs, "width").chart()
    (line,) = marks(drawn(chart), "line")
    points = [map(float, point.split(",")) for point in line.get("d")[1:].split("L")]
    width, height = chart.spec.width, chart.spec.height
    assert [(round(100 * x / width), round(100 - 100 * y / height)) for x, y in points] == joined


def test_a_legend_gives_each_run_the_colour_and_shape_of_its_dots(analysis):
    chart = analysis.chart("risk", "x")
    root = ElementTree.fromstring(drawn(chart))
    keys = root.findall(".//{*}g[@class='mark-symbol role-legend-symbol']/{*}path")
    labels = root.findall(".//{*}g[@class='mark-text role-legend-label']")
    shown = {
        "".join(label.itertext()): key.get("fill") for label, key in zip(labels, keys, strict=True)
    }
    assert shown == dict(zip(chart.data["label"], chart.data["colour"], strict=True))
    assert len({key.get("d") for key in keys[:8]}) == 8


def test_a_tiny_bin_keeps_its_exact_accuracy():
    confidence, correct = np.repeat([0.15, 0.95], [2, 11_998]), np.arange(12_000) > 0
    report = report_of([answers_of(confidence, correct)])
    bars = Catalogue(report).histograms(report.runs).rows()[1:]
    assert [(bar["answers"], bar["accuracy"]) for bar in bars] == [(2, 0.5), (11_998, 1)]


def test_slices_come_worst_first_unless_they_are_numbers():
    def order(names):
        rng = np.random.default_rng(0)
        rows = [
            row | {"id": f"{name}{row['id']}"}
            for name, gap in zip(names, (0, 0.28, 0.14), strict=True)
            for row in stated(gap).rows(rng, 900, topic=name)
        ]
        return list(
            calibreport.analyse(pd.DataFrame(rows), by="topic").chart("topic").data["slice"]
        )

    assert order(["art", "law", "maths"]) == ["law", "maths", "art"]
    assert order(["level 2", "level 10", "level 1"]) == ["level 1", "level 2", "level 10"]


def test_equal_counts_are_the_default_only_where_they_show_more():
    rng = np.random.default_rng(0)
    for low, usual in (0.9, "count"), (0, "width"):
        confidence = rng.uniform(low, 1, 1000)
        report = report_of([answers_of(confidence, rng.random(1000) < confidence)])
        assert Catalogue(report).binning(report.runs) == usual


def test_dark_mode_knows_every_grey_that_a_figure_uses():
    style = loader().get_source(None, "styles/figures.css")[0]
    for grey in (value for value in vars(theme).values() if str(value).startswith("#")):
        assert f'="{grey}"]' in style


def test_every_colour_stands_out_on_both_pages():
    def light(colour):
        parts = np.array(list(bytes.fromhex(colour[1:]))) / 255
        linear = np.where(parts <= 0.04045, parts / 12.92, ((parts + 0.055) / 1.055) ** 2.4)
        return linear @ [0.2126, 0.7152, 0.0722] + 0.05

    assert all(light("#ffffff") / 3 >= light(each) >= light("#0f131a") * 3 for each in PALETTE)


@pytest.mark.parametrize(
    ("name", "start"), [("a.svg", b"<svg"), ("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF")]
)
def test_the_chart_command_writes_each_format(results, cli, tmp_path, name, start):
    options = "--benchmark", "y", "--model", "other", "--width", 500
    assert cli("chart", results, "errors", *options, "-o", tmp_path / name).exit_code == 0
    content = (tmp_path / name).read_bytes()
    assert content.startswith(start)
    if start == b"<svg":
        assert ElementTree.fromstring(content).get("width") == "500"
        assert "other" in words_in(content)
        assert "third" not in words_in(content)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["curve", "-o", "a.svg"], "Did you mean 'curves'?"),
        (["curves", "-o", "a.svg"], "Name a benchmark: x, y."),
        (["curves", "-o", "a.gif"], ".svg, .png or .pdf"),
    ],
)
def test_the_chart_command_says_what_is_wrong(results, cli, tmp_path, arguments, message):
    *rest, name = arguments
    result = cli("chart", results, *rest, tmp_path / name)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in result.stderr


def test_a_chart_of_more_rows_than_altair_takes_in_a_frame_still_shows():
    confidence = np.linspace(0, 1, 100)
    report = report_of([answers_of(confidence, confidence > 0.5)])
    figure = Catalogue(report).selective(report.runs * 300)
    (rows,) = figure.chart().to_dict(validate=False)["datasets"].values()
    assert len(rows) > 5000


def test_long_names_of_emoji_are_drawn_wherever_they_stand():
    rng, name = np.random.default_rng(0), "😀" * 40
    runs = [
        stated(0.2).run(rng, 40, name + model, name + benchmark, f"{name} {step}")
        for model in "ab"
        for benchmark in "xy"
        for step in range(3)
    ]
    report = report_of(runs)
    figures = Catalogue(report)
    for figure in figures.difficulty(), figures.trends.steps(name + "x"):
        assert "😀" in words_in(drawn(figure.chart()))
