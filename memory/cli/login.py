import sys

import click

from memory.cli import device_flow, saved_login
from memory.cli.client import Client, Reply, clean_address, clean_key, segment
from memory.cli.destination import DEFAULT_ADDRESS, clean_project
from memory.cli.failures import Failure
from memory.cli.options import Remote, example, remote_options
from memory.cli.saved_login import Login
from memory.cli.stdin import read_text
from memory.cli.terminal import counted, say, show_json


@click.command(epilog=example("carryover login --base-url https://memory.example.com --project shop"))
@click.option("--paste-key", is_flag=True, help="Ask for an API key, and open no browser.")
@remote_options
def login(remote: Remote, paste_key: bool) -> None:
    """Log in to a server, and save the login for this user.

    You approve it in a browser, unless a key comes from --api-key, its variable or stdin. Logins to other
    servers and projects are kept. --project becomes the default project.
    """
    asks = sys.stdin.isatty()
    address = clean_address(remote.given_url or (ask_for_address() if asks else DEFAULT_ADDRESS))
    project = clean_project(remote.given_project or "")
    key = remote.given_key
    if not key and not asks:
        key = read_text("pipe the key in, or give --api-key", optional=not paste_key)
    if not key and paste_key:
        key = click.prompt("API key", hide_input=True, err=True)
    if not key:
        key, project = device_flow.ask_for_key(address, project)
    _, projects = _check_and_save(address, key, project)
    if remote.as_json:
        show_json(projects.text)


def ask_for_address() -> str:
    while True:
        try:
            return clean_address(click.prompt("Address", DEFAULT_ADDRESS, err=True))
        except Failure:
            say("The address must look like https://memory.example.com.")


def log_in_by_browser(base_url: str, project: str = "") -> Login:
    """Saves the login. `project` is only a suggestion: the login has the one that the person picked."""
    address = clean_address(base_url)
    return _check_and_save(address, *device_flow.ask_for_key(address, project))[0]


def _check_and_save(address: str, key: str, project: str) -> tuple[Login, Reply]:
    client = Client(address, clean_key(key))
    reply = client.get("/projects")
    if project:
        client.get(f"/projects/{segment(project)}")
    covered = reply.data["projects"]
    ids = {str(each["shortId"]): str(each["id"]) for each in covered}
    new = Login(address, client.api_key, project, ids)
    saved_login.save(new)
    reach = covered[0]["shortId"] if len(covered) == 1 else counted(len(covered), "project")
    say(f"Logged in to {address}. The key covers {reach}.")
    say(f"Saved in {saved_login.path()}.")
    return new, reply
