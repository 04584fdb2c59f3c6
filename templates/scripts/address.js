// The address is the page's only state: #VIEW?SETTINGS. So reload, Back and a shared link agree.

export function address() {
  const [view, query] = location.hash.slice(1).split(/\?(.*)/);
  return { view: view || "overview", settings: new URLSearchParams(query) };
}

export const addressOf = (view, settings) => `#${view}${String(settings) ? `?${settings}` : ""}`;

export const modelAddress = (name) => `#model/${encodeURIComponent(name)}`;

export function go(view, settings, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", addressOf(view, settings));
  dispatchEvent(new Event("addresschange"));
}

// Give each of these settings a list of values, and stay in the view.
export function set(changes, options) {
  const { view, settings } = address();
  for (const [name, values] of Object.entries(changes)) {
    settings.delete(name);
    for (const value of values) settings.append(name, value);
  }
  go(view, settings, options);
}

// Go where a link points, with the present settings unless it has its own.
export function follow(href) {
  const [view, query] = href.slice(1).split(/\?(.*)/);
  const settings = address().settings;
  const own = new URLSearchParams(query);
  for (const name of own.keys()) settings.delete(name);
  for (const [name, value] of own) settings.append(name, value);
  go(view, settings);
}
