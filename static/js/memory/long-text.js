// "Show more" on a row whose content is cut.
import { all, on } from "./page.js";

export function offerMore() {
  const texts = all("#rows .clamp");
  // Measure all rows before changing any, so that the browser computes the layout only once.
  const isCut = (element) => element.scrollHeight > element.clientHeight + 1;
  const cut = texts.map((text) => isCut(text) || isCut(text.previousElementSibling) || text.textContent.includes("\n"));
  texts.forEach((text, index) => (text.closest("li").querySelector(".more").hidden = !cut[index]));
}

export function toggleMore(row) {
  const clamped = row.querySelector(".row-text").classList.toggle("clamp");
  const button = row.querySelector(".more");
  button.textContent = clamped ? "Show more" : "Show less";
  button.ariaExpanded = String(!clamped);
  button.hidden = false;
}

on("click", ({ target }) => target.matches(".more") && toggleMore(target.closest("li")));
addEventListener("resize", offerMore);
offerMore();
