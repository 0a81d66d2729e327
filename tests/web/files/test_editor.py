import pytest

from memory.core.files.knowledge import get_file, write_file
from memory.core.settings import configure
from tests.factories import fake_token

CONTEXT, RULES, ORGANIZATION_RULES = (
    "/o/acme/p/shop/context/",
    "/o/acme/p/shop/instructions/",
    "/o/acme/instructions/",
)


@pytest.fixture
def client(client, member, scope):
    client.force_login(member.user)
    return client


@pytest.mark.parametrize(("url", "path"), [(CONTEXT, "business.md"), (RULES, "rules.md")])
def test_a_member_saves_and_markup_stays_text(client, member, scope, url, path):
    text = "</textarea><script>a</script>"
    reply = client.post(url, {"content": text, "version": 0}, headers={"HX-Request": "true"})
    assert "Version 1" in reply.text
    assert "<html" not in reply.text
    assert get_file(member, scope, path).content == text
    assert "&lt;/textarea&gt;&lt;script&gt;a" in client.get(url).text


@pytest.mark.parametrize(
    ("text", "cause"),
    [("x" * 8_001, "8,001 characters"), ("a\0b", "NUL"), (fake_token(), "not a secret")],
    ids=["long", "NUL", "secret"],
)
def test_a_refusal_names_its_cause_and_keeps_the_text(client, member, scope, text, cause):
    reply = client.post(CONTEXT, {"content": text, "version": 0})
    assert reply.status_code == 400
    assert cause in reply.text
    assert text in reply.text
    assert get_file(member, scope, "business.md").version == 0


@pytest.mark.parametrize("data", [{"content": "a"}, {"version": 0}, {"content": "a", "version": "x"}])
def test_an_incomplete_form_is_refused(client, data):
    assert client.post(CONTEXT, data).status_code == 400


def test_a_stale_edit_shows_both_texts(client, admin, scope):
    write_file(admin, scope, "rules.md", content="<b>Theirs")
    reply = client.post(RULES, {"content": "Mine", "version": 0})
    assert reply.status_code == 409
    assert "&lt;b&gt;Theirs" in reply.text
    assert "Mine</textarea>" in reply.text
    assert get_file(admin, scope, "rules.md").content == "<b>Theirs"


def test_a_save_warns_of_a_budget_that_is_outgrown(client, admin, scope):
    configure(admin, scope, briefing_budget=2_000)
    assert "budget of 2,000" in client.post(CONTEXT, {"content": "数" * 4_000, "version": 0}).text


def test_only_an_admin_writes_the_instructions_that_projects_inherit(client, admin, outsider):
    data = {"content": "Ask <i>first", "version": 0}
    assert " readonly" in client.get(ORGANIZATION_RULES).text
    assert client.post(ORGANIZATION_RULES, data).status_code == 403
    client.force_login(admin.user)
    assert client.post(ORGANIZATION_RULES, data).status_code == 200
    assert '<pre id="inherited">Ask &lt;i&gt;first' in client.get(RULES).text
    client.force_login(outsider.user)
    for url in (CONTEXT, RULES, ORGANIZATION_RULES):
        assert (client.get(url).status_code, client.post(url, data).status_code) == (404, 404)
