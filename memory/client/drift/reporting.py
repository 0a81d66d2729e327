"""What `check` and `map --check` share: listing drift, and letting some of it pass."""

from collections.abc import Sequence
from typing import NamedTuple

import click

from memory.client.commands.options import Remote
from memory.client.commands.review import Item, subject
from memory.client.commands.terminal import counted, one_line, say, show, warn
from memory.client.failures import Failure

accept_option = click.option(
    "--accept", metavar="ID", multiple=True, help="A memory's id or a file's path that the check lets pass."
)


class Doubt(NamedTuple):
    """`item` has a `memory` or a `path`. `still_true` is a reviewer's word."""

    item: Item
    details: Sequence[str]
    still_true: bool = False

    def is_named(self, ref: str) -> bool:
        """An id needs the 8 characters that are shown, so that an empty variable accepts nothing."""
        if self.item["memory"] is None:
            return bool(ref == self.item["path"])
        return self.item["memory"]["id"].startswith(ref.lower()) and len(ref) >= len(subject(self.item)[0])

    def passes(self, accept: Sequence[str]) -> bool:
        return self.still_true or any(map(self.is_named, accept))


def show_doubts(remote: Remote, heading: str, doubts: Sequence[Doubt], accept: Sequence[str]) -> None:
    tell = say if remote.as_json else show
    if doubts:
        tell(heading)
    for doubt in doubts:
        passed = " (still true)" if doubt.still_true else " (accepted)" if doubt.passes(accept) else ""
        tell("  " + one_line(" ".join(subject(doubt.item)) + passed))
        for detail in doubt.details:
            tell("    " + one_line(detail))


def judge(doubts: Sequence[Doubt], accept: Sequence[str]) -> str:
    """Fails, or gives the sentence that says why not."""
    unused = (ref for ref in accept if not any(doubt.is_named(ref) for doubt in doubts))
    warn(f'--accept "{ref}" names nothing that is in doubt.' for ref in unused)
    if failing := [doubt for doubt in doubts if not doubt.passes(accept)]:
        raise Failure(
            f"{counted(len(failing), 'item')} in doubt. Update what is out of date, or let each pass, "
            f"as in --accept {subject(failing[0].item)[0]}."
        )
    return "All drift is accepted." if doubts else "No drift."
