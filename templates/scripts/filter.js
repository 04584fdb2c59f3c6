// Which models are shown. The address lists those shown or those hidden, whichever are fewer.
import { address, set } from "./address.js";
import { data } from "./data.js";
import { all, commas, listChoices, matches, one } from "./dom.js";

const modelNames = data.models.map(({ name }) => name);

export function shownModels() {
  const { settings } = address();
  const [only, hide] = ["only", "hide"].map((name) => new Set(settings.getAll(name)));
  return new Set(modelNames.filter((name) => (only.size ? only.has(name) : !hide.has(name))));
}

// One visit to the menu is one step for Back.
let changedSinceOpening = false;

function showOnly(names) {
  const hidden = modelNames.filter((name) => !names.has(name));
  const only = names.size ? [...names] : [""];
  const lists = hidden.length <= names.size ? { only: [], hide: hidden } : { only, hide: [] };
  set(lists, { replace: changedSinceOpening });
  changedSinceOpening = one("#filter").open;
}

function change(names, show) {
  const shown = shownModels();
  for (const name of names) shown[show ? "add" : "delete"](name);
  showOnly(shown);
}

const factsOf = (number) => data.profiles[number]?.facts ?? [];

const foundModels = () =>
  data.models.filter(({ label }, number) =>
    matches(one("#filter [type=search]"), [label, ...factsOf(number)].join(" ")),
  );

export function showFilter() {
  const menu = one("#filter");
  if (!menu) return;
  const shown = shownModels();
  const count = `${commas(shown.size)} of ${commas(modelNames.length)}`;
  const filtered = shown.size < modelNames.length;
  one(".count", menu).textContent = filtered ? ` ${count}` : "";
  one("#filtered").hidden = !filtered;
  one("#filtered span").textContent =
    `Showing ${count} models. Ranks and findings are about them all.`;
  const choices = foundModels().map((model) => ({
    ...model,
    checked: shown.has(model.name),
    onchange: ({ target }) => change([model.name], target.checked),
  }));
  listChoices(one(".choices", menu), choices);
}

export function startFilter() {
  const menu = one("#filter");
  if (!menu) return;
  const open = modelNames.filter((_, number) => factsOf(number).includes("Open weights"));
  const found = () => foundModels().map(({ name }) => name);
  const actions = {
    all: () => change(found(), true),
    none: () => change(found(), false),
    open: () => showOnly(new Set(open)),
  };
  for (const action of all("button", menu)) action.onclick = actions[action.value];
  one("[value=open]", menu).hidden = !open.length;
  one("[type=search]", menu).oninput = showFilter;
  one("#filtered button").onclick = () => set({ only: [], hide: [] });
  const newStep = () => {
    changedSinceOpening = false;
  };
  menu.ontoggle = newStep;
  addEventListener("popstate", newStep);
}
