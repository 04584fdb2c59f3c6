"""Take the README's screenshot: `python -m tests.browser.picture PAGE PNG`."""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.chromium import HOW_TO_GET_ONE, launch

# The title, two findings and one figure.
EXCERPT = """
footer, .saves, .findings li:nth-child(n + 3), .part:not(:has(#middling)),
.part > :not([data-figure="middling-curves"]) { display: none; }
h1 { margin-top: 1.5rem; }
.findings, .part { margin: 1rem 0; padding: 0; border: 0; }
"""

if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = launch(playwright) or sys.exit(HOW_TO_GET_ONE)
        page = browser.new_page(viewport={"width": 1180, "height": 500})
        page.goto(Path(sys.argv[1]).resolve().as_uri())
        page.add_style_tag(content=EXCERPT)
        page.locator("figure:visible [data-live]").wait_for()
        page.screenshot(path=sys.argv[2], full_page=True)
