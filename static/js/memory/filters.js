// The search box and the filters.
import { all, byId, isTyping, on } from "./page.js";

function resetFilters() {
  for (const field of all("#filters :is(select, [type=search]), .origin input")) field.value = "";
  byId("search").focus();
  byId("filters").requestSubmit();
}

on("click", ({ target }) => target.matches("[data-reset-filters]") && resetFilters());

on("keydown", (event) => {
  if (event.key !== "/" || isTyping(event.target)) return;
  event.preventDefault();
  byId("search").focus();
});
