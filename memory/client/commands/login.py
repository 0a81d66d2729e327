"""`carryover login` and `carryover logout`."""

import json
import sys

import click

from memory.client import saved_login
from memory.client.commands import device_flow
from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.terminal import counted, read_text, say, show_json, warn
from memory.client.destination import DEFAULT_ADDRESS, clean_project
from memory.client.failures import Failure
from memory.client.rest import Client, Reply, clean_address, clean_key, segment
from memory.client.saved_login import Login
from memory.common.rights import Access

# The Keys page shows this many characters of a key.
_PREFIX_CHARS = 10


@click.command(epilog=example("carryover login --base-url https://memory.example.com --project shop"))
@click.option("--paste-key", is_flag=True, help="Ask for an API key instead of opening a browser.")
@click.option(
    "--access",
    type=click.Choice([access.value for access in Access]),
    help="By default, agent. Write is for scripts: any program that you run can then skip review.",
)
@remote_options
def login(remote: Remote, paste_key: bool, access: str | None) -> None:
    """Log in to a server, and save the login for this user.

    You approve the login in a browser, unless you give a key by --api-key, CARRYOVER_API_KEY or stdin. An
    earlier login to the same projects is revoked, and your other logins are kept. The --project that you
    give becomes the default project.
    """
    is_interactive = sys.stdin.isatty()
    address = clean_address(remote.given_url or (ask_for_address() if is_interactive else DEFAULT_ADDRESS))
    project = clean_project(remote.given_project or "")
    key = remote.given_key
    if not key and not is_interactive:
        key = read_text("pipe the key in, or give --api-key", optional=not paste_key)
    if not key and paste_key:
        key = click.prompt("API key", hide_input=True, err=True)
    if key and access not in (None, Access.WRITE):
        raise click.UsageError(f"--access {access} cannot lower a key's access: log in without the key.")
    if not key:
        key, project, _ = device_flow.ask_for_key(address, project, access=access or Access.AGENT)
    _, projects = check_and_save(address, key, project)
    if remote.as_json:
        show_json(projects.text)


@click.command(epilog=example("carryover logout", "carryover logout --project shop"))
@remote_options
def logout(remote: Remote) -> None:
    """Revoke and remove your saved logins to a server.

    With --project, it removes only the logins for that project.
    """
    saved, project = saved_login.load(), clean_project(remote.given_project or "").lower()
    ending = [
        login
        for login in saved
        if clean_address(login.base_url) == remote.base_url and (not project or project in login.projects)
    ]
    which = f"{project} at {remote.base_url}" if project else remote.base_url
    if ending:
        saved_login.store([login for login in saved if login not in ending])
        problems = [problem for login in ending if (problem := _revoke(login))]
        if problems:
            raise Failure(problems[0])
        say(f"Logged out of {which}, and revoked {counted(len(ending), 'key')}.")
    else:
        say(f"There is no saved login for {which}.")
    if remote.as_json:
        show_json(json.dumps({"revoked": len(ending)}))


def ask_for_address() -> str:
    while True:
        try:
            return clean_address(click.prompt("Address", DEFAULT_ADDRESS, err=True))
        except Failure:
            say("The address must look like https://memory.example.com.")


def check_and_save(address: str, key: str, project: str) -> tuple[Login, Reply]:
    """Tries the key and saves it. Returns the new login, and the server's list of its projects."""
    client = Client(address, clean_key(key))
    reply = client.get("/projects")
    if project:
        client.get(f"/projects/{segment(project)}")
    covered = reply.data["projects"]
    ids = {str(each["shortId"]): str(each["id"]) for each in covered}
    new = Login(address, client.api_key, project, ids)
    replaced = saved_login.save(new)
    reach = covered[0]["shortId"] if len(covered) == 1 else counted(len(covered), "project")
    say(f"Logged in to {address}. The key covers {reach}.")
    say(f"Saved in {saved_login.path()}.")
    for old in replaced:
        if old.api_key == new.api_key:
            continue
        if problem := _revoke(old):
            warn([problem])
        else:
            say("Revoked the login that it replaces.")
    return new, reply


def _revoke(removed: Login) -> str:
    """Revokes the login's key on the server. Returns a message if that failed, or an empty string."""
    try:
        device_flow.revoke(clean_address(removed.base_url), removed.api_key)
    except Failure as failure:
        return (
            f"The login {removed.api_key[:_PREFIX_CHARS]}… is removed from this machine, but its key still "
            f"works until it is revoked on the Keys page. {failure.message}"
        )
    return ""
