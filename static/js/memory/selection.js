// Selecting rows, and the bar that acts on them. Only rows that are on the page can be selected.
import { all, byId, isTyping, on } from "./page.js";

const bar = byId("bulk");
const boxes = () => all("#rows input.select");
const checked = () => boxes().filter((box) => box.checked);
const fitFor = (action) => checked().filter((box) => box.dataset.actions.split(" ").includes(action));

let selected = [];
let anchor = null;

function update() {
  const now = checked().map((box) => box.id);
  // Close any open confirmation when the selection changes, because it was about the old selection.
  if (String(now) !== String(selected)) byId("bulk-question").replaceChildren();
  selected = now;
  bar.hidden = !now.length;
  byId("selected-count").textContent = `${now.length} selected`;
  for (const button of all("[data-bulk]")) {
    const count = fitFor(button.dataset.bulk).length;
    button.hidden = !count;
    button.querySelector("span").textContent = count < now.length ? ` (${count})` : "";
  }
  const master = byId("select-all");
  if (!master) return;
  master.checked = now.length === boxes().length;
  master.indeterminate = now.length > 0 && !master.checked;
}

function set(some, state) {
  for (const box of some) box.checked = state;
  update();
}

function deselect() {
  if (document.activeElement.matches("body, #bulk *")) (byId(anchor) ?? byId("listing")).focus({ preventScroll: true });
  set(boxes(), false);
}

function pick(box, extend) {
  const ends = [box, (extend && byId(anchor)) || box].map((end) => boxes().indexOf(end));
  anchor = box.id;
  set(boxes().slice(Math.min(...ends), Math.max(...ends) + 1), box.checked);
}

function step(from, by, extend) {
  const next = boxes()[boxes().indexOf(from) + by];
  if (!next) return;
  next.focus();
  if (!extend) return;
  anchor = next.id;
  set([from, next], true);
}

on("click", ({ target, shiftKey }) => {
  if (target.matches("input.select")) pick(target, shiftKey);
  else if (target.id === "select-all") set(boxes(), target.checked);
  else if (target.matches("[data-deselect]")) deselect();
});

on("keydown", (event) => {
  const { key, target } = event;
  if (isTyping(target) || event.ctrlKey || event.metaKey || event.altKey) return;
  const by = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (by && target.matches("input.select, #select-all")) step(target, by, event.shiftKey);
  else if (bar.hidden || target.closest(".memory-form")) return;
  else if (key.toLowerCase() === "a") bar.querySelector("[data-bulk]:not([hidden])").focus();
  else if (key === "Escape") deselect();
  else return;
  event.preventDefault();
});

// Send only the selected rows that this button's action applies to.
on("htmx:configRequest", ({ target, detail }) => {
  if (target.dataset.bulk) detail.parameters.ids = fitFor(target.dataset.bulk).map((box) => box.value);
});

// Clear the selection only after a successful write, which is the only reply with an HX-Trigger header.
on("htmx:afterSwap", ({ target, detail }) => {
  if (target.id === "bulk-question" && detail.xhr.getResponseHeader("HX-Trigger")) deselect();
});

on("htmx:afterSettle", ({ target }) => {
  if (target.id === "listing") set(selected.map(byId).filter(Boolean), true);
});

// Publish the bar's height to CSS, so that it does not cover toasts or the focused row.
new ResizeObserver(() => document.documentElement.style.setProperty("--bar", `${bar.offsetHeight}px`)).observe(bar);
