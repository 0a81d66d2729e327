// Selecting rows, and the bar that acts on them. A selection is some rows of this page, or every match.
import { all, byId, isTyping, on } from "./page.js";

const bar = byId("bulk");
const boxes = () => all("#rows input.select");
const checked = () => boxes().filter((box) => box.checked);
const fitFor = (action) => [...selected.keys()].filter((id) => selected.get(id).split(" ").includes(action));

// Each selected memory's id, with the actions that apply to it.
let selected = new Map();
// Once every match is selected, the address that listed them. The selection then includes other pages.
let matchesUrl = null;
let anchor = null;

function update() {
  const before = String([...selected.keys()]);
  if (!matchesUrl) selected = new Map();
  for (const box of boxes()) {
    if (box.checked) selected.set(box.value, box.dataset.actions);
    else selected.delete(box.value);
  }
  // Close any open confirmation when the selection changes, because it was about the old selection.
  if (String([...selected.keys()]) !== before) byId("bulk-question").replaceChildren();
  bar.hidden = !selected.size;
  byId("selected-count").textContent = `${selected.size.toLocaleString("en")} selected`;
  for (const button of all("[data-bulk]")) {
    const count = fitFor(button.dataset.bulk).length;
    button.hidden = !count;
    button.querySelector("span").textContent = count < selected.size ? ` (${count})` : "";
  }
  const master = byId("select-all");
  if (!master) return;
  master.checked = checked().length === boxes().length;
  master.indeterminate = checked().length > 0 && !master.checked;
  const matches = Number(master.dataset.matches);
  byId("select-matching").hidden = Boolean(matchesUrl) || !document.querySelector("#listing .pager") || matches <= selected.size;
  byId("select-matching").textContent = `Select all ${matches.toLocaleString("en")} that match`;
}

function tickSelected() {
  for (const box of boxes()) box.checked = selected.has(box.value);
  update();
}

async function selectMatching() {
  const { url } = byId("select-all").dataset;
  try {
    const matches = await (await fetch(url)).json();
    if (url !== byId("select-all")?.dataset.url) return;
    [selected, matchesUrl] = [new Map(Object.entries(matches)), url];
  } catch {
    const text = "The matches could not be listed. Reload the page and try again.";
    return document.dispatchEvent(new CustomEvent("show-error", { detail: { text } }));
  }
  byId("bulk-question").replaceChildren();
  tickSelected();
  bar.querySelector("[data-deselect]").focus();
}

function set(some, state) {
  for (const box of some) box.checked = state;
  update();
}

function deselect() {
  if (document.activeElement.matches("body, #bulk *")) (byId(anchor) ?? byId("listing")).focus({ preventScroll: true });
  matchesUrl = null;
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
  else if (target.id === "select-all" && target.checked) set(boxes(), true);
  else if (target.id === "select-matching") selectMatching();
  else if (target.matches("#select-all, [data-deselect]")) deselect();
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
  if (target.dataset.bulk) detail.parameters.ids = fitFor(target.dataset.bulk).join(" ");
});

// Clear the selection only after a successful write, which is the only reply with an HX-Trigger header.
on("htmx:afterSwap", ({ target, detail }) => {
  if (target.id === "bulk-question" && detail.xhr.getResponseHeader("HX-Trigger")) deselect();
});

on("htmx:afterSettle", ({ target }) => {
  if (target.id !== "listing") return;
  // Another search or filter has other matches, so only the rows that are still in view stay selected.
  if (matchesUrl !== byId("select-all")?.dataset.url) matchesUrl = null;
  tickSelected();
});

// Publish the bar's height to CSS, so that it does not cover toasts or the focused row.
new ResizeObserver(() => document.documentElement.style.setProperty("--bar", `${bar.offsetHeight}px`)).observe(bar);
