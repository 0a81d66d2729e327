"""From an uploaded file to drafts: what every format shares, and the choice of reader."""

import re
from collections.abc import Container, Iterable
from itertools import islice

from accounts.refusals import TooLarge
from memory.formats.drafts import Draft, Reading, Split
from memory.formats.line_numbers import LineNumbers
from memory.formats.outline import Outline
from memory.formats.records.auto_memory import has_only_headings, index_entries, read_topic
from memory.formats.records.json_files import read_json
from memory.formats.records.tables import read_table
from memory.formats.redaction import Redactor
from memory.formats.sections import read_sections
from memory.formats.synced_block import find_blocks, find_rules
from memory.formats.titles import shorten
from memory.formats.uploads import check_upload_size, decode
from memory.rules.limits import MOST_SLOTS
from memory.rules.secrets import redact

_RECORD_READERS = {
    "json": read_json,
    "jsonl": read_json,
    "ndjson": read_json,
    "csv": read_table,
    "tsv": read_table,
}
_NOT_A_POINTER = re.compile(r"^[^\S\n]*+(?!@\S++[^\S\n]*+$)\S", re.MULTILINE)


def read_file(
    name: str, data: bytes, *, split: Split = Split.SECTION, allowed_secrets: Container[str] = ()
) -> Reading:
    """`allowed_secrets` are the fingerprints of values that a person said are not secrets."""
    check_upload_size(name, data)
    text, redactor = decode(name, data), Redactor(name, allowed_secrets)
    read_records = _RECORD_READERS.get(name.lower().rpartition(".")[2])
    if not read_records or not text.strip():
        return _read_markdown(name, text, split, redactor)
    drafts = _within_slots(name, read_records(name, text, redactor))
    if not drafts:
        return Reading([], [f"{name} has no records, so there is nothing to import."])
    return Reading(drafts, redactor.warnings)


def _within_slots(name: str, drafts: Iterable[Draft]) -> list[Draft]:
    taken = list(islice(drafts, MOST_SLOTS + 1))
    if len(taken) > MOST_SLOTS:
        raise TooLarge(f"{name} would make more than {MOST_SLOTS:,} memories, the most a project can hold.")
    return taken


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    starts = [0, *(end for _, end in spans)]
    ends = [*(start for start, _ in spans), len(text)]
    return "".join(text[start:end] for start, end in zip(starts, ends, strict=True))


def _read_markdown(name: str, text: str, split: Split, redactor: Redactor) -> Reading:
    blocks, rules = list(find_blocks(text)), list(find_rules(text))
    entries = [] if blocks or rules else index_entries(name, text)
    skipped = sorted(blocks + rules + entries)
    own_text = _without(text, skipped)
    # Before any cutting, so that no key is cut in two and the lengths are final.
    safe_text, secrets = redact(own_text, redactor.allowed)
    in_file = LineNumbers(text, skipped)
    in_own_text = LineNumbers(own_text, ((secret.start, secret.end) for secret in secrets))

    def place(line: int) -> str:
        return f"{name}, line {in_file.original(line)}"

    warnings = []
    if blocks:
        warnings.append(f"{name}: the block that Carryover synced into this file was skipped.")
    if rules:
        warnings.append(f"{name}: the rule that `carryover connect` wrote into this file was skipped.")
    if entries:
        warnings.append(f"{name}: its links to topic files were skipped. Memories come from those files.")
        if has_only_headings(safe_text):
            return Reading([], warnings)
    for secret in secrets:
        redactor.report(secret, place(secret.line))
    warnings += redactor.warnings

    # Cursor's rule comes with front matter, which says nothing without it.
    body = safe_text[Outline(safe_text).front_matter_end :] if rules else safe_text
    if not body.strip():
        why = "has no other text" if skipped else "is empty"
        return Reading([], [*warnings, f"{name} {why}, so there is nothing to import."])
    if not _NOT_A_POINTER.search(safe_text):
        targets = shorten(", ".join(safe_text.split(maxsplit=100)[:100]), 100)
        return Reading([], [*warnings, f"{name} only points to {targets}. Import what it points to instead."])
    drafts = read_topic(name, safe_text) or read_sections(
        safe_text, split, lambda line: place(in_own_text.original(line))
    )
    return Reading(_within_slots(name, drafts), warnings)
