"""Names a shell command without its arguments, and tells what kind of work it does.

The hook loads this module before every command, so it imports nothing slow.
"""

import re

from memory.common.shell import Command

# The commands that make work public, with their kinds. Their rules have to arrive before they run.
PUBLISHING = {"git commit": "commit", "git push": "push", "gh pr create": "pr", "glab mr create": "pr"}
# For each other kind, the words in a command's name that indicate it. The first kind that matches is used.
_KINDS = {
    "migrate": r"alembic|flyway|liquibase|goose|\w*migrat\w+",
    "generate": r"\w*gen|generate|protoc|openapi|swag|docs",
    "format": r"\w*lint|fmt|gofmt|format|ruff|black|isort|prettier|biome|clippy|mypy|pyright|tsc|typecheck",
    "test": r"tests?|pytest|unittest|vitest|jest|mocha|rspec|phpunit|tox|nox|playwright",
    "install": r"install|add|sync|require|go get|npm ci|npm i",
}
# Programs whose first argument is a subcommand or the name of a task, and so may be sent to the server.
_WITH_SUBCOMMANDS = re.compile(
    r"p?npm|yarn|bun|deno|uv|pip3?|poetry|pdm|pipenv|conda|go|cargo|dotnet|mvnw?|gradlew?|bundle|composer"
    r"|make|task|just|rake|rails|mix|manage\.py|django-admin|artisan|prisma"
)
# Words that only start the real program, as in `uv run pytest` or `python -m pytest`.
_RUNNER = re.compile(
    r"(npx( -y)?|uvx|bunx|python[\d.]* -m|(uv|poetry|pdm|pipenv) run( --frozen| --locked)?"
    r"|(bundle|p?npm) exec|php(?= artisan)|python[\d.]*(?= manage\.py)) "
)
_MIDDLE_WORD = re.compile(r"(p?npm|yarn|bun) run|uv pip")
_WORDS_READ = 10
_NEW_BRANCH = re.compile(r"git (checkout( \S+)? -[bB]|switch( \S+)? (-[cC]|--create)|worktree add|branch \w)")
_PLAIN_WORD = re.compile(r"[a-z][a-z0-9:-]{0,39}|manage\.py")


def kind_of(name: str) -> str:
    """The kind of a command, given its name. It is empty for a routine command, such as `git status`."""
    if name.partition(" ")[0] in ("git", "gh", "glab"):
        return "branch" if name == "git branch" else PUBLISHING.get(name, "")
    return next((kind for kind, words in _KINDS.items() if re.search(rf"\b({words})\b", name)), "")


def known_commands(commands: list[Command]) -> dict[str, str]:
    """Maps each known kind among the commands to the name of its first command."""
    return {kind: name for name in map(_name, reversed(commands)) if (kind := kind_of(name))}


def _name(command: Command) -> str:
    """The program and its subcommand. Nothing else of a command may leave this machine."""
    for name in PUBLISHING:
        if name.split() == command.words[: name.count(" ") + 1]:
            return "" if {"--help", "-h"} & set(command.words) else name
    if _NEW_BRANCH.match(" ".join(command.words)):
        return "git branch"
    words = command.words[:_WORDS_READ]
    while runner := _RUNNER.match(" ".join(words)):
        words = words[len(runner[0].split()) :]
    # `test`, `install` and `sync` alone are the system's own tools.
    if not words or words[0] in ("test", "install", "sync") or not _PLAIN_WORD.fullmatch(words[0]):
        return ""
    # `npm run lint` and `uv pip install` are named by their third word.
    subcommand = "".join(words[2:3] if _MIDDLE_WORD.fullmatch(" ".join(words[:2])) else words[1:2])
    has_subcommand = _WITH_SUBCOMMANDS.fullmatch(words[0]) and _PLAIN_WORD.fullmatch(subcommand)
    return f"{words[0]} {subcommand}" if has_subcommand else words[0]
