"""The Import page and the export's download.

The server keeps nothing between the requests of an import, so the browser posts the files and the choices
each time.
"""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from itertools import islice
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import FileResponse, HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django_htmx.http import HttpResponseClientRedirect, reswap
from pydantic import TypeAdapter, ValidationError

from accounts.actor import Actor
from accounts.web.pages import render_page
from memory.common import limits
from memory.common.origins import file_hash, repository_name
from memory.common.refusals import ChooseUser, Invalid, LimitReached, MemoryFull, TooLarge
from memory.common.text import digest
from memory.common.vocabulary import Category, Importance
from memory.core.access import Need, allows, require
from memory.core.briefing.composing import budget_warnings
from memory.core.files.diffs import diff_lines
from memory.core.transfer.export.exporting import export
from memory.core.transfer.importing.imports import Choice, ImportRequest, preview_import, run_import
from memory.core.transfer.rows import Destination, Import
from memory.formats.decoding import ENCODINGS, roughly_decoded
from memory.formats.export.kinds import Format
from memory.formats.imports.folders import files_to_send, text_files
from memory.formats.imports.sources import Upload, named, users_in
from memory.formats.instruction_files import AGENT_FOLDERS
from memory.formats.uploads import TOO_MANY_BYTES, TOO_MANY_FILES
from memory.models import Scope
from memory.web.scopes import scope_url
from memory.wire.http import download

# A row has five fields, and a page has to stay under Django's limit of 1,000.
ROWS_PER_PAGE = 100
_VOCABULARY = {"categories": list(Category), "importances": list(Importance), "encodings": ENCODINGS}
_PICKER_SETTINGS = {
    "most_bytes": limits.UPLOAD_BYTES,
    "too_large": TOO_MANY_BYTES,
    "most_files": limits.UPLOAD_FILES,
    "too_many": TOO_MANY_FILES,
    "agent_folders": " ".join(AGENT_FOLDERS),
}
_NOUNS = {
    "files": "file",
    "findings": "finding",
    "codeMaps": "code map",
    "settings": "setting",
    "decisions": "review decision",
    "details": "project detail",
}
_CONFIRM_ACTIONS = ("confirm", "raise")
_PREVIEW = "memory/import_preview.html"


@dataclass(frozen=True)
class Submission:
    """The posted import form."""

    request: ImportRequest
    # A hash of the files, and of the options that decide which rows they give.
    fingerprint: str
    # True if the preview on screen has the same fingerprint. If not, the choices made in it are dropped.
    is_previewed: bool
    # A hash of the files alone. The chosen user and encoding are dropped when it changes.
    files_fingerprint: str


def _read_submission(request: HttpRequest) -> Submission:
    files = request.FILES.getlist("file")
    if sum(file.size or 0 for file in files) > limits.UPLOAD_BYTES:
        raise TooLarge(TOO_MANY_BYTES)
    data = request.POST
    uploads = named([Upload(file.name or "", file.read()) for file in files], data.get("names", ""))
    split = data.get("split", "")
    files_fingerprint = digest(json.dumps([(name, file_hash(sent)) for name, sent in uploads]))
    user = data.get("user", "") if data.get("user_for") == files_fingerprint else ""
    encoding = data.get("encoding", "") if data.get("encoding_for") == files_fingerprint else ""
    options = [split, user, encoding, data.get("folder"), data.get("repository")]
    fingerprint = digest(json.dumps([files_fingerprint, *options]))
    is_previewed = data.get("previewed") == fingerprint
    choices = _choices(data) if is_previewed else {}
    import_request = ImportRequest(
        uploads,
        split,
        data.get("category", ""),
        data.get("importance", ""),
        choices,
        raise_limit=is_previewed and data.get("action") == "raise",
        user=user,
        repository=repository_name(data.get("repository", "")),
        folder=data.get("folder", ""),
        encoding=encoding,
    )
    return Submission(import_request, fingerprint, is_previewed, files_fingerprint)


def _pack_choices(choices: Mapping[int, Choice]) -> str:
    """Packs the choices of all pages into one field, since Django accepts only 1,000 fields."""
    return json.dumps({index: astuple(choice) for index, choice in choices.items() if choice != Choice()})


def _choices(data: QueryDict) -> dict[int, Choice]:
    """Returns the packed choices, updated with the controls of the rows on the current page."""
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
        skipped = [index for index, choice in choices.items() if choice.destination == Destination.SKIP]
        choices |= {index: replace(choices[index], destination=Destination.MEMORY) for index in skipped}
    return choices


def import_page(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    require(actor, scope, Need.WRITE)
    if request.method != "POST":
        context: dict[str, Any] = {"tab": "memory", **_PICKER_SETTINGS, **_VOCABULARY}
        return render_page(request, "memory/import.html", **context)
    submission = None
    try:
        submission = _read_submission(request)
        if "listing" in request.FILES:
            return _files_to_send(request.FILES.getlist("listing")[0].read(), submission.request.uploads)
        if submission.is_previewed and request.POST.get("action") in _CONFIRM_ACTIONS:
            return _confirm(request, actor, scope, submission)
        return _preview(request, actor, scope, submission)
    except (Invalid, TooLarge) as refusal:
        users = refusal.users if isinstance(refusal, ChooseUser) else []
        context = {"refusal": refusal, "users": users, "submission": submission, **_VOCABULARY}
        return render_page(request, _PREVIEW, refusal.status, **context)


def _files_to_send(listing: bytes, sent: Sequence[Upload]) -> JsonResponse:
    """Tells the page's script which files of a chosen folder to upload."""
    try:
        paths = TypeAdapter(dict[str, str]).validate_json(listing)
    except ValidationError:
        raise Invalid("The folder's list of files could not be read. Choose the folder again.") from None
    texts = {name: roughly_decoded(data) for name, data in sent}
    files = list(islice(files_to_send(paths, texts), limits.UPLOAD_FILES + 1))
    return JsonResponse({"files": files, "texts": [] if files else text_files(paths)})


def _preview(
    request: HttpRequest, actor: Actor, scope: Scope, submission: Submission, status: int = 200
) -> HttpResponse:
    result = preview_import(actor, scope, submission.request)
    choices, action = submission.request.choices, request.POST.get("action")
    turn_to = request.POST.get("turn_to")
    number = turn_to or request.POST.get("page") if submission.is_previewed else 1
    rows = Paginator(result.rows, ROWS_PER_PAGE).get_page(number)
    diffs = {row.index: diff_lines(row.before.content, row.memory.content) for row in rows if row.before}
    context: dict[str, Any] = {
        "result": result,
        "page": rows,
        "rows": [(row, choices.get(row.index, Choice()), diffs.get(row.index)) for row in rows],
        "choices": _pack_choices(choices),
        "submission": submission,
        "users": users_in(result.files),
        "destinations": {Destination.MEMORY: "Memory"} if result.also else _destinations(scope),
        "effects": _effects(scope, result),
        "may_raise_limit": allows(actor, scope, Need.CONFIGURE),
        "was_refused": status != 200,
        "was_turned": bool(turn_to),
        "was_outdated": action in _CONFIRM_ACTIONS and not submission.is_previewed,
        **_VOCABULARY,
    }
    if submission.is_previewed and not action and not turn_to:
        # Only a choice changed, so update just the summary. Replacing the rows would move the focus.
        return reswap(render_page(request, f"{_PREVIEW}#recount", **context), "none")
    return render_page(request, _PREVIEW, status, **context)


def _confirm(request: HttpRequest, actor: Actor, scope: Scope, submission: Submission) -> HttpResponse:
    try:
        result = run_import(actor, scope, submission.request)
    except (Invalid, LimitReached, MemoryFull) as refusal:
        return _preview(request, actor, scope, submission, refusal.status)
    context = {
        "effects": _effects(scope, result),
        "raised_to": result.needed_limit,
        "outgrows_budget": bool(budget_warnings(actor, scope)),
        "undo_url": result.batch and scope_url(scope, "undo", batch=result.batch),
    }
    messages.success(request, render_to_string("memory/import_done.html", context))
    return HttpResponseClientRedirect(scope_url(scope, "list"))


def _destinations(scope: Scope) -> dict[str, str]:
    if scope.is_organization:
        return {Destination.MEMORY: "Memory", Destination.RULES: "Organization instructions"}
    return {
        Destination.MEMORY: "Memory",
        Destination.RULES: "Agent instructions",
        Destination.CONTEXT: "Project context",
    }


def _effects(scope: Scope, result: Import) -> str:
    """Sums up an import, as in "5 new memories, 2 rows to Agent instructions, 1 repeat skipped"."""
    counts = Counter[str](row.destination for row in result.rows if row.repeats is None)
    created = counts.pop(Destination.MEMORY, 0)
    parts = [f"{created:,} new memor{pluralize(created, 'y,ies')}"]
    if archived := sum(row.is_new_memory and row.is_archived for row in result.rows):
        parts[0] += f" ({archived:,} archived)"
    if result.updated:
        parts.append(f"{len(result.updated):,} updated")
    if raised := sum(row.raises_importance for row in result.rows):
        parts.append(f"{raised:,} raised in importance")
    for destination, label in _destinations(scope).items():
        if count := counts[destination]:
            parts.append(f"{count:,} row{pluralize(count)} to {label}")
    for name, count in (result.also or {}).items():
        if count:
            parts.append(f"{count:,} {_NOUNS[name]}{pluralize(count)}")
    if result.duplicates:
        parts.append(f"{result.duplicates:,} repeat{pluralize(result.duplicates)} skipped")
    if count := counts[Destination.SKIP]:
        parts.append(f"{count:,} row{pluralize(count)} left out")
    return ", ".join(parts)


def export_file(request: HttpRequest, actor: Actor, scope: Scope) -> FileResponse:
    return download(export(actor, scope, request.GET.get("format", Format.JSON)))
