"""Reporting, listing, deciding and deleting findings."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from uuid import UUID

from django.db.models import Count, Q, QuerySet

from accounts.actor import Actor
from memory.common import limits
from memory.common.inputs import clean_choice, clean_line, clean_text
from memory.common.refusals import Invalid, LimitReached, Overtaken
from memory.common.vocabulary import LIVE_FINDING_STATUSES, FindingStatus, Source
from memory.core import visibility
from memory.core.access import Need, by_id, require, require_project, visible_scopes, with_inherited
from memory.core.changes import Change, State, writing
from memory.core.findings.places import Place, open_findings_in, place_of
from memory.core.findings.quotes import corrects_finding
from memory.core.memories import editing, slots
from memory.core.screening import clean_run, refuse_secrets
from memory.core.snapshot.current import current_snapshot
from memory.models import Action, Finding, Memory, Scope

LIVE, ALL = "live", "all"
STATUS_FILTERS = [*FindingStatus, LIVE, ALL]

_IS_LIVE = Q(status__in=LIVE_FINDING_STATUSES)


@dataclass(frozen=True)
class Reading:
    """A finding with its current status. `source` is where its quoted rule is written, if anywhere."""

    finding: Finding
    source: Place | None
    # The Corrections that a decision has just archived.
    archived: Sequence[Memory] = ()

    @property
    def status(self) -> FindingStatus:
        stored = FindingStatus(self.finding.status)
        return FindingStatus.OPEN if stored == FindingStatus.QUESTION and self.source else stored


@dataclass(frozen=True)
class Reported:
    reading: Reading
    duplicate: bool
    warnings: list[str]


def reader(actor: Actor, scope: Scope) -> Callable[[Finding], Reading]:
    """A function that makes a `Reading` of a finding without a query. Do not use it inside a write."""
    scopes = with_inherited(actor, scope)
    return lambda finding: Reading(finding, place_of(scopes, finding.rule) if finding.rule else None)


def list_findings(actor: Actor, scope: Scope, *, status: str = ALL) -> QuerySet[Finding]:
    """Newest first. `status` filters by `Reading.status`, not the stored one. `live` is open or question."""
    require(actor, scope, Need.READ)
    if status not in STATUS_FILTERS:
        raise Invalid.about("status", f"must be one of: {', '.join(STATUS_FILTERS)}.")
    findings = visibility.readable_findings(actor, scope).order_by("-created_at", "id")
    if status == ALL:
        return findings
    if status == LIVE:
        return findings.filter(_IS_LIVE)
    if status in (FindingStatus.RESOLVED, FindingStatus.DISMISSED):
        return findings.filter(status=status)
    answered = open_findings_in(current_snapshot(with_inherited(actor, scope))).answered_questions
    reads_open = Q(status=FindingStatus.OPEN) | Q(pk__in=answered)
    return findings.filter(_IS_LIVE, reads_open if status == FindingStatus.OPEN else ~reads_open)


def waiting_findings(actor: Actor, scope: Scope) -> Counter[UUID]:
    """How many findings are open or questions, by scope id. For the organization, in all its projects."""
    require(actor, scope, Need.READ)
    scopes = visible_scopes(actor) if scope.is_organization else [scope]
    live = Finding.objects.filter(_IS_LIVE, scope__in=scopes)
    return Counter(dict(live.values_list("scope").annotate(Count("pk"))))


def get_finding(actor: Actor, scope: Scope, ref: str) -> Finding:
    """`ref` is an id, or its first 8 or more characters."""
    return by_id(list_findings(actor, scope), ref, "finding")


def report_finding(
    actor: Actor,
    scope: Scope,
    *,
    title: str,
    detail: str,
    rule: str = "",
    run: str = "",
    not_secret: bool = False,
) -> Reported:
    """Store a finding. If the same one is already open or a question, return that one instead.

    Another author's undecided finding does not count, since the reply would give it away.
    """
    require(actor, scope, Need.REPORT)
    require_project(scope, "findings")
    texts = {
        "title": clean_line(title, "title", limit=limits.TITLE_CHARS),
        "detail": clean_text(detail, "detail", limit=limits.CONTENT_CHARS),
        "rule": clean_text(rule, "rule", limit=limits.CONTENT_CHARS, required=False),
    }
    run, warnings = clean_run(actor, run)
    with writing(actor, Need.REPORT, scope) as change:
        refuse_secrets(actor, texts, not_secret=not_secret)
        finding = visibility.findings_known_to(actor.key, scope).filter(_IS_LIVE, **texts).first()
        duplicate = finding is not None
        if finding is None:
            _refuse_past_limit(actor, scope)
            finding = scope.findings.create(
                **texts,
                status=FindingStatus.QUESTION if texts["rule"] else FindingStatus.OPEN,
                author=actor.name,
                key=actor.key,
                run=run,
                created_at=change.now,
                updated_at=change.now,
            )
            change.record(scope.pk, finding, Action.REPORT, after=_state(finding))
    return Reported(reader(actor, scope)(finding), duplicate, warnings)


def _refuse_past_limit(actor: Actor, scope: Scope) -> None:
    undecided = scope.findings.filter(_IS_LIVE, key=actor.key, decided_by="")
    if actor.is_agent and undecided.count() >= limits.UNDECIDED_PER_KEY:
        raise LimitReached(
            f"This key has {limits.UNDECIDED_PER_KEY} undecided findings in this project, which is the "
            "limit. Some must be answered, resolved or dismissed first."
        )


def what_became_of(reported: Reported) -> str:
    """A message for whoever reported the finding: how it was stored, and who can read it."""
    finding, stored = reported.reading.finding, _how_it_was_stored(reported)
    if not finding.awaits_review:
        return stored
    readers = "no agent reads it" if finding.scope.hold_learned else "other people's agents do not read it"
    return f"{stored} Until a person accepts it, {readers}."


def _how_it_was_stored(reported: Reported) -> str:
    reading = reported.reading
    if reported.duplicate:
        return "Not stored again: this finding has already been reported."
    if reading.status == FindingStatus.OPEN:
        return "Stored as open: the quoted rule was found." if reading.source else "Stored as open."
    return (
        "Stored as a question for a person: no source of rules has that quote "
        f"(a quote needs {limits.LEAST_QUOTE_CHARS} characters or more, word for word)."
    )


def decide_finding(actor: Actor, scope: Scope, ref: str, *, status: str, shown: str = "") -> Reading:
    """Set a finding's status. Setting `question` withdraws the decision, so its quote is looked up again.

    `shown` is the stored status that the caller saw. A decision made since then is not overwritten.
    """
    with writing(actor, Need.WRITE, scope) as change:
        finding = get_finding(actor, scope, ref)
        asking = clean_choice(status, "status", FindingStatus) == FindingStatus.QUESTION
        if asking and not finding.rule:
            raise Invalid("Only a finding that quotes a rule can be a question.", field="status")
        if shown and finding.status not in (shown, status):
            raise Overtaken(
                f"Not changed to {status}: {finding.decided_by or 'someone'} set “{finding.title}” "
                f"to {finding.status} after this list was loaded."
            )
        # An agent's finding may be open from the start. Setting it to open then confirms it.
        if status != finding.status or (finding.awaits_review and not asking):
            before = _state(finding)
            finding.status, finding.updated_at = status, change.now
            finding.decided_by = "" if asking else actor.name
            finding.save(update_fields=["status", "decided_by", "updated_at"])
            change.record(scope.pk, finding, Action.DECIDE, before, _state(finding))
            if status in (FindingStatus.OPEN, FindingStatus.RESOLVED):
                _archive_corrections(change, scope, finding)
    return replace(reader(actor, scope)(finding), archived=change.touched(Action.ARCHIVE))


def _archive_corrections(change: Change, scope: Scope, finding: Finding) -> None:
    """The finding is a bug after all, so no memory may go on telling agents that it was rejected."""
    memories = slots.active(scope, Source.MANUAL).defer("folded")
    wrong = [memory for memory in memories if corrects_finding(memory.title, memory.content, finding.title)]
    editing.archive_active(change, wrong)


def delete_finding(actor: Actor, scope: Scope, ref: str) -> UUID:
    """Move the finding to the trash, and return the batch for Undo."""
    with writing(actor, Need.WRITE, scope) as change:
        finding = get_finding(actor, scope, ref)
        change.trash(finding, _state(finding))
    return change.batch


def bring_back(change: Change, finding: Finding) -> bool:
    """Take a finding out of the trash. Returns False if it has been reported again since."""
    texts = {"title": finding.title, "detail": finding.detail, "rule": finding.rule}
    known = visibility.findings_known_to(finding.key, change.scopes[finding.scope_id])
    if finding.status in LIVE_FINDING_STATUSES and known.filter(_IS_LIVE, **texts):
        return False
    change.untrash(finding, _state(finding))
    return True


def erase_finding(actor: Actor, scope: Scope, ref: str) -> None:
    """Erase a finding for good. Exports, backups, and memories or rules written from it keep their text."""
    with writing(actor, Need.ADMINISTER, scope) as change:
        finding = get_finding(actor, scope, ref)
        change.record(scope.pk, finding, Action.ERASE, before=_state(finding))
        trashed = Finding.with_trash.filter(scope=scope, trashed_at__isnull=False)
        trashed.filter(title=finding.title, detail=finding.detail).delete()
        finding.delete()


def _state(finding: Finding) -> State:
    return {"status": finding.status}
