import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import calibreport
from tests.awkward import NAMES


def live(page, name):
    figure = page.locator(f'figure[data-figure="{name}"]')
    figure.scroll_into_view_if_needed()
    expect(figure.locator("[data-live] svg")).to_be_visible()
    return figure


def leaders(table):
    return [text.strip() for text in table.locator("tbody th:visible").all_inner_texts()]


def test_without_javascript_every_table_and_figure_shows(open_page, site):
    page = open_page(site, java_script_enabled=False)
    assert page.locator("figure svg:visible").count() == len(list((site / "figures").iterdir()))
    expect(page.locator("button:visible")).to_have_count(0)
    for fold in page.locator(".fold summary").all():
        fold.click()
    assert page.locator("table:visible").count() == (site / "report.md").read_text().count("\n\n| ")


def test_charts_start_only_when_scrolled_to_and_all_draw(open_page, site):
    page = open_page(site)
    assert page.locator('[data-figure="two-curves"] [data-live]').count() == 0
    for path in (site / "figures").iterdir():
        expect(live(page, path.stem)).to_contain_text("alpha")


def test_tooltips(open_page, site):
    page = open_page(site)
    live(page, "two-errors").locator(".mark-symbol path").first.hover()
    expect(page.locator("#page_tooltip")).to_contain_text("betaCalibration error")
    page.mouse.move(0, 0)
    expect(page.locator("#page_tooltip")).to_be_hidden()


def test_sorting_by_keyboard_keeps_missing_values_last(open_page, site):
    table = open_page(site).get_by_role("group", name="two", exact=True)
    header = table.get_by_role("button", name="Calibration error")
    header.press("Enter")
    assert leaders(table) == ["beta", "gamma", "alpha", "delta"]
    header.press("Enter")
    assert leaders(table) == ["alpha", "gamma", "beta", "delta"]
    expect(table.locator("[aria-sort=descending]")).to_contain_text("Calibration error")
    table.get_by_role("button", name="Model").click()
    assert leaders(table) == ["alpha", "beta", "delta", "gamma"]


def test_the_model_filter_reaches_tables_and_charts(open_page, site):
    page = open_page(site)
    menu, curves = page.locator("#page_filter"), live(page, "two-curves")
    menu.locator("summary").click()
    menu.get_by_label("alpha").uncheck()
    expect(curves).not_to_contain_text("alpha")
    expect(curves).to_contain_text("beta")
    table = page.get_by_role("group", name="two", exact=True)
    assert leaders(table) == ["beta", "gamma", "delta"]
    menu.get_by_role("button", name="None").click()
    menu.get_by_label("Find a model").fill("gam")
    menu.get_by_role("button", name="All").click()
    assert leaders(table) == ["gamma"]
    page.keyboard.press("Escape")
    expect(menu.locator(".sheet")).to_be_hidden()


def test_the_overlay_draws_the_runs_that_are_picked(open_page, site):
    page = open_page(site)
    overlay = live(page, "")
    expect(overlay.locator(".mark-line path")).to_have_count(3)
    page.locator(".choices").get_by_label("gamma", exact=True).check()
    expect(overlay.locator(".mark-line path")).to_have_count(4)
    expect(overlay).to_contain_text("gamma on two")


def test_downloads(open_page, site):
    page = open_page(site)

    def download(button):
        with page.expect_download() as started:
            button.click()
        return started.value.path().read_bytes()

    page.get_by_text("Download", exact=True).click()
    for name in "metrics.csv", "metrics.json":
        assert download(page.get_by_role("button", name=name)) == (site / name).read_bytes()
    figure = live(page, "two-curves")
    assert b">alpha<" in download(figure.get_by_role("button", name="SVG"))
    assert download(figure.get_by_role("button", name="PNG")).startswith(b"\x89PNG")


def test_dark_mode_follows_the_system_and_the_button_but_never_prints(open_page, site):
    page = open_page(site, color_scheme="dark")
    body, label = page.locator("body"), live(page, "two-errors").locator("text", has_text="alpha")
    expect(body).to_have_css("background-color", "rgb(18, 22, 29)")
    expect(label).to_have_css("fill", "rgb(232, 235, 241)")
    page.emulate_media(media="print")
    expect(body).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator("nav")).to_be_hidden()
    page.emulate_media(media="screen")
    page.get_by_role("button", name="Dark mode").click()
    expect(body).to_have_css("background-color", "rgb(255, 255, 255)")


def test_on_a_phone_charts_reflow_and_the_page_does_not_scroll_sideways(open_page, awkward_site):
    page = open_page(awkward_site, width=375)
    (curves,) = (awkward_site / "figures").glob("*curves.svg")
    assert live(page, curves.stem).locator("svg").bounding_box()["width"] <= 375
    assert page.evaluate("document.documentElement.scrollWidth") == 375


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_serious(open_page, site, scheme):
    page = open_page(site, color_scheme=scheme)
    page.evaluate("document.querySelectorAll('details').forEach((each) => each.open = true)")
    found = Axe().run(page).response["violations"]
    assert [
        (v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")
    ] == []


def test_awkward_names_stay_text(open_page, awkward_site):
    page = open_page(awkward_site)
    assert page.title() == NAMES[1]
    assert set(NAMES) < set(leaders(page.locator("table").first))
    for path in (awkward_site / "figures").iterdir():
        figure = live(page, path.stem)
        expect(figure).to_contain_text("<!-- <script>")
    for dot in (
        live(page, "script-script-window-ran-1-script-errors")
        .locator(".mark-symbol path")
        .all()[:11]
    ):
        dot.hover()
        expect(page.locator("#page_tooltip")).to_be_visible()
    expect(page.locator(".notes strong")).to_have_text("Mine")
    assert page.locator("img, a[href^=javascript], .findings a").count() == 0
    assert page.evaluate("window.ran") is None


def test_the_policy_forbids_other_scripts(browser, site):
    page = browser.new_page()
    page.goto((site / "index.html").as_uri())
    page.evaluate(
        "document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))"
    )
    assert page.evaluate("window.ran") is None
    page.close()


def test_a_tooltip_gives_the_accuracy_of_a_tiny_bin_exactly(open_page, tmp_path):
    rows = {"confidence": np.repeat([0.15, 0.95], [2, 11_998]), "correct": np.arange(12_000) > 0}
    calibreport.build(pd.DataFrame(rows), tmp_path)
    page = open_page(tmp_path)
    bars = live(page, "results-histograms").locator('.mark-rect path[fill-opacity="0.32"]')
    bars.first.dispatch_event("pointermove")
    expect(page.locator("#page_tooltip")).to_contain_text("Accuracy50.0%")
