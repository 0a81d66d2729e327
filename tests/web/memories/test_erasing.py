import pytest

from memory.core.files import knowledge
from memory.core.findings.reports import report_finding
from memory.core.memories import editing
from memory.core.review.flags import flag_memory
from memory.models import Finding, Memory
from tests.admin.helpers import said
from tests.factories import add_memory, new_scope

TAB = "/o/acme/p/shop/"
TEXT = "The back office opens with the word marzipan"


@pytest.fixture
def address(client, admin, agent, scope):
    client.force_login(admin.user)
    memory = editing.archive(admin, [add_memory(admin, scope, content=TEXT)]).memory
    add_memory(admin, new_scope(admin), title="Twin", content=TEXT)
    report_finding(agent, scope, title="Locked out", detail="It did not open", rule=TEXT)
    flag_memory(agent, scope, add_memory(admin, scope, title="Other").short_id, reason=TEXT)
    knowledge.write_file(admin, scope, "api.md", content=TEXT, append=True)
    return f"{TAB}memories/{memory.pk}/erase/"


def as_ticked(question):
    ticked = [copy["row"].pk.hex for copy in question.context["certain"]]
    return {"listed": question.context["listed"], "copy": ticked}


def test_the_copies_are_listed_and_go_too(client, address):
    question = client.get(address)
    for named in ("Twin", "Locked out", "Other", f"{TAB}knowledge/file/api.md"):
        assert named in question.text
    assert said(client.post(address, as_ticked(question), follow=True)) == (
        "The memory and its earlier versions are erased. Erased with it: 1 other memory, 1 finding and "
        "1 flag. Its text may still be in 1 file."
    )
    assert (Memory.objects.get().title, Finding.objects.count()) == ("Other", 0)


def test_unticked_copies_stay(client, address):
    assert "be in 1 other memory, 1 finding, 1 flag and 1 file" in said(client.post(address, follow=True))
    assert Memory.objects.count() == 2


def test_a_copy_that_was_not_listed_is_not_erased(client, admin, scope, address):
    answer = as_ticked(client.get(address))
    add_memory(admin, scope, title="Latecomer", content=TEXT)
    again = client.post(address, answer)
    assert (again.status_code, "Latecomer" in again.text, Memory.objects.count()) == (409, True, 4)


def test_activity_tells_of_a_flag_that_moved_or_was_erased(client, admin, org_scope, address):
    editing.move(admin, [Memory.objects.get(title="Other")], new_scope(admin))
    assert "Moved the flag on" in client.get(f"{TAB}activity/").text
    client.post(address, as_ticked(client.get(address)))
    page = client.get("/o/acme/activity/").text
    assert ("Erased the flag on" in page, "marzipan" in page) == (True, False)
