import re

import pytest

from memory.core.files.knowledge import get_file, write_file
from memory.core.findings.reports import report_finding
from memory.models import Finding
from tests.factories import add_memory, fake_token

TAB = "/o/acme/p/shop/findings/"
RULE = "Every invoice shows VAT"


@pytest.fixture
def client(client, member, scope):
    client.force_login(member.user)
    return client


@pytest.fixture
def url(agent, scope):
    """Of a question."""
    reported = report_finding(agent, scope, title="<b>No VAT</b>", detail="None on 7", rule=RULE)
    return f"{TAB}{reported.reading.finding.pk}/"


def test_a_finding_links_to_the_place_of_its_rule(client, admin, scope, org_scope, url):
    page = client.get(TAB).text
    assert "Is this intended?" in page
    assert "&lt;b&gt;No VAT" in page
    write_file(admin, org_scope, "rules.md", content=RULE)
    assert '"/o/acme/instructions/">the organization’s rules.md, line 1' in client.get(TAB).text
    memory = add_memory(admin, scope, title="VAT & tax", content=RULE)
    assert f"/p/shop/memories/{memory.pk}/" in client.get(TAB).text
    write_file(admin, scope, "business.md", content=f"We sell bikes.\n{RULE}")
    page = client.get(TAB).text
    assert "business.md?line=2" in page
    assert "Is this intended?" not in page


@pytest.mark.parametrize("has_rules", [False, True])
def test_a_secret_in_a_rule_is_named_by_its_line_in_the_form(client, admin, scope, url, has_rules):
    if has_rules:
        write_file(admin, scope, "rules.md", content="Test on staging.\nAsk first.")
    page = client.post(f"{url}rule/", {"content": f"Log in with {fake_token()}"}).text
    assert "GitHub token on line 1. Remove it" in page
    assert "The finding is a question." in page


def test_intended_offers_a_correction_that_does_not_make_the_quote_a_rule(client, agent, scope, url):
    offer = client.post(f"{url}intended/?status=question", {"status": "dismissed"}, follow=True)
    assert (Finding.objects.get().status, scope.memories.count()) == ("dismissed", 0)
    draft = offer.context["form"].initial | {"importance": "medium"}
    assert client.post(offer.redirect_chain[0][0], draft).url == f"{TAB}?status=question"
    assert scope.memories.get().category == "feedback"
    assert "a question again" in client.post(url, {"status": "question"}, follow=True).text


@pytest.mark.parametrize("title", [RULE, f"Broken: “{RULE}”", f"Odd ” mark. {RULE}", f"{'x' * 175} {RULE}"])
@pytest.mark.parametrize(
    ("action", "status"), [("", "question"), ("", "resolved"), ("delete/", ""), ("erase/", "")]
)
def test_a_correction_is_no_source_whatever_becomes_of_its_finding(
    client, admin, agent, scope, title, action, status
):
    client.force_login(admin.user)
    claim = {"title": title, "detail": "None on 7", "rule": RULE}
    url = f"{TAB}{report_finding(agent, scope, **claim).reading.finding.pk}/"
    draft = client.post(f"{url}intended/", {"status": "dismissed"}, follow=True).context["form"].initial
    client.post(f"{url}correction/", draft | {"importance": "medium"})
    assert f"{RULE}” is intended" not in scope.memories.get().content
    assert "was rejected" in scope.memories.get().content
    assert client.post(url + action, {"status": status}).status_code == 302
    assert report_finding(agent, scope, **claim).reading.status == "question"


@pytest.mark.parametrize("reworded", [{}, {"title": "Mine"}, {"content": "We are exempt."}])
@pytest.mark.parametrize("status", ["open", "resolved"])
def test_a_correction_is_archived_when_its_finding_turns_out_a_bug(
    client, admin, scope, url, status, reworded
):
    add_memory(admin, scope, title="<b>No VAT</b>", content="Exports have <b>No VAT</b>")
    draft = client.post(f"{url}intended/", {"status": "dismissed"}, follow=True).context["form"].initial
    client.post(f"{url}correction/", draft | {"importance": "medium"} | reworded)
    client.post(url, {"status": "question"})
    assert scope.memories.filter(status="active").count() == 2
    assert "Archived the Correction" in client.post(url, {"status": status}, follow=True).text
    assert scope.memories.get(status="active").title == "<b>No VAT</b>"


def test_an_offer_is_refused_once_the_answer_has_changed(client, member, scope, url):
    draft = client.post(f"{url}intended/", {"status": "dismissed"}, follow=True).context["form"].initial
    assert "Reopen it first" in client.post(f"{url}rule/", {"content": RULE}).text
    client.post(url, {"status": "open"})
    assert "would contradict" in client.get(f"{url}correction/", follow=True).text
    refused = client.post(f"{url}correction/", draft | {"importance": "medium", "content": "My own words"})
    assert "would contradict" in refused.text
    assert "My own words" in refused.text
    assert (scope.memories.count(), get_file(member, scope, "rules.md").content) == (0, "")


def test_a_rule_that_does_not_fit_stays_in_the_form(client, member, scope, url):
    write_file(member, scope, "rules.md", content="x" * 7990)
    reply = client.post(f"{url}rule/", {"content": "My own wording of it"})
    assert reply.status_code == 400
    assert "8,000" in reply.text
    assert "My own wording of it" in reply.text
    assert get_file(member, scope, "rules.md").version == 1


def test_a_person_reports_and_may_vouch_for_a_value(client):
    typed = {"title": "Leak", "detail": f"The page shows {fake_token()}"}
    reply = client.post(f"{TAB}new/", typed)
    assert (reply.status_code, Finding.objects.count()) == (400, 0)
    assert "This is not a secret" in reply.text
    assert typed["detail"] in reply.text
    assert "Stored as open." in client.post(f"{TAB}new/", typed | {"not_secret": "on"}, follow=True).text


def test_only_an_admin_erases_and_an_outsider_sees_nothing(client, admin, outsider, url):
    assert "Erase" not in client.get(TAB).text
    assert client.post(f"{url}erase/").status_code == 403
    assert client.post(url, {"status": "done"}).status_code == 400
    client.force_login(outsider.user)
    assert {client.get(path).status_code for path in (TAB, f"{url}rule/", f"{url}correction/")} == {404}
    client.force_login(admin.user)
    assert "no Undo" in client.get(f"{url}erase/").text
    assert "No VAT" not in client.post(f"{url}erase/", follow=True).text
    assert not Finding.objects.exists()


@pytest.mark.parametrize("count", [1, 51])
def test_more_findings_take_no_more_queries(client, admin, agent, scope, count, django_assert_num_queries):
    add_memory(admin, scope, content=RULE)
    for number in range(count):
        report_finding(agent, scope, title=f"Invoice {number}", detail="No VAT", rule=RULE)
    client.get(TAB)
    with django_assert_num_queries(13):
        page = client.get(TAB).text
    assert page.count("The rule stands in") == min(count, 50)
    assert ('rel="next"' in page) == (count > 50)


def test_a_quote_that_is_too_short_says_so(client, agent, scope):
    report_finding(agent, scope, title="No VAT", detail="None on 7", rule="Show VAT")
    assert "too short" in client.get(TAB).text


def test_confirm_shares_an_agents_open_finding(client, agent, scope):
    finding = report_finding(agent, scope, title="Crash", detail="On save").reading.finding
    assert ">Confirm<" in client.get(TAB).text
    page = client.post(f"{TAB}{finding.pk}/", {"status": "open", "shown-status": "open"}, follow=True).text
    assert ">Confirm<" not in page
    assert not Finding.objects.get().awaits_review


def test_review_counts_a_finding_until_it_is_closed(client, url):
    shop, acme = "/o/acme/p/shop/", "/o/acme/"
    for page in (shop, f"{shop}review/count/", f"{acme}review/count/"):
        assert '<span class="badge badge-warning">1</span>' in client.get(page).text
    assert "1 waiting" in client.get(f"{acme}projects/waiting/").text
    assert f'<a href="{TAB}">1 finding</a>' in client.get(f"{shop}review/").text
    assert f'<a href="{TAB}">1 finding in Shop</a>' in client.get(f"{acme}review/").text
    client.post(url, {"status": "resolved"})
    assert client.get(f"{shop}review/count/").text == client.get(f"{acme}review/count/").text == ""


def test_a_question_shows_its_two_answers_and_folds_the_rest(client, url):
    row = re.sub(r"<details.*?</details>", "", client.get(TAB).text, flags=re.DOTALL).split("row finding")[1]
    assert re.findall(r">([^<]+)</button>", row.split("</li>")[0]) == ["Intended", "It’s a bug"]


def test_activity_says_what_became_of_a_finding(client, url):
    for status in ("open", "dismissed", "question"):
        client.post(url, {"status": status})
    page = client.get("/o/acme/p/shop/activity/").text
    assert re.findall(r"(\w+) the finding", page)[:3] == ["Reopened", "Dismissed", "Confirmed"]
