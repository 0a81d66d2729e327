"""Chooses the server and project for which `connect` sets a folder up, and logs in there if necessary."""

import re
from collections.abc import Sequence
from pathlib import Path

import click

from memory.client import saved_login
from memory.client.commands import device_flow
from memory.client.commands.login import ask_for_address, check_and_save
from memory.client.commands.options import Remote
from memory.client.commands.terminal import can_ask
from memory.client.connect.edits import ANY_TARGET, without_carryover
from memory.client.destination import DEFAULT_ADDRESS
from memory.client.disk import read_if_there
from memory.client.failures import ACCESS_IS_GONE, Failure
from memory.client.rest import clean_address
from memory.common.rights import Access
from memory.formats.clients.catalog import AgentClient, Target

KEY = re.compile(r"cok_[\w-]{20,}")
# Matches the address and the project in the bridge's arguments in a client's file.
_ADDRESS_AND_PROJECT = re.compile(rb'(https?://[\w.:/~%\[\]-]{1,300})",\s*"--project",\s*"([\w-]+)')


def choose(remote: Remote, clients: Sequence[AgentClient], *, is_guided: bool) -> Remote:
    """Prefers the given server and project, then those in the checkout's files, then the newest login's.

    `is_guided` means that the user named no client, so that `connect` does every step and may ask questions.
    """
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
    """Whether to log in first. Given a client and a project, `connect` needs no server, and so no login."""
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
    address, suggested = remote.base_url, remote.given_project or ""
    grant = device_flow.ask_for_key(address, suggested, access=Access.AGENT, command=command)
    login, _ = check_and_save(address, grant.api_key, grant.project)
    if remote.given_project and remote.given_project.lower() not in login.projects:
        raise Failure(
            f"That login is for {login.project}, not {remote.given_project}, so nothing was changed: "
            f"run this again and pick {remote.given_project}, or give --project {login.project}."
        )
    return Remote(remote.given_project or login.project, address, None, remote.as_json), grant.command_key


def target_of(remote: Remote) -> Target:
    """The address and project go into committed files, so they must hold no key and no variable."""
    if KEY.search(f"{remote.base_url} {remote.project}") or re.search(r"[${}@]", remote.base_url):
        raise Failure("The address or project holds a key or a variable: check --base-url and --project.")
    if not re.fullmatch(r"[\w-]+", remote.project, re.ASCII):
        raise Failure(f"{remote.project} is not a project's id: `carryover projects list` shows them.")
    return Target(remote.base_url, remote.project)


def _found_in_checkout(clients: Sequence[AgentClient]) -> Target | None:
    for file in (file for client in clients for file in client.files(ANY_TARGET)):
        content = read_if_there(Path(file.path)) or b""
        # Another MCP server may have similar arguments. A match is ours if removing our entry removes it.
        for found in _ADDRESS_AND_PROJECT.finditer(content):
            if content.count(found[0]) > (without_carryover(file).after or b"").count(found[0]):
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
