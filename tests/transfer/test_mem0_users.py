from memory.models import Memory
from tests.transfer.helpers import bring


def test_a_record_that_was_stored_without_its_user_gains_it_and_is_not_doubled(admin, scope):
    bring(admin, scope, [{"memory": "Prefers tabs to spaces"}])
    Memory.objects.update(origin=None)
    records = [{"memory": "Prefers tabs to spaces", "user_id": user} for user in ("u1", "u2")]
    for created in (1, 0):
        assert len(bring(admin, scope, records).created) == created
        assert sorted(Memory.objects.values_list("content", "version")) == [
            ("Prefers tabs to spaces\n\n(User: u1)", 2),
            ("Prefers tabs to spaces\n\n(User: u2)", 1),
        ]
