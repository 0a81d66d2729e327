// The Clear buttons need a second click to confirm.
import { on } from "./page.js";

const ARMED_MS = 4000;
const DOUBLE_CLICK_MS = 350;
const CLEARED_MS = 2500;

let armedAt = 0;
const timers = new WeakMap();

function setState(button, state, label, lasts) {
  button.dataset.label ??= button.textContent;
  button.dataset.state = state;
  button.textContent = label ?? button.dataset.label;
  clearTimeout(timers.get(button));
  if (lasts) timers.set(button, setTimeout(() => setState(button, ""), lasts));
}

function pressTwice(button, { timeStamp }) {
  if (!button.dataset.state) {
    armedAt = timeStamp;
    setState(button, "armed", "Click again to confirm", ARMED_MS);
  } else if (button.dataset.state === "armed" && timeStamp - armedAt > DOUBLE_CLICK_MS) {
    setState(button, "sending", "Clearing…");
    htmx.trigger(button, "confirmed");
  }
}

on("htmx:afterRequest", ({ target, detail }) => {
  if (!target.matches("[data-twice]")) return;
  if (detail.xhr.status === 200) setState(target, "done", "Cleared", CLEARED_MS);
  else setState(target, "");
});

on("click", (event) => event.target.matches("[data-twice]") && pressTwice(event.target, event));
on("keydown", ({ key, target }) => key === "Escape" && target.matches('[data-state="armed"]') && setState(target, ""));
