import os

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

import calibreport
from tests.awkward import NAMES, WITH_CONTROLS
from tests.browser.chromium import HOW_TO_GET_ONE, launch
from tests.browser.views import settled
from tests.simulated import stated

expect.set_options(timeout=20_000)

SETTINGS = """
[models.alpha]
organisation = "Acme"
released = 2023-01-01
open = true
url = "https://example.org/alpha"
[models.beta]
released = 2025-01-01
[models.gamma]
released = 2024-01-01
"""


@pytest.fixture(scope="module")  # Playwright holds an event loop, which `run` cannot share.
def browser():
    with sync_playwright() as playwright:
        browser = launch(playwright)
        if not browser:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(HOW_TO_GET_ONE)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    """beta is the best calibrated and alpha the worst. delta has four answers, all right."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("site")
    rows = [
        row | {"topic": f"topic {index % 5}"}
        for model, gap in {"alpha": 0.28, "beta": 0.02, "gamma": 0.15}.items()
        for benchmark, variant in [("one", "standard"), ("one", "explain"), ("数学", "standard")]
        for index, row in enumerate(
            stated(gap).rows(rng, 400, model=model, benchmark=benchmark, variant=variant)
        )
    ]
    few = {"model": "delta", "benchmark": "数学", "variant": "standard", "topic": "topic 0"}
    rows += [few | {"id": f"q{n}", "correct": True, "confidence": 1.0} for n in range(4)]
    (folder / "settings.toml").write_text(SETTINGS)
    calibreport.build(
        pd.DataFrame(rows), folder, by="topic", examples=1, config=folder / "settings.toml"
    )
    return folder


@pytest.fixture(scope="session")
def awkward_site(tmp_path_factory):
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("awkward")
    rows = [
        row
        for name in ["first", *NAMES[1:], WITH_CONTROLS[:-1]]
        for row in stated(0.3).rows(rng, 60, model=name, benchmark=NAMES[0], question=NAMES[1])
    ]
    # Reading takes the first name for a path, so it comes in as a display name.
    notes = "**Mine** <script>window.ran=1</script> ![x](http://127.0.0.1:9/x) [y](javascript:y)"
    (folder / "settings.toml").write_text(f"notes = '{notes}'\n[names]\nfirst = '{NAMES[0]}'")
    options = {"title": NAMES[1], "examples": 1, "config": folder / "settings.toml"}
    calibreport.build(pd.DataFrame(rows), folder, **options)
    return folder


@pytest.fixture
def open_page(browser):
    """Any request beyond the page itself, and any error on it, fails the test."""
    contexts, faults = [], []

    def open_at(folder, view="", width=1280, **options):
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}, **options))
        page, address = contexts[-1].new_page(), (folder / "index.html").as_uri()
        page.on("request", lambda r: r.url.startswith((address, "blob:")) or faults.append(r.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))
        page.goto(f"{address}#{view}")
        if options.get("java_script_enabled", True):
            settled(page)
        return page

    yield open_at
    for context in contexts:
        context.close()
    assert faults == []
