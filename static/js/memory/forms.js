// The forms that add, edit, approve and erase.
import { showDrafts } from "./drafts.js";
import { byId, on } from "./page.js";

function close(form) {
  const row = form.closest("li");
  const opener = form.closest("#bulk")?.querySelector("[data-bulk]:not([hidden])") ?? byId("open-add");
  const page = form.closest("#current");
  form.remove();
  showDrafts();
  (row ?? page ?? opener).focus();
  // Reload the list, because the memory may have changed while its form was open.
  if (row || page) htmx.trigger(document.body, "memory-changed");
}

function explainCategory(select) {
  const purpose = select.form.querySelector(`[data-purpose="${select.value}"]`);
  byId(`${select.id}_helptext`).textContent = purpose.textContent;
}

const CATEGORY = '.memory-form [name="category"]';
on("htmx:load", ({ target }) => target.querySelectorAll(CATEGORY).forEach(explainCategory));
on("change", ({ target }) => target.matches(CATEGORY) && explainCategory(target));

function holdsTyping(form) {
  const texts = [...form.querySelectorAll("[type=text], textarea")];
  const refused = form.querySelector('[aria-invalid="true"], [data-form-error]');
  return texts.some((text) => text.value !== text.defaultValue || (refused && text.value));
}

// Skip the swap if the similar memories are unchanged, so that screen readers do not announce them again.
const shown = new WeakMap();
on("htmx:beforeSwap", ({ detail }) => {
  if (detail.target.id !== "look-alikes" || detail.xhr.status !== 200) return;
  detail.shouldSwap = shown.get(detail.target) !== detail.serverResponse;
  shown.set(detail.target, detail.serverResponse);
});

function askToDiscard(form, asking) {
  form.querySelector(".close-question").hidden = !asking;
  form.querySelector("[data-ask-close]").hidden = asking;
  form.querySelector(asking ? "[data-keep]" : '[name="content"]').focus({ preventScroll: asking });
}

on("click", ({ target }) => {
  if (target.matches("[data-ask-close]") && holdsTyping(target.form)) askToDiscard(target.form, true);
  else if (target.matches("[data-keep]")) askToDiscard(target.form, false);
  else if (target.matches("[data-close], [data-ask-close]")) close(target.form);
});

on("keydown", (event) => {
  const form = event.target.closest(".memory-form");
  if (!form) return;
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    form.requestSubmit();
  } else if (event.key === "Escape" && !holdsTyping(form)) close(form);
});
