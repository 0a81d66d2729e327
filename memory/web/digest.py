"""Writing and sending the weekly digest email."""

import logging
from collections.abc import Iterator

from django.urls import reverse
from django.utils import timezone

from accounts import digests, mail
from accounts.actor import Door, for_member
from accounts.models import Membership
from memory.common.limits import PRUNED_DAYS
from memory.core.digest import Digest, Line, gather
from memory.models import Scope
from memory.web.feedback import counted, what_was_pruned
from memory.web.scopes import scope_url

logger = logging.getLogger(__name__)

# One point in the mail: its text, and the path of the page that it links to.
Bullet = tuple[str, str]


def send_due(address: str) -> None:
    """Send every digest that is due, with links to `address`. Several workers may safely run this at once."""
    if not mail.is_set_up():
        return
    for membership_id in digests.due_ids():
        try:
            if membership := digests.claim(membership_id):
                _send(membership, address)
        except Exception:
            logger.exception("A digest failed, and will be tried again in an hour or two.")


def _send(membership: Membership, address: str) -> None:
    as_of = timezone.now()
    digest = gather(for_member(membership, Door.SERVER), since=membership.digest_sent_at)
    if digest is None:
        digests.record_no_news(membership)
        return
    if mail.send(
        membership.user.email,
        _subject(membership, digest),
        "digest",
        stop_link=address + reverse("accounts:stop-digest", args=[digests.stop_token(membership)]),
        organization=_one_line(membership.organization.name),
        address=address,
        learned=list(_learned(digest)),
        waiting=list(_waiting(digest)),
        first=[_queue_item(line) for line in digest.first],
        queue_path=reverse("memory:review", kwargs={"org": membership.organization.short_id}),
        pruned=list(_pruned(digest)),
        pruned_days=PRUNED_DAYS,
    ):
        digests.record_sent(membership, as_of)


def _subject(membership: Membership, digest: Digest) -> str:
    totals = {
        "to review": sum(counts.total() for counts in digest.waiting.values()),
        "pruned": sum(summary.count for summary in digest.pruned.values()),
    }
    news = ", ".join(f"{count:,} {what}" for what, count in totals.items() if count)
    # Use the short id and not the name, because a mail client would decode a name like "=?utf-8?q?…?=".
    return f"Carryover digest for {membership.organization.short_id}: {news}"


def _learned(digest: Digest) -> Iterator[Bullet]:
    for scope, count in digest.learned.items():
        yield f"{_place(scope)}: {counted(count, 'note', 'notes')}", scope_url(scope, "insights")
    for memory in digest.approved:
        text = f"Approved in {_place(memory.scope)}: “{_one_line(memory.title)}”"
        yield text, scope_url(memory.scope, "memory", ref=memory.pk.hex)


def _waiting(digest: Digest) -> Iterator[Bullet]:
    for scope, counts in digest.waiting.items():
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in counts.items())
        yield f"{_place(scope)}: {reasons}", scope_url(scope, "review")


def _queue_item(line: Line) -> Bullet:
    named = [f"“{_one_line(title)}”" for title in line.titles] + ["an agent’s note"] * line.notes
    about = " and ".join(named) or "an always-loaded file"
    project = line.scope.project.short_id if line.scope.project else ""
    path = f"{scope_url(line.scope, 'review')}?reason={line.reason}#item-{project}:{line.key}"
    return f"{line.reason.capitalize()}, in {_place(line.scope)}: {about}", path


def _pruned(digest: Digest) -> Iterator[Bullet]:
    for scope, summary in digest.pruned.items():
        text = f"{_place(scope)}: {counted(summary.count)}. Agents no longer get {what_was_pruned(summary)}"
        yield _one_line(text), f"{scope_url(scope, 'list')}?view=pruned"


def _place(scope: Scope) -> str:
    return "Organization memory" if scope.is_organization else _one_line(str(scope))


def _one_line(text: str) -> str:
    """Remove line breaks, so that a user's text cannot imitate a line that the server wrote."""
    return " ".join(text.split())
