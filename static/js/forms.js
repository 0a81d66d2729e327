// Protects every form: it is submitted only once, typed text is kept as a draft, and leaving unsaved asks first.
// A field opts out of being kept with `data-no-draft`. Forms that post to one URL tell their drafts apart with
// `data-draft-key`. The server's half is config/sent_once.py.
(() => {
  "use strict";

  const { user, login, logout } = document.currentScript.dataset;
  const on = (type, listener) => addEventListener(type, listener);
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  // Read the attribute, because a field named "action" would shadow `form.action`.
  const pathOf = (form) => new URL(form.getAttribute("action") || form.getAttribute("hx-post") || "", location).pathname;
  const posts = (form) => form.matches('form[method="post"]');

  // Drafts last as long as the browser's tab. Storage may be off or full: the form works without it.
  const SENT = "form-sent";
  function stored(action) {
    try {
      return action(sessionStorage);
    } catch {
      return null;
    }
  }

  const TYPED = "textarea, input:is(:not([type]), [type=text], [type=email], [type=url], [type=number], [type^=date])";
  const NEVER_KEPT = '[data-no-draft], [autocomplete$="password"], [autocomplete="one-time-code"], [readonly], :disabled';
  // Hidden fields by which the server detects someone else's edit. They are saved and restored with a draft.
  const BASIS = 'input[type=hidden]:is([name="version"], [name^="shown-"], [data-basis])';
  const REFUSED = '[aria-invalid="true"], [data-form-error]';

  const isTick = (field) => field.matches("[type=checkbox], [type=radio]");
  const idOf = (field) => (isTick(field) ? `${field.name}=${field.value}` : field.name);
  const valueOf = (field) => (isTick(field) ? field.checked : field.value);
  const valuesOf = (fields) => Object.fromEntries(fields.map((field) => [idOf(field), valueOf(field)]));
  const fieldsOf = (form) =>
    [...form.querySelectorAll(`${TYPED}, select, [type=checkbox], [type=radio]`)].filter(
      (field) => field.name && !field.matches(NEVER_KEPT),
    );
  const keptOf = (form) => [...fieldsOf(form), ...form.querySelectorAll(BASIS)];

  // For each form that keeps a draft: its `key` in storage, and the values last known to be `saved`.
  // Once the form has been sent, `basis` has the values of its BASIS fields at that time, until a save succeeds.
  // A conflict notice gives the form a newer version, so that the user can save over the text that it shows.
  // The draft must not get that version, because it may be put back on a page that has no such notice.
  const drafts = new WeakMap();

  // Typed text always counts as unsaved. A changed select or checkbox counts only in a form that edits stored data.
  function isUnsaved(form, values = valuesOf(fieldsOf(form))) {
    const { saved } = drafts.get(form) ?? {};
    if (!saved) return false;
    const edits = form.querySelector(BASIS);
    return fieldsOf(form).some((field) => {
      const id = idOf(field);
      return (edits || field.matches(TYPED)) && id in values && values[id] !== (saved[id] ?? "");
    });
  }

  function keep(form) {
    if (!drafts.has(form)) return;
    const { key, basis } = drafts.get(form);
    const draft = { ...valuesOf(keptOf(form)), ...basis };
    stored((s) => (isUnsaved(form) || basis ? s.setItem(key, JSON.stringify(draft)) : s.removeItem(key)));
  }

  // Fix the draft's basis at these values. This stores a draft even if nothing was typed, since the form's old text
  // conflicts with a colleague's edit just as new text does.
  function holdBasis(form, values = valuesOf(keptOf(form))) {
    const names = [...form.querySelectorAll(BASIS)].map(idOf).filter((name) => name in values);
    if (!drafts.has(form) || !names.length) return;
    drafts.get(form).basis ??= Object.fromEntries(names.map((name) => [name, values[name]]));
    keep(form);
  }

  function markSaved(form, values = valuesOf(fieldsOf(form))) {
    if (!drafts.has(form)) return;
    Object.assign(drafts.get(form), { saved: values, basis: null });
    form.querySelector("[data-draft-notice]")?.remove();
    keep(form);
  }

  function fill(form, values) {
    const changed = keptOf(form).filter((field) => idOf(field) in values && values[idOf(field)] !== valueOf(field));
    for (const field of changed) field[isTick(field) ? "checked" : "value"] = values[idOf(field)];
    for (const field of changed) {
      for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
    }
  }

  function putBack(form, draft) {
    const fresh = valuesOf(keptOf(form));
    const notice = make("p", { className: "notice actions", role: "status", textContent: "What you typed here is back. It is not saved yet. " });
    const discard = make("button", { type: "button", className: "button button-small push", textContent: "Discard it" });
    discard.addEventListener("click", () => {
      fill(form, fresh);
      markSaved(form);
      fieldsOf(form)[0].focus();
    });
    notice.dataset.draftNotice = "";
    notice.append(discard);
    // Append the notice last, so that Enter in a field triggers the form's own button and not Discard.
    form.append(notice);
    form.closest("details")?.setAttribute("open", "");
    fill(form, draft);
  }

  function adopt(form) {
    // A form with `hx-trigger` is a live preview, so it needs no draft.
    if (!user || drafts.has(form) || !posts(form) || form.hasAttribute("hx-trigger")) return;
    // Otherwise, after Back, the browser would restore old text beside the new version number.
    if (form.querySelector(BASIS)) form.setAttribute("autocomplete", "off");
    const fields = fieldsOf(form);
    if (!fields.length) return;
    const key = `draft ${user} ${pathOf(form)} ${form.dataset.draftKey ?? fields[0].name}`;
    const refused = form.querySelector(REFUSED);
    // Take the saved text from the HTML's default values, because the user may have typed before this script ran.
    const saved = valuesOf(fields);
    for (const field of fields.filter((each) => each.matches(TYPED))) {
      const drawn = field.cloneNode();
      drawn.value = refused ? "" : field.defaultValue;
      saved[field.name] = drawn.value;
    }
    drafts.set(form, { key, saved });
    const draft = stored((s) => JSON.parse(s.getItem(key)));
    if (draft && refused) holdBasis(form, draft);
    else if (draft && !isUnsaved(form) && isUnsaved(form, draft)) putBack(form, draft);
    keep(form);
  }

  const adoptAll = () => document.querySelectorAll("form").forEach(adopt);
  const showError = (text, link) => document.dispatchEvent(new CustomEvent("show-error", { detail: { text, link } }));

  // After a non-htmx form is submitted, the next page shows whether it was saved. If so, delete its draft.
  function settleLastSending({ wentBack }) {
    const sent = stored((s) => s.getItem(SENT));
    if (!sent) return;
    stored((s) => s.removeItem(SENT));
    if (sent === logout) return stored((s) => s.clear());
    // A page reached by Back or by typing an address is not the form's reply, so keep the draft.
    if (wentBack || !document.referrer) return;
    if (location.pathname === login) showError("Not saved: your login had ended. Log in, and what you typed is put back.");
    else if (user && !document.querySelector(`#error-message, ${REFUSED}`)) stored((s) => s.removeItem(sent));
  }

  on("DOMContentLoaded", () => {
    settleLastSending({ wentBack: performance.getEntriesByType("navigation")[0]?.type === "back_forward" });
    adoptAll();
  });
  on("htmx:load", ({ target }) => target !== document.body && adoptAll());
  for (const type of ["input", "change"]) on(type, ({ target }) => target.form && keep(target.form));

  // Cancelling a form discards its draft.
  addEventListener(
    "click",
    ({ target }) => {
      const form = target.closest("[data-close], [data-dismiss], .actions > a.button-quiet")?.closest("form");
      if (form) markSaved(form);
    },
    true,
  );

  // Sending

  // A form or button reuses its random ticket until a reply arrives, so the server can ignore a repeated request.
  let tickets = new WeakMap();
  function ticketOf(element) {
    if (!tickets.has(element)) tickets.set(element, crypto.getRandomValues(new Uint32Array(4)).join("-"));
    return tickets.get(element);
  }

  // Read the CSRF token from the cookie, because logging in again in any tab makes the page's token invalid.
  const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];

  // Block a second submit for this long. It has to time out, because no event fires if the user stops the load.
  const HOLD_MS = 5000;
  let leavingBy = null;

  on("submit", (event) => {
    const form = event.target;
    if (event.defaultPrevented || !posts(form)) return;
    if (leavingBy === form) return event.preventDefault();
    leavingBy = form;
    setTimeout(() => leavingBy === form && (leavingBy = null), HOLD_MS);
    const ticket = form.querySelector('[name="form-ticket"]') ?? form.appendChild(make("input", { type: "hidden", name: "form-ticket" }));
    ticket.value = ticketOf(form);
    const token = form.querySelector('[name="csrfmiddlewaretoken"]');
    if (token) token.value = csrfToken() ?? token.value;
    if (pathOf(form) === logout) stored((s) => s.setItem(SENT, logout));
    holdBasis(form);
    if (isUnsaved(form) || drafts.get(form)?.basis) stored((s) => s.setItem(SENT, drafts.get(form).key));
  });

  on("pageshow", ({ persisted }) => {
    if (!persisted) return;
    tickets = new WeakMap();
    leavingBy = null;
    settleLastSending({ wentBack: true });
  });

  on("beforeunload", (event) => {
    if ([...document.forms].some((form) => form !== leavingBy && isUnsaved(form))) event.preventDefault();
  });

  const isPress = (verb, event) => verb === "post" && ["submit", "click", "confirmed"].includes(event?.type);
  const underWay = new WeakSet();

  // Drop a second click while a request is under way. htmx would otherwise queue it and send it afterwards.
  on("htmx:confirm", (event) => {
    const { elt, verb, triggeringEvent } = event.detail;
    if (isPress(verb, triggeringEvent) && underWay.has(elt)) event.preventDefault();
  });

  on("htmx:configRequest", ({ detail: { elt, verb, triggeringEvent, headers, formData } }) => {
    const token = csrfToken();
    if (token) headers["X-CSRFToken"] = token;
    if (token && formData.has("csrfmiddlewaretoken")) formData.set("csrfmiddlewaretoken", token);
    if (isPress(verb, triggeringEvent)) headers["Form-Ticket"] = ticketOf(elt);
  });

  const endedLogin = (xhr) => xhr.getResponseHeader("HX-Redirect")?.startsWith(`${login}?`);
  // A browser cannot put chosen files back, so no draft can hold them.
  const holdsFiles = (form) => [...form.querySelectorAll("[type=file]")].some((field) => field.files.length);
  const sentValues = new WeakMap();
  const loginLink = (href) => make("a", { href, target: "_blank", textContent: "Log in again in a new tab" });

  on("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
    const { elt, verb, triggeringEvent } = requestConfig;
    if (!isPress(verb, triggeringEvent)) return;
    underWay.add(elt);
    if (drafts.has(elt)) {
      sentValues.set(xhr, valuesOf(fieldsOf(elt)));
      holdBasis(elt);
    }
    xhr.addEventListener("loadend", () => {
      underWay.delete(elt);
      if (xhr.status && xhr.status < 500) tickets.delete(elt);
      if (!drafts.has(elt)) return;
      // A form still on the page may have a new version number. A form that was saved and removed needs no draft.
      if (elt.isConnected) keep(elt);
      else if (xhr.status === 200) markSaved(elt);
    });
  });

  on("htmx:beforeOnLoad", (event) => {
    const { xhr, elt } = event.detail;
    if (!endedLogin(xhr)) {
      if (xhr.status < 300 && sentValues.has(xhr)) markSaved(elt, sentValues.get(xhr));
    } else if ([...document.forms].some((form) => isUnsaved(form) || holdsFiles(form))) {
      // Do not redirect to the login page, which would lose the open forms.
      event.preventDefault();
      const link = loginLink(xhr.getResponseHeader("HX-Redirect"));
      showError("Not saved: your login has ended. What you typed is still here.", link);
    }
  });

  // Downloads

  // A browser saves whatever a download link leads to, even the login page. So fetch the file, and check it first.
  async function download(address) {
    const reply = await fetch(address);
    if (new URL(reply.url).pathname === login) return showError("Your login has ended, so nothing was downloaded.", loginLink(login));
    if (!reply.ok) {
      const page = new DOMParser().parseFromString(await reply.text(), "text/html");
      return showError(page.getElementById("error-message")?.textContent ?? `The server answered with error ${reply.status}.`);
    }
    const name = reply.headers.get("Content-Disposition")?.match(/filename="(.+)"/)?.[1] ?? "";
    const file = make("a", { href: URL.createObjectURL(await reply.blob()), download: name });
    file.click();
    // The browser may read the file after the click has returned.
    setTimeout(() => URL.revokeObjectURL(file.href), 60_000);
  }

  on("click", (event) => {
    const link = event.target.closest("a[download]");
    if (!link) return;
    event.preventDefault();
    if (link.ariaDisabled) return;
    link.ariaDisabled = "true";
    download(link.href)
      .catch(() => showError("The download failed: the server could not be reached. Try again."))
      .finally(() => (link.ariaDisabled = null));
  });
})();
