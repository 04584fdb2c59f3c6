// The view of any runs on the same axes. The address holds the runs that are picked.
import { address, modelAddress, set } from "./address.js";
import { benchmarkNumbers, data, tracesOfRun } from "./data.js";
import { button, element, listChoices, matches, one, swatch } from "./dom.js";
import { shownModels } from "./filter.js";
import { runKey } from "./model.js";

const runsOn = (benchmark) => benchmark.runs.map((number) => data.subjects[number]);
const benchmarkOf = (run) => data.benchmarks[benchmarkNumbers.get(run.benchmark)];
const runsByKey = new Map(data.benchmarks.flatMap(runsOn).map((run) => [runKey(run), run]));

// Until the reader picks: the top, the middle and the bottom of the first leaderboard.
function pickedRuns(shown) {
  const { settings } = address();
  if (settings.has("run")) {
    return [...new Set(settings.getAll("run"))].map((key) => runsByKey.get(key)).filter(Boolean);
  }
  const runs = runsOn(data.benchmarks[0]).filter(({ model }) => shown.has(model));
  return [...new Set([runs[0], runs[runs.length >> 1], runs.at(-1)])].filter(Boolean);
}

const pick = (runs) => set({ run: runs.length ? runs.map(runKey) : [""] });

function startPicker(view, first) {
  const menu = one("select", view);
  menu.append(...data.benchmarks.map(({ label }, value) => element("option", { value }, label)));
  menu.value = benchmarkNumbers.get(first?.benchmark) ?? 0;
  one(".finder", view).oninput = () => showComparison(view, shownModels());
  one(".finder button", view).onclick = () => pick([]);
}

export function showComparison(view, shown) {
  const picked = pickedRuns(shown);
  if (!one("option", view)) startPicker(view, picked[0]);
  const without = (run) => picked.filter((each) => each !== run);
  const offered = runsOn(data.benchmarks[one("select", view).value]).filter(
    ({ model, label }) => shown.has(model) && matches(one("[type=search]", view), label),
  );
  const choices = offered.map((run) => ({
    ...run,
    checked: picked.includes(run),
    onchange: ({ target }) => pick(target.checked ? [...picked, run] : without(run)),
  }));
  listChoices(one(".choices", view), choices);

  const runs = picked.filter(({ model }) => shown.has(model));
  const mixed = new Set(runs.map(({ benchmark }) => benchmark)).size > 1;
  const where = (run) => (data.benchmarks.length > 1 ? ` on ${benchmarkOf(run).label}` : "");
  const chip = (run) => {
    const name = element("a", { href: modelAddress(run.model) }, run.label);
    const remover = button("✕", () => pick(without(run)), {
      ariaLabel: `Remove ${run.label}${where(run)}`,
    });
    return element("span", {}, swatch(run.colour), element("span", {}, name, where(run)), remover);
  };
  one(".chosen", view).replaceChildren(...runs.map(chip));

  const named = (run) => {
    const title = mixed ? `${run.title}\non ${benchmarkOf(run).title}` : run.title;
    return { ...run, title, label: run.label + where(run) };
  };
  for (const [kind, source] of Object.entries({ overlay: "curves", risk: "selective" })) {
    const figure = one(`[data-kind=${kind}]`, view);
    figure.traces = runs.flatMap((run) =>
      tracesOfRun(source, run).map(({ values }) => ({ subject: named(run), values })),
    );
    figure.dataset.bins = runs.length ? benchmarkOf(runs[0]).bins : "width";
    figure.dataset.empty = "Pick some models above.";
  }
}
