// Turn a figure's definition and rows into SVG of a given width.
import { data } from "./data.js";
import { all, element, one } from "./dom.js";

// How many panels go side by side, and the width of each.
function gridOf(width, panels) {
  const { axis, gap, narrowest, usual, widest } = data.grid;
  const room = width - axis + gap;
  const most = Math.max(Math.floor(room / (usual + gap)), room >= 2 * (narrowest + gap) ? 2 : 1);
  const columns = Math.ceil(panels / Math.ceil(panels / most));
  return [columns, Math.min(Math.floor(room / columns) - gap, widest)];
}

function fitted(kind, rows, width) {
  const spec = structuredClone({ ...data.definitions[kind], config: data.config });
  spec.config.legend.columns = Math.max(Math.floor(width / data.legendColumn), 1);
  spec.datasets = { rows };
  if (!spec.facet) return { ...spec, width, autosize: { type: "fit-x", contains: "padding" } };
  const [columns, panel] = gridOf(width, new Set(rows.map((row) => row[spec.facet.field])).size);
  const height = Math.round((panel * spec.spec.height) / spec.spec.width);
  return { ...spec, columns, spec: { ...spec.spec, width: panel, height } };
}

// Every mark that has a tooltip, with its box in the picture.
function marksOf(mark, left, top) {
  return mark.items.flatMap(({ items, bounds, tooltip, datum, x = 0, y = 0 }) => {
    if (items) return items.flatMap((inner) => marksOf(inner, left + x, top + y));
    if (!tooltip) return [];
    const box = [left + bounds.x1, top + bounds.y1, left + bounds.x2, top + bounds.y2];
    return [{ box, tooltip, datum, type: mark.marktype }];
  });
}

export async function draw(kind, rows, width, title) {
  const spec = fitted(kind, rows, width);
  if (title)
    spec.title = {
      text: title,
      subtitle: one(".brand").textContent,
      anchor: "start",
      fontSize: 16,
      offset: 14,
    };
  const holder = element("div");
  // The expression interpreter (ast) is what lets the page forbid eval.
  const options = {
    renderer: "svg",
    actions: false,
    ast: true,
    tooltip: false,
    defaultStyle: false,
    logLevel: 1,
  };
  const { view, finalize } = await vegaEmbed(holder, spec, options);
  const [[x, y], { left, top }] = [view.origin(), view.padding()];
  const marks = marksOf(view.scenegraph().root, x + left, y + top);
  const svg = one("svg", holder).cloneNode(true);
  finalize();
  return { svg, marks };
}

// On the page, names can be measured. Move those that still collide, or drop them.
export function untangle(svg) {
  const boxOf = (node) => node.getBoundingClientRect();
  const frame = boxOf(svg);
  const scale = frame.width / svg.width.baseVal.value;
  const dots = all(".role-mark.mark-symbol path", svg).map(boxOf);
  const floor = boxOf(one(".role-axis-label", svg)).top;
  const taken = [...dots];
  const meet = (a, b) =>
    a.left < b.right && a.right > b.left && a.top < b.bottom && a.bottom > b.top;
  const isFree = (box) =>
    box.left >= frame.left + 40 &&
    box.right <= frame.right &&
    box.top >= frame.top &&
    box.bottom <= floor &&
    !taken.some((other) => meet(box, other));
  const names = all(".role-mark.mark-text text", svg).map((name) => [name, boxOf(name)]);
  for (const [at, [name, box]] of names.entries()) {
    const place = placesBeside(dots[at], box).find(isFree);
    if (place) {
      taken.push(place);
      const shift = `translate(${(place.x - box.x) / scale},${(place.y - box.y) / scale})`;
      name.setAttribute("transform", `${name.getAttribute("transform")} ${shift}`);
    } else {
      name.remove();
    }
  }
}

// Where a name could stand, the best first.
function placesBeside(dot, { x, y, width, height }) {
  const [right, left] = [dot.right + 4, dot.left - width - 4];
  const [middle, level] = [(left + right) / 2, (dot.top + dot.bottom - height) / 2];
  const [above, below] = [dot.top - height - 1, dot.bottom + 1];
  const corners = [above, below].flatMap((top) =>
    [middle, right - 6, left + 6].map((start) => [start, top]),
  );
  return [[x, y], [right, level], [left, level], ...corners].map(
    (at) => new DOMRect(...at, width, height),
  );
}
