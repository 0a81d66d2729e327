"""Which server and project `connect` sets a folder up for, and the login that it needs there."""

import re
from collections.abc import Sequence
from pathlib import Path

import click

from memory.client import saved_login
from memory.client.commands.login import ask_for_address, log_in_by_browser
from memory.client.commands.options import Remote
from memory.client.commands.terminal import can_ask
from memory.client.connect.edits import ANY_TARGET, without_ours
from memory.client.destination import DEFAULT_ADDRESS
from memory.client.disk import read_if_there
from memory.client.failures import ACCESS_IS_GONE, Failure
from memory.client.rest import clean_address
from memory.formats.clients.catalog import AgentClient, Target

KEY = re.compile(r"cok_[\w-]{20,}")
# Matches the address and the project in the bridge's arguments in a client's file.
_NAMED = re.compile(rb'(https?://[\w.:/~%\[\]-]{1,300})",\s*"--project",\s*"([\w-]+)')


def choose(remote: Remote, clients: Sequence[AgentClient], *, is_guided: bool) -> Remote:
    """Uses the given server and project, else the checkout's if they are trusted, else the newest login's."""
    address, project = remote.given_url, remote.given_project
    found = _found_in_checkout(clients)
    if found and not address:
        known = [clean_address(login.base_url) for login in saved_login.load()]
        if found.address in (known or [DEFAULT_ADDRESS]):
            address = found.address
        elif is_guided or not known:
            _confirm(found)
            address = found.address
    if found and address and clean_address(address) == found.address:
        project = project or found.project
    if is_guided and not (address or remote.names_server) and can_ask():
        address = ask_for_address()
    return Remote(project, address, remote.given_key, remote.as_json)


def needs_login(remote: Remote, *, is_guided: bool) -> bool:
    """Whether to log in first. A run that names a client and a project needs no server, and so no login."""
    if not is_guided and (remote.named_project or not can_ask()):
        return False
    try:
        remote.client.get(remote.place() if remote.named_project else "/projects")
    except Failure as failure:
        if remote.given_key or (
            saved_login.has_login(remote.base_url) and failure.status not in ACCESS_IS_GONE
        ):
            raise
        return True
    return False


def log_in(remote: Remote, *, with_import: bool) -> tuple[Remote, str]:
    """Returns the new destination, and the key for the import if the same approval allowed that."""
    command = "carryover connect" if with_import else ""
    login, import_key = log_in_by_browser(remote.base_url, remote.given_project or "", command)
    if remote.given_project and remote.given_project.lower() not in login.projects:
        raise Failure(
            f"That login is for {login.project}, not {remote.given_project}, so nothing was changed: "
            f"run this again and pick {remote.given_project}, or give --project {login.project}."
        )
    return Remote(remote.given_project or login.project, login.base_url, None, remote.as_json), import_key


def target_of(remote: Remote) -> Target:
    """Refuses keys and variables, since these values go into committed files that clients expand."""
    if KEY.search(f"{remote.base_url} {remote.project}") or re.search(r"[${}@]", remote.base_url):
        raise Failure("The address or project holds a key or a variable: check --base-url and --project.")
    if not re.fullmatch(r"[\w-]+", remote.project, re.ASCII):
        raise Failure(f"{remote.project} is not a project's id: `carryover projects list` shows them.")
    return Target(remote.base_url, remote.project)


def _found_in_checkout(clients: Sequence[AgentClient]) -> Target | None:
    for file in (file for client in clients for file in client.files(ANY_TARGET)):
        content = read_if_there(Path(file.path)) or b""
        # Another MCP server may have similar arguments. A match is ours if removing our entry removes it.
        for found in _NAMED.finditer(content):
            if content.count(found[0]) > (without_ours(file).after or b"").count(found[0]):
                return Target(clean_address(found[1].decode()), found[2].decode())
    return None


def _confirm(found: Target) -> None:
    """Asks before using a server that the checkout names, since anyone who can commit could have set it."""
    question = f"This checkout names the server {found.address}. Do you trust it with your key?"
    if not (can_ask() and click.confirm(question, err=True)):
        raise Failure(
            f"This checkout names the server {found.address}, so nothing was changed: "
            "give the address that you trust as --base-url."
        )
