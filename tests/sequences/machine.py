"""What a team and its agents do, in any order. `Steps.attempt` checks the promises after each."""

import sys
from contextlib import ExitStack
from datetime import timedelta
from itertools import cycle

from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from accounts.deletion import delete_project
from memory.core import settings, undo
from memory.core.access import project_scope
from memory.core.files import knowledge
from memory.core.findings.reports import report_finding
from memory.core.memories import editing, erasing, notes, shared_facts
from memory.core.memories.erasing import copies_of
from memory.core.review import decisions
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.core.review.queue import organization_queue
from memory.core.runs.receipts import serve_briefing
from memory.core.transfer.importing.imports import ImportRequest, Upload, run_import
from memory.models import Event
from tests.sequences import invariants, leaks
from tests.sequences.choices import (
    FLAG_REASON,
    contents,
    file_paths,
    importances,
    lifetimes,
    note_contents,
    paths,
    people,
    pick,
    picks,
    reporters,
    selections,
    titles,
    waits,
    writers,
)
from tests.sequences.repeatable import repeatable
from tests.sequences.states import exported, project_contents
from tests.sequences.steps import Steps
from tests.sequences.team import Team

facts = st.fixed_dictionaries(
    {"title": titles, "content": contents, "importance": importances, "paths": paths, "expires_at": lifetimes}
)
flags = st.fixed_dictionaries(
    {"who": reporters, "which": picks, "where": picks, "correction": st.just("") | contents}
)


def some(**filters):
    return precondition(
        lambda self: any(filters.items() <= m.items() for m in self.steps.now.memories.values())
    )


# For steps that end what can be undone in order, and would otherwise leave little to work on.
seldom = precondition(lambda self: len(self.steps.undoable) >= 3)


class Sequences(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.ending = ExitStack()
        self.clock = self.ending.enter_context(repeatable())
        self.team = Team()
        self.ending.callback(self.team.disband)
        self.steps = Steps(self.team, self.clock)
        self.idle_worker = invariants.Worker()

    def teardown(self):
        with self.ending:
            if sys.exception() is None:
                self.steps.walk_back(len(self.steps.undoable))

    def filled_in(self, fact):
        return fact | {"title": self.steps.title(fact["title"]), "expires_at": self.after(fact["expires_at"])}

    def after(self, hours):
        return hours and self.clock.time + timedelta(hours=hours)

    def chosen(self, positions, **filters):
        memories = self.team.memories(**filters)
        return list(dict.fromkeys(pick(memories, position) for position in positions))

    def on_memories(self, who, action, memories, *arguments, **options):
        actor = self.team.actor(who, memories[0].scope)
        self.steps.attempt(action, actor, memories, *arguments, **options)

    def in_scope(self, who, action, scope, *arguments, **options):
        self.steps.attempt(action, self.team.actor(who, scope), scope, *arguments, **options)

    @initialize(
        first=st.lists(facts, min_size=6, max_size=6),
        raised=st.tuples(flags, flags, flags),
        moved=st.tuples(selections, picks),
        file=file_paths,
    )
    def start_with_something(self, first, raised, moved, file):
        """Each run uses only some of the rules, so all begin with a little history."""
        for scope, fact in zip(cycle(self.team.scopes), first):
            self.clock.advance(seconds=1)
            editing.create_memory(self.team.admin, scope, category="infra", **self.filled_in(fact))
        self.steps.look()
        self.write_a_file("admin", 0, file, False)
        for flag in raised:
            self.flag(flag)
        self.move("admin", *moved)

    @rule(who=writers, where=picks, fact=facts, replaces=st.none() | picks)
    def add(self, who, where, fact, replaces):
        scope, fact = pick(self.team.scopes, where), self.filled_in(fact)
        there = self.team.memories(scope=scope, status="active")
        old = pick(there, replaces) if there and replaces is not None else None
        self.in_scope(who, editing.create_memory, scope, category="infra", replaces=old, **fact)

    @some(source="manual")
    @rule(who=writers, which=picks, first=contents, then=st.lists(facts, max_size=2))
    def edit(self, who, which, first, then):
        [memory] = self.chosen([which], source="manual")
        for change in [{"content": first}, *map(self.filled_in, then)]:
            self.steps.attempt(editing.edit_memory, self.team.actor(who, memory.scope), memory, **change)

    @rule(
        who=reporters,
        where=picks,
        texts=st.lists(note_contents, min_size=1, max_size=3),
        titled=st.booleans(),
        paths=paths,
        lifetime=lifetimes,
    )
    def note(self, who, where, texts, titled, paths, lifetime):
        for content in texts:
            title = self.steps.title() if titled else ""
            self.in_scope(
                who,
                notes.remember,
                pick(self.team.projects, where),
                title=title,
                content=content,
                paths=paths,
                expires_at=self.after(lifetime),
            )

    @some(source="learned", status="active")
    @rule(who=people, which=selections, importance=importances)
    def approve(self, who, which, importance):
        self.on_memories(
            who, notes.approve, self.chosen(which, source="learned", status="active"), importance
        )

    @some(status="active")
    @rule(flag=flags)
    def flag(self, flag):
        memory = pick(self.team.memories(status="active"), -flag["which"])
        scope = pick(self.team.scopes, flag["where"]) if memory.scope.is_organization else memory.scope
        reason = leaks.signed(self.team.actor(flag["who"], scope), FLAG_REASON)
        texts = {"reason": reason, "correction": flag["correction"]}
        self.in_scope(flag["who"], flag_memory, scope, str(memory.pk), **texts)

    @precondition(lambda self: self.steps.now.queue)
    @rule(who=people, which=selections, verdict=picks, content=contents, importance=importances)
    def decide(self, who, which, verdict, content, importance):
        queue = organization_queue(self.team.admin)
        scope, first = pick(queue, which[0])
        of_its_kind = [(home, item) for home, item in queue if item.reason == first.reason]
        queued = [(scope, first), *(pick(of_its_kind, position) for position in which[1:])]
        queued = list({(home, item.key): (home, item) for home, item in queued}.values())
        verdict = pick(first.verdicts, verdict)
        given = {Verdict.EDIT: {"content": content}, Verdict.APPROVE: {"importance": importance}}
        actor = self.team.actor(who, scope)
        self.steps.attempt(decisions.decide, actor, queued, verdict, **given.get(verdict, {}))

    @some(source="manual", status="active")
    @rule(who=people, kept=picks, others=selections)
    def merge(self, who, kept, others):
        [kept] = self.chosen([kept], source="manual", status="active")
        reach = {} if kept.scope.is_organization else {"scope": kept.scope}
        others = self.chosen(others, source="manual", status="active", **reach)
        self.on_memories(who, decisions.merge, list(dict.fromkeys([kept, *others])))

    @some(source="manual")
    @rule(who=writers, which=selections, where=picks)
    def move(self, who, which, where):
        memories = self.chosen(which, source="manual")
        elsewhere = [scope for scope in self.team.scopes if scope != memories[0].scope]
        self.on_memories(who, editing.move, memories, pick(elsewhere, where))

    @some(source="manual", status="active")
    @rule(who=writers, which=picks)
    def copy_and_share(self, who, which):
        """Only a fact that several projects hold can be shared."""
        [memory] = self.chosen([which], source="manual", status="active")
        for scope in self.team.projects:
            fact = {
                "title": memory.title,
                "content": memory.content,
                "category": "infra",
                "paths": memory.paths,
            }
            self.in_scope("admin", editing.create_memory, scope, **fact)
        self.steps.attempt(shared_facts.share, self.team.actor(who, memory.scope), memory.content_key)

    @some(status="active")
    @rule(who=writers, which=selections)
    def archive(self, who, which):
        self.on_memories(who, editing.archive, self.chosen(which, status="active"))

    @rule(who=writers, which=selections)
    def restore(self, who, which):
        if self.team.memories(status__in=["archived", "trashed"]):
            self.on_memories(who, editing.restore, self.chosen(which, status__in=["archived", "trashed"]))

    @some()
    @rule(who=writers, which=selections)
    def delete(self, who, which):
        self.on_memories(who, editing.delete, self.chosen(which))

    @some()
    @seldom
    @rule(who=people, which=picks, with_copies=st.booleans())
    def erase(self, who, which, with_copies):
        memories = self.chosen([which])
        texts = leaks.only_in(memories) | (leaks.contents_of(memories) if with_copies else set())
        copies = copies_of(self.team.admin, memories[0]) if with_copies else None
        self.on_memories(who, erasing.erase, memories, copies=copies, erases=texts)

    @rule(who=writers | reporters, where=picks, path=file_paths, append=st.booleans())
    def write_a_file(self, who, where, path, append):
        content = f"The cache keeps {self.steps.title()}."
        self.in_scope(
            who, knowledge.write_file, pick(self.team.scopes, where), path, content=content, append=append
        )

    @precondition(lambda self: self.steps.now.files)
    @rule(who=writers, which=picks)
    def delete_or_restore_a_file(self, who, which):
        file = pick(self.team.files(), which)
        action = knowledge.restore_file if file.trashed_at else knowledge.delete_file
        self.in_scope(who, action, file.scope, file.path)

    @precondition(lambda self: self.steps.now.files)
    @seldom
    @rule(who=people, which=picks)
    def erase_a_file(self, who, which):
        file = pick(self.team.files(), which)
        self.in_scope(who, erasing.erase_file, file.scope, file.path, erases=leaks.only_in_file(file))

    @seldom
    @rule(hours=waits, swept=st.booleans())
    def let_time_pass(self, hours, swept):
        self.steps.wait(hours, swept)

    @rule(who=writers, where=picks, sections=st.lists(st.tuples(titles, contents), min_size=1, max_size=2))
    def import_a_file(self, who, where, sections):
        text = "\n".join(f"# {self.steps.title(title)}\n{content}" for title, content in sections)
        request = ImportRequest([Upload("AGENTS.md", text.encode())])
        self.in_scope(who, run_import, pick(self.team.scopes, where), request)

    @rule(who=writers, source=picks, into=picks)
    def import_an_export(self, who, source, into):
        request = self.export_of(pick(self.team.projects, source))
        self.in_scope(who, run_import, pick(self.team.projects, into), request)

    @rule(where=picks)
    def an_export_imports_into_an_equal_project(self, where):
        admin, original = self.team.admin, pick(self.team.projects, where)
        copy = settings.create_project(admin, name="Copy")
        run_import(admin, copy, self.export_of(original))
        copy = project_scope(admin, str(copy.project_id))
        assert project_contents(admin, copy) == project_contents(admin, original)
        delete_project(admin, str(copy.project_id), name=copy.project.name)

    def export_of(self, scope):
        return ImportRequest([Upload("export.json", exported(self.team.admin, scope))])

    @seldom
    @rule(who=people, which=picks)
    def undo_any(self, who, which):
        batches = list(
            dict.fromkeys(
                Event.objects.exclude(subject="apikey").order_by("-pk").values_list("batch", flat=True)
            )
        )
        self.steps.attempt(undo.undo, self.team.actor(who, None), str(pick(batches, which)))

    @precondition(lambda self: self.steps.undoable)
    @rule(count=st.sampled_from([4, 2, 8]))
    def undo_in_reverse_order(self, count):
        self.steps.walk_back(count)

    @rule(where=picks)
    def hold_or_release_notes(self, where):
        scope = pick(self.team.projects, where)
        self.in_scope("admin", settings.configure, scope, hold_learned=not scope.hold_learned)

    @rule(where=picks, quote=contents)
    def run_an_agent(self, where, quote):
        scope = pick(self.team.projects, where)
        serve_briefing(self.team.actor("agent", scope), scope)
        detail = leaks.signed(self.team.actor("agent", scope), "It differs.")
        self.in_scope("agent", report_finding, scope, title="Broken", detail=detail, rule=quote)

    @seldom
    @rule(who=people, where=picks)
    def delete_a_project_and_start_another(self, who, where):
        scope = pick(self.team.projects, where)
        self.steps.attempt(
            delete_project, self.team.actor(who, scope), str(scope.project_id), name=str(scope)
        )
        if len(self.team.projects) < 2:
            self.team.add_project(self.steps.title())
            self.steps.look()

    @rule()
    def an_idle_worker_catches_up(self):
        with self.idle_worker.serving():
            invariants.index_is_as_if_new(self.team)
