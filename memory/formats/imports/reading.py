"""Reads one file's text into drafts, choosing the reader by the file's name and content."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterable, Iterator
from itertools import islice

from memory.common.limits import IMPORT_MARKS, MOST_SLOTS
from memory.common.refusals import TooLarge
from memory.common.secrets import redact
from memory.formats.export.parsing import refuse_export_for_reading
from memory.formats.imports.drafts import Draft, Reading, Redactor, Split
from memory.formats.imports.json_files import read_json
from memory.formats.imports.markdown_records import (
    index_entries,
    is_mem0_markdown,
    read_mem0_markdown,
    read_topic,
)
from memory.formats.imports.scoping import refuse_unread_scope
from memory.formats.imports.sections import least_sections, read_sections
from memory.formats.imports.tables import read_table
from memory.formats.instruction_files import link_target, pulled_in, subject_of
from memory.formats.markdown.front_matter import end_of, value
from memory.formats.markdown.ignored import find_ignored
from memory.formats.markdown.markup import blanked, code_and_comments
from memory.formats.markdown.outline import body_line, front_matter_end
from memory.formats.markdown.titles import shorten
from memory.formats.synced_block import find_blocks, find_rules
from memory.formats.uploads import check_marks

_JSON = ("json", "jsonl", "ndjson")
_TABLES = ("csv", "tsv")
# This matches a line that is neither a heading nor an `@file` include.
_OTHER_TEXT = re.compile(r"^[^\S\n]*+(?!#{1,6}\s|@\S++[^\S\n]*+$)\S", re.MULTILINE)
_ONLY_TAGS = re.compile(r"(?:</?[a-z][\w-]*+(?:\s++[\w-]++=[^<>]*+)?\s*+/?>\s*+)++", re.IGNORECASE)
_FRONT_MATTER_CHARS = 16_000


def read_drafts(
    name: str,
    text: str,
    *,
    split: Split = Split.SECTION,
    allowed_secrets: Container[str] = (),
    user: str = "",
) -> Reading:
    """Reads one file. `allowed_secrets` are the fingerprints of values that a person said are not secrets.

    Of mem0 records, only those of `user` are kept, or else those of the first user in the file.
    """
    warnings: list[str] = []
    redactor = Redactor(name, allowed_secrets)
    if _suffix(name) in _JSON and text.strip():
        records = read_json(name, text, redactor, warnings)
    elif _suffix(name) in _TABLES and text.strip():
        records = read_table(name, text, redactor)
    elif is_mem0_markdown(text):
        records = read_mem0_markdown(name, text, redactor)
    else:
        refuse_export_for_reading(name, text)
        return _read_markdown(name, text, split, redactor)
    users: dict[str, None] = {}
    drafts = _within_slots(name, _of_one_user(records, user, users))
    if not drafts:
        whose = " of the chosen user" if users else ""
        warnings.append(f"{name} has no records{whose}, so there is nothing to import.")
    warnings += redactor.warnings
    if columns := dict.fromkeys(column for draft in drafts for column in draft.unread_columns):
        warnings.append(f"{name}: these columns are left out: {shorten(', '.join(columns), 400)}.")
    return Reading(drafts, warnings, users=tuple(users))


def _of_one_user(drafts: Iterable[Draft], chosen: str, users: dict[str, None]) -> Iterator[Draft]:
    """Yields the drafts of the chosen user and of no user. Adds every user that it meets to `users`."""
    for draft in drafts:
        if draft.user:
            users[draft.user] = None
            chosen = chosen or draft.user
        if draft.user in ("", chosen):
            yield draft


def holds_records(name: str) -> bool:
    """Whether the file is JSON or a table, judging by its name."""
    return _suffix(name) in _JSON + _TABLES


def _suffix(name: str) -> str:
    return name.lower().rpartition(".")[2]


def _within_slots(name: str, drafts: Iterable[Draft]) -> list[Draft]:
    taken = list(islice(drafts, MOST_SLOTS + 1))
    if len(taken) > MOST_SLOTS:
        raise _too_many(name)
    return taken


def _too_many(name: str) -> TooLarge:
    return TooLarge(f"{name} would make more than {MOST_SLOTS:,} memories, the most a project can hold.")


def least_drafts(name: str, text: str, split: Split) -> int:
    """Quickly counts a lower bound on the drafts, to refuse a huge file before it is read in full."""
    if holds_records(name):
        return 0
    # Empty lines are cheap to read, so they are not counted.
    lines = sum(1 for _ in islice(re.finditer(r"\n[^\n]", text), IMPORT_MARKS)) + 1
    marks = lines + text.count("`") // 2 + text.count("~~~") + text.count("<!--")
    check_marks(name, marks, "lines, code spans and comments")
    if is_mem0_markdown(text):
        return 0
    text = _without_generated(name, text)
    front = end_of(text)
    if read_topic(name, text[:front][:_FRONT_MATTER_CHARS], "") is not None:
        return 0
    _, comments = code_and_comments(text[: text.rfind("-->") + len("-->")], front)
    count = least_sections(blanked(text, [(0, front), *comments], ""), split)
    if count > MOST_SLOTS:
        raise _too_many(name)
    return count


def read_front_matter(name: str, text: str, allowed_secrets: Container[str]) -> str:
    """Returns a Markdown file's front matter, with secrets redacted. Other files have none."""
    if holds_records(name) or is_mem0_markdown(text):
        return ""
    text = _without_generated(name, text)
    return redact(text[: end_of(text)], allowed_secrets)[0][:_FRONT_MATTER_CHARS]


def _without_generated(name: str, text: str) -> str:
    """Removes what Carryover wrote into the file, and the links to topic files in a MEMORY.md."""
    return blanked(text, sorted([*find_blocks(text), *find_rules(text), *index_entries(name, text)]), "")


def _read_markdown(name: str, text: str, split: Split, redactor: Redactor) -> Reading:
    """Removes what Carryover wrote into the file, then what imports ignore, then secrets. Splits the rest."""
    blocks, rules = list(find_blocks(text)), list(find_rules(text))
    entries = [] if blocks or rules else index_entries(name, text)
    skipped = sorted(blocks + rules + entries)
    own_text = blanked(text, skipped, "")
    front = read_front_matter(name, text, redactor.allowed)
    if not front:
        refuse_unread_scope(name, own_text)
    ignored = find_ignored(own_text)
    visible_text = blanked(own_text, ignored, "")
    # Redact before splitting, so that no secret is cut in two and the pieces' lengths are final.
    safe_text, secrets = redact(visible_text, redactor.allowed)
    in_file, in_own_text = LineNumbers(text, skipped), LineNumbers(own_text, ignored)
    in_visible_text = LineNumbers(visible_text, ((secret.start, secret.end) for secret in secrets))

    def place(line: int) -> str:
        return f"{name}, line {in_file.original(in_own_text.original(line))}"

    warnings = []
    if blocks:
        warnings.append(f"{name}: the block that Carryover synced into this file was skipped.")
    if rules:
        warnings.append(f"{name}: the rule that `carryover connect` wrote into this file was skipped.")
    if entries:
        warnings.append(f"{name}: its links to topic files were skipped. Memories come from those files.")
        if not body_line(6).search(safe_text):
            return Reading([], warnings)
    for secret in secrets:
        redactor.report(secret, place(secret.line))
    warnings += redactor.warnings

    drafts = read_topic(name, front, safe_text[front_matter_end(safe_text) :])
    if drafts is None and (targets := _only_targets(own_text, safe_text)):
        shown = shorten(redact(", ".join(targets[:100]), redactor.allowed)[0], 100)
        note = f"{name} only points to {shown}, so nothing of it is stored."
        return Reading([], [*warnings, note], pointer_warning=note)
    if drafts is None and not safe_text.strip():
        why = (
            "has no other text" if skipped else "has no text but front matter or comments" if ignored else ""
        )
        return Reading([], [*warnings, f"{name} {why or 'is empty'}, so there is nothing to import."])
    drafts = drafts or read_sections(
        safe_text,
        split,
        lambda line: place(in_visible_text.original(line)),
        value(front, "description"),
        subject_of(name),
    )
    drafts = (draft for draft in drafts if not _ONLY_TAGS.fullmatch(draft.content))
    return Reading(_within_slots(name, drafts), warnings)


def _only_targets(text: str, without_ignored: str) -> list[str]:
    """Returns the files that the text links to or includes, if it has nothing else."""
    if target := link_target(text):
        return [target]
    if _OTHER_TEXT.search(without_ignored):
        return []
    return [f"@{written}" for written, _ in pulled_in("", text, bool)]


class LineNumbers:
    """Maps a line number back to the original text, after some spans were removed from it."""

    def __init__(self, text: str, removed: Iterable[tuple[int, int]]) -> None:
        """`removed` are spans of `text`, in order."""
        self._gap_lines: list[int] = []
        self._lost = [0]
        line, position = 1, 0
        for start, end in removed:
            line += text.count("\n", position, start)
            position = end
            self._gap_lines.append(line)
            self._lost.append(self._lost[-1] + text.count("\n", start, end))

    def original(self, line: int) -> int:
        return line + self._lost[bisect_left(self._gap_lines, line)]
