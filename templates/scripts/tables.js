// Sorting, filtering and paging. Only the rows on show are in the document, so size costs nothing.
import { address, modelAddress, set } from "./address.js";
import { data, unpack } from "./data.js";
import { all, button, commas, element, one } from "./dom.js";

const FIRST_ROWS = 20;
const MORE_ROWS = 100;
const collator = new Intl.Collator("en", { numeric: true });

// A cell's number is written in it, unless it says otherwise.
function numberIn(cell) {
  const text = cell.dataset.sort ?? cell.firstChild?.textContent ?? "";
  return Number.parseFloat(text.replace("−", "-").replaceAll(",", ""));
}

class Table {
  most = FIRST_ROWS;

  constructor(node) {
    this.node = node;
    this.rows = [...node.tBodies[0].rows];
    this.heads = all("thead th", node);
    this.usual = this.heads.find((head) => head.ariaSort);
    this.usualDirection = this.usual?.ariaSort;
    this.setting = `sort-${node.dataset.table}`;
    const labels = this.heads.map((head) => one("span", head).textContent);
    this.keys = labels.map((label, at) => (labels.indexOf(label) < at ? `${label} ${at}` : label));
    for (const head of this.heads) this.addSorter(head);
    this.rest = element("p", { className: "rest" });
    node.parentElement.after(this.rest);
  }

  addSorter(head) {
    const label = one("span", head);
    const sorter = button("", () => this.sortBy(head), { className: "sorter" });
    if ("help" in head.dataset) head.title = data.helps[head.dataset.help];
    if ("model" in head.dataset) linkToModel(head, [label], head.dataset.model);
    const link = one("a", head);
    if (link) {
      sorter.ariaLabel = `Sort by ${label.textContent}`;
      link.after(sorter);
    } else {
      head.prepend(sorter);
      sorter.append(label);
    }
  }

  sortBy(head) {
    const descending = head.ariaSort
      ? head.ariaSort === "ascending"
      : "highestFirst" in head.dataset;
    set({ [this.setting]: [`${descending ? "-" : ""}${this.keys[head.cellIndex]}`] });
  }

  // The rows in the address's order. Those with too little behind them stay last either way.
  sorted() {
    const wanted = address().settings.get(this.setting) ?? "";
    const descending = !this.keys.includes(wanted);
    const head = this.heads[this.keys.indexOf(descending ? wanted.slice(1) : wanted)];
    for (const each of this.heads) each.ariaSort = null;
    if (!head) {
      if (this.usual) this.usual.ariaSort = this.usualDirection;
      return this.rows;
    }
    head.ariaSort = descending ? "descending" : "ascending";
    const cells = this.rows.map((row) => row.cells[head.cellIndex]);
    const inWords = head.matches(".name, .text") && !cells.some((cell) => "sort" in cell.dataset);
    const keyed = cells.map((cell) => {
      const row = cell.parentElement;
      const key = inWords ? cell.textContent : numberIn(cell);
      const weak = !inWords && ("unranked" in row.dataset || cell.matches(".faint"));
      return { row, key, tier: Number.isNaN(key) ? 2 : Number(weak) };
    });
    const order = inWords ? collator.compare : (a, b) => a - b || 0;
    keyed.sort((a, b) => a.tier - b.tier || (descending ? -1 : 1) * order(a.key, b.key));
    return keyed.map(({ row }) => row);
  }

  show(shown, { whole = false } = {}) {
    const isShown = ({ dataset }) =>
      !("model" in dataset) || shown.has(data.models[dataset.model].name);
    const rows = this.sorted().filter(isShown);
    const page = whole || rows.length <= this.most + 5 ? rows : rows.slice(0, this.most);
    const body = document.createDocumentFragment();
    for (const row of page) {
      const name = one("th", row);
      if ("model" in row.dataset && name && !one("a", name)) {
        linkToModel(
          name,
          [...name.childNodes].filter((each) => each.nodeName !== "P"),
          row.dataset.model,
        );
      }
      body.append(row);
    }
    this.node.tBodies[0].replaceChildren(body);
    for (const head of this.heads) {
      for (const cell of [head, ...page.map((row) => row.cells[head.cellIndex])]) {
        cell.hidden = !isShown(head);
        cell.classList.toggle("ordering", Boolean(head.ariaSort));
      }
    }
    const columns = this.heads.filter(({ dataset }) => "model" in dataset);
    const empty = columns.length ? !columns.some(isShown) : !rows.length;
    this.rest.replaceChildren(empty ? "None of the chosen models is here." : "");
    if (page.length < rows.length) this.offerMore(shown, page.length, rows.length);
  }

  offerMore(shown, showing, total) {
    const more = () => {
      this.most += MORE_ROWS;
      this.show(shown);
      one("a", this.node.tBodies[0].rows[showing])?.focus({ preventScroll: true });
    };
    this.rest.append(`Showing ${commas(showing)} of ${commas(total)}. `, button("Show more", more));
  }
}

function linkToModel(cell, words, number) {
  if (!data.profiles.length) return;
  cell.prepend(element("a", { href: modelAddress(data.models[number].name) }, ...words));
}

const tablesByNode = new Map();

export function showTables(within, shown, options) {
  for (const node of all("table[data-table]", within)) {
    if (node.closest(".fold:not([open])")) continue;
    if (!tablesByNode.has(node)) tablesByNode.set(node, new Table(node));
    tablesByNode.get(node).show(shown, options);
  }
}

// A very large report keeps its folded tables packed. They are the page's own HTML, as it was written.
export async function unpackTables(within) {
  for (const holder of all("[data-packed]", within)) {
    const html = await unpack(holder.dataset.packed).text();
    if (holder.isConnected) holder.outerHTML = html;
  }
}

export function showNames(within) {
  for (const name of all("a[data-model]", within)) {
    name.href = modelAddress(data.models[name.dataset.model].name);
  }
}
