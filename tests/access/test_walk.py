"""Every rule, tried by every caller on the same real objects. Each request is undone before the next."""

import json
from collections import defaultdict
from dataclasses import replace

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from memory.admin.actions import ACTIONS
from memory.mcp.registry import TOOLS
from tests.access import callers, world
from tests.access.callers import ALLOWED, OWN, SIGN_IN
from tests.access.rules import RULES

METHODS = {"GET", "POST", "PUT", "PATCH", "DELETE"}


class Walk:
    def __init__(self, admin, reviewer, member, project, make_outsider):
        self.ids = world.build(admin, member, project)
        everyone = callers.insiders(admin, reviewer, member)
        self.ours = world.stored_rows()
        self.callers = {caller.name: caller for caller in everyone + callers.outsiders(make_outsider())}
        self.before = world.stored_rows()
        self.client = Client(raise_request_exception=False)

    def fill(self, value, rule, **more):
        if isinstance(value, list):
            return [self.fill(each, rule, **more) for each in value]
        if isinstance(value, dict):
            return {name: self.fill(each, rule, **more) for name, each in value.items()}
        if isinstance(value, bytes):
            return SimpleUploadedFile("new.md", value)
        return value.format(**self.ids[rule.place or "project"], **more) if isinstance(value, str) else value

    def route(self, rule):
        return resolve(self.fill(rule.target, rule).partition("?")[0]).route

    def send(self, rule, caller):
        """The reply, and what is stored after it."""
        with world.undone_afterwards() as writes:
            return self.request(rule, caller), world.stored_rows() if writes else self.before

    def request(self, rule, caller):
        self.client.cookies.clear()
        if caller.session:
            self.client.cookies[settings.SESSION_COOKIE_NAME] = caller.session
        headers = {"Authorization": f"Bearer {caller.token}"} if caller.token else {}
        method, path = rule.method, self.fill(rule.target, rule)
        body = {name: self.fill(value, rule, email=caller.email) for name, value in rule.body.items()}
        if rule.door == "tool":
            arguments = body | ({"project_id": self.fill("{project}", rule)} if rule.place else {})
            params = {"name": rule.target, "arguments": arguments}
            method, path = "POST", "/mcp"
            body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
        if method == "POST" and (rule.door in ("page", "admin") or "file" in body):
            return self.client.post(path, body, headers=headers)
        data = "" if method in ("GET", "DELETE") else json.dumps(body)
        return self.client.generic(method, path, data, "application/json", headers=headers)

    def faults(self, rule, caller):
        reply, after = self.send(rule, caller)
        wanted, got = callers.expected(rule, caller), _answer(rule, reply)
        if rule.door == "tool" and wanted in (403, 404):
            wanted = "tool error"
        if got != (ALLOWED if wanted == OWN else wanted):
            yield f"expected {wanted}, got {got}"
        elif wanted == ALLOWED and rule.changes and after == self.before:
            yield "got through, but changed nothing"
        if wanted == OWN and not self.ours <= after:
            yield "changed another organization"
        if wanted not in (ALLOWED, OWN) and after != self.before:
            yield f"a refusal changed {_tables(after ^ self.before)}"
        if (wanted != ALLOWED or caller.outsider) and world.PRIVATE.encode() in reply.getvalue():
            yield "was shown stored text"


def _tables(rows):
    return sorted({table for table, _ in rows})


def _answer(rule, reply):
    if reply.status_code >= 400:
        return reply.status_code
    if reply.get("Location", "").startswith("/login/?next="):
        return SIGN_IN
    if rule.door == "tool" and reply.json().get("result", {"isError": True})["isError"]:
        return "tool error"
    return ALLOWED


def _routes(patterns, prefix=""):
    for pattern in patterns:
        route = prefix + str(pattern.pattern).removeprefix("^" if prefix else "")
        if isinstance(pattern, URLResolver):
            yield from _routes(pattern.url_patterns, route)
        else:
            yield route


@pytest.fixture
def walk(request, settings, admin, reviewer, member, project):
    # Opens the reset pages. Under test, Django keeps mail in memory.
    settings.MAIL_SERVER = True
    return Walk(admin, reviewer, member, project, lambda: request.getfixturevalue("outsider"))


def test_every_url_pattern_admin_action_and_tool_has_a_rule(walk):
    declared = {walk.route(rule) for rule in RULES if rule.door != "tool"}
    assert set(_routes(get_resolver().url_patterns)) - declared == set(), "Declare these in rules.py."
    actions = {rule.body["action"] for rule in RULES if rule.door == "admin" and "action" in rule.body}
    assert actions == {action.__name__ for action in ACTIONS}
    assert {rule.target for rule in RULES if rule.door == "tool"} == set(TOOLS)


@pytest.mark.parametrize("door", ["page", "admin", "rest", "tool"])
def test_each_caller_gets_what_the_rule_says(walk, door):
    faults = [
        f"{rule} as {caller.name}: {fault}"
        for rule in RULES
        if rule.door == door
        for caller in walk.callers.values()
        for fault in walk.faults(rule, caller)
    ]
    assert not faults, "\n".join(faults)


def test_a_method_without_a_rule_does_nothing(walk):
    """It is refused as such, or else the page takes it for a GET, under the rule of its GET."""
    declared = defaultdict(dict)
    for rule in RULES:
        if rule.door != "tool" and rule.who != "nobody":
            declared[walk.route(rule)].setdefault(rule.method, rule)
    faults = []
    for rules in declared.values():
        like = rules.get("GET") or next(iter(rules.values()))
        strongest = "organization write key" if like.door == "rest" else "admin"
        for method in sorted(METHODS - rules.keys()):
            rule = replace(like, method=method, body=like.body if method == "POST" else {})
            for caller in (walk.callers[name] for name in ("anonymous", "outsider", strongest)):
                reply, after = walk.send(rule, caller)
                wanted = callers.expected(like, caller)
                answers = {405, ALLOWED if wanted == OWN else wanted}
                if like.door == "rest" or like.method != "GET":
                    answers.discard(ALLOWED)
                if (got := _answer(rule, reply)) not in answers or after != walk.before:
                    faults.append(f"{rule} as {caller.name}: {got}, changed {_tables(after ^ walk.before)}")
    assert not faults, "\n".join(faults)


def test_no_page_takes_a_post_without_its_csrf_token(walk):
    walk.client = Client(enforce_csrf_checks=True)
    for rule in RULES:
        # Programs post to these, and no cookie counts there.
        for_programs = rule.target.startswith(("/oauth/", "/digest/stop/"))
        if rule.door in ("page", "admin") and rule.method == "POST" and not for_programs:
            reply, after = walk.send(rule, walk.callers["admin"])
            assert (reply.status_code, after == walk.before) == (403, True), str(rule)
