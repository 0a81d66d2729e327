"""Reading the import form. The server keeps nothing between requests: files and choices are posted again."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace

from django.http import HttpRequest, QueryDict

from memory.common import limits
from memory.common.refusals import Invalid, TooLarge
from memory.core.transfer.imports import Choice, ImportRequest
from memory.core.transfer.rows import Destination
from memory.core.transfer.sources import Upload, named
from memory.formats.drafts import Split
from memory.formats.uploads import TOO_MANY_BYTES


@dataclass(frozen=True)
class Submission:
    request: ImportRequest
    fingerprint: str
    # False once the files, the split or the user differ from the preview on screen, whose choices then go.
    is_previewed: bool
    # The fingerprint of the files alone. A choice of user holds only for the files that it was made for.
    files_fingerprint: str


def read_submission(request: HttpRequest) -> Submission:
    files = request.FILES.getlist("file")
    if sum(file.size or 0 for file in files) > limits.UPLOAD_BYTES:
        raise TooLarge(TOO_MANY_BYTES)
    data = request.POST
    uploads = named([Upload(file.name or "", file.read()) for file in files], data.get("names", ""))
    split = data.get("split", Split.SECTION)
    files_fingerprint = _fingerprint([(name, hashlib.sha256(sent).hexdigest()) for name, sent in uploads])
    user = data.get("user", "") if data.get("user_for") == files_fingerprint else ""
    fingerprint = _fingerprint([files_fingerprint, split, user])
    is_previewed = data.get("previewed") == fingerprint
    choices = _choices(data) if is_previewed else {}
    wanted = ImportRequest(
        uploads,
        split,
        data.get("category", ""),
        data.get("importance", ""),
        choices,
        raise_limit=is_previewed and data.get("action") == "raise",
        user=user,
    )
    return Submission(wanted, fingerprint, is_previewed, files_fingerprint)


def pack_choices(choices: Mapping[int, Choice]) -> str:
    """One field for the rows of all pages, since Django takes no more than 1,000 fields."""
    return json.dumps({index: astuple(choice) for index, choice in choices.items() if choice != Choice()})


def _fingerprint(parts: Sequence[object]) -> str:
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
