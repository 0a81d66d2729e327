"""Telling a person what a write did: the sentences, the toast that shows them, and its Undo button."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.html import format_html
from django.utils.text import Truncator, get_text_list
from django_htmx.http import trigger_client_event

from accounts.actor import Actor
from accounts.web.pages import htmx, render_page
from memory.common.refusals import Duplicate, MemoryFull
from memory.common.vocabulary import ArchiveReason, Importance, Source, Status
from memory.core.memories.notes import approve
from memory.core.memories.pruned import Summary
from memory.core.memories.records import WriteResult
from memory.core.undo import Undone, undo
from memory.models import Memory, Scope
from memory.web.scopes import url_here

PRUNES_NOTHING = "prunes nothing"
_NAMED = 3
_TITLE_CHARS = 60


def counted(count: int, one: str = "memory", many: str = "memories") -> str:
    return f"{count:,} {one if count == 1 else many}"


def quoted_list(titles: Sequence[str], total: int = 0) -> str:
    """Quote the first few titles and count the rest. Pass `total` if `titles` is only a sample."""
    names = [f"“{title}”" for title in titles[:_NAMED]]
    if (more := (total or len(titles)) - len(names)) > 0:
        names.append(f"{more:,} more")
    return get_text_list(names, "and")


def listing_sentences(groups: Mapping[str, Sequence[Memory]]) -> list[str]:
    """For each group that is not empty, a sentence with its description and the titles of its memories."""
    return [f"{lead}: {quoted_list([m.title for m in found])}." for lead, found in groups.items() if found]


def with_effects(result: str, outcome: WriteResult) -> str:
    """Add a sentence to `result` for each side effect of the write, such as memories that were pruned."""
    notes = [memory for memory in outcome.superseded if memory.source == Source.LEARNED]
    effects = {
        "Pruned to make room, and now in the archive": outcome.pruned,
        "Trimmed to make room, and now in the archive": outcome.trimmed,
        "In the archive, for lack of room": outcome.crowded_out,
        "It takes the place of the learned note": notes,
        "Replaced, and now in the archive": [m for m in outcome.superseded if m.source == Source.MANUAL],
    }
    sentences = listing_sentences(effects)
    if outcome.similar:
        sentences.append(f"It looks like {quoted_list([entry.title for entry in outcome.similar])}.")
    return " ".join([result, *outcome.remarks, *sentences])


def what_was_pruned(summary: Summary) -> str:
    """Name the first few pruned memories, and the imported files that they came from."""
    titles = [Truncator(title).chars(_TITLE_CHARS) for title in summary.titles]
    text = f"{quoted_list(titles, summary.count)}."
    sources = [f"{count:,} came from {file}" for file, count in summary.files[:_NAMED]]
    if others := sum(count for _, count in summary.files[_NAMED:]):
        sources.append(f"{others:,} from other files")
    return f"{text} Of these, {', '.join(sources)}." if sources else text


def what_changed(outcome: WriteResult, sentence: str) -> str:
    """Describe a write. `sentence` is used if it changed something, and has `{}` for the memories' names."""
    if not outcome.changed:
        return "Nothing changed, because that had already been done."
    return with_effects(sentence.format(_subject(outcome.changed)), outcome)


def what_was_restored(outcome: WriteResult) -> str:
    if not outcome.memories:
        return what_changed(outcome, "")
    back = [memory for memory in outcome.changed if memory not in outcome.superseded]
    sentences = {
        "Restored {}.": [memory for memory in back if memory.status == Status.ACTIVE],
        "Took {} out of the trash, back to the archive.": [m for m in back if m.status != Status.ACTIVE],
    }
    return with_effects(
        " ".join(s.format(_subject(found)) for s, found in sentences.items() if found), outcome
    )


def _subject(memories: Sequence[Memory]) -> str:
    return quoted_list([memories[0].title]) if len(memories) == 1 else counted(len(memories))


def what_was_added(outcome: WriteResult) -> str:
    memory = outcome.memory
    repeat = f"Not added: “{memory.title}” already says this, at {memory.importance} importance."
    return with_effects(repeat if outcome.duplicate else f"Added “{memory.title}”.", outcome)


def approval_costs(actor: Actor, notes: Sequence[Memory]) -> Iterator[tuple[Importance, str]]:
    """For each importance, say which memories would be pruned if the notes were approved at it."""
    for level in Importance:
        try:
            pruned = approve(actor, notes, level, dry_run=True).displaced
        except (MemoryFull, Duplicate) as refusal:
            yield level, f"would be refused. {refusal.message}"
        else:
            yield level, f"prunes {quoted_list([m.title for m in pruned])}" if pruned else PRUNES_NOTHING


def toast(
    request: HttpRequest,
    text: str,
    batch: UUID | None = None,
    template: str = "parts/status.html",
    **context: Any,
) -> HttpResponse:
    """Reply to a write with a toast, which has an Undo button if `batch` is given.

    The reply fires `memory-changed`, which makes the page's lists reload. A custom `template` must include
    `parts/status.html`. Without htmx, this redirects to the Memory tab instead.
    """
    if not htmx(request):
        messages.success(request, text)
        return redirect(url_here(request, "list"))
    undo_url = url_here(request, "undo", batch=batch) if batch else ""
    response = render_page(request, template, text=text, undo_url=undo_url, **context)
    return trigger_client_event(response, "memory-changed", {"target": "body"})


def offer_undo(request: HttpRequest, text: str, batch: UUID) -> None:
    """Queue a message with an Undo button, to be shown on the next page after a redirect."""
    button = '<button type="button" class="button button-small" hx-post="{}" hx-swap="none">Undo</button>'
    messages.success(request, format_html("{} " + button, text, url_here(request, "undo", batch=batch)))


def undo_batch(request: HttpRequest, actor: Actor, scope: Scope, batch: str) -> HttpResponse:
    return toast(request, what_was_undone(undo(actor, batch)))


def what_was_undone(undone: Undone) -> str:
    sentences = ["Undone." if undone.reversed else "Nothing was undone."]
    for expired, why in ((False, "for lack of room or as a repeat"), (True, "having expired")):
        if titles := [
            m.title for m in undone.archived if (m.archive_reason == ArchiveReason.EXPIRED) == expired
        ]:
            sentences.append(f"{quoted_list(titles)} came back archived, {why}.")
    if undone.pruned:
        sentences.append(f"Pruned to make room: {quoted_list([m.title for m in undone.pruned])}.")
    if undone.spared:
        sentences.append(f"Left alone, having changed since: {quoted_list(undone.spared)}.")
    return " ".join(sentences)
