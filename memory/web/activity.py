"""The Activity page, which describes each recorded change in a sentence."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse

from accounts.actor import Actor, Door
from accounts.web.pages import render_page
from memory.common.vocabulary import Status
from memory.core.activity import Page, Step, Thing, list_activity, list_batch
from memory.core.settings import LABELS
from memory.models import Action, Event, Finding, KnowledgeFile, Memory, Scope
from memory.web.scopes import number_in, scope_url

VERBS = {
    Action.CREATE: "Added",
    Action.IMPORT: "Imported",
    Action.REMEMBER: "Learned",
    Action.EDIT: "Edited",
    Action.APPROVE: "Approved",
    Action.MOVE: "Moved",
    Action.ARCHIVE: "Archived",
    Action.PRUNE: "Pruned",
    Action.TRIM: "Trimmed",
    Action.SHARE: "Changed whose agents get",
    Action.SUPERSEDE: "Superseded",
    Action.RESTORE: "Restored",
    Action.DELETE: "Deleted",
    Action.ERASE: "Erased",
    Action.LAPSE: "Expired",
    Action.EXPIRE: "Removed",
    Action.UNDO: "Reverted",
    Action.CONFIGURE: "Configured",
    Action.APPEND: "Appended to",
    Action.UPLOAD: "Uploaded",
    Action.MAP: "Mapped",
    Action.REPORT: "Reported",
    Action.FLAG: "Flagged",
    Action.DECIDE: "Reviewed",
}

# For each kind of subject: the words before its name, the words if it has no name, and the plural.
_NOUNS = {
    "memory": ("", "a memory", "memories"),
    "knowledgefile": ("", "a file", "files"),
    "finding": ("the finding", "a finding", "findings"),
    "lostname": ("the missing name", "a name missing from the code", "names missing from the code"),
    "codemap": ("the code map of", "a code map", "code maps"),
    "flag": ("", "a memory", "memories"),
    "decision": ("the review of", "an item", "items"),
    "project": ("", "the project’s details", "projects’ details"),
    "scope": ("", "the settings", "settings"),
}

# Account events store the name of their subject, because the subject may since have been deleted.
_ACCOUNT_WORDS = {
    "project": {
        "create": "Created the project",
        "edit": "Edited the project",
        "delete": "Deleted the project",
    },
    "organization": {"edit": "Renamed the organization to"},
    "membership": {
        "create": "Added the member",
        "edit": "Changed the role of",
        "delete": "Removed the member",
    },
    "invitation": {"create": "Invited", "delete": "Withdrew the invitation of"},
    "apikey": {"create": "Made the key", "delete": "Revoked the key"},
}

# What a reviewer did, by the item's reason and the verdict. Older events have no verdict.
_DECISIONS = {
    ("flagged", "accept"): "Accepted a correction to",
    ("flagged", "keep"): "Dismissed the flags on",
    ("flagged", ""): "Closed the flags on",
    ("conflict", ""): "Kept both conflicting versions of",
    ("duplicate", ""): "Kept both versions of",
    ("learned", ""): "Stopped agents from saving again the text of",
    ("drift", ""): "Confirmed",
    ("stale", "keep"): "Confirmed",
}


@dataclass(frozen=True)
class Phrase:
    """One sentence of the page: the words, then the subject's name as a link, then a detail in brackets."""

    words: str
    name: str = ""
    url: str = ""
    detail: str = ""


def tab(request: HttpRequest, actor: Actor, scope: Scope) -> HttpResponse:
    filters = {name: request.GET.get(name, "") for name in ("who", "door", "action")}
    page = list_activity(actor, scope, start=number_in(request, "start"), **filters)
    choices = {"doors": [door.value for door in Door], "actions": sorted(VERBS.items(), key=lambda v: v[1])}
    return _render(request, page, filters=filters, filtered=any(filters.values()), **choices)


def batch(request: HttpRequest, actor: Actor, scope: Scope, batch: UUID) -> HttpResponse:
    page = list_batch(actor, scope, batch, start=number_in(request, "start"))
    return _render(request, page, batch=batch)


def _render(request: HttpRequest, page: Page, **context: Any) -> HttpResponse:
    # Each row is a line, its sentences, and whether it sums up several changes that can be listed one by one.
    rows = [
        (line, [_phrase(step) for step in line.steps], any(step.count > 1 for step in line.steps))
        for line in page.lines
    ]
    template = "memory/history/activity.html"
    return render_page(request, template, tab="activity", rows=rows, next_start=page.next_start, **context)


def _phrase(step: Step) -> Phrase:
    if "called" in (after := step.event.after or {}):
        words = _ACCOUNT_WORDS[step.event.subject][step.event.action]
        return Phrase(words, after["called"], detail=after["detail"])
    verb = VERBS[Action(step.event.action)]
    lead, nameless, several = _NOUNS[step.event.subject]
    if step.event.subject == "flag" and step.event.action != Action.FLAG:
        lead, nameless, several = "the flag on", "a flag", "flags"
    if step.event.action == Action.MAP:
        verb = "Wrote" if step.event.subject == "knowledgefile" else "Uploaded"
    if step.event.action == Action.DECIDE:
        verb, lead = _decision_words(step.event), lead if step.event.subject == "finding" else ""
    if step.count > 1:
        return Phrase(f"{verb} {step.count:,} {several}")
    if step.thing is None:
        return Phrase(f"{verb} {nameless}", detail=_detail(step.event))
    return Phrase(f"{verb} {lead}".strip(), str(step.thing), _url(step.thing), _detail(step.event))


def _decision_words(event: Event) -> str:
    after = event.after or {}
    if status := after.get("status"):
        if status in ("resolved", "dismissed"):
            return "Resolved" if status == "resolved" else "Dismissed"
        was_closed = (event.before or {}).get("status") in ("resolved", "dismissed")
        return "Reopened" if was_closed or status == "question" else "Confirmed"
    reason, verdict = after.get("reason", ""), after.get("verdict", "")
    return _DECISIONS.get((reason, verdict)) or _DECISIONS.get((reason, ""), "Reviewed")


def _detail(event: Event) -> str:
    before, after = event.before or {}, event.after or {}
    if event.subject == "scope":
        return ", ".join(
            f"{LABELS[name].lower()} from {_value(before[name])} to {_value(value)}"
            for name, value in after.items()
        )
    if event.action == Action.DECIDE:
        return "now a question" if after.get("status") == "question" else ""
    if event.action == Action.CONFIGURE:
        return f"{'now' if after['rules_source'] else 'no longer'} a source of rules"
    return _what_undo_did(event) if event.action == Action.UNDO else ""


def _what_undo_did(event: Event) -> str:
    before, after = event.before or {}, event.after or {}
    changed = {name for name in before.keys() & after.keys() if before[name] != after[name]}
    if event.subject in ("finding", "codemap"):
        return "brought back" if after else "removed"
    if "status" in changed:
        return "now in the trash" if after["status"] == Status.TRASHED else f"now {after['status']}"
    if "trashed" in changed:
        return "now in the trash" if after["trashed"] else "out of the trash"
    if "version" in changed:
        return "to an earlier version"
    return "moved back" if "scope" in changed else ""


def _value(setting: int | str) -> str:
    if isinstance(setting, str):
        return setting.title()
    return ("on" if setting else "off") if isinstance(setting, bool) else f"{setting:,}"


def _url(thing: Thing) -> str:
    match thing:
        case Memory():
            return scope_url(thing.scope, "memory", ref=thing.pk.hex)
        case KnowledgeFile() if thing.author and not thing.trashed_at:
            return f"{scope_url(thing.scope, 'file', path=thing.path)}?draft={thing.pk}"
        case KnowledgeFile() if not thing.trashed_at:
            return scope_url(thing.scope, "file-history", path=thing.path)
        case Finding():
            closed = thing.status in ("resolved", "dismissed")
            query = f"?status={thing.status}" if closed else ""
            return f"{scope_url(thing.scope, 'findings')}{query}#finding-{thing.pk}"
    return ""
