import json

import pytest

from memory.cli import saved_login
from tests.cli.running import failed, ok, run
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
    # All that the first release can read.
    assert list(json.loads(saved_login.path().read_text())) == ["base_url", "api_key", "project"]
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
