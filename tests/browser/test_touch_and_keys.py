import numpy as np
import pandas as pd
from playwright.sync_api import expect

import calibreport
from tests.browser.views import MATHS, leaders, open_folds, settled

PHONE = {"width": 375, "has_touch": True, "is_mobile": True}


def test_a_mouse_gets_a_tooltip_with_the_exact_accuracy_of_a_tiny_bin(open_page, tmp_path):
    rows = {"confidence": np.repeat([0.15, 0.95], [2, 11_998]), "correct": np.arange(12_000) > 0}
    calibreport.build(pd.DataFrame(rows), tmp_path)
    page = open_page(tmp_path)
    figure = open_folds(page).locator("[data-kind=histograms]")
    figure.scroll_into_view_if_needed()
    box = figure.locator(".mark-rect.role-mark path").first.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] - 2)
    expect(page.locator("#tooltip")).to_contain_text("Answers2Share of answers0.0%Accuracy50.0%")
    page.mouse.move(0, 0)
    expect(page.locator("#tooltip")).to_be_hidden()


def test_a_tap_near_a_dot_shows_its_tooltip_until_the_next_tap(open_page, site):
    page = open_page(site, MATHS, **PHONE)
    dot = page.locator(".current [data-kind=errors] .mark-symbol.role-mark path").nth(2)
    dot.scroll_into_view_if_needed()
    box = dot.bounding_box()
    page.touchscreen.tap(box["x"] + 18, box["y"] + 4)
    expect(page.locator("#tooltip")).to_contain_text("alphaCalibration error")
    expect(page.locator("#tooltip")).to_be_in_viewport(ratio=1)
    page.locator(".current h2").first.tap()
    expect(page.locator("#tooltip")).to_be_hidden()


def test_on_a_phone_the_menus_are_on_top_and_in_reach(open_page, site):
    page = open_page(site, **PHONE)
    page.locator(".findings").scroll_into_view_if_needed()
    expect(page.locator("nav")).to_be_in_viewport(ratio=1)
    page.locator("#filter summary").tap()
    for model in "alpha", "gamma", "delta":
        page.locator("#filter label", has_text=model).tap()
    assert leaders(page) == ["beta"]


def test_on_a_phone_the_column_that_sets_the_order_stays_in_view(open_page, site):
    page = open_page(site, f"{MATHS}?sort-leaderboard=-AUROC", **PHONE)
    table = page.locator(".current .scroll").first
    for left in 0, 200, 2000:
        table.evaluate("(table, left) => table.scrollTo(left, 0)", left)
        name, value = (
            table.locator(f"tbody {cell}").first.bounding_box() for cell in ("th", ".ordering")
        )
        assert 0 <= name["x"] < name["x"] + name["width"] - 1 <= value["x"] <= 376 - value["width"]


def test_keys_in_the_top_bar_do_not_scroll_the_page(open_page, site):
    page = open_page(site, "benchmark/one")
    page.evaluate("scrollTo(0, 900)")
    page.locator("nav a").first.focus()
    for key in ["Tab"] * 4 + ["Enter", "Tab", "g", "Tab", "Escape", "Tab", "Tab", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#theme")).to_have_attribute("aria-pressed", "true")
    assert page.evaluate("scrollY") == 900


def test_the_keyboard_changes_view_filters_and_reads_a_figure(open_page, site):
    page = open_page(site)
    page.locator("nav summary").press("Enter")
    for key in "Tab", "Tab", "Enter":
        page.keyboard.press(key)
    expect(page.locator("h1:visible")).to_be_focused()
    page.locator("#filter summary").press("Enter")
    for key in ["Tab"] * 5 + ["Space", "Tab", "Tab", "Space", "Escape"]:
        page.keyboard.press(key)
    assert leaders(page) == ["beta", "gamma"]
    expect(page.locator("#filter summary")).to_be_focused()
    for model in "beta", "gamma":
        settled(page).locator("[data-kind=errors] .frame").press("ArrowRight")
        expect(page.locator("#tooltip b")).to_have_text(model)
