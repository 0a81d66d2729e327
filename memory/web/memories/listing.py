"""The Memory tab: its rows, search and filters, and the actions that apply to a whole filtered list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, Self
from urllib.parse import urlencode
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse, QueryDict
from django.utils import timezone
from django.utils.timesince import timesince
from django.views.decorators.cache import never_cache
from django_htmx.http import push_url, replace_url

from accounts.actor import Actor
from accounts.web.pages import htmx, paginate, render_page
from memory.common.expiry import written
from memory.common.inputs import clean_choice
from memory.common.limits import MOST_SLOTS, PRUNED_DAYS, TRASH_DAYS
from memory.common.vocabulary import ArchiveReason, Category, Importance, Source, Status
from memory.core.access import Need, allows, with_inherited
from memory.core.briefing.composing import budget_warnings
from memory.core.memories import notes, reading, sources
from memory.core.memories.history import last_archivings
from memory.core.memories.notes import archive_notes, find_notes
from memory.core.memories.pruned import limit_for, list_pruned, restore_pruned, summarize
from memory.core.memories.slots import usage
from memory.core.runs import counting, runs
from memory.core.search.literal import matching_or_named
from memory.core.snapshot.entry import Marks
from memory.core.visibility import marks_in
from memory.models import Event, Memory, Scope
from memory.web.feedback import counted, listing_sentences, toast, what_was_pruned
from memory.web.scopes import scope_url

_WHY_ARCHIVED: dict[str, str] = {
    ArchiveReason.PERSON: "archived",
    ArchiveReason.PRUNED: "archived: pruned to free a slot",
    ArchiveReason.TRIMMED: "archived: trimmed for newer notes",
    ArchiveReason.SUPERSEDED: "archived: superseded by a memory",
    ArchiveReason.EXPIRED: "archived: expired",
    ArchiveReason.REMOVED: "archived: removed from its file",
}


class Row:
    """One memory in the list. Ids and times are text already, because a template formats them slowly."""

    def __init__(self, memory: Memory, scope: Scope, marks: Marks | None, archiving: Event | None) -> None:
        self.id, self.title, self.content = memory.id.hex, memory.title, memory.content
        self.importance, self.status, self.paths = memory.importance, memory.status, memory.paths
        self.author, self.run, self.marks, self.commands = memory.author, memory.run, marks, memory.commands
        self.category = Category(memory.category).wording
        self.until = written(memory.expires_at) if memory.expires_at else ""
        self.learned = memory.source == Source.LEARNED
        self.inherited = memory.scope_id != scope.pk
        self.file = (memory.origin or {}).get("file", "")
        self.actions: list[str] = []
        self.bulk_actions = ""
        self.why_archived = _WHY_ARCHIVED.get(memory.archive_reason, "")
        if archiving:
            self.why_archived = f"archived by {archiving.actor}"
        moment = memory.trashed_at or memory.created_at
        self.moment, self.age = moment.isoformat(timespec="minutes"), _age(moment)
        sent = getattr(memory, "last_sent", None)
        self.last_sent = _age(sent.at) if sent else ""
        self.runs = 0
        # A learned note links to the other notes of the same key, and to those of the same run.
        by_key = {"view": "auto", "key": memory.key_id.hex} if self.learned and memory.key_id else {}
        by_run = {"view": "auto", **by_key, "run": memory.run} if self.learned and memory.run else {}
        self.key_query, self.run_query = urlencode(by_key), urlencode(by_run)


def _offers(actor: Actor, scope: Scope) -> Callable[[Memory], tuple[list[str], str]]:
    """Return a function that gives a memory's own buttons, and its actions in the selection bar."""
    allowed = {
        owner.pk: {need for need in Need if allows(actor, owner, need)}
        for owner in with_inherited(actor, scope)
    }
    may_move = all(Need.WRITE in needs for needs in allowed.values()) and not scope.is_organization

    def offer(memory: Memory) -> tuple[list[str], str]:
        actions = [action for action, need in actions_on(memory).items() if need in allowed[memory.scope_id]]
        in_bulk = [action for action in actions if action not in ("edit", "erase")]
        if "edit" in actions:
            in_bulk += ["importance", "paths"]
            in_bulk += ["move"] if may_move and memory.scope_id == scope.pk else []
        return actions, " ".join(in_bulk)

    return offer


def rows_of(actor: Actor, scope: Scope, memories: Sequence[Memory]) -> list[Row]:
    offer = _offers(actor, scope)
    marks = marks_in(actor, scope, {str(memory.pk) for memory in memories})
    archivings = last_archivings(actor, memories)
    rows = [Row(m, scope, marks.get(str(m.pk)), archivings.get(m.pk)) for m in memories]
    sent = counting.runs_by_memory(scope, [memory.pk for memory in memories])
    for row, memory in zip(rows, memories, strict=True):
        row.runs = sent[str(memory.pk)]
        row.actions, row.bulk_actions = offer(memory)
    return rows


def _shared_by(rows: Sequence[Row]) -> dict[str, Any]:
    """The values that every row has, which the list shows once."""
    values = {
        name: {getattr(row, name) for row in rows} for name in ("category", "importance", "author", "age")
    }
    return {name: found.pop() for name, found in values.items() if len(found) == 1 < len(rows)}


def _age(moment: datetime) -> str:
    now = timezone.now()
    return "just now" if now - moment < timedelta(minutes=1) else f"{timesince(moment, now, depth=1)} ago"


def actions_on(memory: Memory) -> dict[str, Need]:
    """The actions that apply to the memory as it is now, each with the permission that it needs."""
    if memory.status == Status.TRASHED:
        return {"restore": Need.WRITE, "erase": Need.ADMINISTER}
    active = memory.status == Status.ACTIVE
    actions = {"archive" if active else "restore": Need.ARCHIVE, "delete": Need.WRITE}
    if memory.source == Source.MANUAL:
        actions["edit"] = Need.WRITE
    elif active:
        actions["approve"] = Need.REVIEW
    return actions


PAGE_SIZE = 50


class View(StrEnum):
    MEMORIES = "memories"
    AUTO = "auto"
    PRUNED = "pruned"
    TRASH = "trash"


@dataclass(frozen=True)
class Selection:
    """The list, search, filters and page that the user chose. Each field is a query parameter."""

    view: str = View.MEMORIES
    q: str = ""
    category: str = ""
    importance: str = ""
    source: str = ""
    applies: str = ""
    path: str = ""
    # A source, as `core.memories.sources` names it. Only the Memories view is browsed by source.
    place: str = ""
    key: str = ""
    run: str = ""
    archived: str = ""
    unsent: str = ""
    sort: str = reading.Sort.NEWEST
    page: str = "1"

    @classmethod
    def of(cls, parameters: QueryDict) -> Self:
        chosen = cls(**{f.name: parameters.get(f.name) or str(f.default) for f in fields(cls)})
        return chosen if chosen.view == View.MEMORIES else replace(chosen, place="")

    @property
    def filters(self) -> dict[str, str]:
        filters = {"query": self.q.strip(), "category": self.category, "importance": self.importance}
        filters |= {"applies": self.applies, "path": self.path.strip()}
        if self.view == View.AUTO:
            return {**filters, "key": self.key, "run": self.run}
        return {**filters, "source": self.source}

    @property
    def is_ranked(self) -> bool:
        """Whether the search also lists related memories, as an agent's search would find them.

        That search covers only active memories, so the trash and the pruned list match the exact text. So do
        the notes of one key or run, because their Archive button acts on every note that matches.
        """
        listed = self.view == View.MEMORIES or (self.view == View.AUTO and not self.key and not self.run)
        return listed and bool(self.q.strip())

    def url(self, address: str, **changes: str) -> str:
        """The address with this selection as its query. It leads to the first page, unless given a `page`."""
        chosen = vars(self) | {"page": "1"} | changes
        query = urlencode({f.name: chosen[f.name] for f in fields(self) if chosen[f.name] != f.default})
        return f"{address}?{query}" if query else address


# Without `never_cache`, the Back button would show the list as it was before the user's changes.
@never_cache
def memory_tab(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    selection = Selection.of(request.GET)
    # Page through ids only. For whole rows, the database would read and sort all of them to get one page.
    candidates = _candidates(actor, scope, selection)
    ids, related = _ids(actor, scope, selection, candidates)
    page = paginate(request, ids, PAGE_SIZE)
    shown = Memory.objects.defer("folded").select_related("last_sent").in_bulk(list(page))
    rows = rows_of(actor, scope, [shown[pk] for pk in page if pk in shown])
    path, in_use = request.path, usage(actor, scope)
    context: dict[str, Any] = {
        "tab": "memory",
        "selection": selection,
        "filtered": any(selection.filters.values()) or bool(selection.place) or bool(selection.unsent),
        "page": page,
        "rows": rows,
        "shared": _shared_by(rows),
        "matching_url": selection.url(scope_url(scope, "all-matching")),
        "categories": list(Category),
        "matches": page.paginator.count - len(related),
        "related": len(related),
        "related_ids": {pk.hex for pk in related},
        "selectable": any(row.bulk_actions for row in rows),
        # Each row builds its URLs from this prefix, which is faster than calling `reverse` for each.
        "rows_url": scope_url(scope, "add"),
        "view_urls": {view.value: selection.url(path, view=view, place="", key="", run="") for view in View},
        "usage": in_use,
        "pruned": _pruned_notice(actor, scope, in_use.used),
        "pruned_days": PRUNED_DAYS,
        "trashed": reading.list_trash(actor, scope).count(),
        "trash_days": TRASH_DAYS,
        "warnings": budget_warnings(actor, scope),
        "may_write": allows(actor, scope, Need.WRITE),
    }
    if selection.view == View.MEMORIES:
        context |= _sources(actor, scope, selection, candidates, path)
    if selection.view == View.AUTO and (selection.key or selection.run):
        context["origin"] = _origin(actor, scope, selection, path)
    if not htmx(request):
        context |= {"importances": list(Importance), "sources": list(Source)}
        return render_page(request, "memory/tab/page.html", **context)
    response = render_page(request, "memory/tab/update.html", **context)
    # Following a link adds a browser history entry. Typing in a filter or a refresh replaces the current one.
    keep_in_url = replace_url if htmx(request).trigger in ("filters", "listing") else push_url
    return keep_in_url(response, selection.url(path, page=str(page.number)))


@never_cache
def all_matching(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    """The id and bulk actions of every match, on any page.

    An action then names these ids, so it never takes a memory that was added after the user selected.
    """
    selection, offer = Selection.of(request.GET), _offers(actor, scope)
    ids, related = _ids(actor, scope, selection, _candidates(actor, scope, selection))
    matches = Memory.objects.only("scope", "status", "source").in_bulk(set(ids) - set(related))
    actions = {pk.hex: offer(matches[pk])[1] for pk in ids if pk in matches}
    return JsonResponse({pk: offered for pk, offered in actions.items() if offered})


def _sources(
    actor: Actor, scope: Scope, selection: Selection, candidates: QuerySet[Memory], path: str
) -> dict[str, Any]:
    """The context for the list of sources. Each count is the number of matches that its link leads to."""
    matches = matching_or_named(candidates, selection.q) if selection.is_ranked else candidates
    is_narrowed = any([*selection.filters.values(), selection.archived, selection.unsent])
    if is_narrowed:
        counts = sources.count_by_place(matches, scope)
    else:
        counts = sources.count_active_by_place(actor, scope)

    def link(node: sources.Node) -> dict[str, Any]:
        is_open = node.place.endswith(":") or sources.contains(node.place, selection.place)
        url = selection.url(path, place=node.place)
        return {"node": node, "url": url, "below": [link(child) for child in node.children if is_open]}

    everything = sources.Node("", "All sources", counts.total(), [])
    return {
        "source_links": [link(node) for node in (everything, *sources.tree(counts))],
        "place_label": sources.NOT_IMPORTED.get(selection.place)
        or selection.place.strip(":").replace(":", ": ", 1)
        or "Imported files",
        "own_count": counts.total() - counts["learned"] - counts["organization"],
        "counts": counts,
    }


def _origin(actor: Actor, scope: Scope, selection: Selection, path: str) -> dict[str, Any]:
    """The context for the banner shown when the notes are filtered to one key or run."""
    of_key = notes.find_notes(actor, scope, key=selection.key)
    return {
        "key_name": of_key.values_list("author", flat=True).first(),
        "active": notes.find_notes(actor, scope, **selection.filters).filter(status=Status.ACTIVE).count(),
        "any_key_url": selection.url(path, key=""),
        "any_run_url": selection.url(path, run=""),
        "archive_url": selection.url(scope_url(scope, "archive-notes")),
        "runs_url": selection.url(scope_url(scope, "notes-sent")),
    }


def _candidates(actor: Actor, scope: Scope, selection: Selection) -> QuerySet[Memory]:
    """The memories that pass the filters, before the choice of a source and before a ranked search."""
    memories = _memories(actor, scope, replace(selection, q="") if selection.is_ranked else selection)
    # A key's or a run's notes are listed in full, because their Archive button acts on all of them.
    if selection.unsent and not (selection.key or selection.run):
        memories = memories.exclude(counting.was_sent(scope))
    return reading.in_order(memories, selection.sort)


def _ids(
    actor: Actor, scope: Scope, selection: Selection, memories: QuerySet[Memory]
) -> tuple[Any, list[UUID]]:
    """Return the ids of all results in order, and the ids among them that are only related to the query."""
    if selection.place:
        memories = sources.from_place(memories, scope, selection.place)
    if not selection.is_ranked:
        return memories.values_list("pk", flat=True), []
    matches, related = reading.find_among(actor, scope, memories, selection.q)
    return matches + related, related


def _memories(actor: Actor, scope: Scope, selection: Selection) -> QuerySet[Memory]:
    match clean_choice(selection.view, "view", View):
        case View.MEMORIES:
            status = reading.ALL if selection.archived else Status.ACTIVE
            memories = reading.list_memories(actor, scope, status=status, inherited=True)
        case View.AUTO:
            statuses = [Status.ACTIVE, Status.ARCHIVED] if selection.archived else [Status.ACTIVE]
            return notes.find_notes(actor, scope, **selection.filters).filter(status__in=statuses)
        case View.PRUNED:
            memories = list_pruned(actor, scope)
        case View.TRASH:
            memories = reading.list_trash(actor, scope)
    return reading.narrow(memories, **selection.filters)


def _pruned_notice(actor: Actor, scope: Scope, used: int) -> dict[str, Any] | None:
    if not (summary := summarize(actor, scope)):
        return None
    limit = limit_for(scope, used + summary.count)
    return {
        "count": summary.count,
        "text": what_was_pruned(summary),
        "limit": limit,
        "fitting": min(summary.count, limit - used),
        "may_restore": allows(actor, scope, Need.CONFIGURE),
    }


def restore_all_pruned(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    restored = restore_pruned(actor, scope)
    if not restored.memories and not restored.repeats:
        return toast(request, "Nothing that was pruned lately is left to restore.")
    sentences = [f"Raised the limit to {restored.raised_to:,}."] if restored.raised_to else []
    if restored.memories:
        sentences.append(f"Restored {counted(len(restored.memories))}.")
    left = {
        "Left in the archive, since an active memory says the same": restored.repeats,
        f"Left in the archive, since {MOST_SLOTS:,} is the highest limit": restored.without_room,
        "Learned notes that said the same are now in the archive": restored.superseded_notes,
    }
    sentences += listing_sentences(left)
    return toast(request, " ".join(sentences), restored.batch)


def _notes_selection(request: HttpRequest) -> Selection:
    return replace(Selection.of(request.GET), view=View.AUTO)


def archive_matching_notes(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    outcome = archive_notes(actor, scope, **_notes_selection(request).filters)
    if not outcome.memories:
        return toast(request, "No active note matches, so nothing was archived.")
    notes = counted(len(outcome.memories), "note", "notes")
    return toast(request, f"Archived {notes}, which agents no longer get.", outcome.batch)


def where_sent(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    """List the runs that were sent any of the notes that match the filters."""
    selection = _notes_selection(request)
    page = max(1, int(selection.page)) if selection.page.isdecimal() and len(selection.page) < 7 else 1
    notes_found = find_notes(actor, scope, **selection.filters)
    sent, has_older = runs.runs_that_got_notes(actor, scope, notes_found, page)
    return render_page(
        request,
        "memory/tab/sent.html",
        tab="memory",
        selection=selection,
        sent=sent,
        note_count=notes_found.count(),
        page_size=runs.RECEIPTS_A_PAGE,
        notes_url=selection.url(scope_url(scope, "list"), archived="1"),
        number=page,
        has_older=has_older,
    )
