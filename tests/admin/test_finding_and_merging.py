import re
from html import unescape

from memory.core.memories.editing import edit_memory
from memory.core.undo import undo
from memory.models import Event
from tests.admin.helpers import LIST, act, agree, fill, listed, said, stored
from tests.factories import MembershipFactory, add_memory, new_scope


def test_the_id_in_a_briefing_finds_its_memory(client, admin, scope):
    memory, _ = add_memory(admin, scope), add_memory(admin, scope)
    for ref in (memory.short_id, f" [{memory.short_id.upper()}] ", memory.pk):
        assert listed(client, q=ref) == [memory.title]


def test_each_tab_keeps_its_organization(client, admin, scope, outsider):
    def link(page, text):
        return unescape(re.search(rf'href="([^"]+)"[^>]*>\s*{text}', page.text)[1])

    memory = add_memory(admin, scope, title="Ours")
    other = outsider.organization.short_id
    assert client.get("/admin/", {"organization": other}).status_code == 404
    MembershipFactory(organization=outsider.organization, user=admin.user, role="admin")
    first_tab = client.get("/o/acme/")
    client.get(f"/o/{other}/")
    listing = client.get(link(first_tab, "Admin"), follow=True)
    assert list(listing.context["cl"].result_list) == [memory]
    assert '<input type="hidden" name="organization" value="acme">' in listing.text
    form = client.get(link(listing, "Ours"))
    assert link(form, "Cancel") == f"{LIST}?organization=acme"
    for page in (client.get(link(form, "Revisions")), client.get(link(listing, "Add memory"))):
        assert page.context["organization"] == admin.organization
    done = client.post(
        link(form, "Cancel"), {"action": "archive", "_selected_action": memory.pk}, follow=True
    )
    assert (stored(memory).status, done.context["organization"]) == ("archived", admin.organization)


def test_the_same_fact_in_two_projects_becomes_the_organizations(client, admin, scope, org_scope):
    kept = add_memory(admin, scope, content="Use UTC")
    copy = add_memory(admin, new_scope(admin), content="Use UTC", importance="high")
    oldest = fill(admin, org_scope, "low")
    assert "Choose Merge" in said(act(client, "move_to_organization", [kept, copy]))
    form = act(client, "merge", [kept, copy])
    assert "moves to the organization" in form.text
    question = act(
        client, "merge", [kept, copy], shown=dict(form.context["hidden_fields"])["shown"], kept=kept.pk.hex
    )
    assert (question.context["displaced"], stored(kept).scope) == ([oldest], scope)
    assert "now the organization’s" in said(agree(client, question))
    assert (stored(kept).scope, stored(kept).importance) == (org_scope, "high")
    assert (stored(copy).archive_reason, stored(oldest).archive_reason) == ("superseded", "pruned")
    undo(admin, str(Event.objects.latest("pk").batch))
    assert (stored(kept).scope, stored(kept).importance) == (scope, "medium")
    assert stored(copy).status == stored(oldest).status == "active"


def test_a_merge_after_someone_elses_edit_is_refused_with_both_texts(client, admin, member, scope):
    kept, other = add_memory(admin, scope), add_memory(admin, scope, content="Shown text")
    form = act(client, "merge", [kept, other])
    edit_memory(member, other, content="Their text")

    def send(page):
        hidden_fields = {
            name: value for name, value in page.context["hidden_fields"] if name in ("shown", "versions")
        }
        return act(client, "merge", [kept, other], kept=kept.pk.hex, **hidden_fields)

    refused = send(form)
    assert (refused.status_code, stored(other).status) == (409, "active")
    assert "Their text" in refused.text
    assert "Before, it said: Shown text" in refused.text
    assert "Merged 2 memories" in said(send(refused))
