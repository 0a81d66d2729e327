import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.client.commands.briefing import with_briefing
from memory.formats.synced_block import BEGIN, END, find_blocks
from tests.client.commands.running import failed, ok, run
from tests.factories import add_memory

BLOCK = f"{BEGIN}\nold\n{END}".encode()
own_lines = st.lists(st.sampled_from([b"text\n", b"text\r\n", b"caf\xe9\n", b"\n", b"  \t\n"])).map(b"".join)
briefings = st.lists(st.sampled_from([BEGIN, END, "\n", "\r", "  ", "数据", "\0"])).map("".join)


def test_sync_keeps_the_link_the_mode_and_the_rest(cli, admin, scope, home):
    own = b"\xef\xbb\xbf# Ours\r\nNo final newline"
    real, link = home / "CLAUDE.md", home / "AGENTS.md"
    real.write_bytes(own)
    real.chmod(0o640)
    link.symlink_to("CLAUDE.md")
    add_memory(admin, scope, content=f"Markers:\n{END}\n{BEGIN}\nafter them")

    assert "out of date" in failed(cli("sync", "--check"))
    assert real.read_bytes() == own
    ok(cli("sync"))
    ok(cli("remember", "A note changes nothing"))
    ok(cli("sync", "--check"))

    written = real.read_bytes()
    assert written.startswith(own)
    assert b"after them" in written
    assert written.count(b"\n") == written.count(b"\r\n")
    assert (link.is_symlink(), real.stat().st_mode & 0o777) == (True, 0o640)
    assert [row["title"] for row in json.loads(ok(cli("import", link, "--json")))["memories"]] == ["Ours"]
    failed(cli("sync", "--check"))


@given(st.sampled_from([b"", b"\xef\xbb\xbf"]), own_lines, own_lines, briefings)
def test_only_the_block_changes(bom, before, after, briefing):
    before, after = bom + before + b" ", b" \r\n" + after
    new = with_briefing(before + BLOCK + after, briefing, name="file")
    assert new.startswith(before + BEGIN.encode())
    assert new.endswith(END.encode() + after)
    assert with_briefing(new, briefing, name="file") == new
    assert with_briefing(new, "", name="file").count(b"carryover:") == 2


@given(own_lines, st.sampled_from(["", BEGIN, END]), briefings)
def test_a_first_sync_only_appends(own, stray, briefing):
    own = f"{stray}\n".encode() + own
    new = with_briefing(with_briefing(own, "first", name="file"), briefing, name="file")
    assert new.startswith(own)
    assert len(list(find_blocks(new.decode(errors="replace")))) == 1


@pytest.mark.parametrize(
    ("content", "cause"), [("# Hi".encode("utf-16"), "UTF-16"), ((BLOCK + b"\n") * 2, "2 Carryover")]
)
def test_a_file_that_cannot_be_synced_is_left_alone(stub, home, content, cause):
    (home / "AGENTS.md").write_bytes(content)
    assert cause in failed(run("sync", "--project", "shop", url=stub.url, key="k"))
    assert (home / "AGENTS.md").read_bytes() == content


def test_a_failed_write_leaves_the_file_and_no_draft(stub, home, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (home / "AGENTS.md").write_text("Ours")
    monkeypatch.setattr("os.fsync", full)
    assert "No space" in failed(run("sync", "--project", "shop", url=stub.url, key="k"))
    assert [path.read_text() for path in home.iterdir()] == ["Ours"]


def test_it_warns_of_the_file_that_hides_agents_md(stub, home):
    (home / "AGENTS.override.md").write_text("Mine")
    assert "in place of AGENTS.md" in run("sync", "--project", "shop", url=stub.url, key="k").stderr
    assert "Warning" not in run("sync", "CLAUDE.md", "--project", "shop", url=stub.url, key="k").stderr


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_by_default_agents_md_stays_within_what_codex_reads(cli, admin, scope, home, newline):
    file = home / "AGENTS.md"
    file.write_text("Our own rule.\n" * 1_000, newline=newline)
    add_memory(admin, scope, content="Never deploy on a Friday.", importance="high")
    for number in range(40):
        add_memory(admin, scope, content=f"Fact {number}.\n" + "A line of detail.\n" * 50)

    assert "Warning" not in cli("sync").stderr
    assert 28_000 < file.stat().st_size <= 32 * 1024
    assert "Never deploy on a Friday." in file.read_text()
    ok(cli("sync", "--check"))
    ok(cli("sync", "CLAUDE.md"))
    assert (home / "CLAUDE.md").read_text().count("Fact ") >= 40


def test_a_file_with_no_room_is_written_only_with_a_budget(stub, home):
    (home / "AGENTS.md").write_text("x" * 32_700)
    assert "no room" in failed(run("sync", "--project", "shop", url=stub.url, key="k"))
    assert (home / "AGENTS.md").read_text() == "x" * 32_700
    result = run("sync", "--project", "shop", "--budget", "500", url=stub.url, key="k")
    assert (result.exit_code, "32 KiB" in result.stderr) == (0, True)
