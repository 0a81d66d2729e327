"""Reporting that a memory is wrong."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet

from accounts.actor import Actor
from memory.common import limits
from memory.common.inputs import clean_text
from memory.common.refusals import Invalid, LimitReached
from memory.common.vocabulary import Source, Status
from memory.core.access import Need, by_id, require, with_inherited
from memory.core.changes import writing
from memory.core.screening import clean_run, refuse_secrets
from memory.core.visibility import by_author_of, known_memories
from memory.models import Action, Flag, Scope


@dataclass(frozen=True)
class Flagged:
    flag: Flag
    duplicate: bool
    warnings: list[str]

    @property
    def message(self) -> str:
        if self.flag.decision_id:
            return "Not stored: a reviewer has already decided this same flag."
        effect = "withheld" if self.flag.memory.source == Source.LEARNED else "marked as disputed"
        return (
            f"{'Already flagged' if self.duplicate else 'Flagged'}: it is {effect} until a reviewer decides."
        )


def flag_memory(
    actor: Actor,
    scope: Scope,
    ref: str,
    *,
    reason: str,
    correction: str = "",
    run: str = "",
    not_secret: bool = False,
) -> Flagged:
    """Flag a memory that the scope has or inherits. `correction` is the content that it should have."""
    require(actor, scope, Need.REPORT)
    if scope.is_organization and actor.is_agent:
        require(actor, scope, Need.WRITE)
    texts = {
        "reason": clean_text(reason, "reason", limit=limits.CONTENT_CHARS),
        "correction": clean_text(correction, "correction", limit=limits.CONTENT_CHARS, required=False),
    }
    run, warnings = clean_run(actor, run)
    scopes = with_inherited(actor, scope)
    # Lock the organization too, so that its memory cannot move while the flag is stored.
    with writing(actor, Need.REPORT, *scopes) as change:
        memory = by_id(known_memories(actor, scopes), ref, "memory")
        if memory.status != Status.ACTIVE:
            raise Invalid(f"Memory {memory.short_id} is archived, so it already reaches no briefing.")
        refuse_secrets(actor, texts, not_secret=not_secret)
        alike = memory.flags.filter(scope__in=scopes, memory_version=memory.version, **texts)
        if same := _same_flag(actor, alike):
            return Flagged(same, True, warnings)
        undecided = scope.flags.filter(key=actor.key, decision=None, memory__status=Status.ACTIVE)
        if actor.is_agent and undecided.count() >= limits.UNDECIDED_PER_KEY:
            raise LimitReached(
                f"This key has {limits.UNDECIDED_PER_KEY} undecided flags here, which is the limit. "
                "A reviewer has to decide some first."
            )
        flag = Flag.objects.create(
            scope=scope,
            memory=memory,
            memory_version=memory.version,
            author=actor.name,
            user_id=actor.person_id,
            key=actor.key,
            run=run,
            **texts,
        )
        change.record(scope.pk, flag, Action.FLAG, after={"memory": str(memory.pk)})
    return Flagged(flag, False, warnings)


def _same_flag(actor: Actor, alike: QuerySet[Flag]) -> Flag | None:
    """The flag that a new one would repeat: the author's own, or a decided one.

    Another author's open flag does not count, since this author's agents cannot read it.
    """
    if own := alike.filter(by_author_of(actor.key) if actor.key else Q()).first():
        return own
    if decided := alike.exclude(decision=None).first():
        # Hide the run's label, which another author wrote. The caller sent the rest of the text itself.
        decided.run = ""
    return decided
