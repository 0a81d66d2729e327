from functools import partial

import pytest

from accounts.models import Membership, Organization, Project, User
from accounts.setup import complete_setup, setup_path
from accounts.users import create_user
from memory.common.refusals import Duplicate, Invalid
from tests.accounts.helpers import race
from tests.factories import PASSWORD

pytestmark = pytest.mark.django_db

FORM = {
    "email": "First@Example.com",
    "password": PASSWORD,
    "name": "",
    "organization": "Acme",
    "project": "Shop",
}


def test_the_link_makes_the_first_admin_once(client):
    path = setup_path()
    assert client.post(path, FORM).url == "/o/acme/p/shop/"
    membership = Membership.objects.get()
    assert (membership.user.email, membership.role) == ("first@example.com", "admin")
    assert client.get("/o/acme/").status_code == 200
    assert setup_path() is None
    assert client.post(path, {**FORM, "email": "second@example.com"}).status_code == 404


def test_a_wrong_link_is_not_found_and_login_keeps_the_right_one_secret(client):
    assert client.post("/setup/wröng/", FORM).status_code == 404
    page = client.get("/login/").text
    assert "no account yet" in page
    assert setup_path() not in page


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("email", "nobody"),
        ("password", "short"),
        ("organization", "x" * 101),
        ("project", "x" * 101),
        ("name", "\0"),
    ],
)
def test_bad_input_is_named_and_makes_nothing(client, field, value):
    response = client.post(setup_path(), {**FORM, field: value})
    assert response.status_code == 400
    assert list(response.context["form"].errors) == [field]
    assert f'id="id_{field}_error"' in response.text
    assert not any(model.objects.exists() for model in (User, Organization, Project))


def test_racing_setups_make_one_admin(transactional_db):
    token = setup_path().split("/")[2]
    attempts = [partial(complete_setup, token, **{**FORM, "email": f"{n}@example.com"}) for n in range(4)]
    assert race(*attempts) == User.objects.count() == 1


def test_an_email_has_one_account_in_any_case():
    create_user(email="a@example.com", password=PASSWORD)
    with pytest.raises(Duplicate):
        create_user(email=" A@Example.com ", password=PASSWORD)


@pytest.mark.parametrize("password", ["", "password123", PASSWORD + "\ud800"])
def test_a_weak_or_unstorable_password_is_refused(password):
    with pytest.raises(Invalid) as refusal:
        create_user(email="a@example.com", password=password)
    assert refusal.value.field == "password"
