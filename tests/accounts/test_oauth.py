import logging
from datetime import timedelta

import pytest
from allauth.idp.oidc.models import Client, Token
from django.utils import timezone

from accounts import keys, members
from accounts.actor import Door
from accounts.models import ApiKey
from accounts.oauth import grants
from config import housekeeping
from memory.common.refusals import Invalid
from memory.common.rights import Right
from tests.accounts.helpers import member_id, race
from tests.accounts.oauth_client import CALLBACK, RESOURCE, OAuthClient, answer_in, call_tool, register
from tests.clock import move_clock
from tests.factories import ProjectFactory


@pytest.fixture
def editor(client_of, admin, member, project):
    return OAuthClient(register().json()["client_id"], client_of(member), project)


@pytest.mark.parametrize("typed", ["/mcp", "/mcp/", "/mcp?project=shop"])
def test_the_401_leads_to_metadata_that_names_the_address_as_typed(client, editor, typed):
    metadata = f"http://testserver/.well-known/oauth-protected-resource{typed}"
    assert f'resource_metadata="{metadata}"' in client.post(typed)["WWW-Authenticate"]
    described = client.get(metadata).json()
    assert described["resource"] == f"http://testserver{typed}"
    server = client.get("/.well-known/oauth-authorization-server").json()
    assert described["authorization_servers"] == [server["issuer"]]
    assert answer_in(editor.consent(resource=described["resource"]))["iss"] == server["issuer"]


def test_consent_is_a_key_for_one_project_that_works_on_mcp_alone(client, organization, member, editor):
    ProjectFactory(organization=organization, short_id="blog")
    page = editor.page(resource=f"{RESOURCE}?project=shop").text
    assert "Unverified" in page
    assert "a program on your computer (127.0.0.1)" in page
    assert f'value="{editor.project.pk}" selected' in page
    token = editor.log_in()["access_token"]
    key = ApiKey.objects.get()
    assert (key.name, key.project, key.maker, key.access) == ("Editor", editor.project, member.user, "agent")
    assert grants.authenticate(f"Bearer {token}", Door.MCP).rights == {Right.READ, Right.REPORT}
    assert not call_tool(token, "get_briefing").json()["result"].get("isError")
    assert call_tool(token, "get_briefing", project_id="blog").json()["result"]["isError"]
    assert client.get("/api/v1/projects", headers={"Authorization": f"Bearer {token}"}).status_code == 401
    assert "OAuth, sent to a program" in editor.browser.get("/o/acme/keys/").text


def test_a_grant_never_has_more_rights_than_its_person(client_of, admin, member, outsider, editor):
    editor.browser = client_of(admin)
    token = editor.log_in("write")["access_token"]
    assert grants.authenticate(f"Bearer {token}", Door.MCP).rights < member.rights
    editor.browser = client_of(outsider)
    assert editor.consent().status_code == 400
    assert ApiKey.objects.count() == 1


def test_a_grant_shares_one_rate_limit_among_its_tokens(settings, editor):
    settings.RATE_LIMIT = 1
    first = editor.log_in()
    assert call_tool(first["access_token"]).status_code == 200
    assert call_tool(editor.refresh(first)["access_token"]).status_code == 429


def test_denying_makes_nothing_and_tells_the_client(editor):
    answer = answer_in(editor.consent(action="deny"))
    assert answer == {"error": "access_denied", "iss": "http://testserver", "state": "a b&c"}
    assert not ApiKey.objects.exists()


@pytest.mark.parametrize("how", ["revoked", "left", "project deleted", "password changed"])
def test_a_grant_stops(admin, member, editor, how):
    tokens = editor.log_in()
    if how == "revoked":
        keys.revoke_key(admin, ApiKey.objects.get().pk)
    elif how == "left":
        members.remove_member(admin, member_id(member))
    elif how == "project deleted":
        editor.project.delete()
    else:
        member.user.set_password("another long passphrase")
        member.user.save()
    assert 'error="invalid_token"' in call_tool(tokens["access_token"])["WWW-Authenticate"]
    assert editor.refresh(tokens)["error"] == "invalid_grant"
    assert not ApiKey.objects.filter(revoked_at=None).exists()


def test_a_reused_code_is_refused_and_ends_its_grant(editor):
    code = answer_in(editor.consent())["code"]
    assert editor.redeem(code, code_verifier="w" * 43)["error"] == "invalid_grant"
    assert editor.redeem(code, redirect_uri=f"{CALLBACK}/other")["error"] == "invalid_request"
    assert editor.redeem(code, client_id=register().json()["client_id"])["error"] == "invalid_grant"
    tokens = editor.redeem(code)
    assert call_tool(tokens["access_token"]).status_code == 200
    assert editor.redeem(code)["error"] == "invalid_grant"
    assert call_tool(tokens["access_token"]).status_code == 401
    assert ApiKey.objects.get().revoked_at


def test_a_code_needs_its_verifier_but_no_redirect(editor):
    sent = {"grant_type": "authorization_code", "code": answer_in(editor.consent())["code"]}
    assert editor._token(**sent, code_verifier="w" * 43)["error"] == "invalid_grant"
    assert "access_token" not in editor._token(**sent)
    assert call_tool(editor._token(**sent, code_verifier="v" * 43)["access_token"]).status_code == 200


def test_a_code_is_tied_to_the_port_that_it_was_sent_to(editor):
    registered, used = "http://localhost:7777/cb", "http://localhost:5123/cb"
    editor.client_id = register(redirect_uris=[registered]).json()["client_id"]
    code = answer_in(editor.consent(redirect_uri=used))["code"]
    assert editor.redeem(code, redirect_uri=registered)["error"] == "invalid_request"


def test_a_refresh_token_works_once_and_opens_nothing_itself(editor):
    first = editor.log_in()
    assert call_tool(first["refresh_token"]).status_code == 401
    second = editor.refresh(first)
    assert editor.refresh(first)["error"] == "invalid_grant"
    assert call_tool(editor.refresh(second)["access_token"]).status_code == 200
    assert ApiKey.objects.count() == 1


def test_a_replayed_refresh_token_ends_its_grant(editor, monkeypatch):
    first, other = editor.log_in(), editor.log_in()
    latest = editor.refresh(editor.refresh(first))
    move_clock(monkeypatch, timezone.now() + timedelta(seconds=11))
    assert editor.refresh(first, client_id=register().json()["client_id"])["error"] == "invalid_grant"
    assert call_tool(latest["access_token"]).status_code == 200
    assert editor.refresh(first)["error"] == "invalid_grant"
    assert call_tool(latest["access_token"]).status_code == 401
    assert editor.refresh(latest)["error"] == "invalid_grant"
    assert call_tool(editor.refresh(other)["access_token"]).status_code == 200


def test_of_two_refreshes_at_once_one_succeeds(transactional_db, editor):
    tokens = editor.log_in()

    def refresh():
        if "error" in editor.refresh(tokens):
            raise Invalid("Refused")

    assert race(refresh, refresh) == 1


@pytest.mark.parametrize("other", ["http://localhost/mcp", f"{RESOURCE}/more", "http://testserver", "["])
def test_another_resource_is_refused_at_every_step(editor, other):
    assert editor.consent(resource=other).status_code == 400
    code = answer_in(editor.consent())["code"]
    assert editor.redeem(code, resource=other)["error"] == "invalid_target"
    assert editor.refresh(editor.redeem(code), resource=other)["error"] == "invalid_target"


@pytest.mark.parametrize(
    "changed",
    [
        {"redirect_uri": "https://elsewhere.example/callback"},
        {"redirect_uri": f"{CALLBACK}?next=elsewhere"},
        {"redirect_uri": "http://elsewhere.example\\@127.0.0.1/callback"},
        {"redirect_uri": "http://127.0.0.1:99999/callback"},
        {"redirect_uri": ""},
        {"response_type": "token"},
        {"code_challenge_method": "plain"},
        {"code_challenge": ""},
    ],
)
def test_a_bad_request_gets_a_page_and_no_redirect(editor, changed):
    assert [editor.page(**changed).status_code, editor.consent(**changed).status_code] == [400, 400]
    assert not ApiKey.objects.exists()


@pytest.mark.parametrize("client_id", ["unknown", "", "\x00", "https://[", "https:/x"])
def test_an_unknown_client_is_refused(editor, client_id):
    editor.client_id = client_id
    assert editor.page().status_code == 400
    assert editor.redeem("code")["error"] in ("invalid_client", "invalid_request")


def test_consent_is_asked_every_time(editor):
    editor.log_in()
    assert editor.page(prompt="none", scope="openid mcp").status_code == 200


@pytest.mark.parametrize(
    ("registered", "used", "shown"),
    [
        (CALLBACK, "http://127.0.0.1:5123/callback", "127.0.0.1"),
        ("http://localhost/cb", "http://localhost:5123/cb", "localhost"),
        ("http://localhost:7777/cb", "http://localhost:5123/cb", "localhost"),
        ("https://app.example/cb?a=1", "https://app.example/cb?a=1", "app.example"),
        ("editor://maker.mcp/cb", "editor://maker.mcp/cb", "editor://maker.mcp"),
    ],
)
def test_each_kind_of_redirect_is_shown_and_followed(editor, registered, used, shown):
    editor.client_id = register(redirect_uris=[registered]).json()["client_id"]
    assert shown in editor.page(redirect_uri=used).text
    reply = editor.consent(redirect_uri=used)
    assert reply["Location"].startswith(used)
    assert "access_token" in editor.redeem(answer_in(reply)["code"], redirect_uri=used)


def test_registration_refuses_what_is_unsafe_and_is_limited(client, db):
    unsafe = ["http://app.example/", "javascript://x/%0a", "https://a@b.example/", "https://a.example/#b", 1]
    for uris in [*([uri] for uri in unsafe), [f"{CALLBACK}\n{CALLBACK}"], [], [CALLBACK] * 11, CALLBACK]:
        assert register(redirect_uris=uris).json()["error"] == "invalid_redirect_uri"
    for name in (7, "x" * 101, "a\x00", "a\nb"):
        assert register(client_name=name).json()["error"] == "invalid_client_metadata"
    assert client.post("/oauth/register", "[" * 9000, "application/json").status_code == 400
    assert register(client_name="x" * 20_000).status_code == 413
    assert not Client.objects.exists()
    assert [register().status_code for _ in range(17)] == [201] * 16 + [429]


def test_no_token_is_stored_or_logged(caplog, editor):
    caplog.set_level(logging.INFO)
    code = answer_in(editor.consent())["code"]
    tokens = editor.redeem(code)
    call_tool(tokens["access_token"])
    kept = f"{list(Token.objects.values())} {list(ApiKey.objects.values())} {caplog.text}"
    assert "/oauth/token" in kept
    assert not any(secret in kept for secret in (code, tokens["access_token"], tokens["refresh_token"]))


def test_the_sweep_drops_what_is_unused_and_keeps_the_rest(editor):
    tokens = editor.log_in()
    editor.consent()
    register()
    long_ago = timezone.now() - timedelta(days=8)
    Client.objects.update(created_at=long_ago)
    Token.objects.exclude(type=Token.Type.REFRESH_TOKEN).update(expires_at=long_ago)
    ApiKey.objects.filter(expires_at__lt=timezone.now() + timedelta(days=1)).update(expires_at=long_ago)
    assert "has expired" in call_tool(tokens["access_token"]).text
    new = register().json()["client_id"]
    housekeeping.sweep()
    assert set(Client.objects.values_list("pk", flat=True)) == {editor.client_id, new}
    assert (ApiKey.objects.count(), Token.objects.count()) == (1, 1)
    assert call_tool(editor.refresh(tokens)["access_token"]).status_code == 200
