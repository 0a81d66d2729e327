import json
import re
import urllib.parse
import urllib.request

import pytest

from tests.installation import PASSWORD

pytestmark = pytest.mark.server

BOOTSTRAP = ("bootstrap", "--email", "Admin@Example.com", "--org", "Acme", "--project", "Shop", "--json")


def test_bootstrap_makes_only_what_is_missing_and_always_a_new_key(on_sqlite):
    first = json.loads(on_sqlite.run(*BOOTSTRAP).stdout)
    second = json.loads(on_sqlite.run(*BOOTSTRAP, "--access", "read", "--project-key").stdout)
    assert first["project"]["shortId"] == "shop"
    assert (first["organization"], first["project"]) == (second["organization"], second["project"])
    with on_sqlite.serve() as server:
        assert "one-time link" not in server.output
        assert server.call("POST", "/api/v1/projects", first["apiKey"], {"name": "Blog"})[0] == 201
        assert server.call("POST", "/api/v1/projects", second["apiKey"], {"name": "Blog"})[0] == 403
        assert len(server.call("GET", "/api/v1/projects", second["apiKey"])[1]["projects"]) == 1


def test_bootstrap_names_a_weak_password(on_sqlite):
    on_sqlite.env["CARRYOVER_PASSWORD"] = "short"
    done = on_sqlite.run(*BOOTSTRAP)
    assert (done.returncode, done.stdout) == (1, "")
    assert "too short" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_printed_link_sets_up_and_demo_adds_its_project(on_sqlite):
    browser = urllib.request.build_opener(
        urllib.request.HTTPCookieProcessor(), urllib.request.ProxyHandler({})
    )
    with on_sqlite.serve("--demo") as server:
        link = re.search(r"first admin: (\S+)", server.output)[1]
        token = re.search(r'csrfmiddlewaretoken" value="(\w+)', browser.open(link).read().decode())[1]
        form = {"email": "a@example.com", "password": PASSWORD, "organization": "Acme", "project": "Shop"}
        landing = browser.open(link, urllib.parse.urlencode({**form, "csrfmiddlewaretoken": token}).encode())
        assert "switch to Example shop" in landing.read().decode()
        page = browser.open(f"{server.url}/o/acme/p/example-shop/").read().decode()
        assert "Login is at /login" in page
        assert browser.open(f"{server.url}/static/css/base.css").status == 200


def test_manage_runs_django_commands_and_no_migration_is_missing(on_sqlite):
    done = on_sqlite.run("manage", "makemigrations", "--check", "--dry-run")
    assert (done.returncode, done.stdout.strip()) == (0, "No changes detected")
