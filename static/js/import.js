// Stops an oversized upload before it starts: a browser that is still sending may never read the refusal.
(() => {
  "use strict";

  const input = document.getElementById("files");

  input.form.addEventListener("htmx:beforeRequest", (event) => {
    const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
    if (bytes <= Number(input.dataset.mostBytes)) return;
    event.preventDefault();
    const notice = document.createElement("p");
    notice.className = "notice notice-danger";
    notice.role = "alert";
    notice.textContent = input.dataset.tooLarge;
    document.getElementById("preview").replaceChildren(notice);
  });
})();
