"""From an uploaded file to drafts: what every format shares, and the choice of reader."""

import re
from collections.abc import Container, Iterable
from itertools import islice

from accounts.refusals import Invalid, TooLarge
from memory.formats.drafts import Draft, Reading, Split
from memory.formats.line_numbers import LineNumbers
from memory.formats.outline import Outline
from memory.formats.sections import read_sections
from memory.formats.synced_block import find_blocks, find_rules
from memory.formats.titles import shorten
from memory.formats.uploads import check_upload_size, decode
from memory.rules.limits import MOST_SLOTS
from memory.rules.secrets import REDACTED, redact

_RECORD_SUFFIXES = (".json", ".jsonl", ".csv", ".tsv")
_LISTED_SECRETS = 100
_NOT_A_POINTER = re.compile(r"^[^\S\n]*+(?!@\S++[^\S\n]*+$)\S", re.MULTILINE)


def read_file(
    name: str, data: bytes, *, split: Split = Split.SECTION, allowed_secrets: Container[str] = ()
) -> Reading:
    """`allowed_secrets` are the fingerprints of values that a person said are not secrets."""
    check_upload_size(name, data)
    if name.lower().endswith(_RECORD_SUFFIXES):
        raise Invalid(f"{name} is not a Markdown or text file. Only those can be imported.")
    return _read_markdown(name, decode(name, data), split, allowed_secrets)


def _within_slots(name: str, drafts: Iterable[Draft]) -> list[Draft]:
    taken = list(islice(drafts, MOST_SLOTS + 1))
    if len(taken) > MOST_SLOTS:
        raise TooLarge(f"{name} would make more than {MOST_SLOTS:,} memories, the most a project can hold.")
    return taken


def _without(text: str, spans: list[tuple[int, int]]) -> str:
    starts = [0, *(end for _, end in spans)]
    ends = [*(start for start, _ in spans), len(text)]
    return "".join(text[start:end] for start, end in zip(starts, ends, strict=True))


def _read_markdown(name: str, text: str, split: Split, allowed_secrets: Container[str]) -> Reading:
    blocks, rules = list(find_blocks(text)), list(find_rules(text))
    skipped = sorted(blocks + rules)
    own_text = _without(text, skipped)
    # Before any cutting, so that no key is cut in two and the lengths are final.
    safe_text, secrets = redact(own_text, allowed_secrets)
    in_file = LineNumbers(text, skipped)
    in_own_text = LineNumbers(own_text, ((secret.start, secret.end) for secret in secrets))

    def place(line: int) -> str:
        return f"{name}, line {in_file.original(line)}"

    warnings = []
    if blocks:
        warnings.append(f"{name}: the block that Carryover synced into this file was skipped.")
    if rules:
        warnings.append(f"{name}: the rule that `carryover connect` wrote into this file was skipped.")
    for secret in secrets[:_LISTED_SECRETS]:
        warnings.append(f"{place(secret.line)}: a secret ({secret.kind}) was replaced by {REDACTED}.")
    if unlisted := len(secrets[_LISTED_SECRETS:]):
        warnings.append(f"{name}: further secrets replaced by {REDACTED}: {unlisted:,}.")

    # Cursor's rule comes with front matter, which says nothing without it.
    body = safe_text[Outline(safe_text).front_matter_end :] if rules else safe_text
    if not body.strip():
        why = "has no other text" if skipped else "is empty"
        return Reading([], [*warnings, f"{name} {why}, so there is nothing to import."])
    if not _NOT_A_POINTER.search(safe_text):
        targets = shorten(", ".join(safe_text.split(maxsplit=100)[:100]), 100)
        return Reading([], [*warnings, f"{name} only points to {targets}. Import what it points to instead."])
    drafts = read_sections(safe_text, split, lambda line: place(in_own_text.original(line)))
    return Reading(_within_slots(name, drafts), warnings)
