// Everything here is an extra: the page is whole without it.
const data = JSON.parse(document.getElementById("page_data").textContent);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const element = (tag, properties, ...children) => {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
};
const hiddenModels = new Set();

function save(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Tables

function sortBy(header) {
  const table = header.closest("table");
  const direction = header.ariaSort === "ascending" ? -1 : 1;
  const rows = all("tbody tr", table);
  const cell = (row) => row.cells[header.cellIndex];
  const numeric = rows.some((row) => "sort" in cell(row).dataset);
  const missing = (row) => numeric && !("sort" in cell(row).dataset);
  const words = new Intl.Collator("en", { numeric: true });
  const order = (a, b) =>
    numeric ? a.dataset.sort - b.dataset.sort : words.compare(a.textContent, b.textContent);
  rows.sort((a, b) => missing(a) - missing(b) || direction * order(cell(a), cell(b)) || 0);
  for (const row of rows) table.tBodies[0].append(row);
  for (const other of all("thead th", table)) other.ariaSort = null;
  header.ariaSort = direction > 0 ? "ascending" : "descending";
}

function startSorting() {
  for (const header of all(".scroll thead th")) {
    const onclick = () => sortBy(header);
    header.append(element("button", { type: "button", onclick }, ...header.childNodes));
  }
}

// Charts

const tooltip = document.getElementById("page_tooltip");

function showTooltip(_handler, event, _item, content) {
  tooltip.hidden = !content;
  if (!content) return;
  const { title, ...lines } = content;
  tooltip.replaceChildren(
    element("b", {}, title),
    ...Object.entries(lines).map((line) =>
      element("div", {}, ...line.map((text) => element("span", {}, text))),
    ),
  );
  const place = (at, size, room) => Math.max(4, at + 14 + size > room ? at - 14 - size : at + 14);
  tooltip.style.left = `${place(event.clientX, tooltip.offsetWidth, innerWidth)}px`;
  tooltip.style.top = `${place(event.clientY, tooltip.offsetHeight, innerHeight)}px`;
}

function filtered({ rows, key }) {
  const shown = (row) => !hiddenModels.has(row.model);
  const trimmed = (row) => (row.dots ? { ...row, dots: row.dots.filter(shown) } : row);
  return { rows: rows.filter(shown).slice(0, data.mostRows).map(trimmed), key: key.filter(shown) };
}

// Shapes go by order of picking, so that the runs on show differ by more than colour.
function picked({ rows, key }) {
  const chosen = all(".choices :checked").map((box) => box.value);
  const shaped = (items) =>
    chosen.map((index, at) => ({ ...items[index], shape: data.shapes[at % data.shapes.length] }));
  return { rows: shaped(rows), key: shaped(key) };
}

class Chart {
  stale = true;
  visible = false;
  drawn = Promise.resolve();

  constructor(node) {
    this.name = node.dataset.figure;
    this.frame = node.querySelector(".scroll");
    node.style.maxWidth = `${data.figures[this.name].width}px`;
    const button = (format) =>
      element(
        "button",
        { type: "button", ariaLabel: `${format} of ${this.frame.ariaLabel}`, onclick: () => this.save(format) },
        format,
      );
    node.append(element("div", { className: "saves" }, button("SVG"), button("PNG")));
  }

  refresh() {
    this.stale = true;
    if (this.visible) this.draw();
  }

  draw() {
    if (this.stale) this.drawn = this.drawn.then(() => this.embed());
    this.stale = false;
    return this.drawn;
  }

  async embed() {
    const figure = data.figures[this.name];
    const drawing = data.drawings[figure.drawing];
    const settings = Object.entries(figure.settings).map(([name, value]) => ({ name, value }));
    const spec = structuredClone({
      ...drawing,
      width: Math.min(this.frame.clientWidth || figure.width, figure.width),
      params: [...settings, ...drawing.params],
      datasets: (this.name ? filtered : picked)(figure),
    });
    const holder = element("div", { ariaHidden: "true" });
    // The expression interpreter (ast) is what lets the page forbid eval.
    const options = { renderer: "svg", actions: false, ast: true, tooltip: showTooltip };
    const embedded = await vegaEmbed(holder, spec, options);
    this.embedded?.finalize();
    this.embedded = embedded;
    this.frame.replaceChildren(holder);
    this.frame.dataset.live = "";
  }

  async save(format) {
    await this.draw();
    const { view } = this.embedded;
    const name = `${this.name || "overlay"}.${format.toLowerCase()}`;
    if (format === "SVG") save(name, new Blob([await view.toSVG()], { type: "image/svg+xml" }));
    else (await view.toCanvas(3)).toBlob((blob) => save(name, blob));
  }
}

const charts = new Map(all("figure[data-figure]").map((node) => [node, new Chart(node)]));

function startCharts() {
  const watcher = new IntersectionObserver(
    (entries) => {
      for (const { target, isIntersecting } of entries) {
        const chart = charts.get(target);
        chart.visible = isIntersecting;
        if (isIntersecting) chart.draw();
      }
    },
    { rootMargin: "300px" },
  );
  for (const node of charts.keys()) watcher.observe(node);

  let width = innerWidth;
  let timer;
  addEventListener("resize", () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      if (width !== innerWidth) charts.forEach((chart) => chart.refresh());
      width = innerWidth;
    }, 150);
  });
  addEventListener("scroll", () => (tooltip.hidden = true), { passive: true });

  const overlay = charts.get(document.querySelector(".picker figure"));
  document.querySelector(".choices")?.addEventListener("change", () => overlay.refresh());
}

// The bar

function startFilter(menu) {
  const boxes = all("[type=checkbox]", menu);
  const search = menu.querySelector("[type=search]");
  const apply = () => {
    hiddenModels.clear();
    for (const box of boxes) if (!box.checked) hiddenModels.add(data.models[box.value]);
    for (const row of all("tr[data-model]")) row.hidden = !boxes[row.dataset.model].checked;
    const count = ` ${boxes.length - hiddenModels.size} of ${boxes.length}`;
    menu.querySelector(".chosen").textContent = hiddenModels.size ? count : "";
    charts.forEach((chart) => chart.refresh());
  };
  for (const box of boxes) box.onchange = apply;
  search.oninput = () => {
    for (const { parentElement: label } of boxes)
      label.hidden = !label.textContent.toLowerCase().includes(search.value.toLowerCase());
  };
  for (const button of all("button", menu))
    button.onclick = () => {
      for (const box of boxes) if (!box.parentElement.hidden) box.checked = button.value === "all";
      apply();
    };
}

function startMenus() {
  const close = (keep) => all(".menu[open]").forEach((menu) => (menu.open = menu.contains(keep)));
  addEventListener("click", (event) => event.isTrusted && close(event.target));
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    document.querySelector(".menu[open] summary")?.focus();
    close(null);
  });
  for (const button of all("[data-download]"))
    button.onclick = async () => {
      const name = button.dataset.download;
      const bytes = Uint8Array.from(atob(data.downloads[name]), (char) => char.charCodeAt(0));
      const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
      save(name, await new Response(stream).blob());
    };
  const filter = document.getElementById("page_filter");
  if (filter) startFilter(filter);
}

function startNavigation() {
  const links = all("nav a");
  const mark = () => {
    const passed = (link) => document.getElementById(link.hash.slice(1)).getBoundingClientRect().top < 160;
    const current = links.findLast(passed);
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
  };
  addEventListener("scroll", mark, { passive: true });
}

function startTheme() {
  const button = document.getElementById("page_theme");
  button.ariaPressed = matchMedia("(prefers-color-scheme: dark)").matches;
  button.onclick = () => {
    const dark = button.ariaPressed !== "true";
    button.ariaPressed = dark;
    document.documentElement.dataset.theme = dark ? "dark" : "light";
  };
}

function startPrinting() {
  let opened = [];
  addEventListener("beforeprint", () => {
    opened = all(".fold:not([open])");
    for (const fold of opened) fold.open = true;
  });
  addEventListener("afterprint", () => opened.forEach((fold) => (fold.open = false)));
}

for (const part of all("[data-needs-script]")) part.hidden = false;
startSorting();
startCharts();
startMenus();
startNavigation();
startTheme();
startPrinting();
