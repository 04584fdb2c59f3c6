// The top bar's menus, and its switch for dark mode.
import { all, one } from "./dom.js";

export function closeMenus(except) {
  for (const menu of all(".menu[open]")) menu.open = menu.contains(except);
}

export function startMenus() {
  addEventListener("pointerdown", ({ target }) => closeMenus(target));
  addEventListener(
    "focusin",
    ({ target }) => target.matches(":focus-visible") && closeMenus(target),
  );
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    one(".menu[open] summary")?.focus();
    closeMenus(null);
  });
}

export function startTheme() {
  const [toggle, root] = [one("#theme"), document.documentElement];
  const system = matchMedia("(prefers-color-scheme: dark)");
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
  const mark = () => toggle.setAttribute("aria-pressed", isDark());
  mark();
  system.addEventListener("change", mark);
  toggle.onclick = () => {
    root.dataset.theme = isDark() ? "light" : "dark";
    mark();
    try {
      localStorage.setItem("calibreport-theme", root.dataset.theme);
    } catch {
      // With no storage, the choice lasts until the page is left.
    }
  };
}
