from typing import Any

import click

from memory.client.commands.memories import category_option, expires_option, named, paths_option
from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.stdin import read_text
from memory.client.commands.terminal import mark_labels, say, show


@click.command(epilog=example('carryover remember "The cart needs 2 s to load" --run nightly-42'))
@click.argument("text")
@click.option("--title", help="By default, the start of the text.")
@category_option
@paths_option
@expires_option
@click.option("--run", help="A label for the run that learned it.")
@remote_options
def remember(remote: Remote, text: str, **fields: object) -> None:
    """Store a note for your own agents.

    The team gets it once a reviewer approves it. A TEXT of - reads stdin.
    """
    content = read_text("pipe in the note, or give it as TEXT") if text == "-" else text
    remote.present(
        remote.client.call("POST", f"{remote.place()}/learned", {"content": content, **fields}), _show
    )


def _show(reply: dict[str, Any]) -> None:
    show(named(reply["memory"]))
    say(reply["message"])
    for other in reply.get("similar", ()):
        labels = [*(["unreviewed"] if other.get("unreviewed") else []), *mark_labels(other)]
        say(" ".join([f"Similar: {named(other)}", *(f"({label})" for label in labels)]))
