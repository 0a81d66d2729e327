"""Parses a JSON export and checks its shape, and recognizes the exports that cannot be imported."""

import codecs
import json
import re
from collections.abc import Callable
from typing import Literal, TypeVar

from pydantic import BaseModel, StrictInt, ValidationError

from memory.common.nesting import TOO_DEEP
from memory.common.refusals import Invalid, TooLarge
from memory.formats.decoding import decode
from memory.formats.export.history import fill_in_contents
from memory.formats.export.shape import FORMAT, VERSION, VERSIONS, Export
from memory.formats.uploads import IMPORT_ON_THE_SERVER, check_json_size

Shape = TypeVar("Shape", bound=BaseModel)

_AN_OBJECT = re.compile(rb"(?:\xef\xbb\xbf)?\s*\{")
_DECLARATION = re.compile(rf'"format"\s*:\s*"{FORMAT}"'.encode(), re.IGNORECASE)
# These lines identify a Markdown or CSV export of any release: the Markdown's opening sentence, the line
# under each of its headings, or the start of the CSV's header. `re` finds "\n" much faster than "^", so
# the pattern starts with that, and the text needs a newline before its first line.
_FOR_READING = re.compile(
    r"\n(?:Memories and knowledge files as they are now\. The JSON export also has"
    r"|\w++, (?:high|medium|low), (?:active|archived \(\w++\)), (?:manual|learned), by "
    r'|"title","content","category","importance","status","archiveReason")'
)
_SHOWN_NAME_CHARS = 20
_MOST_FIELDS = 100


class _Declaration(BaseModel):
    """What every version of the format has in common."""

    format: Literal["carryover"]
    version: StrictInt


def is_export(data: bytes) -> bool:
    """Looks for the export's marker without parsing, so that a truncated export is recognized too."""
    # PowerShell saves output as UTF-16. The marker is ASCII, so dropping the NULs reveals it.
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        data = data[2:].replace(b"\0", b"")
    return bool(_AN_OBJECT.match(data) and _DECLARATION.search(data))


def parse_export(name: str, data: bytes, *, is_upload: bool = True) -> Export:
    """Size limits apply only to uploads, not to `load_export`."""
    text = decode(name, data)
    if is_upload:
        try:
            check_json_size(name, text)
        except TooLarge as refusal:
            raise TooLarge(f"{refusal.message} {IMPORT_ON_THE_SERVER}") from None
    loaded = _load(name, text)
    version = _valid(name, lambda: _Declaration.model_validate(loaded)).version
    if version not in VERSIONS:
        advice = "Upgrade Carryover to import it." if version > VERSION else "No release wrote that."
        raise Invalid(
            f"{name} is an export of version {version}, and this server reads up to {VERSION}. {advice}",
            field="file",
        )
    # When pydantic reads JSON, it copies the enclosing object into each error, which can take gigabytes. So
    # first check the shape on Python's own objects. That check cannot be strict, since times are still text.
    _valid(name, lambda: Export.model_validate(loaded, strict=False))
    loaded = None
    export = _valid(name, lambda: Export.model_validate_json(text))
    fill_in_contents(name, export.files, is_upload=is_upload)
    return export


def refuse_export_for_reading(name: str, text: str) -> None:
    """Refuses a Markdown export, whose archived and unreviewed texts would become active."""
    if _FOR_READING.search(f"\n{text}"):
        raise Invalid(
            f"{name} is an export that Carryover made for reading, so importing it would make archived and "
            "unreviewed texts active. Export the project as JSON, and import that file.",
            field="file",
        )


def _load(name: str, text: str) -> object:
    def fields(found: dict[str, object]) -> dict[str, object]:
        if len(found) > _MOST_FIELDS:
            raise Invalid(
                f"{name} has an object with {len(found):,} fields, which no export has.", field="file"
            )
        return found

    try:
        return json.loads(text, object_hook=fields)
    except ValueError as error:
        raise Invalid(f"{name}: Invalid JSON: {error}.", field="file") from None
    except RecursionError:
        raise Invalid(f"{name}: the JSON is {TOO_DEEP}.", field="file") from None


def _valid(name: str, validate: Callable[[], Shape]) -> Shape:
    """Runs the validation, and turns its first error into a refusal that names the field."""
    try:
        return validate()
    except ValidationError as failure:
        error = failure.errors(include_input=False)[0]
    steps = (
        f"[{step}]" if isinstance(step, int) else f".{step[:_SHOWN_NAME_CHARS]}" for step in error["loc"]
    )
    place = ", ".join(filter(None, [name, "".join(steps).removeprefix(".")]))
    cause = "An export has no such field" if error["type"] == "extra_forbidden" else error["msg"]
    raise Invalid(f"{place}: {cause}.", field="file")
