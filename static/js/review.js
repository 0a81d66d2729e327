// The Review tab: its keys, the selection, and keeping the person's place when the queue loads itself again.
(() => {
  "use strict";

  const on = (type, listener, options) => document.addEventListener(type, listener, options);
  const byId = (id) => document.getElementById(id);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const items = () => all(".review-item");
  const picked = () => all(".pick:checked");
  const itemOf = (element) => element.closest(".review-item");
  const queue = byId("queue");

  // The selection

  function showSelection() {
    const box = byId("pick-all");
    if (!box) return;
    const chosen = picked().map(itemOf);
    box.checked = chosen.length === items().length;
    box.indeterminate = chosen.length > 0 && !box.checked;
    byId("picked").textContent = chosen.length ? `${chosen.length} selected` : "Select all on this page";
    byId("bulk-actions").hidden = !chosen.length;
    for (const button of all("#bulk-actions button")) {
      button.disabled = !chosen.every((item) => item.querySelector(`[data-verdict="${button.dataset.verdict}"]`));
    }
  }

  function pickAll(checked) {
    for (const box of all(".pick")) box.checked = checked;
    showSelection();
  }

  on("change", ({ target }) => (target.id === "pick-all" ? pickAll(target.checked) : showSelection()));

  // Keep the open forms, the selection and the focus when the queue reloads.

  let currentId = null;
  let decidedId = null;
  let place = null;

  // An Edit or Merge form follows its item, which gets a new id when it changes, for example by a new flag.
  const slotOf = (form) => (form.dataset.item ? `slot-${form.dataset.item}` : form.parentElement.id);

  on("focusin", ({ target }) => (currentId = itemOf(target)?.id ?? currentId));

  on("htmx:beforeSwap", ({ detail }) => {
    if (detail.target !== queue || detail.xhr.status !== 200) return;
    const ids = items().map((item) => item.id);
    place = {
      focused: document.activeElement,
      onward: ids.slice(Math.max(ids.indexOf(currentId), 0)),
      ids,
      values: picked().map((box) => box.value),
      forms: all("#queue form").map((form) => [slotOf(form), form]),
    };
    // Detach the open forms before the swap, so that htmx does not remove their listeners.
    for (const [, form] of place.forms) form.remove();
  });

  on("htmx:afterSettle", ({ target }) => {
    if (target !== queue || !place) return;
    const { focused, onward, ids, values, forms } = place;
    place = null;
    for (const box of all(".pick")) box.checked = values.includes(box.value);
    for (const [slot, form] of forms) {
      // If a form's item has left the queue, keep the form on the page so that the typed text is not lost.
      if (byId(slot)) byId(slot).append(form);
      else if (holdsTyping(form)) byId("bulk-slot").append(form);
    }
    showSelection();
    const undone = !ids.includes(decidedId) && byId(decidedId);
    decidedId = ids.find((id) => !byId(id)) ?? decidedId;
    const typing = focused.isConnected && focused.closest("#queue form") && focused;
    const next = onward.map(byId).find(Boolean) ?? items()[ids.length - onward.length] ?? items().at(-1);
    (typing || undone || next || queue).focus();
  });

  // Forms

  function holdsTyping(form) {
    const refused = form.querySelector('[aria-invalid="true"], [data-form-error]');
    return [...form.querySelectorAll("[data-limit], textarea")].some((text) => refused || text.value !== text.defaultValue);
  }

  function close(form) {
    (itemOf(form) ?? byId(currentId) ?? queue).focus();
    form.remove();
  }

  on("click", ({ target }) => target.matches("[data-close]") && close(target.form));

  // "Keep that title" puts the memory's old title in the place of the proposed one.
  on("click", ({ target }) => {
    const field = target.dataset.fills && byId(target.dataset.fills);
    if (!field) return;
    field.value = target.value;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    field.focus();
  });

  // Block an item's other buttons while its form has typed text, because their reply would replace the form.
  on("htmx:beforeRequest", (event) => {
    const { elt, target } = event.detail;
    const form = elt.matches("button") && target.matches(".review-slot") && target.querySelector("form");
    if (!form || !holdsTyping(form)) return;
    event.preventDefault();
    form.querySelector("[data-limit]").focus();
  });

  // Ignore the second click of a double-click, which would land on the next item once the list moves up.
  on("click", (event) => event.detail > 1 && event.target.closest("[hx-post]:not(form)") && event.stopPropagation(), true);

  // Keys

  function move(step) {
    const list = items();
    const at = list.indexOf(byId(currentId));
    list[at < 0 ? 0 : at + step]?.focus();
  }

  // With a selection an action's key applies to all of it, and otherwise to the item that has the focus.
  function controlFor(key, item) {
    if (key === "u") return document.querySelector("#status [hx-post]");
    const within = key !== "x" && picked().length ? byId("bulk-actions") : item;
    return within?.querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]:not(:disabled)`);
  }

  on("keydown", (event) => {
    const { key, target } = event;
    const form = target.closest("#queue form");
    if (form && key === "Enter" && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      form.requestSubmit();
    } else if (form && key === "Escape" && !holdsTyping(form)) close(form);
    if (form || event.ctrlKey || event.metaKey || event.altKey) return;
    if (key === "Escape") pickAll(false);
    else if (key === "j" || key === "k") move(key === "j" ? 1 : -1);
    else if (!event.repeat) controlFor(key, itemOf(target))?.click();
  });
})();
