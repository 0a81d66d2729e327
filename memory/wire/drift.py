from typing import Annotated

from memory.wire.replies import Reply
from memory.wire.values import Time, stated


class CheckedMemory(Reply):
    id: str
    title: str


class TextToCheck(Reply):
    id: str
    memory: Annotated[CheckedMemory | None, stated("Null for a file.")]
    path: Annotated[str | None, stated("The always-loaded file.")]
    text: str
    paths: list[str]
    origin_file: Annotated[str | None, stated("The file that it was imported from.")]
    created_at: Annotated[Time | None, stated("Null for a file.")]
    still_true: Annotated[list[str], stated("The lost names that a reviewer has let stand.")]


class TextList(Reply):
    texts: list[TextToCheck]


class DriftReported(Reply):
    added: int
    withdrawn: int
