// What the tab's modules use to reach the page.
export const on = (type, listener, options) => document.addEventListener(type, listener, options);
export const byId = (id) => document.getElementById(id);
export const all = (selector) => [...document.querySelectorAll(selector)];
export const rows = () => [...byId("rows").children];
export const isTyping = (element) => element.matches('input:not([type="checkbox"]), textarea, select');
