"""An OAuth client that a test steers step by step."""

from urllib.parse import parse_qsl, urlencode, urlsplit

from django.test import Client

CALLBACK = "http://127.0.0.1/callback"
RESOURCE = "http://testserver/mcp"
VERIFIER = "v" * 43
CHALLENGE = "7w_YNF9DSfIdPf_pRjSq646_kPr-2-o9NAl16JGghdM"


def register(**described):
    body = {"client_name": "Editor", "redirect_uris": [CALLBACK], **described}
    return Client().post("/oauth/register", body, "application/json")


def authorization_query(client_id, **changed):
    asked = {
        "client_id": client_id,
        "redirect_uri": CALLBACK,
        "response_type": "code",
        "code_challenge": CHALLENGE,
        "code_challenge_method": "S256",
        "resource": RESOURCE,
        "state": "a b&c",
    }
    return urlencode(asked | changed)


def answer_in(reply):
    return dict(parse_qsl(urlsplit(reply["Location"]).query))


def call_tool(token, name="list_projects", **arguments):
    body = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": name, "arguments": arguments},
    }
    return Client().post("/mcp", body, "application/json", headers={"Authorization": f"Bearer {token}"})


class OAuthClient:
    def __init__(self, client_id, browser, project):
        self.client_id, self.browser, self.project = client_id, browser, project

    def page(self, **changed):
        return self.browser.get(f"/authorize/?{authorization_query(self.client_id, **changed)}")

    def consent(self, access="agent", action="grant", **changed):
        form = {"project": self.project.pk, "access": access, "action": action}
        return self.browser.post(f"/authorize/?{authorization_query(self.client_id, **changed)}", form)

    def redeem(self, code, **changed):
        sent = {"code": code, "code_verifier": VERIFIER, "redirect_uri": CALLBACK}
        return self._token(grant_type="authorization_code", **sent | changed)

    def refresh(self, tokens, **changed):
        return self._token(grant_type="refresh_token", refresh_token=tokens["refresh_token"], **changed)

    def log_in(self, access="agent"):
        return self.redeem(answer_in(self.consent(access))["code"])

    def _token(self, **form):
        body = urlencode({"client_id": self.client_id, "resource": RESOURCE, **form})
        return Client().post("/oauth/token", body, "application/x-www-form-urlencoded").json()
