"""What every converter returns."""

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
