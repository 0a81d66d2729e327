"""What every converter returns, and the limits that they share."""

from collections.abc import Sequence
from typing import NamedTuple

from accounts.refusals import TooLarge
from memory.rules.limits import DOCUMENT_BYTES, MIB


class Converted(NamedTuple):
    markdown: str
    warnings: Sequence[str] = ()


def check_text_size(name: str, size: int) -> None:
    if size > DOCUMENT_BYTES:
        raise TooLarge(f"{name} has more text than the limit of {DOCUMENT_BYTES // MIB} MiB. Split it.")


def check_tag_count(name: str, count: int, limit: int) -> None:
    """Parsing costs by the tag, so this spares the wait for the limit on time or memory."""
    if count > limit:
        raise TooLarge(f"{name} has more markup than the limit of {limit:,} tags. Split it.")
