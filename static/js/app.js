// Behaviour that every page shares. The CSP forbids inline handlers, so every listener is delegated.
(() => {
  "use strict";

  const on = (type, listener) => document.addEventListener(type, listener);
  const toasts = document.getElementById("status");

  function showError(text, link) {
    const toast = document.getElementById("error-toast").content.cloneNode(true);
    toast.querySelector("p").textContent = text;
    if (link) toast.querySelector("p").append(" ", link);
    toasts.replaceChildren(toast);
  }

  on("show-error", ({ detail }) => showError(detail.text, detail.link));

  // Publish the toasts' height to CSS, so that the end of the page can be scrolled out from under them.
  new ResizeObserver(() => document.documentElement.style.setProperty("--toasts", `${toasts.offsetHeight}px`)).observe(toasts);

  // A toast goes by itself once there has been time to read it. An error stays, and so does a toast in use.
  const TOAST_MS = 10_000;
  const MS_PER_CHARACTER = 40;
  const timed = new WeakSet();

  function removeLater(toast) {
    setTimeout(() => {
      const inUse = document.hidden || toast.matches(":hover, :focus-within, :has(.htmx-request)");
      if (inUse && toast.isConnected) removeLater(toast);
      else toast.remove();
    }, TOAST_MS + MS_PER_CHARACTER * toast.textContent.trim().length);
  }

  function timeToasts() {
    for (const toast of toasts.querySelectorAll(".toast:not(.toast-error)")) {
      if (!timed.has(toast)) removeLater(toast);
      timed.add(toast);
    }
  }

  new MutationObserver(timeToasts).observe(toasts, { childList: true });
  timeToasts();

  // For an error reply, swap in an HTML fragment as usual. Show a whole error page, or a proxy's reply, as a toast.
  on("htmx:beforeSwap", ({ detail }) => {
    const { xhr } = detail;
    if (xhr.status < 400) return;
    // Remove any earlier success toast, which would look like the answer to this form.
    if (detail.requestConfig.elt.matches("form")) toasts.replaceChildren();
    const isHtml = xhr.getResponseHeader("Content-Type")?.startsWith("text/html");
    const isPage = /^\s*<(!doctype|html)/i.test(xhr.responseText);
    if (detail.shouldSwap && isHtml && !isPage) return;
    detail.shouldSwap = false;
    const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
    const fallback = xhr.status === 413 ? "That is too large to send." : `The server answered with error ${xhr.status}.`;
    showError(page.getElementById("error-message")?.textContent ?? fallback);
  });

  on("htmx:sendError", () => showError("The server could not be reached. What you typed is still here: try again."));

  // The server answers with this dialog when a project's page would change a memory of the organization's.
  // Confirming triggers the original control again, so that the reply is swapped into its usual place.
  let agreedFor = null;

  on("htmx:afterSwap", ({ detail }) => {
    const dialog = document.querySelector("#every-project:not([open])");
    if (!dialog) return;
    const control = detail.requestConfig.elt;
    dialog.addEventListener("close", () => dialog.remove());
    // Disable the page's keyboard shortcuts while the dialog is open.
    dialog.addEventListener("keydown", (event) => event.stopPropagation());
    dialog.querySelector("[type=button]").addEventListener("click", () => dialog.close());
    dialog.addEventListener("submit", (event) => {
      // If the control has left the page, let the dialog submit its own form, which has the same values.
      if (!control.isConnected) return;
      event.preventDefault();
      dialog.close();
      dialog.remove();
      agreedFor = control;
      if (control.matches("form")) control.requestSubmit();
      else control.click();
      agreedFor = null;
    });
    dialog.showModal();
  });

  on("htmx:configRequest", ({ detail }) => {
    if (detail.elt === agreedFor) detail.parameters.every_project = "yes";
  });

  function updateCounter(field) {
    const counter = document.querySelector(`[data-counter-for="${CSS.escape(field.id)}"]`);
    if (!counter) return;
    // Count code points after trimming, as the server does.
    const length = [...field.value.trim()].length;
    const limit = Number(field.dataset.limit);
    counter.textContent = `${length.toLocaleString("en")} / ${limit.toLocaleString("en")}`;
    counter.classList.toggle("over", length > limit);
  }

  on("input", ({ target }) => target.matches("[data-limit]") && updateCounter(target));

  // Fires for the page, and for each element that a swap brings in.
  on("htmx:load", ({ target }) => {
    target.querySelectorAll("[data-limit]").forEach(updateCounter);
    const first = (selector) => (target.matches(selector) ? target : target.querySelector(selector));
    (first('[aria-invalid="true"]') ?? first("[data-form-error]") ?? first("[autofocus]"))?.focus();
  });

  // `data-copy` holds the selector of the element whose text is copied.
  async function copy(button) {
    const source = document.querySelector(button.dataset.copy);
    try {
      await navigator.clipboard.writeText(source.textContent);
    } catch {
      // Browsers offer the clipboard only over HTTPS and on localhost.
      getSelection().selectAllChildren(source);
      showError("The browser would not copy. The text is selected: copy it with the keyboard.");
      return;
    }
    button.dataset.label ??= button.textContent;
    button.textContent = "Copied";
    setTimeout(() => (button.textContent = button.dataset.label), 2000);
  }

  function closeMenusAwayFrom(element) {
    for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(element);
  }

  on("click", ({ target }) => {
    closeMenusAwayFrom(target);
    target.closest("[data-dismiss]")?.closest(".toast, .question").remove();
    const copyButton = target.closest("[data-copy]");
    if (copyButton) copy(copyButton);
  });

  on("keyup", ({ key, target }) => key === "Tab" && closeMenusAwayFrom(target));

  on("keydown", ({ key }) => {
    const menu = key === "Escape" && document.querySelector(".menu[open]");
    if (!menu) return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });
})();
