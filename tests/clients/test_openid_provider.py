"""Single sign-on with a certified OpenID provider, which signs its ID tokens with RS256 and requires PKCE."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urljoin

import pytest

from tests.accounts.visitor import Visitor
from tests.installation import Installation
from tests.postgres import free_port

SECRET = "a-client-secret-for-tests"


@pytest.fixture(scope="module")
def site(tmp_path_factory, bootstrapped):
    # The Makefile puts the packages' commands on the PATH.
    folders = [Path(each).parent for each in os.get_exec_path()]
    modules = next(each for each in folders if (each / "oidc-provider").is_dir())
    port = free_port()
    installation = Installation(
        shutil.copytree(bootstrapped[0], tmp_path_factory.mktemp("openid") / "data"),
        CARRYOVER_OIDC_ISSUER=f"http://127.0.0.1:{port}",
        CARRYOVER_OIDC_CLIENT_ID="carryover",
        CARRYOVER_OIDC_CLIENT_SECRET=SECRET,
    )
    with installation.serve("--workers", "1") as server:
        callback = f"{server.url}/login/sso/callback/"
        client = {"client_id": "carryover", "client_secret": SECRET, "redirect_uris": [callback]}
        options = json.dumps({"modules": str(modules), "port": port, "client": client})
        command = ["node", Path(__file__).with_name("openid_provider.mjs"), options]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as provider:
            try:
                assert "listening\n" in provider.stdout
                yield server
            finally:
                provider.kill()


def sign_on(visitor, address, query=""):
    page = visitor.open(f"/login/sso/{query}")
    for answer in ({"prompt": "login", "login": address, "password": "any"}, {"prompt": "consent"}):
        page = visitor.post(urljoin(page.url, re.search(r'action="([^"]+)"', page.text)[1]), answer)
    return page


def test_a_member_logs_in_and_an_invited_person_joins(site):
    admin, newcomer = Visitor(site), Visitor(site)
    assert sign_on(admin, "admin@example.com", "?next=/o/acme/keys/").url == f"{site.url}/o/acme/keys/"
    admin.submit("/o/acme/members/invite/", email="new@example.com", role="member")
    assert "/o/acme/" in sign_on(newcomer, "new@example.com").url
    assert "Given name" in newcomer.open("/o/acme/members/").text


@pytest.mark.parametrize(
    ("address", "cause"),
    [("stranger@example.com", "Ask an admin for an invitation"), ("unverified@example.com", "is verified")],
)
def test_others_stay_out(site, address, cause):
    visitor = Visitor(site)
    assert (cause in sign_on(visitor, address).text, visitor.logged_in) == (True, False)


def test_cancelling_at_the_provider_is_explained(site):
    visitor = Visitor(site)
    page = visitor.open("/login/sso/")
    page = visitor.get(urljoin(page.url, re.search(r'href="([^"]+/abort)"', page.text)[1]))
    assert (page.status_code, "Log in again" in page.text, visitor.logged_in) == (403, True, False)
