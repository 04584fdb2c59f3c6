import csv
import io
import json
import struct
from xml.etree import ElementTree

from playwright.sync_api import expect

from tests.awkward import NAMES
from tests.browser.views import (
    MATHS,
    PRINTED,
    download,
    leaders,
    open_folds,
    settled,
    untick,
    visit,
)


def test_the_filter_reaches_every_table_and_figure(open_page, site):
    page = open_page(site, "nothing")
    for view in "overview", "benchmark/one", "compare", "method":
        visit(page, view)
        parts = open_folds(page).locator("table:not([data-table=sources]), .frame")
        assert any("alpha" in text for text in parts.all_text_contents())
        marks = [part.locator(".role-mark *, td:visible").count() for part in parts.all()]
        untick(page, "alpha")
        for part, before in zip(parts.all(), marks, strict=True):
            assert "alpha" not in part.inner_text()
            if part.locator("svg").count() and view != "compare":
                assert 0 < part.locator(".role-mark *").count() < before
        page.get_by_role("button", name="Show all").click()


def test_the_menu_searches_and_an_empty_filter_says_so(open_page, site):
    page = open_page(site, MATHS)
    menu = page.locator("#filter")
    menu.locator("summary").click()
    menu.get_by_role("button", name="None").click()
    page.reload()
    expect(settled(page).locator(".frame svg")).to_have_count(0)
    expect(page.locator(".current .empty").first).to_have_text("None of the chosen models is here.")
    expect(page.locator(".current p.rest").first).to_have_text("None of the chosen models is here.")
    menu.locator("summary").click()
    menu.get_by_role("button", name="Open weights").click()
    assert leaders(page) == ["alpha"]
    menu.get_by_label("Find a model").fill("gam")
    menu.get_by_role("button", name="All").click()
    assert leaders(page) == ["gamma", "alpha"]


def test_data_downloads_are_the_files_less_the_hidden_models(open_page, site):
    page = open_page(site)

    def saved():
        page.get_by_label("Download", exact=True).click()
        names = "metrics.csv", "slices.csv", "metrics.json"
        return {name: download(page, page.get_by_role("button", name=name)) for name in names}

    assert all(content == (site / name).read_bytes() for name, content in saved().items())
    untick(page, "alpha")
    files = saved()
    for name in "metrics.csv", "slices.csv":
        lines = (site / name).read_bytes().splitlines(keepends=True)
        assert files[name] == b"".join(line for line in lines if not line.startswith(b"alpha,"))
    whole, cut = json.loads((site / "metrics.json").read_bytes()), json.loads(files["metrics.json"])
    for key in "runs", "comparisons", "overview":
        assert cut[key] == [each for each in whole[key] if each["model"] != "alpha"]


def test_a_filtered_download_knows_names_that_a_spreadsheet_must_not_run(open_page, awkward_site):
    page = open_page(awkward_site)
    untick(page, NAMES[0])
    page.get_by_label("Download", exact=True).click()
    text = download(page, page.get_by_role("button", name="metrics.csv")).decode()
    models = [record["model"] for record in csv.DictReader(io.StringIO(text))]
    assert len(models) == len(NAMES)
    assert {f"'{NAMES[5]}", NAMES[8]} < set(models)


def test_a_figure_saved_from_a_dark_phone_is_light_wide_and_filtered(open_page, site):
    page = open_page(site, "benchmark/one?hide=alpha", width=375, color_scheme="dark")
    figure = page.locator(".current [data-kind=curves]")
    svg = ElementTree.fromstring(download(page, figure.get_by_role("button", name="SVG")))
    words = " ".join(svg.itertext())
    assert ("beta" in words, "alpha" in words) == (True, False)
    assert "background-color: white" in svg.get("style")
    png = download(page, figure.get_by_role("button", name="PNG"))
    width, height = struct.unpack(">II", png[16:24])
    assert 1700 < width < 1900
    assert height < width


def test_print_from_a_phone_has_wide_figures_and_follows_the_filter(open_page, site):
    page = open_page(site, "benchmark/one", width=375)
    untick(page, "alpha")
    page.evaluate(PRINTED)
    page.pdf()
    printed = page.evaluate("window.printed")
    assert len(printed["widths"]) == page.locator(".current figure").count()
    assert min(printed["widths"]) > 600
    assert not any("alpha" in text for text in printed["texts"])
    expect(page.locator(".current .fold[open]")).to_have_count(0)
    assert int(settled(page).locator(".frame svg").first.get_attribute("width")) <= 375
