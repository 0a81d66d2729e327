"""Against the real server: what a run is told, and that it is told once."""

import contextlib
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from accounts.models import ApiKey
from memory.client.checkout import branch_of
from memory.client.hook.main import respond
from memory.core.memories.editing import edit_memory
from memory.models import Receipt, Run
from tests.factories import add_many, add_memory, fake_token

RULE, FACT, TASK = "Indent with tabs.", "Courier rates come from pickCourierRate.", "Fix the courier rate"


@pytest.fixture
def rule(session, admin, scope):
    return add_memory(admin, scope, content=RULE, paths=["web/*.vue"])


def test_each_thing_comes_at_its_moment_and_once(session, rule, admin, scope):
    briefing = session.start()
    assert (briefing.startswith("# Briefing"), RULE in briefing) == (True, False)
    fact = add_memory(admin, scope, content=FACT)
    assert session.prompt("go on") == ""
    assert FACT in session.prompt(TASK)
    assert RULE in session.open(session.folder / "web/Cart.vue")
    assert session.prompt(TASK) + session.open("web/Pay.vue") + session.start("resume") == ""
    edit_memory(admin, fact, content="Rates are flat now.")
    assert "Rates are flat now." in session.prompt("yes")
    assert session.prompt("yes") == ""
    assert set(Receipt.objects.values_list("client", "run")) == {("claude-code", "session-1")}


def test_a_run_is_named_by_its_repository_and_latest_branch(session, rule, admin):
    git = session.folder / ".git"
    git.mkdir(exist_ok=True)
    (git / "config").write_text('[remote "origin"]\n  url = https://example.com/acme/store.git\n')
    (git / "HEAD").write_text("ref: refs/heads/main\n")
    session.start()
    (git / "HEAD").write_text("ref: refs/heads/fix/cart\n")
    session.open("web/Cart.vue")
    assert Run.objects.get().name == f"{admin.user} · Claude Code · store · fix/cart · session-1"


@pytest.mark.parametrize(("head", "branch"), [("ref: refs/heads/a/b\r\n", "a/b"), ("0" * 40, ""), ("", "")])
def test_a_worktree_has_its_own_branch(tmp_path, head, branch):
    (tmp_path / "own").mkdir()
    (tmp_path / "own/HEAD").write_text(head)
    (tmp_path / ".git").write_text("gitdir: own\n")
    assert branch_of(str(tmp_path)) == branch


def test_a_compaction_starts_afresh(session, rule):
    session.start()
    session.open("web/Cart.vue")
    assert "# Briefing" in session.start("compact")
    assert RULE in session.open("web/Cart.vue")


def test_a_run_resumed_on_another_machine_repeats_nothing(session, rule, home):
    session.start()
    session.open("web/Cart.vue")
    shutil.rmtree(home / "XDG_CACHE_HOME")
    assert session.start("resume") + session.open("web/Cart.vue") == ""


def test_a_subagent_is_a_run_of_its_own_with_its_parents_prompt(session, rule, admin, scope):
    session.start()
    session.prompt(TASK)
    session.open("web/Cart.vue")
    assert "# Briefing" in session.send("SubagentStart", agent_id="a1")
    assert session.send("SubagentStart", agent_id="a1") == ""
    add_memory(admin, scope, content=FACT)
    told = session.open("web/Cart.vue", agent_id="a1")
    assert (RULE in told, FACT in told) == (True, True)
    assert set(Receipt.objects.values_list("run", "parent")) == {
        ("session-1", ""),
        ("session-1/a1", "session-1"),
    }


def test_parallel_tool_calls_bring_a_rule_once(session, rule):
    session.start()
    with ThreadPoolExecutor(6) as pool:
        told = list(pool.map(session.open, [f"web/{n}.vue" for n in range(6)]))
    assert "".join(told).count(RULE) == 1


def test_what_could_not_be_printed_comes_again(session, rule):
    def closed(_):
        raise BrokenPipeError

    session.start()
    event = session.event("PostToolUse", tool_input={"file_path": "web/Cart.vue"})
    with contextlib.suppress(BrokenPipeError):
        respond("claude-code", session.flags, event.encode(), closed)
    assert RULE in session.open("web/Cart.vue")


def test_a_full_briefing_fits_and_does_not_ask_to_be_fetched(session, admin, scope):
    add_many(admin, scope, 100, content="word " * 60)
    briefing = session.start()
    assert (len(briefing) > 8_000, "get_briefing" in briefing) == (True, False)


def test_a_huge_prompt_recalls_and_its_secret_is_kept_nowhere(session, admin, scope, home):
    session.start()
    add_memory(admin, scope, content=FACT)
    secret = fake_token()
    assert FACT in session.prompt(f"{TASK} with {secret} \ud83d\0" + " more" * 200_000)
    files = [path for path in (home / "XDG_CACHE_HOME").rglob("*") if path.is_file()]
    assert {path.stat().st_mode & 0o777 for path in files} == {0o600}
    kept = "".join(path.read_text() for path in files)
    assert (TASK in kept, secret in kept, len(kept) < 6_000) == (True, False, True)
    assert secret not in str(list(Receipt.objects.values()))


def test_a_revoked_key_is_named_at_the_start_only(session, rule, home):
    session.start()
    ApiKey.objects.update(revoked_at=rule.created_at)
    assert session.open("web/Cart.vue") == ""
    assert not list((home / "XDG_CACHE_HOME/carryover/briefings").iterdir())
    assert "revoked" in session.start()


def test_a_question_after_a_pasted_log_is_recalled_for_and_a_notification_is_not(session, admin, scope):
    session.start()
    add_memory(admin, scope, content=FACT, paths=["rates/**"])
    assert session.prompt(f"<task-notification>{TASK} has ended</task-notification>") == ""
    log = "".join(f"12:00:00 INFO worker-{number} heartbeat received in time\n" for number in range(150))
    assert FACT in session.prompt(f"{log}\nWhy is the courier rate wrong?")
