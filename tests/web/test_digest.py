"""The weekly digest, through a real mail server on loopback."""

import email.policy
import logging
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from aiosmtpd.controller import Controller
from django.db import connection
from django.db.models import F
from django.test import Client

from accounts import digests
from accounts.models import Membership, Organization, User
from memory.core.memories import notes
from memory.core.review.flags import flag_memory
from memory.core.settings import configure
from memory.web import digest
from tests.factories import add_memory
from tests.postgres import free_port

ADDRESS = "https://carryover.example.com"


class Inbox(list):
    refused = ()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def round(self, **later):
        """Who gets mail when that much time has passed."""
        self.clear()
        Membership.objects.update(digest_due_at=F("digest_due_at") - timedelta(**later))
        digest.send_due(ADDRESS)
        return [message["To"] for message in self]

    def text(self):
        return self[0].get_content().replace("\r\n", "\n")


@pytest.fixture
def inbox(settings):
    inbox = Inbox()
    smtp = Controller(inbox, "127.0.0.1", free_port(), server_hostname="localhost", ready_timeout=60)
    smtp.start()
    settings.MAIL_SERVER = True
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", smtp.port
    yield inbox
    smtp.stop()


@pytest.fixture
def waiting(admin, agent, scope):
    memory = add_memory(admin, scope, title="Cart <b> & tax", content="Private content")
    flag_memory(agent, scope, memory.short_id, reason="Private reason")
    notes.remember(agent, scope, title="Private title", content="Private note")


def test_reviewers_and_admins_get_one_a_week(inbox, admin, reviewer, member, outsider, waiting):
    both = [admin.user.email, reviewer.user.email]
    assert inbox.round() == both
    assert inbox[0]["Subject"] == "Carryover digest for acme: 2 to review"
    assert f"* Shop: 1 flagged, 1 learned\n  {ADDRESS}/o/acme/p/shop/review/" in inbox.text()
    assert "* Flagged, in Shop: “Cart <b> & tax”\n" in inbox.text()
    assert "* Learned, in Shop: an agent’s note\n" in inbox.text()
    assert "Private" not in inbox.text()
    assert inbox.round(days=6) == []
    assert inbox.round(days=1) == both


def test_it_leads_with_what_was_learned_and_links_each_item(inbox, client, admin, agent, scope, waiting):
    note = notes.remember(agent, scope, title="Use uv", content="Add packages with uv.").memory
    notes.approve(admin, [note], "medium")
    inbox.round()
    learned, queue = inbox.text().split("WAITING FOR REVIEW")
    assert "* Shop: 2 notes\n" in learned
    assert f"“Use uv”\n  {ADDRESS}/o/acme/p/shop/memories/{note.pk.hex}/" in learned
    assert "Add packages" not in inbox.text()
    client.force_login(admin.user)
    links = [word.removeprefix(ADDRESS).split("#") for word in queue.split() if "#item-" in word]
    assert [f'id="{anchor}"' in client.get(page).text for page, anchor in links] == [True, True]


def test_nothing_is_sent_with_no_news_or_no_mail_server(inbox, settings, admin, agent, scope):
    assert inbox.round() == []
    notes.remember(agent, scope, content="News")
    settings.MAIL_SERVER = {}
    assert inbox.round(days=1) == []
    settings.MAIL_SERVER = True
    assert inbox.round() == [admin.user.email]


def test_a_pruning_is_news_once(inbox, admin, scope):
    configure(admin, scope, max_memories=10)
    first, *_ = [add_memory(admin, scope) for _ in range(11)]
    inbox.round()
    assert inbox[0]["Subject"].endswith("1 pruned")
    assert f"no longer get “{first.title}”.\n  {ADDRESS}/o/acme/p/shop/?view=pruned" in inbox.text()
    assert inbox.round(days=7) == []


def test_a_refused_address_stops_no_other_and_is_tried_again(inbox, admin, reviewer, waiting):
    inbox.refused = [admin.user.email]
    assert inbox.round() == [reviewer.user.email]
    inbox.refused = []
    assert inbox.round() == []
    assert inbox.round(hours=1) == [admin.user.email]


@pytest.mark.parametrize(
    ("model", "change"),
    [(Membership, {"role": "member"}), (Membership, {"wants_digest": False}), (User, {"is_active": False})],
)
def test_rights_are_those_at_sending_time(admin, model, change):
    [due] = digests.due_ids()
    model.objects.update(**change)
    assert digests.claim(due) is None


def test_stored_text_makes_no_header_or_line(inbox, waiting):
    Organization.objects.update(name="=?utf-8?q?A?=\u2028Bcc: x@example.com")
    inbox.round()
    assert inbox.text().startswith("Your weekly digest of =?utf-8?q?A?= Bcc: x@example.com.\n")
    assert "Bcc" not in str(inbox[0].items())


def test_two_senders_at_once_send_each_digest_once(
    transactional_db, inbox, admin, reviewer, waiting, monkeypatch
):
    together, claim = Barrier(2, timeout=60), digests.claim

    def claim_together(membership_id):
        together.wait()
        return claim(membership_id)

    def send(_):
        digest.send_due(ADDRESS)
        connection.close()

    monkeypatch.setattr(digests, "claim", claim_together)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(send, range(2)))
    assert sorted(message["To"] for message in inbox) == sorted([admin.user.email, reviewer.user.email])


def test_one_click_stops_it_and_settings_start_it_again(inbox, client, admin, reviewer, waiting, caplog):
    inbox.round()
    assert inbox[0]["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    path = re.fullmatch(f"<{ADDRESS}(.+)>", inbox[0]["List-Unsubscribe"].strip())[1]
    assert ADDRESS + path in inbox.text()
    stranger = Client(enforce_csrf_checks=True)
    with caplog.at_level(logging.INFO):
        assert "Stop the weekly digest?" in stranger.get(path).text
        assert stranger.post(path.replace(".", "0.")).status_code == 404
        assert len(inbox.round(days=7)) == 2
        for _ in range(2):
            assert "is stopped" in stranger.post(path, {"List-Unsubscribe": "One-Click"}).text
    assert "/digest/stop/<token>/" in caplog.text
    assert path.partition(".")[2][:20] not in caplog.text
    assert inbox.round(days=7) == [reviewer.user.email]

    client.force_login(admin.user)
    assert "Start the digest" in client.get("/o/acme/settings/").text
    assert "Stop the digest" in client.post("/o/acme/digest/on/", follow=True).text
    assert inbox.round() == [admin.user.email]
