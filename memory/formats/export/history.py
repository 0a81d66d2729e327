"""Writes and reads a file's earlier versions in a compact form.

An agent that appends to a file 100 times leaves 100 versions that are nearly the same. Written out in full,
they would make an export too large to import. So a version is written as a list of pieces: new text, and
the start and end of passages in the version before it.
"""

from collections.abc import Iterable, Iterator, Sequence

from memory.common.limits import DOCUMENT_BYTES, IMPORT_HISTORY_CHARS
from memory.common.refusals import Invalid, TooLarge
from memory.formats.export.shape import EarlierText, FileRecord, FileText, Piece
from memory.formats.uploads import IMPORT_ON_THE_SERVER

# A shorter line takes less room than a reference to it.
_SHORTEST_SHARED_LINE = 16


def written_versions(versions: Iterable[FileText]) -> Iterator[str]:
    """Yields each version as JSON: in pieces, or whole if it shares no line with the version before."""
    before = ""
    for version in versions:
        pieces = to_pieces(version.content, before)
        if all(isinstance(piece, str) for piece in pieces):
            yield version.model_dump_json()
        else:
            in_pieces = EarlierText.model_construct(**vars(version), pieces=pieces)
            yield in_pieces.model_dump_json(exclude={"content"})
        before = version.content


def to_pieces(text: str, before: str) -> list[Piece]:
    line_starts: dict[str, int] = {}
    offset = 0
    for line in before.splitlines(keepends=True):
        if len(line) >= _SHORTEST_SHARED_LINE:
            line_starts.setdefault(line, offset)
        offset += len(line)

    # Each part is the start and end of a passage in the version before, or a list of new lines.
    parts: list[tuple[int, int] | list[str]] = []
    for line in text.splitlines(keepends=True):
        last = parts[-1] if parts else None
        if isinstance(last, tuple) and before.startswith(line, last[1]):
            parts[-1] = (last[0], last[1] + len(line))
        elif line in line_starts:
            parts.append((line_starts[line], line_starts[line] + len(line)))
        elif isinstance(last, list):
            last.append(line)
        else:
            parts.append([line])
    return ["".join(part) if isinstance(part, list) else part for part in parts]


def fill_in_contents(name: str, files: Sequence[FileRecord], *, is_upload: bool) -> None:
    """Gives every earlier version that was written in pieces its whole `content`."""
    total = 0
    for file_number, file in enumerate(files):
        before = ""
        for number, version in enumerate(file.revisions):
            if version.pieces:
                place = f"{name}, files[{file_number}].revisions[{number}]"
                version.content, version.pieces = _from_pieces(place, version.pieces, before), []
            before = version.content
            total += len(before)
            if is_upload and total > IMPORT_HISTORY_CHARS:
                raise TooLarge(
                    f"The earlier versions of the files in {name} have more than {IMPORT_HISTORY_CHARS:,} "
                    f"characters, too many for an upload. {IMPORT_ON_THE_SERVER}"
                )


def _from_pieces(place: str, pieces: Sequence[Piece], before: str) -> str:
    passages = [piece for piece in pieces if not isinstance(piece, str)]
    if not all(0 <= start < end <= len(before) for start, end in passages):
        raise Invalid(f"{place}: A piece lies outside the version before it.", field="file")
    if sum(end - start for start, end in passages) > DOCUMENT_BYTES:
        raise Invalid(f"{place}: Its pieces make a longer text than any file may have.", field="file")
    return "".join(piece if isinstance(piece, str) else before[piece[0] : piece[1]] for piece in pieces)
