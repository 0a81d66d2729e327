// Says when the draft of a new or edited memory is waiting. ../forms.js stores drafts, and fills the form with them.
import { all, byId, on } from "./page.js";

const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
const { user } = document.querySelector("script[data-user]").dataset;

function storedKeys() {
  try {
    return Object.keys(sessionStorage);
  } catch {
    return [];
  }
}

function notice(key, path) {
  const isEdit = path.endsWith("/edit/");
  const { title } = JSON.parse(sessionStorage.getItem(key));
  const text = `${isEdit ? "An edit" : "A new memory"} is not saved yet${title ? `: “${title}”` : "."}`;
  const resume = make("a", { className: "button button-small push", href: path, textContent: "Continue" });
  resume.addEventListener("click", (event) => {
    // Open the form in place if this page has its button. Otherwise the link opens it on a page of its own.
    const opener = all("button[hx-get]").find((button) => button.getAttribute("hx-get") === path);
    if (opener) event.preventDefault();
    opener?.click();
  });
  const discard = make("button", { className: "button button-small button-quiet", textContent: "Discard it" });
  discard.addEventListener("click", () => {
    sessionStorage.removeItem(key);
    showDrafts();
    byId("main").focus();
  });
  const line = make("p", { className: "notice actions" });
  line.append(make("span", { textContent: text }), resume, discard);
  return line;
}

export function showDrafts() {
  const box = byId("drafts");
  if (!box) return;
  const open = all("form[action]").map((form) => form.getAttribute("action"));
  const notices = storedKeys().flatMap((key) => {
    const [kind, owner, path] = key.split(" ");
    const isHere = kind === "draft" && owner === user && path.startsWith(box.dataset.under);
    return isHere && /\/(memories|edit)\/$/.test(path) && !open.includes(path) ? [notice(key, path)] : [];
  });
  // Leave unchanged notices in place, so that a refresh of the list takes no button away mid-press.
  if (notices.map((line) => line.outerHTML).join("") !== box.innerHTML) box.replaceChildren(...notices);
}

on("htmx:afterSettle", showDrafts);
showDrafts();
