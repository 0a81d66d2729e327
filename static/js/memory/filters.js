// The search box and the filters.
import { all, byId, isTyping, on } from "./page.js";

function unset(fields, focusOn) {
  for (const field of fields) field.value = "";
  byId(focusOn).focus();
  byId("filters").requestSubmit();
}

const EVERY_FILTER = '#filters :is(select, [type=search]), [form="filters"]:not([name="view"])';

on("click", ({ target }) => {
  const chip = target.closest("[data-unset]");
  if (chip) unset([byId("filters").elements[chip.dataset.unset]], "open-filters");
  else if (target.matches("[data-reset-filters]")) unset(all(EVERY_FILTER), "search");
  else if (target.id === "open-sources") target.ariaExpanded = String(target.ariaExpanded !== "true");
});

on("keydown", (event) => {
  if (event.key !== "/" || isTyping(event.target)) return;
  event.preventDefault();
  byId("search").focus();
});
