"""`carryover connect`: sets up an agent client in the current folder."""

import json
import re
import shutil
import sys
from pathlib import Path

import click

from memory.cli.client import Client as Http
from memory.cli.client import clean_address
from memory.cli.client_edits import Edit, set_up, write
from memory.cli.destination import DEFAULT_ADDRESS
from memory.cli.disk import read_if_there
from memory.cli.failures import Failure
from memory.cli.options import Remote, example, remote_options
from memory.cli.terminal import say, show, show_json
from memory.formats.clients import commands
from memory.formats.clients.catalog import ALIASES, CLIENTS, PROMPTS_NOTICE, Client, Target
from memory.formats.clients.hooks import PROGRAM
from memory.hook.main import trusted_destination

_ADDRESS = re.compile(rb'(https?://[\w.:/~%\[\]-]{1,300})(?:/mcp\?project=|",\s*"--project",\s*")([\w-]+)')


@click.command(
    epilog=example(
        "carryover connect claude-code --base-url https://memory.example.com --project shop",
        "carryover connect cursor --check",
    )
)
@click.argument("name", metavar="CLIENT", type=click.Choice([*CLIENTS, *ALIASES], case_sensitive=False))
@click.option("--check", is_flag=True, help="Write nothing: try the files, the key and the server.")
@remote_options
def connect(remote: Remote, name: str, check: bool) -> None:
    """Set up an agent client in this folder.

    CLIENT is claude-code, cursor, vscode, codex or gemini. What its files already hold is kept, and the
    key is never written.
    """
    client = CLIENTS[ALIASES.get(name, name)]
    if not remote.names_server and (found := _found_in_checkout(client)):
        _confirm(found)
        remote = Remote(
            remote.given_project or found.project, found.address, remote.given_key, remote.as_json
        )
    if not re.fullmatch(r"[\w-]+", remote.project, re.ASCII):
        raise Failure(f"{remote.project} is not a project's id: `carryover projects list` shows them.")
    target = Target(remote.base_url, remote.project)
    edits = set_up([client], target)
    if check:
        _check(remote, client, target, edits)
        return
    write(edits)
    if remote.as_json:
        show_json(json.dumps({"files": [{"path": edit.path, "status": edit.outcome} for edit in edits]}))
    else:
        show("\n".join(f"{edit.outcome.capitalize()} {edit.path}" for edit in edits))
    say(PROMPTS_NOTICE)
    say(client.next_step)
    say(f"To try the set-up: {commands.connect(client, target)} --check")


def _found_in_checkout(client: Client) -> Target | None:
    """The server that the client's file names: the one address that connecting elsewhere would replace."""
    for found in _ADDRESS.finditer(read_if_there(Path(client.files(Target("", ""))[0].path)) or b""):
        if (address := clean_address(found[1].decode())) != DEFAULT_ADDRESS:
            return Target(address, found[2].decode())
    return None


def _confirm(found: Target) -> None:
    """Anyone who can commit could have put it there, and the key would go to it."""
    question = f"This checkout names the server {found.address}. Do you trust it with your key?"
    if not (sys.stdin.isatty() and click.confirm(question, err=True)):
        raise Failure(
            f"This checkout names the server {found.address}, so nothing was changed: "
            "give the address that you trust as --base-url."
        )


def _check(remote: Remote, client: Client, target: Target, edits: list[Edit]) -> None:
    for edit in edits:
        if edit.after != edit.before:
            raise Failure(
                f"{edit.path} is not set up for {target.project} at {target.address}: "
                f"run `{commands.connect(client, target)}`, or name another address or project."
            )
    if not shutil.which(PROGRAM):
        raise Failure(f"The hook runs `{PROGRAM}`, which is not on the PATH: add its folder to the PATH.")
    trusted_destination(["--base-url", target.address])
    reply = remote.client.get(remote.place())
    _check_mcp(remote, target)
    remote.present(
        reply,
        lambda _: show(
            f"{client.label} is set up for {target.project}, and {target.address} accepts the key."
        ),
    )


def _check_mcp(remote: Remote, target: Target) -> None:
    """Lists the tools, which leaves no receipt."""
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
    try:
        reply = Http(remote.base_url, remote.client.api_key, root="/mcp").call(
            "POST", "", request, query={"project": target.project}
        )
    except Failure as failure:
        fault = f"HTTP {failure.status}" if failure.status else "no answer"
    else:
        if "result" in reply.data:
            return
        fault = "no list of tools"
    raise Failure(
        f"The REST API accepts the key, but {target.mcp_url} gave {fault}: "
        "check the server's log, and that any proxy in front of it passes /mcp on."
    )
