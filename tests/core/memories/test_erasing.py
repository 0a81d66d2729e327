import pytest

from memory.core import retention
from memory.core.access import with_inherited
from memory.core.files import file_records, knowledge
from memory.core.findings.reports import delete_finding, report_finding
from memory.core.memories import editing, erasing, notes, shared_facts
from memory.core.memories.erasing import copies_of, copies_of_file
from memory.core.review.decisions import decide, merge
from memory.core.review.flags import flag_memory
from memory.core.review.items import Verdict
from memory.core.review.queue import organization_queue
from memory.core.search.results import search
from memory.core.snapshot.cache import forget_all
from memory.core.snapshot.current import current_snapshot
from memory.core.snapshot.scopes import ScopeIndex
from memory.core.undo import undo
from memory.models import Event, Finding, Flag, Memory
from tests.factories import add_memory, new_scope

TEXT = "The vault opens with the word swordfish"


def test_the_copies_are_found_and_go_with_it(admin, agent, scope):
    memory, twin = (add_memory(admin, home, content=TEXT) for home in (scope, new_scope(admin)))
    memory = shared_facts.share(admin, memory.content_key).memory
    editing.edit_memory(admin, memory, content="Ask the porter")
    reworded = add_memory(admin, scope, content=f"Mind:  {TEXT.upper()}.")
    editing.edit_memory(admin, reworded, content="Something else")
    unrelated = add_memory(
        admin, scope, content=f"Bake bread, and never say {TEXT}es to the night shift on a Friday"
    )
    report_finding(agent, scope, title="Open", detail="It is", rule="opens with the word swordfish")
    report_finding(agent, scope, title="Other", detail="Crash")
    flag_memory(agent, scope, unrelated.short_id, reason="Typo", correction=TEXT)
    knowledge.write_file(admin, scope, "api.md", content=f"# Vault\n{TEXT}")

    copies = copies_of(admin, memory)
    assert copies.memories == [twin, reworded]
    assert [[str(row) for row in rows] for rows in (copies.findings, copies.files)] == [["Open"], ["api.md"]]
    erasing.erase(admin, [memory], copies)
    assert list(Memory.objects.all()) == [unrelated]
    assert (Finding.objects.get().title, Flag.objects.count()) == ("Other", 0)


def test_a_short_text_is_a_copy_only_as_a_whole_and_copies_stay_unless_asked(admin, scope):
    memory, twin, _ = (add_memory(admin, scope, content=text) for text in ("Yes", "yes", "Yes and no"))
    assert copies_of(admin, memory).certain == {twin.pk}
    erasing.erase(admin, [memory])
    assert Memory.objects.count() == 2


def test_an_interrupted_load_does_not_go_on_serving_erased_text(admin, scope, monkeypatch):
    memory = add_memory(admin, scope, content=TEXT)
    forget_all()
    with monkeypatch.context() as patch:
        patch.setattr(ScopeIndex, "load_files", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            current_snapshot(with_inherited(admin, scope))
    erasing.erase(admin, [memory])
    assert search(admin, scope, "swordfish").count == 0


@pytest.mark.parametrize("then", ["in the trash", "expired", "erased"])
def test_a_rejected_note_stays_away_once_it_is_deleted(admin, agent, scope, then):
    note = notes.remember(agent, scope, title="Kept from agents", content=TEXT).memory
    editing.archive(admin, [note])
    editing.delete(admin, [note])
    if then == "expired":
        Memory.objects.update(trashed_at="2020-01-01T00:00Z")
        retention.sweep()
    elif then == "erased":
        erasing.erase(admin, [note])
        undo(admin, str(Event.objects.latest("pk").batch))
    again = notes.remember(agent, scope, content=TEXT)
    assert notes.what_became_of(again).startswith("Not stored: the team has archived")
    assert again.memory.title == TEXT
    assert not Memory.objects.filter(status="active").exists()


def test_undo_does_not_bring_erased_text_back_in_a_deleted_finding(admin, scope):
    memory = add_memory(admin, scope, content="The vault key is kept by Quentin upstairs")
    texts = [{"rule": "key is kept by Quentin"}, {"detail": f"See: {memory.content}."}, {}]
    batches = []
    for text in texts:
        finding = report_finding(admin, scope, **{"title": "Open", "detail": "It is."} | text).reading.finding
        batches.append(delete_finding(admin, scope, str(finding.pk)))
    erasing.erase(admin, [memory])
    assert "Quentin" not in str(list(Finding.with_trash.values()))
    assert [undo(admin, str(batch)).reversed for batch in batches] == [0, 0, 1]


def listed(admin, memory):
    """Each listed memory, and whether it is ticked."""
    memory.refresh_from_db()
    copies = copies_of(admin, memory)
    return {copy: copy.pk in copies.certain for copy in copies.memories}


@pytest.mark.parametrize("verdict", [None, Verdict.REJECT_NOTE, Verdict.USE_NOTE, Verdict.KEEP])
def test_a_note_that_review_paired_with_it_is_a_copy(admin, agent, scope, verdict):
    memory = add_memory(
        admin, scope, title="Vault", content="The staging vault opens with the word swordfish"
    )
    note = notes.remember(agent, scope, content="Staging vault opens with word swordfish").memory
    queued = organization_queue(admin)
    assert queued[0][1].pairs_a_note
    if verdict:
        decide(admin, queued, verdict)
    assert listed(admin, memory) == {note: True}


def test_a_look_alike_without_the_secret_is_listed_but_not_ticked(admin, agent, scope):
    memory = add_memory(admin, scope, title="Vault", content="The staging vault opens with the code 4711")
    note = notes.remember(agent, scope, content="The staging vault opens with the code 1234").memory
    assert listed(admin, memory) == {note: False}


def test_what_was_merged_is_listed_from_either_side_however_it_is_worded(admin, scope):
    texts = [TEXT, "Say swordfish to the porter", "Deliveries come on Mondays"]
    first, second, third = (add_memory(admin, scope, content=text) for text in texts)
    merge(admin, [second, first])
    merge(admin, [third, second])
    assert listed(admin, first) == {second: False, third: False}
    assert listed(admin, third) == {first: False, second: False}


@pytest.mark.parametrize("secret_first", [True, False])
def test_another_projects_memory_with_only_the_harmless_version_is_not_ticked(admin, scope, secret_first):
    harmless = "Ask the porter to open the vault"
    old, new = (TEXT, harmless) if secret_first else (harmless, f"{harmless}. {TEXT}")
    innocent, memory = (
        add_memory(admin, new_scope(admin), content=harmless),
        add_memory(admin, scope, content=old),
    )
    editing.edit_memory(admin, memory, content=new)
    assert listed(admin, memory) == {innocent: False}


def test_the_findings_that_quote_a_file_go_with_it(admin, agent, scope):
    def report(title, **texts):
        return report_finding(admin, scope, **{"title": title, "detail": "It failed"} | texts).reading.finding

    knowledge.write_file(admin, scope, "api.md", content=f"# Vault\n{TEXT}.")
    quoting = report("Quoting", rule="opens with the word swordfish")
    mentioning = report("Mentioning", detail=f"I read “{TEXT}” there")
    batch = delete_finding(admin, scope, str(report("Deleted", rule=TEXT).pk))
    report("Other", rule="Deliveries come on Mondays")
    memory = add_memory(admin, scope, content=TEXT)
    knowledge.write_file(admin, scope, "api.md", content="Nothing here")

    copies = copies_of_file(admin, scope, "api.md")
    assert (copies.erasable, copies.certain) == ([memory, quoting, mentioning], {quoting.pk})
    erasing.erase_file(admin, scope, "api.md", copies.split(copies.certain)[0])
    assert undo(admin, str(batch)).reversed == 0
    assert set(Finding.objects.values_list("title", flat=True)) == {"Mentioning", "Other"}


def test_a_file_and_its_copies_go_together_or_not_at_all(admin, agent, scope, monkeypatch):
    knowledge.write_file(admin, scope, "api.md", content=TEXT)
    report_finding(agent, scope, title="Locked out", detail="It did not open", rule=TEXT)
    editing.edit_memory(admin, add_memory(admin, scope, content=TEXT), content="Ask the porter")
    flag_memory(agent, scope, add_memory(admin, scope).short_id, reason=TEXT)
    copies = copies_of_file(admin, scope, "api.md")

    def fail(*arguments):
        raise OSError("The disk is full")

    def stored():
        return [rows.count() for rows in (scope.files, Finding.objects, Flag.objects, Memory.objects)]

    with monkeypatch.context() as patch:
        patch.setattr(file_records, "destroy", fail)
        with pytest.raises(OSError, match="disk is full"):
            erasing.erase_file(admin, scope, "api.md", copies)
    assert stored() == [1, 1, 1, 2]
    erasing.erase_file(admin, scope, "api.md", copies)
    assert stored() == [0, 0, 0, 1]
