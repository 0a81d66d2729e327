// A press counts once, and is never lost to a list that changes under it.
import { byId, on } from "./page.js";

// A double-click's second half would confirm a clearing, or hit the row that has moved up.
const SINGLE_PRESS = "[data-twice], .row-actions button, .toast button, #restore-pruned, #bulk button";
on("click", (event) => event.detail > 1 && event.target.closest(SINGLE_PRESS) && event.stopPropagation(), true);
on("keydown", (event) => {
  if (event.key === "Enter" && event.repeat && event.target.matches(SINGLE_PRESS)) event.preventDefault();
});

// A new list would take away the control that is held down, or the row that a form is on its way to.
// So it is dropped, and asked for again once the press is over.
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
  // After the click that a release makes.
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
