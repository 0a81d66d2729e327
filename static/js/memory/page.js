// DOM helpers that the Memory tab's scripts share.
export const on = (type, listener, options) => document.addEventListener(type, listener, options);
export const byId = (id) => document.getElementById(id);
export const all = (selector) => [...document.querySelectorAll(selector)];
export const rows = () => [...byId("rows").children];
export const isTyping = (element) => element.matches('input:not([type="checkbox"]), textarea, select');
