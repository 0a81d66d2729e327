"""Chooses the files of a folder that a browser should upload, by the rules of `import --checkout`."""

import hashlib
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from memory.formats.instruction_files import (
    AGENT_FOLDERS,
    WORKTREES,
    in_import_order,
    is_instruction_file,
    is_text,
    loads_on_demand,
    may_hold_rules,
    pulled_in,
)
from memory.formats.uploads import TAKEN_FROM_FOLDERS


def text_files(listing: Mapping[str, str]) -> list[str]:
    """Returns the text files to import if a folder has no instruction file. Skills are left out."""
    skills = tuple(
        path.removesuffix("SKILL.md") for path in listing if posixpath.basename(path) == "SKILL.md"
    )
    texts = (
        path
        for path in listing
        if path.lower().endswith(TAKEN_FROM_FOLDERS)
        and not (loads_on_demand(path) or path.startswith(skills) or f"/{WORKTREES}/" in f"/{path}")
        and all(name in AGENT_FOLDERS or not name.startswith(".") for name in path.split("/")[:-1])
    )
    return sorted(texts, key=lambda path: (path.count("/"), path.casefold()))


def files_to_send(listing: Mapping[str, str], texts: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """Yields the path of each file to import, and its target if it is a link.

    `listing` maps the folder's paths to "", or to git's id for a link. `texts` has the files that were sent
    so far. These may include others, so the browser asks again until it has sent them all.
    """
    # Most links lead to another instruction file, so those are tried first.
    candidates = sorted(filter(is_text, listing), key=is_instruction_file, reverse=True)
    target_of = cache(lambda name: listing[name] and _link_target(name, listing[name], candidates))

    def included(name: str) -> list[str]:
        found = pulled_in(name, target_of(name) or texts.get(name, ""), listing.__contains__)
        return [path for _, path in found if path and is_text(path) and not is_instruction_file(path)]

    seen = {name: target_of(name) for name in in_import_order(listing, included)}
    yield from seen.items()
    # A browser does not list what is in a linked folder, so list the link for the page to report.
    yield from (
        (name, "") for name, link in listing.items() if link and name not in seen and may_hold_rules(name)
    )


def _link_target(link: str, git_id: str, candidates: Sequence[str]) -> str:
    """Finds a symbolic link's target, which a browser cannot read.

    Git's id for a link is a hash of the target's path, so hash each candidate until one matches.
    """
    for path in candidates:
        target = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{link}"))
        for written in (target.encode(errors="replace"), f"./{target}".encode(errors="replace")):
            blob = b"blob %d\0%s" % (len(written), written)
            if hashlib.sha1(blob, usedforsecurity=False).hexdigest() == git_id:
                return target
    return ""
