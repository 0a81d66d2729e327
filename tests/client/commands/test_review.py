from tests.client.commands.running import failed, ok
from tests.factories import add_memory


def test_flag_then_review(cli, admin, scope):
    memory = add_memory(admin, scope, title="Login")
    assert "0 items" in cli("review").stderr
    assert "disputed" in cli("flag", memory.short_id, "-", "--run", "r1", stdin="Gives\n404").stderr
    row = f"flagged\t{memory.short_id}\tLogin\tTest (key) in run r1: Gives 404"
    assert ok(cli("review", "--reason", "flagged")).splitlines()[1:] == [row]
    assert ok(cli("review", "--org")).splitlines()[1:] == [f"{row}\tshop"]
    assert "no memory" in failed(cli("flag", "00000000", "Wrong"))
