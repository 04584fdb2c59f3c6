"""Take the README's picture of a first screen: `python -m tests.browser.picture PAGE PNG`."""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.chromium import HOW_TO_GET_ONE, launch
from tests.browser.views import settled

if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = launch(playwright) or sys.exit(HOW_TO_GET_ONE)
        page = browser.new_page(viewport={"width": 1280, "height": 800}, device_scale_factor=1.5)
        page.goto(Path(sys.argv[1]).resolve().as_uri())
        settled(page)
        page.screenshot(path=sys.argv[2])
