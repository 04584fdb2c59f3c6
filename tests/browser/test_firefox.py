"""The same page in Firefox. Playwright drives only its own build of that, so this uses Selenium."""

import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.views import EVERY_VIEW, MATHS, PRINTED


class Firefox(webdriver.Firefox):
    def one(self, selector):
        return self.until(lambda: self.find_element("css selector", selector))

    def texts(self, selector):
        return [each.text for each in self.find_elements("css selector", selector)]

    def until(self, condition):
        return WebDriverWait(self, 30, poll_frequency=0.05).until(lambda _: condition())

    def visit(self, site, view):
        self.get(f"{(site / 'index.html').as_uri()}#{view}")
        return self.settled()

    def centred(self, element):
        self.execute_script("arguments[0].scrollIntoView({block: 'center'})", element)
        return element

    def settled(self):
        return self.one(".view.current[aria-busy=false]")

    def leaders(self):
        self.settled()
        return self.texts(".current [data-table=leaderboard] tbody a")


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return tmp_path_factory.mktemp("saved")


@pytest.fixture(scope="module")
def firefox(saved):
    program, driver = (
        shutil.which("firefox") or shutil.which("firefox-esr"),
        shutil.which("geckodriver"),
    )
    if not (program and driver):
        pytest.skip("These tests need Firefox and geckodriver.")
    options = webdriver.FirefoxOptions()
    options.binary_location = os.path.realpath(program)
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(saved))
    with Firefox(options, webdriver.FirefoxService(driver)) as browser:
        browser.set_window_size(1280, 900)
        yield browser


def test_every_view_draws_its_figures(firefox, site):
    for view in EVERY_VIEW:
        firefox.visit(site, view)
        assert not firefox.texts(".current .frame:empty:not(.fold *)")
        assert view == "method" or firefox.texts(".current .frame svg")


def test_the_address_survives_reload_and_back(firefox, site):
    firefox.visit(site, MATHS)
    firefox.one("#filter summary").send_keys(Keys.ENTER)
    ActionChains(firefox).send_keys(Keys.TAB * 5, Keys.SPACE, Keys.ESCAPE).perform()
    firefox.one(".current [aria-sort] button").send_keys(Keys.ENTER)
    firefox.refresh()
    assert firefox.leaders() == ["gamma", "beta", "delta"]
    assert not any("alpha" in text for text in firefox.texts(".current :is(table, .frame)"))
    firefox.back()
    assert firefox.leaders() == ["beta", "gamma", "delta"]
    firefox.back()
    assert firefox.leaders() == ["beta", "gamma", "alpha", "delta"]


def test_downloads_and_print_follow_the_filter(firefox, site, saved):
    firefox.visit(site, f"{MATHS}?hide=alpha")
    firefox.one("#downloads summary").click()
    firefox.one("[name='metrics.csv']").click()
    for button in firefox.find_elements(
        "css selector", ".current [data-kind=errors] .savers button"
    ):
        firefox.centred(button).click()
    firefox.until(lambda: sum(file.stat().st_size > 0 for file in saved.glob("*.???")) == 3)
    files = {file.suffix: file.read_bytes() for file in saved.iterdir()}
    assert files[".png"].startswith(b"\x89PNG")
    assert all(b"beta" in files[end] and b"alpha" not in files[end] for end in (".csv", ".svg"))
    firefox.execute_script(f"({PRINTED})()")
    firefox.one(".current[data-printable]")
    firefox.print_page()
    printed = firefox.execute_script("return window.printed")
    assert len(printed["widths"]) == len(firefox.texts(".current figure"))
    assert all(600 < width < 800 for width in printed["widths"])
    assert not any("alpha" in text for text in printed["texts"])


def test_a_touch_shows_a_tooltip(firefox, site):
    firefox.visit(site, MATHS)
    dot = firefox.centred(firefox.one(".current [data-kind=errors] .mark-symbol.role-mark path"))
    finger = ActionBuilder(firefox, mouse=PointerInput("touch", "finger"))
    finger.pointer_action.move_to(dot).pointer_down().pointer_up()
    finger.perform()
    firefox.until(lambda: firefox.texts("#tooltip b") == ["beta"])
