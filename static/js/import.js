// The Import page: picks the importable files of a folder, and checks the server's limits before uploading.
(() => {
  "use strict";

  const input = document.getElementById("files");
  const folder = document.getElementById("folder");
  const names = document.getElementById("names");
  const suffixes = folder.dataset.suffixes.split(" ");
  const agentFolders = folder.dataset.agentFolders.split(" ");

  function refuse(message) {
    const notice = document.createElement("p");
    notice.className = "notice notice-danger";
    notice.role = "alert";
    notice.textContent = message;
    document.getElementById("preview").replaceChildren(notice);
  }

  // Paths start below the chosen folder. A folder such as .cursor keeps its name, which identifies its rules.
  function steps(file) {
    const all = file.webkitRelativePath.split("/");
    return agentFolders.includes(all[0]) ? all : all.slice(1);
  }

  function isTaken(file) {
    const subfolders = steps(file).slice(0, -1);
    return (
      !`/${file.webkitRelativePath}`.includes(`/${folder.dataset.worktrees}/`) &&
      suffixes.some((suffix) => file.name.toLowerCase().endsWith(suffix)) &&
      subfolders.every((name) => agentFolders.includes(name) || !/^(\.|node_modules)/.test(name))
    );
  }

  // The folder input has no name and is never sent. Its importable files are copied to the file input.
  folder.addEventListener("change", (event) => {
    const taken = [...folder.files].filter(isTaken);
    taken.sort((a, b) => steps(a).length - steps(b).length || a.webkitRelativePath.localeCompare(b.webkitRelativePath));
    const transfer = new DataTransfer();
    for (const file of taken) transfer.items.add(new File([file], file.name));
    input.files = transfer.files;
    names.value = taken.map((file) => steps(file).join("/").replace(/[\r\n]/g, " ")).join("\n");
    if (taken.length) return;
    event.stopPropagation();
    refuse("That folder has no Markdown or text file. Choose JSON and CSV files under Files.");
  });

  input.addEventListener("change", () => {
    folder.value = names.value = "";
  });

  function chooseAgain(field) {
    if (field.files.length) field.dispatchEvent(new Event("change", { bubbles: true }));
  }

  // Choosing the same names again is "cancel" to the browser, though the files may have been corrected.
  folder.addEventListener("cancel", () => chooseAgain(folder));
  input.addEventListener("cancel", () => input.files.length && htmx.trigger(input.form, "change"));

  // After Back the browser puts the chosen files back, but not their preview.
  addEventListener("pageshow", () =>
    setTimeout(() => {
      if (!document.getElementById("preview").children.length) chooseAgain(folder.files.length ? folder : input);
    }),
  );

  // A browser will not send a file that has changed since it was chosen, and reports a network error.
  input.form.addEventListener("htmx:sendError", async () => {
    for (const file of input.files) {
      try {
        await file.arrayBuffer();
      } catch {
        document.getElementById("status").replaceChildren();
        return refuse(`${file.name} has changed since you chose it. Choose it again.`);
      }
    }
  });

  // Check the limits before uploading, since a browser that is still sending may never read the refusal.
  input.form.addEventListener("htmx:beforeRequest", (event) => {
    const tooMany = input.files.length > Number(input.dataset.mostFiles);
    const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
    if (!tooMany && bytes <= Number(input.dataset.mostBytes)) return;
    event.preventDefault();
    refuse(tooMany ? input.dataset.tooMany : input.dataset.tooLarge);
  });
})();
