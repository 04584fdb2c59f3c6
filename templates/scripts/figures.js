// Keep each figure in step with the filter and its own width, and save it on request.
import { address, follow, modelAddress, set } from "./address.js";
import { data, rowsOf, tracesOf } from "./data.js";
import { all, button, commas, element, save } from "./dom.js";
import { draw, untangle } from "./drawing.js";
import { shownModels } from "./filter.js";
import { addTooltips } from "./tooltips.js";

// On paper and in a file, a figure does not depend on the screen that it was asked from.
const SAVED_WIDTH = 900;
const PRINTED_WIDTH = 760;
const QUIET_BEFORE_PAPER = 800;
const NARROW_KINDS = { curve: 420, overlay: 560, risk: 560 };

const NAMED_KINDS = ["scatter", "released"];

const distinct = (traces, key) => [...new Set(traces.map(key))];

class Figure {
  drawn = "";
  times = 1;

  constructor(node) {
    this.node = node;
    this.kind = node.dataset.kind;
    const title = node.dataset.title;
    const ariaLabel = `${title}. The arrow keys read its values.`;
    this.frame = element("div", { className: "frame", role: "img", tabIndex: 0, ariaLabel });
    const more = () => {
      this.times *= 2;
      showFigures(node.closest(".view"), shownModels());
    };
    this.note = element("span");
    this.rest = element(
      "span",
      { className: "rest", hidden: true },
      this.note,
      button("Show more", more),
    );
    const saver = (format) =>
      button(format, () => this.save(format), { ariaLabel: `${format} of ${title}` });
    this.savers = element("span", { className: "savers" }, saver("SVG"), saver("PNG"));
    node.replaceChildren(this.frame, element("figcaption", {}, this.rest, this.savers));
  }

  // The filter's traces, up to the figure's limits on runs and slices.
  choose(shown) {
    const { traces: key, most, lines, bins } = this.node.dataset;
    const binning = binningOr(bins);
    let traces = key
      ? tracesOf(key).filter(({ subject }) => shown.has(subject.model))
      : this.node.traces;
    traces = traces.filter(({ values }) => (values.bins ?? binning) === binning);
    const notes = [];
    const limit = (count, keys, keyOf, noun) => {
      if (!count || keys.length <= count * this.times) return;
      const kept = new Set(keys.slice(0, count * this.times));
      traces = traces.filter((trace) => kept.has(keyOf(trace)));
      notes.push(`the ${noun} ${commas(kept.size)} of ${commas(keys.length)}`);
    };
    const [subjectOf, sliceOf] = [({ subject }) => subject, ({ values }) => values.slice];
    const placed = traces.toSorted((a, b) => a.values.place - b.values.place || 0);
    limit(most, distinct(placed, subjectOf), subjectOf, "first");
    limit(lines, distinct(traces, sliceOf), sliceOf, "worst");
    this.rows = rowsOf(traces);
    this.content = JSON.stringify(this.rows);
    this.savers.hidden = !this.rows.length;
    this.note.textContent = `Showing ${notes.join(", and ")}. `;
    this.rest.hidden = !notes.length;
  }

  async show(shown) {
    this.choose(shown);
    const width = this.frame.clientWidth;
    const wanted = `${width} ${this.content}`;
    if (!width || wanted === this.drawn) return;
    this.drawn = wanted;
    if (!this.rows.length) return this.place(this.emptyNote());
    const { svg, marks } = await draw(this.kind, this.rows, width);
    if (wanted !== this.drawn) return;
    this.place(svg);
    if (NAMED_KINDS.includes(this.kind)) untangle(svg);
    addTooltips(this.frame, svg, marks);
    this.linkNames(svg);
  }

  place(picture) {
    const width = picture.getAttribute("width");
    picture.ariaHidden = Boolean(width);
    this.frame.replaceChildren(picture);
    this.node.lastChild.style.maxWidth = width ? `${width}px` : "";
  }

  emptyNote() {
    const words = this.node.dataset.empty ?? "None of the chosen models is here.";
    return element("p", { className: "empty" }, words);
  }

  async copy(width, title) {
    const { svg } = await draw(this.kind, this.rows, NARROW_KINDS[this.kind] ?? width, title);
    if (NAMED_KINDS.includes(this.kind)) {
      document.body.append(svg);
      untangle(svg);
      svg.remove();
    }
    return svg;
  }

  async readyForPaper(shown) {
    this.choose(shown);
    const { content } = this;
    if (this.paper?.content === content) return;
    const picture = this.rows.length ? await this.copy(PRINTED_WIDTH) : this.emptyNote();
    this.paper = { content, picture };
  }

  putOnPaper(shown) {
    this.choose(shown);
    if (this.paper?.content === this.content) this.place(this.paper.picture);
    else if (!this.drawn.endsWith(this.content)) this.frame.replaceChildren();
    this.drawn = "";
  }

  linkNames(svg) {
    if (!data.profiles.length) return;
    const joined = (text) => text.replace(/\s/g, "");
    const models = new Map(this.rows.map(({ title, model }) => [joined(title), model]));
    for (const text of all("text", svg)) {
      const model = models.get(joined(text.textContent));
      if (model === undefined || text.closest(".role-axis-title")) continue;
      text.classList.add("link");
      text.onclick = () => follow(modelAddress(model));
    }
  }

  async save(format) {
    const { title } = this.node.dataset;
    const svg = await this.copy(SAVED_WIDTH, title);
    const name = `${title
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "-")
      .slice(0, 80)}.${format.toLowerCase()}`;
    const file = new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
    save(name, format === "SVG" ? file : await rasterised(file));
  }
}

async function rasterised(file) {
  const image = element("img", { src: URL.createObjectURL(file) });
  await image.decode();
  URL.revokeObjectURL(image.src);
  const canvas = element("canvas", { width: 2 * image.width, height: 2 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

function binningOr(usual) {
  const chosen = address().settings.get("bins");
  return ["count", "width"].includes(chosen) ? chosen : usual;
}

const figuresByNode = new WeakMap();
let latestShowing = 0;

const figuresIn = (view) =>
  all("figure", view).map((node) => {
    if (!figuresByNode.has(node)) figuresByNode.set(node, new Figure(node));
    return figuresByNode.get(node);
  });

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function showSwitches(view) {
  for (const choice of all(".switch button", view)) {
    const figures = all("figure", choice.closest("section"));
    choice.ariaPressed = figures.every(({ dataset }) => binningOr(dataset.bins) === choice.value);
    choice.onclick = () => set({ bins: [choice.value] });
  }
}

// One figure at a time, so that the page answers in between. Then the copies for paper are made,
// since Firefox prints without waiting for anything to be drawn.
export async function showFigures(view, shown) {
  const showing = ++latestShowing;
  const figures = figuresIn(view);
  showSwitches(view);
  view.ariaBusy = true;
  delete view.dataset.printable;
  for (const figure of figures.filter(({ node }) => !node.closest(".fold:not([open])"))) {
    await pause(0);
    if (showing !== latestShowing) return;
    await figure.show(shown);
  }
  view.ariaBusy = false;
  for (const [at, figure] of figures.entries()) {
    await pause(at ? 30 : QUIET_BEFORE_PAPER);
    if (showing !== latestShowing) return;
    await figure.readyForPaper(shown);
  }
  view.dataset.printable = "";
}

export async function printFigures(view, shown) {
  const showing = ++latestShowing;
  for (const figure of figuresIn(view)) figure.putOnPaper(shown);
  for (const figure of figuresIn(view)) {
    await figure.readyForPaper(shown);
    if (showing !== latestShowing) return;
    figure.putOnPaper(shown);
  }
}
