"""What every converter returns, and the limits that they share."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memory.common.limits import DOCUMENT_BYTES, MIB
from memory.common.refusals import TooLarge


class Converted(NamedTuple):
    markdown: str
    warnings: Sequence[str] = ()


def left_out(name: str, counts: Mapping[str, int]) -> list[str]:
    """The warning about parts that could not be converted, given how many there are of each kind."""
    kinds = ", ".join(f"{kind}: {count:,}" for kind, count in counts.items() if count)
    return [f"Parts of {name} cannot be read and are left out ({kinds})."] if kinds else []


def check_text_size(name: str, size: int) -> None:
    if size > DOCUMENT_BYTES:
        raise TooLarge(f"{name} has more text than the limit of {DOCUMENT_BYTES // MIB} MiB. Split it.")


def check_tag_count(name: str, count: int, limit: int) -> None:
    """Refuses too many tags at once, instead of waiting for the parser to run out of time or memory."""
    if count > limit:
        raise TooLarge(f"{name} has more markup than the limit of {limit:,} tags. Split it.")
