"""Ways to read the page, which the tests share."""

from urllib.parse import quote

from playwright.sync_api import expect

MATHS = f"benchmark/{quote('数学')}"
EVERY_VIEW = ["overview", "benchmark/one", MATHS, "model/alpha", "compare", "method"]
# Run before printing, it leaves what was on the paper in `window.printed`.
PRINTED = """() => addEventListener("afterprint", () => {
  const figures = [...document.querySelectorAll(".current figure svg")];
  const parts = [...document.querySelectorAll(".current :is(figure, tbody)")];
  window.printed = {
    widths: figures.map((svg) => svg.width.baseVal.value),
    texts: parts.map((part) => part.textContent),
  };
}, {capture: true})"""


def settled(page):
    """The view on show, once its figures are drawn."""
    view = page.locator(".view.current[aria-busy=false]")
    view.wait_for()
    return view


def visit(page, view):
    page.evaluate(
        "(view) => new Promise((done) => {"
        "addEventListener('hashchange', done); location.hash = view; })",
        view,
    )
    return settled(page)


def open_folds(page):
    for fold in page.locator(".current .fold:not([open]) summary").element_handles():
        fold.click()
    expect(page.locator(".current .frame:empty")).to_have_count(0)
    return settled(page)


def leaders(page, table="leaderboard"):
    return page.locator(f'.current [data-table="{table}"] tbody th a').all_inner_texts()


def untick(page, *models):
    menu = page.locator("#filter")
    menu.locator("summary").click()
    for model in models:
        menu.get_by_label(model, exact=True).click()
    page.keyboard.press("Escape")
    return settled(page)


def download(page, button):
    with page.expect_download() as started:
        button.click()
    return started.value.path().read_bytes()
