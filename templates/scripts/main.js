// Show the view that the address names, and keep it in step with the address, the window and print.
import { address, follow } from "./address.js";
import { showComparison } from "./compare.js";
import { all, one } from "./dom.js";
import { startDownloads } from "./downloads.js";
import { printFigures, showFigures } from "./figures.js";
import { showFilter, shownModels, startFilter } from "./filter.js";
import { closeMenus, startMenus, startTheme } from "./menus.js";
import { modelView } from "./model.js";
import { showNames, showTables, unpackTables } from "./tables.js";
import { hideTooltip, startTooltips } from "./tooltips.js";

const siteTitle = document.title;
let current;
let printing = false;

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

const viewsById = new Map(all(".view:not(#model)").map((view) => [decoded(view.id), view]));

// An address that names nothing, such as a model that has gone, shows the overview.
function viewAt(name) {
  const model = name.match(/^model\/(.*)/)?.[1];
  return (model ? modelView(model, refresh) : viewsById.get(name)) ?? one("#overview");
}

function refresh() {
  const shown = shownModels();
  if (current.id === "compare") showComparison(current, shown);
  showTables(current, shown, { whole: printing });
  (printing ? printFigures : showFigures)(current, shown);
}

function showAddress() {
  current?.classList.remove("current");
  current = viewAt(decoded(address().view));
  current.classList.add("current");
  const heading = one("h1", current).textContent;
  document.title = current.id === "overview" ? siteTitle : `${heading} · ${siteTitle}`;
  for (const link of all("nav a"))
    link.ariaCurrent = link.hash === `#${current.id}` ? "page" : null;
  const tab = one(".tabs [aria-current]", current);
  tab?.parentElement.scrollTo(tab.offsetLeft - innerWidth / 3, 0);
  hideTooltip();
  showFilter();
  showNames(current);
  refresh();
}

function focusHeading() {
  const heading = one("h1", current);
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  scrollTo(0, 0);
}

function startNavigation() {
  let last = address().view;
  addEventListener("popstate", () => {
    last = address().view;
    showAddress();
  });
  addEventListener("addresschange", () => {
    showAddress();
    if (last === address().view) return;
    last = address().view;
    focusHeading();
  });
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    closeMenus(null);
    if (!link.matches(".skip")) follow(link.getAttribute("href"));
    focusHeading();
  });
}

function startRedrawing() {
  let [width, timer] = [innerWidth];
  addEventListener("resize", () => {
    if (width === innerWidth || printing) return;
    width = innerWidth;
    clearTimeout(timer);
    timer = setTimeout(refresh, 120);
  });
  const opened = ({ target }) =>
    target.matches(".fold[open]") && unpackTables(target).then(refresh);
  addEventListener("toggle", opened, true);
}

// Paper gets the whole view: every fold, every row of the filter, and figures of a fixed width.
function startPrinting() {
  let opened = [];
  addEventListener("beforeprint", () => {
    printing = true;
    opened = [...opened, ...all(".fold:not([open])", current)];
    for (const fold of opened) fold.open = true;
    refresh();
  });
  addEventListener("afterprint", () => {
    printing = false;
    for (const fold of opened.splice(0)) fold.open = false;
    refresh();
  });
}

startTheme();
startMenus();
startFilter();
startDownloads();
startTooltips();
startNavigation();
startRedrawing();
startPrinting();
showAddress();
