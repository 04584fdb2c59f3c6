// This runs before anything is painted, so that neither the wrong theme nor every view flashes by.
{
  const root = document.documentElement;
  root.classList.toggle("live", "DecompressionStream" in window);
  try {
    root.dataset.theme = localStorage.getItem("calibreport-theme") ?? "";
  } catch {
    // With no storage, the system's theme holds.
  }
}
