import sys

import click

from memory.cli import saved_login
from memory.cli.destination import DEFAULT_ADDRESS
from memory.cli.options import Remote, example, remote_options
from memory.cli.stdin import read_text
from memory.cli.terminal import counted, say


@click.command(epilog=example("carryover login --base-url https://memory.example.com --project shop"))
@remote_options
def login(remote: Remote) -> None:
    """Check a key, and save it with its address for this user.

    Without --api-key it asks for the key, or reads it from stdin. --project becomes the default project.
    """
    asks = sys.stdin.isatty()
    address = remote.given_url or (
        click.prompt("Address", DEFAULT_ADDRESS, err=True) if asks else DEFAULT_ADDRESS
    )
    key = remote.given_key or (
        click.prompt("API key", hide_input=True, err=True)
        if asks
        else read_text("pipe the key in, or give --api-key")
    )
    new = Remote(remote.given_project, address, key, remote.as_json)
    reply = new.client.get("/projects")
    if new.named_project:
        new.client.get(new.place())
    saved_login.save(saved_login.Login(new.base_url, new.client.api_key, new.named_project))
    covered = counted(len(reply.data["projects"]), "project")
    new.present(reply, lambda _: say(f"Logged in to {new.base_url}. The key covers {covered}."))
    say(f"Saved in {saved_login.path()}.")
