// On a narrow screen the menu opens over the page, which is out of reach until the menu closes.
"use strict";
{
  const button = document.querySelector(".quarto-btn-toggle");
  const isOpen = () => button.ariaExpanded === "true";
  const showPlace = () => document.querySelector("#quarto-sidebar [aria-current]")?.scrollIntoView({ block: "nearest" });

  const setOpen = (open) => {
    button.ariaExpanded = open;
    document.documentElement.classList.toggle("menu-open", open);
    for (const behind of document.querySelectorAll("main, .skip")) behind.inert = open;
    if (open) showPlace();
  };
  const dismiss = () => {
    setOpen(false);
    button.focus({ preventScroll: true });
  };

  button.addEventListener("click", () => setOpen(!isOpen()));
  document.querySelector("#quarto-sidebar-glass").addEventListener("click", dismiss);
  addEventListener("keydown", ({ key }) => key === "Escape" && isOpen() && dismiss());
  addEventListener("pagehide", () => setOpen(false)); // so that Back shows the text
  matchMedia("(min-width: 992px)").addEventListener("change", () => setOpen(false));
  showPlace();
}
