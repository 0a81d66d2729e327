from datetime import timedelta

from django.utils import timezone

from memory.core.memories import notes
from memory.core.review.flags import flag_memory
from memory.models import Memory
from tests.admin.helpers import act, listed, said, stored
from tests.factories import add_memory


def test_the_filter_lists_both_of_a_pair_and_what_a_project_flagged(client, admin, agent, scope, org_scope):
    for hour in (9, 11):
        add_memory(admin, scope, title="Deploys", content=f"They go out from main at {hour} every weekday")
    flag_memory(agent, scope, add_memory(admin, org_scope, title="Port").short_id, reason="Wrong")
    assert listed(client, review="conflict") == ["Deploys", "Deploys"]
    assert listed(client, review="flagged") == ["Port"]
    assert listed(client, review="drift") == []


def test_confirming_takes_a_memory_off_the_stale_list(client, admin, agent, scope):
    old, note = add_memory(admin, scope), notes.remember(agent, scope, content="Note").memory
    Memory.objects.update(updated_at=timezone.now() - timedelta(days=100))
    assert "Nothing was changed. “Note” is not" in said(act(client, "confirm", [old, note]))
    assert listed(client, review="stale") == [old.title]
    assert "Confirmed" in said(act(client, "confirm", [old]))
    assert listed(client, review="stale") == []


def test_merge_asks_which_to_keep_and_shows_a_refusal_in_the_form(client, admin, scope, org_scope):
    both = own, shared = add_memory(admin, scope, importance="high"), add_memory(admin, org_scope)
    assert "two or more" in said(act(client, "merge", [own]))
    shown = dict(act(client, "merge", both).context["hidden_fields"])["shown"]
    for kept, cause in [("", "Choose one"), ("other", "Choose one"), (own.pk.hex, "would not reach")]:
        page = act(client, "merge", both, shown=shown, kept=kept)
        assert (page.status_code, cause in page.text, stored(shared).status) == (400, True, "active")
    assert "required checked" in page.text
    assert "Merged 2 memories" in said(act(client, "merge", both, shown=shown, kept=shared.pk.hex))
    assert (stored(own).archive_reason, stored(shared).importance) == ("superseded", "high")
