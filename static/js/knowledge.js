// Brings a marked line into view, and keeps the keyboard's place when a list loads itself again.
(() => {
  "use strict";

  const marked = document.querySelector(".marked");
  if (marked) {
    marked.tabIndex = -1;
    marked.focus({ preventScroll: true });
    (marked.querySelector("mark") ?? marked).scrollIntoView({ block: "center" });
  }

  document.addEventListener("htmx:afterSettle", ({ target }) => {
    if (document.activeElement === document.body) target.closest("[data-refreshes]")?.focus({ preventScroll: true });
  });
})();
