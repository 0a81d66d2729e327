"""What an agent key writes to a file stays with its author until a person approves it."""

import pytest

from memory.common import limits
from memory.common.refusals import Forbidden, NotFound, StaleEdit
from memory.core import undo
from memory.core.briefing.composing import compose
from memory.core.files import knowledge
from memory.core.files.diffs import merge
from memory.core.memories import erasing
from memory.core.recall.serving import compose_recall
from memory.core.review import decisions, queue
from memory.core.review.evidence import cases
from memory.core.review.items import Verdict
from memory.core.search.by_id import find_by_id
from memory.core.search.results import search
from memory.core.settings import configure
from tests.factories import make_key_actor

TEAM = "GET /cart needs a session."


@pytest.fixture
def other(member, project):
    """An agent of a second author."""
    return make_key_actor(member, "agent", project, name="Day run")


@pytest.fixture(autouse=True)
def _team_file(member, scope):
    knowledge.write_file(member, scope, "api.md", content=TEAM)


def append(actor, scope, text, path="api.md"):
    return knowledge.write_file(actor, scope, path, content=text, append=True)


def read(actor, scope, path="api.md"):
    return knowledge.get_file(actor, scope, path).content


def waiting(reviewer, scope, by=None):
    return [
        (scope, item)
        for item in queue.review_queue(reviewer, scope)
        if item.draft and (by is None or item.draft.author == by.key.author)
    ]


def decide(reviewer, scope, verdict, by=None):
    return str(decisions.decide(reviewer, waiting(reviewer, scope, by), verdict).batch)


def all_that_reaches(actor, scope):
    files = knowledge.list_files(actor, scope)
    found = search(actor, scope, "walrus walruss cart")
    return repr(
        [
            compose(actor, scope).text,
            compose_recall(
                actor, scope, seen={}, prompt="Does the walrus cart endpoint need a session?"
            ).text,
            [(hit.path, hit.passage.text) for hit in found.hits],
            list(found.spellings.values()),
            [(file.path, read(actor, scope, file.path)) for file in files],
            [case.path for case in cases(actor, queue.waiting(actor, scope))],
        ]
    )


def test_only_the_authors_agents_get_a_draft_until_it_is_approved(agent, other, admin, project, scope):
    written = append(agent, scope, "The walrus endpoint needs a session.")
    append(agent, scope, "Tusks.", "notes/walrus.md")
    assert "Only your own agents" in written.warnings[-1]
    assert "walrus" not in all_that_reaches(other, scope)
    assert read(other, scope) == read(admin, scope) == TEAM
    with pytest.raises(NotFound):
        find_by_id(other, scope, str(written.file.pk))
    with pytest.raises(StaleEdit) as refusal:
        knowledge.write_file(other, scope, "api.md", content="Mine", version=99)
    assert refusal.value.content == TEAM

    same_author = make_key_actor(admin, "read", project)
    assert "notes/walrus.md" in compose(same_author, scope).text
    assert (
        "walrus endpoint"
        in compose_recall(same_author, scope, seen={}, prompt="the walrus endpoint session").text
    )
    assert [bool(hit.draft_id) for hit in search(same_author, scope, "cart").hits] == [True]

    decide(admin, scope, Verdict.APPROVE)
    assert read(other, scope) == f"{TEAM}\n\nThe walrus endpoint needs a session."
    assert "notes/walrus.md" in compose(other, scope).text
    assert not waiting(admin, scope)


def test_a_person_finds_a_drafts_new_passages_and_the_teams_only_once(agent, member, scope):
    append(agent, scope, "# Walrus\n\nIt has tusks.")
    assert [hit.draft_id for hit in search(member, scope, "cart").hits] == [""]
    assert search(member, scope, "tusks").hits[0].draft_id


def test_the_hold_keeps_a_draft_from_its_author_but_not_a_persons_file(agent, admin, scope):
    append(admin, scope, "By a person.", "notes/deploys.md")
    append(agent, scope, "The walrus endpoint.")
    configure(admin, scope, hold_learned=True)
    written = knowledge.write_file(agent, scope, "api.md", content=f"{TEAM}\n\nA second walrus.", version=1)
    assert written.file.content == TEAM
    assert "No agent gets" in written.warnings[-1]
    assert "walrus" not in all_that_reaches(agent, scope)
    assert "notes/deploys.md" in compose(agent, scope).text
    decide(admin, scope, Verdict.APPROVE)
    assert read(agent, scope) == f"{TEAM}\n\nThe walrus endpoint.\n\nA second walrus."


@pytest.mark.parametrize("together", [True, False])
def test_two_authors_keep_each_others_text(agent, other, reviewer, scope, together):
    append(agent, scope, "First.")
    assert append(other, scope, "Second.").file.content == f"{TEAM}\n\nSecond."
    if not together:
        decide(reviewer, scope, Verdict.APPROVE, by=agent)
        assert read(other, scope) == f"{TEAM}\n\nFirst.\n\nSecond."
    decide(reviewer, scope, Verdict.APPROVE)
    assert sorted(read(reviewer, scope).split("\n\n")) == ["First.", TEAM, "Second."]


def test_overflow_stays_with_its_author_and_approval_loses_nothing(agent, other, reviewer, scope):
    entries = [f"walrus{number} {'word ' * 2_000}end" for number in range(11)]
    append(other, scope, big := f"Otter {'word ' * 9_000}end")
    for entry in entries:
        append(agent, scope, entry)
    assert read(other, scope) == f"{TEAM}\n\n{big}"
    assert [file.path for file in knowledge.list_files(other, scope)] == ["api.md"]
    decide(reviewer, scope, Verdict.APPROVE, by=agent)
    decide(reviewer, scope, Verdict.APPROVE)
    texts = [read(reviewer, scope, file.path) for file in knowledge.list_files(reviewer, scope)]
    assert sorted("\n\n".join(texts).split("\n\n")) == sorted([TEAM, big, *entries])
    assert len(read(reviewer, scope)) <= limits.NOTES_BYTES


def test_one_authors_drafts_leave_room_for_others(agent, other, member, scope):
    for number in range(limits.NOTES_FILES - 1):
        append(agent, scope, "Text.", f"notes/{number}.md")
    for actor, path in ((other, "notes/theirs.md"), (member, "notes/team.md")):
        assert append(actor, scope, "Text.", path).file.content == "Text."


def test_a_persons_edit_publishes_nothing_and_reaches_the_author(agent, other, member, scope):
    append(agent, scope, "The walrus endpoint.")
    edit = knowledge.write_file(member, scope, "api.md", content="GET /cart is public.", version=1)
    assert read(other, scope) == "GET /cart is public."
    assert read(agent, scope) == "GET /cart is public.\n\nThe walrus endpoint."
    undo.undo(member, str(edit.batch))
    assert read(agent, scope) == f"{TEAM}\n\nThe walrus endpoint."
    knowledge.delete_file(member, scope, "api.md")
    assert read(agent, scope) == "The walrus endpoint."
    knowledge.restore_file(member, scope, "api.md")
    assert read(agent, scope) == f"{TEAM}\n\nThe walrus endpoint."


def test_a_write_key_that_saves_what_it_read_publishes_only_its_own_change(agent, other, admin, scope):
    append(agent, scope, "The walrus endpoint.")
    script = make_key_actor(admin, "write")
    file = knowledge.get_file(script, scope, "api.md")
    knowledge.write_file(script, scope, "api.md", content=f"{file.content}\n\nAdded.", version=file.version)
    assert read(other, scope) == f"{TEAM}\n\nAdded."
    assert "walrus" in read(agent, scope)


@pytest.mark.parametrize("verdict", [Verdict.APPROVE, Verdict.ARCHIVE])
@pytest.mark.parametrize("writes_again", [True, False])
def test_undo_makes_a_draft_wait_again(agent, other, reviewer, scope, verdict, writes_again):
    append(agent, scope, "Walrus.")
    append(other, scope, "Otter.")
    batch = decide(reviewer, scope, verdict, by=agent)
    assert ("Walrus" in read(agent, scope)) == (verdict == Verdict.APPROVE)
    if writes_again:
        append(agent, scope, "Seal.")
    assert undo.undo(reviewer, batch).reversed == 1
    undo.undo(reviewer, batch)
    assert read(reviewer, scope) == TEAM
    assert read(other, scope) == f"{TEAM}\n\nOtter."
    assert read(agent, scope) == f"{TEAM}\n\nWalrus." + "\n\nSeal." * writes_again
    assert len(waiting(reviewer, scope)) == 2


def test_undo_spares_an_approval_that_a_person_has_built_on(agent, reviewer, scope):
    append(agent, scope, "Walrus.")
    batch = decide(reviewer, scope, Verdict.APPROVE)
    append(reviewer, scope, "Checked.")
    assert undo.undo(reviewer, batch).spared == ["api.md"]
    assert not waiting(reviewer, scope)


def test_the_same_text_from_two_authors_is_approved_once(agent, other, reviewer, scope):
    append(agent, scope, "Walrus.")
    append(other, scope, "Walrus.")
    batch = decide(reviewer, scope, Verdict.APPROVE, by=agent)
    assert not waiting(reviewer, scope)
    undo.undo(reviewer, batch)
    assert read(agent, scope) == read(other, scope) == f"{TEAM}\n\nWalrus."
    assert read(reviewer, scope) == TEAM


def test_a_decision_needs_a_reviewer_who_saw_the_newest_text(agent, member, reviewer, scope):
    append(agent, scope, "Walrus.")
    shown = waiting(reviewer, scope)
    with pytest.raises(Forbidden):
        decisions.decide(member, shown, Verdict.APPROVE)
    append(agent, scope, "Slipped in.")
    with pytest.raises(StaleEdit):
        decisions.decide(reviewer, shown, Verdict.APPROVE)
    with pytest.raises(NotFound):
        queue.find_items(reviewer, scope, [shown[0][1].key])
    assert read(reviewer, scope) == TEAM


def test_erasing_a_file_erases_its_drafts(agent, admin, scope):
    append(agent, scope, "Walrus.")
    erasing.erase_file(admin, scope, "api.md")
    assert not scope.files.exists()


@pytest.mark.parametrize(
    ("base", "first", "second", "merged"),
    [
        ("", "A", "B", "A\n\nB"),
        ("a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC"),
        ("a\nb\nc", "a\nX\nc", "a\nY\nc", "a\nX\nY\nc"),
        ("A\n\nB", "B", "A\n\nB\n\nC", "B\n\nC"),
        ("A", "A\n\nB", "A\n\nB\n\nC", "A\n\nB\n\nC"),
    ],
)
def test_merge(base, first, second, merged):
    assert merge(base, first, second) == merged
