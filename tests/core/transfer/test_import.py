import json

import pytest

from memory.common import limits
from memory.common.refusals import Forbidden, Invalid, MemoryFull
from memory.core.briefing.composing import compose
from memory.core.files import code_maps, knowledge
from memory.core.files.knowledge import delete_file
from memory.core.findings import reports
from memory.core.memories import editing
from memory.core.settings import configure
from memory.core.transfer.importing import imports
from memory.core.undo import undo_import
from memory.models import Event
from tests.core.transfer.helpers import VERSION_1, as_version_1, bring, exported, request, sample
from tests.factories import add_many, fake_token, make_key_actor


def changed(path, value):
    document = place = sample()
    *steps, last = [int(step) if step.isdecimal() else step for step in path.split(".")]
    for step in steps:
        place = place[step]
    place[last] = value
    return document


@pytest.mark.parametrize(
    "data",
    [
        VERSION_1.read_bytes(),
        b"\xef\xbb\xbf" + json.dumps(sample(), indent=2, sort_keys=True).replace("\n", "\r\n").encode(),
        VERSION_1.read_text().encode("utf-16"),
    ],
    ids=["as written", "as an editor saves it", "as PowerShell saves it"],
)
def test_version_1_opens_without_loss(admin, scope, data):
    result = bring(admin, scope, data)
    assert result.also == {
        "files": 4,
        "findings": 1,
        "codeMaps": 1,
        "settings": 3,
        "decisions": 0,
        "details": 0,
    }
    assert as_version_1(exported(admin, scope)) == sample()
    assert "disputed" in compose(admin, scope).text


def test_a_preview_stores_nothing(admin, scope):
    before = exported(admin, scope)
    result = imports.preview_import(admin, scope, request(sample()))
    assert (len(result.created), result.needed_slots, result.free_slots) == (3, 1, 150)
    assert exported(admin, scope) == before


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("version", 4, "version 4.*Upgrade"),
        ("memories.1.content", "x" * 4001, r"memories\[1\]: Content has 4,001"),
        ("memories.1.title", "a\nb", r"memories\[1\]: Title must be one line"),
        ("memories.1.status", "trashed", r"memories\[1\].status"),
        ("memories.1.version", "1", r"memories\[1\].version: .*integer"),
        ("memories.1.colour", "red", "no such field"),
        ("memories.1.createdAt", "9999-12-31T23:59:59-10:00", "between 1970 and now"),
        ("memories.0.revisions.0.category", "x", r"memories\[0\].revisions\[0\]: Category"),
        ("memories.0.revisions.0.version", 2, "must rise"),
        ("files.1.path", "../x.md", r"files\[1\]: That is not the path"),
        ("files.1.path", "rules.md", "same name"),
        ("files.1.path", "code/other/auth.md", "no code map"),
        ("files.1.entryStarts", [99], "entryStarts"),
        ("files.0.content", "x" * 8001, r"files\[0\]: .*8,001"),
        ("findings.0.detail", "a\0", r"findings\[0\]: .*NUL"),
        ("findings.0.detail", "\ud800", "Invalid JSON"),
        ("settings.maxMemories", 5, "from 10"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_row_is_named_and_nothing_is_imported(admin, scope, path, value, message):
    with pytest.raises(Invalid, match=f"shop.json.*{message}"):
        bring(admin, scope, changed(path, value))
    assert not Event.objects.exists()


def test_an_export_that_was_cut_short_says_where(admin, scope):
    with pytest.raises(Invalid, match=r"Invalid JSON.*line 3"):
        bring(admin, scope, VERSION_1.read_bytes()[:300])


@pytest.mark.parametrize(
    "path",
    ["memories.0.author", "memories.0.revisions.0.content", "files.1.content", "codeMaps.0.vanished.0.name"],
)
def test_secrets_are_redacted(admin, scope, path):
    result = bring(admin, scope, changed(path, fake_token()))
    assert any("[redacted]" in warning for warning in result.warnings)
    assert fake_token().encode() not in exported(admin, scope)


def test_rights_are_the_callers_own(admin, member, agent, scope, org_scope):
    assert "settings are not applied" in bring(member, scope, sample()).warnings[0]
    assert scope.max_memories == 100
    for actor, place in ((agent, scope), (member, org_scope)):
        with pytest.raises(Forbidden):
            bring(actor, place, sample())


def test_imported_findings_do_not_count_against_the_importing_key(admin, scope):
    many = [sample()["findings"][0] | {"title": str(n)} for n in range(limits.UNDECIDED_PER_KEY + 1)]
    bring(make_key_actor(admin), scope, changed("findings", many))
    assert scope.findings.count() == len(many)


def test_it_never_prunes_and_settings_come_first(admin, member, scope):
    configure(admin, scope, max_memories=10)
    add_many(admin, scope, 10, importance="low")
    assert "needs 1 slots, and 0" in imports.preview_import(member, scope, request(sample())).obstacle.message
    with pytest.raises(MemoryFull):
        bring(member, scope, sample())
    bring(admin, scope, sample())
    assert scope.memories.filter(status="active", source="manual").count() == 11


def test_what_differs_here_stays(admin, scope):
    bring(admin, scope, sample())
    knowledge.write_file(admin, scope, "rules.md", content="Ours")
    editing.edit_memory(admin, scope.memories.get(title="Login"), content="Ours")
    result = bring(admin, scope, sample())
    assert (result.batch, result.duplicates) == (None, 3)
    [warning] = result.warnings
    assert warning.startswith("rules.md differs from the export's, and stays as it is here.")
    assert knowledge.get_file(admin, scope, "rules.md").content == "Ours"

    delete_file(admin, scope, "rules.md")
    bring(admin, scope, sample())
    [theirs] = (file["content"] for file in sample()["files"] if file["path"] == "rules.md")
    assert knowledge.get_file(admin, scope, "rules.md").content == theirs
    assert knowledge.list_file_revisions(admin, scope, "rules.md")[0].content == "Ours"


def test_undo_takes_all_of_it_back_and_it_can_come_again(admin, scope):
    before = exported(admin, scope)
    assert undo_import(admin, scope, str(bring(admin, scope, sample()).batch)).spared == []
    scope.refresh_from_db()
    assert exported(admin, scope) == before
    bring(admin, scope, sample())
    assert as_version_1(exported(admin, scope)) == sample()


def test_undo_spares_later_work_and_a_member_cannot_undo_settings(admin, member, scope):
    batch = bring(admin, scope, sample()).batch
    reports.decide_finding(admin, scope, str(scope.findings.get().pk), status="resolved")
    code_maps.put_map(admin, scope, "web", {"routes": [], "models": [], "components": [], "warnings": []})
    spared = undo_import(member, scope, str(batch)).spared
    assert {"Paid twice", "the code map web", "the setting “Memory slots”"} <= set(spared)


def test_between_the_organization_and_a_project(admin, scope, org_scope):
    with pytest.raises(Invalid, match="project's export"):
        bring(admin, org_scope, sample())
    add_many(admin, org_scope, 2)
    assert len(bring(admin, scope, exported(admin, org_scope)).created) == 2


def test_rows_can_be_left_out_or_changed(admin, scope):
    bring(admin, scope, sample(), choices={0: imports.Choice(importance="low"), 1: imports.Choice("skip")})
    assert set(scope.memories.values_list("title", "importance")) == {("Login", "low"), ("Slow cart", "low")}
