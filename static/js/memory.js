// The Memory tab. After any write the list loads itself again; this keeps the person's place while it does.
(() => {
  "use strict";

  const ARMED_MS = 4000;
  const DOUBLE_CLICK_MS = 350;
  const CLEARED_MS = 2500;

  const on = (type, listener, options) => document.addEventListener(type, listener, options);
  const byId = (id) => document.getElementById(id);
  const all = (selector) => [...document.querySelectorAll(selector)];
  const rows = () => [...byId("rows").children];

  // Long content

  function offerMore() {
    const texts = all("#rows .clamp");
    // Every read comes before any write, so that the page is laid out once.
    const cut = texts.map((text) => text.scrollHeight > text.clientHeight || text.textContent.includes("\n"));
    texts.forEach((text, index) => (text.closest("li").querySelector(".more").hidden = !cut[index]));
  }

  function toggleMore(row) {
    const clamped = row.querySelector(".row-text").classList.toggle("clamp");
    const button = row.querySelector(".more");
    button.textContent = clamped ? "Show more" : "Show less";
    button.ariaExpanded = String(!clamped);
    button.hidden = false;
  }

  addEventListener("resize", offerMore);
  offerMore();

  // Open forms, expanded rows and the focus all outlast a new list

  let lastRow = null;
  let place = null;

  on("focusin", ({ target }) => {
    const row = target.closest("#rows > li");
    if (row) lastRow = { id: row.id, index: rows().indexOf(row) };
    else if (!target.closest("#status")) lastRow = null;
  });

  on("htmx:beforeSwap", ({ detail }) => {
    if (detail.target.id !== "listing" || detail.xhr.status !== 200) return;
    place = {
      focused: document.activeElement,
      scroll: scrollY,
      expanded: all('.more[aria-expanded="true"]').map((button) => button.closest("li").id),
      open: all("#rows > li:has(> form)"),
    };
    // Out of the swap's way, so that htmx leaves their listeners alone.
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

  // Forms

  function close(form) {
    const row = form.closest("li");
    form.remove();
    (row ?? byId("open-add")).focus();
    // The row behind it may be out of date, or no longer belong in this list.
    if (row) htmx.trigger(document.body, "memory-changed");
  }

  function explainCategory(select) {
    const purpose = select.form.querySelector(`[data-purpose="${select.value}"]`);
    byId(`${select.id}_helptext`).textContent = purpose.textContent;
  }

  const CATEGORY = '.memory-form [name="category"]';
  on("htmx:load", ({ target }) => target.querySelectorAll(CATEGORY).forEach(explainCategory));
  on("change", ({ target }) => target.matches(CATEGORY) && explainCategory(target));

  function holdsTyping(form) {
    const texts = [...form.querySelectorAll("[data-limit]")];
    const refused = form.querySelector('[aria-invalid="true"], [data-form-error]');
    return texts.some((text) => text.value !== text.defaultValue || (refused && text.value));
  }

  function resetFilters() {
    for (const field of all("#filters :is(select, [type=search])")) field.value = "";
    byId("search").focus();
    byId("filters").requestSubmit();
  }

  // Two clicks to clear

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

  // A double-click's second half would confirm a clearing, or hit the row that has moved up.
  const SINGLE_PRESS = "[data-twice], .row-actions button, .toast button";
  on("click", (event) => event.detail > 1 && event.target.closest(SINGLE_PRESS) && event.stopPropagation(), true);

  on("click", (event) => {
    const button = event.target.closest("button");
    if (button?.matches(".more")) toggleMore(button.closest("li"));
    else if (button?.matches("[data-close]")) close(button.form);
    else if (button?.matches("[data-reset-filters]")) resetFilters();
    else if (button?.matches("[data-twice]")) pressTwice(button, event);
  });

  on("keydown", (event) => {
    const { key, target } = event;
    const form = target.closest(".memory-form");
    if (key === "Enter" && event.repeat && target.matches(SINGLE_PRESS)) event.preventDefault();
    else if (key === "Enter" && form && (event.ctrlKey || event.metaKey)) {
      event.preventDefault();
      form.requestSubmit();
    } else if (key === "Escape" && form && !holdsTyping(form)) close(form);
    else if (key === "Escape" && target.matches('[data-state="armed"]')) setState(target, "");
    else if (key === "/" && !target.matches("input, textarea, select")) {
      event.preventDefault();
      byId("search").focus();
    }
  });
})();
