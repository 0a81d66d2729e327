"""The guards that every form has on the server, tried on each page that has a rule."""

import json

import pytest
from bs4 import BeautifulSoup
from django.conf import settings

from tests.access import world
from tests.access.rules import RULES
from tests.access.test_walk import walk  # noqa: F401

PAGES = [rule for rule in RULES if rule.door in ("page", "admin") and rule.who != "nobody"]
# Programs post to these, with no page.
FOR_PROGRAMS = ("/oauth/", "/digest/stop/")


@pytest.fixture
def send(walk):  # noqa: F811
    def send(rule, method, **more):
        caller = walk.callers["admin"]
        walk.client.cookies.clear()
        walk.client.cookies[settings.SESSION_COOKIE_NAME] = caller.session
        body = {name: walk.fill(value, rule, email=caller.email) for name, value in rule.body.items()}
        path = walk.fill(rule.target, rule)
        return walk.client.get(path) if method == "GET" else walk.client.post(path, body | more)

    return send


def test_every_post_sent_twice_acts_once(send):
    acted = 0
    for rule in PAGES:
        if rule.method != "POST" or rule.target.startswith(FOR_PROGRAMS):
            continue
        with world.undone_afterwards():
            first = send(rule, "POST", **{"form-ticket": "1"})
            after = world.stored_rows()
            second = send(rule, "POST", **{"form-ticket": "1"})
            assert world.stored_rows() == after, str(rule)
        # What ends the session ends its tickets too.
        if first.status_code < 400 and not second.get("Location", "").startswith("/login/?next="):
            replies = [(each.status_code, each.get("Location"), each.content) for each in (first, second)]
            assert replies[0] == replies[1], str(rule)
            acted += 1
    assert acted > 50


def test_every_form_that_shows_stored_values_is_refused_once_they_change(send):
    refused = set()
    for rule in PAGES:
        if rule.method != "GET":
            continue
        reply = send(rule, "GET")
        if reply.status_code != 200 or b"<form" not in reply.getvalue():
            continue
        page = BeautifulSoup(reply.content, "lxml")
        if b"<html" in reply.content and page.select("form[method=post]"):
            assert page.select('script[src*="js/forms"]'), str(rule)
        assert not page.select('form:not([method=post], [hx-post]) [name^="shown-"]'), str(rule)
        for form in page.select("form[method=post]:not([action], [hx-trigger])"):
            if any(area.text.strip() for area in form.select("textarea")):
                assert form.select('[name="version"], [name^="shown-"]'), str(rule)
            for shown in form.select('.field [name^="shown-"]'):
                name, now = shown["name"].removeprefix("shown-"), json.loads(shown["value"])
                if isinstance(now, bool):
                    continue
                with world.undone_afterwards():
                    before = world.stored_rows()
                    reply = send(rule, "POST", **{shown["name"]: '"Earlier"', name: "Mine"})
                    assert (reply.status_code, world.stored_rows() == before) == (400, True), f"{rule} {name}"
                said = BeautifulSoup(reply.content, "lxml").get_text()
                assert "“Mine”" in said, f"{rule} {name}"
                assert str(now or "nothing") in said, f"{rule} {name}"
                refused.add(name)
    assert refused >= {"name", "role", "max_memories", "description"}
