from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import calibreport
from tests.awkward import NAMES
from tests.browser.views import EVERY_VIEW, MATHS, leaders, open_folds, settled, untick, visit
from tests.simulated import stated


def heading(page):
    return page.locator("h1:visible")


def test_the_first_screen_says_what_calibration_is_and_who_leads(open_page, site):
    page = open_page(site)
    expect(page.locator(".meaning")).to_be_in_viewport(ratio=1)
    expect(page.locator(".current .verdict a")).to_have_text(["beta", "alpha"])
    expect(page.locator(".current tbody tr").nth(2)).to_be_in_viewport(ratio=1)


def test_the_view_the_filter_and_the_sort_survive_reload_and_back(open_page, site):
    page = open_page(site)
    page.locator("nav summary").click()
    page.locator("nav").get_by_text("数学").click()
    untick(page, "gamma", "delta")
    page.locator(".current thead").first.get_by_role("button", name="Calibration error").click()
    for move in (lambda: None), page.reload, lambda: (page.go_back(), page.go_forward()):
        move()
        expect(heading(page)).to_have_text("数学")
        expect(page.locator(".current [aria-sort=descending]")).to_have_count(1)
        assert leaders(page) == ["alpha", "beta"]
    page.locator(".current tbody").first.get_by_text("alpha").click()
    expect(heading(page)).to_have_text("alpha")
    for expected in ["alpha", "beta"], ["beta", "alpha"], ["beta", "gamma", "alpha", "delta"]:
        page.go_back()
        assert leaders(page) == expected
        expect(page.locator("#filter :checked")).to_have_count(len(expected))


def test_an_address_that_names_nothing_shows_the_overview(open_page, site):
    page = open_page(site, "model/gone?sort-leaderboard=nothing&run=x&bins=%")
    for view in "benchmark/%", "content", "model/":
        assert visit(page, view).get_attribute("id") == "overview"


def test_a_run_with_few_answers_never_sorts_above_the_ranked(open_page, site):
    page = open_page(site, MATHS)
    head = page.locator(".current thead").first
    head.get_by_role("button", name="Accuracy").press("Enter")
    assert leaders(page) == ["beta", "gamma", "alpha", "delta"]
    page.keyboard.press("Space")
    assert leaders(page) == ["alpha", "gamma", "beta", "delta"]
    head.get_by_role("button", name="Model").click()
    assert leaders(page) == ["alpha", "beta", "delta", "gamma"]


def test_a_model_is_reached_from_a_figure_and_has_a_card_for_each_run(open_page, site):
    page = open_page(site, MATHS)
    page.locator(".current [data-kind=errors] text", has_text="alpha").click()
    view = settled(page)
    expect(view.locator(".eyebrow")).to_have_text(
        "Model · Acme · Released 2023-01-01 · Open weights"
    )
    expect(view.locator(".asides")).to_contain_text("It is overconfident throughout")
    expect(view.get_by_role("link", name="Its own page")).to_have_attribute(
        "href", "https://example.org/alpha"
    )
    expect(view.locator(".card .frame svg")).to_have_count(3)
    expect(view.locator(".card").last).to_contain_text("3rd of 3")
    expect(view.locator("[data-part=reading]").last).to_contain_text("When it says")


def test_compare_draws_the_runs_that_are_picked_from_any_benchmark(open_page, site):
    page = open_page(site, "compare?run=")
    expect(page.locator("#compare .empty")).to_have_count(2)
    page.locator("#compare .choices").get_by_label("beta · explain").check()
    page.get_by_label("Benchmark", exact=True).select_option(label="数学")
    page.locator("#compare .choices").get_by_label("gamma").check()
    page.reload()
    for figure in settled(page).locator("figure").all():
        expect(figure.locator(".role-legend-label")).to_have_text(
            ["beta · explainon one", "gammaon 数学"]
        )
        expect(figure.locator(".mark-line path")).to_have_count(2)


def test_many_runs_come_a_page_at_a_time_and_the_worst_slices_first(open_page, tmp_path):
    rng = np.random.default_rng(0)
    rows = [row for n in range(29) for row in stated(0.1).rows(rng, 30, model=f"m{n}", topic="aa")]
    topics = [first + second for first in "abcdefgh" for second in "abcdefg"] + ["zoology"]
    rows += [
        {
            "model": "wide",
            "id": f"{topic}{n}",
            "topic": topic,
            "confidence": 1.0,
            "correct": topic != "zoology" or n > 15,
        }
        for topic in topics
        for n in range(30)
    ]
    calibreport.build(pd.DataFrame(rows), tmp_path, by="topic")
    page = open_page(tmp_path)
    assert len(leaders(page)) == 20
    page.locator(".current p.rest button").first.click()
    assert len(leaders(page)) == 30
    slices = page.locator("[data-kind=slices]")
    expect(slices.locator(".role-axis-label").last.locator("text").first).to_have_text("zoology")
    expect(slices).to_contain_text("the worst 15 of 57")


def test_without_javascript_every_table_and_two_figures_a_benchmark_show(open_page, site):
    page = open_page(site, width=375, java_script_enabled=False)
    expect(page.locator("button:visible")).to_have_count(0)
    for fold in page.locator(".fold summary:visible").all():
        fold.click()
    assert page.locator("table:visible").count() == page.locator("table").count() > 15
    boxes = [figure.bounding_box() for figure in page.locator("figure svg:visible").all()]
    assert len(boxes) == 4
    assert all(box["x"] + box["width"] <= 375 for box in boxes)
    page.locator("nav summary").click()
    page.locator("nav").get_by_text("数学").click()
    expect(page.locator("h1", has_text="数学")).to_be_in_viewport()


def test_dark_mode_follows_the_system_then_the_button_and_never_prints(open_page, site):
    page = open_page(site, MATHS, color_scheme="dark")
    label = page.locator(".current [data-kind=errors] text", has_text="alpha")
    expect(label).to_have_css("fill", "rgb(234, 237, 243)")
    page.emulate_media(media="print")
    expect(label).to_have_css("fill", "rgb(23, 28, 38)")
    page.emulate_media(media="screen")
    page.get_by_role("button", name="Dark mode").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 375)])
def test_axe_finds_nothing_serious_in_any_view(open_page, site, scheme, width):
    page = open_page(site, "nothing", width, color_scheme=scheme)
    for view in [each for each in EVERY_VIEW if each != MATHS]:
        visit(page, f"{view}?hide=gamma")
        open_folds(page)
        if view == "method":
            page.locator("#filter summary").click()
        found = Axe().run(page).response["violations"]
        grave = [each for each in found if each["impact"] in ("serious", "critical")]
        assert [(view, each["id"], each["nodes"][0]["html"]) for each in grave] == []
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_awkward_names_stay_text_in_every_view(open_page, awkward_site):
    page = open_page(awkward_site, width=375)
    assert page.title() == NAMES[1]
    names = leaders(page)
    assert {*NAMES[:3], *NAMES[5:7], *NAMES[8:]} < set(names)
    for figure in open_folds(page).locator("figure").all():
        figure.locator(".frame").press("ArrowRight")
        expect(page.locator("#tooltip")).to_be_visible()
    expect(page.locator("[data-kind=curves]")).to_contain_text("<!-- <script>")
    for at, name in enumerate(names):
        page.locator("[data-table=leaderboard] tbody a").nth(at).click()
        expect(heading(page)).to_have_text(name)
        assert page.evaluate("document.documentElement.scrollWidth") == 375
        page.go_back()
    visit(page, "compare")
    expect(visit(page, "method").locator(".prose strong")).to_have_text("Mine")
    assert page.locator("img, a[href^=javascript]").count() == 0
    assert page.evaluate("window.ran") is None


def test_the_policy_forbids_other_scripts(browser, site):
    page = browser.new_page()
    page.goto((site / "index.html").as_uri())
    page.evaluate(
        "document.body.append(Object.assign(document.createElement('script'), {text: 'ran = 1'}))"
    )
    assert page.evaluate("window.ran") is None
    page.close()


def test_a_comparison_has_the_same_page(open_page, tmp_path):
    rng = np.random.default_rng(0)
    base, head = (
        pd.DataFrame([row for name in names for row in stated(gap).rows(rng, 400, model=name)])
        for names, gap in [(["alpha", "beta", "lost"], 0), (["alpha", "beta", "added"], 0.25)]
    )
    calibreport.compare(base, head, tmp_path, fail_on_regression=True)
    page = open_page(tmp_path)
    expect(heading(page)).to_have_text("Calibration: check failed")
    open_folds(page)
    parts = untick(page, "alpha").locator("table, figure").all_inner_texts()
    assert sum("beta" in part for part in parts) >= 3
    assert not any("alpha" in part for part in parts)
    found = Axe().run(page).response["violations"]
    assert [each["id"] for each in found if each["impact"] in ("serious", "critical")] == []


def test_a_page_with_no_room_unpacks_its_folded_tables(open_page, tmp_path, monkeypatch):
    monkeypatch.setattr("calibreport.render.site.page.MOST_BYTES", 0)
    rng = np.random.default_rng(0)
    rows = [row for name in NAMES[1:3] for row in stated(0.1).rows(rng, 40, model=name)]
    calibreport.build(pd.DataFrame(rows), tmp_path)
    page = open_page(tmp_path)
    expect(page.locator("[data-table=more-1]")).to_have_count(0)
    page.get_by_text("More metrics").click()
    expect(page.locator("[data-table=more-1] tbody a")).to_have_text(leaders(page))


def test_in_a_crowded_scatter_each_name_is_clear_and_beside_its_own_dot(open_page, tmp_path):
    rng = np.random.default_rng(0)
    rows = [row for n in range(25) for row in stated(n / 100).rows(rng, 60, model=f"model-{n}")]
    calibreport.build(pd.DataFrame(rows), tmp_path)
    page = open_page(tmp_path, width=700)
    figure = page.locator("[data-kind=scatter]")
    boxes = "(nodes) => nodes.map((node) => [node.textContent, node.getBoundingClientRect()])"
    dots = figure.locator(".role-mark.mark-symbol path").evaluate_all(boxes)
    dots = {name: box for name, (_, box) in zip(leaders(page), dots, strict=True)}
    names = dict(figure.locator(".role-mark.mark-text text").evaluate_all(boxes))

    def gap(a, b):
        across = max(a["left"] - b["right"], b["left"] - a["right"])
        return max(across, a["top"] - b["bottom"], b["top"] - a["bottom"])

    assert len(names) > 12
    assert all(-0.1 < gap(box, dots[name]) < 8 for name, box in names.items())
    assert all(gap(a, b) > -0.1 for a, b in combinations(names.values(), 2))
