// Finding and making elements. Text only ever enters the page as text.

export const one = (selector, within = document) => within.querySelector(selector);

export const all = (selector, within = document) => [...within.querySelectorAll(selector)];

export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const button = (text, onclick, properties = {}) =>
  element("button", { type: "button", onclick, ...properties }, text);

export function swatch(colour) {
  const made = element("i", { className: "swatch" });
  made.style.setProperty("--colour", colour);
  return made;
}

export const commas = (number) => number.toLocaleString("en");

export function save(name, blob) {
  const href = URL.createObjectURL(blob);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const MOST_CHOICES = 200;

// Fill a list with tick boxes. Each choice has a label, a colour, whether it is ticked, and what
// ticking does. A box that had the focus keeps it.
export function listChoices(list, choices) {
  const focused = all("input", list).indexOf(document.activeElement);
  const boxes = choices.slice(0, MOST_CHOICES).map(({ label, colour, checked, onchange }) => {
    const box = element("input", { type: "checkbox", checked, onchange });
    return element("label", {}, box, swatch(colour), element("span", {}, label));
  });
  const rest = choices.length - boxes.length;
  const note = rest
    ? `Search to find ${commas(rest)} more.`
    : boxes.length
      ? ""
      : "Nothing matches.";
  list.replaceChildren(...boxes, element("p", { hidden: !note }, note));
  all("input", list)[focused]?.focus({ preventScroll: true });
}

export const matches = (search, text) =>
  text.toLowerCase().includes(search.value.trim().toLowerCase());
