// Makes sure that a click acts only once, and is not lost when the list reloads during it.
import { byId, on } from "./page.js";

// Ignore the second click of a double-click, which would confirm Clear or land on the next row.
const SINGLE_PRESS = "[data-twice], .row-actions button, .toast button, #restore-pruned, #bulk button";
on("click", (event) => event.detail > 1 && event.target.closest(SINGLE_PRESS) && event.stopPropagation(), true);
on("keydown", (event) => {
  if (event.key === "Enter" && event.repeat && event.target.matches(SINGLE_PRESS)) event.preventDefault();
});

// Replacing the list would remove a button that is being pressed, or a row whose form is still loading.
// In that case the new list is discarded, and requested again afterwards.
const RELOAD_EVENTS = { listing: "memory-changed", filters: "submit" };
let held = false;
let postponed = null;

const pressing = () => held || byId("rows").querySelector(".htmx-request[hx-get]");

function resume() {
  if (!postponed || pressing()) return;
  htmx.trigger(postponed, RELOAD_EVENTS[postponed.id]);
  postponed = null;
}

function release() {
  // The timeout lets the click event that follows the release fire first.
  setTimeout(() => {
    held = false;
    resume();
  });
}

on("pointerdown", ({ button, target }) => (held = button === 0 && Boolean(target.closest("#listing"))));
on("keydown", ({ key, target }) => (held = key === " " && target.matches("#listing :is(button, [type=checkbox])")));
for (const type of ["pointerup", "pointercancel", "contextmenu", "keyup"]) on(type, release);
addEventListener("blur", release);
on("htmx:afterRequest", () => setTimeout(resume));

on("htmx:beforeSwap", ({ detail }) => {
  const source = detail.requestConfig.elt;
  if (detail.target.id !== "listing" || detail.xhr.status !== 200) return;
  postponed = source.id in RELOAD_EVENTS && pressing() ? source : null;
  if (postponed) detail.shouldSwap = false;
});
