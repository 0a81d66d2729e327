"""An export as JSON, Markdown or CSV, a piece at a time."""

import csv
import re
from collections.abc import Iterable
from typing import TextIO

from memory.common.expiry import written
from memory.common.text import squeeze
from memory.formats.export.history import written_versions
from memory.formats.export.kinds import Format
from memory.formats.export.shape import Contents, Record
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
)
_READ_AS_FORMULA = ("=", "+", "-", "@", "\t", "\r", "'")
_MARKUP = re.compile(r"[\\`*_\[\]<>&#~]")


def write(contents: Contents, format: Format, out: TextIO) -> None:
    {Format.JSON: _json, Format.MARKDOWN: _markdown, Format.CSV: _csv}[format](contents, out)


def _json(contents: Contents, out: TextIO) -> None:
    """One record a line, so that two exports can be compared with diff."""
    out.write(contents.head.model_dump_json().removesuffix("}"))
    _array("memories", map(Record.model_dump_json, contents.memories), out)
    out.write(',\n"files":[')
    for position, (file, revisions) in enumerate(contents.files):
        out.write(",\n" if position else "\n")
        out.write(file.model_dump_json(exclude={"revisions"}).removesuffix("}"))
        _array("revisions", written_versions(revisions), out)
        out.write("}")
    out.write("]")
    _array("findings", map(Record.model_dump_json, contents.findings), out)
    _array("codeMaps", map(Record.model_dump_json, contents.code_maps), out)
    out.write(",\n" + contents.tail().model_dump_json()[1:-1])
    out.write("}\n")


def _array(name: str, records: Iterable[str], out: TextIO) -> None:
    out.write(f',\n"{name}":[')
    for position, record in enumerate(records):
        out.write(",\n" if position else "\n")
        out.write(record)
    out.write("]")


def _csv(contents: Contents, out: TextIO) -> None:
    # Without the byte-order mark, Excel reads the file in the machine's own code page.
    out.write("\ufeff")
    table = csv.writer(out, quoting=csv.QUOTE_ALL)
    table.writerow(CSV_COLUMNS)
    for memory in contents.memories:
        fields = memory.model_dump(mode="json", exclude={"revisions", "flags"})
        fields["paths"] = "\n".join(fields["paths"])
        fields["expiresAt"] = fields["expiresAt"] or ""
        cells = (str(fields[column]) for column in CSV_COLUMNS)
        table.writerow(f"'{cell}" if cell.startswith(_READ_AS_FORMULA) else cell for cell in cells)


def _markdown(contents: Contents, out: TextIO) -> None:
    out.write(f"# {_plain(contents.name)}\n\n")
    out.write(
        "Memories and knowledge files as they are now. The JSON export also has history and findings.\n"
    )
    for memory in contents.memories:
        status = f"archived ({memory.archive_reason})" if memory.archive_reason else memory.status
        facts = [memory.category, memory.importance, status, memory.source, f"by {_plain(memory.author)}"]
        if memory.paths:
            facts.append(f"for {' '.join(map(_plain, memory.paths))}")
        if memory.expires_at:
            facts.append(f"until {written(memory.expires_at)}")
        out.write(f"\n## {_plain(memory.title)}\n\n{', '.join(facts)}\n\n{code_block(memory.content)}\n")
    for file, _ in contents.files:
        label = "Draft that waits for review" if file.draft else "File"
        out.write(f"\n## {label}: {_plain(file.path)}\n\n{code_block(file.content)}\n")


def _plain(line: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", squeeze(line))
