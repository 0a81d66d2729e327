import pytest
from django.db import connection
from django.template.loader import render_to_string
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts import invitations, keys
from accounts.models import Membership, Organization
from tests.accounts.helpers import HTMX, member_id
from tests.factories import PASSWORD, MembershipFactory, ProjectFactory, make_person, make_token

# Method, path under the organization, posted data, then the status for an admin and for a member.
PAGES = [
    ("get", "", {}, 200, 200),
    ("get", "settings/", {}, 200, 200),
    ("post", "settings/", {"name": "Other"}, 302, 403),
    ("get", "members/", {}, 200, 200),
    ("get", "members/invite/", {}, 200, 403),
    ("post", "members/invite/", {"email": "a@example.com", "role": "admin"}, 200, 403),
    ("get", "members/{member}/role/", {}, 200, 403),
    ("post", "members/{member}/role/", {"role": "admin"}, 302, 403),
    ("get", "members/{member}/remove/", {}, 200, 403),
    ("post", "members/{member}/remove/", {}, 302, 403),
    ("post", "invitations/{invitation}/withdraw/", {}, 302, 403),
    ("get", "keys/", {}, 200, 200),
    ("get", "keys/new/", {}, 200, 200),
    ("get", "keys/{key}/revoke/", {}, 200, 404),
    ("post", "keys/{key}/revoke/", {}, 302, 404),
]


@pytest.fixture
def ids(admin, reviewer, project):
    return {
        "member": member_id(reviewer),
        "invitation": invitations.invite(admin, email="new@example.com", role="member")[0].pk,
        "key": keys.create_key(reviewer, name="Theirs", project=project)[0].pk,
    }


@pytest.mark.parametrize(("method", "path", "data", "for_admin", "for_member"), PAGES)
def test_who_may_use_each_page(
    client_of, admin, member, outsider, ids, method, path, data, for_admin, for_member
):
    def send(client, org="acme"):
        return getattr(client, method)(f"/o/{org}/{path.format(**ids)}", data)

    assert send(Client()).url.startswith("/login/")
    assert send(client_of(outsider)).status_code == 404
    if "{" in path:
        assert send(client_of(outsider), outsider.organization.short_id).status_code == 404
    assert send(client_of(member)).status_code == for_member
    assert send(client_of(admin)).status_code == for_admin


@pytest.mark.parametrize("path", ["", "members/", "keys/"])
def test_more_rows_mean_no_more_queries(client_of, admin, organization, ids, path):
    client = client_of(admin)

    def queries():
        # The first visit makes the scope of each project that has none yet.
        client.get(f"/o/acme/{path}")
        with CaptureQueriesContext(connection) as captured:
            client.get(f"/o/acme/{path}")
        return len(captured)

    few = queries()
    for n in range(5):
        make_token(make_person(organization), project=ProjectFactory(organization=organization))
        invitations.invite(admin, email=f"{n}@example.com", role="member")
    assert queries() == few


def test_home_goes_to_the_only_or_the_last_place(client_of, member, project, outsider):
    client = client_of(member)
    assert client.get("/").url == "/o/acme/p/shop/"
    ProjectFactory(organization=member.organization)
    assert client.get("/").url == "/o/acme/"
    other = MembershipFactory(user=member.user, organization=outsider.organization)
    assert client.get("/").url == "/organizations/"
    client.get("/o/acme/p/shop/")
    assert client.get("/").url == "/o/acme/p/shop/"
    Membership.objects.filter(organization=member.organization).delete()
    assert client.get("/").url == f"/o/{other.organization.short_id}/"


def test_organizations_with_one_name_get_different_ids_that_survive_a_rename(client_of, member):
    client = client_of(member)
    assert client.post("/organizations/new/", {"name": "Acme"}).url == "/o/acme-2/"
    page = client.post("/o/acme-2/settings/", {"name": "<script>x</script>"}, follow=True).text
    assert Organization.objects.get(short_id="acme-2").name == "<script>x</script>"
    assert "<script>x" not in page


@pytest.mark.parametrize("again", ["North Star", " north  STAR "])
def test_sending_the_new_organization_form_again_makes_no_second_one(client_of, member, again):
    client = client_of(member)
    client.post("/organizations/new/", {"name": "North Star", "form-ticket": "first"})
    page = client.post("/organizations/new/", {"name": again, "form-ticket": "after-back"}).text
    assert "You already have an organization named" in page
    assert Organization.objects.filter(short_id__startswith="north").count() == 1


def test_links_use_the_public_url(client_of, admin, settings):
    settings.PUBLIC_URL = "https://memory.example.com"
    response = client_of(admin).post("/o/acme/members/invite/", {"email": "a@example.com", "role": "member"})
    assert "https://memory.example.com/join/" in response.text


def test_login_takes_the_email_in_any_case_and_locks_out_guessing(member):
    def log_in(password):
        return Client().post("/login/", {"login": member.user.email.upper(), "password": password})

    assert log_in(PASSWORD).url == "/"
    for _ in range(5):
        log_in("wrong")
    assert "Too many failed login attempts" in log_in(PASSWORD).text


def test_a_password_can_be_changed(client_of, member):
    new = "another long passphrase"
    response = client_of(member).post(
        "/password/", {"oldpassword": PASSWORD, "password1": new, "password2": new}
    )
    member.user.refresh_from_db()
    assert response.url == "/"
    assert member.user.check_password(new)


def test_a_refusal_to_htmx_is_a_toast_and_swaps_nothing(client_of, member):
    response = client_of(member).post("/o/acme/settings/", {"name": "Other"}, headers=HTMX)
    assert (response.status_code, response["HX-Reswap"]) == (403, "none")
    assert "HX-Request" in response["Vary"]
    assert 'id="status" hx-swap-oob' in response.text


def test_an_expired_login_sends_htmx_to_log_in_and_back_to_the_page(client, db):
    response = client.post(
        "/o/acme/keys/new/", headers={**HTMX, "HX-Current-URL": "http://testserver/o/acme/"}
    )
    assert response["HX-Redirect"] == "/login/?next=/o/acme/"


@pytest.mark.parametrize("name", ["400", "403", "403_csrf", "404", "429", "500"])
def test_error_pages_need_no_request(name):
    assert 'id="error-message"' in render_to_string(f"{name}.html")
