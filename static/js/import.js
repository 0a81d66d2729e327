// The Import page: picks the importable files of a folder, and checks the server's limits before uploading.
(() => {
  "use strict";

  const input = document.getElementById("files");
  const folder = document.getElementById("folder");
  const names = document.getElementById("names");
  const folderName = document.getElementById("folder-name");
  const repository = document.getElementById("repository");
  const passedOver = document.getElementById("passed-over");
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

  // Maps each path to "", or to git's id for a link. Without git's own list, it leaves out what is installed or nested.
  async function listingOf(byPath) {
    const tracked = byPath.has(".git/index") && readGitIndex(await byPath.get(".git/index").arrayBuffer());
    if (tracked?.size) return new Map([...tracked].filter(([path, link]) => link || byPath.has(path)));
    const paths = [...byPath.keys()];
    const nested = paths.map((path) => path.match(/^(.+?\/)(\.git|\.git\/HEAD|pyvenv\.cfg)$/)?.[1]).filter(Boolean);
    const isOwn = (path) => !/(^|\/)(\.git|node_modules)\//.test(path) && !nested.some((root) => path.startsWith(root));
    return new Map(paths.filter(isOwn).map((path) => [path, ""]));
  }

  // The server knows which files are instructions. Those may include others, so ask until it names no more.
  async function instructionFiles(byPath) {
    const listing = await listingOf(byPath);
    let taken = new Map();
    for (;;) {
      const body = new FormData();
      body.set("listing", new Blob([JSON.stringify(Object.fromEntries(listing))]));
      body.set("names", [...taken.keys()].join("\n"));
      for (const file of taken.values()) body.append("file", file);
      const headers = { "HX-Request": "true", "X-CSRFToken": csrfToken() };
      const reply = await fetch(location.pathname, { method: "POST", body, headers });
      if (reply.headers.has("HX-Redirect")) throw new Error("Your login has ended. Reload the page to log in.");
      if (!reply.ok) throw new Error(new DOMParser().parseFromString(await reply.text(), "text/html").body.textContent);
      const { files, texts } = await reply.json();
      const lost = files.filter(([path, target]) => listing.get(path) && !target).map(([path]) => path);
      // A link is sent as a file that holds its target, as the command line sends it.
      const fileFor = ([path, target]) => [path, target ? new File([target], "link") : byPath.get(path)];
      const sent = taken.size;
      taken = new Map(files.filter(([path]) => !lost.includes(path)).map(fileFor));
      if (taken.size <= sent || taken.size >= Number(input.dataset.mostFiles)) return { taken, lost, texts };
    }
  }

  const csrfToken = () =>
    document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1] ?? JSON.parse(document.body.getAttribute("hx-headers"))["X-CSRFToken"];

  async function readFolder(files) {
    const byPath = new Map(files.map((file) => [steps(file).join("/"), file]));
    const top = files[0]?.webkitRelativePath.split("/")[0] ?? "";
    const isCheckout = byPath.has(".git/HEAD") || byPath.has(".git");
    const origin = (await byPath.get(".git/config")?.text())?.match(/\[remote "origin"\][^[]*?url *= *([^\s?]+)/)?.[1];
    const { taken, lost, texts } = await instructionFiles(byPath);
    if (!taken.size && isCheckout) throw new Error("Git tracks no instruction file there, such as AGENTS.md. Choose other files under Files.");
    const notes = [];
    if (taken.size) notes.push(`Taken from ${top}: its instruction files and what they include (${taken.size}). Choose any other file under Files.`);
    if (lost.length) notes.push(`Passed over, as they link to a folder or to an untracked file: ${lost.join(", ")}.`);
    for (const path of texts) taken.set(path, byPath.get(path));
    if (!taken.size) throw new Error("That folder has no Markdown or text file, other than skills. Choose JSON and CSV files under Files.");
    // Send only the last part of the remote's URL, since the rest may hold a password.
    const name = origin?.split(/[/:]/).findLast(Boolean) ?? top;
    return { taken, note: notes.join(" "), ...(isCheckout ? { checkout: name } : { top: agentFolders.includes(top) ? "" : top }) };
  }

  function hold({ taken = new Map(), note = "", checkout = "", top = "" }) {
    const transfer = new DataTransfer();
    for (const file of taken.values()) transfer.items.add(new File([file], file.name));
    input.files = transfer.files;
    names.value = [...taken.keys()].map((path) => path.replace(/[\r\n]/g, " ")).join("\n");
    passedOver.textContent = note;
    repository.value = checkout;
    folderName.value = top;
  }

  // The folder input has no name and is never sent. Its importable files are copied to the file input.
  let lastChoice = 0;
  folder.addEventListener("change", async (event) => {
    event.stopPropagation();
    const choice = ++lastChoice;
    hold({ note: "Reading the folder…" });
    document.getElementById("preview").replaceChildren();
    const found = await readFolder([...folder.files]).catch((error) => ({ error }));
    if (choice !== lastChoice) return;
    hold(found);
    if (found.error) refuse(found.error.message);
    else htmx.trigger(input.form, "change");
  });

  input.addEventListener("change", () => {
    lastChoice++;
    folder.value = names.value = folderName.value = repository.value = passedOver.textContent = "";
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
