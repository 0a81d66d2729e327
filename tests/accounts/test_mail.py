import re
import smtplib
from functools import partial
from threading import Event

import pytest
from django.core.exceptions import ImproperlyConfigured

from accounts import invitations, keys, mail, ownership
from accounts.actor import Door
from accounts.models import Invitation, User
from config import environment
from memory.common.refusals import Forbidden, Unauthorized
from tests.accounts.helpers import race
from tests.accounts.mail_server import mail_server as strict_mail_server
from tests.factories import PASSWORD, make_token
from tests.postgres import free_port

INVITE = "/o/acme/members/invite/"
FORGOTTEN = "/password/forgotten/"
NEW = {"email": "new@example.com", "role": "member"}


@pytest.fixture(autouse=True)
def mail_server(settings):
    settings.MAIL_SERVER = {"EMAIL_HOST": "127.0.0.1"}


def ask_for_reset(client, email):
    """Returns once the mail is out."""
    reply = client.post(FORGOTTEN, {"email": email})
    mail.background.submit(lambda: None).result()
    return reply


def path_in(text):
    return re.search(r"/(join|password/reset)/[\w/-]+", text)[0]


@pytest.mark.parametrize("mailed", [True, False])
def test_only_a_link_that_nobody_else_saw_confirms_the_address(admin, client_of, client, mailoutbox, mailed):
    page = client_of(admin).post(INVITE, {**NEW, "by_mail": mailed}).text
    assert ("/join/" in page, len(mailoutbox)) == (not mailed, int(mailed))
    client.post(path_in(mailoutbox[0].body if mailed else page), {"password": PASSWORD})
    assert User.objects.get(email=NEW["email"]).email_confirmed == mailed


def test_a_mail_failure_shows_the_link(admin, client_of, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    page = client_of(admin).post(INVITE, {**NEW, "by_mail": True}).text
    assert "could not be sent" in page
    assert not invitations.get_invitation(path_in(page).split("/")[2]).mailed


def test_a_password_that_smtp_cannot_encode_stays_out_of_the_log(monkeypatch, caplog):
    def log_in(*_):
        smtp = smtplib.SMTP(local_hostname="localhost")
        smtp.user, smtp.password = "carryover", "gr\u00fcn-and-private"
        smtp.auth("PLAIN", smtp.auth_plain)

    monkeypatch.setattr(mail.EmailMessage, "send", log_in)
    assert not mail.send(NEW["email"], "Reset", "reset", link="/")
    assert "and-private" not in caplog.text
    assert "ASCII" in caplog.text


def test_a_first_reset_ends_every_other_way_in(admin, client_of, client, mailoutbox):
    earlier, token = client_of(admin), make_token(admin, name="Nightly agent")
    invitations.invite(admin, **NEW)
    ask_for_reset(client, admin.user.email.upper())
    link = path_in(mailoutbox[0].body)
    assert "Nightly agent" in client.get(link).text
    assert client.post(link, {"password": "short"}).status_code == 400
    assert keys.authenticate(f"Bearer {token}", Door.REST)

    assert "were revoked: 1" in client.post(link, {"password": "another long phrase"}, follow=True).text
    assert User.objects.get().check_password("another long phrase")
    assert (client.get(link).status_code, earlier.get(INVITE).status_code) == (404, 302)
    assert not Invitation.objects.exists()
    with pytest.raises(Unauthorized):
        keys.authenticate(f"Bearer {token}", Door.REST)
    # As a request would that was already under way.
    with pytest.raises(Forbidden):
        make_token(admin)


def test_a_link_that_another_request_has_just_used_is_refused(member, client, mailoutbox, monkeypatch):
    def overtaken(request):
        ownership.reset_password(member.user, "the phrase that came first")
        return request.POST

    ask_for_reset(client, member.user.email)
    monkeypatch.setattr("accounts.web.account.posted", overtaken)
    assert client.post(path_in(mailoutbox[0].body), {"password": "another long phrase"}).status_code == 404
    assert User.objects.get(pk=member.user.pk).check_password("the phrase that came first")


def test_a_link_used_by_several_at_once_works_once(transactional_db, member):
    token = ownership.reset_token(member.user)
    assert race(*[partial(ownership.reset_by_link, member.user.pk, token, "another long phrase")] * 4) == 1


def test_the_reset_form_answers_without_waiting_for_the_mail_server(member, client, monkeypatch):
    answered, waits = Event(), []
    monkeypatch.setattr(mail.EmailMessage, "send", lambda _: waits.append(answered.wait(30)))
    client.post(FORGOTTEN, {"email": member.user.email})
    answered.set()
    ask_for_reset(client, "nobody@example.com")
    assert waits == [True]


@pytest.mark.parametrize(
    ("right", "wrong", "trusted", "cause"),
    [
        ("", "", True, ""),
        ("word", "guess", True, "SMTPAuthenticationError"),
        ("smtp+tls", "smtp", True, "SMTPNotSupportedError"),
        ("", "", False, "CERTIFICATE_VERIFY_FAILED"),
    ],
)
def test_starttls_and_a_login(tmp_path, monkeypatch, settings, caplog, right, wrong, trusted, cause):
    with strict_mail_server(tmp_path) as smtp:
        monkeypatch.setenv("CARRYOVER_EMAIL_URL", smtp.url.replace(right, wrong))
        monkeypatch.setenv("CARRYOVER_EMAIL_FROM", "carryover@example.com")
        monkeypatch.setenv("SSL_CERT_FILE", smtp.certificate if trusted else str(tmp_path / "none.pem"))
        for name, value in environment.mail_server().items():
            setattr(settings, name, value)
        sent = mail.send(NEW["email"], "Reset", "reset", link="/")
    assert (sent, smtp.inbox.qsize()) == (not cause, int(not cause))
    assert cause in caplog.text


def test_a_confirmed_account_keeps_its_keys(admin):
    make_token(admin)
    admin.user.email_confirmed = True
    assert ownership.reset_password(admin.user, "another long phrase") == 0


def test_asking_for_resets_tells_nothing_and_is_limited(member, client, mailoutbox):
    assert "Check your mail" in ask_for_reset(client, "nobody@example.com").text
    statuses = [ask_for_reset(client, member.user.email).status_code for _ in range(6)]
    assert (statuses, len(mailoutbox)) == ([200] * 5 + [429], 5)


def test_what_is_not_set_up_is_not_offered(db, client, settings):
    settings.MAIL_SERVER = {}
    assert "carryover reset-password" in client.get("/login/").text
    assert [client.get(path).status_code for path in (FORGOTTEN, "/login/sso/")] == [404, 404]
    assert "allauth.socialaccount" not in settings.INSTALLED_APPS


def test_the_mail_url(monkeypatch):
    monkeypatch.setenv("CARRYOVER_EMAIL_URL", "smtp+tls://me%40example.com:a%2Fb@mail.example.com")
    with pytest.raises(ImproperlyConfigured, match="Set CARRYOVER_EMAIL_FROM"):
        environment.mail_server()
    monkeypatch.setenv("CARRYOVER_EMAIL_FROM", "carryover@example.com")
    names = ("HOST_USER", "HOST_PASSWORD", "PORT", "USE_TLS")
    assert [environment.mail_server()[f"EMAIL_{name}"] for name in names] == [
        "me@example.com",
        "a/b",
        587,
        True,
    ]
    for wrong in ("mail.example.com", "smtp://", "smtp://me:a/b@mail.example.com"):
        monkeypatch.setenv("CARRYOVER_EMAIL_URL", wrong)
        with pytest.raises(ImproperlyConfigured, match="must look like"):
            environment.mail_server()


@pytest.mark.parametrize("issuer", ["http://id.example.com", "http://[::1", "https://"])
def test_the_issuer_needs_https(monkeypatch, issuer):
    for name in ("ISSUER", "CLIENT_ID", "CLIENT_SECRET"):
        monkeypatch.setenv(f"CARRYOVER_OIDC_{name}", issuer)
    with pytest.raises(ImproperlyConfigured, match="https"):
        environment.oidc_provider()
