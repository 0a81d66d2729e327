"""`carryover briefing` prints the briefing, and `carryover sync` keeps a copy of it in a file."""

from pathlib import Path

import click

from memory.client.checkout import repository_names
from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.terminal import say, show, warn, without_controls
from memory.client.disk import read_if_there, replace_file
from memory.client.failures import Failure
from memory.common.limits import BYTES_PER_TOKEN, KIB, LEAST_BUDGET
from memory.formats.synced_block import BEGIN, CODEX_OVERRIDE, CODEX_READ_BYTES, END, find_blocks

budget_option = click.option("--budget", type=int, help="In tokens, estimated as 4 bytes each.")
_NOTICE = (
    "<!-- Written by `carryover sync`. Edit the memories in Carryover: changes here are overwritten. -->"
)


@click.command(epilog=example('carryover briefing --project shop --task "Test the checkout"'))
@click.option("--task", help="What the agent is about to do.")
@budget_option
@click.option("--run", help="A label for the receipt.")
@remote_options
def briefing(remote: Remote, **query: object) -> None:
    """Print what an agent reads at the start of a run."""
    reply = remote.client.get(f"{remote.place()}/briefing", repository=repository_names(".") or None, **query)
    remote.present(reply, lambda briefing: show(briefing["text"]))


@click.command(epilog=example("carryover sync --project shop", "carryover sync CLAUDE.md --check"))
@click.argument("file", default="AGENTS.md", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if the block is out of date.")
@budget_option
@remote_options
def sync(remote: Remote, file: Path, check: bool, budget: int | None) -> None:
    """Keep the briefing in a marked block of FILE.

    FILE is AGENTS.md by default. Learned notes are left out, and the rest of the file stays as it is.
    Without --budget, the block is shortened so that AGENTS.md stays within what Codex reads.
    """
    old = read_if_there(file) or b""
    must_fit = budget is None and file.name in ("AGENTS.md", CODEX_OVERRIDE)
    repository = repository_names(str(file.parent)) or None
    while True:
        reply = remote.client.get(
            f"{remote.place()}/briefing", stable=True, budget=budget, repository=repository
        )
        new = with_briefing(old, reply.data["text"], name=str(file))
        excess = len(new) - CODEX_READ_BYTES
        if not must_fit or excess <= 0:
            break
        # Ask for less. The server drops the least important memories, whereas Codex would just cut the end.
        budget = (len(reply.data["text"].encode()) - excess) // BYTES_PER_TOKEN
        if budget < LEAST_BUDGET:
            raise Failure(
                f"{file} has no room for the briefing in the {CODEX_READ_BYTES // KIB} KiB that Codex reads. "
                "Shorten its other text, or give a --budget to write the briefing anyway."
            )
    if new != old and not check:
        replace_file(file, new)
    remote.present(reply, lambda _: None)
    if excess > 0:
        advice = f"Codex reads only the first {CODEX_READ_BYTES // KIB} KiB: give a lower --budget."
        warn([f"With its block, {file} has {len(new):,} bytes, and {advice}"])
    if file.name == "AGENTS.md" and (override := file.with_name(CODEX_OVERRIDE)).exists():
        warn([f"Codex reads {override} in place of {file}: sync that file too, or remove it."])
    if new != old and check:
        raise Failure(
            f"The briefing in {file} is missing or out of date: run this without --check, and commit it."
        )
    say(f"{file} is up to date." if new == old else f"Wrote the briefing to {file}.")


def with_briefing(content: bytes, briefing: str, *, name: str) -> bytes:
    """Returns the file's content with its Carryover block replaced, or with a new block at the end."""
    if b"\0" in content:
        raise Failure(f"{name} is binary or UTF-16: save it as UTF-8 text and try again.")
    whole = content.decode(errors="surrogateescape")
    text = whole.removeprefix("\ufeff")
    bom = whole[: len(whole) - len(text)]
    newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    block = _block(briefing)
    match list(find_blocks(text)):
        case []:
            gap = "" if not text else newline if text.endswith("\n") else newline * 2
            before, after = text + gap, newline
        case [(start, end)]:
            start, end = text.index(BEGIN, start), text.rindex(END, start, end) + len(END)
            if text[start:end].replace("\r\n", "\n") == block:
                return content
            before, after = text[:start], text[end:]
        case blocks:
            raise Failure(f"{name} has {len(blocks)} Carryover blocks: remove all but one, and try again.")
    return (bom + before + block.replace("\n", newline) + after).encode(errors="surrogateescape")


def _block(briefing: str) -> str:
    text = without_controls(briefing).strip()
    for marker in (BEGIN, END):
        text = text.replace(marker, marker.replace("<", "&lt;"))
    return f"{BEGIN}\n{_NOTICE}\n\n{text}\n\n{END}"
