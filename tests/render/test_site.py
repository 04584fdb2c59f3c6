import csv
import json
import re
import struct
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import calibreport
from calibreport.render import escape
from calibreport.render.site import assets, page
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
        "badge.svg",
        "preview.png",
        ".nojekyll",
        ".calibreport.json",
    }
    assert set(files) == fixed | figures
    assert len(figures) == 2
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
    assert NAMES[2] in labels
    assert any(
        name[:20] in ElementTree.parse(site / "badge.svg").find("{*}title").text for name in NAMES
    )
    with (site / "metrics.csv").open(encoding="utf-8") as file:
        cells = {cell for row in csv.reader(file) for cell in row}
    assert {"'=HYPERLINK(1+1)", f"'{NAMES[4]}", NAMES[1]} <= cells
    assert not any(cell.startswith(("=", "@")) for cell in cells)
    runs = json.loads((site / "metrics.json").read_bytes())["runs"]
    assert {NAMES[1], NAMES[2], NAMES[6]} < {run["model"] for run in runs}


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
        "Only 109 of 184 rows have a grade and a confidence",
        "few has only 9 answers",
        "different questions:** 9 of 100 are shared by all",
        "Ungraded: 50 of 184 rows",
        "No confidence: 25 graded rows",
        "100 (of 175)",
        f"{many.accuracy:.1%} ({many.scored_accuracy:.1%} of scored)",
    ):
        assert words in markdown


def test_static_figures_hold_the_leading_dozen_and_tables_all(write_rows, tmp_path):
    rng = np.random.default_rng(0)
    rows = [row for n in range(14) for row in stated(0.2).rows(rng, 30, model=f"m{n}")]
    analysis = calibreport.build(write_rows("in.jsonl", rows), tmp_path / "site")
    markdown = (tmp_path / "site/report.md").read_text(encoding="utf-8")
    assert "the first 12" in markdown
    assert all(f"| m{n} |" in markdown for n in range(14))
    drawn = re.findall(r">(m\d+)<", (tmp_path / "site/figures/results-curves.svg").read_text())
    assert drawn == list(analysis.metrics["model"][:12])


def test_a_shared_link_gets_a_picture_and_a_description(private, tmp_path):
    (private / "calibreport.toml").write_text('url = "https://example.org/board"')
    best = calibreport.build(private, tmp_path / "site").metrics.iloc[0]
    files = contents(tmp_path / "site")
    tags = dict(re.findall(r'<meta \w+="([\w:]+)" content="([^"]*)"', files["index.html"].decode()))
    assert tags["og:image"] == "https://example.org/board/preview.png"
    assert tags["og:url"] == "https://example.org/board/"
    assert f"typically {100 * best.calibration_error:.1f} points off" in tags["description"]
    assert struct.unpack(">II", files["preview.png"][16:24]) == (1200, 630)
    title = ElementTree.fromstring(files["badge.svg"]).find("{*}title").text
    assert title == f"best calibration error: {100 * best.calibration_error:.1f} · {best.model}"


def test_what_the_page_has_no_room_for_is_linked_to(private, tmp_path, monkeypatch):
    calibreport.build(private, tmp_path / "whole")
    most = (tmp_path / "whole/index.html").stat().st_size - 9000
    monkeypatch.setattr(page, "MOST_BYTES", most)
    calibreport.build(private, tmp_path / "cut")
    html = (tmp_path / "cut/index.html").read_bytes()
    assert len(html) < most + 100
    links = re.findall(rb'<a href="([^#"][^"]*)"', html)
    assert links
    assert all((tmp_path / "cut" / link.decode()).is_file() for link in links)


def test_no_option_is_named_outside_data_and_method(write_rows, tmp_path):
    rng = np.random.default_rng(0)
    rows = stated(0.2).rows(rng, 50, model="few") + stated(0.2).rows(rng, 100, model="many")
    calibreport.build(write_rows("in.jsonl", rows), tmp_path / "site")
    views = (tmp_path / "site/index.html").read_text(encoding="utf-8").partition("<main")[2]
    before, _, method = re.sub(r" style=\S+", "", views).partition('id="method"')
    assert not re.search(r"--[a-z]", before)
    assert "--common" in method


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
    assert not re.search(r"\b(nan|None)\b(?! of)", markdown)


def test_an_asset_is_kept_and_a_damaged_copy_is_not_used(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda _: tmp_path)
    asset = assets.Asset("name", lambda: "text" * 100)
    assert asset.kept() is None
    assert asset.make_and_keep() == asset.kept() == "text" * 100
    (kept,) = tmp_path.iterdir()
    kept.write_bytes(kept.read_bytes()[:-9])
    assert asset.kept() is None
