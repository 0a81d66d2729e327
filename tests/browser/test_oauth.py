"""The MCP SDK's OAuth client and the device flow, through Chromium, against the real server."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from mcp import Client
from mcp.client.oauth import BrowserAuth, OAuthError

from accounts.oauth.endpoints import DEVICE_GRANT
from tests.installation import PASSWORD, Installation

pytestmark = pytest.mark.server

SECOND_ADMIN = (
    "from accounts.models import *; "
    "Membership.objects.create(organization=Organization.objects.get(), role='admin', "
    "user=User.objects.create(email='second@example.com'))"
)


@pytest.fixture(scope="module")
def server(data_dir):
    installation = Installation(data_dir)
    installation.bootstrap()
    installation.run("manage", "shell", "-c", SECOND_ADMIN, check=True)
    with installation.serve("--workers", "2") as running:
        yield running


@pytest.fixture
def page(browser, server):
    with browser.new_context(base_url=server.url) as context:
        yield context.new_page()


def log_in(page):
    page.get_by_label("Email").fill("admin@example.com")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Log in").click()


class Agent:
    """Runs the SDK in a thread, because Playwright's event loop has this one."""

    def __init__(self, server, page):
        self.url, self.page, self.opened = f"{server.url}/mcp", page, []
        self.auth = BrowserAuth("Editor", open_url=self._open)
        self.user = self.auth.for_server(self.url)
        self.loop, self.thread = asyncio.new_event_loop(), ThreadPoolExecutor(1)

    async def _open(self, url):
        self.opened.append(url)

    async def remember(self, content):
        async with Client(self.url, auth=self.auth) as client:
            result = await client.call_tool("remember", {"content": content})
            assert not result.is_error, result.content

    def run(self, coroutine):
        return self.thread.submit(self.loop.run_until_complete, asyncio.wait_for(coroutine, 120))

    def ask(self, content):
        """Starts a call that needs consent, and opens the page that the SDK asks for."""
        self.opened.clear()
        call = self.run(self.remember(content))
        while not self.opened:
            assert not call.done(), call.result()
            self.page.wait_for_timeout(20)
        self.page.goto(self.opened[0])
        return call

    def assert_stopped(self, server):
        token = self.run(self.user.get_tokens()).result().access_token
        assert server.call("POST", "/mcp", token, {})[0] == 401
        with pytest.raises(OAuthError):
            self.run(self.user.refresh()).result()


def test_a_machine_logs_in_with_a_typed_code(server, page):
    with httpx2.Client(trust_env=False, timeout=60) as http:
        metadata = http.get(f"{server.url}/.well-known/oauth-authorization-server").json()
        asked = {"client_id": "carryover-cli", "name": "laptop", "access": "read"}
        started = http.post(metadata["device_authorization_endpoint"], data=asked).json()
        page.goto(started["verification_uri"])
        log_in(page)
        page.get_by_label("Code").fill(started["user_code"].lower())
        page.get_by_role("button", name="Continue").click()
        page.get_by_role("button", name="Allow").click()
        page.get_by_text("“laptop” gets read access to Shop").wait_for()
        asked |= {"grant_type": DEVICE_GRANT, "device_code": started["device_code"]}
        key = http.post(metadata["token_endpoint"], data=asked).json()["access_token"]
    assert server.call("GET", "/api/v1/projects/shop", key)[0] == 200
    assert server.call("POST", "/api/v1/projects/shop/learned", key, {"content": "New"})[0] == 403


def test_the_sdk_signs_in_calls_refreshes_and_stops(server, page):
    agent = Agent(server, page)
    call = agent.ask("Checkout needs the payment stub.")
    log_in(page)
    page.get_by_text("Unverified").wait_for()
    page.get_by_role("button", name="Allow").click()
    call.result()

    first = agent.run(agent.user.get_tokens()).result()
    second = agent.run(agent.user.refresh()).result()
    assert second.refresh_token != first.refresh_token
    agent.run(agent.remember("Invoices are numbered by year.")).result()

    page.goto("/o/acme/keys/")
    page.get_by_role("link", name="Revoke Editor").click()
    page.get_by_role("button", name="Revoke key").click()
    page.get_by_text("was revoked").wait_for()
    agent.assert_stopped(server)

    call = agent.ask("The cart lives in the session.")
    page.get_by_role("button", name="Allow").click()
    call.result()
    page.goto("/o/acme/settings/")
    page.get_by_role("link", name="Leave organization").click()
    page.get_by_role("button", name="Leave organization").click()
    page.wait_for_url(lambda url: "/members/" not in url)
    agent.assert_stopped(server)
    agent.loop.close()
    assert not any(token in server.output for token in (second.access_token, second.refresh_token))
