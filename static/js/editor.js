// Updates the file editor's size meters as the user types.
(() => {
  "use strict";

  const text = document.getElementById("editor-text");

  function show(numberId, meterId, value) {
    const meter = document.getElementById(meterId);
    if (!meter) return;
    document.getElementById(numberId).textContent = value.toLocaleString("en");
    meter.value = value;
    meter.classList.toggle("meter-danger", value > meter.max);
  }

  // Count code points and bytes after trimming, as the server does.
  function measure() {
    const content = text.value.trim();
    const bytes = new TextEncoder().encode(content).length;
    show("editor-characters", "editor-character-meter", [...content].length);
    show("editor-bytes", "editor-byte-meter", bytes);
    show("editor-tokens", "editor-token-meter", Math.ceil(bytes / text.dataset.bytesPerToken));
  }

  measure();
  text.addEventListener("input", measure);
  text.form.addEventListener("htmx:configRequest", ({ detail }) => {
    if (text.form.hasAttribute("hx-encoding")) detail.formData.set("content", new File([text.value], "content"));
  });
})();
