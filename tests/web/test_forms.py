from datetime import timedelta
from functools import partial

import pytest
from bs4 import BeautifulSoup
from django.core.cache import cache
from django.db import connection
from django.test import Client
from django.utils import timezone

from accounts.members import change_role
from accounts.models import Project, User
from accounts.organizations import rename_organization
from accounts.setup import setup_path
from accounts.web.stale_forms import refuse_if_stale
from config import sent_once
from memory.core.findings.reports import decide_finding, get_finding, report_finding
from memory.core.settings import configure
from tests.accounts.helpers import member_id
from tests.factories import PASSWORD

SHOP = "/o/acme/p/shop/"
NEW = "/o/acme/projects/new/"
TICKET = {"form-ticket": "1"}


@pytest.fixture(autouse=True)
def _empty_cache(db):
    """Its table is no model, so what the browser's tests commit to it outlasts them."""
    cache.clear()


def values(reply, selector="main form[method=post]"):
    form = BeautifulSoup(reply.content, "lxml").select_one(selector)
    inputs = form.select("input:not([type=checkbox]), input[checked]")
    texts = {area["name"]: area.text[1:].replace("\n", "\r\n") for area in form.select("textarea")}
    return {
        each["name"]: each.get("value", "on" if each.has_attr("checked") else "") for each in inputs
    } | texts


def cache_rows():
    with connection.cursor() as cursor:
        cursor.execute("SELECT value FROM cache WHERE cache_key LIKE '%0sent:%'")
        return cursor.fetchall()


@pytest.fixture
def client(client, admin):
    client.force_login(admin.user)
    client.get(NEW)
    return client


def test_two_admins_in_settings_keep_both_changes(client, admin, scope):
    configure(admin, scope, description="Two\nlines")
    mine = values(client.get(f"{SHOP}settings/")) | {"max_memories": "250"}
    configure(admin, scope, hold_learned=True)
    refused = client.post(f"{SHOP}settings/", mine)
    assert refused.text.count("Changed from") == 1
    assert "Changed from off to on while you were editing. The form now has the new value." in refused.text
    scope.refresh_from_db()
    assert (scope.hold_learned, scope.max_memories) == (True, 100)
    assert client.post(f"{SHOP}settings/", values(refused)).status_code == 302
    scope.refresh_from_db()
    assert (scope.hold_learned, scope.max_memories) == (True, 250)


def test_two_changes_to_one_setting_are_both_shown(client, admin, scope):
    mine = values(client.get(f"{SHOP}settings/")) | {"max_memories": "250"}
    configure(admin, scope, max_memories=300)
    refused = client.post(f"{SHOP}settings/", mine)
    assert "to “300” while you were editing. Saving again replaces it with “250”" in refused.text
    client.post(f"{SHOP}settings/", values(refused))
    scope.refresh_from_db()
    assert scope.max_memories == 250


@pytest.mark.parametrize("what", ["setting", "description", "organization", "role"])
def test_a_change_just_before_the_lock_is_noticed(client, admin, member, scope, monkeypatch, what):
    person, role = member_id(member), f"/o/acme/members/{member_id(member)}/role/"
    slots = {"max_memories": "250"}
    path, mine, theirs, notice = {
        "setting": (f"{SHOP}settings/", slots, partial(configure, admin, scope, hold_learned=True), "to on"),
        "description": (
            f"{SHOP}settings/",
            slots,
            partial(configure, admin, scope, description="Bikes"),
            "to “Bikes”",
        ),
        "organization": (
            "/o/acme/settings/",
            {"name": "Mine"},
            partial(rename_organization, admin, name="Theirs"),
            "to “Theirs”",
        ),
        "role": (
            role,
            {"role": "admin"},
            partial(change_role, admin, person, role="reviewer"),
            "to “reviewer”",
        ),
    }[what]
    sent, waiting = values(client.get(path)) | mine, [theirs]

    def check_then_be_overtaken(form):
        refuse_if_stale(form)
        if waiting:
            waiting.pop()()

    monkeypatch.setattr("accounts.web.pages.refuse_if_stale", check_then_be_overtaken)
    refused = client.post(path, sent)
    assert (refused.status_code, f"{notice} while you were editing" in refused.text) == (400, True)
    assert client.post(path, values(refused)).status_code == 302


def test_a_stale_findings_list_overwrites_no_decision(client, admin, agent, scope):
    ref = str(report_finding(agent, scope, title="No VAT", detail="Invoice 7").reading.finding.pk)
    stale = values(client.get(f"{SHOP}findings/"), "li.finding form")
    decide_finding(admin, scope, ref, status="resolved")
    reply = client.post(f"{SHOP}findings/{ref}/", stale | {"status": "dismissed"}, follow=True)
    assert "Not changed to dismissed" in reply.text
    assert "to resolved" in reply.text
    assert get_finding(admin, scope, ref).status == "resolved"


def test_a_ticket_covers_only_the_same_values_and_no_refusal(client):
    assert client.post(NEW, TICKET | {"name": ""}).status_code == 400
    assert cache_rows() == []
    for name in ("One", "One", "Two"):
        assert client.post(NEW, TICKET | {"name": name}).status_code == 302
    # With another ticket the same values are a new request, which finds the name taken.
    assert "already a project named" in client.post(NEW, {"form-ticket": "2", "name": "Two"}).text
    assert sorted(Project.objects.values_list("name", flat=True)) == ["One", "Two"]


def test_the_second_request_waits_for_the_first(client, monkeypatch):
    kept = []
    monkeypatch.setattr(sent_once.Submission, "keep", lambda *both: kept.append(both))
    first = client.post(NEW, TICKET | {"name": "One"})
    monkeypatch.undo()
    monkeypatch.setattr(sent_once, "_WAIT_SECONDS", 0)
    assert "still working" in client.post(NEW, TICKET | {"name": "One"}).text
    monkeypatch.undo()
    monkeypatch.setattr(sent_once.time, "sleep", lambda _: sent_once.Submission.keep(*kept[0]))
    assert client.post(NEW, TICKET | {"name": "One"})["Location"] == first["Location"]
    assert Project.objects.count() == 1


def test_setup_sent_again_after_a_lost_reply_logs_in(db):
    path = setup_path()
    form = {"email": "a@example.com", "password": PASSWORD, "organization": "Acme", "project": "Shop"}
    Client().post(path, TICKET | form)
    again = Client()
    landing = again.post(path, TICKET | form)["Location"]
    assert again.get(landing).wsgi_request.user == User.objects.get()


def test_old_replies_are_swept(client, monkeypatch):
    client.post(NEW, TICKET | {"name": "One"})
    cache.set("lockout", 1, 24 * 3600)
    sent_once.drop_old_replies()
    assert len(cache_rows()) == 1
    later = timezone.now() + timedelta(hours=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    sent_once.drop_old_replies()
    assert (cache_rows(), cache.get("lockout")) == ([], 1)


@pytest.mark.parametrize(
    ("path", "typed", "error"),
    [
        ("settings/", {"max_memories": "1"}, "Memory slots must be from"),
        ("settings/", {"url": "x" * 3000}, "URL has 3,000 characters"),
        ("findings/new/", {"title": "A", "detail": "B", "rule": "x" * 5000}, "The rule that it breaks has"),
    ],
)
def test_an_error_calls_its_field_by_its_label(client, scope, path, typed, error):
    assert error in client.post(SHOP + path, values(client.get(SHOP + path)) | typed).text
