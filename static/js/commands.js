// Offers each command that a memory's text names as a button, which adds it to the form's Commands field.
(() => {
  const PROGRAM =
    "git|gh|pip3?|uvx?|poetry|conda|npm|npx|pnpm|yarn|bun|cargo|docker|kubectl|helm|terraform|pulumi|aws|gcloud|" +
    "alembic|prisma|brew|apt|apt-get|mvn|gradle|dotnet|composer|pytest|ruff|psql|rm|sudo|curl";
  const SUBCOMMAND =
    "add|apply|build|checkout|clean|commit|compose|delete|deploy|destroy|install|merge|migrate|publish|pull|push|" +
    "rebase|remove|reset|run|stash|sync|test|uninstall|update|upgrade";
  // Between backticks: a known program, a script, or a lower-case word with arguments.
  const QUOTED = new RegExp(`^(?:(?:${PROGRAM})$|\\./\\S|[a-z][\\w./-]* +[\\w./*-])`);
  // In prose, a known program counts only with a known subcommand or an option.
  const IN_PROSE = new RegExp(`\\b(?:${PROGRAM})(?: (?:${SUBCOMMAND})\\b|(?= --?\\w))(?: --?\\w[\\w-]*)*`, "g");
  const MOST_OFFERS = 6;

  function commandsIn(text) {
    const found = text.split(/`+/).flatMap((part, index) => {
      if (index % 2 === 0) return part.match(IN_PROSE) ?? [];
      const commands = part.split(/\n|&&|[|;]/).map((command) => command.trim().replace(/^\$ /, ""));
      // A pattern ends before the first placeholder, quoted argument or comment.
      return commands
        .filter((command) => QUOTED.test(command) && !/^cd | = /.test(command))
        .map((command) => command.replace(/\s+(\S*[<>[{("'$#&\\…]|\.\.\.).*/, ""));
    });
    return [...new Set(found)].filter((command) => command.length <= 200);
  }

  function buttonFor(field, command) {
    const button = document.createElement("button");
    Object.assign(button, { type: "button", className: "button button-small", textContent: `Add “${command}”` });
    button.addEventListener("click", () => {
      field.value = `${field.value.trim()}\n${command}`.trim();
      field.dispatchEvent(new Event("input", { bubbles: true }));
      field.focus();
    });
    return button;
  }

  function offer(field) {
    const { title, content } = field.form.elements;
    const taken = field.value.split("\n").map((line) => line.trim());
    const named = new Set([...commandsIn(title.value), ...commandsIn(content.value)]);
    const offers = [...named].filter((command) => !taken.includes(command)).slice(0, MOST_OFFERS);
    field.parentElement.querySelector(".command-offers")?.remove();
    if (!offers.length) return;
    const row = Object.assign(document.createElement("p"), { className: "command-offers" });
    row.append(...offers.flatMap((command) => [buttonFor(field, command), " "]));
    field.after(row);
  }

  for (const name of ["DOMContentLoaded", "htmx:load", "input"]) {
    document.addEventListener(name, () => document.querySelectorAll("textarea[name=commands]").forEach(offer));
  }
})();
