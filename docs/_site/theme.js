// The theme follows the system until the reader uses the switch. This runs before the page is drawn.
"use strict";
{
  const [root, system] = [document.documentElement, matchMedia("(prefers-color-scheme: dark)")];
  const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
  const show = () => document.querySelector(".theme-switch")?.setAttribute("aria-checked", isDark());

  // Where the browser blocks storage, a choice lasts for the one page.
  const recall = () => {
    try {
      root.dataset.theme = localStorage.getItem("minirl-theme") ?? "";
    } catch {}
    show();
  };
  addEventListener("click", ({ target }) => {
    if (!target.closest(".theme-switch")) return;
    root.dataset.theme = isDark() ? "light" : "dark";
    show();
    try {
      localStorage.setItem("minirl-theme", root.dataset.theme);
    } catch {}
  });

  recall();
  // The switch now exists; the reader came back to this page; another tab has changed the theme.
  for (const event of ["DOMContentLoaded", "pageshow", "storage"]) addEventListener(event, recall);
  system.addEventListener("change", show);
}
