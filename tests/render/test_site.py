import csv
import json
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import calibreport
from calibreport.render import escape
from calibreport.render.site import runtime
from tests.awkward import NAMES, WITH_CONTROLS
from tests.simulated import stated

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def contents(folder):
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


def inline_text(markdown):
    """The text that Markdown shows, provided that it shows nothing else."""
    (paragraph,) = [token for token in GITHUB.parse(markdown) if token.type == "inline"]
    assert {child.type for child in paragraph.children} == {"text"}
    return paragraph.children[0].content.replace(escape.JOINER, "")


@pytest.fixture
def private(write_rows):
    secrets = {"question": "SECRET question", "response": "SECRET reply", "answer": "SECRET key"}
    rng = np.random.default_rng(0)
    for model in "ab":
        path = write_rows(f"data/{model}.jsonl", stated(0.2).rows(rng, 80, **secrets))
    return path.parent


def test_a_site_has_its_files_the_same_bytes_each_time_and_no_secrets(private, tmp_path, cli):
    calibreport.build(private, tmp_path / "one")
    assert cli("build", private, "-o", tmp_path / "two").exit_code == 0
    files = contents(tmp_path / "one")
    assert files == contents(tmp_path / "two")
    figures = set(re.findall(r"figures/[\w-]+\.svg", files["report.md"].decode()))
    fixed = {
        "index.html",
        "report.md",
        "metrics.json",
        "metrics.csv",
        ".nojekyll",
        ".calibreport.json",
    }
    assert set(files) == fixed | figures
    assert len(figures) == 4
    for name in figures:
        assert files[name].strip() in files["index.html"]
    for content in files.values():
        assert b"SECRET" not in content
        assert str(tmp_path).encode() not in content
    assert files["metrics.json"].decode() == cli("metrics", private, "--format", "json").stdout


def test_examples_are_published_only_on_request(private):
    markdown = calibreport.analyse(private, examples=2).to_markdown()
    assert markdown.count("SECRET question") == 4


def test_awkward_names_stay_text_in_every_file(write_rows, tmp_path):
    rng, rows = np.random.default_rng(0), []
    for name in [*NAMES, WITH_CONTROLS]:
        for benchmark in NAMES[0], NAMES[7]:
            rows += stated(0.2).rows(rng, 40, model=name, benchmark=benchmark, topic=NAMES[5])
    site = tmp_path / "site"
    calibreport.build(write_rows("in.jsonl", rows), site, by="topic", title=WITH_CONTROLS[:-1])
    assert {path.name for path in tmp_path.iterdir()} == {"in.jsonl", "site"}

    html = GITHUB.render((site / "report.md").read_text(encoding="utf-8"))
    assert not re.search(r"<(script|a |del|code>code|img src=x|!--)|<strong>bold|@\w|#1", html)
    labels = set()
    for figure in (site / "figures").iterdir():
        labels |= set(ElementTree.parse(figure).getroot().itertext())
    assert {NAMES[1], NAMES[6]} <= labels
    with (site / "metrics.csv").open(encoding="utf-8") as file:
        cells = {cell for row in csv.reader(file) for cell in row}
    assert {"'=HYPERLINK(1+1)", f"'{NAMES[4]}", NAMES[3]} <= cells
    assert not any(cell.startswith(("=", "@")) for cell in cells)
    runs = json.loads((site / "metrics.json").read_bytes())["runs"]
    assert set(NAMES) < {run["model"] for run in runs}


@given(st.text("ab1 _*`[]()<>!&#;@:/.~$|\\=+-é", min_size=1).map(str.strip).filter(bool))
def test_escaped_markdown_shows_the_text_itself(text):
    assert inline_text(escape.markdown(text)) == text


def test_file_names_are_distinct_whatever_the_case():
    slugs = escape.Slugs()
    assert [slugs(name) for name in ("A b", "a-B", "模型", "../é")] == [
        "a-b",
        "a-b-2",
        "section",
        "e",
    ]


def test_what_is_missing_is_said_beside_the_leaderboard(write_rows):
    rng = np.random.default_rng(0)
    rows = stated(0.2).rows(rng, 9, model="few") + stated(0.2).rows(rng, 100, model="many")
    rows += [{"model": "many", "id": f"u{n}", "correct": None} for n in range(50)]
    rows += [{"model": "many", "id": f"c{n}", "correct": False} for n in range(25)]
    analysis = calibreport.analyse(write_rows("in.jsonl", rows))
    markdown, many = analysis.to_markdown(), analysis.metrics.iloc[0]
    for words in (
        "Only 109 of 184 rows have both a grade and a confidence",
        "few has only 9 answers",
        "different questions:** 9 of 100 are shared by all",
        "Ungraded: 50 of 184 rows",
        "100 of 175 (50 ungraded, 25 no confidence)",
        f"{many.accuracy:.1%} ({many.scored_accuracy:.1%} of scored)",
    ):
        assert words in markdown


def test_figures_hold_forty_runs_and_tables_all(write_rows, tmp_path):
    rng = np.random.default_rng(0)
    rows = [row for n in range(43) for row in stated(0.2).rows(rng, 30, model=f"m{n}")]
    calibreport.build(write_rows("in.jsonl", rows), tmp_path / "site")
    markdown = (tmp_path / "site/report.md").read_text(encoding="utf-8")
    assert "first 40 of 43" in markdown
    assert all(f"| m{n} |" in markdown for n in range(43))
    assert (
        len(re.findall(r">m\d+<", (tmp_path / "site/figures/results-curves.svg").read_text())) == 40
    )


@pytest.mark.parametrize(
    "rows",
    [
        [{"correct": True, "confidence": 1.0}],
        [{"correct": True}, {"correct": False}],
        [{"model": "a", "correct": None}, {"model": "b", "correct": False, "confidence": 0}],
        [{"variant": v, "benchmark": b, "correct": True} for v in "vw" for b in "xy"],
    ],
)
def test_the_barest_results_still_build(rows, write_rows, tmp_path):
    calibreport.build(write_rows("in.jsonl", rows), tmp_path / "site")
    markdown = (tmp_path / "site/report.md").read_text(encoding="utf-8")
    assert "| Rank |" in markdown
    assert not re.search(r"\b(nan|None)\b", markdown)


def test_the_runtime_is_cached_and_a_damaged_copy_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path)
    assert runtime.cached_runtime() is None
    assert runtime.bundle_runtime() == runtime.cached_runtime()
    (cached,) = tmp_path.iterdir()
    cached.write_bytes(cached.read_bytes()[:-9])
    assert runtime.cached_runtime() is None


def test_files_that_hold_no_results_are_counted_and_not_named(private):
    (private / "salaries.csv").write_text("name,pay\nx,1\n")
    markdown = calibreport.analyse(private).to_markdown()
    assert "holding no results: 1 file." in markdown
    assert "salaries" not in markdown
