import json

import pytest

from accounts import keys
from memory.client import saved_login
from memory.client.bridge.session import Request, Upstream
from memory.client.destination import Destination
from memory.client.failures import Failure
from memory.models import Memory
from tests.client.commands.running import failed, ok, run
from tests.factories import ProjectFactory, make_token


def test_a_login_is_checked_then_serves_later_commands(cli, stub):
    assert "not known" in failed(cli("login", key="cok_wrong"))
    assert "no such project" in failed(cli("login", "--project", "blog"))
    assert not saved_login.path().exists()

    ok(cli("login", "--project", "shop", key=None, stdin=cli.keywords["key"] + "\r\n"))

    assert saved_login.path().stat().st_mode & 0o777 == 0o600
    assert ok(run("briefing", url=None)).startswith("# Briefing: Shop")
    assert ok(run("briefing", url=cli.keywords["url"].upper() + "/"))
    assert "saved key is not for" in failed(run("briefing", url=stub.url))
    assert stub.keys == []


@pytest.mark.parametrize("content", [b"{", b"[]", b"\xff", b'{"base_url": 1, "api_key": 2}'])
def test_a_damaged_login_is_named_and_left_until_the_next_login(stub, content):
    saved_login.path().parent.mkdir(parents=True)
    saved_login.path().write_bytes(content)
    assert "run `carryover login`" in failed(run("projects", "list", url=stub.url))
    assert saved_login.path().read_bytes() == content
    ok(run("login", url=stub.url, key="k"))
    assert saved_login.load()[0].api_key == "k"


@pytest.mark.parametrize(
    ("key", "cause"),
    [(None, "no API key"), ("${KEY}", "unexpanded"), ("cok_a\nb", "copy it"), ("ключ", "copy it")],
)
def test_a_bad_key_is_never_sent(stub, key, cause):
    assert cause in failed(run("projects", "list", url=stub.url, key=key))
    assert stub.keys == []


def test_a_bad_address_is_named(stub):
    for url in (stub.url.removeprefix("http://"), f"{stub.url}99", f"{stub.url}/a b", "${CARRYOVER_URL}"):
        assert "must look like" in failed(run("projects", "list", url=url, key="k"))


def test_a_redirect_is_not_followed(stub):
    stub.answer, stub.headers = (302, ""), {"Location": f"{stub.url}/new/api/v1/projects"}
    assert f"redirects to {stub.url}/new," in failed(run("projects", "list", url=stub.url, key="k"))
    assert len(stub.keys) == 1


def test_another_site_and_a_stopped_server_are_told_apart(stub):
    stub.answer = (200, "<html>")
    assert "as Carryover does" in failed(run("projects", "list", url=stub.url, key="k"))
    stub.stop()
    assert "Cannot reach" in failed(run("projects", "list", url=stub.url, key="k"))


def test_logins_to_several_servers_and_projects_are_kept_side_by_side(cli, stub, admin, project):
    blog, url = (
        ProjectFactory(organization=project.organization, name="Blog", short_id="blog"),
        cli.keywords["url"],
    )
    for each in (project, blog, project):
        ok(cli("login", key=make_token(admin, project=each)))
    assert ok(run("briefing", url=None)).startswith("# Briefing: Shop")
    ok(run("login", url=stub.url, key="other"))

    assert len(saved_login.load()) == 3
    for name, title in (("shop", "Shop"), ("blog", "Blog"), (blog.pk, "Blog")):
        assert ok(run("briefing", "--project", name, url=url)).startswith(f"# Briefing: {title}")
    ok(run("briefing", "--project", "blog", url=None))
    assert set(stub.keys) == {"Bearer other"}


def test_a_released_login_outlasts_a_login_to_one_project(cli, admin, project):
    url = cli.keywords["url"]
    saved_login.path().parent.mkdir(parents=True)
    saved_login.path().write_text(
        json.dumps({"base_url": url, "api_key": cli.keywords["key"], "project": ""})
    )
    assert ok(run("briefing", url=None)).startswith("# Briefing: Shop")
    ok(cli("login", key=make_token(admin, project=project)))
    ProjectFactory(organization=project.organization, name="Blog", short_id="blog")
    assert ok(run("briefing", "--project", "blog", url=url)).startswith("# Briefing: Blog")


CREATE = ("memories", "create", "--category", "infra", "--title", "Deploys", "--content", "From main")


def test_the_second_login_file_is_carried_over_and_removed(cli):
    logins = [{"base_url": f"https://{name}.example.com", "api_key": name, "project": ""} for name in "ab"]
    folder = saved_login.path().parent
    folder.mkdir(parents=True)
    (folder / "login.json").write_text(json.dumps(logins[0]))
    (folder / "logins.json").write_text(json.dumps(logins))
    ok(cli("login"))
    assert [login.api_key for login in saved_login.load()] == [cli.keywords["key"], "a", "b"]
    assert [file.name for file in folder.iterdir()] == ["login.json"]


def test_a_new_login_revokes_only_the_one_that_it_replaces(cli, admin, project):
    other = make_token(admin, project=ProjectFactory(organization=project.organization))
    old, new = (make_token(admin, project=project) for _ in range(2))
    for key in (other, old, new, new):
        ok(cli("login", key=key))
    assert "revoked" in failed(cli("briefing", key=old))
    assert all(ok(cli("briefing", key=key)) for key in (other, new))


def test_logout_revokes_and_removes(cli, admin, project):
    blog = ProjectFactory(organization=project.organization, short_id="blog")
    tokens = [make_token(admin, project=each) for each in (project, blog)]
    for token in tokens:
        ok(cli("login", key=token))
    ok(run("logout", "--project", "blog", url=None))
    assert [login.api_key for login in saved_login.load()] == tokens[:1]
    ok(run("logout", url=None))
    assert not saved_login.path().exists()
    assert all("revoked" in failed(cli("briefing", key=token)) for token in tokens)
    assert "no saved login" in cli("logout").stderr


def test_logout_says_when_the_key_still_works(cli, admin, project):
    shared = keys.create_key(admin, name="CI", project=project, service=True)[1]
    ok(cli("login", key=shared))
    assert "its key still works" in failed(run("logout", url=None))
    assert not saved_login.path().exists()
    assert ok(cli("briefing", key=shared))


def test_with_no_terminal_a_command_that_needs_more_says_how_to_make_a_key(cli, admin, project):
    ok(cli("login", key=make_token(admin, "agent", project)))
    assert "make a write key on the Keys page" in failed(run(*CREATE, url=None))
    assert not Memory.objects.exists()


def test_a_write_login_serves_scripts_but_not_the_hook_or_the_bridge(cli, monkeypatch):
    def tools():
        return {tool["name"] for tool in Upstream(None, "shop").ask(Request("tools/list", {}))["tools"]}

    assert "cannot lower" in cli("login", "--access", "agent").stderr
    ok(cli("login", "--access", "write"))
    ok(run(*CREATE, url=None))
    with pytest.raises(Failure) as refusal:
        Destination.trusted("shop", None).client.call(
            "DELETE", f"/projects/shop/memories/{Memory.objects.get().pk}"
        )
    assert refusal.value.status == 403
    from_the_login = tools()
    monkeypatch.setenv("CARRYOVER_API_KEY", cli.keywords["key"])
    assert "remember" in from_the_login
    assert "create_project_memory" in tools() - from_the_login
