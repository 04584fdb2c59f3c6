"""Find and start a browser."""

import shutil
from pathlib import Path

HOW_TO_GET_ONE = "No browser. Install Chromium, or run `.venv/bin/playwright install chromium`."


def launch(playwright):
    """None if there is no browser."""
    names = "chromium", "chromium-browser", "google-chrome"
    paths = [*filter(None, map(shutil.which, names)), playwright.chromium.executable_path]
    path = next((path for path in paths if Path(path).exists()), None)
    return path and playwright.chromium.launch(executable_path=path)
