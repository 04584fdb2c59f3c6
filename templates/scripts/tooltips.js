// A figure's numbers, for the mark nearest a mouse or a finger, or one reached by the arrow keys.
import { element, one } from "./dom.js";

const tip = one("#tooltip");
const REACH = { mouse: 14, touch: 30 };

// A mouse at rest meets whatever scrolls under it, and must not take away what the keys showed.
let byPointer = false;

export function hideTooltip() {
  tip.hidden = true;
}

function showTooltip(svg, { box, tooltip: { title, ...lines } }) {
  const line = (words) => element("div", {}, ...words.map((word) => element("span", {}, word)));
  tip.replaceChildren(element("b", {}, title), ...Object.entries(lines).map(line));
  tip.hidden = false;
  const { x, y } = new DOMPoint((box[0] + box[2]) / 2, box[1]).matrixTransform(svg.getScreenCTM());
  const room = document.documentElement.clientWidth - tip.offsetWidth - 8;
  const above = y - tip.offsetHeight - 10;
  tip.style.left = `${scrollX + Math.max(Math.min(x - tip.offsetWidth / 2, room), 8)}px`;
  tip.style.top = `${scrollY + (above > 100 ? above : y + 24)}px`;
}

// A dot within reach comes before the bar or line that it lies on.
function nearest(svg, marks, { clientX, clientY, pointerType }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
  const reach = REACH[pointerType] ?? REACH.touch;
  let [found, least] = [null, Number.POSITIVE_INFINITY];
  for (const mark of marks) {
    const [left, top, right, bottom] = mark.box;
    const gap = Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
    const cost =
      mark.type === "symbol"
        ? Math.hypot((left + right) / 2 - x, (top + bottom) / 2 - y)
        : gap + reach / 2;
    if (gap <= reach && cost < least) [found, least] = [mark, cost];
  }
  return found;
}

export function addTooltips(frame, svg, marks) {
  const point = (event) => {
    const mark = nearest(svg, marks, event);
    if (mark) showTooltip(svg, mark);
    else if (byPointer) hideTooltip();
    byPointer ||= Boolean(mark);
  };
  frame.onpointermove = (event) => event.pointerType === "mouse" && point(event);
  frame.onpointerup = point;
  frame.onpointerleave = (event) => event.pointerType === "mouse" && byPointer && hideTooltip();
  frame.onblur = hideTooltip;

  const dots = marks.filter(({ type }) => type === "symbol");
  const stops = (dots.length ? dots : marks).toSorted((a, b) => a.datum.order - b.datum.order);
  let at = -1;
  frame.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step || event.altKey || !stops.length) return;
    event.preventDefault();
    at = Math.min(Math.max(at + step, 0), stops.length - 1);
    byPointer = false;
    showTooltip(svg, stops[at]);
  };
}

export function startTooltips() {
  addEventListener("pointerdown", hideTooltip);
  addEventListener("keydown", ({ key }) => key === "Escape" && hideTooltip());
}
