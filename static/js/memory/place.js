// The list reloads after every write. This keeps the open forms, expanded rows and focus across the reload.
import { offerMore, toggleMore } from "./long-text.js";
import { all, byId, on, rows } from "./page.js";

let lastRow = null;
let place = null;

on("focusin", ({ target }) => {
  const row = target.closest("#rows > li");
  if (row) lastRow = { id: row.id, index: rows().indexOf(row) };
  else if (!target.closest("#status, #bulk")) lastRow = null;
});

on("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "listing" || detail.xhr.status !== 200 || !detail.shouldSwap) return;
  place = {
    focused: document.activeElement,
    scroll: scrollY,
    expanded: all('.more[aria-expanded="true"]').map((button) => button.closest("li").id),
    open: all("#rows > li:has(> form)"),
  };
  // Detach these rows before the swap, so that htmx does not remove their forms' listeners.
  place.open.forEach((row) => row.remove());
});

on("htmx:afterSettle", ({ target }) => {
  if (target.id !== "listing" || !place) return;
  const { focused, scroll, expanded, open } = place;
  place = null;
  for (const row of open) {
    const form = row.querySelector("form");
    if (byId(row.id)) byId(row.id).append(form);
    else if (form.matches(".editor")) byId("rows").prepend(row);
  }
  for (const id of expanded) if (byId(id)?.querySelector(".clamp")) toggleMore(byId(id));
  offerMore();
  if (open.length) scrollTo({ top: scroll });
  if (document.activeElement !== document.body) return;
  const nearby = lastRow && (byId(lastRow.id) ?? rows()[lastRow.index] ?? rows().at(-1));
  const survivor = focused !== document.body && focused.isConnected && focused;
  (survivor || nearby || target).focus({ preventScroll: true });
});
