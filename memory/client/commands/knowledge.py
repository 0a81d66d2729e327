"""`carryover knowledge`: reads, writes and uploads a project's files."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

import click

from memory.client.commands.options import Remote, example, remote_options
from memory.client.commands.tables import progress_bar, show_table
from memory.client.commands.terminal import counted, one_line, read_text, say, show, show_json
from memory.client.disk import read_upload
from memory.client.failures import Failure, Outage
from memory.client.rest import Reply
from memory.common.limits import MIB, UPLOAD_BYTES

# The HTTP statuses that concern only one file. After any other, the remaining uploads would fail too.
_ABOUT_ONE_FILE = (None, 400, 409, 413)

org_option = click.option("--org", is_flag=True, help="The organization's rules.md, not a project's file.")
content_option = click.option("--content", metavar="TEXT", help="The text. By default, stdin.")


@click.group(
    epilog=example("carryover knowledge upload spec.pdf", "carryover knowledge cat imported/spec.md")
)
def knowledge() -> None:
    """Read and write a project's files."""


@knowledge.command("list", epilog=example("carryover knowledge list --project shop"))
@org_option
@remote_options
def list_files(remote: Remote, org: bool) -> None:
    """List the files."""
    remote.present(remote.client.get(f"{remote.place(org=org)}/files"), _show_list)


@knowledge.command(epilog=example("carryover knowledge cat api.md"))
@click.argument("path")
@org_option
@remote_options
def cat(remote: Remote, path: str, org: bool) -> None:
    """Print a file's text."""
    reply = remote.client.get(_address(remote, path, org))
    remote.present(reply, lambda data: show(data["file"]["content"]))


@knowledge.command(epilog=example("carryover knowledge put rules.md < RULES.md"))
@click.argument("path")
@content_option
@click.option("--version", type=click.IntRange(0), help="Refuse unless the file is at this version.")
@org_option
@remote_options
def put(remote: Remote, path: str, content: str | None, version: int | None, org: bool) -> None:
    """Replace a file's text, or create the file."""
    body = {"content": _given(content), "version": version}
    remote.present(remote.client.call("PUT", _address(remote, path, org), body), _show_stored)


@knowledge.command(epilog=example('carryover knowledge append api.md --content "GET /cart needs a session."'))
@click.argument("path")
@content_option
@org_option
@remote_options
def append(remote: Remote, path: str, content: str | None, org: bool) -> None:
    """Add an entry at the end of a file, or create the file."""
    body = {"content": _given(content)}
    remote.present(remote.client.call("POST", _address(remote, path, org), body), _show_stored)


@knowledge.command(epilog=example("carryover knowledge delete notes/old.md"))
@click.argument("path")
@org_option
@remote_options
def delete(remote: Remote, path: str, org: bool) -> None:
    """Move a file to the dashboard's trash."""
    reply = remote.client.call("DELETE", _address(remote, path, org))
    remote.present(reply, lambda _: say(f"Deleted {path}."))


@knowledge.command("rules-source", epilog=example("carryover knowledge rules-source imported/spec.md on"))
@click.argument("path")
@click.argument("state", type=click.Choice(["on", "off"]))
@remote_options
def rules_source(remote: Remote, path: str, state: str) -> None:
    """Set whether findings may quote a document as a rule."""
    reply = remote.client.call("PATCH", _address(remote, path), {"rulesSource": state == "on"})
    remote.present(reply, lambda _: say(f"{path} is {'a' if state == 'on' else 'not a'} source of rules."))


@knowledge.command(epilog=example("carryover knowledge upload spec.pdf docs/*.docx"))
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@remote_options
def upload(remote: Remote, files: tuple[Path, ...]) -> None:
    """Store PDF, DOCX, HTML, Markdown or text files as documents.

    If one file is refused, the others are still uploaded.
    """
    named = _named(files)
    address, refused = f"{remote.place()}/documents", 0
    for number, (name, file) in enumerate(named.items(), 1):
        try:
            reply = _send(remote, address, file, name, f"{name} ({number} of {len(named)})")
        except Failure as failure:
            if len(named) == 1 or isinstance(failure, Outage) or failure.status not in _ABOUT_ONE_FILE:
                raise
            refused += 1
            say(f"Refused {file}: {failure.message}")
            if remote.as_json and failure.body:
                show_json(failure.body)
        else:
            remote.present(reply, _show_stored)
    if refused:
        raise Failure(f"Stored {len(named) - refused:,} of {counted(len(named), 'file')}.")


def _named(files: tuple[Path, ...]) -> dict[str, Path]:
    """Names each upload. Files with the same name get their folders as a prefix, so that both are kept."""
    places = {Path(os.path.abspath(file)): file for file in files}
    named: dict[str, Path] = {}
    for place, file in places.items():
        # Leave out the drive, since paths on two drives of Windows have no folder in common.
        same_name = [Path(*other.parts[1:]) for other in places if other.name == place.name]
        name = "-".join(Path(*place.parts[1:]).relative_to(os.path.commonpath(same_name)).parts) or place.name
        if (other := named.setdefault(name, file)) != file:
            raise Failure(f"{other} and {file} would both be named {name}: rename one.")
    return named


def _send(remote: Remote, address: str, file: Path, name: str, label: str) -> Reply:
    content = read_upload(file)
    if len(content) > UPLOAD_BYTES:
        raise Failure(f"{file} is over the limit of {UPLOAD_BYTES // MIB} MiB: split it.")
    with progress_bar(f"Sending {label}", then=f"Converting {label}") as progress:
        return remote.client.upload(address, [(name, content)], progress=progress)


def _address(remote: Remote, path: str, org: bool = False) -> str:
    # A proxy could resolve ".." in the URL, and so send the request to another route.
    if ".." in path:
        raise Failure("A path may not hold '..': `carryover knowledge list` shows the paths.")
    return f"{remote.place(org=org)}/files/{quote(path, errors='replace')}"


def _given(content: str | None) -> str:
    return read_text("pipe in the text, or give --content") if content is None else content


def _show_stored(reply: dict[str, Any]) -> None:
    file = reply["file"]
    show(one_line(f"{file['path']}: version {file['version']}, {counted(file['size'], 'byte')}"))


def _show_list(reply: dict[str, Any]) -> None:
    rows = [
        (
            file["path"],
            file["size"],
            file["version"],
            "always" if file["alwaysLoaded"] else "on demand",
            "yes" if file["rulesSource"] else "no",
        )
        for file in reply["files"]
    ]
    if rows:
        show_table(["Path", "Bytes", "Version", "Loaded", "Rules"], rows, wrap=["Path"])
    else:
        say("There are no files yet: add one with `carryover knowledge upload` or `put`.")
