"""Take the README's screenshot: `python -m tests.browser.picture PAGE PNG`."""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.chromium import HOW_TO_GET_ONE, launch

if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = launch(playwright) or sys.exit(HOW_TO_GET_ONE)
        page = browser.new_page(viewport={"width": 1180, "height": 760})
        page.goto(Path(sys.argv[1]).resolve().as_uri())
        page.screenshot(path=sys.argv[2])
