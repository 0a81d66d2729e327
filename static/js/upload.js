// Sends the chosen documents one after another, each with its own progress and result.
(() => {
  "use strict";

  const input = document.getElementById("documents-input");
  let queue = Promise.resolve();
  let waiting = 0;

  function refuse(row, reason) {
    const state = row.querySelector(".upload-state");
    state.classList.add("refused");
    state.textContent = `Not uploaded. ${reason}`;
    row.querySelector("progress").remove();
  }

  function showReply(file, row, xhr) {
    if (xhr.status === 0) return refuse(row, "The server could not be reached. Choose the file again.");
    if (xhr.getResponseHeader("HX-Redirect")) return refuse(row, "Your login has expired. Reload the page.");
    const reply = new DOMParser().parseFromString(xhr.responseText, "text/html");
    const result = reply.querySelector(".upload-result");
    if (!result) {
      const reason = reply.querySelector("#error-message, .toast p")?.textContent;
      return refuse(row, reason ?? `The server answered with error ${xhr.status}.`);
    }
    row.querySelector("progress").remove();
    row.querySelector(".upload-state").replaceWith(result);
    if (xhr.status === 200) htmx.trigger(document.body, "memory-changed");
    // A result has buttons only when it asks what to do about an existing document of the same name.
    for (const button of result.querySelectorAll("button")) {
      button.addEventListener("click", () => {
        const next = newRow(file);
        row.replaceWith(next);
        next.tabIndex = -1;
        next.focus();
        if (button.name) enqueue(file, next, { [button.name]: button.value });
        else refuse(next, "The stored document stays as it is.");
      });
    }
  }

  function newRow(file) {
    const row = document.getElementById("upload-row").content.firstElementChild.cloneNode(true);
    row.querySelector(".row-title").textContent = row.querySelector("progress").ariaLabel = file.name;
    return row;
  }

  function enqueue(file, row, answer = {}) {
    waiting += 1;
    queue = queue.then(() => send(file, row, answer));
  }

  // Files chosen together with the same name come from different folders, so number them to keep them all.
  function toldApart(files) {
    const names = new Set(files.map((file) => file.name));
    return files.map((file, index) => {
      if (files.findIndex((other) => other.name === file.name) === index) return file;
      let name = file.name;
      for (let number = 2; names.has(name); number += 1) name = file.name.replace(/(\.[^.]*)?$/, ` (${number})$1`);
      names.add(name);
      return new File([file], name);
    });
  }

  async function send(file, row, answer) {
    const progress = row.querySelector("progress");
    const state = row.querySelector(".upload-state");
    const body = new FormData();
    body.set("file", file);
    for (const [name, value] of Object.entries(answer)) body.set(name, value);
    // Read the CSRF token from the cookie, because logging in again in any tab makes the page's token invalid.
    body.set("csrfmiddlewaretoken", document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? "");
    const xhr = new XMLHttpRequest();
    xhr.upload.onprogress = ({ loaded, total }) => (progress.value = loaded / total);
    xhr.upload.onload = () => {
      progress.removeAttribute("value");
      state.textContent = "Converting…";
    };
    xhr.open("POST", input.dataset.url);
    xhr.setRequestHeader("HX-Request", "true");
    state.textContent = "Sending…";
    await new Promise((resolve) => {
      xhr.onloadend = resolve;
      xhr.send(body);
    });
    waiting -= 1;
    showReply(file, row, xhr);
  }

  input.addEventListener("change", () => {
    for (const file of toldApart([...input.files])) {
      const row = newRow(file);
      document.getElementById("uploads").append(row);
      // A browser that is still sending may never read the server's refusal.
      if (file.size > Number(input.dataset.mostBytes)) {
        refuse(row, input.dataset.tooLarge);
        continue;
      }
      enqueue(file, row);
    }
    input.value = "";
  });

  document.getElementById("choose-documents").addEventListener("click", () => input.click());
  addEventListener("beforeunload", (event) => waiting > 0 && event.preventDefault());
})();
