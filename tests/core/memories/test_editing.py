import uuid

import pytest

from memory.common.refusals import Forbidden, Invalid, NotFound, SecretFound, StaleEdit
from memory.core.access import project_scope
from memory.core.briefing.composing import compose
from memory.core.memories import editing, reading, records
from memory.models import AllowedSecret, Event, Memory
from tests.factories import ProjectFactory, add_memory, fake_token, make_key_actor


def test_lengths_count_after_trimming_and_crlf(member, scope):
    memory = add_memory(member, scope, title=f" {'t' * 200} ", content="a\r\n" * 2000)
    assert (len(memory.title), len(memory.content)) == (200, 3999)


@pytest.mark.parametrize(
    ("field", "value", "cause"),
    [
        ("title", " ", "blank"),
        ("content", "\ufeff \u200b", "blank"),
        ("title", "t" * 201, "201 characters"),
        ("title", "two\nlines", "one line"),
        ("content", "c" * 4001, "limit is 4,000"),
        ("content", "a\x00b", "NUL"),
        ("content", "a\ud800b", "surrogate"),
        ("category", "gossip", "site_structure"),
        ("importance", "urgent", "high, medium, low"),
    ],
    ids=lambda value: ascii(value[:12]),
)
def test_bad_fields_name_the_cause(member, scope, field, value, cause):
    with pytest.raises(Invalid, match=cause) as refused:
        add_memory(member, scope, **{field: value})
    assert refused.value.field == field


def test_an_edit_keeps_the_old_text_and_refuses_a_stale_one(member, reviewer, scope):
    memory = add_memory(member, scope, content="Old")
    editing.edit_memory(reviewer, memory, content="New", version=1)
    with pytest.raises(StaleEdit) as refused:
        editing.edit_memory(member, memory, content="Other", version=1)
    assert (refused.value.version, refused.value.content) == (2, "New")
    [revision] = reading.list_revisions(member, memory)
    assert (revision.version, revision.content, revision.editor) == (1, "Old", member.name)


def test_events_say_who_and_how_but_hold_no_text(member, scope):
    memory = add_memory(member, scope, title="Zebra", content="Quagga")
    editing.edit_memory(member, memory, content="Okapi", status="archived")
    events = list(Event.objects.order_by("pk").values())
    assert [(e["action"], e["door"], e["actor"]) for e in events] == [
        (action, "web", member.name) for action in ("create", "archive", "edit")
    ]
    assert events[1]["batch"] == events[2]["batch"] != events[0]["batch"]
    assert not any(word in str(events) for word in ("Zebra", "Quagga", "Okapi"))


def test_the_same_title_with_other_content_is_stored_and_its_look_alike_named(member, scope):
    first = add_memory(member, scope, title="Auth", content="The login page is at /login")
    add_memory(member, scope, title="Cache", content="Redis holds sessions for a day")
    outcome = editing.create_memory(
        member, scope, title="Auth", content="The login page is at /signin", category="infra"
    )
    assert not outcome.duplicate
    assert [entry.id for entry in outcome.similar] == [str(first.pk)]


def test_not_a_secret_is_a_persons_word_and_holds_for_the_organization(admin, member, outsider, scope):
    key, content = make_key_actor(admin), f"Example:\n{fake_token()}"
    with pytest.raises(SecretFound, match="line 2") as refused:
        add_memory(key, scope, content=content)
    assert fake_token() not in refused.value.message
    with pytest.raises(Forbidden):
        add_memory(key, scope, content=content, not_secret=True)

    add_memory(member, scope, content=content, not_secret=True)
    assert fake_token() not in str(AllowedSecret.objects.values())
    assert add_memory(key, scope, content=content).content == content
    elsewhere = project_scope(outsider, ProjectFactory(organization=outsider.organization).short_id)
    with pytest.raises(SecretFound):
        add_memory(outsider, elsewhere, content=content)


@pytest.mark.parametrize(
    ("stored", "query"),
    [("École", "ecole"), ("ecole", "ÉCOLE"), ("Привет", "пРИВ"), ("Straße", "STRASSE"), ("大数据库", "数据")],
)
def test_the_filter_matches_in_any_script_or_case(member, scope, stored, query):
    memory = add_memory(member, scope, content=stored)
    add_memory(member, scope)
    assert list(reading.list_memories(member, scope, query=query)) == [memory]


def test_the_filter_is_literal(member, scope):
    memory = add_memory(member, scope, content="100% of txn_id")
    add_memory(member, scope, content="1000 of txn-id")
    for query in ("100%", "txn_id"):
        assert list(reading.list_memories(member, scope, query=query)) == [memory]


def test_an_id_prefix_must_be_long_enough_and_unambiguous(member, scope):
    ids = [uuid.UUID("abcdef01" + digit * 24) for digit in "12"]
    fields = {"title": "T", "content": "C", "category": "infra", "importance": "low"}
    Memory.objects.bulk_create(records.draft(scope, id=pk, **fields) for pk in ids)
    assert reading.get_memory(member, scope, "ABCDEF01-2").pk == ids[1]
    with pytest.raises(Invalid, match="More than one"):
        reading.get_memory(member, scope, "abcdef01")
    with pytest.raises(NotFound, match="8 or more"):
        reading.get_memory(member, scope, "abcdef0")


def test_who_may_touch_organization_memories(admin, reviewer, member, scope, org_scope):
    memory = add_memory(admin, org_scope)
    assert str(memory.pk) in [entry.id for entry in compose(member, scope).plan.entries]
    for actor in (member, make_key_actor(admin, project=scope.project)):
        with pytest.raises(Forbidden):
            editing.archive(actor, [memory])
    with pytest.raises(Forbidden):
        editing.edit_memory(reviewer, memory, content="Mine")
    editing.archive(reviewer, [memory])
    assert not compose(member, scope).plan.entries


def test_a_scope_or_memory_in_hand_gives_no_access(admin, outsider, scope):
    memory = add_memory(admin, scope)
    neighbour = make_key_actor(admin, project=ProjectFactory(organization=admin.organization))
    for actor in (outsider, neighbour):
        with pytest.raises(NotFound):
            reading.list_memories(actor, scope)
        with pytest.raises(NotFound):
            editing.archive(actor, [memory])
        with pytest.raises(NotFound):
            compose(actor, scope)
