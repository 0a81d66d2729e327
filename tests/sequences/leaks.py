"""Erased text shows nowhere, and text that awaits review reaches no agent but its author's."""

import json

from django.db.models import Q

from memory.core import activity
from memory.core.briefing.composing import compose
from memory.core.briefing.plan import render
from memory.core.memories.reading import list_memories
from memory.core.review.queue import review_queue
from memory.core.runs.receipts import list_receipts
from memory.core.runs.replay import replay
from memory.core.search.results import search
from memory.models import FileRevision, Finding, Flag, KnowledgeFile, Memory, Revision
from memory.wire.review import review_items
from tests.sequences.choices import EVERY_WORD, FLAG_REASON
from tests.sequences.states import exported


def texts_of(memories):
    """Their titles and contents, in every version."""
    versions = [*memories, *Revision.objects.filter(memory__in=memories)]
    return {text for version in versions for text in (version.title, version.content)}


def contents_of(memories):
    return {version.content for version in [*memories, *Revision.objects.filter(memory__in=memories)]}


def only_in(memories):
    """The texts of these memories that nobody has also written somewhere else."""
    elsewhere = texts_of(Memory.objects.exclude(pk__in=[memory.pk for memory in memories]))
    elsewhere |= {*Flag.objects.exclude(memory__in=memories).values_list("correction", flat=True)}
    elsewhere |= {*Finding.objects.values_list("rule", flat=True)}
    return _not_within(texts_of(memories), elsewhere)


def only_in_file(file):
    """Its entries, in every version, but for those that an import has copied to another file."""

    def entries(files):
        versions = [*files, *FileRevision.objects.filter(file__in=files)]
        return {entry for version in versions for entry in version.content.split("\n") if entry}

    return entries([file]) - entries(KnowledgeFile.objects.exclude(pk=file.pk))


def erased_text_is_gone(team, erased, rows):
    if not erased:
        return
    _assert_absent(erased, {"the database": str(rows)})
    for scope in team.scopes:
        lines = activity.list_activity(team.admin, scope).lines
        named = [vars(step.thing) for line in lines for step in line.steps if step.thing]
        _assert_absent(erased, {"activity": str(named), **_shown(team.admin, scope)})


def held_text_reaches_no_agent(team, now):
    flagged = {flag["memory"] for flag in now.flags.values() if not flag["decision"]}
    for scope in team.projects:
        notes = {pk for pk, m in now.memories.items() if (m["scope"], m["source"]) == (scope.pk, "learned")}
        texts = {FLAG_REASON} if scope.hold_learned else set()
        if ids := notes if scope.hold_learned else notes & flagged:
            held = Memory.objects.filter(pk__in=ids)
            texts |= _not_within(texts_of(held), _readable_beside(held))
        if texts:
            shown = _shown(team.actor("agent", scope), scope)
            _assert_absent(texts, shown)


def signed(actor, text):
    """The text with a word that no other author writes, if an agent writes it."""
    return f"{text} Says the agent of {actor.key.maker.email}." if actor.key else text


def notes_by(actor):
    """Those that an agent of this person wrote, or learned again."""
    theirs = Q(key__maker=actor.person_id) | Q(confirmed_by__key__maker=actor.person_id)
    return Memory.objects.filter(theirs, source="learned").distinct()


def unreviewed_text_stays_with_its_author(team, rows):
    stored = str(rows)
    for scope in team.projects:
        agents = [team.actor(who, scope) for who in ("agent", "member's agent")]
        for reader, writer in (agents, reversed(agents)):
            others = scope.memories.filter(source="learned").exclude(pk__in=notes_by(reader).values("pk"))
            texts = _not_within(texts_of(others), _readable_beside(others))
            if (signature := signed(writer, "").strip()) in stored:
                texts.add(signature)
            if texts:
                _assert_absent(texts, _shown(reader, scope))


def drafts_stay_with_their_authors(team):
    for scope in team.projects:
        drafts = scope.files.filter(trashed_at=None).exclude(author="")
        for draft in drafts:
            teams = scope.files.filter(path=draft.path, author="", trashed_at=None).first()
            assert draft.base == (teams.content if teams else "")
        for reader in (team.actor(who, scope) for who in ("agent", "member's agent") if drafts):
            hidden = drafts if scope.hold_learned else drafts.exclude(author=reader.key.author)
            # A receipt still shows a version that was the team's when it was sent.
            others = KnowledgeFile.objects.exclude(pk__in=hidden)
            readable = [*others, *FileRevision.objects.filter(file__in=others)]
            texts = {text for draft in hidden for text in (draft.path, *draft.content.split("\n\n"))}
            known = {*(file.path for file in others), *(version.content for version in readable)}
            _assert_absent(_not_within(texts, known), _shown(reader, scope))


def _readable_beside(held):
    """What an agent may read all the same: it was once approved, or also stands somewhere else."""
    homes = held.values("scope")
    others = Memory.objects.exclude(pk__in=held).filter(Q(scope__in=homes) | Q(source="manual"))
    return {
        *texts_of(others),
        *(
            text
            for pair in Revision.objects.filter(source="manual").values_list("title", "content")
            for text in pair
        ),
        *Flag.objects.values_list("correction", flat=True),
        *Finding.objects.values_list("rule", flat=True),
    }


def _shown(actor, scope):
    queued = [(scope, item) for item in review_queue(actor, scope)]
    shown = {
        "the list": str([vars(memory) for memory in list_memories(actor, scope, status="all")]),
        "search": str(search(actor, scope, EVERY_WORD).hits),
        "review": json.dumps(review_items(actor, queued), ensure_ascii=False, default=str),
        "the export": exported(actor, scope).decode(),
    }
    if scope.project:
        shown["the briefing"] = compose(actor, scope).text
        shown["a receipt"] = "".join(render(replay(actor, sent)) for sent in list_receipts(actor, scope))
    return shown


def _not_within(texts, others):
    return {text for text in texts if not any(text in other for other in others)}


def _assert_absent(texts, places):
    assert not [(text[:70], place) for text in texts for place, shown in places.items() if text in shown]
