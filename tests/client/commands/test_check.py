import json
import subprocess

import pytest

from memory.common.refusals import Forbidden
from memory.core import settings, visibility
from memory.core.files import knowledge
from memory.core.memories.notes import remember
from memory.core.review.decisions import decide
from memory.core.review.items import Verdict
from memory.core.review.queue import review_queue
from memory.core.snapshot.entry import Mark
from memory.core.undo import undo
from memory.models import Event
from tests.client.commands.running import failed, ok
from tests.factories import add_memory, make_token, new_scope


class Repo:
    def __init__(self, folder, files):
        self.folder = folder
        folder.mkdir()
        self.git("init", "-q", "-b", "main")
        self.commit(files)

    def git(self, *arguments):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", "-C", self.folder, *who, *arguments], check=True, capture_output=True)

    def commit(self, files):
        for name, text in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.unlink() if text is None else path.write_text(text)
        self.git("add", "-A")
        self.git("commit", "-qm", "Change")

    def move(self, old, new):
        self.git("mv", old, new)
        self.commit({})


@pytest.fixture
def repo(tmp_path):
    files = {name: f"Text of {name}\n" for name in ("src/pay.py", "src/tax.py", "lib/a.py", "web/cart.ts")}
    return Repo(
        tmp_path / "store", files | {"Makefile": "lint:\n", "package.json": '{"scripts": {"e2e": ""}}'}
    )


@pytest.fixture
def check(cli, repo):
    return lambda *arguments, **more: cli("check", repo.folder, *arguments, **more)


def found(result):
    return {item["name"]: item["renamedTo"] for item in json.loads(result.stdout)["items"]}


def drift(actor, scope):
    scope.refresh_from_db()
    return review_queue(actor, scope, reason="drift")


def test_it_fails_until_each_item_is_accepted(check, repo, admin, scope):
    memory = add_memory(
        admin, scope, title="Paying", content="See src/pay.py, then `make lint`, `npm run e2e`."
    )
    knowledge.write_file(admin, scope, "rules.md", content="Helpers go in lib/.")
    assert "No drift" in check().stderr
    repo.move("src/pay.py", "src/paying.py")
    repo.move("src/paying.py", "src/billing.py")
    repo.move("lib", "shared")
    repo.commit({"Makefile": "test:\n", "package.json": "{}"})
    result = check("--json", key=make_token(admin, "read"))
    named = {"id": str(memory.pk), "title": "Paying"}
    assert result.exit_code == 1
    assert json.loads(result.stdout)["items"] == [
        {"memory": None, "name": "lib", "renamedTo": "shared"},
        {"memory": named, "name": "src/pay.py", "renamedTo": "src/billing.py"},
        {"memory": named, "name": "lint", "renamedTo": None},
        {"memory": named, "name": "e2e", "renamedTo": None},
    ]
    assert check("--accept", "rules.md").exit_code == 1
    assert "is now src/billing.py" in ok(check("--accept", "rules.md", "--accept", memory.short_id))
    assert drift(admin, scope) == []


def test_uncommitted_changes_count_and_ignored_files_do_not(check, repo, admin, scope):
    add_memory(admin, scope, content="src/pay.py, src/tax.py, lib/ and lib/a.py; `make lint`")
    repo.commit({"lib/a.py": None, ".gitignore": "lib/\n"})
    repo.git("mv", "src/pay.py", "src/billing.py")
    (repo.folder / "src/tax.py").unlink()
    (repo.folder / "Makefile").write_text("")
    assert found(check("--json")) == {"src/pay.py": "src/billing.py", "src/tax.py": None, "lint": None}


def test_an_imported_file_names_things_from_its_folder(cli, check, repo):
    repo.commit({"web/AGENTS.md": "# Cart\nEdit ./cart.ts\n", "cart.ts": "Another\n"})
    ok(cli("import", "--checkout", repo.folder))
    repo.move("web/cart.ts", "web/basket.ts")
    assert found(check("--json")) == {"web/cart.ts": "web/basket.ts"}


def test_a_path_that_moved_deeper_is_lost_only_to_older_texts(cli, check, repo, admin, scope, monkeypatch):
    def move_into_app(folder, year):
        monkeypatch.setenv("GIT_COMMITTER_DATE", f"{year}-01-01T00:00:00Z")
        (repo.folder / "app").mkdir(exist_ok=True)
        repo.move(folder, f"app/{folder}")

    move_into_app("lib", 2001)
    repo.commit({"AGENTS.md": "# Layout\nSee lib/a.py and src/pay.py\n"})
    ok(cli("import", "--checkout", repo.folder))
    add_memory(admin, scope, content="Compare src/tax.py with web/")
    move_into_app("src", 2002)
    move_into_app("web", 2090)
    assert found(check("--json")) == {"src/pay.py": "app/src/pay.py", "web": "app/web"}
    assert found(check("--json", "--since", "HEAD~2")).keys() == {"src/pay.py", "src/tax.py", "web"}


def test_since_keeps_to_what_the_branch_removed(check, repo, admin, scope):
    add_memory(admin, scope, content="src/pay.py, src/tax.py and lib/a.py")
    repo.commit({"lib/a.py": None})
    repo.git("branch", "feature")
    repo.commit({"src/tax.py": None})
    repo.git("switch", "feature")
    repo.commit({"src/pay.py": None})
    assert list(found(check("--json", "--since", "main"))) == ["src/pay.py"]
    repo.git("merge", "main")
    assert list(found(check("--json", "--since", "main"))) == ["src/pay.py"]
    assert len(found(check("--json"))) == 3


def test_what_cannot_be_checked_says_why(cli, check, repo, tmp_path):
    repo.commit({"lib/a.py": None})
    repo.git("clone", "--depth=1", repo.folder.as_uri(), tmp_path / "shallow")
    for since in ([], ["--since", "HEAD~1"]):
        assert "git fetch --unshallow" in failed(cli("check", tmp_path / "shallow", *since))
    assert "fetch it first" in failed(check("--since", "--all"))
    assert "not a git repository" in failed(cli("check", tmp_path))
    repo.git("init", tmp_path / "empty")
    assert "no commits" in failed(cli("check", tmp_path / "empty"))


def test_a_rename_is_accepted_in_one_click_and_undone(check, repo, client, admin, reviewer, scope):
    memory = add_memory(admin, scope, title="In lib/", content="See ./lib/a.py.", paths=["lib/**", "web/**"])
    repo.move("lib", "shared")
    assert "Reported 3 new names" in check("--report").stderr
    assert "Reported 0 new names" in check("--report").stderr
    scope.refresh_from_db()
    assert str(Mark.OUTDATED) in repr(visibility.marks_in(admin, scope)[str(memory.pk)])
    client.force_login(reviewer.user)
    page = client.get("/o/acme/p/shop/review/")
    assert "Git renamed it to <code>shared/a.py</code>" in page.text
    assert "Accept the rename" in page.text
    client.post("/o/acme/p/shop/review/decide/accept/", {"item": page.context["rows"][0].reference})
    memory.refresh_from_db()
    assert (memory.title, memory.content) == ("In shared/", "See ./shared/a.py.")
    assert memory.paths == ["shared/**", "web/**"]
    assert (drift(admin, scope), check().exit_code) == ([], 0)
    undo(admin, str(Event.objects.latest("pk").batch))
    assert len(drift(admin, scope)) == 1
    assert "3 names missing from the code" in client.get("/o/acme/p/shop/activity/").text


def test_only_an_admin_accepts_a_rename_for_every_project(check, repo, admin, reviewer, scope, org_scope):
    add_memory(admin, org_scope, content="See lib/a.py")
    repo.move("lib", "shared")
    check("--report")
    with pytest.raises(Forbidden):
        decide(reviewer, [(scope, *drift(reviewer, scope))], Verdict.ACCEPT)


def test_still_true_passes_until_more_is_lost(check, repo, admin, scope):
    add_memory(admin, scope, content="lib/a.py became src/pay.py")
    repo.commit({"lib/a.py": None})
    check("--report")
    decide(admin, [(scope, *drift(admin, scope))], Verdict.KEEP)
    assert "(still true)" in ok(check("--report"))
    assert drift(admin, scope) == []
    repo.commit({"src/pay.py": None})
    assert check().exit_code == 1


def test_still_true_moves_with_an_export(cli, check, repo, admin, scope, tmp_path):
    add_memory(admin, scope, content="lib/a.py is no more")
    repo.commit({"lib/a.py": None})
    check("--report")
    decide(admin, [(scope, *drift(admin, scope))], Verdict.KEEP)
    (tmp_path / "shop.json").write_text(ok(cli("export")))
    there = ["--project", new_scope(admin).project.short_id]
    ok(cli("import", tmp_path / "shop.json", *there))
    check("--report", *there)
    assert "(still true)" in ok(check(*there))


def test_a_report_withdraws_only_what_it_looked_at(cli, check, repo, admin, agent, scope, tmp_path):
    add_memory(admin, scope, content="See lib/a.py")
    remember(agent, scope, content="Tax is in src/tax.py")
    repo.commit({"lib/a.py": None, "src/tax.py": None})
    assert check("--report", key=make_token(admin, "agent")).exit_code == 1
    assert drift(admin, scope) == []
    check("--report")
    ok(check("--report", "--since", "HEAD"))
    ok(cli("check", Repo(tmp_path / "other", {"x": ""}).folder, "--report"))
    assert len(drift(admin, scope)) == 2
    settings.configure(admin, scope, hold_learned=True)
    assert list(found(check("--json"))) == ["lib/a.py"]
    repo.commit({"lib/a.py": "Back"})
    repo.git("clone", repo.folder, tmp_path / "second")
    assert "withdrew 1" in cli("check", tmp_path / "second", "--report").stderr
    assert [item.subject.learned for item in drift(admin, scope)] == [True]
