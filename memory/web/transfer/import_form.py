"""Reading the import form. The server keeps nothing between requests: files and choices are posted again."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace

from django.http import HttpRequest, QueryDict

from accounts.refusals import Invalid, TooLarge
from memory.core.transfer.imports import Choice, ImportRequest
from memory.core.transfer.rows import Destination
from memory.core.transfer.sources import Upload, named
from memory.formats.drafts import Split
from memory.rules import limits

TOO_LARGE = (
    f"An import may have {limits.UPLOAD_BYTES // limits.MIB} MiB in all. Choose fewer or smaller files."
)


@dataclass(frozen=True)
class Submission:
    request: ImportRequest
    fingerprint: str
    # False once the files or the split differ from the preview on screen. Its choices are then dropped.
    is_previewed: bool


def read_submission(request: HttpRequest) -> Submission:
    files = request.FILES.getlist("file")
    if sum(file.size or 0 for file in files) > limits.UPLOAD_BYTES:
        raise TooLarge(TOO_LARGE)
    data = request.POST
    uploads = named([Upload(file.name or "", file.read()) for file in files], data.get("names", ""))
    split = data.get("split", Split.SECTION)
    fingerprint = _fingerprint(uploads, split)
    is_previewed = data.get("previewed") == fingerprint
    choices = _choices(data) if is_previewed else {}
    wanted = ImportRequest(
        uploads,
        split,
        data.get("category", ""),
        data.get("importance", ""),
        choices,
        raise_limit=is_previewed and data.get("action") == "raise",
    )
    return Submission(wanted, fingerprint, is_previewed)


def pack_choices(choices: Mapping[int, Choice]) -> str:
    """One field for the rows of all pages, since Django takes no more than 1,000 fields."""
    return json.dumps({index: astuple(choice) for index, choice in choices.items() if choice != Choice()})


def _fingerprint(uploads: Sequence[Upload], split: str) -> str:
    parts = [split, *((name, hashlib.sha256(data).hexdigest()) for name, data in uploads)]
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


def _choices(data: QueryDict) -> dict[int, Choice]:
    """The packed choices, overruled by the controls of the rows on screen."""
    try:
        packed = json.loads(data.get("choices", "{}"))
        choices = {int(index): Choice(*map(str, values)) for index, values in packed.items()}
        shown = [int(index) for index in data.getlist("row")]
        row_count = min(int(data.get("row_count", 0)), limits.MOST_SLOTS)
    except (ValueError, TypeError, AttributeError, RecursionError):
        raise Invalid("The choices for the rows could not be read. Choose the files again.") from None
    for index in shown:
        destination = data.get(f"destination-{index}", Destination.MEMORY)
        choices[index] = Choice(
            destination if f"keep-{index}" in data else Destination.SKIP,
            data.get(f"category-{index}", ""),
            data.get(f"importance-{index}", ""),
        )
    if data.get("action") == "untick":
        return {i: replace(choices.get(i, Choice()), destination=Destination.SKIP) for i in range(row_count)}
    if data.get("action") == "tick":
        return {
            index: replace(choice, destination=Destination.MEMORY)
            if choice.destination == Destination.SKIP
            else choice
            for index, choice in choices.items()
        }
    return choices
