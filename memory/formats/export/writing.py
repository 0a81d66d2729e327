"""Writes an export's records as JSON, Markdown or CSV, one record at a time."""

import csv
import re
from collections.abc import Iterable
from typing import TextIO

from memory.common.expiry import written
from memory.common.text import squeeze
from memory.formats.export.history import written_versions
from memory.formats.export.shape import FileRecord, FileText, MemoryRecord
from memory.formats.markdown.markup import code_block

CSV_COLUMNS = (
    "title",
    "content",
    "category",
    "importance",
    "status",
    "archiveReason",
    "source",
    "author",
    "run",
    "version",
    "createdAt",
    "updatedAt",
    "id",
    "paths",
    "expiresAt",
    "commands",
)
_READ_AS_FORMULA = ("=", "+", "-", "@", "\t", "\r", "'")
_MARKUP = re.compile(r"[\\`*_\[\]<>&#~]")


def write_files(files: Iterable[tuple[FileRecord, Iterable[FileText]]], out: TextIO) -> None:
    """Writes the JSON array of files, holding only one earlier version at a time in memory."""
    out.write(',\n"files":[')
    for position, (file, revisions) in enumerate(files):
        out.write(",\n" if position else "\n")
        out.write(file.model_dump_json(exclude={"revisions"}).removesuffix("}"))
        write_array("revisions", written_versions(revisions), out)
        out.write("}")
    out.write("]")


def write_array(name: str, records: Iterable[str], out: TextIO) -> None:
    out.write(f',\n"{name}":[')
    for position, record in enumerate(records):
        out.write(",\n" if position else "\n")
        out.write(record)
    out.write("]")


def write_csv(memories: Iterable[MemoryRecord], out: TextIO) -> None:
    # Without the byte-order mark, Excel reads the file in the machine's own code page.
    out.write("\ufeff")
    table = csv.writer(out, quoting=csv.QUOTE_ALL)
    table.writerow(CSV_COLUMNS)
    for memory in memories:
        fields = memory.model_dump(mode="json", exclude={"revisions", "flags"})
        fields |= {name: "\n".join(fields[name]) for name in ("paths", "commands")}
        fields["expiresAt"] = fields["expiresAt"] or ""
        cells = (str(fields[column]) for column in CSV_COLUMNS)
        table.writerow(f"'{cell}" if cell.startswith(_READ_AS_FORMULA) else cell for cell in cells)


def write_markdown(
    name: str, memories: Iterable[MemoryRecord], files: Iterable[FileRecord], out: TextIO
) -> None:
    out.write(f"# {_plain(name)}\n\n")
    out.write(
        "Memories and knowledge files as they are now. The JSON export also has history and findings.\n"
    )
    for memory in memories:
        status = f"archived ({memory.archive_reason})" if memory.archive_reason else memory.status
        facts = [memory.category, memory.importance, status, memory.source, f"by {_plain(memory.author)}"]
        if memory.paths:
            facts.append(f"for {' '.join(map(_plain, memory.paths))}")
        facts += [f"before {_plain(pattern)}" for pattern in memory.commands]
        if memory.expires_at:
            facts.append(f"until {written(memory.expires_at)}")
        out.write(f"\n## {_plain(memory.title)}\n\n{', '.join(facts)}\n\n{code_block(memory.content)}\n")
    for file in files:
        label = "Draft that waits for review" if file.draft else "File"
        out.write(f"\n## {label}: {_plain(file.path)}\n\n{code_block(file.content)}\n")


def _plain(line: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", squeeze(line))
