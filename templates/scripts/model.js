// The view of one model, laid out from the page's data when it is asked for.
import { addressOf, modelAddress } from "./address.js";
import { benchmarkNumbers, data, modelNumbers, tracesOfRun } from "./data.js";
import { all, commas, element, one, swatch } from "./dom.js";

const FIRST_CARDS = 12;

const copyOf = (template) => one(template).content.cloneNode(true);

export const runKey = ({ benchmark, label }) =>
  data.benchmarks.length > 1 ? `${benchmark}/${label}` : label;

function placeOf(card) {
  const benchmark = data.benchmarks[benchmarkNumbers.get(card.benchmark)];
  const runAt = (line) => data.subjects[benchmark.runs[line]];
  return { benchmark, run: runAt(card.line), runAt };
}

function tiesOf(card, runAt) {
  if (!card.ties) return [];
  if (!card.ties.length) return ["None: the tests tell it from every other."];
  const names = card.ties
    .map(runAt)
    .map((run) => element("a", { href: modelAddress(run.model) }, run.label));
  const further = card.further_ties ? [` and ${commas(card.further_ties)} more`] : [];
  return [...names.flatMap((name) => [", ", name]).slice(1), ...further];
}

function cardOf(card) {
  const node = copyOf("#model-card");
  const { benchmark, run, runAt } = placeOf(card);
  const href = data.benchmarks.length > 1 ? `#${benchmark.address}` : "#overview";
  Object.assign(one("h3 a", node), { href, textContent: benchmark.label });
  one(".variant", node).textContent = card.variant && ` · ${card.variant}`;
  one("h3 small", node).textContent = card.place;
  for (const [at, value] of all(".stats dt + dd", node).entries())
    value.textContent = card.figures[at];
  const lines = (texts) => texts.map((words) => element("div", {}, ...words));
  const parts = {
    reading: card.reading ? [card.reading] : [],
    promises: lines(
      card.promises.map(([risk, text]) => [element("b", {}, `Errors under ${risk}: `), text]),
    ),
    failures: lines(card.failures.map((text) => [text])),
    ties: tiesOf(card, runAt),
  };
  for (const part of all("[data-part]", node)) {
    one("dd", part).append(...parts[part.dataset.part]);
    part.hidden = !parts[part.dataset.part].length;
  }
  const figure = one("figure", node);
  figure.traces = tracesOfRun("curves", run);
  Object.assign(figure.dataset, {
    title: `${run.label} on ${benchmark.label}`,
    bins: benchmark.bins,
    empty: "No answer here has both a grade and a confidence.",
  });
  return node;
}

// This run beside the leader, or beside the next if it leads.
function comparisonOf(card) {
  const { benchmark, run, runAt } = placeOf(card);
  const runs = benchmark.runs.length > 1 ? [run, runAt(card.line ? 0 : 1)] : [run];
  return addressOf("compare", new URLSearchParams(runs.map((each) => ["run", runKey(each)])));
}

// The model's view, or nothing if there is no such model. `onGrowth` is called when cards are added.
export function modelView(name, onGrowth) {
  const [view, number] = [one("#model"), modelNumbers.get(name)];
  if (!view || number === undefined) return null;
  if (view.dataset.name === name) return view;
  const [{ label, colour }, profile] = [data.models[number], data.profiles[number]];
  view.dataset.name = name;
  view.replaceChildren(copyOf("#model-opening"));
  one(".eyebrow", view).append(swatch(colour), ["Model", ...profile.facts].join(" · "));
  one("h1", view).textContent = label;
  one(".verdict", view).textContent = profile.sentence;
  one(".asides", view).append(...profile.asides.map((text) => element("li", {}, text)));
  const links = { compare: one("#compare") && comparisonOf(profile.cards[0]), home: profile.url };
  for (const link of all(".links a", view)) {
    if (links[link.dataset.part]) link.href = links[link.dataset.part];
    else link.remove();
  }
  const [cards, more] = [one(".cards", view), one(".rest button", view)];
  const grow = () => {
    const from = cards.children.length;
    cards.append(...profile.cards.slice(from, from + FIRST_CARDS).map(cardOf));
    more.hidden = cards.children.length === profile.cards.length;
  };
  grow();
  more.onclick = () => {
    grow();
    onGrowth();
  };
  return view;
}
