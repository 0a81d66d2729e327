"""What holds after every step: the limits, the index, and the flags."""

from collections import Counter
from contextlib import contextmanager
from dataclasses import fields
from unittest import mock

from django.db.models import Q

from memory.common.expiry import has_passed
from memory.common.limits import LEARNED_BYTES
from memory.common.vocabulary import Source
from memory.core import visibility
from memory.core.files.outdated import outdated
from memory.core.findings.places import open_findings_in
from memory.core.search.scoring import score_texts
from memory.core.similarity.look_alikes import find_look_alikes
from memory.core.snapshot.authors import EVERY_AUTHOR
from memory.core.snapshot.cache import Cache
from memory.core.snapshot.current import current_snapshot
from memory.core.snapshot.entry import Mark
from memory.models import Event, Memory
from tests.review_items import tally_is_the_queue
from tests.sequences import leaks
from tests.sequences.choices import CONTENTS, EVERY_WORD, PATHS


def limits_hold(team, now):
    for scope in team.scopes:
        active = [m for m in now.memories.values() if (m["scope"], m["status"]) == (scope.pk, "active")]
        manual, notes = (
            [(m["title"], m["content"], *sorted(m["paths"])) for m in active if m["source"] == source]
            for source in (Source.MANUAL, Source.LEARNED)
        )
        assert len(manual) <= scope.max_memories
        assert scope.project or not notes
        for author in (team.admin, team.actor("member", scope)):
            own = leaks.notes_by(author).filter(scope=scope, status="active")
            texts = [text for note in own for text in (note.title, note.content, *note.paths)]
            assert len("".join(texts).encode()) <= LEARNED_BYTES
        assert len(set(manual)) == len(manual), "A memory is there twice."
        said = Counter((memory["content"], *sorted(memory["paths"])) for memory in active)
        assert all(said[note[1:]] == 1 for note in notes), "A note repeats an active text."


def expiries_are_watched(team, now, time):
    """None has passed, and each scope will notice its next."""
    for scope in team.scopes:
        active = [m for m in now.memories.values() if (m["scope"], m["status"]) == (scope.pk, "active")]
        if ends := [m["expires_at"] for m in active if m["expires_at"]]:
            assert scope.next_expiry
            assert time < scope.next_expiry <= min(ends)


def nothing_expired_is_indexed(team, time):
    """Even before anything has archived it."""
    for scope in team.scopes:
        now = current_snapshot(team.reach(scope))
        assert not [e.title for e in [*now.memories, *now.notes.values()] if has_passed(e.expires_at, time)]


class Worker:
    """Another process's indexes. Using them leaves this one's as they are."""

    def __init__(self):
        self._indexes = Cache()

    @contextmanager
    def serving(self):
        with mock.patch("memory.core.snapshot.cache._cache", self._indexes):
            yield


def index_is_as_if_new(team):
    reaches = [team.reach(scope) for scope in team.scopes]
    with Worker().serving():
        afresh = [_answers(scopes) for scopes in reaches]
    assert [_answers(scopes) for scopes in reaches] == afresh
    tally_is_the_queue(team.admin)


def _answers(scopes):
    now = current_snapshot(scopes)
    scores = score_texts(scopes, EVERY_WORD, None, memories=True, notes_of=EVERY_AUTHOR, files=True).scores
    return {
        **{field.name: getattr(now, field.name) for field in fields(now) if field.repr},
        "file_names": now.file_names,
        "outdated": outdated(now),
        "open_findings": open_findings_in(now).by_author,
        "answered_questions": set(open_findings_in(now).answered_questions),
        "scores": {key: round(score, 9) for key, score in scores.items()},
        "look-alikes": [
            _alike(scopes, "Handbook", content, paths) for content in CONTENTS for paths in PATHS[:2]
        ],
    }


def _alike(scopes, title, content, paths, but=""):
    return {
        (entry.id, reason)
        for entry, reason in find_look_alikes(scopes, title, content, paths, but=but, notes=True)
    }


def stored_pairs_are_as_if_new(team):
    """Once the queues have been read."""
    for scope in team.scopes:
        scopes = team.reach(scope)
        afresh = {
            (frozenset([entry.id, other]), reason)
            for now in [current_snapshot(scopes)]
            for entry in [*now.own.values(), *now.notes.values()]
            for other, reason in _alike(scopes, entry.title, entry.content, entry.paths, but=entry.id)
        }
        stored = scope.pairs.values_list("first", "second", "reason")
        assert {(frozenset(map(str, ids)), reason) for *ids, reason in stored} == afresh


def open_flags_wait_in_a_queue(team, now):
    """Exactly those on active memories: the others rest."""
    undecided = [flag for flag in now.flags.values() if not flag["decision"]]
    waiting = [flag for flag in undecided if now.memories[flag["memory"]]["status"] == "active"]
    queued = [flag_id for *_, flag_ids in now.queue.elements() for flag_id in flag_ids]
    assert sorted(queued) == sorted(str(flag["pk"]) for flag in waiting), "A flag is in no queue."
    for scope in team.scopes:
        here = {scope.pk for scope in team.reach(scope)}
        marks = visibility.marks(team.admin, team.reach(scope), current_snapshot(team.reach(scope)))
        disputed = {pk for pk, mark in marks.items() if Mark.DISPUTED in mark.kinds}
        assert disputed == {str(flag["memory"]) for flag in waiting if flag["scope"] in here}
    # A flag on a project's memory must mark it there, and not in some other place.
    homes = {(now.memories[flag["memory"]]["scope"], flag["scope"]) for flag in undecided}
    assert all(home in (queue, team.scopes[-1].pk) for home, queue in homes), "A flag was left behind."


def no_flag_was_lost(before, after, *, deciding=False, merging=False, erases=(), events=()):
    """Between two moments, one step apart. `events` are that step's."""
    superseded = {event.subject_id for event in events if event.action == "supersede"}
    undoing = any(event.action == "undo" for event in events)
    for pk, flag in before.flags.items():
        if flag["decision"]:
            continue
        if pk not in after.flags:
            erased = flag["memory"] not in after.memories or flag["correction"] in erases
            assert erased or _import_was_undone(pk, events), "An open flag has vanished."
        elif after.flags[pk]["decision"]:
            corrected = after.memories[after.flags[pk]["memory"]]["content"] == flag["correction"]
            assert deciding or corrected, "A flag was closed, though nobody decided it."
        elif not undoing and _home(after, pk) != _home(before, pk):
            assert after.flags[pk]["scope"] == _home(after, pk), "A flag has not moved with its fact."
        elif after.flags[pk]["memory"] in superseded:
            left = Memory.objects.get(pk=after.flags[pk]["memory"])
            reach = Q(scope=left.scope_id) | Q(scope__project=None)
            still_said = Memory.objects.filter(reach, status="active", content_key=left.content_key).exists()
            assert not merging, "A flag has stayed on a merged copy."
            assert not still_said, "A flag has not followed its fact."


def _import_was_undone(flag_id, events):
    """Undoing an import removes the flags that it copied onto the organization's memories."""
    undone = any(event.action == "undo" and event.subject_id == flag_id for event in events)
    return undone and Event.objects.filter(subject_id=flag_id, action="import").exists()


def _home(moment, flag_id):
    return moment.memories[moment.flags[flag_id]["memory"]]["scope"]
